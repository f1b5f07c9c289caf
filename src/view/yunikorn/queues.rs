//! The families of queues: those with a `queue` label, and those with the path in their name.
//!
//! As in YuniKorn, a queue shows a series only once something has been reported to it.

use super::page::{Page, spell};
use super::states;
use crate::base::label::Label;
use crate::base::number::Number;
use crate::instruments::Kind::{self, Counter, Gauge};
use crate::model::{Phase, State, StateKind, Values};
use crate::snapshot::Snapshot;
use crate::view::sample::{Labels, Sink};

const APP_STATES: [&str; 9] =
    ["new", "accepted", "running", "resuming", "failing", "completing", "rejected", "failed", "completed"];
const SET_STATES: [&str; 6] = ["guaranteed", "max", "allocated", "pending", "preempting", "maxRunningApps"];

/// The labels that every queue shares.
struct Shown<'a> {
    snapshot: &'a Snapshot,
    apps: Vec<&'a State>,
    sets: Vec<&'a State>,
    containers: [Label; 2],
}

type Emit<'a> = &'a mut dyn FnMut(&[&Label], Number);

struct Family {
    kind: Kind,
    name: &'static str,
    help: &'static str,
    samples: fn(&Shown, &Values, Emit),
}

const APPS: Family = Family { kind: Gauge, name: "app", help: "A queue's applications in each state.", samples: apps };
const ENDED_APPS: Family =
    Family { kind: Counter, name: "app_total", help: "Applications that ended in a queue.", samples: ended_apps };
const RESOURCES: Family =
    Family { kind: Gauge, name: "resource", help: "A queue's amount of a resource in each state.", samples: resources };
const CONTAINERS: Family =
    Family { kind: Counter, name: "container", help: "Containers that came and went in a queue.", samples: containers };

pub fn write(snapshot: &Snapshot, has_place: &[bool], page: &mut Page) {
    let shown = Shown {
        snapshot,
        apps: states(snapshot, StateKind::App, &APP_STATES),
        sets: states(snapshot, StateKind::Set, &SET_STATES),
        containers: ["allocated", "released"].map(|state| Label::new("state", state)),
    };
    let queues = snapshot.queues.iter().zip(has_place).filter_map(|(queue, has_place)| has_place.then_some(queue));
    for Family { kind, name, help, samples } in [APPS, ENDED_APPS, RESOURCES] {
        page.family(kind, &format!("yunikorn_queue_{name}"), help, |sink: &mut dyn Sink| {
            for queue in queues.clone() {
                samples(&shown, queue.values(), &mut |labels, value| {
                    sink.sample(&queue.label().into_iter().chain(labels.iter().copied()).collect::<Labels>(), value);
                });
            }
        });
    }
    let by_path: &[_] = if snapshot.options.legacy_names { &[CONTAINERS, APPS, RESOURCES] } else { &[CONTAINERS] };
    for queue in queues {
        let path = spell(queue.queue.path());
        for Family { kind, name, help, samples } in by_path {
            page.family(*kind, &["yunikorn_", &path, "_queue_", name].concat(), help, |sink| {
                samples(&shown, queue.values(), &mut |labels, value| sink.sample(labels, value));
            });
        }
    }
}

fn apps(shown: &Shown, values: &Values, emit: Emit) {
    for state in &shown.apps {
        let count = values.count(state.id);
        if count.entered > 0 || count.current() != 0 {
            emit(&[&state.label], Number::Level(count.current()));
        }
    }
}

fn ended_apps(shown: &Shown, values: &Values, emit: Emit) {
    for state in shown.apps.iter().filter(|state| state.phase == Phase::Ended && values.count(state.id).entered > 0) {
        emit(&[&state.label], Number::Count(values.count(state.id).entered));
    }
}

fn resources(shown: &Shown, values: &Values, emit: Emit) {
    for state in &shown.sets {
        // YuniKorn's spelling of no limit is no series.
        for entry in values.sets.of(state.id).iter().filter(|entry| !entry.is_unlimited()) {
            emit(&[shown.snapshot.names.resource(entry.resource()), &state.label], Number::Exact(entry.amount()));
        }
    }
}

fn containers(shown: &Shown, values: &Values, emit: Emit) {
    for (state, count) in shown.containers.iter().zip([values.allocations, values.releases]) {
        if count > 0 {
            emit(&[state], Number::Count(count));
        }
    }
}

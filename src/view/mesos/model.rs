//! The keys that come from the model: tasks, their statuses, and resources.

use super::keys::{About, Keys};
use crate::base::error::Result;
use crate::base::number::{Fixed, Number};
use crate::instruments::Kind::{Counter, Gauge};
use crate::model::{Phase, StateId, StateKind};
use crate::registry::Registry;
use crate::snapshot::Snapshot;
use std::collections::BTreeMap;

/// The states that have a `master/tasks_` key.
const TASK_STATES: [(Phase, &[&str]); 3] = [
    (Phase::Holding, &["staging", "starting", "running", "killing"]),
    (Phase::Paused, &["unreachable"]),
    (Phase::Ended, &["finished", "failed", "killed", "lost", "error", "dropped", "gone", "gone_by_operator"]),
];

const RESOURCES: [&str; 4] = ["cpus", "gpus", "mem", "disk"];

const UPTIME: About = About { kind: Gauge, help: "Seconds since the registry was made." };
const LIVE_TASKS: About = About { kind: Gauge, help: "Tasks that are in this state." };
const ENDED_TASKS: About = About { kind: Counter, help: "Tasks that have ended in this state." };
const STATUSES: About = About { kind: Counter, help: "Task statuses of this state, source and reason." };
const TOTAL: About = About { kind: Gauge, help: "What the cluster has of this resource." };
const USED: About = About { kind: Gauge, help: "What is allocated of this resource." };
const FRACTION: About = About { kind: Gauge, help: "Used over total, where 1 is full; 0 without a total." };
const SHUTDOWNS: About = About { kind: Counter, help: "Always 0: Mesos keeps the key and never raises it." };

fn task_states() -> impl Iterator<Item = (&'static str, Phase)> {
    TASK_STATES.into_iter().flat_map(|(phase, names)| names.iter().map(move |&name| (name, phase)))
}

pub fn declare(registry: &Registry) -> Result<()> {
    let mut model = registry.model()?;
    for (name, phase) in task_states().chain([("unknown", Phase::Paused)]) {
        model.declare_state(StateKind::Task, name, phase)?;
    }
    Ok(())
}

pub fn add_fixed(snapshot: &Snapshot, keys: &mut Keys) {
    keys.add("master/uptime_secs".to_owned(), UPTIME, Number::seconds(snapshot.uptime).to_f64());
    for stage in ["scheduled", "completed", "canceled"] {
        keys.add(format!("master/slave_shutdowns_{stage}"), SHUTDOWNS, 0.0);
    }
    add_tasks(snapshot, keys);
    add_resources(snapshot, keys, "", StateId::TOTAL, StateId::ALLOCATED);
    add_resources(snapshot, keys, "_revocable", StateId::REVOCABLE_TOTAL, StateId::REVOCABLE_ALLOCATED);
}

fn add_tasks(snapshot: &Snapshot, keys: &mut Keys) {
    for state in task_states().filter_map(|(name, _)| snapshot.names.find_state(StateKind::Task, name).ok()) {
        let count = snapshot.cluster().values().count(state.id);
        let (about, value) = match state.phase {
            Phase::Ended => (ENDED_TASKS, count.entered as f64),
            _ => (LIVE_TASKS, count.current() as f64),
        };
        keys.add(format!("master/tasks_{}", state.name()), about, value);
    }
}

fn add_resources(snapshot: &Snapshot, keys: &mut Keys, infix: &str, total: StateId, used: StateId) {
    let sets = &snapshot.cluster().values().sets;
    // What is used is summed over the partitions, so their totals stand in for one that the cluster lacks.
    let tops = if sets.is_given(total) { &snapshot.queues[..1] } else { &snapshot.queues[..] };
    let totals: Vec<_> = tops.iter().filter(|shown| shown.queue.is_top()).map(|top| &top.values().sets).collect();
    for name in RESOURCES {
        let resource = snapshot.names.resources().find(|(_, label)| label.value() == name);
        let (total, used) = resource.map_or((Fixed::ZERO, Fixed::ZERO), |(id, _)| {
            (totals.iter().fold(Fixed::ZERO, |sum, sets| sum + sets.amount(total, id)), sets.amount(used, id))
        });
        keys.add(format!("master/{name}{infix}_total"), TOTAL, total.to_f64());
        keys.add(format!("master/{name}{infix}_used"), USED, used.to_f64());
        keys.add(format!("master/{name}{infix}_percent"), FRACTION, used.ratio(total).unwrap_or(0.0));
    }
}

/// As in Mesos, a status without a reason has no key, and one without a source is the master's.
pub fn add_statuses(snapshot: &Snapshot, keys: &mut Keys) {
    let mut counts = BTreeMap::<_, f64>::new();
    for status in snapshot.model.statuses.iter() {
        let [state, source, reason] = status.labels.each_ref().map(|label| label.value());
        if !reason.is_empty() {
            *counts.entry((state, if source.is_empty() { "master" } else { source }, reason)).or_default() +=
                status.count as f64;
        }
    }
    for ((state, source, reason), count) in counts {
        keys.add(format!("master/task_{state}/source_{source}/reason_{reason}"), STATUSES, count);
    }
}

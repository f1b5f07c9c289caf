//! The model at `max_model_bytes`. c-tests/reliability/shapes.c compares its gauge with the process's memory.

use super::support::{amounts, queue, registry, report, samples};
use crate::base::error::{ErrorKind, Result};
use crate::base::limit::Limit;
use crate::base::options::Options;
use crate::model::{Amounts, QueueKey, Report, SetChange, StateId, StateKind};
use crate::registry::Registry;
use crate::snapshot::{Selection, Snapshot};
use std::sync::Arc;

const MOST: f64 = 4e6;
const FULL: ErrorKind = ErrorKind::Limit(Limit::ModelBytes);

fn small_registry() -> Arc<Registry> {
    let mut options = Options::default();
    options.limits.set(Limit::ModelBytes, MOST as u64);
    registry(options)
}

fn used(registry: &Registry) -> f64 {
    let mut used = crate::base::limits::Limits::NONE;
    registry.model().unwrap().note_use(&mut used);
    used.get(Limit::ModelBytes) as f64
}

fn wide(registry: &Registry, amount: f64) -> Amounts {
    amounts(registry, ["a", "b", "c", "d", "e", "f", "g", "h"].map(|name| (name, amount)))
}

fn task<'a>(registry: &Registry, id: &'a str, state: &str) -> Report<'a> {
    Report { resources: wide(registry, 1.0), ..report(registry, StateKind::Task, id, state) }
}

/// Gives how many steps it took.
fn fill(registry: &Registry, step: impl Fn(&str) -> Result<()>) -> usize {
    let refused = (0..100_000).find_map(|number| Some((number, step(&format!("{number:0500}")).err()?))).unwrap();
    assert_eq!(refused.1.kind, FULL);
    assert!((0.98 * MOST..1.02 * MOST).contains(&used(registry)), "{} bytes", used(registry));
    refused.0
}

#[test]
fn a_full_model_refuses_growth_and_takes_every_other_change() {
    let registry = &small_registry();
    let (home, other) = (queue(registry, "home"), queue(registry, "other"));
    for (id, state) in [("runs", "running"), ("waits", "pending")] {
        registry.report(home, &task(registry, id, state)).unwrap();
    }
    fill(registry, |id| registry.report(home, &task(registry, id, "pending")));
    fill(registry, |id| registry.change(|model, now| model.register_queue(QueueKey::CLUSTER, id, now)).map(drop));
    let (amounts, set) = (wide(registry, 1.0), SetChange::Replace);
    let set = |state| registry.change(|model, now| model.change_set(home, state, set, &amounts, now));
    let refusals = [
        registry.report(other, &task(registry, "runs", "running")),
        set(StateId::GUARANTEED),
        registry.change(|model, now| model.register_queue(QueueKey::CLUSTER, &["long"; 30].join("."), now)).map(drop),
    ];
    assert_eq!(refusals.map(|refusal| refusal.unwrap_err().kind), [FULL; 3]);

    set(StateId::ALLOCATED).unwrap();
    let started = Report { name: "no room for it", ..task(registry, "waits", "running") };
    assert_eq!(registry.take_report(home, &started).unwrap().unwrap().kind, FULL);
    assert!(registry.take_report(home, &task(registry, "runs", "evicted")).unwrap().is_none());
    assert_eq!(samples(registry)[r#"sched_tasks{state="running"}"#], 1.0);
}

#[test]
fn endings_sweeps_and_removals_give_the_room_back() {
    let registry = &small_registry();
    let add = |id: &str| {
        let named = Report { app: &id[400..], name: &id[300..], ..task(registry, id, "pending") };
        registry.report(queue(registry, "q"), &named)
    };
    let end_all = |tasks: usize| {
        for number in 0..tasks {
            registry.report(QueueKey::CLUSTER, &task(registry, &format!("{number:0500}"), "killed")).unwrap();
        }
    };
    let sweep = |_: usize| _ = registry.sweep(QueueKey::CLUSTER, Some(StateKind::Task), registry.mark().unwrap(), None);
    let remove = |_: usize| registry.remove_queue(QueueKey::CLUSTER, "q").unwrap();
    for empty in [&end_all as &dyn Fn(usize), &sweep, &remove] {
        empty(fill(registry, add));
        assert!(samples(registry)[r#"sched_library_used{limit="model_bytes"}"#] < MOST / 10.0);
    }
}

#[test]
fn what_a_slow_page_keeps_is_charged_until_it_is_cut_off() {
    let registry = &small_registry();
    let queues: Vec<_> = (0..2800).map(|number| queue(registry, &number.to_string())).collect();
    let amounts = wide(registry, 1.0);
    let write = |&queue: &QueueKey| {
        registry.change(|model, now| model.change_set(queue, StateId::ALLOCATED, SetChange::Add, &amounts, now))
    };
    queues.iter().try_for_each(write).unwrap();
    let (alone, slow) = (used(registry), Snapshot::take(registry, Selection::ALL).unwrap());

    let written = queues.iter().take_while(|&queue| write(queue).is_ok() && slow.watch().check().is_ok()).count();
    assert_eq!(slow.watch().check().unwrap_err().kind, FULL);
    assert!(written > 100 && used(registry) > alone + written as f64 * 500.0);
    // Only a client that does not let go can make a write fail.
    assert_eq!(queues.iter().try_for_each(write).unwrap_err().kind, FULL);
    assert!(used(registry) < 1.15 * MOST);

    drop(slow);
    assert!(used(registry) <= alone);
    queues.iter().try_for_each(write).unwrap();
    Snapshot::take(registry, Selection::ALL).unwrap().watch().check().unwrap();
}

#[test]
fn renames_that_leave_queues_behind_are_refused_at_the_limit() {
    let registry = &small_registry();
    let renamed = queue(registry, &format!("{}.q", "p".repeat(500)));
    registry.take_report(renamed, &task(registry, "t", "running")).unwrap();
    fill(registry, |parent| registry.rename_queue(renamed, &format!("{parent}.q")));
}

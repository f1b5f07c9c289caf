//! The names of Apache YuniKorn, served at `/ws/v1/metrics`.

mod instruments;
mod page;
mod queues;
mod scheduler;

use crate::base::error::Result;
use crate::instruments::{Declaration, Kind};
use crate::model::{Phase, State, StateKind};
use crate::registry::Registry;
use crate::snapshot::Snapshot;
use crate::view::sample::Sink;
use page::Page;
use std::collections::HashSet;

const STATES: [(StateKind, &str, Phase); 7] = [
    (StateKind::App, "new", Phase::Waiting),
    (StateKind::App, "accepted", Phase::Waiting),
    (StateKind::App, "resuming", Phase::Waiting),
    (StateKind::App, "completing", Phase::Holding),
    (StateKind::App, "failing", Phase::Holding),
    (StateKind::App, "expired", Phase::Ended),
    (StateKind::Set, "maxRunningApps", Phase::Setting),
];

/// The attempts to place a container that the model has no count for.
const FAILED_ATTEMPTS: &str = "failed_allocation_attempts_total";

pub fn declare(registry: &Registry) -> Result<()> {
    registry.options.check_free_labels(&["result", "level"])?;
    for (kind, name, phase) in STATES {
        registry.model()?.declare_state(kind, name, phase)?;
    }
    let attempts = "Attempts to place a container that were rejected or met an error.";
    let usage = "Nodes by the part of a resource that is allocated on them.";
    for declaration in [
        Declaration::new(Kind::Counter, FAILED_ATTEMPTS, attempts, &["state"]),
        Declaration {
            view_name: Some("yunikorn_scheduler_{resource}_node_usage_total".to_owned()),
            ..Declaration::new(Kind::Gauge, "node_usage", usage, &["resource", "range"])
        },
    ] {
        registry.store_mut()?.declare(declaration)?;
    }
    Ok(())
}

/// Fixed names come first, so that no queue or family of the host's can take one.
pub fn write(snapshot: &Snapshot, sink: &mut dyn Sink) -> u64 {
    let mut page = Page::new(sink);
    scheduler::write(snapshot, &mut page);
    let has_place = queues_with_a_place(snapshot);
    queues::write(snapshot, &has_place, &mut page);
    instruments::write(snapshot, &has_place, &mut page);
    page.collisions
}

/// For each of the snapshot's queues, whether it is shown. No name has a place for a partition, so the partition
/// `default` stands for the queues without one, and takes a path that is in both.
fn queues_with_a_place(snapshot: &Snapshot) -> Vec<bool> {
    let queues = snapshot.queues.iter().map(|shown| &shown.queue);
    let in_default = queues.clone().filter(|queue| queue.partition_name() == "default");
    let taken: HashSet<_> = in_default.map(|queue| queue.path()).collect();
    queues
        .map(|queue| match queue.partition_name() {
            _ if queue.is_top() => false,
            "" => !taken.contains(queue.path()),
            partition => partition == "default",
        })
        .collect()
}

fn states<'a>(snapshot: &'a Snapshot, kind: StateKind, names: &[&str]) -> Vec<&'a State> {
    snapshot.names.states(kind).iter().filter(|state| names.contains(&state.name())).collect()
}

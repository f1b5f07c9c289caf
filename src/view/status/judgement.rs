//! Whether a queue is stuck, and why.

use crate::base::clock::elapsed;
use crate::base::number::{BILLION, Fixed};
use crate::model::{Phase, ResourceId, StateId, StateKind, Values};
use crate::snapshot::{ShownQueue, Snapshot};
use serde::Serialize;

/// From when a wait is long. monitoring/alerts.yml has the same figure.
pub const LONG_WAIT_NANOS: u64 = 3600 * BILLION;

/// From best to worst.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Condition {
    Idle,
    Busy,
    Waiting,
    AtLimit,
    Starved,
}

pub struct Judgement {
    pub condition: Condition,
    /// How long it has been starved, without a break.
    pub starved_nanos: Option<u64>,
    /// A type that it is starved of.
    pub short_of: Option<ResourceId>,
    /// The place of the nearest queue, from itself up to the cluster, that has no room for a type that it waits for.
    pub full: Option<(usize, ResourceId)>,
}

/// What a queue cannot go beyond: its maximum, or for the cluster its total.
pub fn ceiling(queue: &ShownQueue) -> StateId {
    if queue.parent.is_some() { StateId::MAX } else { StateId::TOTAL }
}

pub fn in_phase(snapshot: &Snapshot, values: &Values, kind: StateKind, phase: Phase) -> i64 {
    let states = snapshot.names.states(kind).iter().filter(|state| state.phase == phase);
    states.fold(0, |sum, state| sum.saturating_add(values.count(state.id).current()))
}

fn has_work(snapshot: &Snapshot, values: &Values, phase: Phase, set: StateId) -> bool {
    values.sets.of(set).iter().any(|entry| entry.amount() > Fixed::ZERO)
        || [StateKind::Task, StateKind::App].into_iter().any(|kind| in_phase(snapshot, values, kind, phase) > 0)
}

pub fn judge(snapshot: &Snapshot, place: usize) -> Judgement {
    let shown = &snapshot.queues[place];
    let verdicts = &shown.queue.verdicts;
    let condition = match verdicts.current {
        verdict if verdict.starved => Condition::Starved,
        verdict if verdict.limited => Condition::AtLimit,
        _ if has_work(snapshot, &shown.queue.own, Phase::Waiting, StateId::PENDING) => Condition::Waiting,
        _ if has_work(snapshot, shown.values(), Phase::Holding, StateId::ALLOCATED) => Condition::Busy,
        _ => Condition::Idle,
    };
    let starved_nanos = verdicts.current.starved.then(|| elapsed(verdicts.since, snapshot.now));
    Judgement { condition, starved_nanos, short_of: None, full: None }
}

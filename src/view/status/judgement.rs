//! Whether a queue is stuck, and why.

use crate::base::clock::elapsed;
use crate::base::number::{BILLION, Fixed};
use crate::model::{Phase, ResourceId, StateId, StateKind, Values};
use crate::snapshot::{ShownQueue, Snapshot};
use serde::Serialize;

/// Tasks come in lumps, so a limit stops a queue a little before it is reached.
const NEARLY_FULL: f64 = 0.95;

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

/// A type that `waiting` wants, and that `holder` has no room for.
fn full_type(holder: &ShownQueue, waiting: &Values) -> Option<ResourceId> {
    let sets = &holder.values().sets;
    let full = sets.in_force(ceiling(holder)).find(|limit| {
        let held = sets.amount(StateId::ALLOCATED, limit.resource());
        let wanted = waiting.sets.amount(StateId::PENDING, limit.resource());
        wanted > Fixed::ZERO && held + wanted > limit.amount() && held.to_f64() >= NEARLY_FULL * limit.amount().to_f64()
    });
    full.map(|limit| limit.resource())
}

/// Only a queue's own work counts, so that a stuck queue is named once and not again in each ancestor.
pub fn judge(snapshot: &Snapshot, place: usize) -> Judgement {
    let shown = &snapshot.queues[place];
    let own = &shown.queue.own;
    if !has_work(snapshot, own, Phase::Waiting, StateId::PENDING) {
        let busy = has_work(snapshot, shown.values(), Phase::Holding, StateId::ALLOCATED);
        let condition = if busy { Condition::Busy } else { Condition::Idle };
        return Judgement { condition, starved_nanos: None, short_of: None, full: None };
    }
    let starved_nanos = shown.queue.starved_since().map(|since| elapsed(since, snapshot.now));
    let short_of = own.sets.in_force(StateId::GUARANTEED).find(|guarantee| own.sets.is_short_of(guarantee));
    let mut upward = std::iter::successors(Some(place), |&place| snapshot.queues[place].parent);
    let full = upward.find_map(|holder| Some((holder, full_type(&snapshot.queues[holder], own)?)));
    let condition = match (starved_nanos, full) {
        (Some(_), _) => Condition::Starved,
        // A full cluster, at place 0, is no limit of the queue's.
        (None, Some((1.., _))) => Condition::AtLimit,
        (None, _) => Condition::Waiting,
    };
    Judgement { condition, starved_nanos, short_of: short_of.map(|guarantee| guarantee.resource()), full }
}

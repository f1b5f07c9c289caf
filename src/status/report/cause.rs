//! Why a queue's work waits: the host's word where it gave one, and otherwise what the amounts suggest.

use super::Source;
use super::row::Address;
use crate::base::number::Fixed;
use crate::model::{CauseId, Queue, ResourceId, StateId};
use crate::status::survey::Condition;
use serde::Serialize;

#[derive(Serialize)]
#[serde(tag = "kind", rename_all = "snake_case")]
pub enum Cause {
    /// The host's most common one: so many `tasks` have it, `of` those that wait.
    Given {
        name: String,
        tasks: f64,
        of: f64,
    },
    Limit {
        holder: Address,
        resource: u32,
    },
    Full {
        resource: u32,
    },
    /// The ask is more than the whole cluster or partition.
    TooLarge {
        resource: u32,
    },
    Fragmented {
        resource: u32,
        ask: f64,
        free: f64,
        largest_free: f64,
    },
    /// The amounts show no obstacle.
    Room,
}

impl Cause {
    pub fn resource(&self) -> Option<ResourceId> {
        match *self {
            Cause::Limit { resource, .. }
            | Cause::Full { resource }
            | Cause::TooLarge { resource }
            | Cause::Fragmented { resource, .. } => Some(ResourceId(resource)),
            Cause::Given { .. } | Cause::Room => None,
        }
    }
}

/// Nothing if no work waits, or nothing can be told.
pub fn cause(source: &Source, index: usize) -> Option<Cause> {
    let surveyed = &source.survey.queues[index];
    if surveyed.condition() < Condition::Waiting {
        return None;
    }
    // A parent with no waiting tasks of its own has its verdict from those within it.
    let has_own = surveyed.queue.own.ledger().waiting_since.is_some() || surveyed.condition() == Condition::Waiting;
    let waiting_in = surveyed.longest_wait.filter(|_| !has_own).map_or(index, |(_, within)| within);
    let waiting_in = source.survey.queues[waiting_in].queue;
    given(source, waiting_in, surveyed.condition())
}

fn given(source: &Source, queue: &Queue, condition: Condition) -> Option<Cause> {
    let names = source.survey.names;
    let counts = || queue.own.ledger().causes.iter().map(|(cause, tasks)| (names.cause(cause), tasks.amount()));
    // Work that policy bars starves no queue.
    let (cause, tasks) = counts()
        .filter(|(cause, tasks)| cause.id != CauseId::UNKNOWN && *tasks > Fixed::ZERO)
        .filter(|(cause, _)| !(cause.limited && condition == Condition::Starved))
        .max_by_key(|&(_, tasks)| tasks)?;
    let of = counts().map(|(_, tasks)| tasks.to_f64()).sum();
    Some(Cause::Given { name: cause.label.value().to_owned(), tasks: tasks.to_f64(), of })
}

/// What a top has of a type: its `total`, or else its nodes' capacity.
pub fn total(top: &Queue, resource: ResourceId) -> Option<Fixed> {
    let of_nodes = || Some(top.nodes.as_ref()?.resources.get(resource)?.capacity);
    top.own.sets.setting(StateId::TOTAL).get(resource).or_else(of_nodes)
}

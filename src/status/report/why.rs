//! Why work waits: the obstacle that the rule found, and the cause that the host gave.

use super::Source;
use super::address::Address;
use crate::base::number::Fixed;
use crate::judge::Reason;
use crate::model::{self, CauseId};
use serde::Serialize;

#[derive(Serialize)]
pub struct Obstacle {
    name: &'static str,
    /// 0 for a direct sum.
    tasks: u64,
    /// For one example, which waits in `queue`.
    explanation: String,
    queue: Address,
}

impl Obstacle {
    pub fn new(source: &Source, Reason { tasks, queue, finding, .. }: &Reason) -> Obstacle {
        Obstacle {
            name: finding.obstacle.name(),
            tasks: *tasks,
            explanation: finding.explanation.clone(),
            queue: Address::of(source.queue(queue.slot)),
        }
    }
}

/// So many `tasks` have it, `of` those that wait in one queue.
#[derive(Serialize)]
pub struct Cause {
    name: String,
    tasks: f64,
    of: f64,
}

impl Cause {
    /// The most common cause in the example's queue, among those that a task with its obstacle can have.
    pub fn beside(source: &Source, Reason { queue, finding, .. }: &Reason) -> Option<Cause> {
        let (names, causes) = (source.survey.names, &source.queue(queue.slot).own.ledger().causes);
        let counts = || causes.iter().map(|(cause, tasks)| (names.cause(cause), tasks.amount()));
        let is_barred = finding.obstacle == model::Obstacle::Barred;
        let (cause, tasks) = counts()
            .filter(|(cause, tasks)| cause.id != CauseId::UNKNOWN && *tasks > Fixed::ZERO)
            .filter(|(cause, _)| (cause.limited && cause.id != CauseId::QUEUE_LIMIT) == is_barred)
            .max_by_key(|&(_, tasks)| tasks)?;
        let of = counts().map(|(_, tasks)| tasks.to_f64()).sum();
        Some(Cause { name: cause.label.value().to_owned(), tasks: tasks.to_f64(), of })
    }
}

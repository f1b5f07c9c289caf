//! What a pass finds for one queue, and how the queue takes it.

use super::Verdict;
use crate::base::clock::Time;
use crate::base::number::Fixed;
use crate::model::collections::Sparse;
use crate::model::key::QueueKey;
use crate::model::moment::Moment;
use crate::model::names::ResourceId;
use crate::model::tree::Queue;
use crate::model::{Capture, Model};

/// What stands in the way of a waiting task. It has the first of these that applies.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Obstacle {
    /// The host gave a limited cause other than `queue_limit`.
    Barred,
    /// It would not fit even if all nodes were empty.
    TooLarge,
    /// The `max` of its queue, or of an ancestor, has no room for it.
    Limit,
    /// It asks for more of some type than is free.
    Full,
    /// Enough is free, but no active node has room for it.
    Fragmented,
    /// There is room, but the host says that it may not run there.
    Placement,
    /// Nothing that the library knows of.
    None,
}

impl Obstacle {
    /// In the order in which they are tried.
    pub const ALL: [Obstacle; 7] = [
        Obstacle::Barred,
        Obstacle::TooLarge,
        Obstacle::Limit,
        Obstacle::Full,
        Obstacle::Fragmented,
        Obstacle::Placement,
        Obstacle::None,
    ];

    /// Its value in the label `obstacle`.
    pub fn name(self) -> &'static str {
        ["barred", "too_large", "limit", "full", "fragmented", "placement", "none"][self as usize]
    }
}

/// An amount that a pass works out for a queue, in each type.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Figure {
    GuaranteedShortfall,
    FairShareShortfall,
    Borrowed,
}

#[derive(Clone, Debug, Default)]
pub struct Answer {
    pub verdict: Verdict,
    /// The queue's own waiting tasks, by obstacle.
    pub tasks: [u64; Obstacle::ALL.len()],
    /// Where the longest wait that starves it began.
    pub starved_since: Option<Time>,
    /// Only those that are above 0.
    pub figures: Sparse<(Figure, ResourceId), f64>,
}

impl Answer {
    pub fn is_news_to(&self, queue: &Queue) -> bool {
        let known = queue.own.ledger().obstacles.iter().map(|(obstacle, tasks)| (obstacle, tasks.amount()));
        let found = Obstacle::ALL.into_iter().zip(self.tasks).filter(|&(_, tasks)| tasks > 0);
        let found = found.map(|(obstacle, tasks)| (obstacle, Fixed::ONE.times(tasks as i64)));
        !queue.verdicts.agree_with(self) || !known.filter(|&(_, tasks)| tasks != Fixed::ZERO).eq(found)
    }
}

impl Queue {
    /// From now on, time is charged to this answer.
    pub(in crate::model) fn take_answer(&mut self, answer: &Answer, now: Moment) {
        for (obstacle, tasks) in Obstacle::ALL.into_iter().zip(answer.tasks) {
            let more = Fixed::ONE.times(tasks as i64) - self.own.ledger().obstacles.amount(obstacle);
            if more != Fixed::ZERO {
                self.own.ledger_mut().obstacles.entry(obstacle).add(more, now);
            }
        }
        self.verdicts.set(answer, now);
    }
}

impl Model {
    /// A queue that has gone since the pass began is passed over.
    pub fn take_answer(&mut self, queue: QueueKey, answer: &Answer, now: Time) {
        if let Ok(slot) = self.tree.live(queue) {
            self.tree.get_mut(slot).take_answer(answer, self.clock.at(now));
        }
    }
}

impl Capture {
    pub fn take_answer(&mut self, queue: QueueKey, answer: &Answer) {
        self.queues.get_mut(queue.slot).take_answer(answer, self.now);
    }
}

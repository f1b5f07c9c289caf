//! What a pass finds for one queue, and how the queue takes it.

use super::{Figures, Verdict, Verdicts};
use crate::base::clock::Time;
use crate::base::number::Fixed;
use crate::model::key::QueueKey;
use crate::model::moment::Moment;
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

#[derive(Clone, Debug, Default)]
pub struct Answer {
    pub verdict: Verdict,
    /// The queue's own waiting tasks, by obstacle.
    pub tasks: [u64; Obstacle::ALL.len()],
    /// Where the longest wait that starves it began.
    pub starved_since: Option<Time>,
    pub figures: Figures,
}

impl Answer {
    pub fn is_news_to(&self, queue: &Queue, known: &Verdicts) -> bool {
        !known.agree_with(self) || self.moves_tasks_of(queue)
    }

    /// Only then is the queue itself written to.
    fn moves_tasks_of(&self, queue: &Queue) -> bool {
        let known = queue.own.ledger().obstacles.iter().map(|(obstacle, tasks)| (obstacle, tasks.amount()));
        !known
            .filter(|&(_, tasks)| tasks != Fixed::ZERO)
            .eq(self.obstacles().filter(|&(_, tasks)| tasks != Fixed::ZERO))
    }

    fn obstacles(&self) -> impl Iterator<Item = (Obstacle, Fixed)> {
        Obstacle::ALL.into_iter().zip(self.tasks.map(|tasks| Fixed::ONE.times(tasks as i64)))
    }

    fn move_tasks_of(&self, queue: &mut Queue, now: Moment) {
        for (obstacle, tasks) in self.obstacles() {
            let more = tasks - queue.own.ledger().obstacles.amount(obstacle);
            if more != Fixed::ZERO {
                queue.own.ledger_mut().obstacles.entry(obstacle).add(more, now);
            }
        }
    }
}

impl Model {
    /// A queue that has gone since the pass began is passed over.
    pub fn take_answer(&mut self, queue: QueueKey, answer: &Answer, now: Time) {
        if let Ok(slot) = self.tree.live(queue) {
            self.set_answer(slot, answer, self.clock.at(now));
        }
    }

    /// From now on, time is charged to this answer.
    pub(in crate::model) fn set_answer(&mut self, slot: u32, answer: &Answer, now: Moment) {
        if answer.moves_tasks_of(self.tree.get(slot)) {
            answer.move_tasks_of(self.tree.get_mut(slot), now);
        }
        self.tree.verdicts.set(slot, answer, now);
    }
}

impl Capture {
    pub fn take_answer(&mut self, QueueKey { slot, .. }: QueueKey, answer: &Answer) {
        if self.queues.get(slot).is_some_and(|queue| answer.moves_tasks_of(queue)) {
            answer.move_tasks_of(self.queues.get_mut(slot), self.now);
        }
        self.verdicts.set(slot, answer, self.now);
    }
}

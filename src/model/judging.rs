//! Making a queue a judge, once it has something to be judged by, and reading the grounds of its verdict.

use super::Model;
use super::key::QueueKey;
use super::ledger::WaitKey;
use super::names::ResourceId;
use super::slice::{Progress, Slice};
use super::tree::Walk;
use super::verdicts::Demand;
use crate::base::clock::Time;
use crate::base::error::Result;
use crate::base::number::Fixed;

/// The rest of a call that made a queue a judge. It takes time in proportion to the queue's subtree, once.
pub struct NewJudge {
    queue: QueueKey,
    walk: Walk,
    /// The last waiting task that was gone through, and its queue.
    done_until: Option<(QueueKey, WaitKey)>,
}

impl Model {
    #[inline(always)]
    pub(super) fn need_judge(&mut self, slot: u32) {
        if self.tree.appoint(slot) {
            let queue = self.tree.get(slot).key;
            self.new_judge = Some(Box::new(NewJudge { queue, walk: Walk::new(queue), done_until: None }));
        }
    }

    /// The work that the last call left for `gather`. Its own caller does it, so that no other waits for it.
    #[inline(always)]
    pub fn take_new_judge(&mut self) -> Option<Box<NewJudge>> {
        self.new_judge.take()
    }

    /// Attaches a new judge's subtree to it, and begins its verdicts.
    pub fn gather(&mut self, judge: &mut NewJudge, slice: &mut Slice, now: Time) -> Progress {
        let now = self.clock.at(now);
        while let Some(slot) = judge.walk.current(&self.tree) {
            slice.step()?;
            slice.weigh(self.tree.get(slot).own.sets.entries().len());
            self.tree.attach(slot, &self.names);
            let key = self.tree.get(slot).key;
            while !self.tree.has_all_asks(slot) {
                slice.step()?;
                let after = judge.done_until.filter(|(queue, _)| *queue == key).map(|(_, wait)| wait);
                match self.count_next_ask(slot, after, now) {
                    Some(wait) => {
                        slice.weigh(self.ledger.tasks.get(wait.task).amounts().len());
                        judge.done_until = Some((key, wait));
                    }
                    None => self.tree.note_all_asks(slot),
                }
            }
            match self.tree.is_judge(slot) {
                true => judge.walk.skip_children(&self.tree),
                false => judge.walk.advance(&self.tree),
            }
        }
        if self.tree.has(judge.queue) {
            self.tree.begin_verdicts(judge.queue.slot, &self.names, now);
        }
        Ok(())
    }

    /// A queue without settings has only the demand of its own work, and none at all if no ancestor has settings.
    pub fn demand(&self, queue: QueueKey) -> Result<Demand> {
        Ok(self.tree.with_case(self.tree.live(queue)?, &self.names, |case| Demand::of(case.demand)))
    }

    /// What the rule takes the queue to hold. Only one that has settings includes its descendants.
    pub fn judged_held(&self, queue: QueueKey, resource: ResourceId) -> Result<Fixed> {
        Ok(self.tree.with_case(self.tree.live(queue)?, &self.names, |case| case.held(resource)))
    }
}

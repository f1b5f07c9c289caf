//! Removing queues, and resetting them.

use super::Model;
use super::queue::QueueKey;
use super::tree::Running;
use super::values::Values;
use crate::base::clock::Time;
use crate::base::error::Result;

pub struct Removed {
    pub queues: Vec<QueueKey>,
    pub parent: QueueKey,
}

impl Model {
    /// Nothing for a queue that is not there.
    pub fn remove_queue(&mut self, path: &str, now: Time) -> Result<Option<Removed>> {
        let Some(top) = self.tree.find(path, &self.options)? else { return Ok(None) };
        let parent = self.tree.get(top.slot).parent.unwrap_or(QueueKey::CLUSTER);
        let mut queues = Vec::new();
        for slot in self.tree.subtree(top.slot).into_iter().rev() {
            self.ledger.forget(slot);
            self.tree.change(slot, now, |values| {
                values.releases = values.releases.saturating_add(values.holding_tasks as u64);
                values.clear_gauges(Some(&self.names));
            });
            self.hand_over_counters(slot, Some(parent), now);
            queues.push(self.tree.remove(slot).key);
        }
        Ok(Some(Removed { queues, parent }))
    }

    /// Clears one queue, and not its children. Gives its parent.
    pub fn reset_queue(&mut self, queue: QueueKey, counters: bool, now: Time) -> Result<Option<QueueKey>> {
        let slot = self.tree.live(queue)?;
        let parent = self.tree.get(slot).parent;
        self.ledger.forget(slot);
        self.clear_gauges(slot, now);
        if counters {
            self.hand_over_counters(slot, parent, now);
        }
        Ok(parent)
    }

    /// Gives back the old ledger, for the caller to free once it has let go of the lock.
    #[must_use]
    pub fn reset(&mut self, counters: bool, now: Time) -> impl Sized + use<> {
        for slot in self.tree.subtree(QueueKey::CLUSTER.slot) {
            self.clear_gauges(slot, now);
            if counters {
                self.hand_over_counters(slot, None, now);
            }
        }
        (std::mem::take(&mut self.ledger), counters.then(|| std::mem::take(&mut self.statuses)))
    }

    fn clear_gauges(&mut self, slot: u32, now: Time) {
        self.tree.change(slot, now, |values| values.clear_gauges(None));
        if let Some(inherited) = &mut self.tree.get_mut(slot).inherited {
            inherited.clear_gauges(None);
        }
    }

    /// Empties a queue whose gauges are clear. With roll-up its heir keeps the counts, so that no
    /// ancestor's counter falls.
    fn hand_over_counters(&mut self, slot: u32, heir: Option<QueueKey>, now: Time) {
        let queue = self.tree.get_mut(slot);
        let counted = queue.with_inherited(&self.names, now);
        (queue.own, queue.inherited, queue.starved_nanos) = (Values::default(), None, 0);
        match heir.filter(|_| self.options.roll_up) {
            Some(heir) => {
                self.tree.get_mut(heir.slot).inherited.get_or_insert_default().absorb(&counted, &self.names, now)
            }
            None => self.tree.running.shift(Running::of(&counted), Running::default()),
        }
    }
}

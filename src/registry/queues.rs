//! Calls on queues that need more than one call on the model.

use super::Registry;
use crate::base::clock::Time;
use crate::base::error::Result;
use crate::instruments::QueueSerial;
use crate::model::{Names, Queue, QueueKey, Report, Values};

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Scope {
    Own,
    Subtree,
}

impl Registry {
    pub fn report(&self, queue: QueueKey, report: &Report) -> Result<()> {
        if let Some(lost_status) = self.change(|model, now| model.report(queue, report, now))? {
            self.health.refuse(lost_status.kind);
        }
        Ok(())
    }

    /// The queue that keeps the counts of a child that goes, if any does.
    pub(super) fn heir(&self, parent: Option<QueueKey>) -> Option<QueueSerial> {
        parent.filter(|_| self.options.roll_up).map(|parent| parent.serial)
    }

    pub fn remove_queue(&self, path: &str) -> Result<()> {
        let mut store = self.store_mut()?;
        if let Some(removed) = self.change(|model, now| model.remove_queue(path, now))? {
            let queues: Vec<_> = removed.queues.iter().map(|queue| queue.serial).collect();
            let discarded = store.remove_queues(queues, self.heir(Some(removed.parent)));
            drop(store);
            drop(discarded);
        }
        Ok(())
    }

    pub fn reset_queue(&self, queue: QueueKey, counters: bool) -> Result<()> {
        let mut store = self.store_mut()?;
        let parent = self.change(|model, now| model.reset_queue(queue, counters, now))?;
        if counters {
            store.reset_counts(Some(queue.serial), self.heir(parent));
        }
        Ok(())
    }

    pub fn reset(&self, counters: bool) -> Result<()> {
        let mut store = self.store_mut()?;
        let old_ledger = self.change(|model, now| Ok(model.reset(counters, now)))?;
        store.reset_state_gauges();
        if counters {
            store.reset_counts(None, None);
            self.health.reset_counters();
        }
        drop(store);
        drop(old_ledger);
        Ok(())
    }

    /// Reads a queue's values. A subtree is summed outside the lock.
    pub fn read_queue<T>(
        &self,
        key: QueueKey,
        scope: Scope,
        read: impl FnOnce(&Queue, &Values, &Names, Time) -> Result<T>,
    ) -> Result<T> {
        let model = self.model()?;
        let now = self.clock.now();
        if scope == Scope::Own {
            let queue = model.queue(key)?;
            return read(queue, &queue.own, model.names(), now);
        }
        let (queues, names) = (model.subtree(key)?, model.shared_names());
        drop(model);
        let mut sum = queues[0].with_inherited(&names, now);
        for descendant in &queues[1..] {
            descendant.add_to(&mut sum, &names, now);
        }
        read(&queues[0], &sum, &names, now)
    }
}

//! Calls on queues that need more than one call on the model.

use super::Registry;
use crate::base::clock::Time;
use crate::base::error::Result;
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

    pub fn remove_queue(&self, path: &str) -> Result<()> {
        let bulk = self.bulk.lock();
        if let Some(removed) = self.change(|model, now| model.remove_queue(path, now))? {
            let discarded = self.remove_series_of(&bulk, &removed.queues, removed.parent);
            drop(bulk);
            drop(discarded?);
        }
        Ok(())
    }

    pub fn reset_queue(&self, queue: QueueKey, counters: bool) -> Result<()> {
        let bulk = self.bulk.lock();
        self.change(|model, now| model.reset_queue(queue, counters, now))?;
        if counters { self.reset_series_of(&bulk, queue) } else { Ok(()) }
    }

    pub fn reset(&self, counters: bool) -> Result<()> {
        let bulk = self.bulk.lock();
        let old_ledger = self.change(|model, now| Ok(model.reset(counters, now)))?;
        self.reset_all_series(&bulk, counters)?;
        drop(bulk);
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

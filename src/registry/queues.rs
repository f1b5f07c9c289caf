//! Renaming, removing and resetting queues, in the model and among the instruments.

use super::Registry;
use crate::base::error::Result;
use crate::model::{Model, QueueKey, Reach, Removal, ResetOptions};

impl Registry {
    /// The new path is in the queue's own partition.
    pub fn rename_queue(&self, queue: QueueKey, new_path: &str) -> Result<()> {
        let bulk = self.bulk.lock();
        let reach = Reach::of(&self.subtree(queue)?, &self.options.separator);
        let mut model = self.model()?;
        let mut rename = model.begin_rename(queue, new_path, &reach, self.clock.now())?;
        self.in_slices(model, |model, slice, now| model.rename(&mut rename, slice, now))?;
        self.restart_series_of(&bulk, &rename.renamed, rename.old_parent)
    }

    /// `top` is the cluster, or a partition's top.
    pub fn remove_queue(&self, top: QueueKey, path: &str) -> Result<()> {
        self.remove(|model| model.begin_removal(top, path))
    }

    pub fn remove_partition(&self, name: &str) -> Result<()> {
        self.remove(|model| model.begin_partition_removal(name))
    }

    fn remove(&self, begin: impl FnOnce(&mut Model) -> Result<Option<Removal>>) -> Result<()> {
        let bulk = self.bulk.lock();
        let mut model = self.model()?;
        let Some(mut removal) = begin(&mut model)? else { return Ok(()) };
        self.in_slices(model, |model, slice, now| model.remove(&mut removal, slice, now))?;
        let discarded = self.remove_series_of(&bulk, &removal.removed, removal.parent);
        drop(bulk);
        self.free_spare_room();
        discarded.map(drop)
    }

    pub fn reset_queue(&self, queue: QueueKey, options: ResetOptions) -> Result<()> {
        let bulk = self.bulk.lock();
        self.reset_model(Some(queue), options)?;
        if options.counters { self.reset_series_of(&bulk, queue) } else { Ok(()) }
    }

    pub fn reset(&self, options: ResetOptions) -> Result<()> {
        let bulk = self.bulk.lock();
        self.reset_model(None, options)?;
        let spare_room = self.model()?.finish_reset(options);
        self.reset_all_series(&bulk, options.counters)?;
        drop(bulk);
        drop(spare_room);
        Ok(())
    }

    fn reset_model(&self, queue: Option<QueueKey>, options: ResetOptions) -> Result<()> {
        let mut model = self.model()?;
        let mut reset = model.begin_reset(queue, options)?;
        self.in_slices(model, |model, slice, now| model.reset(&mut reset, slice, now))
    }
}

//! Marks, sweeps, and what else takes more than one call on the model.

use super::Registry;
use crate::base::error::Result;
use crate::instruments::BuiltIn;
use crate::model::{Amounts, QueueKey, StateId, StateKind};
use std::sync::Arc;

impl Registry {
    pub fn mark(&self) -> Result<u64> {
        self.change(|model, now| Ok(model.mark(now)))
    }

    /// Sweeps tasks, applications or, with no kind, nodes. Gives how many it took.
    pub fn sweep(&self, queue: QueueKey, kind: Option<StateKind>, mark: u64, ending: Option<StateId>) -> Result<u64> {
        let model = self.model()?;
        let mut sweep = model.begin_sweep(queue, kind, mark, ending)?;
        self.in_slices(model, |model, slice, now| model.sweep(&mut sweep, slice, now))?;
        if mark > 0 {
            self.change(|model, now| {
                (model.sweeps.last, model.sweeps.last_since_1970) = (Some(now), Some(self.clock.wall(now)));
                Ok(())
            })?;
            self.free_spare_room();
        }
        Ok(sweep.swept)
    }

    pub fn declare_shape(&self, name: &str, amounts: &Amounts) -> Result<()> {
        // No page should see a shape that only some nodes have been counted for.
        let _bulk = self.bulk.lock();
        let mut model = self.model()?;
        if model.declare_shape(name, amounts)? {
            let mut next = 0;
            self.in_slices(model, |model, slice, _| model.count_shapes(&mut next, slice))?;
        }
        Ok(())
    }

    pub fn set_leader(self: &Arc<Self>, leads: bool) -> Result<()> {
        self.write_built_in(BuiltIn::Leader, &[], leads.into())?;
        self.change(|model, now| {
            model.set_leader(leads, now);
            Ok(())
        })
    }
}

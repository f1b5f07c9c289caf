//! Task statuses, counted by state, source and reason.
//!
//! They are in the model, not among the instruments, so that a snapshot sees a task's report whole.

use super::collections::{Footprint, Frozen, Index, Slab};
use super::names::State;
use crate::base::clock::Time;
use crate::base::error::Result;
use crate::base::label::Label;
use crate::base::limit::Limit;
use crate::base::limits::Limits;
use std::sync::Arc;

#[derive(Clone)]
pub struct Status {
    /// `state`, `source` and `reason`.
    pub labels: Arc<[Label; 3]>,
    pub count: u64,
    pub created: Time,
}

impl Footprint for Status {}

#[derive(Default)]
pub(super) struct Statuses {
    index: Index,
    counts: Slab<Status>,
}

impl Statuses {
    pub fn len(&self) -> usize {
        self.counts.len()
    }

    pub fn freeze(&self) -> Frozen<Status> {
        self.counts.freeze()
    }

    pub fn add(
        &mut self,
        state: &State,
        [source, reason]: [&str; 2],
        more: u64,
        limits: &Limits,
        now: Time,
    ) -> Result<()> {
        limits.admit_text(source, "bytes in a status's source")?;
        limits.admit_text(reason, "bytes in a status's reason")?;
        let key = [state.name(), source, reason];
        if let Some(slot) =
            self.index.find(key, |slot| self.counts.get(slot).labels.each_ref().map(Label::value) == key)
        {
            let count = &mut self.counts.get_mut(slot).count;
            *count = count.saturating_add(more);
            return Ok(());
        }
        limits.admit(Limit::Statuses, self.len() + 1, "combinations of state, source and reason")?;
        let labels = Arc::new([state.label.clone(), Label::new("source", source), Label::new("reason", reason)]);
        self.index.insert(key, self.counts.insert(|_| Status { labels, count: more, created: now }));
        Ok(())
    }
}

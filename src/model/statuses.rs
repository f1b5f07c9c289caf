//! Task statuses, counted by state, source and reason.
//!
//! They are in the model, not among the instruments, so that a snapshot sees a task's report whole.

use super::Model;
use super::collections::{Footprint, Frozen, Index, Slab, label_bytes};
use super::names::StateId;
use crate::base::clock::Time;
use crate::base::error::Result;
use crate::base::label::Label;
use crate::base::limit::Limit;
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
    label_bytes: usize,
}

impl Statuses {
    pub fn len(&self) -> usize {
        self.counts.len()
    }

    pub fn freeze(&self) -> Frozen<Status> {
        self.counts.freeze()
    }

    pub fn bytes(&self) -> usize {
        self.index.bytes() + self.counts.bytes() + self.label_bytes
    }
}

impl Model {
    pub(super) fn add_status(
        &mut self,
        state: StateId,
        [source, reason]: [&str; 2],
        more: u64,
        now: Time,
    ) -> Result<()> {
        let (limits, state, statuses) = (&self.options.limits, self.names.known(state), &mut self.statuses);
        limits.admit_text(source, "bytes in a status's source")?;
        limits.admit_text(reason, "bytes in a status's reason")?;
        let key = [state.name(), source, reason];
        let has_key = |slot| statuses.counts.get(slot).labels.each_ref().map(Label::value) == key;
        if let Some(slot) = statuses.index.find(key, has_key) {
            let count = &mut statuses.counts.get_mut(slot).count;
            *count = count.saturating_add(more);
            return Ok(());
        }
        limits.admit(Limit::Statuses, statuses.len() + 1, "combinations of state, source and reason")?;
        let labels = Arc::new([state.label.clone(), Label::new("source", source), Label::new("reason", reason)]);
        let bytes = labels.iter().map(label_bytes).sum();
        self.admit_bytes(bytes, "a new status")?;
        let slot = self.statuses.counts.insert(|_| Status { labels: labels.clone(), count: more, created: now });
        self.statuses.index.insert(labels.each_ref().map(Label::value), slot);
        self.statuses.label_bytes += bytes;
        Ok(())
    }
}

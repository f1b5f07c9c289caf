//! Task statuses, counted by state, source and reason.
//!
//! They are in the model, not among the instruments, so that a snapshot sees a task's report whole.

use super::states::State;
use crate::base::error::Result;
use crate::base::label::{Label, push_key};
use crate::base::limit::Limit;
use crate::base::limits::Limits;
use hashbrown::HashMap;
use smallvec::SmallVec;
use std::sync::Arc;

#[derive(Clone, Default)]
pub struct StatusCounts {
    labels: Arc<Vec<Arc<[Label; 3]>>>,
    counts: Arc<Vec<u64>>,
}

impl StatusCounts {
    /// The labels are `state`, `source` and `reason`.
    pub fn iter(&self) -> impl Iterator<Item = (&[Label; 3], u64)> {
        self.labels.iter().map(|labels| &**labels).zip(self.counts.iter().copied())
    }
}

#[derive(Default)]
pub(super) struct Statuses {
    places: HashMap<Box<[u8]>, usize>,
    pub counts: StatusCounts,
}

impl Statuses {
    pub fn len(&self) -> usize {
        self.places.len()
    }

    pub fn add(&mut self, state: &State, source: &str, reason: &str, limits: &Limits) -> Result<()> {
        limits.admit_text(source, "bytes in a status's source")?;
        limits.admit_text(reason, "bytes in a status's reason")?;
        let mut key = SmallVec::<[u8; 128]>::from_slice(&[state.id.index()]);
        push_key(&mut key, &[source, reason]);
        if let Some(&place) = self.places.get(&key[..]) {
            let count = &mut Arc::make_mut(&mut self.counts.counts)[place];
            *count = count.saturating_add(1);
            return Ok(());
        }
        limits.admit(Limit::Statuses, self.len() + 1, "combinations of state, source and reason")?;
        self.places.insert(key[..].into(), self.len());
        let labels = [state.label.clone(), Label::new("source", source), Label::new("reason", reason)];
        Arc::make_mut(&mut self.counts.labels).push(Arc::new(labels));
        Arc::make_mut(&mut self.counts.counts).push(1);
        Ok(())
    }
}

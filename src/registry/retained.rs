//! Charges a snapshot for the old values that it alone keeps, once writes have copied them.
//!
//! A write cannot be refused, so the charge falls due when the next snapshot is taken, and refuses that one.

use crate::base::budget::{Budget, Charge};
use crate::base::error::Result;
use parking_lot::Mutex;
use std::sync::{Arc, Weak};

/// A snapshot keeps this for as long as it keeps its capture of the model.
pub type Retained = Arc<Mutex<Charge>>;

#[derive(Default)]
pub(super) struct LatestCapture {
    retained: Weak<Mutex<Charge>>,
    copied_bytes: usize,
}

impl LatestCapture {
    /// `copied_bytes` is that of the new capture.
    pub fn replace(&mut self, copied_bytes: usize, budget: &Arc<Budget>) -> Result<Retained> {
        if let Some(retained) = self.retained.upgrade() {
            let bytes = copied_bytes.wrapping_sub(self.copied_bytes);
            retained.lock().grow(bytes, "the old values that an earlier page still keeps")?;
        }
        let retained = Arc::new(Mutex::new(budget.open()));
        *self = LatestCapture { retained: Arc::downgrade(&retained), copied_bytes };
        Ok(retained)
    }
}

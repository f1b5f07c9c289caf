//! Reading a capture's loose tasks for whoever judges it.

use super::Registry;
use crate::base::clock::Time;
use crate::model::{Capture, Kind, Model, Slice, merge_alike};
use parking_lot::MappedMutexGuard;
use std::sync::Weak;

/// Tasks are merged in windows of about so many amounts, which bounds a pass's memory.
const WINDOW: usize = 1 << 15;

/// Dropping it takes the model's lock.
struct Scan {
    registry: Weak<Registry>,
    id: u64,
}

impl Scan {
    /// Nothing at the end, or if the registry has been closed.
    fn next_window(&self, cursor: &mut u32) -> Option<Vec<Kind>> {
        let (registry, mut found, mut amounts) = (self.registry.upgrade()?, Vec::new(), 0);
        while amounts < WINDOW {
            let (model, start) = (registry.model().ok()?, found.len());
            let progress = model.scan(self.id, cursor, &mut found, &mut Slice::default());
            MappedMutexGuard::unlock_fair(model);
            if progress.is_ok() {
                break;
            }
            amounts += found[start..].iter().map(|kind| 1 + kind.resources.len()).sum::<usize>();
        }
        (!found.is_empty()).then(|| merge_alike(found))
    }
}

impl Drop for Scan {
    fn drop(&mut self) {
        let ended = self.registry.upgrade().and_then(|registry| registry.model().ok()?.end_scan(self.id));
        drop(ended);
    }
}

impl Registry {
    /// A capture that has all the waiting work. It must not be dropped under the model's lock.
    pub(super) fn capture_work(&self, model: &mut Model, now: Time) -> Capture {
        let mut capture = model.capture(now);
        if let Some(id) = model.begin_scan() {
            let scan = Scan { registry: self.this.clone(), id };
            capture.loose = Some(Box::new(move |cursor| scan.next_window(cursor)));
        }
        capture
    }
}

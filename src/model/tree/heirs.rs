//! The parents of the queues that were removed last, for reports that still come through their handles.

use crate::model::key::QueueKey;
use std::collections::{BTreeMap, VecDeque};

const MOST: usize = 10_000;

#[derive(Default)]
pub struct Heirs {
    by_serial: BTreeMap<u64, QueueKey>,
    /// The earliest removal first.
    serials: VecDeque<u64>,
}

impl Heirs {
    pub fn note(&mut self, removed: QueueKey, parent: QueueKey) {
        if self.serials.len() == MOST {
            self.serials.pop_front().map(|earliest| self.by_serial.remove(&earliest));
        }
        self.serials.push_back(removed.serial);
        self.by_serial.insert(removed.serial, parent);
    }

    /// The cluster, if the removal is no longer remembered.
    pub fn of(&self, removed: QueueKey) -> QueueKey {
        self.by_serial.get(&{ removed.serial }).copied().unwrap_or(QueueKey::CLUSTER)
    }

    pub fn bytes(&self) -> usize {
        // The nodes of a B-tree are about half full.
        2 * self.by_serial.len() * size_of::<(u64, QueueKey)>() + self.serials.capacity() * size_of::<u64>()
    }
}

//! The ring of samples behind `/history`.

use std::collections::VecDeque;

/// Stands for a value that could not be read.
pub const MISSING: i64 = -1;

pub const MAX_CAPACITY: usize = 1_000_000;

/// One sample of the history. A value that could not be read is -1.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Record {
    /// Nanoseconds since 1970.
    pub time: i64,
    /// The cluster's running applications.
    pub apps: i64,
    /// The cluster's running containers.
    pub containers: i64,
}

#[derive(Default)]
pub struct History {
    records: VecDeque<Record>,
    capacity: usize,
}

impl History {
    pub fn capacity(&self) -> usize {
        self.capacity
    }

    /// Keeps the newest records that fit.
    pub fn resize(&mut self, capacity: usize) {
        self.capacity = capacity;
        self.records.drain(..self.records.len().saturating_sub(capacity));
    }

    pub fn push(&mut self, record: Record) {
        if self.records.len() == self.capacity {
            self.records.pop_front();
        }
        self.records.push_back(record);
    }

    /// At most so many evenly spaced records, oldest first, and the newest among them.
    pub fn thinned(&self, most: usize) -> Vec<Record> {
        self.records.iter().rev().step_by(self.records.len().div_ceil(most).max(1)).rev().copied().collect()
    }

    /// Oldest first.
    pub fn records(&self) -> Vec<Record> {
        self.records.iter().copied().collect()
    }
}

//! Preempted tasks, by their queue and their preemptor.

use crate::base::clock::{Time, elapsed};
use crate::model::collections::{ByNumber, IDLE_NANOS, OTHER, Rows};
use crate::model::key::QueueKey;
use std::collections::BTreeMap;

#[derive(Default)]
pub struct Pairs {
    pub rows: Rows<u64>,
    /// The named rows and when they last rose, by the order in which they did.
    by_rise: BTreeMap<u64, (u32, Time)>,
    last_rise: ByNumber<u64>,
    rises: u64,
}

impl Pairs {
    /// There may be `most` named rows. One that has long stood still makes room for a new one.
    pub fn count(&mut self, queue: QueueKey, by: &str, tasks: u32, most: u64, now: Time) {
        let row = self.rows.find(queue, by).unwrap_or_else(|| self.open(queue, by, most, now));
        let count = self.rows.values_mut(row);
        *count = count.saturating_add(tasks.into());
        if self.rows.get(row).label.value() != OTHER {
            self.rises += 1;
            self.by_rise.remove(&std::mem::replace(self.last_rise.get_mut(row), self.rises));
            self.by_rise.insert(self.rises, (row, now));
        }
    }

    fn open(&mut self, queue: QueueKey, by: &str, most: u64, now: Time) -> u32 {
        let mut has_room = (self.rows.named() as u64) < most;
        if let Some((_, &(row, rose))) = self.by_rise.first_key_value()
            && !has_room
            && by != OTHER
            && elapsed(rose, now) >= IDLE_NANOS
        {
            self.remove(row);
            has_room = true;
        }
        self.rows.open(queue, "by", by, has_room, now)
    }

    pub fn remove(&mut self, row: u32) {
        self.by_rise.remove(&self.last_rise.get(row));
        self.rows.remove(row);
    }
}

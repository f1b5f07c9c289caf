//! When each waiting task began to wait, so that a queue knows its oldest without a search.

use crate::base::clock::Time;
use std::collections::BTreeMap;
use std::collections::btree_map::Entry;

/// By queue slot, the number of tasks that began to wait at each time.
#[derive(Default)]
pub(super) struct Waiting(Vec<BTreeMap<Time, u32>>);

impl Waiting {
    pub fn add(&mut self, queue: u32, since: Time) {
        if self.0.len() <= queue as usize {
            self.0.resize_with(queue as usize + 1, BTreeMap::new);
        }
        *self.0[queue as usize].entry(since).or_default() += 1;
    }

    pub fn remove(&mut self, queue: u32, since: Time) {
        if let Entry::Occupied(mut tasks) = self.0[queue as usize].entry(since) {
            *tasks.get_mut() -= 1;
            if *tasks.get() == 0 {
                tasks.remove();
            }
        }
    }

    pub fn oldest(&self, queue: u32) -> Option<Time> {
        self.0.get(queue as usize)?.first_key_value().map(|(since, _)| *since)
    }

    pub fn clear(&mut self, queue: u32) {
        self.0.get_mut(queue as usize).map(std::mem::take);
    }
}

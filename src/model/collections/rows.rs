//! Values by queue and by a text of the host's, such as a user's name.

use super::{Footprint, Frozen, Index, Slab, label_bytes};
use crate::base::clock::Time;
use crate::base::label::Label;
use crate::base::number::BILLION;
use crate::model::key::QueueKey;
use std::collections::BTreeSet;
use std::sync::Arc;

/// Takes what has no row of its own, so that sums stay right. It is not counted among the rows.
pub const OTHER: &str = "(other)";

/// How long a row must have been unused before another text may take its place.
pub const IDLE_NANOS: u64 = 3600 * BILLION;

/// A row's places in the ordered sets that find it by queue and by age.
const ORDER_BYTES: usize = 64;

#[derive(Clone)]
pub struct Row<T> {
    pub queue: QueueKey,
    pub label: Arc<Label>,
    pub created: Time,
    pub values: T,
}

impl<T: Footprint> Footprint for Row<T> {
    fn bytes(&self) -> usize {
        size_of::<Row<()>>() + self.values.bytes()
    }
}

pub struct Rows<T> {
    slab: Slab<Row<T>>,
    index: Index,
    /// The slots of each queue and its row.
    by_queue: BTreeSet<(u32, u32)>,
    named: usize,
    label_bytes: usize,
}

impl<T> Default for Rows<T> {
    fn default() -> Self {
        Rows { slab: Slab::default(), index: Index::default(), by_queue: BTreeSet::new(), named: 0, label_bytes: 0 }
    }
}

impl<T: Clone + Default + Footprint> Rows<T> {
    /// The rows that are not `OTHER`.
    pub fn named(&self) -> usize {
        self.named
    }

    pub fn copied_bytes(&self) -> usize {
        self.slab.copied_bytes
    }

    /// What a capture shares.
    pub fn shared_bytes(&self) -> usize {
        self.slab.bytes()
    }

    pub fn bytes(&self) -> usize {
        self.slab.bytes() + self.index.bytes() + self.label_bytes + self.slab.len() * ORDER_BYTES
    }

    pub fn freeze(&self) -> Frozen<Row<T>> {
        self.slab.freeze()
    }

    pub fn get(&self, row: u32) -> &Row<T> {
        self.slab.get(row)
    }

    pub fn values_mut(&mut self, row: u32) -> &mut T {
        &mut self.slab.get_mut(row).values
    }

    pub fn find(&self, queue: QueueKey, text: &str) -> Option<u32> {
        self.index.find((queue.slot, text), |row| self.get(row).queue == queue && self.get(row).label.value() == text)
    }

    /// The row of a text that `find` did not find: a new one if there is room, and otherwise the queue's `OTHER`.
    pub fn open(&mut self, queue: QueueKey, label: &str, text: &str, has_room: bool, now: Time) -> u32 {
        if !has_room && text != OTHER {
            return self.find(queue, OTHER).unwrap_or_else(|| self.open(queue, label, OTHER, false, now));
        }
        let label = Arc::new(Label::new(label, text));
        self.label_bytes += label_bytes(&label);
        let row = self.slab.insert(|_| Row { queue, label, created: now, values: T::default() });
        self.index.insert((queue.slot, text), row);
        self.by_queue.insert((queue.slot, row));
        self.named += usize::from(text != OTHER);
        row
    }

    /// The queue's first row from the slot `from` on.
    pub fn next_in(&self, queue: u32, from: u32) -> Option<u32> {
        self.by_queue.range((queue, from)..=(queue, u32::MAX)).next().map(|&(_, row)| row)
    }

    pub fn remove(&mut self, row: u32) {
        let removed = self.slab.remove(row);
        self.index.remove((removed.queue.slot, removed.label.value()), row);
        self.by_queue.remove(&(removed.queue.slot, row));
        self.label_bytes -= label_bytes(&removed.label);
        self.named -= usize::from(removed.label.value() != OTHER);
    }
}

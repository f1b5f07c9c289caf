//! The key of a series within its family.

use smallvec::SmallVec;
use std::sync::Arc;

/// The serial number of a queue. The cluster's, 0, also serves families that have no queues.
pub type QueueSerial = u64;

/// The queue's serial, big-endian so that a queue's series are neighbours, and then the label values.
pub type Key = Arc<[u8]>;

/// A key, or the start of one, that is only looked up. Up to its inline size it allocates nothing.
pub type Probe = SmallVec<[u8; 256]>;

#[inline(always)]
pub fn probe(queue: QueueSerial, values: &[&str]) -> Probe {
    let mut key = Probe::new();
    key.extend_from_slice(&queue.to_be_bytes());
    for value in values {
        key.extend_from_slice(value.as_bytes());
        // UTF-8 never holds this byte, so different lists of values give different keys.
        key.push(0xFF);
    }
    key
}

pub fn queue_of(key: &[u8]) -> QueueSerial {
    key.first_chunk().copied().map_or(0, QueueSerial::from_be_bytes)
}

pub fn values_of(key: &[u8]) -> &[u8] {
    &key[size_of::<QueueSerial>()..]
}

/// The same labels in another queue.
pub fn in_queue(key: &[u8], queue: QueueSerial) -> Probe {
    let mut moved = probe(queue, &[]);
    moved.extend_from_slice(values_of(key));
    moved
}

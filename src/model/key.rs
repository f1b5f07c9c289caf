//! What a handle knows of its queue.

/// Names one life of a queue: a later queue with the same path or slot has another key.
/// Packed, since each queue holds two.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[repr(Rust, packed(4))]
pub struct QueueKey {
    /// The order of registration. A rename keeps it, so a parent may come after its child.
    pub serial: u64,
    pub slot: u32,
}

impl QueueKey {
    pub const CLUSTER: QueueKey = QueueKey { serial: 0, slot: 0 };
}

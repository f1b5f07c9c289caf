//! The queue tree: its shape, and the one way to write to it.

mod change;
mod heirs;
mod paths;
mod queue;
mod walk;

pub use change::{Edit, Running};
pub use queue::Queue;
pub use walk::{Reach, Subtree, Walk};

use super::collections::{Frozen, Index, Shared, Slab};
use super::key::QueueKey;
use super::verdicts::VerdictTable;
use crate::base::clock::Time;
use crate::base::error::{ErrorKind, Result};
use std::collections::BTreeSet;

/// What the tree keeps about a queue, beside what snapshots share.
#[derive(Default)]
struct Branch {
    children: u32,
    /// The bytes in the last segment of its path.
    segment_len: u32,
    /// Its removal has begun, so it takes no more reports, and its path is free.
    closed: bool,
}

pub(super) struct Tree {
    queues: Slab<Queue>,
    pub verdicts: VerdictTable,
    /// By slot.
    branches: Vec<Branch>,
    by_name: Index,
    /// The slots of each parent and child.
    edges: BTreeSet<(u32, u32)>,
    /// The slots of their tops.
    partitions: BTreeSet<u32>,
    heirs: heirs::Heirs,
    label_bytes: usize,
    registered: u64,
    /// Rises with each change that a verdict may depend on.
    pub changes: u64,
    /// The sum over all queues, kept so that a history tick need not visit them.
    pub running: Running,
    pub deepest: usize,
    pub longest_path: usize,
}

impl Tree {
    pub fn new(now: Time) -> Tree {
        let mut queues = Slab::default();
        queues.insert(|_| Queue::new(QueueKey::CLUSTER, None, "", now));
        let mut verdicts = VerdictTable::default();
        verdicts.make_room(QueueKey::CLUSTER.slot);
        Tree {
            queues,
            verdicts,
            branches: vec![Branch::default()],
            by_name: Index::default(),
            partitions: BTreeSet::new(),
            heirs: heirs::Heirs::default(),
            label_bytes: 0,
            edges: BTreeSet::new(),
            registered: 0,
            changes: 0,
            running: Running::default(),
            deepest: 0,
            longest_path: 0,
        }
    }

    /// The queues and the partitions' tops.
    pub fn len(&self) -> usize {
        self.queues.len() - 1
    }

    pub fn copied_bytes(&self) -> usize {
        self.queues.copied_bytes.wrapping_add(self.verdicts.copied_bytes)
    }

    /// What a capture shares.
    pub fn shared_bytes(&self) -> usize {
        self.queues.bytes() + self.verdicts.bytes()
    }

    pub fn bytes(&self) -> usize {
        const EDGE_BYTES: usize = 16;
        let shape = self.branches.capacity() * size_of::<Branch>() + self.edges.len() * EDGE_BYTES;
        self.shared_bytes() + shape + self.by_name.bytes() + self.heirs.bytes() + self.label_bytes
    }

    /// Whether a write to the queue would copy it.
    pub fn is_shared(&self, slot: u32) -> bool {
        self.queues.is_shared(slot)
    }

    pub fn last_serial(&self) -> u64 {
        self.registered
    }

    pub fn freeze(&self) -> Frozen<Queue> {
        self.queues.freeze()
    }

    /// Whether the queue is still in the tree, if only until its removal ends.
    #[inline(always)]
    pub fn has(&self, key: QueueKey) -> bool {
        self.queues.try_get(key.slot).is_some_and(|queue| queue.key == key)
    }

    #[inline(always)]
    pub fn is_live(&self, key: QueueKey) -> bool {
        self.has(key) && !self.branches[key.slot as usize].closed
    }

    /// The slot of the queue if it is live, or else of its nearest ancestor that is.
    pub fn nearest_live(&self, mut key: QueueKey) -> u32 {
        while !self.is_live(key) {
            key = if self.has(key) { self.parent_of(key.slot) } else { self.heirs.of(key) };
        }
        key.slot
    }

    fn parent_of(&self, slot: u32) -> QueueKey {
        self.get(slot).parent.expect("only the cluster has no parent")
    }

    /// Whether the queue is `top` or one of its descendants.
    pub fn is_within(&self, slot: u32, top: QueueKey) -> bool {
        std::iter::successors(Some(self.get(slot).key), |key| self.get(key.slot).parent).any(|key| key == top)
    }

    /// The slot of a queue that has not been removed.
    #[inline(always)]
    pub fn live(&self, key: QueueKey) -> Result<u32> {
        match self.is_live(key) {
            true => Ok(key.slot),
            false => Err(ErrorKind::Gone.because("the queue has been removed")),
        }
    }

    #[inline(always)]
    pub fn get(&self, slot: u32) -> &Shared<Queue> {
        self.queues.get(slot)
    }

    /// For what no verdict depends on. Anything else goes through `change`.
    #[inline(always)]
    pub fn get_mut(&mut self, slot: u32) -> &mut Queue {
        self.queues.get_mut(slot)
    }

    pub fn has_children(&self, slot: u32) -> bool {
        self.branches[slot as usize].children > 0
    }

    /// The first child from the slot `from` on.
    fn next_child(&self, parent: u32, from: u32) -> Option<u32> {
        self.edges.range((parent, from)..=(parent, u32::MAX)).next().map(|&(_, child)| child)
    }

    /// Closes a leaf of this queue's subtree, which may be the queue itself.
    pub fn close_a_leaf(&mut self, mut slot: u32) -> u32 {
        while self.has_children(slot) {
            slot = self.next_child(slot, 0).expect("the children have edges");
        }
        self.close(slot);
        slot
    }
}

//! The queue tree: its shape, and the one way to write to it.

mod change;
mod paths;
mod queue;
mod walk;

pub use change::{Edit, Running};
pub use queue::Queue;
pub use walk::{Subtree, Walk};

use super::collections::{Frozen, Index, Shared, Slab};
use super::key::QueueKey;
use crate::base::clock::Time;
use crate::base::error::{ErrorKind, Result};
use std::collections::BTreeSet;

/// What the tree keeps about a queue, beside what snapshots share.
#[derive(Default)]
struct Branch {
    children: u32,
    /// Its removal has begun, so it takes no more reports.
    closed: bool,
}

pub(super) struct Tree {
    queues: Slab<Queue>,
    /// By slot.
    branches: Vec<Branch>,
    by_path: Index,
    /// The slots of each parent and child.
    edges: BTreeSet<(u32, u32)>,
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
        Tree {
            queues,
            branches: vec![Branch::default()],
            by_path: Index::default(),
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
        self.queues.copied_bytes
    }

    pub fn freeze(&self) -> Frozen<Queue> {
        self.queues.freeze()
    }

    /// Whether the queue is still in the tree, if only until its removal ends.
    #[inline(always)]
    pub fn has(&self, key: QueueKey) -> bool {
        self.queues.try_get(key.slot).is_some_and(|queue| queue.key == key)
    }

    /// The slot of a queue that has not been removed.
    #[inline(always)]
    pub fn live(&self, key: QueueKey) -> Result<u32> {
        match self.has(key) && !self.branches[key.slot as usize].closed {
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
        self.branches[slot as usize].closed = true;
        slot
    }
}

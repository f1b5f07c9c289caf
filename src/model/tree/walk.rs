//! Going through a subtree without holding the lock for long.

use super::Tree;
use super::queue::Queue;
use crate::model::collections::{Frozen, Shared};
use crate::model::key::QueueKey;
use crate::model::slice::STEPS;

/// Visits a queue and its descendants, parents first. The tree may change between two steps.
pub struct Walk {
    /// From the subtree's top down to the current queue.
    path: Vec<QueueKey>,
}

impl Walk {
    pub fn new(top: QueueKey) -> Walk {
        Walk { path: vec![top] }
    }

    /// The slot of the queue to visit. Those that have been removed meanwhile are passed over.
    pub(in crate::model) fn current(&mut self, tree: &Tree) -> Option<u32> {
        while !tree.has(*self.path.last()?) {
            self.skip_children(tree);
        }
        self.path.last().map(|key| key.slot)
    }

    /// Goes on from the current queue to its children.
    pub(in crate::model) fn advance(&mut self, tree: &Tree) {
        let parent = self.path.last().filter(|key| tree.has_children(key.slot));
        match parent.and_then(|parent| tree.next_child(parent.slot, 0)) {
            Some(child) => self.path.push(tree.get(child).key),
            None => self.skip_children(tree),
        }
    }

    pub(in crate::model) fn skip_children(&mut self, tree: &Tree) {
        while let Some(done) = self.path.pop() {
            let parent = self.path.last().filter(|&&parent| tree.has(parent));
            if let Some(sibling) = parent.and_then(|parent| tree.next_child(parent.slot, done.slot + 1)) {
                self.path.push(tree.get(sibling).key);
                return;
            }
        }
    }
}

/// How far the paths of a subtree reach beyond that of its top.
pub struct Reach {
    pub queues: usize,
    pub(super) levels: usize,
    pub(super) bytes: usize,
}

impl Reach {
    /// The subtree's top comes first.
    pub fn of(subtree: &[Shared<Queue>], separator: &str) -> Reach {
        let below = subtree.iter().map(|queue| &queue.path()[subtree[0].path().len()..]);
        Reach {
            queues: subtree.len(),
            levels: below.clone().map(|rest| rest.matches(separator).count()).max().unwrap_or(0),
            bytes: below.map(str::len).max().unwrap_or(0),
        }
    }
}

impl Frozen<Queue> {
    /// In the order of their registration, except that a parent always comes before its children.
    pub fn parents_first(&self) -> Vec<&Shared<Queue>> {
        let mut by_serial: Vec<_> = self.iter().collect();
        let mut is_listed = vec![false; by_serial.last().map_or(0, |queue| queue.key.slot as usize + 1)];
        by_serial.sort_by_cached_key(|queue| queue.key.serial);
        let mut queues = Vec::with_capacity(by_serial.len());
        for queue in by_serial {
            let (start, line) =
                (queues.len(), std::iter::successors(Some(queue), |queue| self.get(queue.parent?.slot)));
            queues.extend(line.take_while(|queue| !std::mem::replace(&mut is_listed[queue.key.slot as usize], true)));
            queues[start..].reverse();
        }
        queues
    }
}

/// A subtree at one instant.
pub enum Subtree {
    Listed(Vec<Shared<Queue>>),
    /// Too large to list under the lock: its top, and the whole tree to pick it from.
    Unlisted(Shared<Queue>, Frozen<Queue>),
}

impl Subtree {
    /// Its top, and then the descendants. Call it with no lock held.
    pub fn queues(self) -> Vec<Shared<Queue>> {
        let (top, all) = match self {
            Subtree::Listed(queues) => return queues,
            Subtree::Unlisted(top, all) => (top, all),
        };
        let is_below = |queue: &&Shared<Queue>| {
            std::iter::successors(queue.parent, |ancestor| all.get(ancestor.slot)?.parent).any(|key| key == top.key)
        };
        [&top].into_iter().chain(all.iter().filter(is_below)).cloned().collect()
    }
}

impl Tree {
    pub fn subtree(&self, slot: u32) -> Subtree {
        let (mut walk, mut queues) = (Walk::new(self.get(slot).key), Vec::new());
        while let Some(next) = walk.current(self) {
            if queues.len() == STEPS {
                return Subtree::Unlisted(self.get(slot).clone(), self.freeze());
            }
            queues.push(self.get(next).clone());
            walk.advance(self);
        }
        Subtree::Listed(queues)
    }
}

//! Adding, finding and removing queues and partitions by name.

use super::queue::Queue;
use super::{Branch, Tree};
use crate::base::clock::Time;
use crate::base::error::{Result, ensure, quoted};
use crate::base::label::Label;
use crate::base::limit::Limit;
use crate::base::options::Options;
use crate::model::collections::Shared;
use crate::model::key::QueueKey;
use std::sync::Arc;

/// Stands for the top in a partition's name.
const PARTITIONS: u32 = u32::MAX;

/// What a queue is found by: the slot of its top, and its path.
fn name(queue: &Queue) -> (u32, &str) {
    if queue.is_top() { (PARTITIONS, queue.partition_name()) } else { (queue.top, queue.path()) }
}

fn admit_length(path: &str, options: &Options) -> Result<()> {
    options.limits.admit(Limit::PathBytes, path.len(), "bytes in a queue path")
}

/// Where each of the path's ancestors ends, and then the path itself.
fn level_ends(path: &str, options: &Options) -> Result<Vec<usize>> {
    admit_length(path, options)?;
    let separator = options.separator.as_str();
    let whole = path.split(separator).all(|segment| !segment.is_empty());
    ensure!(whole, InvalidPath, "the queue path {} has an empty segment", quoted(path));
    let ends: Vec<usize> = path.match_indices(separator).map(|(end, _)| end).chain([path.len()]).collect();
    options.limits.admit(Limit::Depth, ends.len(), "levels in a queue path")?;
    Ok(ends)
}

fn check_partition_name(name: &str, options: &Options) -> Result<()> {
    ensure!(!name.is_empty(), InvalidArgument, "a partition needs a name");
    options.limits.admit_text(name, "bytes in a partition's name")
}

impl Tree {
    fn lookup(&self, wanted: (u32, &str)) -> Option<QueueKey> {
        self.by_path.find(wanted, |slot| name(self.get(slot)) == wanted).map(|slot| self.get(slot).key)
    }

    /// The slot of the cluster or of a partition's top.
    pub fn live_top(&self, top: QueueKey) -> Result<u32> {
        let queue = self.get(self.live(top)?);
        ensure!(queue.is_top(), InvalidArgument, "{} is a queue, not the cluster or a partition", quoted(queue.path()));
        Ok(top.slot)
    }

    pub fn find(&self, top: QueueKey, path: &str, options: &Options) -> Result<Option<QueueKey>> {
        level_ends(path, options)?;
        Ok(self.lookup((self.live_top(top)?, path)))
    }

    pub fn find_partition(&self, name: &str, options: &Options) -> Result<Option<QueueKey>> {
        check_partition_name(name, options)?;
        Ok(self.lookup((PARTITIONS, name)))
    }

    pub fn register(&mut self, top: QueueKey, path: &str, options: &Options, now: Time) -> Result<QueueKey> {
        // Before the lookup, so that an overlong path is not hashed under the lock.
        admit_length(path, options)?;
        if let Some(key) = self.lookup((self.live_top(top)?, path)) {
            return Ok(key);
        }
        let ends = level_ends(path, options)?;
        let known: Vec<_> = ends.iter().map_while(|&end| self.lookup((top.slot, &path[..end]))).collect();
        options.limits.admit(Limit::Queues, self.len() + ends.len() - known.len(), "queues")?;
        self.deepest = self.deepest.max(ends.len());
        self.longest_path = self.longest_path.max(path.len());
        let mut parent = known.last().copied().unwrap_or(top);
        for &end in &ends[known.len()..] {
            let partition = self.get(top.slot).partition.clone();
            parent = self.insert(parent, |key| Queue {
                top: top.slot,
                partition,
                ..Queue::new(key, Some(parent), &path[..end], now)
            });
        }
        Ok(parent)
    }

    pub fn register_partition(&mut self, name: &str, options: &Options, now: Time) -> Result<QueueKey> {
        if let Some(key) = self.find_partition(name, options)? {
            return Ok(key);
        }
        options.check_free_labels(&["partition"])?;
        options.limits.admit(Limit::Queues, self.len() + 1, "queues and partitions")?;
        Ok(self.insert(QueueKey::CLUSTER, |key| Queue {
            partition: Some(Arc::new(Label::new("partition", name))),
            ..Queue::new(key, Some(QueueKey::CLUSTER), "", now)
        }))
    }

    fn insert(&mut self, parent: QueueKey, make: impl FnOnce(QueueKey) -> Queue) -> QueueKey {
        self.registered += 1;
        let slot = self.queues.insert(|slot| make(QueueKey { serial: self.registered, slot }));
        self.by_path.insert(name(self.queues.get(slot)), slot);
        self.edges.insert((parent.slot, slot));
        self.branches.resize_with(self.branches.len().max(slot as usize + 1), Branch::default);
        self.count_children(parent.slot, 1);
        self.get(slot).key
    }

    /// Takes out a queue that has no children, and that holds and asks for nothing.
    pub fn remove(&mut self, slot: u32) -> Shared<Queue> {
        let queue = self.queues.remove(slot);
        let parent = queue.parent.expect("the cluster is never removed").slot;
        self.by_path.remove(name(&queue), slot);
        self.edges.remove(&(parent, slot));
        self.branches[slot as usize] = Branch::default();
        self.count_children(parent, -1);
        queue
    }

    fn count_children(&mut self, slot: u32, more: i32) {
        let children = &mut self.branches[slot as usize].children;
        *children = children.wrapping_add_signed(more);
        self.changes += 1;
    }
}

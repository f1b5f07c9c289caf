//! Adding, finding, moving and removing queues and partitions by name.
//!
//! A queue is found by its parent and its last segment, so a whole subtree changes or loses its path in one step.

use super::queue::Queue;
use super::walk::Reach;
use super::{Branch, Tree};
use crate::base::clock::Time;
use crate::base::error::{Result, ensure, quoted};
use crate::base::label::Label;
use crate::base::limit::Limit;
use crate::base::options::Options;
use crate::model::collections::{Shared, label_bytes};
use crate::model::key::QueueKey;
use crate::model::slice::STEPS;
use std::sync::Arc;

/// Stands for the parent in a partition's name.
const PARTITIONS: u32 = u32::MAX;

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

fn name<'a>(queue: &'a Queue, branch: &Branch) -> (u32, &'a str) {
    match queue.parent.filter(|_| !queue.is_top()) {
        Some(parent) => (parent.slot, &queue.path()[queue.path().len() - branch.segment_len as usize..]),
        None => (PARTITIONS, queue.partition_name()),
    }
}

/// The bytes of the labels that go with the queue.
fn own_label_bytes(queue: &Queue) -> usize {
    label_bytes(&queue.label) + queue.partition.as_deref().filter(|_| queue.is_top()).map_or(0, label_bytes)
}

impl Tree {
    fn lookup(&self, wanted: (u32, &str)) -> Option<u32> {
        self.by_name.find(wanted, |slot| name(self.get(slot), &self.branches[slot as usize]) == wanted)
    }

    /// The path is not overlong.
    fn descend(&self, top: u32, path: &str, options: &Options) -> Option<QueueKey> {
        let slot =
            path.split(options.separator.as_str()).try_fold(top, |parent, segment| self.lookup((parent, segment)));
        slot.map(|slot| self.get(slot).key)
    }

    /// The slot of the cluster or of a partition's top.
    pub fn live_top(&self, top: QueueKey) -> Result<u32> {
        let queue = self.get(self.live(top)?);
        ensure!(queue.is_top(), InvalidArgument, "{} is a queue, not the cluster or a partition", quoted(queue.path()));
        Ok(top.slot)
    }

    /// Nothing for a malformed path either.
    pub fn find(&self, top: QueueKey, path: &str, options: &Options) -> Result<Option<QueueKey>> {
        // First, so that an overlong path is not hashed under the lock.
        admit_length(path, options)?;
        Ok(self.descend(self.live_top(top)?, path, options))
    }

    /// As `find`, but it refuses a malformed path, and one that was meant for a partition.
    pub fn find_to_remove(&self, top: QueueKey, path: &str, options: &Options) -> Result<Option<QueueKey>> {
        level_ends(path, options)?;
        let found = self.find(top, path, options)?;
        if found.is_none() && top == QueueKey::CLUSTER {
            for &partition in self.partitions.iter().take(STEPS) {
                ensure!(
                    self.descend(partition, path, options).is_none(),
                    InvalidPath,
                    "the queue {} is in the partition {}, so remove it through that partition",
                    quoted(path),
                    quoted(self.get(partition).partition_name())
                );
            }
        }
        Ok(found)
    }

    pub fn find_partition(&self, name: &str, options: &Options) -> Result<Option<QueueKey>> {
        check_partition_name(name, options)?;
        Ok(self.lookup((PARTITIONS, name)).map(|slot| self.get(slot).key))
    }

    /// Adds a queue that `find` did not find, and its missing ancestors.
    pub fn register(&mut self, top: u32, path: &str, options: &Options, now: Time) -> Result<QueueKey> {
        let ends = level_ends(path, options)?;
        self.register_levels(top, path, &ends, options, now)
    }

    fn register_levels(
        &mut self,
        top: u32,
        path: &str,
        ends: &[usize],
        options: &Options,
        now: Time,
    ) -> Result<QueueKey> {
        let (mut parent, mut segments) = (top, path.split(options.separator.as_str()).zip(ends).peekable());
        let mut missing = ends.len();
        while let Some(known) = segments.peek().and_then(|(segment, _)| self.lookup((parent, segment))) {
            (parent, missing) = (known, missing - 1);
            segments.next();
        }
        options.limits.admit(Limit::Queues, self.len() + missing, "queues")?;
        self.note_path(ends.len(), ends.last().copied().unwrap_or(0));
        let mut parent = self.get(parent).key;
        for (segment, &end) in segments {
            let partition = self.get(top).partition.clone();
            let make = |key| Queue { top, partition, ..Queue::new(key, Some(parent), &path[..end], now) };
            parent = self.insert(segment, make);
        }
        Ok(parent)
    }

    fn note_path(&mut self, levels: usize, bytes: usize) {
        self.deepest = self.deepest.max(levels);
        self.longest_path = self.longest_path.max(bytes);
    }

    /// Adds a partition that `find_partition` did not find.
    pub fn register_partition(&mut self, name: &str, options: &Options, now: Time) -> Result<QueueKey> {
        options.check_free_labels(&["partition"])?;
        options.limits.admit(Limit::Queues, self.len() + 1, "queues and partitions")?;
        let top = self.insert("", |key| Queue {
            partition: Some(Arc::new(Label::new("partition", name))),
            ..Queue::new(key, Some(QueueKey::CLUSTER), "", now)
        });
        self.partitions.insert(top.slot);
        Ok(top)
    }

    fn insert(&mut self, segment: &str, make: impl FnOnce(QueueKey) -> Queue) -> QueueKey {
        self.registered += 1;
        let slot = self.queues.insert(|slot| make(QueueKey { serial: self.registered, slot }));
        self.label_bytes += own_label_bytes(self.get(slot));
        self.verdicts.make_room(slot);
        self.branches.resize_with(self.branches.len().max(slot as usize + 1), Branch::default);
        self.attach(slot, segment);
        self.get(slot).key
    }

    /// Lists the queue under the parent that it names.
    fn attach(&mut self, slot: u32, segment: &str) {
        let parent = self.parent_of(slot).slot;
        self.branches[slot as usize].segment_len = segment.len() as u32;
        self.by_name.insert(name(self.queues.get(slot), &self.branches[slot as usize]), slot);
        self.edges.insert((parent, slot));
        self.count_children(parent, 1);
    }

    fn unlist(&mut self, slot: u32) {
        self.by_name.remove(name(self.queues.get(slot), &self.branches[slot as usize]), slot);
    }

    fn detach(&mut self, slot: u32) {
        let parent = self.parent_of(slot).slot;
        self.edges.remove(&(parent, slot));
        self.count_children(parent, -1);
    }

    /// Moves a subtree to a new path, and gives its old parent. The caller then has each descendant `follow_parents_path`.
    pub fn relocate(&mut self, slot: u32, path: &str, reach: &Reach, options: &Options, now: Time) -> Result<QueueKey> {
        let (old, separator) = (self.get(slot), options.separator.as_str());
        ensure!(!old.is_top(), InvalidArgument, "the cluster or a partition cannot be renamed");
        let (top, ends) = (old.top, level_ends(path, options)?);
        ensure!(
            self.descend(top, path, options).is_none(),
            Conflict,
            "the queue {} is registered already",
            quoted(path)
        );
        let is_inside = ends.iter().any(|&end| path[..end] == *old.path());
        ensure!(!is_inside, InvalidPath, "the path {} lies inside {}", quoted(path), quoted(old.path()));
        let (levels, bytes) = (ends.len() + reach.levels, path.len() + reach.bytes);
        options.limits.admit(Limit::Depth, levels, "levels in a renamed queue's path")?;
        options.limits.admit(Limit::PathBytes, bytes, "bytes in a renamed queue's path")?;
        let ancestors = &ends[..ends.len() - 1];
        let new_parent = self.register_levels(top, path, ancestors, options, now)?;

        let old_parent = self.parent_of(slot);
        self.unlist(slot);
        self.detach(slot);
        self.queues.get_mut(slot).parent = Some(new_parent);
        self.set_path(slot, path);
        self.attach(slot, &path[ancestors.last().map_or(0, |end| end + separator.len())..]);
        self.note_path(levels, bytes);
        Ok(old_parent)
    }

    pub fn follow_parents_path(&mut self, slot: u32, separator: &str) {
        let (parent, segment) = name(self.get(slot), &self.branches[slot as usize]);
        if !self.get(parent).is_top() {
            self.set_path(slot, &[self.get(parent).path(), separator, segment].concat());
        }
    }

    fn set_path(&mut self, slot: u32, path: &str) {
        let label = Arc::new(Label::new("queue", path));
        self.label_bytes += label_bytes(&label);
        let old = std::mem::replace(&mut self.queues.get_mut(slot).label, label);
        self.label_bytes -= label_bytes(&old);
        self.changes += 1;
    }

    /// Begins a queue's removal. No path leads into its subtree from now on, so nothing can be added there.
    pub fn close(&mut self, slot: u32) {
        if !std::mem::replace(&mut self.branches[slot as usize].closed, true) {
            self.unlist(slot);
            self.partitions.remove(&slot);
        }
    }

    /// Takes out a closed queue that has no children, and that holds and asks for nothing.
    pub fn remove(&mut self, slot: u32) -> Shared<Queue> {
        self.heirs.note(self.get(slot).key, self.parent_of(slot));
        self.label_bytes -= own_label_bytes(self.get(slot));
        self.detach(slot);
        self.branches[slot as usize] = Branch::default();
        self.verdicts.clear(slot);
        self.queues.remove(slot)
    }

    fn count_children(&mut self, slot: u32, more: i32) {
        let children = &mut self.branches[slot as usize].children;
        *children = children.wrapping_add_signed(more);
        self.changes += 1;
    }
}

//! The queue tree.

use super::queue::{Queue, QueueKey};
use super::states::StateId;
use super::values::Values;
use crate::base::clock::Time;
use crate::base::error::{ErrorKind, Result, ensure, quoted};
use crate::base::limit::Limit;
use crate::base::options::Options;
use hashbrown::HashMap;
use std::collections::BTreeSet;
use std::sync::Arc;

/// The two numbers that the history samples.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Running {
    pub apps: i64,
    pub containers: i64,
}

impl Running {
    pub(super) fn of(values: &Values) -> Running {
        Running { apps: values.count(StateId::APP_RUNNING).current(), containers: values.containers() }
    }

    pub(super) fn shift(&mut self, before: Running, after: Running) {
        self.apps = self.apps.wrapping_sub(before.apps).wrapping_add(after.apps);
        self.containers = self.containers.wrapping_sub(before.containers).wrapping_add(after.containers);
    }
}

pub(super) struct Tree {
    slots: Vec<Option<Arc<Queue>>>,
    free_slots: Vec<u32>,
    by_path: HashMap<Box<str>, QueueKey>,
    /// The slots of each parent and child.
    edges: BTreeSet<(u32, u32)>,
    registered: u64,
    /// The sum over all queues, kept so that a history tick need not visit them.
    pub running: Running,
    pub deepest: usize,
    pub longest_path: usize,
}

impl Default for Tree {
    fn default() -> Self {
        Tree {
            slots: vec![Some(Arc::new(Queue::new(QueueKey::CLUSTER, None, "")))],
            free_slots: Vec::new(),
            by_path: HashMap::new(),
            edges: BTreeSet::new(),
            registered: 0,
            running: Running::default(),
            deepest: 0,
            longest_path: 0,
        }
    }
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

impl Tree {
    pub fn len(&self) -> usize {
        self.by_path.len()
    }

    pub fn register(&mut self, path: &str, options: &Options) -> Result<QueueKey> {
        // Before the lookup, so that an overlong path is not hashed under the lock.
        admit_length(path, options)?;
        if let Some(key) = self.by_path.get(path) {
            return Ok(*key);
        }
        let ends = level_ends(path, options)?;
        let known = ends.partition_point(|&end| self.by_path.contains_key(&path[..end]));
        options.limits.admit(Limit::Queues, self.len() + ends.len() - known, "queues")?;
        self.deepest = self.deepest.max(ends.len());
        self.longest_path = self.longest_path.max(path.len());
        let nearest = ends[..known].last().map_or(QueueKey::CLUSTER, |&end| self.by_path[&path[..end]]);
        Ok(ends[known..].iter().fold(nearest, |parent, &end| self.insert(&path[..end], parent)))
    }

    fn insert(&mut self, path: &str, parent: QueueKey) -> QueueKey {
        let slot = self.free_slots.pop().unwrap_or_else(|| {
            self.slots.push(None);
            self.slots.len() as u32 - 1
        });
        self.registered += 1;
        let key = QueueKey { serial: self.registered, slot };
        self.slots[slot as usize] = Some(Arc::new(Queue::new(key, Some(parent), path)));
        self.by_path.insert(path.into(), key);
        self.edges.insert((parent.slot, slot));
        key
    }

    pub fn find(&self, path: &str, options: &Options) -> Result<Option<QueueKey>> {
        level_ends(path, options)?;
        Ok(self.by_path.get(path).copied())
    }

    /// The slot of a queue that has not been removed.
    pub fn live(&self, key: QueueKey) -> Result<u32> {
        let found = self.slots[key.slot as usize].as_ref().filter(|queue| queue.key == key);
        found.map(|_| key.slot).ok_or_else(|| ErrorKind::Gone.because("the queue has been removed"))
    }

    pub fn get(&self, slot: u32) -> &Arc<Queue> {
        self.slots[slot as usize].as_ref().expect("the slot is live")
    }

    pub fn get_mut(&mut self, slot: u32) -> &mut Queue {
        Arc::make_mut(self.slots[slot as usize].as_mut().expect("the slot is live"))
    }

    /// The one way to write to a queue, so that what depends on time and on totals follows.
    pub fn change(&mut self, slot: u32, now: Time, change: impl FnOnce(&mut Values)) {
        let queue = self.get_mut(slot);
        let before = Running::of(&queue.own);
        queue.change(now, change);
        let after = Running::of(&queue.own);
        self.running.shift(before, after);
    }

    /// The slots of a queue and its descendants, parents first.
    pub fn subtree(&self, slot: u32) -> Vec<u32> {
        let mut slots = vec![slot];
        let mut visited = 0;
        while let Some(&parent) = slots.get(visited) {
            slots.extend(self.edges.range((parent, 0)..=(parent, u32::MAX)).map(|&(_, child)| child));
            visited += 1;
        }
        slots
    }

    /// Takes out a queue that has no children left.
    pub fn remove(&mut self, slot: u32) -> Arc<Queue> {
        let queue = self.slots[slot as usize].take().expect("the slot is live");
        self.by_path.remove(queue.path());
        self.edges.remove(&(queue.parent.expect("the cluster is never removed").slot, slot));
        self.free_slots.push(slot);
        queue
    }

    pub fn all(&self) -> Vec<Arc<Queue>> {
        let mut queues = Vec::with_capacity(self.len() + 1);
        queues.extend(self.slots.iter().flatten().cloned());
        queues
    }
}

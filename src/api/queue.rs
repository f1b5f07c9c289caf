//! Queues, partitions, and their resource sets.

use super::{Core, Registry, Reset, Resource, ResourceSet, Result, guard};
use crate::base::clock::Time;
use crate::base::error::{ErrorKind, ensure};
use crate::model::{Amounts, Model, QueueKey, SetChange};
use std::sync::Arc;

/// A queue, a partition's top, or the cluster. Dropping the handle leaves the queue.
///
/// ```
/// use schedmetrics::{Registry, ResourceSet, Scope};
///
/// let registry = Registry::new()?;
/// let gpu = registry.register_resource("gpu")?;
/// registry.register_queue("root.ml")?.set_resources(ResourceSet::ALLOCATED, [(gpu, 6.0)])?;
/// assert_eq!(registry.cluster().read_held(Scope::Subtree, gpu)?.amount, 6.0);
/// # Ok::<(), schedmetrics::Error>(())
/// ```
#[derive(Clone)]
pub struct Queue {
    pub(crate) core: Arc<Core>,
    pub(crate) key: QueueKey,
}

/// A set of amounts, such as `[(cpu, 2.0), (memory, 4096.0)]`: each type once, in the host's unit.
pub trait IntoAmounts: IntoIterator<Item = (Resource, f64), IntoIter: ExactSizeIterator> {}
impl<T: IntoIterator<Item = (Resource, f64), IntoIter: ExactSizeIterator>> IntoAmounts for T {}

#[inline(always)]
pub(crate) fn fill(amounts: &mut Amounts, core: &Core, given: impl IntoAmounts) -> Result<()> {
    amounts.fill(given.into_iter().map(|(resource, amount)| (resource.0, amount)), &core.options.limits)
}

impl Registry {
    /// The nameless top of the tree, which takes the same calls as a queue.
    pub fn cluster(&self) -> Queue {
        Queue { core: self.core.clone(), key: QueueKey::CLUSTER }
    }

    /// Registers a queue and its ancestors, unless they are there already.
    pub fn register_queue(&self, path: &str) -> Result<Queue> {
        self.cluster().register_queue(path)
    }

    /// Removes a queue with its subtree, its series, and its live tasks and applications. Each task that was
    /// holding counts as a release. An unknown path is no error, unless a partition has it: that needs
    /// [`Queue::remove_queue`] on the partition's top.
    pub fn remove_queue(&self, path: &str) -> Result<()> {
        self.cluster().remove_queue(path)
    }

    /// Registers a partition, unless it is there already: a tree of queues of its own, under the cluster. It gives
    /// the partition's nameless top, which takes every call that the cluster does.
    pub fn register_partition(&self, name: &str) -> Result<Queue> {
        self.call(|core| {
            Ok(Queue { key: core.change(|model, now| model.register_partition(name, now))?, core: core.clone() })
        })
    }

    /// As [`remove_queue`](Self::remove_queue), for a partition with its queues and its nodes.
    pub fn remove_partition(&self, name: &str) -> Result<()> {
        self.update(|core| core.remove_partition(name))
    }
}

impl Queue {
    #[inline(always)]
    pub(super) fn check_registry(&self, core: &Core) -> Result<()> {
        ensure!(std::ptr::eq(&*self.core, core), InvalidArgument, "the queue is of another registry");
        Ok(())
    }

    #[inline(always)]
    pub(super) fn change(&self, change: impl FnOnce(&mut Model, QueueKey, Time) -> Result<()>) -> Result<()> {
        guard::update(&self.core, || self.core.change(|model, now| change(model, self.key, now)))
    }

    /// As [`Registry::register_queue`], under this top: a partition's, or the cluster.
    pub fn register_queue(&self, path: &str) -> Result<Queue> {
        let key = guard::call(&self.core, || self.core.change(|model, now| model.register_queue(self.key, path, now)))?;
        Ok(Queue { core: self.core.clone(), key })
    }

    /// As [`Registry::remove_queue`], under this top: a partition's, or the cluster.
    pub fn remove_queue(&self, path: &str) -> Result<()> {
        guard::update(&self.core, || self.core.remove_queue(self.key, path))
    }

    /// The queue with this path under this top, if there is one.
    pub fn find_queue(&self, path: &str) -> Result<Option<Queue>> {
        // A path that cannot be registered, or whose partition has gone, is not there like any other.
        let key = guard::call(&self.core, || match self.core.model()?.find_queue(self.key, path) {
            Err(refusal) if matches!(refusal.kind, ErrorKind::Limit(_) | ErrorKind::Gone) => Ok(None),
            found => found,
        })?;
        Ok(key.map(|key| Queue { core: self.core.clone(), key }))
    }

    /// Moves the queue and its subtree to a new path in the same partition, with all that is in them. Handles follow.
    /// Its counters start again at 0, and its old ancestors keep theirs. The new path must not be registered, nor
    /// lie inside the old.
    pub fn rename(&self, new_path: &str) -> Result<()> {
        guard::update(&self.core, || self.core.rename_queue(self.key, new_path))
    }

    /// As [`Registry::reset`], for one queue and not its children. No sum that includes children falls.
    pub fn reset(&self, reset: Reset) -> Result<()> {
        guard::update(&self.core, || self.core.reset_queue(self.key, reset.options()))
    }

    #[inline(always)]
    fn change_set(&self, set: ResourceSet, how: SetChange, given: impl IntoAmounts) -> Result<()> {
        guard::update(&self.core, || {
            let mut amounts = Amounts::default();
            fill(&mut amounts, &self.core, given)?;
            self.core.change(|model, now| model.change_set(self.key, set.0, how, &amounts, now))
        })
    }

    /// Replaces a resource set. What the ledger's tasks contribute is apart, and stays.
    #[inline]
    pub fn set_resources(&self, set: ResourceSet, amounts: impl IntoAmounts) -> Result<()> {
        self.change_set(set, SetChange::Replace, amounts)
    }

    /// Adds to a resource set. Amounts may be negative.
    #[inline]
    pub fn add_resources(&self, set: ResourceSet, amounts: impl IntoAmounts) -> Result<()> {
        self.change_set(set, SetChange::Add, amounts)
    }

    /// Sets one type in a resource set, and leaves the others.
    pub fn set_resource(&self, set: ResourceSet, resource: Resource, amount: f64) -> Result<()> {
        self.change_set(set, SetChange::Set, [(resource, amount)])
    }
}

//! Reading live tasks back.

use super::read_queue::tree_scope;
use super::{Cause, Dimension, Phase, Queue, Registry, Resource, Result, Scope, TaskState, guard};
use crate::model::Obstacle;
use crate::registry::JudgedTask;
use std::time::Duration;

/// A copy of what the ledger knows of a live id.
pub struct TaskInfo(JudgedTask);

impl TaskInfo {
    /// As it was reported.
    pub fn id(&self) -> &[u8] {
        &self.0.id
    }

    /// Empty outside the partitions.
    pub fn partition(&self) -> &str {
        self.0.queue.partition_name()
    }

    /// The path of its queue. Empty for the cluster, and for a partition's top.
    pub fn queue(&self) -> &str {
        self.0.queue.path()
    }

    /// The last that was reported.
    pub fn state(&self) -> TaskState {
        TaskState(self.0.state)
    }

    /// That state's name.
    pub fn state_name(&self) -> &str {
        self.0.names.known(self.0.state).name()
    }

    /// That state's phase.
    pub fn phase(&self) -> Phase {
        self.0.names.known(self.0.state).phase
    }

    /// Nothing unless it waits.
    pub fn cause(&self) -> Option<Cause> {
        self.0.cause.map(|cause| Cause(cause.0.into()))
    }

    /// That cause's name.
    pub fn cause_name(&self) -> Option<&str> {
        self.0.cause.map(|cause| self.0.names.cause(cause).label.value())
    }

    /// What stands in its way, if it waits.
    pub fn obstacle(&self) -> Option<Obstacle> {
        Some(self.0.finding.as_ref()?.obstacle)
    }

    /// That obstacle in a sentence, with its figures. The wording may change.
    pub fn explanation(&self) -> Option<&str> {
        Some(&self.0.finding.as_ref()?.explanation)
    }

    /// The path of the queue whose limit is its obstacle. A top's is empty.
    pub fn limiting_queue(&self) -> Option<&str> {
        Some(self.0.finding.as_ref()?.limiting.as_ref()?.path())
    }

    /// The path of the lowest queue that it starves. A top's is empty.
    pub fn starved_queue(&self) -> Option<&str> {
        Some(self.0.finding.as_ref()?.starved.as_ref()?.path())
    }

    /// How many tasks the id stands for.
    pub fn count(&self) -> u64 {
        self.0.count.into()
    }

    /// Whether they start all at once or not at all.
    pub fn is_together(&self) -> bool {
        self.0.together
    }

    /// Whether its ask is a sum over several nodes.
    pub fn is_spread(&self) -> bool {
        self.0.spread
    }

    /// The id of its application.
    pub fn app(&self) -> Option<&str> {
        self.0.app.as_deref()
    }

    /// What people call it.
    pub fn name(&self) -> Option<&str> {
        self.0.name.as_deref()
    }

    /// The scheduler's own words for why it waits.
    pub fn note(&self) -> Option<&str> {
        self.0.note.as_deref()
    }

    /// What each of them asks for or holds.
    pub fn resources(&self) -> impl Iterator<Item = (Resource, f64)> {
        self.0.resources.iter().map(|amount| (Resource(amount.resource), amount.given))
    }

    /// Its value in a dimension, or empty.
    pub fn dimension(&self, dimension: Dimension) -> &str {
        &self.0.dimensions[dimension.0]
    }

    /// Its wait so far, while it waits or is paused.
    pub fn wait(&self) -> Option<Duration> {
        self.0.wait.map(Duration::from_nanos)
    }

    /// Its run so far, while it holds.
    pub fn run(&self) -> Option<Duration> {
        self.0.run.map(Duration::from_nanos)
    }
}

impl Registry {
    /// The live task with this id, then those of this application, then those of this name. `most` is at most 1,000.
    pub fn find_tasks(&self, text: impl AsRef<[u8]>, most: usize) -> Result<Vec<TaskInfo>> {
        self.call(|core| Ok(core.find_tasks(text.as_ref(), most)?.into_iter().map(TaskInfo).collect()))
    }

    /// A live task.
    pub fn read_task(&self, id: impl AsRef<[u8]>) -> Result<TaskInfo> {
        self.call(|core| core.read_task(id.as_ref()).map(TaskInfo))
    }
}

impl Queue {
    /// The longest-waiting ids, the longest first. `most` is at most 1,000.
    pub fn list_waiting(&self, scope: Scope, most: usize) -> Result<Vec<TaskInfo>> {
        let tasks = guard::call(&self.core, || self.core.longest_waiting(self.key, tree_scope(scope)?, most))?;
        Ok(tasks.into_iter().map(TaskInfo).collect())
    }
}

//! One pass of a reconcile loop.

use super::{Mark, Outcome, Queue, Registry, Result, Task, TaskState};

/// Brings the ledger in line with a list of all the tasks in a subtree, while events go on being reported.
///
/// Begin it *before* fetching the list. Its reports then never undo a newer one, and [`finish`](Self::finish) ends
/// only the tasks that neither the list nor an event has named since. If it is dropped instead, as by a `?` on a
/// list that broke off, nothing is swept.
///
/// ```
/// use schedmetrics::{Registry, Task, TaskState};
///
/// let registry = Registry::new()?;
/// let queue = registry.register_queue("batch")?;
/// queue.report(Task::new("vanished", TaskState::RUNNING))?;
///
/// let pass = registry.reconcile(&registry.cluster())?;
/// let listed = ["a", "b"];
/// pass.report(listed.iter().map(|id| (&queue, Task::new(id, TaskState::RUNNING))));
/// assert_eq!(pass.finish(Some(TaskState::LOST))?, 1);
/// # Ok::<(), schedmetrics::Error>(())
/// ```
#[must_use = "nothing is swept until `finish`"]
pub struct Reconcile<'a> {
    registry: &'a Registry,
    top: Queue,
    mark: Mark,
}

impl Registry {
    /// Takes a mark, and begins a pass over the subtree of `top`.
    pub fn reconcile(&self, top: &Queue) -> Result<Reconcile<'_>> {
        self.call(|core| top.check_registry(core))?;
        Ok(Reconcile { registry: self, top: top.clone(), mark: self.mark()? })
    }
}

impl Reconcile<'_> {
    /// The pass's mark, for the applications and nodes of the same list.
    pub fn mark(&self) -> Mark {
        self.mark
    }

    /// Reports the list, or the next part of it, as [`Registry::report_all`] does. A task whose report is refused
    /// still counts as named, so one bad report neither ends its task nor holds up the sweep.
    pub fn report<'a>(&self, tasks: impl IntoIterator<Item = (&'a Queue, Task<'a>)>) -> Vec<Result<Outcome>> {
        self.registry.report_all(tasks.into_iter().map(|(queue, task)| (queue, task.listed(self.mark))))
    }

    /// Says that the list was whole, and sweeps as [`Queue::sweep_tasks`] does.
    pub fn finish(self, ending: Option<TaskState>) -> Result<u64> {
        self.top.sweep_tasks(self.mark, ending)
    }
}

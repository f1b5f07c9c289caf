//! Marks and sweeps.

use super::{AppState, Queue, Registry, Result, TaskState, guard};
use crate::model::{StateId, StateKind};

/// A point in the order of a registry's reports. It is a plain value, so sweeps can overlap.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Mark(pub(crate) u64);

impl Registry {
    /// Takes a mark. A scheduler that may miss deletions takes one, reports all that it sees, and then sweeps.
    pub fn mark(&self) -> Result<Mark> {
        self.call(|core| Ok(Mark(core.mark()?)))
    }
}

impl Queue {
    fn sweep(&self, kind: Option<StateKind>, mark: Mark, ending: Option<StateId>) -> Result<u64> {
        guard::update(&self.core, || self.core.sweep(self.key, kind, mark.0, ending))
    }

    /// Ends each task in the subtree that has not been reported since the mark, as a report of `ending` would.
    /// Without one they are only forgotten. It gives how many there were.
    pub fn sweep_tasks(&self, mark: Mark, ending: Option<TaskState>) -> Result<u64> {
        self.sweep(Some(StateKind::Task), mark, ending.map(|state| state.0))
    }

    /// As [`sweep_tasks`](Self::sweep_tasks), for applications.
    pub fn sweep_apps(&self, mark: Mark, ending: Option<AppState>) -> Result<u64> {
        self.sweep(Some(StateKind::App), mark, ending.map(|state| state.0))
    }

    /// Likewise, for the nodes of a partition's top, or of the cluster and all partitions.
    pub fn sweep_nodes(&self, mark: Mark) -> Result<u64> {
        self.sweep(None, mark, None)
    }
}

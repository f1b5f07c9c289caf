//! Many reports in one call.

use super::queue::fill;
use super::{Core, Outcome, Queue, Registry, Result, Task, guard};
use crate::model::{QueueKey, Report, StateId, StateKind};
use crate::registry;

/// So many of a host's reports are gathered at a time, since its iterator must not run under the lock.
const GATHERED: usize = 256;

/// It holds the model's lock from its first call on, but for pauses. Its holder must make no other call.
pub(crate) struct Batch<'a> {
    core: &'a Core,
    reports: registry::Batch<'a>,
}

impl<'a> Batch<'a> {
    pub fn new(core: &'a Core) -> Self {
        Batch { core, reports: core.batch() }
    }

    #[inline(always)]
    pub fn prepare<'i>(&mut self, index: usize, id_at: impl Fn(usize) -> Option<&'i [u8]>) {
        _ = guard::guarded(|| self.reports.prepare(index, id_at));
    }

    #[inline(always)]
    pub fn submit(&mut self, queue: &Queue, report: &Report) -> Result<Outcome> {
        guard::update(self.core, || {
            queue.check_registry(self.core)?;
            self.reports.report(queue.key, report).map(Outcome::new)
        })
    }

    /// A list shows that a task is still there even if its report is refused, so the list's sweep must not take it.
    /// The model sees to that for what it refuses itself, as it does this report without a state.
    #[cold]
    pub fn see_refused(&mut self, id: &[u8], mark: u64) {
        if mark > 0 {
            let stateless = Report { mark, ..Report::new(StateKind::Task, id, StateId(0)) };
            _ = guard::guarded(|| self.reports.report(QueueKey::CLUSTER, &stateless));
        }
    }
}

impl Registry {
    /// Applies many reports in order, at less cost than one by one, and gives each one's result. A refusal does not
    /// stop those after it, and other threads' calls go on meanwhile.
    ///
    /// ```
    /// use schedmetrics::{Registry, Task, TaskState};
    ///
    /// let registry = Registry::new()?;
    /// let queue = registry.register_queue("batch")?;
    /// let tasks = [Task::new("a", TaskState::RUNNING), Task::new("never seen", TaskState::FINISHED)];
    /// let results = registry.report_all(tasks.map(|task| (&queue, task)));
    /// assert!(results[0].is_ok() && results[1].is_err());
    /// # Ok::<(), schedmetrics::Error>(())
    /// ```
    #[must_use = "a report may have been refused"]
    pub fn report_all<'a>(&self, reports: impl IntoIterator<Item = (&'a Queue, Task<'a>)>) -> Vec<Result<Outcome>> {
        let mut reports = reports.into_iter().fuse();
        let (mut results, mut gathered) = (Vec::with_capacity(reports.size_hint().0), Vec::new());
        loop {
            gathered.clear();
            gathered.extend(reports.by_ref().take(GATHERED));
            if gathered.is_empty() {
                return results;
            }
            self.report_gathered(&mut gathered, &mut results);
        }
    }

    fn report_gathered(&self, reports: &mut [(&Queue, Task)], results: &mut Vec<Result<Outcome>>) {
        let mut batch = Batch::new(&self.core);
        for index in 0..reports.len() {
            batch.prepare(index, |ahead| reports.get(ahead).map(|(_, task)| task.report.id));
            let (queue, Task { report, resources }) = &mut reports[index];
            let result = self.call(|core| {
                fill(&mut report.resources, core, resources.iter().copied())?;
                batch.submit(queue, report)
            });
            results.push(result.inspect_err(|_| batch.see_refused(report.id, report.mark)));
        }
    }
}

//! Tasks and applications by id.

use super::batch::Batch;
use super::queue::fill;
use super::{AppState, Cause, Dimension, Error, Mark, Queue, Resource, ResourceSet, Result, TaskState, guard};
use crate::base::clock::nanos;
use crate::model::{Report, StateKind};
use std::time::Duration;

/// How a report was taken. Either way the state has changed, unless the report was a stale list's.
#[derive(Clone, Debug, Default)]
pub enum Outcome {
    /// As it was given.
    #[default]
    Taken,
    /// A detail was dropped or redirected, as the error tells. It is counted among the refusals.
    Adjusted(Error),
}

impl Outcome {
    #[inline(always)]
    pub(super) fn new(adjustment: Option<Error>) -> Outcome {
        adjustment.map_or(Outcome::Taken, Outcome::Adjusted)
    }
}

/// A task's report: it is now in this state. What does not apply to the state is ignored, and what is not given
/// keeps its last value.
///
/// ```
/// use schedmetrics::{Cause, Registry, Task, TaskState};
///
/// let registry = Registry::new()?;
/// let (queue, gpu) = (registry.register_queue("root.ml")?, registry.register_resource("gpu")?);
/// queue.report(Task::new("train-1", TaskState::PENDING).resources(&[(gpu, 8.0)]).cause(Cause::CAPACITY))?;
/// queue.report(Task::new("train-1", TaskState::RUNNING))?;
/// assert_eq!(registry.read_task("train-1")?.resources().collect::<Vec<_>>(), [(gpu, 8.0)]);
/// # Ok::<(), schedmetrics::Error>(())
/// ```
#[derive(Debug)]
#[must_use]
pub struct Task<'a> {
    /// Without its resources, which are checked against the registry's limits as they are copied.
    pub(super) report: Report<'a>,
    pub(super) resources: &'a [(Resource, f64)],
}

impl<'a> Task<'a> {
    /// The id is any bytes but none. The host orders the reports of one id.
    #[inline]
    pub fn new(id: &'a (impl AsRef<[u8]> + ?Sized), state: TaskState) -> Self {
        Task { report: Report::new(StateKind::Task, id.as_ref(), state.0), resources: &[] }
    }

    #[inline(always)]
    fn with(mut self, set: impl FnOnce(&mut Report<'a>)) -> Self {
        set(&mut self.report);
        self
    }

    /// What it asks for or holds.
    #[inline]
    pub fn resources(mut self, amounts: &'a [(Resource, f64)]) -> Self {
        self.resources = amounts;
        self
    }

    /// The usage set that its resources count in while it holds them: [`ResourceSet::ALLOCATED`].
    #[inline]
    pub fn held_as(self, set: ResourceSet) -> Self {
        self.with(|report| report.held_as = Some(set.0))
    }

    /// Who changed the state.
    #[inline]
    pub fn source(self, source: &'a str) -> Self {
        self.with(|report| report.source = source)
    }

    /// Why. A change of state is then also counted as a task status.
    #[inline]
    pub fn reason(self, reason: &'a str) -> Self {
        self.with(|report| report.reason = reason)
    }

    /// Why it waits.
    #[inline]
    pub fn cause(self, cause: Cause) -> Self {
        self.with(|report| report.cause = Some(cause.0))
    }

    /// How many identical tasks the id stands for, from 1 to 2^20. An ending ends at most that many.
    #[inline]
    pub fn count(self, count: u64) -> Self {
        self.with(|report| report.count = Some(count))
    }

    /// Its wait so far by the host's clock, if it waits or begins to hold.
    #[inline]
    pub fn waited(self, wait: Duration) -> Self {
        self.with(|report| report.waited = Some(nanos(wait)))
    }

    /// If the id is not live, it first takes its count of the tasks of this live id, as they stand.
    #[inline]
    pub fn from(self, id: &'a (impl AsRef<[u8]> + ?Sized)) -> Self {
        self.with(|report| report.from = id.as_ref())
    }

    /// Who preempts it: a queue's path, or any text. With a holding state it is remembered until the run ends.
    #[inline]
    pub fn by(self, preemptor: &'a str) -> Self {
        self.with(|report| report.by = preemptor)
    }

    /// Its value in a dimension.
    #[inline]
    pub fn dimension(self, dimension: Dimension, value: &'a str) -> Self {
        self.with(|report| report.dimensions[dimension.0] = value)
    }

    /// The id of its application or job, which need not be reported as one. Like the name and the note, it is cut at
    /// 256 bytes and reaches no series.
    #[inline]
    pub fn app(self, app: &'a str) -> Self {
        self.with(|report| report.app = app)
    }

    /// What people call it, such as a pod's `namespace/name`.
    #[inline]
    pub fn name(self, name: &'a str) -> Self {
        self.with(|report| report.name = name)
    }

    /// The scheduler's own words for why it waits. It goes when the wait ends, or with another cause.
    #[inline]
    pub fn note(self, note: &'a str) -> Self {
        self.with(|report| report.note = note)
    }

    /// It comes from a list that was fetched after this mark, and so never undoes a newer report. Even if it is
    /// refused, that mark's sweep spares the task.
    #[inline]
    pub fn listed(self, mark: Mark) -> Self {
        self.with(|report| report.mark = mark.0)
    }

    /// Its ask is a sum over several nodes. Once given, it stays.
    #[inline]
    pub fn spread(self) -> Self {
        self.with(|report| report.spread = true)
    }

    /// With a holding state: the preemption that [`by`](Self::by) announced is off.
    #[inline]
    pub fn spared(self) -> Self {
        self.with(|report| report.spared = true)
    }

    /// Update only: for an id that is not live nothing happens, and nothing is refused.
    #[inline]
    pub fn existing(self) -> Self {
        self.with(|report| report.existing = true)
    }

    /// The id's tasks start all at once or not at all. Once given, it stays.
    #[inline]
    pub fn together(self) -> Self {
        self.with(|report| report.together = true)
    }

    /// Its work so far survives: a checkpoint with a holding state, a suspension with a paused one.
    #[inline]
    pub fn kept(self) -> Self {
        self.with(|report| report.kept = true)
    }

    /// Loads a live task after a failover, which has waited or run for so long. It moves gauges and no counter.
    #[inline]
    pub fn restored(self, age: Duration) -> Self {
        self.with(|report| report.restored_age = Some(nanos(age)))
    }
}

/// An application's report: it is now in this state. Applications have ids of their own.
#[derive(Debug)]
#[must_use]
pub struct App<'a>(pub(super) Report<'a>);

impl<'a> App<'a> {
    /// The id is any bytes but none.
    pub fn new(id: &'a (impl AsRef<[u8]> + ?Sized), state: AppState) -> Self {
        App(Report::new(StateKind::App, id.as_ref(), state.0))
    }

    /// As [`Task::waited`].
    pub fn waited(self, wait: Duration) -> Self {
        App(Report { waited: Some(nanos(wait)), ..self.0 })
    }

    /// As [`Task::listed`].
    pub fn listed(self, mark: Mark) -> Self {
        App(Report { mark: mark.0, ..self.0 })
    }

    /// As [`Task::existing`].
    pub fn existing(self) -> Self {
        App(Report { existing: true, ..self.0 })
    }

    /// As [`Task::restored`].
    pub fn restored(self, age: Duration) -> Self {
        App(Report { restored_age: Some(nanos(age)), ..self.0 })
    }
}

impl Queue {
    /// Tells the ledger that a task is now in a state, in this queue. A new id creates the task, and another queue
    /// moves it. An ending is counted in the task's last queue, and no limit refuses it.
    #[inline]
    pub fn report(&self, mut task: Task) -> Result<Outcome> {
        guard::call(&self.core, || fill(&mut task.report.resources, &self.core, task.resources.iter().copied()))
            .inspect_err(|_| Batch::new(&self.core).see_refused(task.report.id, task.report.mark))?;
        self.submit(&task.report)
    }

    /// As [`report`](Self::report), for an application.
    pub fn report_app(&self, app: App) -> Result<Outcome> {
        self.submit(&app.0)
    }

    pub(crate) fn submit(&self, report: &Report) -> Result<Outcome> {
        guard::update(&self.core, || self.core.take_report(self.key, report).map(Outcome::new))
    }
}

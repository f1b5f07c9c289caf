//! A report, and the checks that it must pass before anything changes.

use super::texts::{Named, cut};
use crate::base::error::{Error, ErrorKind, Result, ensure, quoted};
use crate::base::limit::Limit;
use crate::base::number::Fixed;
use crate::model::Model;
use crate::model::amounts::{Amount, Amounts};
use crate::model::collections::{Mark, OTHER};
use crate::model::key::QueueKey;
use crate::model::names::{CauseId, MAX_DIMENSIONS, Phase, StateId, StateKind};

const MAX_COUNT: u64 = 1 << 20;

/// docs/model.md says what each field means. An empty text is not given.
#[derive(Debug)]
pub struct Report<'a> {
    /// `Task` or `App`.
    pub kind: StateKind,
    pub id: &'a [u8],
    pub state: StateId,
    /// Empty keeps the last ones.
    pub resources: Amounts,
    /// The usage set of a holding task, if not `allocated`.
    pub held_as: Option<StateId>,
    pub source: &'a str,
    pub reason: &'a str,
    /// Makes this a restore, of something that has been in its state for so many nanoseconds.
    pub restored_age: Option<i64>,
    pub count: Option<u64>,
    pub together: bool,
    pub from: &'a [u8],
    /// Nanoseconds.
    pub waited: Option<i64>,
    pub existing: bool,
    pub cause: Option<u32>,
    pub by: &'a str,
    pub kept: bool,
    pub dimensions: [&'a str; MAX_DIMENSIONS],
    pub app: &'a str,
    pub name: &'a str,
    pub note: &'a str,
    pub spread: bool,
    pub spared: bool,
    /// That of the list that it comes from, or 0.
    pub mark: Mark,
}

impl<'a> Report<'a> {
    #[inline(always)]
    pub fn new(kind: StateKind, id: &'a [u8], state: StateId) -> Self {
        Report {
            kind,
            id,
            state,
            resources: Amounts::default(),
            held_as: None,
            source: "",
            reason: "",
            restored_age: None,
            count: None,
            together: false,
            from: &[],
            waited: None,
            existing: false,
            cause: None,
            by: "",
            kept: false,
            dimensions: [""; MAX_DIMENSIONS],
            app: "",
            name: "",
            note: "",
            spread: false,
            spared: false,
            mark: 0,
        }
    }

    /// Most reports have none of these, and pass over all that deals with them.
    #[inline(always)]
    fn has_texts(&self) -> bool {
        let [first, second, third, fourth] = self.dimensions;
        let of_dimensions = first.len() | second.len() | third.len() | fourth.len();
        self.from.len() | self.by.len() | self.app.len() | self.name.len() | self.note.len() | of_dimensions != 0
    }
}

/// A live id, by its number in the table.
#[derive(Clone, Copy)]
pub(super) enum Origin {
    Itself(u32),
    /// The id that a new one takes its tasks from.
    Other(u32),
}

impl Origin {
    pub fn number(self) -> u32 {
        let (Origin::Itself(number) | Origin::Other(number)) = self;
        number
    }
}

/// What the checks have found out about a report that may be taken.
pub(super) struct Checked<'a> {
    pub phase: Phase,
    pub origin: Option<Origin>,
    /// The slot of the queue that it counts in.
    pub queue: u32,
    /// How many tasks the report applies to.
    pub tasks: u32,
    pub resources: &'a [Amount],
    /// Whether they are given, and are not those of the origin.
    pub has_new_resources: bool,
    pub cause: Option<CauseId>,
    /// The usage set that its resources count in, if it holds them.
    pub held_as: StateId,
    pub by: &'a str,
    /// Whether it has `from`, `by`, a name, a note or a dimension's value.
    pub has_texts: bool,
    /// The report outdates the lists whose marks are below this.
    pub stale_below: Mark,
    /// Whether the model may grow by what is only a detail.
    pub has_room: bool,
}

impl<'a> Checked<'a> {
    /// A sweep's ending of a whole id.
    pub fn swept(number: u32, queue: u32, tasks: u32, mark: Mark) -> Self {
        Checked {
            phase: Phase::Ended,
            origin: Some(Origin::Itself(number)),
            queue,
            tasks,
            resources: &[],
            has_new_resources: false,
            cause: None,
            held_as: StateId::ALLOCATED,
            by: "",
            has_texts: false,
            stale_below: mark,
            has_room: true,
        }
    }

    /// Those that apply to the report's state.
    #[inline(always)]
    pub fn texts(&self, report: &Report<'a>) -> Named<&'a str> {
        let (note, preemptor) = if self.phase == Phase::Holding { ("", self.by) } else { (cut(report.note), "") };
        Named { app: cut(report.app), name: cut(report.name), note, preemptor }
    }
}

/// The value of a detail, unless it is dropped. The first that is gives the report's result.
#[inline(always)]
fn detail<T>(checked: Result<T>, adjusted: &mut Option<Error>) -> Option<T> {
    checked.map_err(|dropped| adjusted.get_or_insert(dropped)).ok()
}

impl Model {
    /// Nothing for a stale report, or for an update of an id that is not live. `adjusted` gets what is dropped.
    #[inline(always)]
    pub(super) fn check<'a>(
        &self,
        queue: QueueKey,
        report: &'a Report,
        adjusted: &mut Option<Error>,
    ) -> Result<Option<Checked<'a>>> {
        let noun = report.kind.noun();
        let phase = self.names.state(report.kind, report.state)?.phase;
        let resources = report.resources.checked(&self.names)?;
        ensure!(!report.id.is_empty(), InvalidArgument, "the {noun} has no id");
        let count = report.count.unwrap_or(1);
        let is_in_range = (1..=MAX_COUNT).contains(&count);
        ensure!(is_in_range, InvalidNumber, "the count {} is not from 1 to {MAX_COUNT}", count as i64);

        let own = self.find(report.kind, report.id);
        // This is most likely a start, which takes the task out of the order of waits.
        if let Some(task) =
            own.filter(|_| report.kind == StateKind::Task && report.mark == 0 && phase == Phase::Holding)
        {
            self.ledger.fetch_ahead(task);
        }
        let mark = detail(self.check_mark(report.mark), adjusted).filter(|&mark| mark > 0);
        if mark.is_some_and(|mark| self.is_stale(report, own, mark)) {
            return Ok(None);
        }
        let origin = own.map(Origin::Itself).or_else(|| self.find(report.kind, report.from).map(Origin::Other));
        if origin.is_none() && report.existing && (phase != Phase::Ended || report.restored_age.is_some()) {
            return Ok(None);
        }
        let table = self.ledger.table(report.kind);
        let record = origin.map(|origin| table.get(origin.number()));
        let tasks = match (own, report.count) {
            (Some(number), None) => table.get(number).value.count,
            _ => count as u32,
        };
        let mut checked = Checked {
            phase,
            origin,
            queue: record.map_or(QueueKey::CLUSTER.slot, |record| record.queue),
            tasks,
            resources,
            has_new_resources: false,
            cause: None,
            held_as: StateId::ALLOCATED,
            by: report.by,
            has_texts: report.has_texts(),
            stale_below: mark.unwrap_or(self.latest_mark + 1),
            has_room: true,
        };
        if !report.by.is_empty() {
            detail(self.options.limits.admit_text(report.by, "bytes in the name of a preemptor"), adjusted);
            checked.by = self.or_other(report.by);
        }
        if phase == Phase::Ended {
            ensure!(report.restored_age.is_none(), InvalidArgument, "an ended {noun} cannot be restored");
            checked.tasks = record.map_or(0, |record| tasks.min(record.value.count));
            return Ok(Some(checked));
        }

        if tasks > 1 {
            match record.filter(|_| resources.is_empty()) {
                Some(record) => check_product(record.amounts(), tasks),
                None => check_product(resources.iter().copied(), tasks),
            }?;
        }
        if own.is_none() {
            let limit = if report.kind == StateKind::App { Limit::Apps } else { Limit::Tasks };
            let replaces_another = record.is_some_and(|record| record.value.count <= tasks);
            self.options.limits.admit_text(report.id, "bytes in an id")?;
            self.options.limits.admit(limit, table.len() + usize::from(!replaces_another), "live ids")?;
        }
        checked.has_new_resources = !resources.is_empty() && record.is_none_or(|record| !record.has_amounts(resources));
        checked.queue = match self.tree.is_live(queue) {
            true => queue.slot,
            false => self.redirect(record.map_or(queue, |record| self.tree.get(record.queue).key), adjusted),
        };
        if let Some(cause) = report.cause.filter(|_| phase == Phase::Waiting) {
            checked.cause = detail(self.names.check_cause(cause), adjusted);
        }
        if let Some(set) = report.held_as.filter(|_| phase == Phase::Holding) {
            checked.held_as = detail(self.check_usage(set), adjusted).unwrap_or(StateId::ALLOCATED);
        }
        if checked.has_texts {
            detail(self.check_details(report, origin), adjusted);
        }
        Ok(Some(checked))
    }

    fn check_usage(&self, set: StateId) -> Result<StateId> {
        let state = self.names.state(StateKind::Set, set)?;
        ensure!(state.phase == Phase::Usage, InvalidArgument, "{} is a setting, not usage", quoted(state.name()));
        Ok(set)
    }

    #[inline(always)]
    pub(super) fn check_mark(&self, mark: Mark) -> Result<Mark> {
        ensure!(mark <= self.latest_mark, InvalidArgument, "{mark} is not a mark of this registry");
        Ok(mark)
    }

    /// Whether something newer than the list with this mark is known of the id.
    #[inline(always)]
    fn is_stale(&self, report: &Report, number: Option<u32>, mark: Mark) -> bool {
        match number.map(|number| self.ledger.table(report.kind).get(number)) {
            Some(record) => mark < record.stale_below() || self.is_renamed_since(record.queue, mark),
            None => self.may_be_live(report.id) && mark < self.ledger.endings.stale_below(report.kind, report.id),
        }
    }

    /// The slot of this queue or of its nearest ancestor that is left, for a report to one that has been removed.
    #[cold]
    fn redirect(&self, queue: QueueKey, adjusted: &mut Option<Error>) -> u32 {
        let heir = self.tree.get(self.tree.nearest_live(queue));
        let place = if heir.is_top() { "the top of its tree".to_owned() } else { quoted(heir.path()) };
        *adjusted =
            Some(ErrorKind::RemovedQueue.because(format!("the queue has been removed; the report counts in {place}")));
        heir.key.slot
    }

    /// An overlong id cannot be live, and is not hashed under the lock.
    #[inline(always)]
    pub(in crate::model) fn may_be_live(&self, id: &[u8]) -> bool {
        (1..=self.options.limits.get(Limit::TextBytes)).contains(&(id.len() as u64))
    }

    #[inline(always)]
    pub(super) fn find(&self, kind: StateKind, id: &[u8]) -> Option<u32> {
        if self.may_be_live(id) { self.ledger.table(kind).find(id) } else { None }
    }

    /// An overlong preemptor or value counts among the others.
    #[inline(always)]
    pub(super) fn or_other<'a>(&self, text: &'a str) -> &'a str {
        if text.len() as u64 <= self.options.limits.get(Limit::TextBytes) { text } else { OTHER }
    }

    #[inline(always)]
    fn check_details(&self, report: &Report, origin: Option<Origin>) -> Result<()> {
        let (from, is_taken) = (report.from, origin.is_some() || report.from.is_empty());
        ensure!(is_taken, UnknownTask, "no task {} is live to take from, so the task counts as new", quoted(from));
        for (index, value) in report.dimensions.iter().enumerate().filter(|(_, value)| !value.is_empty()) {
            ensure!(index < self.names.dimensions.len(), UnknownDimension, "dimension {index} has not been declared");
            self.options.limits.admit_text(value, "bytes in a dimension's value")?;
        }
        Ok(())
    }
}

fn check_product(amounts: impl Iterator<Item = Amount>, count: u32) -> Result<()> {
    for Amount { given, .. } in amounts {
        let fits = given.abs() * f64::from(count) <= Fixed::LARGEST_GIVEN;
        ensure!(fits, InvalidNumber, "the count {count} times the amount {given:e} is beyond 2^64");
    }
    Ok(())
}

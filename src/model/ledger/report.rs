//! A report, and the checks that it must pass before anything changes.

use crate::base::error::{ErrorKind, Result, ensure, quoted};
use crate::base::limit::Limit;
use crate::base::number::Fixed;
use crate::model::Model;
use crate::model::amounts::{Amount, Amounts};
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
        }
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
    pub cause: Option<CauseId>,
}

impl Model {
    /// Nothing for an update of an id that is not live.
    #[inline(always)]
    pub(super) fn check<'a>(&self, queue: QueueKey, report: &'a Report) -> Result<Option<Checked<'a>>> {
        let noun = report.kind.noun();
        let phase = self.names.state(report.kind, report.state)?.phase;
        let resources = report.resources.checked(&self.names)?;
        if let Some(held_as) = report.held_as {
            let set = self.names.state(StateKind::Set, held_as)?;
            ensure!(set.phase == Phase::Usage, InvalidArgument, "{} is a setting, not usage", quoted(set.name()));
        }
        ensure!(!report.id.is_empty(), InvalidArgument, "the {noun} has no id");
        let count = report.count.unwrap_or(1);
        ensure!(count <= MAX_COUNT, InvalidNumber, "the count {} is not from 1 to {MAX_COUNT}", count as i64);
        let cause =
            report.cause.filter(|_| phase == Phase::Waiting).map(|id| self.names.check_cause(id)).transpose()?;

        let origin = self.find(report.kind, report.id).map(Origin::Itself);
        let origin = origin.or_else(|| self.find(report.kind, report.from).map(Origin::Other));
        match origin {
            None if report.existing => return Ok(None),
            Some(origin) if report.kind == StateKind::Task => self.ledger.fetch_ahead(origin.number()),
            _ => {}
        }
        let table = self.ledger.table(report.kind);
        let record = origin.map(|origin| table.get(origin.number()));
        let tasks = match (origin, report.count) {
            (Some(Origin::Itself(number)), None) => table.get(number).value.count,
            _ => count as u32,
        };
        if phase == Phase::Ended {
            ensure!(report.restored_age.is_none(), InvalidArgument, "an ended {noun} cannot be restored");
            let unknown = if report.kind == StateKind::App { ErrorKind::UnknownApp } else { ErrorKind::UnknownTask };
            let record =
                record.ok_or_else(|| unknown.because(format!("unknown {noun} {} cannot end", quoted(report.id))))?;
            let tasks = tasks.min(record.value.count);
            return Ok(Some(Checked { phase, origin, queue: record.queue, tasks, resources, cause }));
        }

        let queue = self.tree.live(queue)?;
        self.check_texts(report)?;
        if tasks > 1 {
            match record.filter(|_| resources.is_empty()) {
                Some(record) => check_product(record.amounts(), tasks),
                None => check_product(resources.iter().copied(), tasks),
            }?;
        }
        if !matches!(origin, Some(Origin::Itself(_))) {
            let limit = if report.kind == StateKind::App { Limit::Apps } else { Limit::Tasks };
            let replaces_another = record.is_some_and(|record| record.value.count <= tasks);
            self.options.limits.admit_text(report.id, "bytes in an id")?;
            self.options.limits.admit(limit, table.len() + usize::from(!replaces_another), "live ids")?;
        }
        Ok(Some(Checked { phase, origin, queue, tasks, resources, cause }))
    }

    /// An overlong id cannot be live, and is not hashed under the lock.
    #[inline(always)]
    pub(super) fn find(&self, kind: StateKind, id: &[u8]) -> Option<u32> {
        let may_be_live = (1..=self.options.limits.get(Limit::TextBytes)).contains(&(id.len() as u64));
        if may_be_live { self.ledger.table(kind).find(id) } else { None }
    }

    #[inline(always)]
    fn check_texts(&self, report: &Report) -> Result<()> {
        self.options.limits.admit_text(report.by, "bytes in the name of a preemptor")?;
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

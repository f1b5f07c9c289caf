//! Reports by id, from which the gauges and counters are derived.

use super::Model;
use super::amounts::{Amount, Amounts};
use super::queue::QueueKey;
use super::states::{Phase, StateId, StateKind};
use super::table::{Row, Standing, Table};
use super::values::Values;
use super::waiting::Waiting;
use crate::base::clock::{Time, elapsed};
use crate::base::error::{Error, ErrorKind, Result, ensure, quoted};
use crate::base::limit::Limit;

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
    pub restored_age: Option<u64>,
}

impl<'a> Report<'a> {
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
        }
    }
}

#[derive(Default)]
pub(super) struct Ledger {
    pub tasks: Table,
    pub apps: Table,
    waiting: Waiting,
}

impl Ledger {
    fn table(&mut self, kind: StateKind) -> &mut Table {
        if kind == StateKind::App { &mut self.apps } else { &mut self.tasks }
    }

    /// Forgets a queue's tasks and applications. The caller clears the queue's gauges.
    pub fn forget(&mut self, queue: u32) {
        for table in [&mut self.tasks, &mut self.apps] {
            while let Some(row) = table.first_in(queue) {
                table.remove(row);
            }
        }
        self.waiting.clear(queue);
    }
}

/// One end of a transition: where a task stood before it, or stands after it.
#[derive(Clone, Copy)]
struct Side<'a> {
    standing: Standing,
    resources: &'a [Amount],
    /// Applications neither wait nor hold.
    waits: bool,
    holds: bool,
}

impl<'a> Side<'a> {
    fn new(standing: Standing, phase: Phase, resources: &'a [Amount]) -> Self {
        let task = standing.state.is(StateKind::Task);
        Side { standing, resources, waits: task && phase == Phase::Waiting, holds: task && phase == Phase::Holding }
    }
}

struct Transition<'a> {
    from: Option<Side<'a>>,
    to: Side<'a>,
    /// A restore moves no counter.
    counted: bool,
    now: Time,
}

impl Transition<'_> {
    fn leave(&self, from: &Side, values: &mut Values, waiting: &mut Waiting) {
        let Standing { queue, state, counted_as, waiting_since } = from.standing;
        values.count_mut(state).ledger -= 1;
        if let Some(set) = counted_as {
            values.sets.remove_task(set, from.resources);
        }
        values.holding_tasks -= i64::from(from.holds);
        if from.holds && !self.to.holds && self.counted {
            values.releases = values.releases.saturating_add(1);
        }
        if from.waits {
            waiting.remove(queue, waiting_since);
            values.waiting_since = waiting.oldest(queue);
        }
    }

    fn enter(&self, values: &mut Values, waiting: &mut Waiting) {
        let Standing { queue, state, counted_as, waiting_since } = self.to.standing;
        let changed = self.from.is_none_or(|from| from.standing.state != state);
        let count = values.count_mut(state);
        count.ledger += 1;
        count.entered = count.entered.saturating_add(u64::from(changed && self.counted));
        if let Some(set) = counted_as {
            values.sets.add_task(set, self.to.resources);
        }
        values.holding_tasks += i64::from(self.to.holds);
        if self.to.holds && self.counted && self.from.is_none_or(|from| !from.holds) {
            values.allocations = values.allocations.saturating_add(1);
            if let Some(from) = self.from.filter(|from| from.waits) {
                values.waits_mut().record(elapsed(from.standing.waiting_since, self.now));
            }
        }
        if self.to.waits {
            waiting.add(queue, waiting_since);
            values.waiting_since = waiting.oldest(queue);
        }
    }
}

impl Model {
    /// No limit refuses an ending, so a status that one had no room for comes back beside success.
    pub fn report(&mut self, queue: QueueKey, report: &Report, now: Time) -> Result<Option<Error>> {
        let state = self.names.state(report.kind, report.state)?;
        let phase = state.phase;
        let resources = report.resources.checked(&self.names)?;
        let counted_as = self.counted_as(report, phase)?;
        // An overlong id cannot be live, and is not hashed under the lock.
        let fits = report.id.len() as u64 <= self.options.limits.get(Limit::TextBytes);
        let row = if fits { self.ledger.table(report.kind).find(report.id) } else { None };
        let before = row.map(|row| self.ledger.table(report.kind).row(row).standing);
        let queue = self.admit(queue, report, phase, before)?;

        let mut lost_status = None;
        let changed = before.is_none_or(|before| before.state != report.state);
        if changed && !report.reason.is_empty() && report.restored_age.is_none() {
            match self.statuses.add(state, report.source, report.reason, &self.options.limits) {
                Err(refusal) if phase != Phase::Ended => return Err(refusal),
                counted => lost_status = counted.err(),
            }
        }

        let still_waiting = before.filter(|before| self.names.known(before.state).phase == Phase::Waiting);
        let waiting_since = match report.restored_age {
            Some(age) => now.saturating_sub_unsigned(age),
            None => still_waiting.map_or(now, |before| before.waiting_since),
        };
        let standing = Standing { queue, state: report.state, counted_as, waiting_since };
        self.apply(report, row, Side::new(standing, phase, resources), now);
        self.keep(report, row, (phase != Phase::Ended).then_some(standing), resources);
        self.reported.note(report.state);
        self.reported.ledger_tasks |= report.kind == StateKind::Task;
        Ok(lost_status)
    }

    fn counted_as(&self, report: &Report, phase: Phase) -> Result<Option<StateId>> {
        if let Some(held_as) = report.held_as {
            let set = self.names.state(StateKind::Set, held_as)?;
            ensure!(set.phase == Phase::Usage, InvalidArgument, "{} is a setting, not usage", quoted(set.name()));
        }
        Ok(match phase {
            Phase::Waiting => Some(StateId::PENDING),
            Phase::Holding => report.held_as.or(Some(StateId::ALLOCATED)),
            _ => None,
        })
    }

    /// Checks that the report may be taken, and gives the slot of the queue that it counts in.
    fn admit(&self, queue: QueueKey, report: &Report, phase: Phase, before: Option<Standing>) -> Result<u32> {
        let (noun, unknown, limit, table) = match report.kind {
            StateKind::App => ("application", ErrorKind::UnknownApp, Limit::Apps, &self.ledger.apps),
            _ => ("task", ErrorKind::UnknownTask, Limit::Tasks, &self.ledger.tasks),
        };
        ensure!(!report.id.is_empty(), InvalidArgument, "the {noun} has no id");
        if phase == Phase::Ended {
            ensure!(report.restored_age.is_none(), InvalidArgument, "an ended {noun} cannot be restored");
            let missing = || unknown.because(format!("unknown {noun} {} cannot end", quoted(report.id)));
            return before.map(|before| before.queue).ok_or_else(missing);
        }
        let slot = self.tree.live(queue)?;
        if before.is_none() {
            self.options.limits.admit_text(report.id, "bytes in an id")?;
            self.options.limits.admit(limit, table.len() + 1, "live ids")?;
        }
        Ok(slot)
    }

    fn apply(&mut self, report: &Report, row: Option<u32>, to: Side, now: Time) {
        let Ledger { tasks, apps, waiting } = &mut self.ledger;
        let row = row.map(|row| if report.kind == StateKind::App { apps.row(row) } else { tasks.row(row) });
        let kept = row.map(Row::resources).unwrap_or_default();
        let from = row.map(|row| Side::new(row.standing, self.names.known(row.standing.state).phase, &kept));
        let resources = from.filter(|_| to.resources.is_empty()).map_or(to.resources, |from| from.resources);
        let transition = Transition { from, to: Side { resources, ..to }, counted: report.restored_age.is_none(), now };
        let queue = transition.to.standing.queue;
        if let Some(from) = from.filter(|from| from.standing.queue != queue) {
            self.tree.change(from.standing.queue, now, |values| transition.leave(&from, values, waiting));
        }
        self.tree.change(queue, now, |values| {
            if let Some(from) = from.filter(|from| from.standing.queue == queue) {
                transition.leave(&from, values, waiting);
            }
            transition.enter(values, waiting);
        });
    }

    /// Remembers where the task stands now, or forgets one that has ended.
    fn keep(&mut self, report: &Report, row: Option<u32>, standing: Option<Standing>, resources: &[Amount]) {
        let table = self.ledger.table(report.kind);
        match (row, standing) {
            (Some(row), Some(standing)) => table.update(row, standing, resources),
            (None, Some(standing)) => table.insert(report.id, standing, resources),
            (Some(row), None) => table.remove(row),
            (None, None) => {}
        }
    }
}

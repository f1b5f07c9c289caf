//! Turning a checked report into a transition, and remembering its result.

use super::report::{Checked, Origin, Report};
use super::standing::{Activity, Standing};
use super::transition::{Event, Side, TaskRows, Transition};
use crate::base::clock::Time;
use crate::base::error::{Error, Result};
use crate::base::number::Fixed;
use crate::model::Model;
use crate::model::amounts::{Amount, AmountList, ExactAmounts};
use crate::model::key::QueueKey;
use crate::model::moment::Moment;
use crate::model::names::{CauseId, Phase, ResourceId, StateId, StateKind};
use std::sync::Arc;

const UNKNOWN_PREEMPTOR: &str = "(unknown)";

/// Clocks differ, so a host's length of time can be a little below 0.
fn at_least_zero(nanos: Option<i64>) -> Option<u64> {
    nanos.map(|nanos| nanos.max(0) as u64)
}

/// Where a report of a live state leaves the id, and the wait that it ends.
#[inline(always)]
fn next_standing(report: &Report, checked: &Checked, before: Option<Standing>, now: Time) -> (Standing, Option<u64>) {
    let (age, waited) = (at_least_zero(report.restored_age), at_least_zero(report.waited));
    let wait = before.and_then(|before| before.wait(now));
    let run = before.and_then(|before| before.run(now));
    let began = |length: Option<u64>| now.saturating_sub_unsigned(length.unwrap_or(0));
    let (time, activity) = match checked.phase {
        Phase::Waiting => {
            let cause = checked.cause.or(before.and_then(|before| before.cause())).unwrap_or(CauseId::UNKNOWN);
            (began(age.or(waited).or(wait)), Activity::Waiting { cause })
        }
        Phase::Holding => {
            (began(age.or(run)), Activity::Holding { set: report.held_as.unwrap_or(StateId::ALLOCATED).index() })
        }
        _ => (Time::saturating_add_unsigned(0, wait.unwrap_or(0)), Activity::Paused { has_waited: wait.is_some() }),
    };
    let together = report.together || before.is_some_and(|before| before.together);
    let ended_wait = waited.or(wait).filter(|_| checked.phase == Phase::Holding && run.is_none());
    (Standing { time, count: checked.tasks, state: report.state.index(), together, activity }, ended_wait)
}

/// Who preempts a task that this report takes out of the holding phase. `named` is who an earlier report said.
#[inline(always)]
fn preemptor<'a>(report: &Report<'a>, named: Option<&'a str>) -> Option<&'a str> {
    match report.state {
        _ if !report.by.is_empty() => Some(report.by),
        StateId::TASK_EVICTED => named.or(Some(UNKNOWN_PREEMPTOR)),
        StateId::TASK_FINISHED => None,
        _ => named,
    }
}

impl Model {
    /// A limit never refuses an ending. If it refuses the ending's status, that refusal is the result.
    pub fn report(&mut self, queue: QueueKey, report: &Report, now: Time) -> Result<Option<Error>> {
        let Some(checked) = self.check(queue, report)? else { return Ok(None) };
        let refused_status = match self.count_status_of(report, &checked, now) {
            Err(refusal) if checked.phase != Phase::Ended => return Err(refusal),
            counted => counted.err(),
        };
        self.apply(report, &checked, self.clock.at(now));
        self.note_used(checked.resources);
        self.reported.note(report.state);
        self.reported.ledger_tasks |= report.kind == StateKind::Task;
        Ok(refused_status)
    }

    #[inline(always)]
    fn count_status_of(&mut self, report: &Report, checked: &Checked, now: Time) -> Result<()> {
        let is_there_already =
            |origin: Origin| self.ledger.tasks.get(origin.number()).value.state == report.state.index();
        if report.reason.is_empty() || report.restored_age.is_some() || checked.origin.is_some_and(is_there_already) {
            return Ok(());
        }
        let (state, texts) = (self.names.known(report.state), [report.source, report.reason]);
        self.statuses.add(state, texts, checked.tasks.into(), &self.options.limits, now)
    }

    #[inline(always)]
    fn side<'a>(&self, kind: StateKind, number: u32, resources: &'a [(ResourceId, Fixed)]) -> Side<'a> {
        let record = self.ledger.table(kind).get(number);
        let rows = if kind == StateKind::Task { self.ledger.dimensions.rows_of(number) } else { TaskRows::default() };
        Side { queue: record.queue, standing: record.value, resources, rows }
    }

    pub(super) fn apply(&mut self, report: &Report, checked: &Checked, now: Moment) {
        let kind = report.kind;
        let source = checked.origin.map(Origin::number);
        let record = source.map(|number| self.ledger.table(kind).get(number));
        let given = checked.resources.iter().copied();
        let has_new_resources = given.len() > 0 && record.is_none_or(|record| !record.amounts().eq(given.clone()));
        let (mut last, mut new) = (ExactAmounts::default(), ExactAmounts::default());
        if let Some(record) = record {
            last.fill(record.amounts());
        }
        if has_new_resources {
            new.fill(given);
        }
        let mut origin = source.map(|number| self.side(kind, number, &last.0));
        let mut taken_resources = AmountList::new();
        let named =
            source.filter(|_| kind == StateKind::Task).and_then(|number| self.ledger.preemptors.get(&number)).cloned();
        let number = match checked.origin {
            Some(Origin::Itself(number)) => Some(number),
            Some(Origin::Other(other)) => {
                origin = origin.map(|origin| origin.with_count(origin.standing.count.min(checked.tasks)));
                taken_resources.extend(self.ledger.table(kind).get(other).amounts());
                self.drop_tasks(kind, other, checked.tasks, now);
                None
            }
            None => None,
        };

        let (after, wait, growth) = match origin {
            Some(origin) if checked.phase == Phase::Ended => {
                let left = origin.standing.count - checked.tasks;
                ((left > 0).then(|| origin.with_count(left)), None, 0)
            }
            _ => {
                let resources = if has_new_resources { &new.0 } else { &last.0 };
                let (after, wait) = self.destination(report, checked, origin.as_ref(), resources, now);
                let growth = origin.map_or(0, |origin| i64::from(checked.tasks) - i64::from(origin.standing.count));
                (Some(after), wait, growth)
            }
        };
        let event = report.restored_age.is_none().then(|| Event {
            state: report.state,
            phase: checked.phase,
            tasks: checked.tasks,
            growth,
            wait,
            preemptor: preemptor(report, named.as_deref()),
            kept: report.kept,
        });

        let leaves_origin = number.is_some();
        let number = match (number, &after) {
            (None, Some(Side { queue, standing, .. })) => {
                let resources = if has_new_resources { checked.resources } else { &taken_resources };
                self.ledger.table_mut(kind).insert(report.id, resources, *standing, *queue, self.latest_mark)
            }
            // Tasks that end as they are taken never have a number.
            _ => number.unwrap_or_default(),
        };
        // A loop that reports all that it sees mostly changes nothing.
        if !leaves_origin || origin != after {
            self.accumulate(&Transition { kind, number, origin, leaves_origin, after, event, now });
        }
        if leaves_origin || after.is_some() {
            let replaces_resources = leaves_origin && has_new_resources && checked.phase != Phase::Ended;
            self.remember(kind, number, after.as_ref(), replaces_resources.then_some(checked.resources));
        }
        if kind == StateKind::Task && after.is_some() && checked.phase != Phase::Ended {
            self.remember_preemptor(number, report, checked.phase, named);
        }
    }

    /// Where a report of a live state leaves the id, and the wait that it ends.
    #[inline(always)]
    fn destination<'a>(
        &mut self,
        report: &Report,
        checked: &Checked,
        origin: Option<&Side>,
        resources: &'a [(ResourceId, Fixed)],
        now: Moment,
    ) -> (Side<'a>, Option<u64>) {
        let queue = checked.queue;
        let before = origin.map(|origin| origin.standing);
        let (standing, wait) = next_standing(report, checked, before, now.real);
        let mut rows = origin.map_or(TaskRows::default(), |origin| origin.rows);
        if !self.names.dimensions.is_empty() {
            let key = self.tree.get(queue).key;
            self.ledger.dimensions.choose(&mut rows, key, &report.dimensions, &self.names.dimensions, now.real);
        }
        (Side { queue, standing, resources, rows }, wait)
    }

    /// Stores where the id stands now, or forgets it.
    #[inline(always)]
    fn remember(&mut self, kind: StateKind, number: u32, after: Option<&Side>, new_resources: Option<&[Amount]>) {
        let table = self.ledger.table_mut(kind);
        match after {
            Some(after) => {
                let record = table.see(number, after.queue, self.latest_mark);
                record.value = after.standing;
                if let Some(resources) = new_resources {
                    record.set_amounts(resources);
                }
            }
            None => table.remove(number),
        }
        if kind == StateKind::Task && after.is_none() {
            self.ledger.preemptors.remove(&number);
        }
    }

    #[inline(always)]
    fn remember_preemptor(&mut self, number: u32, report: &Report, phase: Phase, named: Option<Arc<str>>) {
        let given = (!report.by.is_empty()).then(|| Arc::from(report.by));
        match given.or(named) {
            Some(preemptor) if phase == Phase::Holding => self.ledger.preemptors.insert(number, preemptor),
            Some(_) => self.ledger.preemptors.remove(&number),
            None => None,
        };
    }

    /// Takes up to so many tasks out of a live id and its gauges. No counter moves.
    pub(super) fn drop_tasks(&mut self, kind: StateKind, number: u32, tasks: u32, now: Moment) {
        let mut resources = ExactAmounts::default();
        resources.fill(self.ledger.table(kind).get(number).amounts());
        let origin = self.side(kind, number, &resources.0);
        let after = (origin.standing.count > tasks).then(|| origin.with_count(origin.standing.count - tasks));
        self.accumulate(&Transition {
            kind,
            number,
            origin: Some(origin),
            leaves_origin: true,
            after,
            event: None,
            now,
        });
        self.remember(kind, number, after.as_ref(), None);
    }
}

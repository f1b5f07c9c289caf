//! Turning a checked report into a transition, and remembering its result.

use super::report::{Checked, Origin, Report};
use super::standing::{Activity, Standing};
use super::texts::Named;
use super::transition::{Event, Preemption, Side, TaskRows, Transition};
use super::work::Work;
use crate::base::clock::Time;
use crate::base::number::Fixed;
use crate::model::Model;
use crate::model::amounts::{Amount, AmountList, ExactAmounts};
use crate::model::collections::{Mark, TextId};
use crate::model::moment::Moment;
use crate::model::names::{CauseId, Phase, ResourceId, StateId, StateKind};
use std::sync::Arc;

const UNKNOWN_PREEMPTOR: &str = "(unknown)";

/// Clocks differ, so a host's length of time can be a little below 0.
#[inline(always)]
fn at_least_zero(nanos: Option<i64>) -> Option<u64> {
    nanos.map(|nanos| nanos.max(0) as u64)
}

/// Where a report of a live state leaves the id, and the wait that it ends.
#[inline(always)]
pub(super) fn next_standing(
    report: &Report,
    checked: &Checked,
    before: Option<Standing>,
    now: Time,
) -> (Standing, Option<u64>) {
    let (age, waited) = (at_least_zero(report.restored_age), at_least_zero(report.waited));
    let wait = before.and_then(|before| before.wait(now));
    let run = before.and_then(|before| before.run(now));
    let began = |length: Option<u64>| now.saturating_sub_unsigned(length.unwrap_or(0));
    let (time, activity) = match checked.phase {
        Phase::Waiting => {
            let cause = checked.cause.or(before.and_then(|before| before.cause())).unwrap_or(CauseId::UNKNOWN);
            (began(age.or(waited).or(wait)), Activity::Waiting { cause })
        }
        Phase::Holding => (began(age.or(run)), Activity::Holding { set: checked.held_as.index() }),
        _ => {
            let wait = age.filter(|&age| age > 0).or(wait);
            (Time::saturating_add_unsigned(0, wait.unwrap_or(0)), Activity::Paused { has_waited: wait.is_some() })
        }
    };
    let flags = before.map(|before| before.flags).unwrap_or_default().with(report.together, report.spread);
    let ended_wait = waited.or(wait).filter(|_| checked.phase == Phase::Holding && run.is_none());
    (Standing { time, count: checked.tasks, state: report.state.index(), flags, activity }, ended_wait)
}

/// Who preempts how many of the tasks that were holding. `named` is who an earlier report said.
#[inline(always)]
fn preempted<'a>(report: &Report, checked: &Checked<'a>, held: u32, named: Option<&'a str>) -> Option<(&'a str, u32)> {
    let by = match report.state {
        _ if !checked.by.is_empty() => checked.by,
        StateId::TASK_EVICTED => named.unwrap_or(UNKNOWN_PREEMPTOR),
        StateId::TASK_FINISHED => return None,
        _ => named?,
    };
    let is_shrunk_by = !checked.by.is_empty() && checked.phase != Phase::Ended;
    let taken_away = if is_shrunk_by { held.saturating_sub(checked.tasks) } else { 0 };
    let released = if checked.phase == Phase::Holding { 0 } else { checked.tasks };
    Some((by, taken_away + released)).filter(|&(_, tasks)| tasks > 0)
}

impl Model {
    #[inline(always)]
    pub(super) fn side<'a>(&self, kind: StateKind, number: u32, resources: &'a [(ResourceId, Fixed)]) -> Side<'a> {
        let record = self.ledger.table(kind).get(number);
        let (rows, app) = match kind {
            StateKind::Task => (self.ledger.dimensions.rows_of(number), self.ledger.texts.stored.app.id_of(number)),
            _ => (TaskRows::default(), None),
        };
        Side { queue: record.queue, standing: record.value, resources, rows, app }
    }

    /// Says whether it had room for every detail.
    pub(super) fn apply(&mut self, report: &Report, checked: &Checked, now: Moment) -> bool {
        let (kind, ends) = (report.kind, checked.phase == Phase::Ended);
        let source = checked.origin.map(Origin::number);
        let (mut last, mut new) = (ExactAmounts::default(), ExactAmounts::default());
        if let Some(number) = source {
            last.fill(self.ledger.table(kind).get(number).amounts());
        }
        if checked.has_new_resources {
            new.fill(checked.resources.iter().copied());
        }
        let mut origin = source.map(|number| self.side(kind, number, &last.0));

        // All that is needed of the source is read first, since taking its last task forgets it.
        let task = source.zip(origin.as_ref()).filter(|_| kind == StateKind::Task);
        let named = task.and_then(|(number, _)| self.ledger.texts.stored.preemptor.of(number)).cloned();
        let preemption = task.and_then(|(number, id)| self.preemption(number, id, report, checked, &named, now.real));
        let mut unsaved =
            task.and_then(|(number, id)| self.ledger.unsaved.after(number, id, report, checked, now.real));
        let (mut taken_resources, mut taken_texts) = (AmountList::new(), None);
        let number = match checked.origin {
            Some(Origin::Itself(number)) => Some(number),
            Some(Origin::Other(other)) => {
                origin = origin.map(|origin| origin.with_count(origin.standing.count.min(checked.tasks)));
                taken_resources.extend(self.ledger.table(kind).get(other).amounts());
                taken_texts = self.ledger.texts.is_used.then(|| self.ledger.texts.of(other));
                self.drop_tasks(kind, other, checked.tasks, checked.stale_below, now);
                None
            }
            None => None,
        };

        let (mut texts, mut kept_all) = (Named::default(), true);
        let (after, wait, growth) = match origin {
            Some(origin) if ends => {
                let left = origin.standing.count - checked.tasks;
                ((left > 0).then(|| origin.with_count(left)), None, 0)
            }
            _ => {
                let before = origin.map(|origin| origin.standing);
                let (standing, wait) = next_standing(report, checked, before, now.real);
                if kind == StateKind::Task
                    && (self.ledger.texts.is_used || checked.has_texts && !checked.texts(report).is_empty())
                {
                    (texts, kept_all) = self.next_texts(report, checked, before, taken_texts.as_ref());
                }
                let rows = self.next_rows(report, checked, origin.as_ref(), now.real);
                let resources = if checked.has_new_resources { &new.0 } else { &last.0 };
                let growth = before.map_or(0, |before| i64::from(checked.tasks) - i64::from(before.count));
                (Some(Side { queue: checked.queue, standing, resources, rows, app: texts.app }), wait, growth)
            }
        };
        let event = report.restored_age.is_none().then_some(Event {
            state: report.state,
            phase: checked.phase,
            tasks: checked.tasks,
            growth,
            wait,
            preemption: preemption.as_ref(),
        });

        let leaves_origin = number.is_some();
        let number = match (number, &after) {
            (None, Some(Side { queue, standing, .. })) => {
                let resources = if checked.has_new_resources { checked.resources } else { &taken_resources };
                self.ledger.table_mut(kind).insert(report.id, resources, *standing, *queue, self.latest_mark)
            }
            // Tasks that end as they are taken never have a number.
            _ => number.unwrap_or_default(),
        };
        if !leaves_origin || origin != after {
            let has_room = checked.has_room;
            self.accumulate(&Transition { kind, number, origin, leaves_origin, after, event, has_room, now });
        }
        if ends && leaves_origin {
            self.keep_the_rest(kind, number, after.as_ref(), checked.stale_below, now.real);
        } else if let Some(after) = &after {
            let new_resources = (leaves_origin && checked.has_new_resources).then_some(checked.resources);
            self.store(kind, number, after, new_resources, checked.stale_below);
            if kind == StateKind::Task {
                kept_all &=
                    unsaved.take_if(|new| !checked.has_room && self.ledger.unsaved.would_grow(number, new)).is_none();
                self.ledger.unsaved.set(number, unsaved);
                self.ledger.texts.set(number, &texts);
            }
        }
        kept_all
    }

    #[inline(always)]
    fn preemption<'a>(
        &self,
        number: u32,
        id: &Side,
        report: &Report,
        checked: &Checked<'a>,
        named: &'a Option<Arc<str>>,
        now: Time,
    ) -> Option<Preemption<'a>> {
        id.standing.held_as()?;
        let held = if let Some(Origin::Itself(_)) = checked.origin { id.standing.count } else { checked.tasks };
        let (by, tasks) = preempted(report, checked, held, named.as_deref())?;
        let lost = if report.kept { Work::EMPTY } else { self.ledger.unsaved.of(number, id, tasks, now) };
        Some(Preemption { by, tasks, lost })
    }

    /// The texts that a task has after a report of a live state, and whether there was room for them all.
    fn next_texts(
        &mut self,
        report: &Report,
        checked: &Checked,
        before: Option<Standing>,
        taken: Option<&Named<Option<Arc<str>>>>,
    ) -> (Named<Option<TextId>>, bool) {
        let texts = &mut self.ledger.texts;
        let (mut ids, mut given) = (Named::default(), checked.texts(report));
        let mut taken = taken.map(|taken| taken.map(|text| text.as_deref().unwrap_or_default())).unwrap_or_default();
        if let Some(Origin::Itself(number)) = checked.origin {
            ids = texts.ids_of(number);
            if before.is_some_and(|before| checked.tasks < before.count && before.held_as().is_some()) {
                given.preemptor = "";
            }
        }
        let keeps_note = before.is_some_and(|before| match before.activity {
            Activity::Waiting { cause } => checked.phase == Phase::Waiting && checked.cause.unwrap_or(cause) == cause,
            _ => checked.phase == Phase::Paused && before.state == report.state.index(),
        });
        if !keeps_note {
            (ids.note, taken.note) = (None, "");
        }
        if checked.phase != Phase::Holding || report.spared {
            (ids.preemptor, taken.preemptor, given.preemptor) = (None, "", "");
        }
        let kept_all = texts.choose(&mut ids, &given.or(&taken), checked.has_room);
        (ids, kept_all)
    }

    #[inline(always)]
    fn next_rows(&mut self, report: &Report, checked: &Checked, origin: Option<&Side>, now: Time) -> TaskRows {
        let mut rows = origin.map_or(TaskRows::default(), |origin| origin.rows);
        if !self.names.dimensions.is_empty() {
            let (key, mut values) = (self.tree.get(checked.queue).key, report.dimensions);
            values.iter_mut().for_each(|value| *value = self.or_other(value));
            self.ledger.dimensions.choose(&mut rows, key, &values, &self.names.dimensions, checked.has_room, now);
        }
        rows
    }

    /// Stores where the id stands now.
    #[inline(always)]
    pub(super) fn store(
        &mut self,
        kind: StateKind,
        number: u32,
        after: &Side,
        resources: Option<&[Amount]>,
        stale_below: Mark,
    ) {
        let table = self.ledger.table_mut(kind);
        let record = table.see(number, after.queue, self.latest_mark);
        record.value = after.standing;
        record.outdate_lists_below(stale_below);
        if let Some(resources) = resources {
            table.set_amounts(number, resources);
        }
    }

    /// Some of the id's tasks have gone. With none left, it is forgotten.
    #[inline(always)]
    fn keep_the_rest(&mut self, kind: StateKind, number: u32, rest: Option<&Side>, stale_below: Mark, now: Time) {
        let ledger = &mut self.ledger;
        let table = if kind == StateKind::App { &mut ledger.apps } else { &mut ledger.tasks };
        let record = table.get(number);
        if let Some(rest) = rest {
            if kind == StateKind::Task {
                ledger.unsaved.keep_share(number, rest.standing.count, record.value.count);
            }
            return self.store(kind, number, rest, None, stale_below);
        }
        // A reset, which gives 0, forgets the id's reports too.
        let stale_below = if stale_below == 0 { 0 } else { stale_below.max(record.stale_below()) };
        ledger.endings.remember(kind, record.id(), stale_below, now);
        table.remove(number);
        if kind == StateKind::Task {
            ledger.unsaved.set(number, None);
            ledger.texts.set(number, &Named::default());
        }
    }

    /// Takes up to so many tasks out of a live id and its gauges. No counter moves.
    pub(super) fn drop_tasks(&mut self, kind: StateKind, number: u32, tasks: u32, stale_below: Mark, now: Moment) {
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
            has_room: false,
            now,
        });
        self.keep_the_rest(kind, number, after.as_ref(), stale_below, now.real);
    }
}

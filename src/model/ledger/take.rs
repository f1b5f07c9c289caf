//! A report's way from its checks to its result, with the short cuts that most reports can take.

use super::apply::next_standing;
use super::report::{Checked, Origin, Report};
use super::standing::Standing;
use super::transition::{Event, Side, Transition};
use crate::base::clock::Time;
use crate::base::error::{Error, ErrorKind, Result, quoted};
use crate::model::Model;
use crate::model::amounts::ExactAmounts;
use crate::model::key::QueueKey;
use crate::model::moment::Moment;
use crate::model::names::{Phase, StateKind};

/// Most reports: those of a live id that leave its queue, count, amounts and texts as they are.
#[derive(Clone, Copy)]
struct Plain {
    number: u32,
    standing: Standing,
    /// The wait that it ends.
    wait: Option<u64>,
}

impl Model {
    /// If the state changed but something of the report was dropped or redirected, the result says what.
    #[inline(always)]
    pub fn report(&mut self, queue: QueueKey, report: &Report, now: Time) -> Result<Option<Error>> {
        self.try_report(queue, report, now).inspect_err(|_| self.see_refused(report))
    }

    /// A list shows that its id is still there even if its report is refused, so the list's sweep must not take it.
    #[cold]
    fn see_refused(&mut self, report: &Report) {
        if let Some(number) = self.find(report.kind, report.id).filter(|_| report.mark > 0) {
            let table = self.ledger.table_mut(report.kind);
            table.see(number, table.get(number).queue, self.latest_mark);
        }
    }

    #[inline(always)]
    fn try_report(&mut self, queue: QueueKey, report: &Report, now: Time) -> Result<Option<Error>> {
        let mut adjusted = None;
        let Some(mut checked) = self.check(queue, report, &mut adjusted)? else { return Ok(None) };
        let plain = self.plain_update(report, &checked, now);
        // A loop that reports all that it sees mostly changes nothing.
        if let Some(Plain { number, standing, .. }) = plain
            && standing == self.ledger.table(report.kind).get(number).value
        {
            let record = self.ledger.table_mut(report.kind).see(number, checked.queue, self.latest_mark);
            record.outdate_lists_below(checked.stale_below);
            return Ok(adjusted);
        }
        Ok(self.take(report, &mut checked, plain, now)?.or(adjusted))
    }

    #[inline(always)]
    fn plain_update(&self, report: &Report, checked: &Checked, now: Time) -> Option<Plain> {
        let Some(Origin::Itself(number)) = checked.origin else { return None };
        let record = self.ledger.table(report.kind).get(number);
        let is_an_event =
            checked.phase == Phase::Ended || report.kept || report.spared || report.restored_age.is_some();
        let is_alike =
            record.queue == checked.queue && record.value.count == checked.tasks && !checked.has_new_resources;
        let has_its_texts = || {
            self.ledger.texts.has(number, &checked.texts(report))
                && self.ledger.dimensions.has(number, &report.dimensions)
        };
        if is_an_event || !is_alike || checked.has_texts && !has_its_texts() {
            return None;
        }
        let (standing, wait) = next_standing(report, checked, Some(record.value), now);
        Some(Plain { number, standing, wait })
    }

    /// Whether `apply` would do more with a plain update than change where the id stands.
    #[inline(always)]
    fn has_side_effects(&self, task: u32, checked: &Checked) -> bool {
        let (texts, unsaved) = (&self.ledger.texts, &self.ledger.unsaved);
        let has_passing_text = || texts.stored.note.id_of(task).or(texts.stored.preemptor.id_of(task)).is_some();
        !checked.by.is_empty() || texts.is_used && has_passing_text() || unsaved.has(task)
    }

    /// What `apply` does with a plain update that has no side effects, at less cost.
    #[inline(always)]
    fn apply_plain(
        &mut self,
        report: &Report,
        checked: &Checked,
        Plain { number, standing, wait }: Plain,
        now: Moment,
    ) {
        let (kind, &Checked { phase, tasks, has_room, .. }) = (StateKind::Task, checked);
        let mut resources = ExactAmounts::default();
        resources.fill(self.ledger.tasks.get(number).amounts());
        let origin = self.side(kind, number, &resources.0);
        let after = Side { standing, ..origin };
        self.accumulate(&Transition {
            kind,
            number,
            origin: Some(origin),
            leaves_origin: true,
            after: Some(after),
            event: Some(Event { state: report.state, phase, tasks, growth: 0, wait, preemption: None }),
            has_room,
            now,
        });
        self.store(kind, number, &after, None, checked.stale_below);
    }

    #[inline(always)]
    fn take(
        &mut self,
        report: &Report,
        checked: &mut Checked,
        plain: Option<Plain>,
        now: Time,
    ) -> Result<Option<Error>> {
        if checked.phase == Phase::Ended && !matches!(checked.origin, Some(Origin::Itself(_))) {
            if self.may_be_live(report.id) {
                self.ledger.endings.remember(report.kind, report.id, checked.stale_below, now);
            }
            if checked.origin.is_none() {
                return if report.existing { Ok(None) } else { Err(unknown_ending(report)) };
            }
        }
        checked.has_room = self.admit_report(report, checked)?;
        let refused_status = self.count_status_of(report, checked, now).err();
        let is_quick = |plain: &Plain| report.kind == StateKind::Task && !self.has_side_effects(plain.number, checked);
        if let Some(plain) = plain.filter(is_quick) {
            self.apply_plain(report, checked, plain, self.clock.at(now));
            return Ok(refused_status);
        }
        let kept_all = self.apply(report, checked, self.clock.at(now));
        if checked.has_new_resources {
            self.note_used(checked.resources);
        }
        self.reported.note(report.state);
        self.reported.ledger_tasks |= report.kind == StateKind::Task;
        Ok(refused_status.or_else(|| (!kept_all).then(|| self.no_room("a detail of the report"))))
    }

    #[inline(always)]
    fn count_status_of(&mut self, report: &Report, checked: &Checked, now: Time) -> Result<()> {
        let is_there_already =
            |origin: Origin| self.ledger.tasks.get(origin.number()).value.state == report.state.index();
        if report.reason.is_empty() || report.restored_age.is_some() || checked.origin.is_some_and(is_there_already) {
            return Ok(());
        }
        self.add_status(report.state, [report.source, report.reason], checked.tasks.into(), now)
    }
}

#[cold]
fn unknown_ending(report: &Report) -> Error {
    let unknown = if report.kind == StateKind::App { ErrorKind::UnknownApp } else { ErrorKind::UnknownTask };
    unknown.because(format!("unknown {} {} cannot end", report.kind.noun(), quoted(report.id)))
}

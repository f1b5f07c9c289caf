//! Whether a report fits in `max_model_bytes`.

use super::report::{Checked, Origin, Report};
use super::standing::Activity;
use super::transition::Side;
use crate::base::error::Result;
use crate::model::Model;
use crate::model::amounts::{Amount, AmountList, ExactAmounts};
use crate::model::memory::{BYTES_PER_TYPE, Room};
use crate::model::names::{CauseId, Phase, StateId, StateKind};

/// Beside its id and its types: a record, three texts, and what a queue's first task adds to it.
const BYTES_PER_REPORT: usize = 2048;

impl Model {
    /// Refuses a report that needs room where there is none, and gives whether its details have room.
    #[inline(always)]
    pub(super) fn admit_report(&mut self, report: &Report, checked: &Checked) -> Result<bool> {
        let source = checked.origin.map(|origin| self.ledger.table(report.kind).get(origin.number()));
        let types = checked.resources.len().max(source.map_or(0, |source| source.amounts().len()));
        let bytes = BYTES_PER_REPORT + report.id.len() + types * BYTES_PER_TYPE;
        if checked.phase == Phase::Ended {
            return Ok(self.room_for(bytes) == Room::Enough);
        }
        self.admit_write(checked.queue, bytes, |model| model.needs_room(report, checked))
    }

    /// Whether it makes an id, lengthens a record, makes a gang's kind, or brings a type to a set or a row that lacks it.
    #[cold]
    fn needs_room(&self, report: &Report, checked: &Checked) -> bool {
        let Some(Origin::Itself(number)) = checked.origin else { return true };
        let record = self.ledger.table(report.kind).get(number);
        let amounts: AmountList =
            if checked.has_new_resources { checked.resources.into() } else { record.amounts().collect() };
        let set = match checked.phase {
            _ if amounts.len() > record.amounts().len() => return true,
            Phase::Waiting
                if (report.together || record.value.together())
                    && !self.has_kind(number, report, checked, &amounts) =>
            {
                return true;
            }
            Phase::Waiting => StateId::PENDING,
            Phase::Holding => checked.held_as,
            _ => return false,
        };
        let queue = self.tree.get(checked.queue);
        let rows_lack = || self.ledger.dimensions.lack(number, queue.key, &report.dimensions, checked.phase, &amounts);
        report.kind == StateKind::Task && (queue.own.sets.lacks(set, &amounts) || rows_lack())
    }

    /// Whether other tasks already wait as this one would.
    fn has_kind(&self, number: u32, report: &Report, checked: &Checked, amounts: &[Amount]) -> bool {
        let mut resources = ExactAmounts::default();
        resources.fill(amounts.iter().copied());
        let mut side = Side { queue: checked.queue, ..self.side(StateKind::Task, number, &resources.0) };
        let cause = checked.cause.or(side.standing.cause()).unwrap_or(CauseId::UNKNOWN);
        side.standing.activity = Activity::Waiting { cause };
        side.standing.flags = side.standing.flags.with(report.together, report.spread);
        self.ledger.kinds.of(&side, number).is_some()
    }
}

//! The tasks that wait for each cause, and their seconds.

use crate::base::number::Fixed;
use crate::model::ledger::transition::Side;
use crate::model::tree::Edit;

#[inline(always)]
pub fn gauges(side: &Side, tasks: i64, edit: &mut Edit) {
    if let Some(cause) = side.standing.cause() {
        edit.values.ledger_mut().causes.entry(cause).add(Fixed::ONE.times(tasks), edit.now);
    }
}

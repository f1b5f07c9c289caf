//! The tasks' part of the resource sets, and of what a queue holds.

use crate::model::ledger::transition::Side;
use crate::model::names::StateId;
use crate::model::tree::Edit;

#[inline(always)]
pub fn gauges(side: &Side, tasks: i64, edit: &mut Edit) {
    if let Some(set) = side.standing.held_as().or(side.standing.cause().map(|_| StateId::PENDING)) {
        edit.values.sets.add_of_tasks(set, side.times(tasks));
    }
    if side.standing.is_held() {
        for (resource, more) in side.times(tasks) {
            edit.hold(resource, more);
        }
    }
}

//! How many are in each state and have entered it, and the allocations and releases.

use crate::model::ledger::transition::{Event, Side};
use crate::model::names::{Phase, StateId, StateKind};
use crate::model::tree::Edit;

#[inline(always)]
fn raise(counter: &mut u64, more: impl Into<u64>) {
    *counter = counter.saturating_add(more.into());
}

/// Applications hold nothing.
#[inline(always)]
fn holds(kind: StateKind, side: &Side) -> bool {
    kind == StateKind::Task && side.standing.held_as().is_some()
}

#[inline(always)]
pub fn gauges(kind: StateKind, side: &Side, tasks: i64, edit: &mut Edit) {
    edit.values.count_mut(StateId::new(kind, side.standing.state)).ledger += tasks;
    if holds(kind, side) {
        edit.values.holding_tasks += tasks;
        edit.values.ledger_mut().has_held = true;
    }
}

#[inline(always)]
pub fn leave(kind: StateKind, origin: &Side, event: &Event, edit: &mut Edit) {
    let (values, change) = (&mut *edit.values, event.growth.unsigned_abs());
    if event.growth > 0 {
        raise(&mut values.count_mut(StateId::new(kind, origin.standing.state)).entered, change);
    }
    if holds(kind, origin) {
        raise(if event.growth > 0 { &mut values.allocations } else { &mut values.releases }, change);
        if event.phase != Phase::Holding {
            raise(&mut values.releases, event.tasks);
        }
    }
}

#[inline(always)]
pub fn enter(kind: StateKind, origin: Option<&Side>, event: &Event, edit: &mut Edit) {
    if origin.is_none_or(|origin| origin.standing.state != event.state.index()) {
        let count = edit.values.count_mut(event.state);
        raise(&mut count.entered, event.tasks);
        if event.phase == Phase::Ended {
            count.ledger = count.ledger.wrapping_add(event.tasks.into());
        }
    }
    if kind == StateKind::Task && event.phase == Phase::Holding && !origin.is_some_and(|origin| holds(kind, origin)) {
        raise(&mut edit.values.allocations, event.tasks);
    }
}

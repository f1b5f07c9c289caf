//! The waits that go on, those that have ended, and those that were given up.

use crate::base::clock::Time;
use crate::base::layout::Layout;
use crate::model::Model;
use crate::model::collections::Table;
use crate::model::ledger::standing::Standing;
use crate::model::ledger::transition::{Event, Side, Transition};
use crate::model::ledger::wait_order::{WaitKey, WaitOrder};
use crate::model::names::Phase;
use crate::model::tree::Edit;

/// The order of the waits, with the table that has their times.
pub struct Order<'a> {
    pub waits: &'a mut WaitOrder,
    pub tasks: &'a Table<Standing>,
}

#[inline(always)]
fn place(side: &Side) -> Option<(u32, Time)> {
    side.standing.cause().map(|_| (side.queue, side.standing.time))
}

#[inline(always)]
pub fn gauges(transition: &Transition, side: &Side, tasks: i64, edit: &mut Edit, order: &mut Order) {
    let Some((queue, since)) = place(side) else { return };
    if transition.before().and_then(place) == transition.after.as_ref().and_then(place) {
        return;
    }
    let (key, oldest) = (WaitKey { since, task: transition.number }, &mut edit.values.ledger_mut().waiting_since);
    if tasks > 0 {
        order.waits.insert(queue, key);
        *oldest = Some(oldest.map_or(since, |oldest| oldest.min(since)));
    } else {
        order.waits.remove(queue, key);
        if *oldest == Some(since) {
            *oldest = order.waits.iter(queue, |task| order.tasks.get(task).value.time).next().map(|first| first.since);
        }
    }
}

#[inline(always)]
pub fn leave(origin: &Side, event: &Event, edit: &mut Edit) {
    if event.phase == Phase::Ended && origin.standing.wait(edit.now.real).is_some() {
        let abandoned = &mut edit.values.ledger_mut().abandoned;
        *abandoned = abandoned.saturating_add(event.tasks.into());
    }
}

#[inline(always)]
pub fn enter(event: &Event, edit: &mut Edit, layout: &Layout) {
    if let Some(wait) = event.wait {
        edit.values.ledger_mut().waits.record(layout, wait, event.tasks.into());
    }
}

impl Model {
    pub(super) fn record_app_wait(&mut self, queue: u32, transition: &Transition) {
        if let Some(wait) = transition.event.and_then(|event| event.wait) {
            let (values, layout) = self.optional_histograms(queue);
            values.app_waits.record(layout, wait, 1);
        }
    }
}

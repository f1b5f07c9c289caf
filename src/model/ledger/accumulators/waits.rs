//! The waits that go on, those that have ended, and those that were given up.

use crate::base::clock::Time;
use crate::base::layout::Layout;
use crate::model::Model;
use crate::model::ledger::transition::{Event, Side, Transition};
use crate::model::names::Phase;
use crate::model::tree::Edit;
use std::collections::BTreeSet;
use std::ops::Bound;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
#[repr(Rust, packed(4))]
pub struct WaitKey {
    pub since: Time,
    pub task: u32,
}

/// By queue slot, the waiting tasks, the longest first.
#[derive(Default)]
pub struct WaitOrder(Vec<BTreeSet<WaitKey>>);

impl WaitOrder {
    /// The queue's first task, or the first after another.
    pub fn next(&self, queue: u32, after: Option<WaitKey>) -> Option<WaitKey> {
        let start = after.map_or(Bound::Unbounded, Bound::Excluded);
        self.0.get(queue as usize)?.range((start, Bound::Unbounded)).next().copied()
    }
}

#[inline(always)]
pub fn gauges(task: u32, side: &Side, tasks: i64, edit: &mut Edit, order: &mut WaitOrder) {
    if side.standing.cause().is_none() {
        return;
    }
    let (slot, since) = (edit.slot as usize, side.standing.time);
    if order.0.len() <= slot {
        order.0.resize_with(slot + 1, BTreeSet::new);
    }
    let (waiting, oldest) = (&mut order.0[slot], &mut edit.values.ledger_mut().waiting_since);
    if tasks > 0 {
        waiting.insert(WaitKey { since, task });
        *oldest = Some(oldest.map_or(since, |oldest| oldest.min(since)));
    } else {
        waiting.remove(&WaitKey { since, task });
        if *oldest == Some(since) {
            *oldest = waiting.first().map(|first| first.since);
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

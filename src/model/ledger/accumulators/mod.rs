//! What follows from a transition. Each file keeps one kind of figure.
//!
//! `gauges` is called with a negative number of tasks for the side that they leave, and with a positive one for
//! the side that they enter. `leave` counts in their old queue, and `enter` in their new one.

mod causes;
mod counts;
mod dimensions;
mod kinds;
mod preemption;
mod runs;
mod usage;
mod waits;

pub use dimensions::{DimensionValues, Dimensions, PhaseValues};
pub use kinds::{Gang, Kind, Kinds, merge_alike};

use super::transition::{Side, Transition};
use crate::base::layout::Layout;
use crate::model::Model;
use crate::model::names::StateKind;
use crate::model::tree::Edit;
use crate::model::values::LedgerValues;
use waits::Order;

#[inline(always)]
fn gauges(transition: &Transition, side: &Side, tasks: i64, edit: &mut Edit, order: &mut Order) {
    counts::gauges(transition.kind, side, tasks, edit);
    if transition.kind == StateKind::Task {
        usage::gauges(side, tasks, edit);
        causes::gauges(side, tasks, edit);
        waits::gauges(transition, side, tasks, edit, order);
    }
}

#[inline(always)]
fn leave(transition: &Transition, edit: &mut Edit, order: &mut Order) {
    if let Some(side) = transition.before() {
        gauges(transition, side, -i64::from(side.standing.count), edit, order);
    }
    if let Some((origin, event)) = transition.origin.as_ref().zip(transition.event.as_ref()) {
        counts::leave(transition.kind, origin, event, edit);
        if transition.kind == StateKind::Task {
            waits::leave(origin, event, edit);
            preemption::leave(event, edit);
        }
    }
}

/// Kept out of the usual case's code.
#[inline(never)]
fn leave_for_another_queue(transition: &Transition, edit: &mut Edit, order: &mut Order) {
    leave(transition, edit, order);
}

#[inline(always)]
fn enter(transition: &Transition, edit: &mut Edit, order: &mut Order, layout: &Layout) {
    if let Some(side) = &transition.after {
        gauges(transition, side, side.standing.count.into(), edit, order);
    }
    if let Some(event) = &transition.event {
        counts::enter(transition.kind, transition.origin.as_ref(), event, edit);
        if transition.kind == StateKind::Task {
            waits::enter(event, edit, layout);
        }
    }
}

impl Model {
    #[inline(always)]
    pub(super) fn accumulate(&mut self, transition: &Transition) {
        let old = transition.origin.as_ref().map(|origin| origin.queue);
        let Some(new) = transition.after.as_ref().map(|after| after.queue).or(old) else { return };
        let (order, now) =
            (&mut Order { waits: &mut self.ledger.wait_order, tasks: &self.ledger.tasks }, transition.now);
        if let Some(old) = old.filter(|&old| old != new) {
            self.tree.change(old, &self.names, now, |edit| leave_for_another_queue(transition, edit, order));
        }
        self.tree.change(new, &self.names, now, |edit| {
            if old == Some(new) {
                leave(transition, edit, order);
            }
            enter(transition, edit, order, &self.layout);
        });
        match transition.kind {
            StateKind::App => self.record_app_wait(new, transition),
            _ => {
                let most_kinds = self.most_kinds();
                self.ledger.kinds.accumulate(transition, &self.ledger.tasks, most_kinds);
                self.record_run(transition);
                self.count_pair(transition);
                self.ledger.dimensions.accumulate(transition, &self.names.dimensions, &self.layout);
            }
        }
    }

    /// Where a queue's runs and applications' waits are kept. Unless queues show them, only their top needs them.
    #[inline(always)]
    fn optional_histograms(&mut self, queue: u32) -> (&mut LedgerValues, &Layout) {
        let at_top = self.options.roll_up && !self.options.queue_histograms;
        let slot = if at_top { self.tree.get(queue).top } else { queue };
        (self.tree.get_mut(slot).own.ledger_mut(), &self.layout)
    }
}

//! The one way to write to a queue, so that the verdicts and the history's totals follow.

use super::Tree;
use super::judges::Pool;
use crate::base::number::Fixed;
use crate::model::amounts::Amount;
use crate::model::collections::Sparse;
use crate::model::moment::Moment;
use crate::model::names::{Names, ResourceId, StateId};
use crate::model::values::{Integrated, SetChange, Values};
use crate::model::verdicts::Asks;
use smallvec::SmallVec;

/// The two numbers that the history samples.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Running {
    pub apps: i64,
    pub containers: i64,
}

impl Running {
    #[inline(always)]
    pub(in crate::model) fn of(values: &Values) -> Running {
        Running { apps: values.count(StateId::APP_RUNNING).current(), containers: values.containers() }
    }

    #[inline(always)]
    fn shift(&mut self, before: Running, after: Running) {
        self.apps = self.apps.wrapping_sub(before.apps).wrapping_add(after.apps);
        self.containers = self.containers.wrapping_sub(before.containers).wrapping_add(after.containers);
    }
}

/// One queue, while it is being changed.
pub struct Edit<'a> {
    pub values: &'a mut Values,
    pub names: &'a Names,
    pub now: Moment,
    pool: &'a mut Option<Box<Pool>>,
    /// Nothing unless a judge above it needs to hear of what it holds.
    more_held: Option<&'a mut MoreHeld>,
}

type MoreHeld = SmallVec<[(ResourceId, Fixed); 6]>;

#[inline(always)]
fn hold(
    held: &mut Sparse<ResourceId, Integrated>,
    more_held: &mut Option<&mut MoreHeld>,
    (resource, more): (ResourceId, Fixed),
    now: Moment,
) {
    held.entry(resource).add(more, now);
    if let Some(more_held) = more_held.as_mut().filter(|_| more != Fixed::ZERO) {
        more_held.push((resource, more));
    }
}

impl Edit<'_> {
    #[inline(always)]
    pub fn hold(&mut self, resource: ResourceId, more: Fixed) {
        hold(&mut self.values.held, &mut self.more_held, (resource, more), self.now);
    }

    #[inline(always)]
    pub fn change_set(&mut self, state: StateId, how: SetChange, amounts: &[Amount]) {
        let (held, more_held, now) = (&mut self.values.held, &mut self.more_held, self.now);
        match state {
            StateId::ALLOCATED => self
                .values
                .sets
                .change(state, how, amounts, |resource, more| hold(held, more_held, (resource, more), now)),
            _ => self.values.sets.change(state, how, amounts, |_, _| {}),
        }
    }

    pub fn asks(&mut self) -> &mut Asks {
        &mut self.pool.get_or_insert_default().asks
    }
}

impl Tree {
    #[inline(always)]
    pub fn change(&mut self, slot: u32, names: &Names, now: Moment, change: impl FnOnce(&mut Edit)) {
        let offered = self.is_watched(slot).then(|| self.offer(slot, names));
        let (judging, mut more_held) = (&mut self.branches[slot as usize].judging, MoreHeld::new());
        let mut edit = Edit {
            values: &mut self.queues.get_mut(slot).own,
            names,
            now,
            more_held: (self.roll_up && judging.above.is_some()).then_some(&mut more_held),
            pool: &mut judging.pool,
        };
        let before = Running::of(edit.values);
        change(&mut edit);
        self.running.shift(before, Running::of(edit.values));
        if let Some(offered) = offered {
            self.settle(slot, offered, &more_held, names, now);
        }
    }
}

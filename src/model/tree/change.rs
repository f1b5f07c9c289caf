//! The one way to write to a queue, so that the history's totals follow and the next pass knows of it.

use super::Tree;
use crate::base::number::Fixed;
use crate::model::amounts::Amount;
use crate::model::moment::Moment;
use crate::model::names::{Names, ResourceId, StateId};
use crate::model::values::{SetChange, Values};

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
}

impl Edit<'_> {
    #[inline(always)]
    pub fn hold(&mut self, resource: ResourceId, more: Fixed) {
        self.values.held.entry(resource).add(more, self.now);
    }

    #[inline(always)]
    pub fn change_set(&mut self, state: StateId, how: SetChange, amounts: &[Amount]) {
        let (Values { sets, held, .. }, now) = (&mut *self.values, self.now);
        match state {
            StateId::ALLOCATED => {
                sets.change(state, how, amounts, |resource, more| held.entry(resource).add(more, now))
            }
            _ => sets.change(state, how, amounts, |_, _| {}),
        }
    }
}

impl Tree {
    #[inline(always)]
    pub fn change(&mut self, slot: u32, names: &Names, now: Moment, change: impl FnOnce(&mut Edit)) {
        let mut edit = Edit { values: &mut self.queues.get_mut(slot).own, names, now };
        let before = Running::of(edit.values);
        change(&mut edit);
        self.running.shift(before, Running::of(edit.values));
        self.changes += 1;
    }
}

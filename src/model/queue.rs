//! One queue, as a value that a snapshot shares until the next write copies it.

use super::states::{Names, StateId};
use super::values::Values;
use crate::base::clock::{Time, elapsed};
use crate::base::label::Label;
use std::sync::Arc;

/// Names one life of a queue: a later queue with the same path or slot has another key.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct QueueKey {
    /// The order of registration, which puts parents before their children.
    pub serial: u64,
    pub slot: u32,
}

impl QueueKey {
    pub const CLUSTER: QueueKey = QueueKey { serial: 0, slot: 0 };
}

#[derive(Clone, Debug)]
pub struct Queue {
    pub key: QueueKey,
    /// Only the cluster has none.
    pub parent: Option<QueueKey>,
    /// `queue="<path>"`; the cluster's path is empty.
    pub label: Arc<Label>,
    pub own: Values,
    /// What removed descendants had counted.
    pub(super) inherited: Option<Box<Values>>,
    pub(super) starved_nanos: u64,
    starved_since: Option<Time>,
}

impl Queue {
    pub(super) fn new(key: QueueKey, parent: Option<QueueKey>, path: &str) -> Queue {
        let label = Arc::new(Label::new("queue", path));
        Queue { key, parent, label, own: Values::default(), inherited: None, starved_nanos: 0, starved_since: None }
    }

    pub fn path(&self) -> &str {
        self.label.value()
    }

    pub fn has_inherited(&self) -> bool {
        self.inherited.is_some()
    }

    /// The queue's own values with what it inherited: the start of its subtree's sum.
    pub fn with_inherited(&self, names: &Names, now: Time) -> Values {
        let mut sum = self.own.clone();
        if let Some(inherited) = &self.inherited {
            sum.absorb(inherited, names, now);
        }
        sum
    }

    /// Adds the queue's own values, and what it inherited, to an ancestor's sum.
    pub fn add_to(&self, sum: &mut Values, names: &Names, now: Time) {
        [&self.own].into_iter().chain(self.inherited.as_deref()).for_each(|values| sum.absorb(values, names, now));
    }

    pub fn starved_since(&self) -> Option<Time> {
        self.starved_since
    }

    /// Nothing for a queue that has no guarantee and has never been starved.
    pub fn starved_nanos(&self, now: Time) -> Option<u64> {
        let nanos = self.starved_nanos + self.starved_since.map_or(0, |since| elapsed(since, now));
        (nanos > 0 || self.own.sets.in_force(StateId::GUARANTEED).next().is_some()).then_some(nanos)
    }

    pub(super) fn change(&mut self, now: Time, change: impl FnOnce(&mut Values)) {
        self.own.change(now, change);
        match (self.starved_since(), self.own.sets.is_starved()) {
            (None, true) => self.starved_since = Some(now),
            (Some(since), false) => {
                self.starved_nanos += elapsed(since, now);
                self.starved_since = None;
            }
            _ => {}
        }
    }
}

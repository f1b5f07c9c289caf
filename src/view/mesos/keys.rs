//! One flat map of keys, in which the first to ask for a key keeps it.

use crate::base::budget::Charge;
use crate::base::error::{Error, Result};
use crate::instruments::Kind;
use std::collections::BTreeMap;
use std::collections::btree_map::Entry;

#[derive(Clone, Copy)]
pub struct About<'a> {
    pub kind: Kind,
    pub help: &'a str,
}

pub struct Keys<'a> {
    values: BTreeMap<String, (About<'a>, Option<f64>)>,
    collisions: u64,
    charge: Charge,
    /// Why keys are missing.
    refusal: Option<Error>,
}

impl<'a> Keys<'a> {
    pub(super) fn new(charge: Charge) -> Self {
        Keys { values: BTreeMap::new(), collisions: 0, charge, refusal: None }
    }

    /// The keys, unless the budget of pages could not take them all.
    pub(super) fn finish(mut self) -> Result<Self> {
        self.refusal.take().map_or(Ok(self), Err)
    }

    /// A key without a value is not shown, but is taken all the same, so that it never changes its meaning.
    pub(super) fn add(&mut self, key: String, about: About<'a>, value: impl Into<Option<f64>>) {
        // The nodes of the tree may be half empty.
        let bytes = key.capacity() + 2 * size_of::<(String, About, Option<f64>)>();
        if self.refusal.is_none() {
            self.refusal = self.charge.grow(bytes, "the keys of the Mesos view").err();
        }
        if self.refusal.is_some() {
            return;
        }
        match self.values.entry(key) {
            Entry::Vacant(free) => {
                free.insert((about, value.into()));
            }
            Entry::Occupied(_) => self.collisions += 1,
        }
    }

    pub fn collisions(&self) -> u64 {
        self.collisions
    }

    /// In byte order.
    pub fn iter(&self) -> impl Iterator<Item = (&str, About<'a>, f64)> {
        self.values.iter().filter_map(|(key, &(about, value))| Some((key.as_str(), about, value?)))
    }
}

//! One flat map of keys, in which the first to ask for a key keeps it.

use crate::instruments::Kind;
use std::collections::BTreeMap;
use std::collections::btree_map::Entry;

#[derive(Clone, Copy)]
pub struct About<'a> {
    pub kind: Kind,
    pub help: &'a str,
}

#[derive(Default)]
pub struct Keys<'a> {
    values: BTreeMap<String, (About<'a>, Option<f64>)>,
    collisions: u64,
}

impl<'a> Keys<'a> {
    /// A key without a value is not shown, but is taken all the same, so that it never changes its meaning.
    pub(super) fn add(&mut self, key: String, about: About<'a>, value: impl Into<Option<f64>>) {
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

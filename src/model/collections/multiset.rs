//! Amounts that may repeat, and the least of them.

use crate::base::number::Fixed;
use std::collections::BTreeMap;
use std::collections::btree_map::Entry;

/// The least is kept apart, so that equal amounts, which are the rule, need no allocation.
#[derive(Default)]
pub struct Multiset {
    least: Fixed,
    /// 0 only if the multiset is empty.
    least_count: u32,
    greater: BTreeMap<Fixed, u32>,
}

impl Multiset {
    pub fn least(&self) -> Option<Fixed> {
        (self.least_count > 0).then_some(self.least)
    }

    /// A tree's nodes are about half full.
    pub fn bytes(&self) -> usize {
        size_of::<Multiset>() + self.greater.len() * 2 * size_of::<(Fixed, u32)>()
    }

    pub fn insert(&mut self, amount: Fixed) {
        match self.least() {
            Some(least) if amount > least => *self.greater.entry(amount).or_default() += 1,
            Some(least) if amount < least => {
                self.greater.insert(least, self.least_count);
                self.least = amount;
                self.least_count = 1;
            }
            _ => {
                self.least = amount;
                self.least_count += 1;
            }
        }
    }

    /// Takes out one copy of an amount that is there.
    pub fn remove(&mut self, amount: Fixed) {
        if amount == self.least {
            self.least_count -= 1;
            if self.least_count == 0 {
                (self.least, self.least_count) = self.greater.pop_first().unwrap_or_default();
            }
        } else if let Entry::Occupied(mut copies) = self.greater.entry(amount) {
            *copies.get_mut() -= 1;
            if *copies.get() == 0 {
                copies.remove();
            }
        }
    }
}

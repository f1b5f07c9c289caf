//! A queue's resource sets.

use super::bits::Bits;
use crate::base::number::Fixed;
use crate::model::amounts::Amount;
use crate::model::names::{Names, Phase, ResourceId, StateId, StateKind};
use std::ops::Range;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum SetChange {
    /// Types that are not given read 0.
    Replace,
    /// Types that are not given stay.
    Set,
    Add,
}

/// Most of a large tree's memory is these.
#[derive(Clone, Copy, Debug)]
pub struct Entry {
    /// The state's index in the top byte, then the resource.
    key: u32,
    /// The direct part and the ledger's together.
    amount: Fixed,
}

impl Entry {
    pub fn state(&self) -> StateId {
        StateId::new(StateKind::Set, (self.key >> 24) as u8)
    }

    pub fn resource(&self) -> ResourceId {
        ResourceId(self.key & 0xFF_FFFF)
    }

    /// `Fixed::UNLIMITED` for a `max` that has no limit.
    pub fn amount(&self) -> Fixed {
        self.amount
    }

    pub fn is_unlimited(&self) -> bool {
        self.amount == Fixed::UNLIMITED
    }
}

fn key(state: StateId, resource: ResourceId) -> u32 {
    u32::from(state.index()) << 24 | resource.0
}

/// All of a queue's sets in one vector, in order of state and type: small, and quick to copy.
///
/// A type stays once it has had an amount, so that its series does not vanish. No report
/// visits those that it does not change.
#[derive(Clone, Debug, Default)]
pub struct ResourceSets {
    entries: Vec<Entry>,
    /// Which entries have a direct part now. That tells a limit of 0 from one that is gone.
    given: Bits,
    /// The ledger's part of each entry, as far as the last one that a task has counted in.
    of_tasks: Vec<Fixed>,
}

/// Reads a setting's types, each once and in rising order. Each search starts where the last one ended.
pub struct Setting<'a> {
    sets: &'a ResourceSets,
    state: StateId,
    next: usize,
}

impl Setting<'_> {
    /// Nothing where it is not in force.
    #[inline(always)]
    pub fn get(&mut self, resource: ResourceId) -> Option<Fixed> {
        let (sets, key) = (self.sets, key(self.state, resource));
        let index = sets.search(self.next, key);
        let found = sets.entries.get(index).filter(|entry| entry.key == key);
        self.next = index + usize::from(found.is_some());
        found.filter(|_| sets.is_in_force(index)).map(Entry::amount)
    }
}

impl ResourceSets {
    pub fn entries(&self) -> &[Entry] {
        &self.entries
    }

    /// The first index from `from` on whose key is not below `key`. It is mostly near, and a scan lets the
    /// processor fetch ahead, where a binary search would wait for each cache line in turn.
    #[inline(always)]
    fn search(&self, from: usize, key: u32) -> usize {
        const SHORT: usize = 32;
        let rest = &self.entries[from..];
        from + match rest {
            [first, ..] if first.key >= key => 0,
            [.., last] if last.key < key => rest.len(),
            _ if rest.len() <= SHORT => rest.iter().take_while(|entry| entry.key < key).count(),
            _ => rest.partition_point(|entry| entry.key < key),
        }
    }

    #[inline(always)]
    fn start(&self, state: StateId) -> usize {
        self.search(0, key(state, ResourceId(0)))
    }

    #[inline(always)]
    fn end(&self, state: StateId, from: usize) -> usize {
        state.index().checked_add(1).map_or(self.entries.len(), |next| self.search(from, u32::from(next) << 24))
    }

    #[inline(always)]
    fn range(&self, state: StateId) -> Range<usize> {
        let start = self.start(state);
        start..self.end(state, start)
    }

    #[inline(always)]
    pub fn of(&self, state: StateId) -> &[Entry] {
        &self.entries[self.range(state)]
    }

    fn find(&self, state: StateId, resource: ResourceId) -> Option<usize> {
        let index = self.search(0, key(state, resource));
        self.entries.get(index).is_some_and(|entry| entry.key == key(state, resource)).then_some(index)
    }

    /// 0 for a type that the set lacks.
    pub fn amount(&self, state: StateId, resource: ResourceId) -> Fixed {
        self.find(state, resource).map_or(Fixed::ZERO, |index| self.entries[index].amount)
    }

    /// Whether some of these types have never been in the set.
    pub fn lacks(&self, state: StateId, amounts: &[Amount]) -> bool {
        amounts.iter().any(|amount| self.find(state, amount.resource).is_none())
    }

    /// An entry's amount as a reader gets it. A type that has left a `max` has no limit, where 0 would bar it.
    #[inline(always)]
    pub fn shown_at(&self, index: usize) -> Fixed {
        let entry = &self.entries[index];
        if entry.state() == StateId::MAX && !self.given.get(index) { Fixed::UNLIMITED } else { entry.amount }
    }

    /// As `amount`, as a reader gets it.
    pub fn shown(&self, state: StateId, resource: ResourceId) -> Fixed {
        self.find(state, resource).map_or(Fixed::ZERO, |index| self.shown_at(index))
    }

    #[inline(always)]
    fn is_in_force(&self, index: usize) -> bool {
        self.given.get(index) && self.entries[index].amount >= Fixed::ZERO && !self.entries[index].is_unlimited()
    }

    #[inline(always)]
    pub fn setting(&self, state: StateId) -> Setting<'_> {
        Setting { sets: self, state, next: 0 }
    }

    #[inline(always)]
    fn given_in(&self, state: StateId) -> impl Iterator<Item = usize> {
        let Range { start, end } = self.range(state);
        let first = self.given.first_raised(start..end);
        std::iter::successors(first, move |index| self.given.first_raised(index + 1..end))
    }

    /// Whether the set has any direct part, in force or not.
    #[inline(always)]
    pub fn is_given(&self, state: StateId) -> bool {
        self.given_in(state).next().is_some()
    }

    /// One type of a setting, if it is in force. For one type, halving is quicker than a `Setting`.
    #[inline(always)]
    pub fn limit(&self, state: StateId, resource: ResourceId) -> Option<Fixed> {
        let index = self.entries.binary_search_by_key(&key(state, resource), |entry| entry.key).ok()?;
        self.is_in_force(index).then(|| self.entries[index].amount)
    }

    /// The types of a setting that are neither negative nor unlimited.
    #[inline(always)]
    pub fn in_force(&self, state: StateId) -> impl Iterator<Item = &Entry> {
        self.given_in(state).filter(|&index| self.is_in_force(index)).map(|index| &self.entries[index])
    }

    /// The direct part of a set.
    #[inline(always)]
    pub fn direct(&self, state: StateId) -> impl Iterator<Item = (ResourceId, Fixed)> {
        self.given_in(state).map(|index| (self.entries[index].resource(), self.direct_at(index)))
    }

    #[inline(always)]
    fn of_tasks(&self, index: usize) -> Fixed {
        self.of_tasks.get(index).copied().unwrap_or_default()
    }

    #[inline(always)]
    fn direct_at(&self, index: usize) -> Fixed {
        self.entries[index].amount + -self.of_tasks(index)
    }

    /// The index of the entry for `key`, made if need be. No entry before `from` is the one.
    #[inline(always)]
    fn seek(&mut self, from: usize, key: u32) -> usize {
        let index = self.search(from, key);
        if self.entries.get(index).is_none_or(|entry| entry.key != key) {
            self.insert(index, key);
        }
        index
    }

    #[cold]
    fn insert(&mut self, index: usize, key: u32) {
        if self.entries.len() == self.entries.capacity() {
            // Doubling would leave a third of a large tree's memory unused.
            self.entries.reserve_exact(4.max(self.entries.len() / 4));
        }
        self.entries.insert(index, Entry { key, amount: Fixed::ZERO });
        self.given.insert(index, self.entries.len());
        if index < self.of_tasks.len() {
            self.of_tasks.insert(index, Fixed::ZERO);
        }
    }

    /// Gives how much the direct part rose.
    #[inline(always)]
    fn set_direct(&mut self, index: usize, direct: Option<Fixed>) -> Fixed {
        let rise = direct.unwrap_or_default() + -self.direct_at(index);
        self.entries[index].amount += rise;
        self.given.set(index, direct.is_some());
        rise
    }

    /// Changes the direct part of a set, and tells `changed` how much each type rose.
    #[inline(always)]
    pub(in crate::model) fn change(
        &mut self,
        state: StateId,
        how: SetChange,
        amounts: &[Amount],
        mut changed: impl FnMut(ResourceId, Fixed),
    ) {
        let mut next = self.start(state);
        for amount in amounts {
            let index = self.seek(next, key(state, amount.resource));
            if how == SetChange::Replace {
                self.drop_given(next..index, &mut changed);
            }
            let base = if how == SetChange::Add { self.direct_at(index) } else { Fixed::ZERO };
            let sum = if amount.given > Fixed::LARGEST_GIVEN { Fixed::UNLIMITED } else { base + amount.fixed() };
            let is_unlimited = state == StateId::MAX && sum.max(base) > Fixed::nearest(Fixed::LARGEST_GIVEN);
            let direct = if is_unlimited { Fixed::UNLIMITED } else { sum };
            changed(amount.resource, self.set_direct(index, Some(direct)));
            next = index + 1;
        }
        if how == SetChange::Replace {
            self.drop_given(next..self.end(state, next), &mut changed);
        }
    }

    #[inline(always)]
    fn drop_given(&mut self, range: Range<usize>, changed: &mut impl FnMut(ResourceId, Fixed)) {
        let mut next = range.start;
        while let Some(index) = self.given.first_raised(next..range.end) {
            changed(self.entries[index].resource(), self.set_direct(index, None));
            next = index + 1;
        }
    }

    /// Adds to the ledger's part of a set. The types come in rising order.
    #[inline(always)]
    pub(in crate::model) fn add_of_tasks(&mut self, state: StateId, more: impl Iterator<Item = (ResourceId, Fixed)>) {
        let mut next = 0;
        for (resource, more) in more {
            let index = self.seek(next, key(state, resource));
            if self.of_tasks.len() <= index {
                self.of_tasks.resize(index + 1, Fixed::ZERO);
            }
            self.of_tasks[index] += more;
            self.entries[index].amount += more;
            next = index + 1;
        }
    }

    /// Drops every entry that neither a task nor a kept set needs, and the direct part of the others.
    pub(in crate::model) fn clear(&mut self, keep: impl Fn(StateId) -> bool) {
        let old = std::mem::take(self);
        for (index, entry) in old.entries.iter().enumerate() {
            if keep(entry.state()) {
                let kept = self.seek(self.entries.len(), entry.key);
                self.set_direct(kept, old.given.get(index).then_some(entry.amount));
            } else if old.of_tasks(index) != Fixed::ZERO {
                self.add_of_tasks(entry.state(), [(entry.resource(), old.of_tasks(index))].into_iter());
            }
        }
    }

    /// Adds a child's usage to a sum, whose parts are never told apart. Its settings stay its own.
    pub(super) fn absorb(&mut self, child: &ResourceSets, names: &Names) {
        let mut next = 0;
        for entry in child.entries.iter().filter(|entry| names.known(entry.state()).phase == Phase::Usage) {
            let index = self.seek(next, entry.key);
            self.entries[index].amount += entry.amount;
            next = index + 1;
        }
    }

    pub(super) fn bytes(&self) -> usize {
        self.entries.capacity() * size_of::<Entry>() + self.of_tasks.capacity() * size_of::<Fixed>()
    }
}

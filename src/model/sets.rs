//! A queue's resource sets.

use super::states::{Names, Phase, ResourceId, StateId, StateKind};
use crate::error::{Result, ensure};
use crate::number::Fixed;
use smallvec::SmallVec;
use std::ops::Range;

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Amount {
    pub resource: ResourceId,
    pub amount: Fixed,
}

/// Amounts as a host gave them: finite, each type once, in order of type.
#[derive(Debug, Default)]
pub struct Amounts(SmallVec<[Amount; 8]>);

impl Amounts {
    pub fn new(given: impl Iterator<Item = (ResourceId, f64)>) -> Result<Amounts> {
        let mut amounts = SmallVec::<[Amount; 8]>::new();
        for (resource, amount) in given {
            amounts.push(Amount { resource, amount: Fixed::from_f64(amount)? });
        }
        amounts.sort_unstable_by_key(|amount| amount.resource);
        for pair in amounts.windows(2) {
            let id = pair[0].resource;
            ensure!(id != pair[1].resource, InvalidArgument, "resource id {} is in the set twice", id.0);
        }
        Ok(Amounts(amounts))
    }

    pub(super) fn checked(&self, names: &Names) -> Result<&[Amount]> {
        self.0.iter().try_for_each(|amount| names.check_resource(amount.resource))?;
        Ok(&self.0)
    }
}

#[derive(Clone, Copy, Debug)]
pub struct Entry {
    /// The state's index in the top byte, then the resource.
    key: u32,
    /// The host has replaced the set by one without this type.
    dropped: bool,
    direct: Fixed,
    ledger: Fixed,
}

impl Entry {
    pub fn state(&self) -> StateId {
        StateId::new(StateKind::Set, (self.key >> 24) as u8)
    }

    pub fn resource(&self) -> ResourceId {
        ResourceId(self.key & 0xFF_FFFF)
    }

    pub fn amount(&self) -> Fixed {
        self.direct + self.ledger
    }
}

fn key(state: StateId, resource: ResourceId) -> u32 {
    u32::from(state.index()) << 24 | resource.0
}

/// All of a queue's sets in one vector, in order of state and type: small, and quick to copy.
#[derive(Clone, Debug, Default)]
pub struct ResourceSets(Vec<Entry>);

impl ResourceSets {
    pub fn entries(&self) -> &[Entry] {
        &self.0
    }

    pub fn of(&self, state: StateId) -> &[Entry] {
        &self.0[self.range(state)]
    }

    fn range(&self, state: StateId) -> Range<usize> {
        let state = u32::from(state.index());
        let start = self.0.partition_point(|entry| entry.key >> 24 < state);
        start..start + self.0[start..].partition_point(|entry| entry.key >> 24 == state)
    }

    fn find(&self, state: StateId, resource: ResourceId) -> Option<&Entry> {
        self.0.binary_search_by_key(&key(state, resource), |entry| entry.key).ok().map(|place| &self.0[place])
    }

    /// 0 for a type that the set lacks.
    pub fn amount(&self, state: StateId, resource: ResourceId) -> Fixed {
        self.find(state, resource).map_or(Fixed::ZERO, Entry::amount)
    }

    /// The types that a setting has now, which tells a limit of 0 from one that is gone.
    pub fn in_force(&self, state: StateId) -> impl Iterator<Item = &Entry> {
        self.of(state).iter().filter(|entry| !entry.dropped)
    }

    /// Whether the queue waits for this guaranteed type while it holds less than the guarantee.
    pub fn is_short_of(&self, guarantee: &Entry) -> bool {
        self.amount(StateId::PENDING, guarantee.resource()) > Fixed::ZERO
            && self.amount(StateId::ALLOCATED, guarantee.resource()) < guarantee.amount()
    }

    pub(super) fn is_starved(&self) -> bool {
        self.in_force(StateId::GUARANTEED).any(|guarantee| self.is_short_of(guarantee))
    }

    /// The entry for `key`, made if need be. `next` is where to look first, and is left just after it.
    fn seek(&mut self, next: &mut usize, key: u32) -> &mut Entry {
        if self.0.get(*next).is_none_or(|entry| entry.key != key) {
            *next = self.0.binary_search_by_key(&key, |entry| entry.key).unwrap_or_else(|place| {
                if self.0.len() == self.0.capacity() {
                    // Doubling would leave a third of a large tree's memory unused.
                    self.0.reserve_exact(4.max(self.0.len() / 4));
                }
                self.0.insert(place, Entry { key, dropped: false, direct: Fixed::ZERO, ledger: Fixed::ZERO });
                place
            });
        }
        *next += 1;
        &mut self.0[*next - 1]
    }

    fn update(&mut self, state: StateId, amounts: &[Amount], change: impl Fn(&mut Entry, Fixed)) {
        let mut next = 0;
        for given in amounts {
            change(self.seek(&mut next, key(state, given.resource)), given.amount);
        }
    }

    pub(super) fn replace(&mut self, state: StateId, amounts: &[Amount]) {
        let range = self.range(state);
        for entry in &mut self.0[range] {
            (entry.direct, entry.dropped) = (Fixed::ZERO, true);
        }
        self.set(state, amounts);
    }

    pub(super) fn set(&mut self, state: StateId, amounts: &[Amount]) {
        self.update(state, amounts, |entry, amount| (entry.direct, entry.dropped) = (amount, false));
    }

    pub(super) fn add(&mut self, state: StateId, amounts: &[Amount]) {
        self.update(state, amounts, |entry, amount| (entry.direct, entry.dropped) = (entry.direct + amount, false));
    }

    pub(super) fn add_task(&mut self, state: StateId, amounts: &[Amount]) {
        self.update(state, amounts, |entry, amount| entry.ledger += amount);
    }

    pub(super) fn remove_task(&mut self, state: StateId, amounts: &[Amount]) {
        self.update(state, amounts, |entry, amount| entry.ledger += -amount);
    }

    /// Adds a child's usage. Its settings stay its own.
    pub(super) fn absorb(&mut self, child: &ResourceSets, names: &Names) {
        let mut next = 0;
        for entry in child.0.iter().filter(|entry| names.known(entry.state()).phase == Phase::Usage) {
            self.seek(&mut next, entry.key).ledger += entry.amount();
        }
    }
}

//! A queue's resource sets.

use super::amounts::Amount;
use super::states::{Names, Phase, ResourceId, StateId, StateKind};
use crate::base::number::Fixed;

/// Most of a large tree's memory is these.
#[derive(Clone, Copy, Debug)]
#[repr(Rust, packed)]
pub struct Entry {
    /// The state's index in the top byte, then the resource.
    key: u32,
    /// The host has replaced the set by one without this type.
    dropped: bool,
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

    pub fn amount(&self) -> Fixed {
        self.amount
    }

    fn add(&mut self, more: Fixed) {
        self.amount = self.amount() + more;
    }
}

fn key(state: StateId, resource: ResourceId) -> u32 {
    u32::from(state.index()) << 24 | resource.0
}

/// How many entries come before `key`. A short run is scanned, which lets the processor fetch ahead;
/// a binary search would wait for each cache line in turn.
#[inline(always)]
fn count_before(entries: &[Entry], key: u32) -> usize {
    const SHORT: usize = 32;
    match entries.len() {
        ..=SHORT => entries.iter().take_while(|entry| entry.key < key).count(),
        _ => entries.partition_point(|entry| entry.key < key),
    }
}

/// All of a queue's sets in one vector, in order of state and type: small, and quick to copy.
#[derive(Clone, Debug, Default)]
pub struct ResourceSets {
    entries: Vec<Entry>,
    /// The ledger's part of each entry, as far as the last one that a task has counted in.
    of_tasks: Vec<Fixed>,
}

impl ResourceSets {
    pub fn entries(&self) -> &[Entry] {
        &self.entries
    }

    #[inline(always)]
    fn start_of(&self, state: StateId) -> usize {
        count_before(&self.entries, key(state, ResourceId(0)))
    }

    #[inline(always)]
    pub fn of(&self, state: StateId) -> &[Entry] {
        let rest = &self.entries[self.start_of(state)..];
        &rest[..rest.iter().take_while(|entry| entry.state() == state).count()]
    }

    /// 0 for a type that the set lacks.
    pub fn amount(&self, state: StateId, resource: ResourceId) -> Fixed {
        self.amounts(state)(resource)
    }

    /// As `amount`, for types that are asked for once each, in rising order. Each search starts where the last one ended.
    #[inline(always)]
    pub fn amounts(&self, state: StateId) -> impl FnMut(ResourceId) -> Fixed {
        let mut rest = self.entries();
        move |resource| {
            let key = key(state, resource);
            if rest.first().is_some_and(|entry| entry.key < key) {
                rest = &rest[count_before(rest, key)..];
            }
            match rest {
                [entry, later @ ..] if entry.key == key => {
                    rest = later;
                    entry.amount
                }
                _ => Fixed::ZERO,
            }
        }
    }

    /// The types that a setting has now, which tells a limit of 0 from one that is gone.
    #[inline(always)]
    pub fn in_force(&self, state: StateId) -> impl Iterator<Item = &Entry> {
        self.of(state).iter().filter(|entry| !entry.dropped)
    }

    /// Whether the queue waits for this guaranteed type while it holds less than the guarantee.
    pub fn is_short_of(&self, guarantee: &Entry) -> bool {
        self.amount(StateId::ALLOCATED, guarantee.resource()) < guarantee.amount()
            && self.amount(StateId::PENDING, guarantee.resource()) > Fixed::ZERO
    }

    pub(super) fn is_starved(&self) -> bool {
        self.in_force(StateId::GUARANTEED).any(|guarantee| self.is_short_of(guarantee))
    }

    /// The place of the entry for `key`, made if need be. No entry before `from` is the one.
    #[inline(always)]
    fn seek(&mut self, from: usize, key: u32) -> usize {
        if self.entries.get(from).is_some_and(|entry| entry.key == key) {
            return from;
        }
        let place = from + count_before(&self.entries[from..], key);
        if self.entries.get(place).is_none_or(|entry| entry.key != key) {
            self.insert(place, key);
        }
        place
    }

    #[cold]
    fn insert(&mut self, place: usize, key: u32) {
        if self.entries.len() == self.entries.capacity() {
            // Doubling would leave a third of a large tree's memory unused.
            self.entries.reserve_exact(4.max(self.entries.len() / 4));
        }
        self.entries.insert(place, Entry { key, dropped: false, amount: Fixed::ZERO });
        if place < self.of_tasks.len() {
            self.of_tasks.insert(place, Fixed::ZERO);
        }
    }

    fn update(&mut self, state: StateId, amounts: &[Amount], change: impl Fn(&mut Self, usize, Fixed)) {
        let mut next = 0;
        for given in amounts {
            let place = self.seek(next, key(state, given.resource));
            change(self, place, given.fixed());
            next = place + 1;
        }
    }

    fn set_direct(&mut self, place: usize, direct: Fixed, dropped: bool) {
        let entry = &mut self.entries[place];
        (entry.amount, entry.dropped) = (direct + self.of_tasks.get(place).copied().unwrap_or_default(), dropped);
    }

    fn add_of_task(&mut self, place: usize, more: Fixed) {
        if self.of_tasks.len() <= place {
            self.of_tasks.resize(place + 1, Fixed::ZERO);
        }
        self.of_tasks[place] += more;
        self.entries[place].add(more);
    }

    pub(super) fn replace(&mut self, state: StateId, amounts: &[Amount]) {
        let (mut place, mut rest) = (self.start_of(state), amounts);
        while let Some(entry) = self.entries.get(place).filter(|entry| entry.state() == state) {
            match rest.split_first().filter(|(given, _)| given.resource == entry.resource()) {
                Some((given, later)) => {
                    self.set_direct(place, given.fixed(), false);
                    rest = later;
                }
                None => self.set_direct(place, Fixed::ZERO, true),
            }
            place += 1;
        }
        // What is left starts with a type that the set has never had.
        self.set(state, rest);
    }

    pub(super) fn set(&mut self, state: StateId, amounts: &[Amount]) {
        self.update(state, amounts, |sets, place, amount| sets.set_direct(place, amount, false));
    }

    pub(super) fn add(&mut self, state: StateId, amounts: &[Amount]) {
        self.update(state, amounts, |sets, place, amount| {
            sets.entries[place].add(amount);
            sets.entries[place].dropped = false;
        });
    }

    pub(super) fn add_task(&mut self, state: StateId, amounts: &[Amount]) {
        self.update(state, amounts, Self::add_of_task);
    }

    pub(super) fn remove_task(&mut self, state: StateId, amounts: &[Amount]) {
        self.update(state, amounts, |sets, place, amount| sets.add_of_task(place, -amount));
    }

    /// Adds a child's usage to a sum, whose parts are never told apart. Its settings stay its own.
    pub(super) fn absorb(&mut self, child: &ResourceSets, names: &Names) {
        let mut next = 0;
        for entry in child.entries.iter().filter(|entry| names.known(entry.state()).phase == Phase::Usage) {
            let place = self.seek(next, entry.key);
            self.entries[place].add(entry.amount);
            next = place + 1;
        }
    }
}

//! What is known about one queue, or about a sum of queues.

use super::integral::Integral;
use super::sets::ResourceSets;
use super::states::{Names, Phase, ResourceId, StateId, StateKind};
use super::waits::Waits;
use crate::base::clock::{Time, elapsed};

#[derive(Clone, Copy, Debug, Default)]
pub struct StateCount {
    pub(super) direct: i64,
    pub(super) ledger: i64,
    pub entered: u64,
}

impl StateCount {
    /// How many are in the state. For an ended state, how many have ended there since the last reset.
    pub fn current(self) -> i64 {
        self.direct.wrapping_add(self.ledger)
    }
}

/// Counters saturate, so that none falls. Gauges wrap, so that every move can be undone.
#[derive(Clone, Debug, Default)]
pub struct Values {
    pub sets: ResourceSets,
    tasks: Vec<StateCount>,
    apps: Vec<StateCount>,
    pub allocations: u64,
    pub releases: u64,
    /// Allocations less releases, of those that the host counted directly.
    pub(super) direct_containers: i64,
    pub(super) holding_tasks: i64,
    waits: Option<Box<Waits>>,
    pub(super) waiting_since: Option<Time>,
    /// In order of type, with one for each type in `allocated`.
    integrals: Vec<(ResourceId, Integral)>,
    integrated_until: Time,
}

impl Values {
    pub fn count(&self, state: StateId) -> StateCount {
        let counts = if state.is(StateKind::App) { &self.apps } else { &self.tasks };
        counts.get(usize::from(state.index())).copied().unwrap_or_default()
    }

    pub(super) fn count_mut(&mut self, state: StateId) -> &mut StateCount {
        let counts = if state.is(StateKind::App) { &mut self.apps } else { &mut self.tasks };
        let index = usize::from(state.index());
        if counts.len() <= index {
            counts.resize(index + 1, StateCount::default());
        }
        &mut counts[index]
    }

    /// The ledger's holding tasks, plus direct allocations, less direct releases.
    pub fn containers(&self) -> i64 {
        self.holding_tasks.wrapping_add(self.direct_containers)
    }

    pub fn waits(&self) -> &Waits {
        self.waits.as_deref().unwrap_or(&Waits::NONE)
    }

    pub(super) fn waits_mut(&mut self) -> &mut Waits {
        self.waits.get_or_insert_with(|| Box::new(Waits::NONE))
    }

    pub fn oldest_wait_nanos(&self, now: Time) -> u64 {
        self.waiting_since.map_or(0, |since| elapsed(since, now))
    }

    pub fn resource_seconds(&self, now: Time) -> impl Iterator<Item = (ResourceId, Integral)> {
        let nanos = elapsed(self.integrated_until, now);
        let mut allocated = self.sets.amounts(StateId::ALLOCATED);
        let so_far = self.integrals.iter();
        so_far.map(move |&(resource, so_far)| (resource, so_far.plus(Integral::of(allocated(resource), nanos))))
    }

    fn integral_mut(&mut self, resource: ResourceId) -> &mut Integral {
        let place = self.integrals.binary_search_by_key(&resource, |(id, _)| *id).unwrap_or_else(|place| {
            self.integrals.insert(place, (resource, Integral::default()));
            place
        });
        &mut self.integrals[place].1
    }

    /// Applies a change at `now`, having first credited the time that has passed to the old allocation.
    pub(super) fn change(&mut self, now: Time, change: impl FnOnce(&mut Values)) {
        let nanos = elapsed(std::mem::replace(&mut self.integrated_until, now), now);
        if nanos > 0 {
            let mut allocated = self.sets.amounts(StateId::ALLOCATED);
            for (resource, integral) in &mut self.integrals {
                *integral = integral.plus(Integral::of(allocated(*resource), nanos));
            }
        }
        let entries = self.sets.entries().len();
        change(self);
        if self.sets.entries().len() > entries {
            self.start_integrals();
        }
    }

    fn start_integrals(&mut self) {
        for place in 0..self.sets.of(StateId::ALLOCATED).len() {
            self.integral_mut(self.sets.of(StateId::ALLOCATED)[place].resource());
        }
    }

    /// Adds everything of `other` that is summed upward, as it stands at `now`.
    pub fn absorb(&mut self, other: &Values, names: &Names, now: Time) {
        self.change(now, |sum| sum.sets.absorb(&other.sets, names));
        for (resource, more) in other.resource_seconds(now) {
            let integral = self.integral_mut(resource);
            *integral = integral.plus(more);
        }
        for (counts, others) in [(&mut self.tasks, &other.tasks), (&mut self.apps, &other.apps)] {
            counts.resize(counts.len().max(others.len()), StateCount::default());
            for (count, more) in counts.iter_mut().zip(others) {
                count.ledger = count.ledger.wrapping_add(more.current());
                count.entered = count.entered.saturating_add(more.entered);
            }
        }
        self.allocations = self.allocations.saturating_add(other.allocations);
        self.releases = self.releases.saturating_add(other.releases);
        self.direct_containers = self.direct_containers.wrapping_add(other.direct_containers);
        self.holding_tasks += other.holding_tasks;
        if let Some(waits) = &other.waits {
            self.waits_mut().absorb(waits);
        }
        self.waiting_since = self.waiting_since.into_iter().chain(other.waiting_since).min();
    }

    /// Clears the sets and the state counts. With `keep_ended`, the counts of ended states stay.
    pub(super) fn clear_gauges(&mut self, keep_ended: Option<&Names>) {
        (self.sets, self.holding_tasks, self.waiting_since) = Default::default();
        for (kind, counts) in [(StateKind::Task, &mut self.tasks), (StateKind::App, &mut self.apps)] {
            for (index, count) in counts.iter_mut().enumerate() {
                if keep_ended.is_none_or(|names| names.states(kind)[index].phase != Phase::Ended) {
                    (count.direct, count.ledger) = (0, 0);
                }
            }
        }
    }
}

//! What is known about one queue, or about a sum of queues.

mod bits;
mod integral;
mod ledger;
mod sets;

pub use integral::{Integral, Integrated};
pub use ledger::LedgerValues;
pub use sets::{ResourceSets, SetChange};

use super::collections::Sparse;
use super::moment::Moment;
use super::names::{Names, Phase, ResourceId, StateId, StateKind};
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

#[cold]
fn lengthen(counts: &mut Box<[StateCount]>, len: usize) {
    *counts = counts.iter().copied().chain(std::iter::repeat(StateCount::default())).take(len).collect();
}

/// Counters saturate, so that none falls. Gauges wrap, so that every move can be undone.
#[derive(Clone, Debug, Default)]
pub struct Values {
    pub sets: ResourceSets,
    /// The direct `allocated` and every holding task that is not revocable, with their resource-seconds.
    pub held: Sparse<ResourceId, Integrated>,
    tasks: Box<[StateCount]>,
    apps: Box<[StateCount]>,
    pub allocations: u64,
    pub releases: u64,
    /// Allocations less releases, of those that the host counted directly.
    pub(super) direct_containers: i64,
    pub(super) holding_tasks: i64,
    ledger: Option<Box<LedgerValues>>,
}

impl Values {
    /// By the state's index, as far as the last one that has been counted.
    pub fn counts(&self, kind: StateKind) -> &[StateCount] {
        if kind == StateKind::App { &self.apps } else { &self.tasks }
    }

    #[inline(always)]
    pub fn count(&self, state: StateId) -> StateCount {
        let counts = if state.is(StateKind::App) { &self.apps } else { &self.tasks };
        counts.get(usize::from(state.index())).copied().unwrap_or_default()
    }

    #[inline(always)]
    pub(super) fn count_mut(&mut self, state: StateId) -> &mut StateCount {
        let counts = if state.is(StateKind::App) { &mut self.apps } else { &mut self.tasks };
        let index = usize::from(state.index());
        if counts.len() <= index {
            lengthen(counts, index + 1);
        }
        &mut counts[index]
    }

    /// The ledger's holding tasks, plus direct allocations, less direct releases.
    pub fn containers(&self) -> i64 {
        self.holding_tasks.wrapping_add(self.direct_containers)
    }

    #[inline(always)]
    pub fn ledger(&self) -> &LedgerValues {
        self.ledger.as_deref().unwrap_or(&ledger::NONE)
    }

    #[inline(always)]
    pub(super) fn ledger_mut(&mut self) -> &mut LedgerValues {
        self.ledger.get_or_insert_default()
    }

    pub fn oldest_wait_nanos(&self, now: Time) -> u64 {
        self.ledger().waiting_since.map_or(0, |since| elapsed(since, now))
    }

    /// Adds everything of `other` that is summed upward, as it stands at `now`.
    pub fn absorb(&mut self, other: &Values, names: &Names, now: Moment) {
        self.sets.absorb(&other.sets, names);
        self.held.absorb(&other.held, now);
        for (counts, others) in [(&mut self.tasks, &other.tasks), (&mut self.apps, &other.apps)] {
            if counts.len() < others.len() {
                lengthen(counts, others.len());
            }
            for (count, more) in counts.iter_mut().zip(others) {
                count.ledger = count.ledger.wrapping_add(more.current());
                count.entered = count.entered.saturating_add(more.entered);
            }
        }
        self.allocations = self.allocations.saturating_add(other.allocations);
        self.releases = self.releases.saturating_add(other.releases);
        self.direct_containers = self.direct_containers.wrapping_add(other.direct_containers);
        self.holding_tasks += other.holding_tasks;
        if let Some(ledger) = &other.ledger {
            self.ledger_mut().absorb(ledger, now);
        }
    }

    /// Zeroes the direct counts of the live states. With `ended`, also the counts of the ended ones.
    pub(super) fn clear_counts(&mut self, names: &Names, ended: bool) {
        self.direct_containers = 0;
        for (kind, counts) in [(StateKind::Task, &mut self.tasks), (StateKind::App, &mut self.apps)] {
            for (count, state) in counts.iter_mut().zip(names.states(kind)) {
                match state.phase {
                    Phase::Ended if ended => *count = StateCount { entered: count.entered, ..StateCount::default() },
                    Phase::Ended => {}
                    _ => count.direct = 0,
                }
            }
        }
    }

    /// Zeroes the counters and histograms, and gives what they were, with no gauges.
    pub(super) fn take_counters(&mut self, now: Moment) -> Values {
        let take_entered = |counts: &mut [StateCount]| {
            let entered = counts.iter_mut().map(|count| std::mem::take(&mut count.entered));
            entered.map(|entered| StateCount { entered, ..StateCount::default() }).collect()
        };
        Values {
            held: self.held.take_integrals(now),
            tasks: take_entered(&mut self.tasks),
            apps: take_entered(&mut self.apps),
            allocations: std::mem::take(&mut self.allocations),
            releases: std::mem::take(&mut self.releases),
            ledger: self.ledger.as_mut().map(|ledger| Box::new(ledger.take_counters(now))),
            ..Values::default()
        }
    }

    /// About how much memory a copy takes.
    pub fn bytes(&self) -> usize {
        let counts = (self.tasks.len() + self.apps.len()) * size_of::<StateCount>();
        let ledger = self.ledger.as_deref().map_or(0, LedgerValues::bytes);
        size_of::<Values>() + self.sets.bytes() + self.held.bytes() + counts + ledger
    }
}

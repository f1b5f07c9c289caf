//! What only the ledger can tell about a queue: its waits, runs and preemptions.

use super::integral::{Integral, Integrated};
use crate::base::clock::Time;
use crate::base::distribution::Distribution;
use crate::model::collections::Sparse;
use crate::model::moment::Moment;
use crate::model::names::{CauseId, ResourceId};
use crate::model::verdicts::Obstacle;

#[derive(Clone, Debug, Default)]
pub struct LedgerValues {
    /// Where the longest wait began, had it never been paused.
    pub waiting_since: Option<Time>,
    /// The waiting tasks.
    pub causes: Sparse<CauseId, Integrated>,
    /// The same tasks, as the latest pass found them.
    pub obstacles: Sparse<Obstacle, Integrated>,
    pub waits: Distribution,
    pub app_waits: Distribution,
    pub runs: Distribution,
    pub abandoned: u64,
    /// Whether a task has held resources here, and so could be preempted.
    pub has_held: bool,
    pub preempted: u64,
    pub lost: Sparse<ResourceId, Integral>,
}

pub(super) static NONE: LedgerValues = LedgerValues {
    waiting_since: None,
    causes: Sparse::EMPTY,
    obstacles: Sparse::EMPTY,
    waits: Distribution::EMPTY,
    app_waits: Distribution::EMPTY,
    runs: Distribution::EMPTY,
    abandoned: 0,
    has_held: false,
    preempted: 0,
    lost: Sparse::EMPTY,
};

impl LedgerValues {
    pub(super) fn absorb(&mut self, other: &LedgerValues, now: Moment) {
        self.waiting_since = self.waiting_since.into_iter().chain(other.waiting_since).min();
        self.causes.absorb(&other.causes, now);
        self.obstacles.absorb(&other.obstacles, now);
        self.waits.absorb(&other.waits);
        self.app_waits.absorb(&other.app_waits);
        self.runs.absorb(&other.runs);
        self.abandoned = self.abandoned.saturating_add(other.abandoned);
        self.has_held |= other.has_held;
        self.preempted = self.preempted.saturating_add(other.preempted);
        for (resource, more) in other.lost.iter() {
            let lost = self.lost.entry(resource);
            *lost = lost.plus(*more);
        }
    }

    pub(super) fn take_counters(&mut self, now: Moment) -> LedgerValues {
        let (counted_causes, counted_obstacles) = (self.causes.take_integrals(now), self.obstacles.take_integrals(now));
        let gauges = LedgerValues {
            waiting_since: self.waiting_since.take(),
            causes: std::mem::replace(&mut self.causes, counted_causes),
            obstacles: std::mem::replace(&mut self.obstacles, counted_obstacles),
            has_held: self.has_held,
            ..LedgerValues::default()
        };
        std::mem::replace(self, gauges)
    }

    pub(super) fn bytes(&self) -> usize {
        let histograms = [&self.waits, &self.app_waits, &self.runs].map(Distribution::bytes);
        size_of::<LedgerValues>()
            + self.causes.bytes()
            + self.obstacles.bytes()
            + self.lost.bytes()
            + histograms.iter().sum::<usize>()
    }
}

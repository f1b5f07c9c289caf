//! Removing and resetting series. All of it runs under `bulk`, so a page sees it whole.
//!
//! With roll-up, a sum that includes other series never falls: some queue inherits the counts that go.

use super::opening::check_queue;
use super::store::Discarded;
use super::store::key::{self, QueueSerial};
use super::{Bulk, Registry, Series, series};
use crate::base::error::{Result, ensure, quoted};
use crate::base::label::Label;
use crate::instruments::{BuiltIn, Family, Kind, Owner};
use crate::model::QueueKey;
use hashbrown::HashSet;
use std::sync::atomic::Ordering::Relaxed;

/// Says which queue inherits the counts of one queue's series.
#[derive(Default)]
struct Keepers {
    parent: Option<QueueSerial>,
    /// The label values that a descendant has too. The queue goes on showing a sum for these, so it keeps their counts.
    summed_here: HashSet<Box<[u8]>>,
}

impl Keepers {
    fn of(&self, key: &[u8]) -> Option<QueueSerial> {
        if self.summed_here.contains(key::values_of(key)) { Some(key::queue_of(key)) } else { self.parent }
    }
}

fn belongs_to_queues(family: &Family) -> bool {
    family.declared.owner != Owner::Registry
}

fn sorted_serials(queues: &[QueueKey]) -> Vec<QueueSerial> {
    let mut serials: Vec<_> = queues.iter().map(|queue| queue.serial).collect();
    serials.sort_unstable();
    serials
}

impl Registry {
    fn inherits_counts(&self, family: &Family) -> bool {
        self.options.roll_up && family.declared.owner == Owner::SummedQueue && family.kind() != Kind::Gauge
    }

    /// The serials of a queue and its descendants, in order.
    pub(super) fn subtree_serials(&self, queue: QueueKey) -> Result<Vec<QueueSerial>> {
        let queues = self.subtree(queue)?;
        let mut serials: Vec<_> = queues.iter().map(|queue| queue.key.serial).collect();
        serials.sort_unstable();
        Ok(serials)
    }

    fn keepers(&self, family: &Family, queue: QueueKey, labels: &[Label]) -> Result<Keepers> {
        let mut keepers = Keepers::default();
        if self.inherits_counts(family) {
            keepers.parent = self.model()?.queue(queue)?.parent.map(|parent| parent.serial);
            let mut descendants = self.subtree_serials(queue)?;
            descendants.retain(|&serial| serial != { queue.serial });
            let below = self.matching_keys(family, Some(&descendants), labels)?;
            keepers.summed_here = below.iter().map(|key| key::values_of(key).into()).collect();
        }
        Ok(keepers)
    }

    /// Removes the series that have all of these labels, from one queue or from all.
    pub fn remove_series(&self, family: &Family, queue: Option<QueueKey>, labels: &[Label]) -> Result<()> {
        check_queue(family, queue)?;
        for name in labels.iter().map(Label::name) {
            let known = family.declared.labels.iter().any(|label| label == name);
            ensure!(known, InvalidArgument, "the family {} has no label {}", quoted(&family.name), quoted(name));
        }
        // Declared first, so that it is dropped after the lock.
        let mut discarded = Discarded::default();
        // The search needs `bulk` only where another removal could move counts to a key that it has passed.
        let early_bulk = self.inherits_counts(family).then(|| self.bulk.lock());
        let serial = queue.map(|queue| [queue.serial]);
        let keys = self.matching_keys(family, serial.as_ref().map(|serial| &serial[..]), labels)?;
        if keys.is_empty() {
            return Ok(());
        }
        let _bulk = early_bulk.unwrap_or_else(|| self.bulk.lock());
        let keepers = queue.map_or(Ok(Keepers::default()), |queue| self.keepers(family, queue, labels))?;
        self.change_each(family, &keys, |table, key| table.remove(key, keepers.of(key), &mut discarded))
    }

    /// Removes a series, unless it is gone or another has taken its place.
    pub fn remove_one(&self, series: &Series) {
        // Declared first, so that it is dropped after the locks.
        let mut discarded = Discarded::default();
        // Without counts to hand on it is a single step, which need not wait for other removals.
        let _bulk = self.inherits_counts(&series.family).then(|| self.bulk.lock());
        let Ok(keeper) = self.keeper_of(series) else { return };
        let Ok(mut store) = self.store_mut() else { return };
        let table = &mut store.tables[series.family.id];
        if table.series(&series.key).is_some_and(|present| std::ptr::eq(&**present, series)) {
            table.remove(&series.key, keeper, &mut discarded);
        }
    }

    fn keeper_of(&self, series: &Series) -> Result<Option<QueueSerial>> {
        let labels = self.store()?.tables[series.family.id].entry(&series.key).map(|entry| entry.labels.clone());
        Ok(self.keepers(&series.family, series.queue, &labels.ok_or_else(series::removed)?)?.of(&series.key))
    }

    /// Removes the series of queues that have left the model. `parent` inherits their counts.
    /// Drop the result after `bulk`, since that runs the host's callbacks.
    pub(super) fn remove_series_of(&self, _: &Bulk, queues: &[QueueKey], parent: QueueKey) -> Result<Discarded> {
        let serials = sorted_serials(queues);
        let mut discarded = Discarded::default();
        for family in self.families_in_use(belongs_to_queues)? {
            let keeper = self.inherits_counts(&family).then_some(parent.serial);
            let removed = self.matching_keys(&family, Some(&serials), &[]).and_then(|keys| {
                self.change_each(&family, &keys, |table, key| table.remove(key, keeper, &mut discarded))
            });
            // The registry has been closed, which removes the rest. `discarded` must still outlive `bulk`.
            if removed.is_err() {
                break;
            }
        }
        Ok(discarded)
    }

    /// Zeroes the counters and histograms of one queue.
    pub(super) fn reset_series_of(&self, _: &Bulk, queue: QueueKey) -> Result<()> {
        let now = self.wall_time();
        for family in self.families_in_use(|family| belongs_to_queues(family) && family.kind() != Kind::Gauge)? {
            let keys = self.matching_keys(&family, Some(&[queue.serial]), &[])?;
            if !keys.is_empty() {
                let keepers = self.keepers(&family, queue, &[])?;
                self.change_each(&family, &keys, |table, key| table.reset_counts(key, keepers.of(key), now))?;
            }
        }
        Ok(())
    }

    /// Zeroes the counters and histograms of queues that have been renamed. `heir`, their old parent, keeps the counts.
    pub(super) fn restart_series_of(&self, _: &Bulk, queues: &[QueueKey], heir: QueueKey) -> Result<()> {
        let (serials, now) = (sorted_serials(queues), self.wall_time());
        for family in self.families_in_use(|family| belongs_to_queues(family) && family.kind() != Kind::Gauge)? {
            let keeper = self.inherits_counts(&family).then_some(heir.serial);
            let keys = self.matching_keys(&family, Some(&serials), &[])?;
            self.change_each(&family, &keys, |table, key| table.reset_counts(key, keeper, now))?;
        }
        Ok(())
    }

    /// All of a registry's reset that is not the model's.
    pub(super) fn reset_all_series(&self, _: &Bulk, counters: bool) -> Result<()> {
        for built_in in [BuiltIn::Nodes, BuiltIn::Frameworks] {
            let family = self.store()?.built_in(built_in).clone();
            self.change_each(&family, &self.matching_keys(&family, None, &[])?, |table, key| table.reset_gauge(key))?;
        }
        if counters {
            let now = self.wall_time();
            for family in self.families_in_use(|family| family.kind() != Kind::Gauge)? {
                let keys = self.matching_keys(&family, None, &[])?;
                self.change_each(&family, &keys, |table, key| table.reset_counts(key, None, now))?;
            }
            self.health.reset_counters();
            self.counters_start_time.store(now, Relaxed);
        }
        Ok(())
    }
}

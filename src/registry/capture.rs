//! Reading many series at once. Only pointers are copied under a lock; the cells are read after it.

use super::store::Entry;
use super::store::key::{self, QueueSerial};
use super::{Registry, Series, series};
use crate::base::budget::Charge;
use crate::base::error::Result;
use crate::base::limit::Limit;
use crate::base::limits::Limits;
use crate::instruments::{Family, Kind, Pulled, Reading};
use crate::model::Capture;
use std::sync::Arc;
use std::sync::atomic::Ordering::Relaxed;
use std::time::Duration;

/// The longest that a request can make a page wait for pull gauges, unless the host's own timeout is longer.
/// Stopping an exporter waits for such a page.
const LONGEST_ASKED_TIMEOUT: Duration = Duration::from_secs(10);

pub struct FamilyCapture {
    pub family: Arc<Family>,
    /// In order of queue, then of labels.
    pub entries: Vec<(QueueSerial, Arc<Entry>)>,
}

/// The registry at one instant, before roll-up.
pub struct RegistryCapture {
    pub model: Capture,
    /// Every family, in the order of declaration. One that was not wanted has no entries.
    pub families: Vec<FamilyCapture>,
    pub pulled: Pulled,
    pub counters_start_time: i64,
    pub used: Limits,
}

impl Registry {
    /// Runs the pull gauges of the families that are `wanted`, and then captures them and the model.
    pub fn capture(
        &self,
        wanted: &dyn Fn(&Family) -> bool,
        pull_timeout: Duration,
        charge: &mut Charge,
    ) -> Result<RegistryCapture> {
        let pulled = self.pull(wanted, pull_timeout.min(self.options.pull_timeout.max(LONGEST_ASKED_TIMEOUT)))?;
        self.log_missing_ticker()?;
        self.free_spare_room();
        let (mut passes, bulk) = (self.passes.lock(), self.bulk.lock());
        let mut used = Limits::NONE;
        let mut model = self.change(|model, now| {
            model.note_use(&mut used);
            Ok(if model.changes() == passes.judged { model.capture(now) } else { self.capture_work(model, now) })
        })?;
        self.note_series_use(&mut used)?;
        let families: Vec<_> = self.store()?.tables.iter().map(|table| table.family.clone()).collect();
        let capture = |family: Arc<Family>| match wanted(&family) {
            true => self.capture_family(family, charge),
            false => Ok(FamilyCapture { family, entries: Vec::new() }),
        };
        let families = families.into_iter().map(capture).collect::<Result<_>>()?;
        let counters_start_time = self.counters_start_time.load(Relaxed);
        drop(bulk);
        self.judge(&mut passes, &mut model)?;
        model.loose = None;
        Ok(RegistryCapture { model, families, pulled, counters_start_time, used })
    }

    /// Its queues have the answers for just that state.
    pub fn capture_model(&self) -> Result<Capture> {
        let (mut passes, bulk) = (self.passes.lock(), self.bulk.lock());
        let mut capture = self.change(|model, now| Ok(self.capture_work(model, now)))?;
        drop(bulk);
        self.judge(&mut passes, &mut capture)?;
        Ok(capture)
    }

    /// Nothing if the model stays locked for so long, or is closed.
    pub fn capture_model_within(&self, patience: Duration) -> Option<Capture> {
        Some(self.model_within(patience)?.capture(self.clock.now()))
    }

    pub fn capture_family(&self, family: Arc<Family>, charge: &mut Charge) -> Result<FamilyCapture> {
        let expected = self.store()?.tables[family.id].len();
        charge.grow(size_of::<FamilyCapture>() + expected * size_of::<(QueueSerial, usize)>(), "the list of series")?;
        let mut entries = Vec::with_capacity(expected);
        self.visit(&family, &[], |key, entry| entries.push((key::queue_of(key), entry.clone())))?;
        Ok(FamilyCapture { family, entries })
    }

    pub fn note_series_use(&self, used: &mut Limits) -> Result<()> {
        self.usage.note(used);
        used.set(Limit::Families, self.store()?.tables.len() as u64);
        Ok(())
    }

    fn pull(&self, wanted: &dyn Fn(&Family) -> bool, timeout: Duration) -> Result<Pulled> {
        let mut gauges = Vec::new();
        for family in self.families_in_use(|family| family.kind() == Kind::Gauge)? {
            if wanted(&family) {
                gauges.extend(self.store()?.tables[family.id].pull_gauges().cloned());
            }
        }
        Ok(self.pull_pool.pull(gauges, timeout, &self.health))
    }

    /// The sum over the subtree of a series' queue, with what its queues inherited.
    pub(super) fn sum_subtree(&self, of: &Series) -> Result<Reading> {
        let bulk = self.bulk.lock();
        let mut entries = Vec::new();
        for queue in self.subtree_serials(of.queue)? {
            entries.extend(self.store()?.tables[of.family.id].entry(&key::in_queue(&of.key, queue)).cloned());
        }
        drop(bulk);
        let none_pulled = Pulled::default();
        Reading::sum(entries.iter().filter_map(|entry| entry.read(&none_pulled, false))).ok_or_else(series::removed)
    }

    pub(super) fn close_windows(&self) -> Result<()> {
        for family in self.families_in_use(|family| family.kind() == Kind::Histogram)? {
            let mut histograms = Vec::new();
            self.visit(&family, &[], |_, entry| histograms.extend(entry.series.clone()))?;
            histograms.into_iter().for_each(|series| series.close_window());
        }
        Ok(())
    }
}

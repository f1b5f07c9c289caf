//! The series of one family. Each call here deals with one of them, so none takes long.

use super::entry::Entry;
use super::key::{self, Key, QueueSerial};
use super::usage::Usage;
use crate::base::error::{Result, ensure, quoted};
use crate::base::label::Label;
use crate::instruments::{Family, Instrument, PullGauge, Reading};
use crate::model::QueueKey;
use crate::registry::{Registry, Series};
use std::collections::BTreeMap;
use std::ops::Bound;
use std::sync::Arc;

/// So many series of each built-in family count toward no limit, so that a host's family cannot crowd them out.
const RESERVED_SERIES: usize = 256;

/// Series that have left the registry. Drop it with no lock held: that releases their memory and their callbacks.
#[must_use]
#[derive(Default)]
pub struct Discarded(Vec<Arc<Series>>);

impl Drop for Discarded {
    fn drop(&mut self) {
        self.0.drain(..).for_each(Series::release);
    }
}

pub struct Table {
    pub family: Arc<Family>,
    entries: BTreeMap<Key, Arc<Entry>>,
    pull_gauges: BTreeMap<Key, Arc<PullGauge>>,
    reserved_series: usize,
    usage: Arc<Usage>,
}

impl Table {
    pub(super) fn new(family: Arc<Family>, usage: Arc<Usage>) -> Table {
        Table { family, entries: BTreeMap::new(), pull_gauges: BTreeMap::new(), reserved_series: 0, usage }
    }

    pub fn len(&self) -> usize {
        self.entries.len()
    }

    pub fn entry(&self, key: &[u8]) -> Option<&Arc<Entry>> {
        self.entries.get(key)
    }

    pub fn series(&self, key: &[u8]) -> Option<&Arc<Series>> {
        self.entry(key)?.series.as_ref()
    }

    pub fn entries_from(&self, start: Bound<&[u8]>) -> impl Iterator<Item = (&Key, &Arc<Entry>)> {
        self.entries.range::<[u8], _>((start, Bound::Unbounded))
    }

    pub fn pull_gauges(&self) -> impl Iterator<Item = &Arc<PullGauge>> {
        self.pull_gauges.values()
    }

    /// The series, if it exists. It is an error if either it or the one that is wanted is a pull gauge.
    pub fn shared(&self, key: &[u8], wants_pull_gauge: bool) -> Result<Option<&Arc<Series>>> {
        let Some(series) = self.series(key) else { return Ok(None) };
        let can_share = !wants_pull_gauge && series.pull_gauge().is_none();
        let name = &self.family.name;
        ensure!(can_share, Conflict, "a pull gauge cannot share its series in the family {}", quoted(name));
        Ok(Some(series))
    }

    /// Makes a series that does not exist yet.
    pub fn create(
        &mut self,
        registry: &Arc<Registry>,
        queue: QueueKey,
        values: &[&str],
        pull_gauge: Option<&Arc<PullGauge>>,
    ) -> Result<Arc<Series>> {
        let (family, limits) = (&self.family, &registry.options.limits);
        let key = Key::from(&key::probe(queue.serial, values)[..]);
        let labels = family.declared.labels.iter().zip(values).map(|(name, value)| Label::new(name, value)).collect();
        let empty = Entry::new(labels, registry.wall_time());
        let is_reserved = family.is_built_in() && self.reserved_series < RESERVED_SERIES;
        if !is_reserved {
            self.usage.series.admit(usize::from(!self.entries.contains_key(&key)), limits)?;
            self.usage.bytes.admit(empty.bytes() + family.series_bytes(), limits)?;
        }
        self.usage.pull_gauges.admit(usize::from(pull_gauge.is_some()), limits)?;
        let series = Series::new(registry, family, queue, key.clone(), pull_gauge, is_reserved)?;
        let entry = self.take(&key).map_or(empty, |(_, inheriting)| inheriting);
        self.put(key, entry.with_series(series.clone()));
        Ok(series)
    }

    /// The one way in. With `take`, it keeps the usage and the list of pull gauges true.
    fn put(&mut self, key: Key, entry: Entry) {
        if let Some(Instrument::Pull(gauge)) = entry.instrument() {
            self.pull_gauges.insert(key.clone(), gauge.clone());
            self.usage.pull_gauges.change(0, 1);
        }
        if entry.is_reserved() {
            self.reserved_series += 1;
        } else {
            self.usage.series.change(0, 1);
            self.usage.bytes.change(0, entry.bytes());
        }
        self.entries.insert(key, Arc::new(entry));
    }

    /// The one way out.
    fn take(&mut self, key: &[u8]) -> Option<(Key, Entry)> {
        let (key, entry) = self.entries.remove_entry(key)?;
        if self.pull_gauges.remove(&key).is_some() {
            self.usage.pull_gauges.change(1, 0);
        }
        if entry.is_reserved() {
            self.reserved_series -= 1;
        } else {
            self.usage.series.change(1, 0);
            self.usage.bytes.change(entry.bytes(), 0);
        }
        Some((key, Entry::unshare(entry)))
    }

    /// Removes a series. The queue `keeper` inherits its counts.
    pub fn remove(&mut self, key: &[u8], keeper: Option<QueueSerial>, discarded: &mut Discarded) {
        let Some((_, mut entry)) = self.take(key) else { return };
        let series = entry.series.take().inspect(|series| series.mark_removed());
        if let Some(keeper) = keeper {
            let counts = series.as_ref().and_then(|series| series.instrument.counts());
            self.inherit(key, keeper, entry, counts);
        }
        discarded.0.extend(series);
    }

    /// Zeroes a counter or a histogram. The queue `keeper`, which may be its own, inherits its counts.
    pub fn reset_counts(&mut self, key: &[u8], keeper: Option<QueueSerial>, wall_time: i64) {
        let Some((key, mut entry)) = self.take(key) else { return };
        let counts = entry.instrument().and_then(Instrument::take_counts);
        if let Some(series) = entry.series.take() {
            self.put(key.clone(), Entry::new(entry.labels.clone(), wall_time).with_series(series));
        }
        if let Some(keeper) = keeper {
            self.inherit(&key, keeper, entry, counts);
        }
    }

    pub fn reset_gauge(&mut self, key: &[u8]) {
        let Some((key, entry)) = self.take(key) else { return };
        if let Some(Instrument::Gauge(gauge)) = entry.instrument() {
            gauge.set(0.0);
        }
        self.put(key, entry);
    }

    /// Adds a series' counts, and what its entry had inherited, to a queue's entry, so that no sum falls.
    fn inherit(&mut self, key: &[u8], keeper: QueueSerial, from: Entry, counts: Option<Reading>) {
        let Some(counts) = Reading::sum(counts.into_iter().chain(from.inherited)) else { return };
        let key = key::in_queue(key, keeper);
        let (key, mut entry) =
            self.take(&key).unwrap_or_else(|| (key[..].into(), Entry::new(from.labels, from.start_time)));
        entry.start_time = entry.start_time.min(from.start_time);
        entry.inherited = Reading::sum(entry.inherited.take().into_iter().chain([counts]));
        self.put(key, entry);
    }

    /// Removes every series, however long that takes.
    pub(super) fn clear(&mut self, discarded: &mut Discarded) {
        while let Some(key) = self.entries.keys().next().cloned() {
            self.remove(&key, None, discarded);
        }
    }
}

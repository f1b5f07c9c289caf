//! Opening, reading and removing the series of a family.

use super::{Bulk, Registry};
use crate::base::error::{ErrorKind, Result, ensure, quoted};
use crate::base::label::Label;
use crate::instruments::{BuiltIn, Callback, Distribution, Family, Histogram, Instrument, Kind, Owner};
use crate::instruments::{PullGauge, Reading, SeriesKey};
use crate::model::QueueKey;
use std::sync::Arc;

/// Which of a histogram's recordings to read.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Span {
    Own,
    Subtree,
    LastWindow,
    OpenWindow,
}

/// Where an open series is. It is all that reading or removing one needs beside its instrument.
pub struct OpenSeries {
    pub registry: Arc<Registry>,
    family: Arc<Family>,
    queue: QueueKey,
    key: SeriesKey,
}

impl OpenSeries {
    /// The sum over the subtree of the series' queue. Nothing for a family without queues.
    pub fn subtree(&self) -> Result<Option<Reading>> {
        if self.family.declared.owner == Owner::Registry {
            return Ok(None);
        }
        let store = self.registry.store()?;
        let queues = self.registry.model()?.subtree(self.queue)?;
        let sum = store.sum(&self.family, &self.key, queues.iter().map(|queue| queue.key.serial));
        sum.map(Some).ok_or_else(|| ErrorKind::Gone.because("the series has been removed"))
    }

    pub fn distribution(&self, histogram: &Histogram, span: Span) -> Result<Distribution> {
        let windowed = matches!(span, Span::LastWindow | Span::OpenWindow);
        ensure!(
            !windowed || self.registry.options.window.is_some(),
            InvalidArgument,
            "windows are off in this registry"
        );
        Ok(match span {
            Span::LastWindow => histogram.last_window(),
            Span::OpenWindow => histogram.open_window(),
            Span::Own => histogram.read(),
            Span::Subtree => match self.subtree()? {
                Some(Reading::Histogram(sum)) => sum.total,
                _ => histogram.read(),
            },
        })
    }

    pub fn remove_pull_gauge(&self, gauge: &Arc<PullGauge>) {
        let discarded =
            self.registry.store_mut().map(|mut store| store.remove_pull_gauge(&self.family, &self.key, gauge));
        drop(discarded);
    }
}

fn check_queue(family: &Family, queue: Option<QueueKey>) -> Result<()> {
    let allowed = family.declared.owner != Owner::Registry || queue.is_none_or(|queue| queue == QueueKey::CLUSTER);
    ensure!(allowed, InvalidArgument, "the family {} does not belong to queues", quoted(&family.name));
    Ok(())
}

impl Registry {
    fn series_key(&self, queue: QueueKey, values: &[&str]) -> Result<SeriesKey> {
        values.iter().try_for_each(|value| self.options.limits.admit_text(value, "bytes in a label value"))?;
        Ok(SeriesKey::new(queue.serial, values))
    }

    /// No queue is the cluster.
    pub fn open(
        self: &Arc<Self>,
        family: &Arc<Family>,
        kind: Kind,
        queue: Option<QueueKey>,
        values: &[&str],
    ) -> Result<(Instrument, OpenSeries)> {
        self.open_with(family, kind, queue, values, None)
    }

    pub fn open_pull_gauge(
        self: &Arc<Self>,
        family: &Arc<Family>,
        queue: Option<QueueKey>,
        values: &[&str],
        callback: Callback,
    ) -> Result<(Arc<PullGauge>, OpenSeries)> {
        let gauge = Arc::new(PullGauge::new(callback));
        let (_, series) = self.open_with(family, Kind::Gauge, queue, values, Some(&gauge))?;
        Ok((gauge, series))
    }

    fn open_with(
        self: &Arc<Self>,
        family: &Arc<Family>,
        kind: Kind,
        queue: Option<QueueKey>,
        values: &[&str],
        pull: Option<&Arc<PullGauge>>,
    ) -> Result<(Instrument, OpenSeries)> {
        let is = family.kind();
        ensure!(is == kind, InvalidArgument, "the family {} is a {is:?}, not a {kind:?}", quoted(&family.name));
        check_queue(family, queue)?;
        let queue = queue.unwrap_or(QueueKey::CLUSTER);
        let key = self.series_key(queue, values)?;
        let mut store = self.store_mut()?;
        let is_live = self.model()?.queue(queue).is_ok();
        // A queue can be removed at any time, so opening a series in one gives an orphan, not an error.
        let instrument = if is_live { store.open(family, &key, values, pull)? } else { Instrument::new(family) };
        Ok((instrument, OpenSeries { registry: self.clone(), family: family.clone(), queue, key }))
    }

    /// Uses a series of a built-in family by its label, for hosts that keep no handle.
    pub fn write_built_in(&self, built_in: BuiltIn, values: &[&str], number: u64) -> Result<()> {
        ensure!(number <= crate::instruments::MAX_VALUE, InvalidNumber, "{number} is negative or beyond 2^63");
        self.with_built_in(built_in, values, |instrument| {
            match instrument {
                Instrument::Counter(counter) => counter.add(number),
                Instrument::Gauge(gauge) => gauge.set(number as f64),
                Instrument::Histogram(histogram) => histogram.record(number),
                Instrument::Pull(_) => {
                    return Err(ErrorKind::Conflict.because("a pull gauge gives this series its value"));
                }
            }
            Ok(())
        })
    }

    fn with_built_in(
        &self,
        built_in: BuiltIn,
        values: &[&str],
        write: impl FnOnce(&Instrument) -> Result<()>,
    ) -> Result<()> {
        let key = self.series_key(QueueKey::CLUSTER, values)?;
        let store = self.store()?;
        if let Some(instrument) = store.get(store.built_in(built_in), &key) {
            return write(instrument);
        }
        drop(store);
        let mut store = self.store_mut()?;
        let family = store.built_in(built_in).clone();
        write(&store.open(&family, &key, values, None)?)
    }

    /// The queue that keeps the counts of a child that goes, if any does.
    fn keeper(&self, parent: Option<QueueKey>) -> Option<crate::instruments::QueueSerial> {
        parent.filter(|_| self.options.roll_up).map(|parent| parent.serial)
    }

    /// Removes the series of queues that have left the model. `parent` keeps their counts.
    /// Drop the result after `bulk`, since that runs the host's callbacks.
    pub(super) fn remove_series_of(
        &self,
        _: &Bulk,
        queues: &[QueueKey],
        parent: QueueKey,
    ) -> Result<impl Sized + use<>> {
        let queues = queues.iter().map(|queue| queue.serial).collect();
        Ok(self.store_mut()?.remove_queues(queues, self.keeper(Some(parent))))
    }

    /// Zeroes the counters and histograms of one queue.
    pub(super) fn reset_series_of(&self, _: &Bulk, queue: QueueKey) -> Result<()> {
        let parent = self.model()?.queue(queue)?.parent;
        self.store_mut()?.reset_counts(Some(queue.serial), self.keeper(parent));
        Ok(())
    }

    /// All of a registry's reset that is not the model's.
    pub(super) fn reset_all_series(&self, _: &Bulk, counters: bool) -> Result<()> {
        let mut store = self.store_mut()?;
        store.reset_state_gauges();
        if counters {
            store.reset_counts(None, None);
            self.health.reset_counters();
            self.counters_start_time.store(self.clock.wall(self.clock.now()), std::sync::atomic::Ordering::Relaxed);
        }
        Ok(())
    }

    /// Removes the series that have all of these labels, from one queue or from all.
    pub fn remove_series(&self, family: &Family, queue: Option<QueueKey>, labels: &[Label]) -> Result<()> {
        check_queue(family, queue)?;
        for name in labels.iter().map(Label::name) {
            let known = family.declared.labels.iter().any(|label| label == name);
            ensure!(known, InvalidArgument, "the family {} has no label {}", quoted(&family.name), quoted(name));
        }
        let bulk = self.bulk.lock();
        let mut store = self.store_mut()?;
        let parent = queue.map(|queue| Ok(self.model()?.queue(queue)?.parent)).transpose()?.flatten();
        let discarded = store.remove_matching(family, queue.map(|queue| queue.serial), labels, self.keeper(parent));
        drop((store, bulk));
        drop(discarded);
        Ok(())
    }
}

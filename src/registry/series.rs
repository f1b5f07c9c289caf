//! One series, which is what a handle points to. Writing to it takes no lock.

use super::Registry;
use super::store::key::Key;
use crate::base::decimal::Decimal;
use crate::base::error::{Error, ErrorKind, Result, ensure};
use crate::base::limit::Limit;
use crate::instruments::{Distribution, Family, Instrument, MAX_VALUE, Owner, Packed, PullGauge, Pulled, Reading};
use crate::model::QueueKey;
use parking_lot::Mutex;
use std::sync::Arc;
use std::sync::atomic::{AtomicU32, Ordering::Relaxed};

/// How much a reading covers.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Span {
    /// What was reported to this queue or series itself.
    Own,
    /// The sum over the queue and its descendants, with roll-up or without. Settings stay the queue's own.
    Subtree,
    /// A histogram's recordings in the last closed window.
    LastWindow,
    /// A histogram's recordings since then.
    OpenWindow,
}

/// What a series read when it gave its cells back.
enum LastValue {
    Count(Decimal),
    Recordings(Packed),
}

#[derive(Default)]
struct Upkeep {
    /// What the series takes of `max_series_bytes`.
    bytes: usize,
    last_value: Option<LastValue>,
}

pub struct Series {
    pub instrument: Instrument,
    /// Not 0 once the series has left the registry. The bindings read it too.
    pub removed: AtomicU32,
    /// The registry owns the series in turn, until it is closed.
    pub registry: Arc<Registry>,
    pub family: Arc<Family>,
    pub(super) queue: QueueKey,
    pub(super) key: Key,
    /// It counts toward no limit while it is in the registry.
    pub(super) is_reserved: bool,
    upkeep: Mutex<Upkeep>,
}

impl Series {
    pub(super) fn new(
        registry: &Arc<Registry>,
        family: &Arc<Family>,
        queue: QueueKey,
        key: Key,
        pull_gauge: Option<&Arc<PullGauge>>,
        is_reserved: bool,
    ) -> Result<Arc<Series>> {
        let instrument = match pull_gauge {
            Some(gauge) => Instrument::Pull(gauge.clone()),
            None => Instrument::new(family)?,
        };
        let (registry, family) = (registry.clone(), family.clone());
        let series = Series {
            instrument,
            removed: 0.into(),
            registry,
            family,
            queue,
            key,
            is_reserved,
            upkeep: Mutex::default(),
        };
        series.charge(&mut series.upkeep.lock(), series.live_bytes(0));
        Ok(Arc::new(series))
    }

    #[inline(always)]
    fn is_live(&self) -> bool {
        self.removed.load(Relaxed) == 0
    }

    pub fn pull_gauge(&self) -> Option<&Arc<PullGauge>> {
        if let Instrument::Pull(gauge) = &self.instrument { Some(gauge) } else { None }
    }

    /// Adds to a counter. This and the writes below say whether the number is legal.
    #[inline(always)]
    pub fn count(&self, number: u64) -> bool {
        let is_legal = number <= MAX_VALUE;
        // A write to a removed series would bring its pages back.
        if let Instrument::Counter(counter) = &self.instrument
            && is_legal
            && self.is_live()
        {
            counter.add(number);
        }
        is_legal
    }

    #[inline(always)]
    pub fn count_fraction(&self, number: f64) -> bool {
        let number = Decimal::nearest(number);
        if let (Instrument::Counter(counter), Some(number)) = (&self.instrument, number)
            && self.is_live()
        {
            counter.add_decimal(number);
        }
        number.is_some()
    }

    /// A histogram of whole numbers refuses it, rather than round it.
    #[inline(always)]
    pub fn record_fraction(&self, value: f64) -> bool {
        let Instrument::Histogram(histogram) = &self.instrument else { return true };
        let is_legal = histogram.is_fractional && Decimal::nearest(value).is_some();
        if is_legal && self.is_live() {
            histogram.record_fraction(value);
        }
        is_legal
    }

    #[inline(always)]
    pub fn record(&self, value: u64) -> bool {
        let is_legal = value <= MAX_VALUE;
        if let Instrument::Histogram(histogram) = &self.instrument
            && is_legal
            && self.is_live()
        {
            histogram.record(value);
        }
        is_legal
    }

    #[inline(always)]
    pub fn set(&self, value: f64) -> bool {
        if let Instrument::Gauge(gauge) = &self.instrument
            && value.is_finite()
        {
            gauge.set(value);
        }
        value.is_finite()
    }

    #[inline(always)]
    pub fn add(&self, delta: f64) -> bool {
        if let Instrument::Gauge(gauge) = &self.instrument { gauge.add(delta) } else { true }
    }

    /// A removed series reads as it last stood, with empty windows.
    pub fn read(&self, span: Span) -> Result<Reading> {
        match (span, &self.instrument) {
            (Span::Subtree, _) if self.family.declared.owner != Owner::Registry => self.registry.sum_subtree(self),
            (Span::Own | Span::Subtree, _) => self.read_own().ok_or_else(removed),
            (_, Instrument::Histogram(histogram)) => {
                ensure!(self.registry.options.window.is_some(), InvalidArgument, "windows are off in this registry");
                let window = if span == Span::LastWindow { histogram.last_window() } else { histogram.open_window() };
                Ok(Reading::of_total(window))
            }
            _ => Err(ErrorKind::InvalidArgument.because("only a histogram has windows")),
        }
    }

    fn read_own(&self) -> Option<Reading> {
        match &self.upkeep.lock().last_value {
            Some(LastValue::Count(count)) => Some(Reading::Counter(*count)),
            Some(LastValue::Recordings(packed)) => Some(Reading::of_total(packed.unpack())),
            None => self.instrument.read(&Pulled::default(), false),
        }
    }

    /// A histogram's recordings. Each of `quantiles` is replaced by the recording of that rank.
    pub fn summarise(&self, span: Span, quantiles: &mut [f64]) -> Result<Distribution> {
        let layout =
            self.family.layout.as_ref().ok_or_else(|| ErrorKind::InvalidArgument.because("not a histogram"))?;
        ensure!(quantiles.is_empty() || layout.has_quantiles(), InvalidArgument, "the family keeps no quantiles");
        for quantile in &*quantiles {
            ensure!((0.0..=1.0).contains(quantile), InvalidNumber, "the quantile {quantile} is not from 0 to 1");
        }
        let found = self.read(span)?.distributions().map(|found| found.total.clone()).unwrap_or_default();
        quantiles.iter_mut().for_each(|quantile| *quantile = found.quantile(layout, *quantile));
        Ok(found)
    }

    fn live_bytes(&self, window_bytes: usize) -> usize {
        if self.is_reserved { 0 } else { self.family.series_bytes() + window_bytes }
    }

    fn charge(&self, upkeep: &mut Upkeep, bytes: usize) {
        self.registry.usage.bytes.change(std::mem::replace(&mut upkeep.bytes, bytes), bytes);
    }

    /// A window that `max_series_bytes` cannot take is lost, and counted as refused.
    pub(super) fn close_window(&self) {
        let (Instrument::Histogram(histogram), registry) = (&self.instrument, &self.registry) else { return };
        let mut upkeep = self.upkeep.lock();
        if !self.is_live() {
            return;
        }
        let mut bytes = self.live_bytes(histogram.close_window());
        if registry.usage.bytes.admit(bytes.saturating_sub(upkeep.bytes), &registry.options.limits).is_err() {
            registry.health.refuse(ErrorKind::Limit(Limit::SeriesBytes));
            histogram.drop_windows();
            bytes = self.live_bytes(0);
        }
        self.charge(&mut upkeep, bytes);
    }

    pub(super) fn mark_removed(&self) {
        self.removed.store(1, Relaxed);
    }

    /// Gives back all of a removed series that its handles do not need. It may run the host's `release`.
    pub(super) fn release(self: Arc<Self>) {
        self.release_callback();
        if Arc::strong_count(&self) > 1 {
            self.give_cells_back();
        }
    }

    pub fn release_callback(&self) {
        if let Some(gauge) = self.pull_gauge() {
            gauge.remove();
        }
    }

    pub(super) fn give_cells_back(&self) {
        let mut upkeep = self.upkeep.lock();
        let mut bytes = self.family.own_bytes() + self.key.len();
        match &self.instrument {
            Instrument::Counter(counter) => {
                upkeep.last_value = Some(LastValue::Count(counter.read()));
                counter.cells.give_back();
                // Go and Java add to a counter without asking whether it is live, which brings its page back.
                bytes += self.family.words.bytes_in_use();
            }
            Instrument::Histogram(histogram) => {
                let packed = Packed::new(&histogram.read());
                bytes += packed.bytes() + self.family.words.bytes_given_back();
                upkeep.last_value = Some(LastValue::Recordings(packed));
                histogram.drop_windows();
                histogram.cells.give_back();
            }
            Instrument::Gauge(_) | Instrument::Pull(_) => {}
        }
        self.charge(&mut upkeep, bytes);
    }
}

impl Family {
    /// What one of its series takes without its cells and its texts.
    fn own_bytes(&self) -> usize {
        // With the allocator's headers.
        const SERIES: usize = size_of::<Series>() + 64;
        const HISTOGRAMS_READERS: usize = 128;
        SERIES + if self.layout.is_some() { HISTOGRAMS_READERS } else { 0 }
    }

    /// What one of its live series takes without its texts.
    pub(super) fn series_bytes(&self) -> usize {
        self.own_bytes() + self.words.bytes_in_use()
    }
}

pub(super) fn removed() -> Error {
    ErrorKind::Gone.because("the series has been removed")
}

impl Drop for Series {
    fn drop(&mut self) {
        self.registry.usage.bytes.change(self.upkeep.get_mut().bytes, 0);
    }
}

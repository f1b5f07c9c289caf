//! Series by handle: the hot path. Writing takes no lock, allocates nothing and cannot fail.

use super::guard::{self, record};
use super::{Registry, Result, Scope};
use crate::instruments::BuiltIn;
use crate::registry::Series;
use std::sync::Arc;
use std::time::{Duration, Instant};

/// One that is too long stays too long, for the callee to refuse.
#[inline]
pub(super) fn nanos(duration: Duration) -> u64 {
    duration.as_nanos().try_into().unwrap_or(u64::MAX)
}

/// A number that only rises. Dropping the handle leaves the series.
#[derive(Clone)]
pub struct Counter(pub(crate) Arc<Series>);

impl Counter {
    /// Adds 1.
    #[inline]
    pub fn increment(&self) {
        self.add(1);
    }

    /// Adds a whole number. One beyond 2^63 is counted as refused.
    #[inline]
    pub fn add(&self, number: u64) {
        record(&self.0, |series| series.count(number));
    }

    /// Adds a number with a fraction, such as a cost. It is kept to 15 decimals, and the sum is exact. NaN, and a
    /// number below 0 or beyond 2^63, is counted as refused.
    #[inline]
    pub fn add_f64(&self, number: f64) {
        record(&self.0, |series| series.count_fraction(number));
    }

    /// Its value, rounded down.
    pub fn read(&self, scope: Scope) -> Result<u64> {
        guard::call(&self.0.registry, || Ok(self.0.read(scope)?.count()))
    }

    /// Its value, with the fraction.
    pub fn read_f64(&self, scope: Scope) -> Result<f64> {
        guard::call(&self.0.registry, || Ok(self.0.read(scope)?.number().to_f64()))
    }
}

/// A finite number. Dropping the handle leaves the series.
#[derive(Clone)]
pub struct Gauge(pub(crate) Arc<Series>);

impl Gauge {
    /// Sets it. NaN and infinities are counted as refused.
    #[inline]
    pub fn set(&self, value: f64) {
        record(&self.0, |series| series.set(value));
    }

    /// Adds to it. A sum that is not finite is counted as refused.
    #[inline]
    pub fn add(&self, delta: f64) {
        record(&self.0, |series| series.add(delta));
    }

    /// Its value. Pull gauges are not part of a subtree here.
    pub fn read(&self, scope: Scope) -> Result<f64> {
        guard::call(&self.0.registry, || Ok(self.0.read(scope)?.number().to_f64()))
    }
}

/// What a histogram or a timer has recorded.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Summary<T> {
    /// How many recordings there are.
    pub count: u64,
    /// Their sum.
    pub sum: T,
    /// Their mean, or 0 if there are none.
    pub mean: T,
    /// For each quantile that was asked for, the recording of that rank within 1.1%, or 0 if there are none.
    pub quantiles: Vec<T>,
}

/// In the unit of the recordings.
pub(crate) fn summarise(series: &Series, scope: Scope, quantiles: &[f64]) -> Result<Summary<f64>> {
    guard::call(&series.registry, || {
        let mut quantiles = quantiles.to_vec();
        let found = series.summarise(scope, &mut quantiles)?;
        Ok(Summary { count: found.count(), sum: found.sum_as_f64(), mean: found.mean(), quantiles })
    })
}

/// A distribution of numbers. Dropping the handle leaves the series.
#[derive(Clone)]
pub struct Histogram(pub(crate) Arc<Series>);

impl Histogram {
    /// Records a whole number. One beyond 2^63 is counted as refused.
    #[inline]
    pub fn record(&self, value: u64) {
        record(&self.0, |series| series.record(value));
    }

    /// Records a number with a fraction, in a [fractional histogram](super::FamilyOptions::fractional_histogram).
    /// NaN, a number below 0 or beyond 2^63, and any number in another histogram, is counted as refused.
    #[inline]
    pub fn record_f64(&self, value: f64) {
        record(&self.0, |series| series.record_fraction(value));
    }

    /// Its recordings, with these quantiles, each from 0 to 1. It resets nothing.
    pub fn read(&self, scope: Scope, quantiles: &[f64]) -> Result<Summary<f64>> {
        summarise(&self.0, scope, quantiles)
    }
}

/// A distribution of durations. Dropping the handle leaves the series.
///
/// ```
/// use schedmetrics::{Registry, Scope};
/// use std::time::Duration;
///
/// let registry = Registry::new()?;
/// let cycles = registry.latency_timer("cycle")?;
/// cycles.record(Duration::from_millis(250));
/// assert_eq!(cycles.time(|| 6 * 7), 42);
/// assert_eq!(cycles.read(Scope::Own, &[0.99])?.count, 2);
/// # Ok::<(), schedmetrics::Error>(())
/// ```
#[derive(Clone)]
pub struct Timer(pub(crate) Arc<Series>);

impl Timer {
    /// Records a duration.
    #[inline]
    pub fn record(&self, duration: Duration) {
        record(&self.0, |series| series.record(nanos(duration)));
    }

    /// Runs `work`, and records how long it took by the real clock.
    #[inline]
    pub fn time<T>(&self, work: impl FnOnce() -> T) -> T {
        let started = Instant::now();
        let result = work();
        self.record(started.elapsed());
        result
    }

    /// As [`Histogram::read`].
    pub fn read(&self, scope: Scope, quantiles: &[f64]) -> Result<Summary<Duration>> {
        let duration = |nanos: f64| Duration::try_from_secs_f64(nanos / 1e9).unwrap_or(Duration::MAX);
        let Summary { count, sum, mean, quantiles } = summarise(&self.0, scope, quantiles)?;
        let quantiles = quantiles.into_iter().map(duration).collect();
        Ok(Summary { count, sum: duration(sum), mean: duration(mean), quantiles })
    }
}

/// A gauge whose value comes from a callback. Dropping the handle removes the series, and never waits: a call that
/// has begun goes on, and the callback is dropped after it.
#[must_use = "dropping it removes the series"]
pub struct PullGauge(pub(super) Arc<Series>);

impl Drop for PullGauge {
    fn drop(&mut self) {
        guard::stop(|| {
            self.0.registry.remove_one(&self.0);
            // An orphan's callback is still there.
            self.0.release_callback();
        });
    }
}

impl Registry {
    /// The counter of one type of message.
    pub fn message_counter(&self, message_type: &str) -> Result<Counter> {
        self.call(|core| core.open_built_in(BuiltIn::Messages, &[message_type]).map(Counter))
    }

    /// The timer of one operation.
    pub fn latency_timer(&self, operation: &str) -> Result<Timer> {
        self.call(|core| core.open_built_in(BuiltIn::Latency, &[operation]).map(Timer))
    }
}

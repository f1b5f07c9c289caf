//! Counters and gauges.

use super::cells::Cells;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

pub struct Counter(pub Cells);

impl Counter {
    #[inline(always)]
    pub fn add(&self, n: u64) {
        if let Some(count) = self.0.mine().first() {
            count.fetch_add(n, Relaxed);
        }
    }

    pub fn read(&self) -> u64 {
        self.0.stripes().fold(0, |total, stripe| total.saturating_add(stripe[0].load(Relaxed)))
    }

    /// Starts again from 0. An add that races this is either in the result or stays in the counter.
    pub fn take(&self) -> u64 {
        self.0.stripes().fold(0, |total, stripe| total.saturating_add(stripe[0].swap(0, Relaxed)))
    }
}

/// One word, which holds the bits of a double.
#[derive(Default)]
pub struct Gauge(pub AtomicU64);

impl Gauge {
    #[inline(always)]
    pub fn set(&self, value: f64) {
        self.0.store(value.to_bits(), Relaxed);
    }

    /// False, with no change, if the sum would not be finite.
    #[inline(always)]
    pub fn add(&self, delta: f64) -> bool {
        let sum = |bits| Some(f64::from_bits(bits) + delta).filter(|sum| sum.is_finite()).map(f64::to_bits);
        self.0.fetch_update(Relaxed, Relaxed, sum).is_ok()
    }

    pub fn read(&self) -> f64 {
        f64::from_bits(self.0.load(Relaxed))
    }
}

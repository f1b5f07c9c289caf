//! Counters and gauges.

use super::cells::Cells;
use super::wide_sum;
use crate::base::decimal::Decimal;
use parking_lot::Mutex;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

pub struct Counter {
    pub cells: Cells,
    /// A wide sum's words cannot be cleared together, so a reset only notes where the fractions stood.
    fractions_at_reset: Mutex<Decimal>,
}

impl Counter {
    /// A stripe is the whole count, and then a wide sum of the fractions' parts.
    pub const WORDS: usize = 3;

    pub fn new(cells: Cells) -> Counter {
        Counter { cells, fractions_at_reset: Mutex::default() }
    }

    #[inline(always)]
    pub fn add(&self, n: u64) {
        if let Some(count) = self.cells.mine().first() {
            count.fetch_add(n, Relaxed);
        }
    }

    #[inline(always)]
    pub fn add_decimal(&self, Decimal { whole, parts }: Decimal) {
        if let [count, low, flips, ..] = self.cells.mine() {
            if whole > 0 {
                count.fetch_add(whole, Relaxed);
            }
            if parts > 0 {
                wide_sum::add(low, flips, parts);
            }
        }
    }

    fn sum(&self, whole: impl Fn(&AtomicU64) -> u64) -> (u64, u128) {
        self.cells.stripes().fold((0, 0), |(count, parts), stripe| {
            (whole(&stripe[0]).saturating_add(count), wide_sum::read(&stripe[1], &stripe[2]).saturating_add(parts))
        })
    }

    pub fn read(&self) -> Decimal {
        let (whole, parts) = self.sum(|count| count.load(Relaxed));
        // Most counters never see a fraction, and are read without the lock.
        let at_reset = if parts == 0 { 0 } else { self.fractions_at_reset.lock().in_parts() };
        Decimal::new(whole, parts.saturating_sub(at_reset))
    }

    /// Starts again from 0. An add that races this is either in the result or stays in the counter.
    pub fn take(&self) -> Decimal {
        let mut at_reset = self.fractions_at_reset.lock();
        let (whole, parts) = self.sum(|count| count.swap(0, Relaxed));
        let before = std::mem::replace(&mut *at_reset, Decimal::new(0, parts));
        Decimal::new(whole, parts.saturating_sub(before.in_parts()))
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

//! How a histogram's range is cut into slots.
//!
//! The cuts are the bounds of a Prometheus native histogram, which are 2.2% apart, together with
//! the classic bounds. One count per slot thus gives both kinds of bucket exactly, and quantiles
//! within half of 2.2%.

use crate::base::buckets::{Buckets, Scale};
use crate::base::decimal;
use crate::base::number::BILLION;
use once_cell::sync::Lazy;
use std::ops::RangeInclusive;

pub const MAX_VALUE: u64 = 1 << 63;

const FINE_SCHEMA: i32 = 5;
/// Its bounds are 4.4% apart, so any estimate inside a bucket is within 5%.
const COARSE_SCHEMA: i32 = 4;
/// 2^-10 seconds is the last native bound below a millisecond.
const COARSE_ZERO_EXPONENT: i32 = -10;
/// A fractional histogram's zero bucket ends at about 10^-12.
const FRACTIONAL_ZERO_EXPONENT: i32 = -40;

/// A value's key is its exponent and its next six bits: a range too narrow for two native bounds.
#[inline(always)]
fn key(value: u64) -> usize {
    let shift = (value | 64).ilog2() - 6;
    ((u64::from(shift) << 6) + (value >> shift)) as usize
}

fn least_with_key(key: usize) -> u64 {
    let shift = (key >> 6).saturating_sub(1);
    ((key - (shift << 6)) as u64) << shift
}

/// The index and the greatest recording of each native bucket that can hold one.
fn native_bounds(scale: u64, schema: i32, least_exponent: i32) -> Vec<(i32, u64)> {
    let per_doubling = 1 << schema;
    let bound = |index: i32| ((f64::from(index) / f64::from(per_doubling)).exp2() * scale as f64) as u64;
    let all = (least_exponent * per_doubling..=63 * per_doubling).map(|index| (index, bound(index).min(MAX_VALUE)));
    let mut bounds: Vec<_> = all.filter(|&(_, bound)| bound > 0).collect();
    bounds.dedup_by_key(|(_, bound)| *bound);
    bounds
}

static PLAIN_BOUNDS: Lazy<Vec<(i32, u64)>> = Lazy::new(|| native_bounds(1, FINE_SCHEMA, -31));
static TIMED_BOUNDS: Lazy<Vec<(i32, u64)>> = Lazy::new(|| native_bounds(BILLION, FINE_SCHEMA, -31));
static COARSE_BOUNDS: Lazy<Vec<(i32, u64)>> = Lazy::new(|| native_bounds(BILLION, COARSE_SCHEMA, COARSE_ZERO_EXPONENT));
static FRACTIONAL_BOUNDS: Lazy<Vec<(i32, u64)>> = Lazy::new(|| {
    let per_doubling = 1 << FINE_SCHEMA;
    let bound = |index: i32| (f64::from(index) / f64::from(per_doubling)).exp2().to_bits();
    (FRACTIONAL_ZERO_EXPONENT * per_doubling..=63 * per_doubling).map(|index| (index, bound(index))).collect()
});

#[derive(Debug)]
pub struct Layout {
    pub buckets: Buckets,
    /// The greatest value of each slot. The first slot holds only 0.
    pub slot_bounds: Box<[u64]>,
    /// By key, the first slot that a value with that key can be in. Empty for a fractional histogram.
    pub first_slots: Box<[u16]>,
    /// Empty for a histogram that keeps classic buckets only.
    native: &'static [(i32, u64)],
    /// Native bucket `i` ends at 2^(i / 2^schema), in the unit of the page.
    pub schema: i32,
    /// Where the native zero bucket ends, in the unit of the page. Being above 0, it marks even an empty
    /// histogram as native.
    pub zero_threshold: f64,
}

impl Layout {
    pub fn new(buckets: Buckets, quantiles: bool) -> Layout {
        // 2^-128, as in the other clients.
        let least = 1.0 / u128::MAX as f64;
        let (native, zero_threshold) = match buckets.scale {
            Scale::Whole => (&PLAIN_BOUNDS, least),
            Scale::Nanoseconds => (&TIMED_BOUNDS, least),
            Scale::Fractional => (&FRACTIONAL_BOUNDS, 2f64.powi(FRACTIONAL_ZERO_EXPONENT)),
        };
        Layout::with_native(buckets, if quantiles { native } else { &[] }, FINE_SCHEMA, zero_threshold)
    }

    /// For the waits and runs of tasks, of which every queue has a histogram.
    pub fn coarse(buckets: Buckets) -> Layout {
        Layout::with_native(buckets, &COARSE_BOUNDS, COARSE_SCHEMA, 2f64.powi(COARSE_ZERO_EXPONENT))
    }

    fn with_native(buckets: Buckets, native: &'static [(i32, u64)], schema: i32, zero_threshold: f64) -> Layout {
        let is_fractional = buckets.scale == Scale::Fractional;
        let largest = if is_fractional { decimal::LARGEST.to_bits() } else { MAX_VALUE };
        let mut bounds = [&[0, largest], &buckets.bounds[..]].concat();
        bounds.extend(native.iter().map(|&(_, bound)| bound));
        bounds.sort_unstable();
        bounds.dedup();
        let first_slot = |key| bounds.partition_point(|&bound| bound < least_with_key(key)) as u16;
        let first_slots = if is_fractional { Box::default() } else { (0..=key(MAX_VALUE)).map(first_slot).collect() };
        Layout { buckets, slot_bounds: bounds.into(), first_slots, native, schema, zero_threshold }
    }

    pub fn has_quantiles(&self) -> bool {
        !self.native.is_empty()
    }

    /// The memory that its tables take.
    pub fn bytes(&self) -> usize {
        const BUCKET_BYTES: usize = 96;
        size_of_val(&*self.slot_bounds) + size_of_val(&*self.first_slots) + BUCKET_BYTES * self.buckets.labels.len()
    }

    /// The slot of a value or a bound in any scale, found without the table of keys.
    pub fn search(&self, value: u64) -> usize {
        self.slot_bounds.partition_point(|&bound| bound < value)
    }

    /// The slot of a whole value up to `MAX_VALUE`.
    #[inline(always)]
    pub fn slot(&self, value: u64) -> usize {
        let is_above = |slot: usize| self.slot_bounds.get(slot).is_some_and(|&bound| value > bound);
        let mut slot = self.first_slots.get(key(value)).map_or(0, |&first| usize::from(first));
        // The first step is a toss-up, so it takes no branch. More are rare.
        slot += usize::from(is_above(slot));
        while is_above(slot) {
            slot += 1;
        }
        slot
    }

    pub fn range(&self, slot: usize) -> RangeInclusive<u64> {
        slot.checked_sub(1).map_or(0, |below| self.slot_bounds[below] + 1)..=self.slot_bounds[slot]
    }

    /// The native bucket that a slot lies in. Nothing for the zero bucket.
    pub fn native_index(&self, slot: usize) -> Option<i32> {
        let slot_bound = self.slot_bounds[slot];
        let zero_bound = match self.buckets.scale {
            Scale::Fractional => self.zero_threshold.to_bits(),
            _ => (self.zero_threshold * BILLION as f64) as u64,
        };
        let bucket = self.native.get(self.native.partition_point(|&(_, bound)| bound < slot_bound));
        bucket.filter(|_| slot_bound > zero_bound).map(|&(index, _)| index)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_value_falls_in_a_slot_that_holds_it_and_in_its_native_bucket() {
        let mut random = fastrand::Rng::with_seed(2);
        for (timed, scale) in [(false, 1.0), (true, 1e9)] {
            let layout = Layout::new(Buckets::new(vec![7, 1000, 1001, 1002, 1 << 40], timed), true);
            let edges = layout.slot_bounds.iter().flat_map(|&bound| [bound, (bound + 1).min(MAX_VALUE)]);
            let scattered: Vec<u64> = (0..20_000).map(|_| random.u64(..) >> random.u32(1..64)).collect();
            for value in edges.chain(scattered) {
                let slot = layout.slot(value);
                assert!(layout.range(slot).contains(&value), "{value}");
                let position = (value as f64 / scale).log2() * 32.0;
                match layout.native_index(slot).map(f64::from) {
                    Some(index) => assert!(index - 1.0 - 1e-9 < position && position <= index + 1e-9, "{value}"),
                    None => assert_eq!(value, 0),
                }
            }
        }
    }
}

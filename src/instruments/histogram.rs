//! Histograms and timers, and their windows.

use super::cells::{Cells, Shape};
use super::packed::Packed;
use super::wide_sum;
use crate::base::buckets::Scale;
use crate::base::decimal::{self, Decimal, PARTS};
use crate::base::distribution::Distribution;
use crate::base::layout::Layout;
use parking_lot::Mutex;
use std::sync::Arc;
use std::sync::atomic::AtomicU64;
use std::sync::atomic::Ordering::Relaxed;

/// A stripe is the two words of the sum, and then a count for each slot. A fractional histogram's ends with
/// two more, for the sum of the fractions' parts.
const SUM_WORDS: usize = 2;

#[derive(Default)]
struct Readers {
    /// A bit for each stripe that has been seen in use. The others' pages are never touched.
    used_stripes: u32,
    /// The highest sum read so far, which keeps the sum from ever falling. If it is fractional, in parts.
    highest_sum: u128,
    /// The sum's words cannot be cleared together, so a reset only notes where they stood.
    sum_at_reset: u128,
    window_start: Packed,
    last_window: Packed,
    /// The open window's start is not known, so that window reads as empty.
    is_start_lost: bool,
}

impl Readers {
    fn window_until(&self, now: &Distribution) -> Distribution {
        if self.is_start_lost { Distribution::default() } else { now.since(&self.window_start.unpack()) }
    }

    fn clear_windows(&mut self) {
        self.window_start = Packed::default();
        self.last_window = Packed::default();
        self.is_start_lost = false;
    }
}

pub struct Histogram {
    pub cells: Cells,
    pub layout: Arc<Layout>,
    pub is_fractional: bool,
    readers: Box<Mutex<Readers>>,
}

impl Histogram {
    pub fn shape(layout: &Layout, striped: bool) -> Shape {
        let sums = if layout.buckets.scale == Scale::Fractional { 2 } else { 1 };
        Shape::new(sums * SUM_WORDS + layout.slot_bounds.len(), striped)
    }

    pub fn new(layout: Arc<Layout>, cells: Cells) -> Histogram {
        Histogram { cells, is_fractional: layout.buckets.scale == Scale::Fractional, layout, readers: Box::default() }
    }

    /// Takes a value up to `MAX_VALUE`.
    #[inline(always)]
    pub fn record(&self, value: u64) {
        if self.is_fractional {
            return self.record_fraction(value as f64);
        }
        if let [low, flips, counts @ ..] = self.cells.mine()
            && let Some(count) = counts.get(self.layout.slot(value))
        {
            count.fetch_add(1, Relaxed);
            wide_sum::add(low, flips, value);
        }
    }

    /// In a fractional histogram, takes a value from 0 to `decimal::LARGEST`.
    #[inline(never)]
    pub fn record_fraction(&self, value: f64) {
        let slots = self.layout.slot_bounds.len();
        if let Some([low, flips, counts @ .., parts_low, parts_flips]) = self.cells.mine().get(..2 * SUM_WORDS + slots)
            && let Some(Decimal { whole, parts }) = Decimal::nearest(value)
            && let Some(count) = counts.get(self.layout.search(value.abs().to_bits()))
        {
            count.fetch_add(1, Relaxed);
            wide_sum::add(low, flips, whole);
            // Readers pass over a stripe whose sum is 0, so the tiniest value still adds a part.
            wide_sum::add(parts_low, parts_flips, parts.max((whole == 0 && value > 0.0).into()));
        }
    }

    /// Goes through the counts that are not 0 with `get`, which may clear them.
    fn gather(&self, readers: &mut Readers, get: impl Fn(&AtomicU64, u64) -> u64) -> Distribution {
        let mut copy = Distribution::default();
        for (index, stripe) in self.cells.stripes().enumerate() {
            let (slots, parts) = stripe[SUM_WORDS..].split_at(self.layout.slot_bounds.len());
            let mut sum = wide_sum::read(&stripe[0], &stripe[1]);
            if let [low, flips] = parts {
                sum = sum.saturating_mul(PARTS.into()).saturating_add(wide_sum::read(low, flips));
            }
            // Only a recording of 0 leaves a sum at 0. Remembered, since vast ones in flight can bring it back there.
            readers.used_stripes |= u32::from(sum > 0 || slots[0].load(Relaxed) > 0) << index;
            if readers.used_stripes >> index & 1 != 0 {
                let counts = slots.iter().map(|cell| (cell, cell.load(Relaxed))).enumerate();
                let filled = counts.filter(|&(_, (_, count))| count > 0);
                let slots = filled.map(|(slot, (cell, count))| (slot, get(cell, count))).collect();
                copy.absorb(&Distribution { slots, sum, sum_parts: 0 });
            }
        }
        readers.highest_sum = readers.highest_sum.max(copy.sum);
        let sum = readers.highest_sum - readers.sum_at_reset;
        let (sum, sum_parts) = if self.is_fractional { decimal::split(sum) } else { (sum, 0) };
        Distribution { sum, sum_parts, ..copy }
    }

    fn copy(&self, readers: &mut Readers) -> Distribution {
        self.gather(readers, |_, count| count)
    }

    pub fn read(&self) -> Distribution {
        self.copy(&mut self.readers.lock())
    }

    pub fn last_window(&self) -> Distribution {
        self.readers.lock().last_window.unpack()
    }

    pub fn open_window(&self) -> Distribution {
        let mut readers = self.readers.lock();
        let now = self.copy(&mut readers);
        readers.window_until(&now)
    }

    /// Gives the bytes that the windows now take.
    pub fn close_window(&self) -> usize {
        let mut readers = self.readers.lock();
        let now = self.copy(&mut readers);
        readers.last_window = Packed::new(&readers.window_until(&now));
        readers.window_start = Packed::new(&now);
        readers.is_start_lost = false;
        readers.last_window.bytes() + readers.window_start.bytes()
    }

    /// Frees the windows' memory. The last and the open one read as empty.
    pub fn drop_windows(&self) {
        let mut readers = self.readers.lock();
        readers.clear_windows();
        readers.is_start_lost = true;
    }

    /// Starts again from nothing. A recording that races this is either in the result or stays in the histogram.
    pub fn take(&self) -> Distribution {
        let mut readers = self.readers.lock();
        let taken = self.gather(&mut readers, |cell, _| cell.swap(0, Relaxed));
        readers.sum_at_reset = readers.highest_sum;
        readers.clear_windows();
        taken
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::base::buckets::Buckets;
    use crate::base::words::WordPool;
    use crate::instruments::MAX_VALUE;

    fn timer(bounds: Vec<u64>) -> Histogram {
        let layout = Arc::new(Layout::new(Buckets::new(bounds, true), true));
        let shape = Histogram::shape(&layout, true);
        Histogram::new(layout, Cells::new(WordPool::new(shape.words(), u64::MAX).take().unwrap(), shape))
    }

    #[test]
    fn quantiles_are_within_the_stated_error_at_every_scale() {
        let mut random = fastrand::Rng::with_seed(3);
        for _ in 0..30 {
            let timer = timer(vec![1000]);
            let mut values: Vec<u64> = (0..1000).map(|_| random.u64(..) >> random.u32(1..64)).collect();
            values.iter().for_each(|&value| timer.record(value));
            values.sort_unstable();
            let copy = timer.read();
            for rank in 1..=1000 {
                let (found, exact) = (copy.quantile(&timer.layout, rank as f64 / 1000.0), values[rank - 1] as f64);
                assert!((found - exact).abs() <= exact * 0.011, "rank {rank}: {found} for {exact}");
            }
        }
    }

    #[test]
    fn classic_buckets_are_exact_at_their_bounds() {
        let timer = timer(vec![0, 1_000_000, 1_000_001]);
        [0, 1, 1_000_000, 1_000_001, 1_000_002].into_iter().for_each(|value| timer.record(value));
        assert_eq!(timer.read().classic_counts(&timer.layout), [1, 2, 1, 1]);
    }

    #[test]
    fn the_sum_passes_two_to_the_64_and_starts_again_after_a_reset() {
        let timer = timer(vec![1]);
        let mut exact = 0;
        for value in [MAX_VALUE, MAX_VALUE, 5, MAX_VALUE - 1, MAX_VALUE, 1 << 62, 1 << 62] {
            timer.record(value);
            exact += u128::from(value);
            assert_eq!(timer.read().sum, exact);
        }
        assert_eq!(timer.take().sum, exact);
        timer.record(9);
        assert_eq!((timer.read().count(), timer.read().sum), (1, 9));
    }
}

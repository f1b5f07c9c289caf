//! A copy of a histogram's counts.

use crate::base::buckets::Buckets;
use crate::base::decimal::{self, PARTS};
use crate::base::layout::{Layout, MAX_VALUE};

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Distribution {
    /// Each slot that is not empty, in order, with its count.
    pub slots: Vec<(usize, u64)>,
    /// In the unit of the recordings.
    pub sum: u128,
    /// What a fractional sum has beyond its whole number: fewer than `PARTS`.
    pub sum_parts: u64,
}

impl Distribution {
    pub const EMPTY: Distribution = Distribution { slots: Vec::new(), sum: 0, sum_parts: 0 };

    /// Records a value so many times.
    #[inline(always)]
    pub fn record(&mut self, layout: &Layout, value: u64, times: u64) {
        let value = value.min(MAX_VALUE);
        self.add(layout.slot(value), times);
        self.sum = self.sum.saturating_add(u128::from(value) * u128::from(times));
    }

    #[inline(always)]
    fn add(&mut self, slot: usize, count: u64) {
        match self.slots.binary_search_by_key(&slot, |&(slot, _)| slot) {
            Ok(index) => self.slots[index].1 += count,
            Err(index) => self.slots.insert(index, (slot, count)),
        }
    }

    /// The memory that its counts take.
    pub fn bytes(&self) -> usize {
        self.slots.capacity() * size_of::<(usize, u64)>()
    }

    pub fn count(&self) -> u64 {
        self.slots.iter().map(|(_, count)| count).sum()
    }

    pub fn sum_as_f64(&self) -> f64 {
        decimal::to_f64(self.sum, self.sum_parts)
    }

    /// 0 if there are no recordings.
    pub fn mean(&self) -> f64 {
        match self.count() {
            0 => 0.0,
            count => self.sum_as_f64() / count as f64,
        }
    }

    /// The recording of that rank, within 1.1%, in the unit of the recordings. 0 if there are none.
    pub fn quantile(&self, layout: &Layout, quantile: f64) -> f64 {
        // Shaved, since 0.07 * 100 is a little over 7 in floating point.
        let rank = (quantile * self.count() as f64 * (1.0 - f64::EPSILON)).ceil() as u64;
        let mut seen = 0;
        let found = self.slots.iter().find(|(_, count)| {
            seen += count;
            seen >= rank
        });
        found.map_or(0.0, |&(slot, _)| {
            let range = layout.range(slot);
            let (least, most) = (layout.buckets.recording(*range.start()), layout.buckets.recording(*range.end()));
            // The harmonic mean is as far, relatively, from one end as from the other.
            if least == most { least } else { 2.0 * least * most / (least + most) }
        })
    }

    /// The count of each classic bucket, `+Inf` included, not cumulative.
    pub fn classic_counts(&self, layout: &Layout) -> Vec<u64> {
        self.counts_in(&layout.buckets, layout)
    }

    /// Likewise in other buckets, which is exact for bounds that the layout has.
    pub fn counts_in(&self, Buckets { bounds, .. }: &Buckets, layout: &Layout) -> Vec<u64> {
        let mut counts = vec![0; bounds.len() + 1];
        for &(slot, count) in &self.slots {
            counts[bounds.partition_point(|&bound| bound < layout.slot_bounds[slot])] += count;
        }
        counts
    }

    pub fn absorb(&mut self, other: &Distribution) {
        let parts = self.sum_parts + other.sum_parts;
        self.sum = self.sum.saturating_add(other.sum).saturating_add((parts >= PARTS).into());
        self.sum_parts = if parts >= PARTS { parts - PARTS } else { parts };
        // A queue's few counts go into its parent's many without a pass over those.
        if other.slots.len() <= self.slots.len() / 8 {
            return other.slots.iter().for_each(|&(slot, count)| self.add(slot, count));
        }
        self.slots.extend(&other.slots);
        self.slots.sort_by_key(|&(slot, _)| slot);
        self.slots.dedup_by(|later, kept| {
            kept.1 += if later.0 == kept.0 { later.1 } else { 0 };
            later.0 == kept.0
        });
    }

    /// What was recorded after an earlier copy of the same histogram.
    pub fn since(&self, earlier: &Distribution) -> Distribution {
        let before =
            |slot| earlier.slots.binary_search_by_key(&slot, |&(slot, _)| slot).map_or(0, |at| earlier.slots[at].1);
        let growth = self.slots.iter().map(|&(slot, count)| (slot, count.saturating_sub(before(slot))));
        Distribution {
            slots: growth.filter(|&(_, count)| count > 0).collect(),
            sum: self.sum.saturating_sub(earlier.sum).saturating_sub((self.sum_parts < earlier.sum_parts).into()),
            sum_parts: (self.sum_parts + PARTS - earlier.sum_parts) % PARTS,
        }
    }
}

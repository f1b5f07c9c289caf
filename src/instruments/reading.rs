//! The value of a series at one moment.

use crate::base::decimal::Decimal;
use crate::base::distribution::Distribution;
use crate::base::layout::Layout;
use crate::base::number::Number;
use std::sync::Arc;

#[derive(Clone, Debug, Default)]
pub struct Distributions {
    pub total: Distribution,
    /// Empty unless windows are on.
    pub last_window: Distribution,
}

#[derive(Clone, Debug)]
pub enum Reading {
    Counter(Decimal),
    Gauge(f64),
    /// Shared, so that a sum with one term costs nothing.
    Histogram(Arc<Distributions>),
}

impl Reading {
    pub fn of_total(total: Distribution) -> Reading {
        Reading::Histogram(Arc::new(Distributions { total, last_window: Distribution::default() }))
    }

    /// A counter's whole number, or a histogram's count. A gauge has counted nothing.
    pub fn count(&self) -> u64 {
        match self {
            Reading::Counter(count) => count.whole,
            Reading::Gauge(_) => 0,
            Reading::Histogram(histogram) => histogram.total.count(),
        }
    }

    /// A gauge's or a counter's value, or a histogram's count.
    pub fn number(&self) -> Number {
        match self {
            Reading::Counter(count) => count.number(),
            Reading::Gauge(value) => Number::Float(*value),
            Reading::Histogram(_) => Number::Count(self.count()),
        }
    }

    pub fn distributions(&self) -> Option<&Distributions> {
        if let Reading::Histogram(distributions) = self { Some(distributions) } else { None }
    }

    /// Adds a reading of the same family.
    pub fn absorb(&mut self, other: &Reading) {
        match (self, other) {
            (Reading::Counter(count), Reading::Counter(more)) => *count = count.plus(*more),
            (Reading::Gauge(value), Reading::Gauge(more)) => *value = (*value + more).clamp(f64::MIN, f64::MAX),
            (Reading::Histogram(histogram), Reading::Histogram(more)) => {
                let histogram = Arc::make_mut(histogram);
                histogram.total.absorb(&more.total);
                histogram.last_window.absorb(&more.last_window);
            }
            _ => unreachable!("a family has one kind"),
        }
    }

    pub fn sum(readings: impl IntoIterator<Item = Reading>) -> Option<Reading> {
        readings.into_iter().reduce(|mut sum, reading| {
            sum.absorb(&reading);
            sum
        })
    }

    /// The same counts in each classic bucket, held in one slot of it.
    pub fn in_classic_buckets(&self, layout: &Layout) -> Reading {
        let Some(Distributions { total, .. }) = self.distributions() else { return self.clone() };
        let last_slots = layout.buckets.bounds.iter().map(|&bound| layout.search(bound));
        let counts = last_slots.chain([layout.slot_bounds.len() - 1]).zip(total.classic_counts(layout));
        let mut slots: Vec<_> = counts.filter(|&(_, count)| count > 0).collect();
        slots.shrink_to_fit();
        Reading::of_total(Distribution { slots, ..*total })
    }

    pub fn heap_bytes(&self) -> usize {
        // The shared header, and the allocator's own for three blocks.
        const OVERHEAD: usize = 64;
        self.distributions().map_or(0, |Distributions { total, last_window }| {
            let slots = total.slots.capacity() + last_window.slots.capacity();
            OVERHEAD + size_of::<Distributions>() + slots * size_of::<(usize, u64)>()
        })
    }

    /// The bytes that no other reading shares.
    pub fn own_heap_bytes(&self) -> usize {
        let is_shared = matches!(self, Reading::Histogram(histogram) if Arc::strong_count(histogram) > 1);
        if is_shared { 0 } else { self.heap_bytes() }
    }
}

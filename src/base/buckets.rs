//! The bounds of a classic histogram.

use crate::base::decimal;
use crate::base::label::Label;
use crate::base::number::{BILLION, Fixed, Number};

/// What a histogram's recordings are.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Scale {
    Whole,
    /// Pages show seconds.
    Nanoseconds,
    /// Doubles from 0. A bound is a double's bits, which rise as it does.
    Fractional,
}

#[derive(Debug)]
pub struct Buckets {
    /// Inclusive and rising.
    pub bounds: Vec<u64>,
    /// `le` for each bound, then for `+Inf`.
    pub labels: Vec<Label>,
    pub scale: Scale,
}

impl Buckets {
    pub fn new(bounds: Vec<u64>, timed: bool) -> Buckets {
        Buckets::in_scale(bounds, if timed { Scale::Nanoseconds } else { Scale::Whole })
    }

    pub fn in_scale(bounds: Vec<u64>, scale: Scale) -> Buckets {
        let mut buckets = Buckets { bounds, labels: Vec::new(), scale };
        let shown = buckets.shown_bounds().map(|bound| Label::new("le", &bound.to_string()));
        buckets.labels = shown.collect();
        buckets
    }

    /// A sum of recordings, in the unit of the page. A fractional one is given in `decimal::PARTS`.
    pub fn shown_sum(&self, sum: u128) -> Number {
        let billionths = match self.scale {
            Scale::Whole => sum.saturating_mul(BILLION.into()),
            Scale::Nanoseconds => sum,
            Scale::Fractional => {
                let (whole, parts) = decimal::split(sum);
                return Number::Float(decimal::to_f64(whole, parts));
            }
        };
        Number::Exact(Fixed::from_billionths(billionths.try_into().unwrap_or(i128::MAX)))
    }

    /// A bound, in the unit of the page.
    pub fn shown_bound(&self, bound: u64) -> Number {
        if self.scale == Scale::Fractional {
            Number::Float(f64::from_bits(bound))
        } else {
            self.shown_sum(bound.into())
        }
    }

    /// A bound, in the unit of the recordings.
    pub fn recording(&self, bound: u64) -> f64 {
        if self.scale == Scale::Fractional { f64::from_bits(bound) } else { bound as f64 }
    }

    /// The bounds in the unit of the page, `+Inf` included.
    pub fn shown_bounds(&self) -> impl Iterator<Item = Number> {
        self.bounds.iter().map(|&bound| self.shown_bound(bound)).chain([Number::Float(f64::INFINITY)])
    }
}

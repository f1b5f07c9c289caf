//! The bounds of a classic histogram.

use crate::base::label::Label;
use crate::base::number::{BILLION, Fixed, Number};

#[derive(Debug)]
pub struct Buckets {
    /// Inclusive and rising, in the unit of the recordings.
    pub bounds: Vec<u64>,
    /// `le` for each bound, then for `+Inf`.
    pub labels: Vec<Label>,
    /// Recordings are nanoseconds, and pages show seconds.
    pub timed: bool,
}

impl Buckets {
    pub fn new(bounds: Vec<u64>, timed: bool) -> Buckets {
        let mut buckets = Buckets { bounds, labels: Vec::new(), timed };
        let shown = buckets.shown_bounds().map(|bound| Label::new("le", &bound.to_string()));
        buckets.labels = shown.collect();
        buckets
    }

    /// A recording, or a sum of them, in the unit of the page.
    pub fn shown(&self, recorded: u128) -> Number {
        let scale = if self.timed { 1 } else { BILLION };
        let billionths = recorded.saturating_mul(scale.into());
        Number::Exact(Fixed::from_billionths(billionths.try_into().unwrap_or(i128::MAX)))
    }

    /// The bounds in the unit of the page, `+Inf` included.
    pub fn shown_bounds(&self) -> impl Iterator<Item = Number> {
        self.bounds.iter().map(|&bound| self.shown(bound.into())).chain([Number::Float(f64::INFINITY)])
    }
}

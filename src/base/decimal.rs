//! Sums of fractions, exact to 15 decimals.
//!
//! In floating point a parent's sum would depend on the order of its terms, so removing a queue could lower it a
//! little, which Prometheus would read as a restart.

use crate::base::number::Number;

/// In one whole.
pub const PARTS: u64 = 1_000_000_000_000_000;

/// The largest number that an instrument takes.
pub const LARGEST: f64 = (1u64 << 63) as f64;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Decimal {
    pub whole: u64,
    /// Fewer than `PARTS`, but for a number that was just rounded up.
    pub parts: u64,
}

impl Decimal {
    /// Nothing for NaN, or for a number below 0 or above `LARGEST`.
    #[inline(always)]
    pub fn nearest(value: f64) -> Option<Decimal> {
        let whole = value as u64;
        let parts = ((value - whole as f64) * PARTS as f64 + 0.5) as u64;
        (0.0..=LARGEST).contains(&value).then_some(Decimal { whole, parts })
    }

    /// It saturates.
    pub fn new(whole: u64, parts: u128) -> Decimal {
        if parts == 0 {
            return Decimal { whole, parts: 0 };
        }
        match u64::try_from(u128::from(whole) + parts / u128::from(PARTS)) {
            Ok(whole) => Decimal { whole, parts: (parts % u128::from(PARTS)) as u64 },
            Err(_) => Decimal { whole: u64::MAX, parts: PARTS - 1 },
        }
    }

    pub fn plus(self, other: Decimal) -> Decimal {
        Decimal::new(self.whole.saturating_add(other.whole), (self.parts + other.parts).into())
    }

    pub fn in_parts(self) -> u128 {
        u128::from(self.whole) * u128::from(PARTS) + u128::from(self.parts)
    }

    pub fn number(self) -> Number {
        if self.parts == 0 { Number::Count(self.whole) } else { Number::Float(to_f64(self.whole.into(), self.parts)) }
    }
}

/// It never falls as the number rises.
pub fn to_f64(whole: u128, parts: u64) -> f64 {
    whole as f64 + parts as f64 / PARTS as f64
}

/// The wholes in so many parts, and the parts that are left.
pub fn split(parts: u128) -> (u128, u64) {
    (parts / u128::from(PARTS), (parts % u128::from(PARTS)) as u64)
}

//! Amounts that are integrated over time.

use crate::base::number::Fixed;
use crate::model::collections::Sparse;
use crate::model::moment::Moment;

/// Amounts times nanoseconds, in 192 bits.
///
/// A floating-point total depends on the order of its terms, so removing a queue could lower its
/// parent's by one unit in the last place, which Prometheus would take for a restart.
#[derive(Clone, Copy, Debug, Default)]
#[repr(Rust, packed(4))]
pub struct Integral {
    high: u128,
    low: u64,
}

impl Integral {
    /// A negative amount counts as 0.
    #[inline(always)]
    pub fn of(amount: Fixed, nanos: u64) -> Integral {
        Integral::product(amount.billionths().max(0), nanos)
    }

    /// In two's complement, if the amount is negative.
    #[inline(always)]
    fn product(billionths: i128, nanos: u64) -> Integral {
        let low = u128::from(billionths as u64) * u128::from(nanos);
        let high = (billionths >> 64) * i128::from(nanos);
        Integral { high: (high as u128).wrapping_add(low >> 64), low: low as u64 }
    }

    #[must_use]
    #[inline(always)]
    pub fn plus(self, other: Integral) -> Integral {
        let (low, carry) = self.low.overflowing_add(other.low);
        Integral { high: self.high.wrapping_add(other.high).wrapping_add(carry.into()), low }
    }

    #[inline(always)]
    fn minus(self, other: Integral) -> Integral {
        let (low, borrow) = self.low.overflowing_sub(other.low);
        Integral { high: self.high.wrapping_sub(other.high).wrapping_sub(borrow.into()), low }
    }

    /// `part / whole` of it, rounded down to a multiple of `part`.
    #[must_use]
    pub fn share(self, part: u32, whole: u32) -> Integral {
        if part == whole {
            return self;
        }
        let (part, whole) = (u128::from(part), u128::from(whole));
        let low = ((self.high % whole) << 64 | u128::from(self.low)) / whole * part;
        Integral { high: (self.high / whole).wrapping_mul(part).wrapping_add(low >> 64), low: low as u64 }
    }

    pub fn unit_seconds(self) -> f64 {
        const SCALE: u128 = 1_000_000_000_000_000_000;
        let (upper, carried) = if self.high < SCALE { (0, self.high) } else { (self.high / SCALE, self.high % SCALE) };
        let rest = carried << 64 | u128::from(self.low);
        let (lower, fraction) = ((rest / SCALE) as u64, (rest % SCALE) as u64);
        // The processor converts 64 bits by itself, and 128 only by a call.
        let whole = match upper {
            0 => lower as f64,
            _ => upper.saturating_mul(1 << 64).saturating_add(lower.into()) as f64,
        };
        whole + fraction as f64 / SCALE as f64
    }
}

/// An amount, and its integral so far.
#[derive(Clone, Copy, Debug, Default)]
pub struct Integrated {
    amount: Fixed,
    /// The integral, less the amount times the clock's reading. So time passes without a write.
    offset: Integral,
}

impl Integrated {
    pub fn amount(&self) -> Fixed {
        self.amount
    }

    pub fn integral(&self, now: Moment) -> Integral {
        self.offset.plus(Integral::of(self.amount, now.active))
    }

    #[inline(always)]
    pub fn add(&mut self, more: Fixed, now: Moment) {
        let before = self.amount.billionths();
        self.amount += more;
        let rise = self.amount.billionths().max(0) - before.max(0);
        self.offset = self.offset.minus(Integral::product(rise, now.active));
    }
}

impl<K: Copy + Ord> Sparse<K, Integrated> {
    /// 0 for a key that is missing.
    #[inline(always)]
    pub fn amount(&self, key: K) -> Fixed {
        self.get(key).map_or(Fixed::ZERO, Integrated::amount)
    }

    /// Adds both the amounts and the integrals of another.
    pub(in crate::model) fn absorb(&mut self, other: &Self, now: Moment) {
        for (key, more) in other.iter() {
            let sum = self.entry(key);
            sum.add(more.amount, now);
            sum.offset = sum.offset.plus(more.integral(now));
        }
    }

    /// Starts the integrals again from 0, and gives what they were, with no amounts.
    pub(in crate::model) fn take_integrals(&mut self, now: Moment) -> Self {
        let mut taken = Self::default();
        for (key, kept) in self.iter_mut() {
            let integral = kept.integral(now);
            kept.offset = kept.offset.minus(integral);
            taken.entry(key).offset = integral;
        }
        self.retain(|kept| kept.amount != Fixed::ZERO);
        taken
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn of(amount: f64, seconds: u64) -> Integral {
        Integral::of(Fixed::nearest(amount), seconds * 1_000_000_000)
    }

    #[test]
    fn is_exact_from_fractions_to_exabytes_held_for_years() {
        assert_eq!(of(0.1, 3).plus(of(0.2, 1)).unit_seconds(), 0.5);
        assert_eq!(of(2f64.powi(63), 1 << 30).plus(of(2f64.powi(63), 1 << 30)).unit_seconds(), 2f64.powi(94));
        assert_eq!(of(7.0 * 2f64.powi(60), 1 << 30).share(3, 7).unit_seconds(), 3.0 * 2f64.powi(90));
        assert_eq!(of(-5.0, 10).unit_seconds(), 0.0);
    }
}

//! Resource-seconds.

use crate::base::number::Fixed;

/// Amounts times nanoseconds, in 192 bits.
///
/// A floating-point total depends on the order of its terms, so removing a queue could lower its
/// parent's by one unit in the last place, which Prometheus would take for a restart.
#[derive(Clone, Copy, Debug, Default)]
#[repr(Rust, packed(8))]
pub struct Integral {
    high: u128,
    low: u64,
}

impl Integral {
    /// A negative amount counts as 0.
    pub fn of(amount: Fixed, nanos: u64) -> Integral {
        let amount = amount.billionths().max(0) as u128;
        let low = u128::from(amount as u64) * u128::from(nanos);
        Integral { high: (amount >> 64) * u128::from(nanos) + (low >> 64), low: low as u64 }
    }

    #[must_use]
    pub fn plus(self, other: Integral) -> Integral {
        let (low, carry) = self.low.overflowing_add(other.low);
        Integral { high: self.high.saturating_add(other.high).saturating_add(carry.into()), low }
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
        assert_eq!(of(-5.0, 10).unit_seconds(), 0.0);
    }
}

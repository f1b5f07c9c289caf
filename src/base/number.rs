//! Exact amounts, and the numbers on a page.

use crate::base::error::{ErrorKind, Result, ensure};
use std::ops::{Add, AddAssign, Neg, Sub};

pub const BILLION: u64 = 1_000_000_000;
/// An ask is taken as one part in so many smaller wherever it must fit, so that seven sevenths fit in one.
const SLACK: i128 = 1_000_000;
const TWO_TO_63: f64 = (1u64 << 63) as f64;

/// A number with nine decimals. Sums wrap, so that taking away what was added always restores it.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[repr(Rust, packed(4))]
pub struct Fixed(i128);

impl Fixed {
    pub const ZERO: Fixed = Fixed(0);
    pub const ONE: Fixed = Fixed(BILLION as i128);
    /// Stands for a `max` that has no limit.
    pub const UNLIMITED: Fixed = Fixed(i128::MAX);
    /// The largest amount that a host can give.
    pub const LARGEST_GIVEN: f64 = 2.0 * TWO_TO_63;

    pub fn from_billionths(billionths: i128) -> Fixed {
        Fixed(billionths)
    }

    pub fn billionths(self) -> i128 {
        self.0
    }

    #[inline(always)]
    pub fn check(value: f64) -> Result<()> {
        if value.abs() <= Fixed::LARGEST_GIVEN {
            return Ok(());
        }
        ensure!(value.is_finite(), InvalidNumber, "an amount must be finite, not {value}");
        Err(ErrorKind::InvalidNumber.because(format!("the amount {value:e} is beyond 2^64")))
    }

    /// Takes a value that has passed `check`.
    #[inline(always)]
    pub fn nearest(value: f64) -> Fixed {
        let whole = value as i64;
        // Most amounts are whole. The cast stops at 2^63 - 1, which reads as 2^63 again.
        if whole as f64 == value && whole != i64::MAX {
            return Fixed(i128::from(whole) * i128::from(BILLION));
        }
        Fixed::nearest_to_any(value)
    }

    fn nearest_to_any(value: f64) -> Fixed {
        if value.abs() >= TWO_TO_63 {
            return Fixed(value as i128 * i128::from(BILLION));
        }
        // Scaled apart, since the whole number times a billion would be rounded.
        let whole = value as i64;
        let fraction = (value - whole as f64) * BILLION as f64;
        let rounded = (fraction + 0.5f64.copysign(fraction)) as i64;
        Fixed(i128::from(whole) * i128::from(BILLION) + i128::from(rounded))
    }

    #[must_use]
    #[inline(always)]
    pub fn times(self, count: i64) -> Fixed {
        Fixed(self.0.wrapping_mul(count.into()))
    }

    /// The least room that this ask fits in.
    #[must_use]
    pub fn shrunk(self) -> Fixed {
        Fixed(self.0 - self.0 / SLACK)
    }

    pub fn fits_in(self, room: Fixed) -> bool {
        self <= room || self.shrunk() <= room
    }

    /// How often this ask fits in one node's room. Neither is beyond 2^64, and the ask is above 0.
    pub fn times_in(self, room: Fixed) -> i128 {
        room.0 * SLACK / (self.0 * (SLACK - 1))
    }

    /// The whole part and the billionths of the magnitude.
    fn split(self) -> (u128, u32) {
        let magnitude = self.0.unsigned_abs();
        let whole = match u64::try_from(magnitude) {
            Ok(small) => u128::from(small / BILLION),
            Err(_) => magnitude / u128::from(BILLION),
        };
        (whole, (magnitude - whole * u128::from(BILLION)) as u32)
    }

    pub fn to_f64(self) -> f64 {
        if self.0.unsigned_abs() < 1 << 53 {
            return self.0 as i64 as f64 / BILLION as f64;
        }
        let (whole, fraction) = self.split();
        let magnitude = whole as f64 + f64::from(fraction) / BILLION as f64;
        if self < Fixed::ZERO { -magnitude } else { magnitude }
    }

    #[inline(always)]
    pub fn number(self) -> Number {
        if self == Fixed::UNLIMITED { Number::Float(f64::INFINITY) } else { Number::Exact(self) }
    }

    /// `self / divisor`, or nothing where the divisor is 0.
    pub fn ratio(self, divisor: Fixed) -> Option<f64> {
        (divisor != Fixed::ZERO).then(|| self.to_f64() / divisor.to_f64())
    }

    #[inline(always)]
    fn write(self, out: &mut Digits) -> usize {
        out[0] = b'-';
        let sign = usize::from(self < Fixed::ZERO);
        let (whole, fraction) = self.split();
        let point = match u64::try_from(whole) {
            Ok(small) => write_digits(small, out, sign),
            Err(_) => write_integer(whole, out, sign),
        };
        if fraction == 0 {
            return point;
        }
        // The leading 1 keeps the fraction's zeros, and gives its place to the point.
        let end = write_digits(BILLION + u64::from(fraction), out, point);
        out[point] = b'.';
        end - out[..end].iter().rev().take_while(|&&digit| digit == b'0').count()
    }
}

impl Add for Fixed {
    type Output = Fixed;
    fn add(self, other: Fixed) -> Fixed {
        Fixed(self.0.wrapping_add(other.0))
    }
}

impl AddAssign for Fixed {
    fn add_assign(&mut self, other: Fixed) {
        *self = *self + other;
    }
}

impl Sub for Fixed {
    type Output = Fixed;
    fn sub(self, other: Fixed) -> Fixed {
        Fixed(self.0.wrapping_sub(other.0))
    }
}

impl Neg for Fixed {
    type Output = Fixed;
    fn neg(self) -> Fixed {
        Fixed(self.0.wrapping_neg())
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Number {
    Count(u64),
    Level(i64),
    Exact(Fixed),
    Float(f64),
}

impl Number {
    pub fn seconds(nanos: impl Into<i128>) -> Number {
        Number::Exact(Fixed(nanos.into()))
    }

    pub fn to_f64(self) -> f64 {
        match self {
            Number::Count(count) => count as f64,
            Number::Level(level) => level as f64,
            Number::Exact(exact) => exact.to_f64(),
            Number::Float(float) => float,
        }
    }

    /// Writes the number as the Prometheus text formats spell it, whatever the host's locale. Gives its length.
    #[inline(always)]
    pub fn write(self, out: &mut Digits) -> usize {
        match self {
            Number::Count(count) => write_digits(count, out, 0),
            Number::Level(level @ 0..) => write_digits(level as u64, out, 0),
            Number::Level(level) => write_integer(level, out, 0),
            Number::Exact(exact) => exact.write(out),
            Number::Float(float) if float.abs() < 1e18 && float as i64 as f64 == float => {
                write_integer(float as i64, out, 0)
            }
            Number::Float(f64::INFINITY) => write_text("+Inf", out, 0),
            Number::Float(f64::NEG_INFINITY) => write_text("-Inf", out, 0),
            Number::Float(float) => write_text(zmij::Buffer::new().format(float), out, 0),
        }
    }
}

impl std::fmt::Display for Number {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        let mut out = [0; ROOM];
        let len = self.write(&mut out);
        formatter.write_str(&String::from_utf8_lossy(&out[..len]))
    }
}

/// More than the longest number takes.
pub const ROOM: usize = 48;
type Digits = [u8; ROOM];

/// Gives the place where the text ends.
#[inline(always)]
fn write_text(text: &str, out: &mut Digits, at: usize) -> usize {
    out[at..][..text.len()].copy_from_slice(text.as_bytes());
    at + text.len()
}

/// As `write_integer`, in place. That saves a call to copy a few bytes, for most of a page's numbers.
#[inline(always)]
fn write_digits(mut number: u64, out: &mut Digits, at: usize) -> usize {
    let end = at + number.checked_ilog10().unwrap_or(0) as usize + 1;
    for digit in out[at..end].iter_mut().rev() {
        *digit = b'0' + (number % 10) as u8;
        number /= 10;
    }
    end
}

#[inline(always)]
fn write_integer(integer: impl itoa::Integer, out: &mut Digits, at: usize) -> usize {
    write_text(itoa::Buffer::new().format(integer), out, at)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn text(value: f64) -> String {
        Number::Exact(Fixed::nearest(value)).to_string()
    }

    #[test]
    fn amounts_are_written_exactly() {
        assert_eq!(text(0.46), "0.46");
        assert_eq!(text(-0.000000001), "-0.000000001");
        assert_eq!(text(0.9999999999), "1");
        assert_eq!(text(100.0), "100");
        assert_eq!(text(2f64.powi(63)), "9223372036854775808");
        assert_eq!(text(-2f64.powi(64)), "-18446744073709551616");
    }

    #[test]
    fn whole_numbers_and_short_decimals_come_back() {
        let mut random = fastrand::Rng::with_seed(1);
        for _ in 0..10_000 {
            let whole = (random.i64(..) >> random.u32(0..63)) as f64;
            let decimal = random.i64(-1_000_000_000_000..1_000_000_000_000) as f64 / 1e6;
            for value in [whole, decimal] {
                assert_eq!(Fixed::nearest(value).to_f64(), value);
            }
        }
    }

    #[test]
    fn what_does_not_fit_is_refused() {
        for value in [f64::NAN, f64::INFINITY, f64::NEG_INFINITY, 1e20, f64::MIN] {
            assert!(Fixed::check(value).is_err(), "{value}");
        }
    }

    #[test]
    fn floats_keep_their_precision() {
        assert_eq!(Number::Float(1700000001.0).to_string(), "1700000001");
        assert_eq!(Number::Float(0.1).to_string(), "0.1");
        assert_eq!(Number::Float(f64::NEG_INFINITY).to_string(), "-Inf");
    }
}

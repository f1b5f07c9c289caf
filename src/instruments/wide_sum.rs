//! A sum that does not wrap, at the price of one atomic add.
//!
//! One word takes the adds, and wraps. A second counts the times that the first one's top bit has
//! flipped. A flip is counted just after it happens, and a reader that comes between the two sees
//! that the bit and the count's parity disagree.

use std::sync::atomic::AtomicU64;
use std::sync::atomic::Ordering::{Acquire, Relaxed, Release};

/// Adds a value up to 2^63, which can flip the top bit only once.
#[inline(always)]
pub fn add(low: &AtomicU64, flips: &AtomicU64, value: u64) {
    let before = low.fetch_add(value, Relaxed);
    if (before ^ before.wrapping_add(value)) >> 63 != 0 {
        flips.fetch_add(1, Release);
    }
}

/// Exact, unless the adds in flight come to 2^63 or more. Then it can be too low, never too high.
pub fn read(low: &AtomicU64, flips: &AtomicU64) -> u128 {
    let counted = flips.load(Acquire);
    let low = low.load(Relaxed);
    let flips = counted + ((counted ^ (low >> 63)) & 1);
    u128::from(flips) << 63 | u128::from(low & (u64::MAX >> 1))
}

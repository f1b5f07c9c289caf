//! Atomic words, repeated in stripes so that busy threads seldom share a cache line.
//!
//! The Go and Java bindings write to these words themselves. tests/cells/ holds them and the library
//! to the same meaning, and they load no other version of the library than their own.

use crate::base::words::Words;
use std::sync::atomic::{AtomicU8, AtomicU64, Ordering::Relaxed};

const STRIPES: usize = 16;
/// Two cache lines, since processors fetch them in pairs.
const GAP_WORDS: usize = 16;

/// Threads are dealt stripes in turn, and find theirs again by hash. Using the hash itself would
/// put one pair of busy threads in sixteen on the same stripe.
static DEALT: [AtomicU8; 1024] = [const { AtomicU8::new(0) }; 1024];
static NEXT: AtomicU8 = AtomicU8::new(0);

#[inline(always)]
fn thread_stripe() -> usize {
    let dealt = &DEALT[(crate::base::os::thread_identity().wrapping_mul(0x9E37_79B9_7F4A_7C15) >> 54) as usize];
    usize::from(match dealt.load(Relaxed) {
        0 => deal(dealt),
        stripe => stripe,
    })
}

#[cold]
fn deal(dealt: &AtomicU8) -> u8 {
    let stripe = NEXT.fetch_add(1, Relaxed) | 0x80;
    dealt.store(stripe, Relaxed);
    stripe
}

/// Where the stripes are: stripe `n & mask` starts `(n & mask) * stride` words after the first.
#[derive(Clone, Copy, Debug)]
pub struct Shape {
    first: usize,
    width: usize,
    pub stride: usize,
    pub mask: usize,
}

impl Shape {
    pub fn new(width: usize, striped: bool) -> Shape {
        match striped {
            true => Shape { first: GAP_WORDS, width, stride: width - 1 + GAP_WORDS, mask: STRIPES - 1 },
            false => Shape { first: 0, width, stride: width, mask: 0 },
        }
    }

    pub fn words(self) -> usize {
        self.first + self.stride * (self.mask + 1)
    }
}

pub struct Cells {
    words: Words,
    pub shape: Shape,
}

impl Cells {
    /// There are `shape.words()` words, all 0.
    pub fn new(words: Words, shape: Shape) -> Cells {
        Cells { words, shape }
    }

    /// The counts are lost, and writing stays safe.
    pub fn give_back(&self) {
        self.words.give_back();
    }

    /// The words from the start of the calling thread's stripe. The recording paths use `get` and never
    /// index, since a function that cannot panic needs no stack frame for the guard.
    #[inline(always)]
    pub fn mine(&self) -> &[AtomicU64] {
        let start = self.shape.first + (thread_stripe() & self.shape.mask) * self.shape.stride;
        self.words.get(start..).unwrap_or_default()
    }

    pub fn stripes(&self) -> impl Iterator<Item = &[AtomicU64]> {
        self.words[self.shape.first..].chunks(self.shape.stride).map(|stripe| &stripe[..self.shape.width])
    }

    #[cfg(feature = "capi")]
    pub fn first_word(&self) -> *const AtomicU64 {
        self.words[self.shape.first..].as_ptr()
    }
}

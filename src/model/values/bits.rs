//! A flag for each entry of a vector, which finds the raised ones without visiting the rest.

use smallvec::SmallVec;
use std::ops::Range;

#[derive(Clone, Debug, Default)]
pub struct Bits(SmallVec<[u64; 2]>);

impl Bits {
    #[inline(always)]
    pub fn get(&self, index: usize) -> bool {
        self.0.get(index / 64).is_some_and(|word| word >> (index % 64) & 1 != 0)
    }

    #[inline(always)]
    pub fn set(&mut self, index: usize, raised: bool) {
        let word = &mut self.0[index / 64];
        *word = *word & !(1 << (index % 64)) | u64::from(raised) << (index % 64);
    }

    /// Puts a lowered flag at `index`, which makes `len` flags.
    pub fn insert(&mut self, index: usize, len: usize) {
        self.0.resize(len.div_ceil(64), 0);
        let first = index / 64;
        for word in (first + 1..self.0.len()).rev() {
            self.0[word] = self.0[word] << 1 | self.0[word - 1] >> 63;
        }
        let below = (1 << (index % 64)) - 1;
        self.0[first] = self.0[first] & below | (self.0[first] & !below) << 1;
    }

    #[inline(always)]
    pub fn first_raised(&self, Range { mut start, end }: Range<usize>) -> Option<usize> {
        while start < end {
            match self.0[start / 64] >> (start % 64) {
                0 => start = (start / 64 + 1) * 64,
                word => return Some(start + word.trailing_zeros() as usize).filter(|&index| index < end),
            }
        }
        None
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn they_follow_a_vector_of_flags() {
        let mut random = fastrand::Rng::with_seed(4);
        let (mut bits, mut flags) = (Bits::default(), Vec::new());
        for len in 1..400 {
            let (index, raised) = (random.usize(..len), random.u8(..30) == 0);
            flags.insert(index, raised);
            bits.insert(index, len);
            bits.set(index, raised);
            assert!((0..len).all(|index| bits.get(index) == flags[index]));
            let range = index..random.usize(index..=len);
            assert_eq!(bits.first_raised(range.clone()), range.into_iter().find(|&index| flags[index]));
        }
    }
}

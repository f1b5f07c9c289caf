//! A distribution that is kept for long, at two or three bytes a slot in place of sixteen.

use crate::base::distribution::Distribution;

/// LEB128 numbers: the sum and its parts, and then for each slot its distance from the one before, and its count.
#[derive(Default)]
pub struct Packed(Box<[u8]>);

fn push(bytes: &mut Vec<u8>, mut number: u128) {
    while number >= 0x80 {
        bytes.push(number as u8 | 0x80);
        number >>= 7;
    }
    bytes.push(number as u8);
}

impl Packed {
    pub fn new(distribution: &Distribution) -> Packed {
        if *distribution == Distribution::default() {
            return Packed::default();
        }
        let (mut bytes, mut previous) = (Vec::with_capacity(16 + 3 * distribution.slots.len()), 0);
        push(&mut bytes, distribution.sum);
        push(&mut bytes, distribution.sum_parts.into());
        for &(slot, count) in &distribution.slots {
            push(&mut bytes, (slot - previous) as u128);
            push(&mut bytes, count.into());
            previous = slot;
        }
        Packed(bytes.as_slice().into())
    }

    pub fn bytes(&self) -> usize {
        self.0.len()
    }

    pub fn unpack(&self) -> Distribution {
        let groups = self.0.split_inclusive(|&byte| byte < 0x80);
        let mut numbers = groups.map(|group| group.iter().rfold(0, |high, &byte| high << 7 | u128::from(byte & 0x7F)));
        let (sum, sum_parts) = (numbers.next().unwrap_or(0), numbers.next().unwrap_or(0) as u64);
        let (mut slots, mut slot) = (Vec::new(), 0);
        while let Some((distance, count)) = numbers.next().zip(numbers.next()) {
            slot += distance as usize;
            slots.push((slot, count as u64));
        }
        slots.shrink_to_fit();
        Distribution { slots, sum, sum_parts }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn any_distribution_comes_back_as_it_was() {
        let mut random = fastrand::Rng::with_seed(4);
        for filled in 0..200 {
            let mut slots = Vec::new();
            for slot in 0..2000 {
                if random.usize(..2000) < filled {
                    slots.push((slot, random.u64(..) >> random.u32(..64) | 1));
                }
            }
            let distribution =
                Distribution { slots, sum: random.u128(..) >> random.u32(..128), sum_parts: random.u64(..) };
            assert_eq!(Packed::new(&distribution).unpack(), distribution);
        }
        assert_eq!(Packed::new(&Distribution::default()).bytes(), 0);
    }
}

//! A resource set as a host gave it.

use super::states::{Names, ResourceId};
use crate::base::error::{Result, ensure};
use crate::base::number::Fixed;
use smallvec::SmallVec;

/// Kept as the double that it came as, which is half the size of its fixed form.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Amount {
    pub resource: ResourceId,
    given: f64,
}

impl Amount {
    pub const BYTES: usize = 12;

    pub fn fixed(self) -> Fixed {
        Fixed::nearest(self.given)
    }

    pub fn to_bytes(self) -> [u8; Amount::BYTES] {
        bytemuck::cast([self.resource.0, self.given.to_bits() as u32, (self.given.to_bits() >> 32) as u32])
    }

    pub fn from_bytes(bytes: [u8; Amount::BYTES]) -> Amount {
        let [resource, low, high]: [u32; 3] = bytemuck::cast(bytes);
        Amount { resource: ResourceId(resource), given: f64::from_bits(u64::from(high) << 32 | u64::from(low)) }
    }
}

pub(super) type AmountList = SmallVec<[Amount; 6]>;

/// Finite, each type once, in order of type.
#[derive(Debug, Default)]
pub struct Amounts(AmountList);

impl Amounts {
    #[cfg(test)]
    pub fn new(given: impl Iterator<Item = (ResourceId, f64)>) -> Result<Amounts> {
        let mut amounts = Amounts::default();
        amounts.fill(given).map(|()| amounts)
    }

    /// In place, since moving a set that was just written stalls the processor.
    #[inline(always)]
    pub fn fill(&mut self, given: impl Iterator<Item = (ResourceId, f64)>) -> Result<()> {
        self.0.extend(given.map(|(resource, given)| Amount { resource, given }));
        let amounts = self.0.as_mut_slice();
        amounts.iter().try_for_each(|amount| Fixed::check(amount.given))?;
        match amounts.is_sorted_by(|before, after| before.resource < after.resource) {
            true => Ok(()),
            false => put_in_order(amounts),
        }
    }

    pub(super) fn checked(&self, names: &Names) -> Result<&[Amount]> {
        self.0.iter().try_for_each(|amount| names.check_resource(amount.resource))?;
        Ok(&self.0)
    }
}

fn put_in_order(amounts: &mut [Amount]) -> Result<()> {
    amounts.sort_unstable_by_key(|amount| amount.resource);
    for pair in amounts.windows(2) {
        let id = pair[0].resource;
        ensure!(id != pair[1].resource, InvalidArgument, "resource id {} is in the set twice", id.0);
    }
    Ok(())
}

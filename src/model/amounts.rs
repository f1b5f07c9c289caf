//! A resource set as a host gave it.

use super::names::{Names, ResourceId};
use crate::base::error::{Result, ensure};
use crate::base::limit::Limit;
use crate::base::limits::Limits;
use crate::base::number::Fixed;
use smallvec::SmallVec;

/// Kept as the double that it came as, which is half the size of its fixed form.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Amount {
    pub resource: ResourceId,
    pub given: f64,
}

impl Amount {
    pub(super) const BYTES: usize = 12;

    #[inline(always)]
    pub fn fixed(self) -> Fixed {
        Fixed::nearest(self.given)
    }

    pub(super) fn to_bytes(self) -> [u8; Amount::BYTES] {
        bytemuck::cast([self.resource.0, self.given.to_bits() as u32, (self.given.to_bits() >> 32) as u32])
    }

    pub(super) fn from_bytes(bytes: [u8; Amount::BYTES]) -> Amount {
        let [resource, low, high]: [u32; 3] = bytemuck::cast(bytes);
        Amount { resource: ResourceId(resource), given: f64::from_bits(u64::from(high) << 32 | u64::from(low)) }
    }
}

pub type AmountList = SmallVec<[Amount; 6]>;

/// Amounts in their fixed form, in order of type.
#[derive(Default)]
pub(super) struct ExactAmounts(pub SmallVec<[(ResourceId, Fixed); 6]>);

impl ExactAmounts {
    /// In place, as `Amounts::fill` is.
    #[inline(always)]
    pub fn fill(&mut self, amounts: impl Iterator<Item = Amount>) {
        for amount in amounts {
            self.0.push((amount.resource, amount.fixed()));
        }
    }
}

/// Each type once, in order of type.
#[derive(Debug, Default)]
pub struct Amounts(AmountList);

impl Amounts {
    /// In place, since moving a set that was just written stalls the processor.
    #[inline(always)]
    pub fn fill(&mut self, given: impl ExactSizeIterator<Item = (ResourceId, f64)>, limits: &Limits) -> Result<()> {
        limits.admit(Limit::ResourceTypes, given.len(), "types in a resource set")?;
        let (mut last, mut is_in_order) = (ResourceId(0), true);
        for (resource, given) in given {
            is_in_order &= std::mem::replace(&mut last, resource) < resource;
            self.0.push(Amount { resource, given });
        }
        if is_in_order { Ok(()) } else { put_in_order(&mut self.0) }
    }

    pub fn len(&self) -> usize {
        self.0.len()
    }

    /// The amounts, if their types are known and their numbers fit.
    #[inline(always)]
    pub(super) fn checked(&self, names: &Names) -> Result<&[Amount]> {
        self.checked_up_to(f64::INFINITY, names)
    }

    /// As `checked`, where a number beyond 2^64 means no limit.
    pub(super) fn checked_as_max(&self, names: &Names) -> Result<&[Amount]> {
        self.checked_up_to(Fixed::LARGEST_GIVEN, names)
    }

    #[inline(always)]
    fn checked_up_to(&self, ceiling: f64, names: &Names) -> Result<&[Amount]> {
        for amount in &self.0 {
            Fixed::check(if amount.given > ceiling { ceiling } else { amount.given })?;
            names.check_resource(amount.resource)?;
        }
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

//! A number that may be missing, in four bytes.

use std::num::NonZeroU32;

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Link(Option<NonZeroU32>);

impl Link {
    #[inline(always)]
    pub fn to(number: u32) -> Link {
        Link(NonZeroU32::new(number + 1))
    }

    #[inline(always)]
    pub fn get(self) -> Option<u32> {
        self.0.map(|above| above.get() - 1)
    }
}

//! Structs that can grow, which cross as one array of tagged fields from `schedmetrics.Fields`.
//!
//! A field is its tag, a length of four bytes, and that many bytes: UTF-8, or numbers of eight bytes each.
//! All is little-endian. A field that is left out is zero, and of two with one tag the later counts.

use super::arrays::Bytes;
use super::env::{Env, Java};
use crate::ffi::resources::schedm_amount_t;
use crate::ffi::status::SCHEDM_INVALID_ARGUMENT;
use crate::ffi::text::schedm_str_t;
use smallvec::SmallVec;

pub type Amounts = SmallVec<[schedm_amount_t; 8]>;

/// A `ResourceSet` holds each type's id and then the bits of its amount.
pub fn amount(id: u64, bits: u64) -> schedm_amount_t {
    schedm_amount_t { resource: id as u32, amount: f64::from_bits(bits) }
}

/// The bytes of one field.
#[derive(Clone, Copy)]
pub struct Value<'a>(&'a [u8]);

impl<'a> Value<'a> {
    pub fn text(self) -> schedm_str_t<'a> {
        schedm_str_t::new(self.0)
    }

    pub fn numbers(self) -> impl Iterator<Item = u64> {
        self.0.as_chunks().0.iter().map(|&bytes| u64::from_le_bytes(bytes))
    }

    pub fn number(self) -> u64 {
        self.numbers().next().unwrap_or_default()
    }

    pub fn amounts(self) -> impl Iterator<Item = schedm_amount_t> {
        let mut numbers = self.numbers();
        std::iter::from_fn(move || Some(amount(numbers.next()?, numbers.next()?)))
    }
}

/// A copy of the array. An ordinary report fits in it without an allocation.
#[derive(Default)]
pub struct Fields(SmallVec<[u8; 512]>);

fn split_field(bytes: &[u8]) -> Option<(u8, Value<'_>, &[u8])> {
    let (&[tag, length @ ..], rest) = bytes.split_first_chunk::<5>()?;
    let (value, rest) = rest.split_at_checked(u32::from_le_bytes(length) as usize)?;
    Some((tag, Value(value), rest))
}

impl Fields {
    /// Copies the array's first `length` bytes, and passes each field to `take`, which says whether it knows the tag.
    pub fn read<'a>(
        &'a mut self,
        env: Env,
        array: Bytes,
        length: i32,
        mut take: impl FnMut(u8, Value<'a>) -> bool,
    ) -> Java<()> {
        env.copy_bytes(array, length, &mut self.0)?;
        let mut unread = &self.0[..];
        while !unread.is_empty() {
            let Some((tag, value, rest)) = split_field(unread) else {
                return env
                    .throw(SCHEDM_INVALID_ARGUMENT, "the argument was changed by another thread during the call");
            };
            if !take(tag, value) {
                return env.throw(SCHEDM_INVALID_ARGUMENT, &format!("the field {tag} needs a newer library"));
            }
            unread = rest;
        }
        Ok(())
    }
}

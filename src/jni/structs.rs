//! Structs of the C ABI, which Java fills and reads by the offsets that the build takes from the header.
//!
//! They come from `schedmetrics.Packer` as two arrays. The words are a head and then the structs. The data has what
//! those point to, and in place of each pointer stands an offset in the data. A pointer's count is the next word.

use super::arrays::{Bytes, Longs};
use super::env::{Env, Java, Method, Object};
use crate::ffi::arguments::Versioned;
use crate::ffi::resources::schedm_amount_t;
use crate::ffi::status::SCHEDM_INVALID_ARGUMENT;
use jni_sys::jvalue;
use smallvec::SmallVec;
use std::ffi::c_void;

/// The mask of a struct's words that point to texts, that of those which point to amounts, and the data's length.
const HEAD: usize = 3;

/// An ordinary report fits without an allocation.
type Words = SmallVec<[u64; 64]>;

/// Turns the offsets of one mask into pointers. It fails if one does not lie in the data.
fn resolve<Item>(words: &mut [u64], mut mask: u64, data: &[u8]) -> Option<()> {
    while mask != 0 {
        let [pointer, count] = words.get_mut(mask.trailing_zeros() as usize..)?.first_chunk_mut()?;
        mask &= mask - 1;
        let bytes = (*count as usize).checked_mul(size_of::<Item>())?;
        let items = data.get(*pointer as usize..)?.get(..bytes)?.as_ptr().cast::<Item>();
        items.is_aligned().then_some(())?;
        // SAFETY: a pointer is no larger than the word, and no more aligned.
        unsafe { std::ptr::from_mut(pointer).cast::<*const Item>().write(items) };
    }
    Some(())
}

/// A `LongConsumer`, which reads a struct at its address. It is the context of a callback of the C ABI.
pub struct Reader(Env, Method);

/// If the reader throws, the call stops and the exception stays pending for the caller.
///
/// # Safety
/// The context is a `Reader`.
pub unsafe fn lend<T>(context: *mut c_void, lent: *const T) -> i32 {
    // SAFETY: this function's condition, and the argument fits the signature in `Env::reader`.
    unsafe {
        let Reader(env, method) = *context.cast();
        env.invoke(method, &[jvalue { j: lent.expose_provenance() as i64 }]).is_err().into()
    }
}

impl Env {
    pub fn reader(self, consumer: Object) -> Java<Reader> {
        Ok(Reader(self, self.method(consumer, c"accept", c"(J)V")?))
    }

    /// Lends a copy of `count` structs, whose texts and amounts are valid for as long.
    #[inline(always)]
    pub fn with_structs<T: Versioned, R>(
        self,
        (words, data): (Longs, Bytes),
        count: usize,
        body: impl FnOnce(&mut [T]) -> Java<R>,
    ) -> Java<R> {
        let stride = size_of::<T>() / size_of::<u64>();
        let (mut copied_words, mut copied_data) = (Words::new(), Words::new());
        self.copy_longs(words, HEAD + count * stride, &mut copied_words)?;
        let (head, structs) = copied_words.split_at_mut(HEAD);
        let data = self.copy_aligned(data, head[2] as usize, &mut copied_data)?;
        for words in structs.chunks_exact_mut(stride) {
            if words[0] != size_of::<T>() as u64 {
                return self.throw(SCHEDM_INVALID_ARGUMENT, "the jar and the library differ in the size of a struct");
            }
            if resolve::<u8>(words, head[0], data).and(resolve::<schedm_amount_t>(words, head[1], data)).is_none() {
                return self
                    .throw(SCHEDM_INVALID_ARGUMENT, "the argument was changed by another thread during the call");
            }
        }
        // SAFETY: they have the struct's size and alignment. Its numbers may be any, the masks' pointers were checked
        // just now, and Java leaves every other pointer and its count at zero.
        body(unsafe { std::slice::from_raw_parts_mut(structs.as_mut_ptr().cast(), count) })
    }

    #[inline(always)]
    pub fn with_struct<T: Versioned, R>(self, packed: (Longs, Bytes), body: impl FnOnce(&mut T) -> Java<R>) -> Java<R> {
        self.with_structs(packed, 1, |structs| body(&mut structs[0]))
    }
}

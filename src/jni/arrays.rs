//! Arrays, which are always copied, so that the collector is never held up.

use super::env::{Env, Java, Object, jni};
use super::text::{JavaString, Text};
use crate::ffi::resources::schedm_amount_t;
use crate::ffi::status::SCHEDM_SYSTEM;
use jni_sys::{jlong, jsize};
use smallvec::{Array, SmallVec};

/// A `String[]`.
#[repr(transparent)]
pub struct Strings(Object);

/// A `long[]`. Doubles travel in it as their bits.
#[derive(Default)]
#[repr(transparent)]
pub struct Longs(pub Object);

/// A `byte[]`.
#[derive(Default)]
#[repr(transparent)]
pub struct Bytes(pub Object);

impl Env {
    /// # Safety
    /// It is null or an array.
    unsafe fn length(self, array: Object, what: &str) -> Java<jsize> {
        self.required(array, what)?;
        // SAFETY: this function's condition, and it is not null.
        Ok(unsafe { jni!(self, GetArrayLength, array.0) })
    }

    pub fn texts(self, Strings(array): Strings, what: &str) -> Java<Vec<Text>> {
        // SAFETY: it is an array of strings, each index is within it, and each element is done with once copied.
        unsafe {
            let copy = |index| {
                let string = self.made(jni!(self, GetObjectArrayElement, array.0, index))?;
                self.text(JavaString(string), what).inspect(|_| self.forget(string))
            };
            (0..self.length(array, what)?).map(copy).collect()
        }
    }

    /// Empties `copy`, and gives the length as JNI takes it. A batch can be of any size, so this does not abort.
    fn make_room(self, copy: &mut SmallVec<impl Array>, items: usize, length: usize) -> Java<jsize> {
        copy.clear();
        match jsize::try_from(length) {
            Ok(length) if copy.try_reserve_exact(items).is_ok() => Ok(length),
            _ => self.throw(SCHEDM_SYSTEM, "there is no memory for a copy of the argument"),
        }
    }

    pub fn bytes(self, array: Bytes, what: &str) -> Java<Text> {
        // SAFETY: it is an array.
        let length = unsafe { self.length(array.0, what) }?;
        Ok(Text(self.copy_aligned(array, length as usize, &mut SmallVec::<[u64; 16]>::new())?.into()))
    }

    /// The array's first `count` bytes, copied to the start of `room`.
    pub fn copy_aligned(
        self,
        Bytes(array): Bytes,
        count: usize,
        room: &mut SmallVec<impl Array<Item = u64>>,
    ) -> Java<&[u8]> {
        self.required(array, "an array")?;
        let length = self.make_room(room, count.div_ceil(size_of::<u64>()), count)?;
        // SAFETY: it is an array of bytes, and there is room. The JVM writes all of them, or throws.
        unsafe {
            jni!(self, GetByteArrayRegion, array.0, 0, length, room.as_mut_ptr().cast());
            self.check().map(|()| std::slice::from_raw_parts(room.as_ptr().cast(), count))
        }
    }

    /// Replaces `copy` with the array's first `count` items. The array may be null if that is 0.
    pub fn copy_longs(
        self,
        Longs(array): Longs,
        count: usize,
        copy: &mut SmallVec<impl Array<Item = u64>>,
    ) -> Java<()> {
        let length = self.make_room(copy, count, count)?;
        if count > 0 {
            self.required(array, "an array")?;
            // SAFETY: it is an array of longs, and there is room. The JVM writes all of them, or throws.
            unsafe {
                jni!(self, GetLongArrayRegion, array.0, 0, length, copy.as_mut_ptr().cast::<jlong>());
                self.check()?;
                copy.set_len(count);
            }
        }
        Ok(())
    }

    pub fn longs(self, array: Longs) -> Java<SmallVec<[u64; 16]>> {
        // SAFETY: it is an array.
        let (length, mut copy) = (unsafe { self.length(array.0, "an array") }?, SmallVec::new());
        self.copy_longs(array, length as usize, &mut copy).map(|()| copy)
    }

    pub fn doubles(self, bits: Longs) -> Java<Vec<f64>> {
        Ok(self.longs(bits)?.into_iter().map(f64::from_bits).collect())
    }

    /// From the first `length` words of a `ResourceSet`, which has each type's id and then the bits of its amount.
    pub fn amounts(self, set: Longs, length: u32) -> Java<SmallVec<[schedm_amount_t; 8]>> {
        let mut words = SmallVec::<[u64; 16]>::new();
        self.copy_longs(set, length as usize, &mut words)?;
        let amount = |&[id, bits]: &[u64; 2]| schedm_amount_t { resource: id as u32, amount: f64::from_bits(bits) };
        Ok(words.as_chunks().0.iter().map(amount).collect())
    }

    pub fn new_longs(self, values: &[u64]) -> Java<Longs> {
        let length = values.len().min(jsize::MAX as usize) as jsize;
        // SAFETY: the array and `values` both have `length` items.
        unsafe {
            let array = self.made(jni!(self, NewLongArray, length))?;
            jni!(self, SetLongArrayRegion, array.0, 0, length, values.as_ptr().cast());
            self.check().map(|()| Longs(array))
        }
    }

    /// The bytes of structs of the C ABI, for `schedmetrics.Reading`.
    pub fn new_structs<T>(self, structs: &[T]) -> Java<Bytes> {
        let length = size_of_val(structs).min(jsize::MAX as usize) as jsize;
        // SAFETY: the array and `structs` both have that many bytes. Padding is copied, and never read.
        unsafe {
            let array = self.made(jni!(self, NewByteArray, length))?;
            jni!(self, SetByteArrayRegion, array.0, 0, length, structs.as_ptr().cast());
            self.check().map(|()| Bytes(array))
        }
    }

    /// Copies `bytes` to the start of the array. The JVM throws if they do not fit.
    pub fn fill(self, Bytes(array): &Bytes, bytes: &[u8]) -> Java<()> {
        self.required(*array, "the buffer")?;
        // SAFETY: it is an array of bytes, and the pointer and the length are those of `bytes`.
        unsafe { jni!(self, SetByteArrayRegion, array.0, 0, bytes.len() as jsize, bytes.as_ptr().cast()) };
        self.check()
    }

    pub fn capacity(self, Bytes(array): &Bytes) -> Java<usize> {
        // SAFETY: it is an array.
        unsafe { self.length(*array, "the buffer") }.map(|length| length as usize)
    }
}

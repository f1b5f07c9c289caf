//! Arrays, which are always copied, so that the collector is never held up.

use super::env::{Env, Java, Object, jni};
use super::fields::{Amounts, amount};
use super::text::{JavaString, Text};
use crate::ffi::text::schedm_str_t;
use jni_sys::{jlong, jsize};
use smallvec::{Array, SmallVec, smallvec};

/// A `String[]`.
#[repr(transparent)]
pub struct Strings(Object);

/// A `long[]`. Doubles travel in it as their bits.
#[derive(Default)]
#[repr(transparent)]
pub struct Longs(pub Object);

/// A `byte[]`.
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

    pub fn bytes(self, array: Bytes, what: &str) -> Java<Text> {
        // SAFETY: it is an array.
        let length = unsafe { self.length(array.0, what) }?;
        let mut copy = Text::default();
        self.copy_bytes(array, length, &mut copy.0)?;
        Ok(copy)
    }

    /// Replaces `copy` with the array's first `count` bytes.
    pub fn copy_bytes(self, Bytes(array): Bytes, count: jsize, copy: &mut SmallVec<impl Array<Item = u8>>) -> Java<()> {
        self.required(array, "an array")?;
        copy.clear();
        copy.reserve(count.max(0) as usize);
        // SAFETY: it is an array of bytes and the copy has room. The JVM writes all of them, or throws.
        unsafe {
            jni!(self, GetByteArrayRegion, array.0, 0, count, copy.as_mut_ptr().cast());
            self.check()?;
            copy.set_len(count as usize);
        }
        Ok(())
    }

    /// From the first `length` words of a `ResourceSet`.
    pub fn amounts(self, set: Longs, length: jsize) -> Java<Amounts> {
        Ok(self.first_longs(set, length)?.as_chunks().0.iter().map(|&[id, bits]| amount(id, bits)).collect())
    }

    pub fn longs(self, array: Longs) -> Java<SmallVec<[u64; 16]>> {
        // SAFETY: it is an array.
        let length = unsafe { self.length(array.0, "an array") }?;
        self.first_longs(array, length)
    }

    /// The array may be null if `count` is 0.
    fn first_longs(self, Longs(array): Longs, count: jsize) -> Java<SmallVec<[u64; 16]>> {
        let mut copy: SmallVec<[u64; 16]> = smallvec![0; count.max(0) as usize];
        if count > 0 {
            self.required(array, "an array")?;
            // SAFETY: it is an array of longs, the copy has room, and the JVM throws if the array is too short.
            unsafe { jni!(self, GetLongArrayRegion, array.0, 0, count, copy.as_mut_ptr().cast::<jlong>()) };
            self.check()?;
        }
        Ok(copy)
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

    pub fn new_bytes(self, bytes: &[u8]) -> Java<Bytes> {
        // SAFETY: no exception is pending.
        let array = Bytes(self.made(unsafe { jni!(self, NewByteArray, bytes.len() as jsize) })?);
        self.fill(&array, bytes)?;
        Ok(array)
    }

    pub fn new_strings(self, texts: &[schedm_str_t]) -> Java<Object> {
        let (class, length) = (self.class(c"java/lang/String")?, texts.len() as jsize);
        // SAFETY: each index is within the new array, and each string is done with once stored.
        unsafe {
            let array = self.made(jni!(self, NewObjectArray, length, class.0, std::ptr::null_mut()))?;
            for (index, text) in (0..length).zip(texts) {
                let string = self.string_of(*text)?;
                jni!(self, SetObjectArrayElement, array.0, index, string.0);
                self.check()?;
                self.forget(string);
            }
            Ok(array)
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

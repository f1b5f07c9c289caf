//! The checks that every pointer and flag from a caller goes through.

use crate::base::error::{ErrorKind, Result, ensure};
use std::mem::MaybeUninit;
use std::time::Duration;

pub fn required<T>(pointer: Option<T>, what: &str) -> Result<T> {
    pointer.ok_or_else(|| ErrorKind::NullArgument.because(format!("{what} is NULL")))
}

/// Fills an output on success only. It is checked first, so that a NULL one changes nothing.
pub fn give<T>(out: Option<&mut MaybeUninit<T>>, make: impl FnOnce() -> Result<T>) -> Result<()> {
    let out = required(out, "the output")?;
    out.write(make()?);
    Ok(())
}

pub fn give_handle<T>(out: Option<&mut MaybeUninit<*mut T>>, make: impl FnOnce() -> Result<T>) -> Result<()> {
    give(out, || Ok(Box::into_raw(Box::new(make()?))))
}

#[inline(always)]
fn check_array<T>(items: *const T, count: usize, what: &str) -> Result<()> {
    ensure!(!items.is_null(), NullArgument, "{what} is NULL, but its length is {count}");
    ensure!(count <= isize::MAX as usize / size_of::<T>(), InvalidArgument, "{what} has the impossible length {count}");
    Ok(())
}

/// # Safety
/// `items` is NULL, or points to `count` items that stay unchanged for `'a`.
#[inline(always)]
pub unsafe fn array<'a, T>(items: *const T, count: usize, what: &str) -> Result<&'a [T]> {
    if count == 0 {
        return Ok(&[]);
    }
    check_array(items, count, what)?;
    // SAFETY: not NULL and not too long; the rest is the caller's promise.
    Ok(unsafe { std::slice::from_raw_parts(items, count) })
}

/// # Safety
/// `items` is NULL, or points to space for `count` items that nothing else uses for `'a`.
pub unsafe fn output_array<'a, T>(items: *mut T, count: usize, what: &str) -> Result<&'a mut [MaybeUninit<T>]> {
    if count == 0 {
        return Ok(&mut []);
    }
    check_array(items, count, what)?;
    // SAFETY: not NULL and not too long; the rest is the caller's promise.
    Ok(unsafe { std::slice::from_raw_parts_mut(items.cast(), count) })
}

/// The address of an array that leaves the library. An empty one's is NULL, since Rust's points nowhere.
pub fn address<T>(items: &[T]) -> *const T {
    if items.is_empty() { std::ptr::null() } else { items.as_ptr() }
}

/// A copy of a handle, for a call that runs the host's callbacks. They may free the handle itself, so such
/// a call takes a raw pointer: a reference would have to stay valid until the call returned.
///
/// # Safety
/// `handle` is NULL, or valid now.
pub unsafe fn copy_handle<H: Clone>(handle: *const H) -> Option<H> {
    // SAFETY: this function's condition.
    unsafe { handle.as_ref() }.cloned()
}

/// A struct that starts with its own size.
///
/// # Safety
/// It is `repr(C)`, its first field is a `usize`, and all zeros is a valid value.
pub unsafe trait Versioned: Sized {
    /// The size in the struct's first release, as a literal, so that a new field cannot change it. A size of 0
    /// stands for it, but only while the struct has no later field for that to hide.
    const FIRST_SIZE: usize;

    fn zeroed() -> Self {
        // SAFETY: the trait's condition.
        unsafe { std::mem::zeroed() }
    }

    /// Copies the struct from a caller that may know fewer or more of its fields. NULL is all zeros.
    ///
    /// # Safety
    /// `given` is NULL, or points to as many bytes as its size says.
    #[inline(always)]
    unsafe fn read(given: *const Self) -> Result<Self> {
        // SAFETY: every version starts with the size.
        let is_unsized = !given.is_null() && unsafe { given.cast::<usize>().read() } == 0;
        let may_hide_a_field = is_unsized && size_of::<Self>() > Self::FIRST_SIZE;
        ensure!(!may_hide_a_field, InvalidArgument, "the struct's `size` is 0: set it to the struct's sizeof");
        // SAFETY: this function's condition.
        let (copy, is_whole) = unsafe { Self::read_known(given) }?;
        ensure!(is_whole, InvalidArgument, "the struct sets a field that needs a newer library");
        Ok(copy)
    }

    /// The fields that this library knows, and whether the others are all zero.
    ///
    /// # Safety
    /// As for `read`.
    #[inline(always)]
    unsafe fn read_known(given: *const Self) -> Result<(Self, bool)> {
        const LARGEST: usize = 4096;
        if given.is_null() {
            return Ok((Self::zeroed(), true));
        }
        // SAFETY: every version starts with the size.
        let stated = unsafe { given.cast::<usize>().read() };
        let size = if stated == 0 { Self::FIRST_SIZE } else { stated };
        ensure!((Self::FIRST_SIZE..=LARGEST).contains(&size), InvalidArgument, "{size} is not the size of the struct");
        if size == size_of::<Self>() {
            // SAFETY: the caller's struct is whole. A copy of a fixed length needs no call.
            return Ok((unsafe { given.read_unaligned() }, true));
        }
        let (mut copy, known) = (Self::zeroed(), size.min(size_of::<Self>()));
        // SAFETY: the caller's struct has `size` bytes, and ours has at least `known`.
        let unknown = unsafe {
            std::ptr::copy_nonoverlapping(given.cast::<u8>(), (&raw mut copy).cast(), known);
            std::slice::from_raw_parts(given.cast::<u8>().add(known), size - known)
        };
        Ok((copy, unknown.iter().all(|&byte| byte == 0)))
    }
}

pub fn check_flags(flags: u32, known: u32) -> Result<()> {
    ensure!(flags & !known == 0, InvalidArgument, "unknown flags {:#x}", flags & !known);
    Ok(())
}

/// Nothing for 0, which asks for the default.
pub fn duration(nanos: u64, what: &str) -> Result<Option<Duration>> {
    ensure!(i64::try_from(nanos).is_ok(), InvalidNumber, "{what} is negative or too long");
    Ok((nanos > 0).then(|| Duration::from_nanos(nanos)))
}

//! The checks that every pointer, flag and callback from a caller goes through.

use super::options::schedm_release_fn;
use crate::base::error::{ErrorKind, Result, ensure};
use std::ffi::c_void;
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

fn check_array<T>(items: *const T, count: usize, what: &str) -> Result<()> {
    ensure!(!items.is_null(), NullArgument, "{what} is NULL, but its length is {count}");
    ensure!(count <= isize::MAX as usize / size_of::<T>(), InvalidArgument, "{what} has the impossible length {count}");
    Ok(())
}

/// # Safety
/// `items` is NULL, or points to `count` items that stay unchanged for `'a`.
pub unsafe fn array<'a, T>(items: *const T, count: usize, what: &str) -> Result<&'a [T]> {
    if count == 0 {
        return Ok(&[]);
    }
    check_array(items, count, what)?;
    // SAFETY: not NULL and not too long; the rest is the caller's promise.
    Ok(unsafe { std::slice::from_raw_parts(items, count) })
}

/// # Safety
/// `items` is NULL, or points to room for `count` items that nothing else uses for `'a`.
pub unsafe fn room<'a, T>(items: *mut T, count: usize, what: &str) -> Result<&'a mut [MaybeUninit<T>]> {
    if count == 0 {
        return Ok(&mut []);
    }
    check_array(items, count, what)?;
    // SAFETY: not NULL and not too long; the rest is the caller's promise.
    Ok(unsafe { std::slice::from_raw_parts_mut(items.cast(), count) })
}

/// A struct that starts with its own size.
///
/// # Safety
/// It is `repr(C)`, its first field is a `usize`, and all zeros is a valid value.
pub unsafe trait Versioned: Sized {
    /// What a size of 0 stands for. It is the size in the struct's first release, as a literal, so
    /// that a new field cannot change it.
    const FIRST_SIZE: usize;

    fn zeroed() -> Self {
        // SAFETY: the trait's condition.
        unsafe { std::mem::zeroed() }
    }

    /// Copies the struct from a caller that may know fewer or more of its fields. NULL is all zeros.
    ///
    /// # Safety
    /// `given` is NULL, or points to as many bytes as its size says.
    unsafe fn read(given: *const Self) -> Result<Self> {
        // SAFETY: this function's condition.
        let (copy, is_whole) = unsafe { Self::read_known(given) }?;
        ensure!(is_whole, InvalidArgument, "the struct sets a field that needs a newer library");
        Ok(copy)
    }

    /// The fields that this library knows, and whether the others are all zero.
    ///
    /// # Safety
    /// As for `read`.
    unsafe fn read_known(given: *const Self) -> Result<(Self, bool)> {
        const LARGEST: usize = 4096;
        let mut copy = Self::zeroed();
        if given.is_null() {
            return Ok((copy, true));
        }
        // SAFETY: every version starts with the size.
        let size = Some(unsafe { given.cast::<usize>().read() }).filter(|&size| size != 0).unwrap_or(Self::FIRST_SIZE);
        ensure!((Self::FIRST_SIZE..=LARGEST).contains(&size), InvalidArgument, "{size} is not the size of the struct");
        let known = size.min(size_of::<Self>());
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

/// The context of a callback that the library keeps. Dropping it calls the host's `release`.
pub struct Context {
    pointer: *mut c_void,
    release: schedm_release_fn,
}

// SAFETY: the header says that a kept callback and its release are called from any thread.
unsafe impl Send for Context {}
// SAFETY: sharing it only copies the pointer; the header says which callbacks can run at once.
unsafe impl Sync for Context {}

impl Context {
    /// # Safety
    /// `release` may be called once with `pointer`, from any thread.
    pub unsafe fn new(pointer: *mut c_void, release: schedm_release_fn) -> Context {
        Context { pointer, release }
    }

    pub fn pointer(&self) -> *mut c_void {
        self.pointer
    }
}

impl Drop for Context {
    fn drop(&mut self) {
        if let Some(release) = self.release {
            // SAFETY: the condition of `new`, and a value is dropped once.
            unsafe { release(self.pointer) };
        }
    }
}

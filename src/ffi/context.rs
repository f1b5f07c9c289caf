//! The context of a callback that the library keeps.

use std::ffi::c_void;

/// Frees the context of a callback that the library kept. It is called exactly once, on any
/// thread, after the callback's last call; also when the call that passed it was refused.
pub type schedm_release_fn = Option<unsafe extern "C" fn(context: *mut c_void)>;

/// Dropping it calls the host's `release`.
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

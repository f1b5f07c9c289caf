//! Handles of the C ABI, which Java holds as `long`s and frees once their objects are unreachable.

use crate::ffi::exporter::schedm_exporter_free;
use crate::ffi::family::schedm_family_free;
use crate::ffi::instruments::{schedm_counter_free, schedm_gauge_free, schedm_histogram_free};
use crate::ffi::pull::schedm_pull_gauge_free;
use crate::ffi::queue::{schedm_queue_free, schedm_queue_t};
use crate::ffi::registry::{schedm_registry_free, schedm_registry_t};
use jni_sys::jlong;
use std::marker::PhantomData;
use std::ptr::with_exposed_provenance_mut;

/// 0, or a handle whose Java object is also an argument of the running call.
#[repr(transparent)]
pub struct Handle<T>(jlong, PhantomData<*mut T>);

pub type Registry = Handle<schedm_registry_t>;
pub type Queue = Handle<schedm_queue_t>;

impl<T> Handle<T> {
    pub fn new(handle: *mut T) -> Self {
        Handle(handle.expose_provenance() as jlong, PhantomData)
    }

    pub fn pointer(&self) -> *const T {
        with_exposed_provenance_mut(self.0 as usize)
    }

    #[inline(always)]
    pub fn get(&self) -> Option<&T> {
        // SAFETY: its object is reachable during the call, so it has not been freed.
        unsafe { with_exposed_provenance_mut::<T>(self.0 as usize).as_ref() }
    }
}

impl<T> Default for Handle<T> {
    fn default() -> Self {
        Handle(0, PhantomData)
    }
}

/// # Safety
/// It is a handle of this type, and nothing uses it now or later.
unsafe fn owned<T>(handle: jlong) -> Option<Box<T>> {
    // SAFETY: this function's condition.
    (handle != 0).then(|| unsafe { Box::from_raw(with_exposed_provenance_mut(handle as usize)) })
}

natives! {
    fn free(_, kind: i32, handle: i64) {
        // SAFETY: the reclaimer frees a handle once, when no call can use it, and `kind` is its `Reclaimer.Type`.
        unsafe {
            match kind {
                0 => schedm_registry_free(owned(handle)),
                1 => schedm_queue_free(owned(handle)),
                2 => schedm_family_free(owned(handle)),
                3 => schedm_counter_free(with_exposed_provenance_mut(handle as usize)),
                4 => schedm_gauge_free(with_exposed_provenance_mut(handle as usize)),
                5 => schedm_histogram_free(with_exposed_provenance_mut(handle as usize)),
                6 => schedm_pull_gauge_free(owned(handle)),
                7 => schedm_exporter_free(owned(handle)),
                _ => {}
            }
        }
        Ok(())
    }
}

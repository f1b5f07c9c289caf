//! The one way into the library. It stops panics and forked children, and counts refusals.

use super::arguments::required;
use super::status::{SCHEDM_OK, schedm_error_t, schedm_status_t};
use crate::base::error::{Error, ErrorKind, Result};
use crate::base::os;
use crate::registry::Registry;
use std::any::Any;
use std::mem::MaybeUninit;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::Arc;

pub type ErrorOut<'a> = Option<&'a mut MaybeUninit<schedm_error_t>>;

pub trait Handle {
    const NAME: &str;
    fn registry(&self) -> &Registry;
}

impl Handle for Arc<Registry> {
    const NAME: &str = "the registry";
    fn registry(&self) -> &Registry {
        self
    }
}

/// Called before the first registry is made.
pub fn prepare_process() {
    os::watch_for_forks();
    // The hook belongs to this library's own copy of the standard library, not to a Rust host's.
    #[cfg(not(test))]
    {
        static SILENCED: std::sync::Once = std::sync::Once::new();
        SILENCED.call_once(|| std::panic::set_hook(Box::new(|_| {})));
    }
}

#[cold]
fn panicked(payload: Box<dyn Any + Send>) -> Error {
    let text = payload.downcast_ref::<String>().map(String::as_str).or(payload.downcast_ref::<&str>().copied());
    ErrorKind::Panic.because(format!("internal error: {}", text.unwrap_or("no message")))
}

#[cold]
fn fail(failure: &Error, error: ErrorOut) -> schedm_status_t {
    if let Some(error) = error {
        error.write(schedm_error_t::new(&failure.message));
    }
    failure.status()
}

#[inline(always)]
pub fn without_panic<T>(body: impl FnOnce() -> T) -> Result<T> {
    catch_unwind(AssertUnwindSafe(body)).map_err(panicked)
}

#[inline(always)]
pub fn guarded(error: ErrorOut, body: impl FnOnce() -> Result<()>) -> schedm_status_t {
    let result = match os::is_forked_child() {
        true => Err(ErrorKind::Forked.because("the library cannot be used in a forked child")),
        false => without_panic(body).unwrap_or_else(Err),
    };
    result.map_or_else(|failure| fail(&failure, error), |()| SCHEDM_OK)
}

/// A call that gives something back.
#[inline(always)]
pub fn call<H: Handle>(handle: Option<&H>, error: ErrorOut, body: impl FnOnce(&H) -> Result<()>) -> schedm_status_t {
    guarded(error, || {
        let handle = required(handle, H::NAME)?;
        body(handle).inspect_err(|refusal| handle.registry().health.refuse(refusal.kind))
    })
}

/// A call that only writes, and so succeeds invisibly through an orphan.
#[inline(always)]
pub fn update<H: Handle>(handle: Option<&H>, error: ErrorOut, body: impl FnOnce(&H) -> Result<()>) -> schedm_status_t {
    call(handle, error, |handle| {
        body(handle).or_else(|failure| if failure.kind == ErrorKind::Gone { Ok(()) } else { Err(failure) })
    })
}

/// A hot-path call. `body` says whether it took the number. It takes no lock, so a fork is no danger.
#[inline(always)]
pub fn record<H: Handle>(handle: Option<&H>, body: impl FnOnce(&H) -> bool) {
    if let Some(handle) = handle
        && !catch_unwind(AssertUnwindSafe(|| body(handle))).unwrap_or(true)
    {
        handle.registry().health.refuse(ErrorKind::InvalidNumber);
    }
}

/// A call that stops something, and has no way to fail.
pub fn stop<H>(handle: Option<&H>, body: impl FnOnce(&H)) {
    guarded(None, || required(handle, "the handle").map(body));
}

/// In a forked child the handle is leaked, since dropping it could wait for a thread that is not there.
pub fn free<H>(handle: Option<H>) {
    let handle = std::mem::ManuallyDrop::new(handle);
    guarded(None, || {
        drop(std::mem::ManuallyDrop::into_inner(handle));
        Ok(())
    });
}

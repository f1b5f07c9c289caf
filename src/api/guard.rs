//! The one way into the library. It stops panics and forked children, and counts refusals.

use super::Core;
use crate::base::error::{Error, ErrorKind, Result};
use crate::base::os;
use crate::registry::Series;
use std::any::Any;
use std::mem::ManuallyDrop;
use std::panic::{AssertUnwindSafe, catch_unwind};

#[cold]
fn panicked(payload: Box<dyn Any + Send>) -> Error {
    let text = payload.downcast_ref::<String>().map(String::as_str).or(payload.downcast_ref::<&str>().copied());
    ErrorKind::Panic.because(format!("internal error: {}", text.unwrap_or("no message")))
}

#[inline(always)]
pub fn without_panic<T>(body: impl FnOnce() -> T) -> Result<T> {
    catch_unwind(AssertUnwindSafe(body)).map_err(panicked)
}

#[inline(always)]
pub fn guarded<T>(body: impl FnOnce() -> Result<T>) -> Result<T> {
    match os::is_forked_child() {
        true => Err(ErrorKind::Forked.because("the library cannot be used in a forked child")),
        false => without_panic(body).unwrap_or_else(Err),
    }
}

/// Guards nest, and only the innermost counts a refusal.
#[cold]
pub fn counted(core: &Core, mut refusal: Error) -> Error {
    if !std::mem::replace(&mut refusal.is_counted, true) {
        core.health.refuse(refusal.kind);
    }
    refusal
}

/// A call that gives something back.
#[inline(always)]
pub fn call<T>(core: &Core, body: impl FnOnce() -> Result<T>) -> Result<T> {
    guarded(|| body().map_err(|refusal| counted(core, refusal)))
}

/// A call that only writes, and so succeeds invisibly through an orphan.
#[inline(always)]
pub fn update<T: Default>(core: &Core, body: impl FnOnce() -> Result<T>) -> Result<T> {
    call(core, || {
        body().or_else(|failure| if failure.kind == ErrorKind::Gone { Ok(T::default()) } else { Err(failure) })
    })
}

/// A hot-path call. `write` says whether it took the number. It takes no lock, so a fork is no danger.
#[inline(always)]
pub fn record(series: &Series, write: impl FnOnce(&Series) -> bool) {
    if !catch_unwind(AssertUnwindSafe(|| write(series))).unwrap_or(true) {
        series.registry.health.refuse(ErrorKind::InvalidNumber);
    }
}

/// A call that stops something, and has no way to fail.
pub fn stop(body: impl FnOnce()) {
    _ = guarded(|| {
        body();
        Ok(())
    });
}

/// In a forked child the value is leaked, since dropping it could wait for a thread that is not there.
pub fn free<T>(value: T) {
    let value = ManuallyDrop::new(value);
    stop(|| drop(ManuallyDrop::into_inner(value)));
}

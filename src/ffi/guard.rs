//! The API's guard around the conversions of an entry point, with a status in place of an error.

use super::arguments::required;
use super::status::{SCHEDM_ADJUSTED, SCHEDM_OK, schedm_error_t, schedm_status_t};
use crate::api::{self, Core, Outcome, Result};
use std::mem::MaybeUninit;

pub use api::guard::{free, without_panic};

pub type ErrorOut<'a> = Option<&'a mut MaybeUninit<schedm_error_t>>;

pub trait Handle {
    const NAME: &str;
    fn core(&self) -> &Core;
}

/// Called before a registry is made through the C ABI, whose hosts are promised that nothing is printed. The hook
/// belongs to the C library's own copy of the standard library. The Rust API leaves its host's alone.
pub fn silence_panics() {
    static SILENCED: std::sync::Once = std::sync::Once::new();
    if cfg!(not(test)) {
        SILENCED.call_once(|| std::panic::set_hook(Box::new(|_| {})));
    }
}

#[cold]
pub fn tell(status: schedm_status_t, message: &str, error: ErrorOut) -> schedm_status_t {
    if let Some(error) = error {
        error.write(schedm_error_t::new(message));
    }
    status
}

#[inline(always)]
pub fn status(result: Result<()>, error: ErrorOut) -> schedm_status_t {
    result.map_or_else(|failure| tell(failure.status(), &failure.message, error), |()| SCHEDM_OK)
}

#[inline(always)]
pub fn report<H: Handle>(
    handle: Option<&H>,
    error: ErrorOut,
    body: impl FnOnce(&H) -> Result<Outcome>,
) -> schedm_status_t {
    match through(handle, body) {
        Ok(Outcome::Taken) => SCHEDM_OK,
        Ok(Outcome::Adjusted(why)) => tell(SCHEDM_ADJUSTED, &why.message, error),
        Err(why) => tell(why.status(), &why.message, error),
    }
}

/// Refusals of the conversions are counted as the API's own are.
#[inline(always)]
pub fn through<H: Handle, T>(handle: Option<&H>, body: impl FnOnce(&H) -> Result<T>) -> Result<T> {
    match handle {
        Some(handle) => api::guard::call(handle.core(), || body(handle)),
        None => api::guard::guarded(|| required(None, H::NAME)),
    }
}

#[inline(always)]
pub fn call<H: Handle>(handle: Option<&H>, error: ErrorOut, body: impl FnOnce(&H) -> Result<()>) -> schedm_status_t {
    status(through(handle, body), error)
}

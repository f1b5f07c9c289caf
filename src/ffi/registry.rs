//! The registry's life.

use super::arguments::{Versioned, check_flags, give_handle};
use super::guard::{self, Handle, call};
use super::options::{schedm_options_t, since_1970};
use super::status::{schedm_error_t, schedm_status_t};
use crate::api::guard::guarded;
use crate::api::{Core, Registry, Reset, Result};
use std::mem::MaybeUninit;

/// The major version of this header. The ABI only grows within one.
pub const SCHEDM_VERSION_MAJOR: u32 = 1;
/// The minor version of this header.
pub const SCHEDM_VERSION_MINOR: u32 = 2;
/// The patch version of this header.
pub const SCHEDM_VERSION_PATCH: u32 = 0;

/// Reset flag: zero the counters and histograms too.
pub const SCHEDM_RESET_COUNTERS: u32 = 1;
/// Reset flag: keep the settings, such as `guaranteed` and `max`.
pub const SCHEDM_RESET_KEEP_SETTINGS: u32 = 2;

/// Owns a scheduler's metrics. Any number of registries can coexist.
pub struct schedm_registry_t(pub(super) Registry);

impl Handle for schedm_registry_t {
    const NAME: &str = "the registry";
    fn core(&self) -> &Core {
        &self.0.core
    }
}

/// As `arguments::copy_handle`. This copy leaves the registry open when it is dropped.
///
/// # Safety
/// `registry` is NULL, or valid now.
pub(super) unsafe fn hold(registry: *const schedm_registry_t) -> Option<schedm_registry_t> {
    // SAFETY: this function's condition.
    unsafe { registry.as_ref() }.map(|registry| schedm_registry_t(registry.0.lend()))
}

pub(super) fn reset_options(flags: u32) -> Result<Reset> {
    check_flags(flags, SCHEDM_RESET_COUNTERS | SCHEDM_RESET_KEEP_SETTINGS)?;
    Ok(Reset { counters: flags & SCHEDM_RESET_COUNTERS != 0, keep_settings: flags & SCHEDM_RESET_KEEP_SETTINGS != 0 })
}

/// The version of the library that is loaded, as major * 1,000,000 + minor * 1,000 + patch.
#[unsafe(no_mangle)]
pub extern "C" fn schedm_version() -> u32 {
    SCHEDM_VERSION_MAJOR * 1_000_000 + SCHEDM_VERSION_MINOR * 1000 + SCHEDM_VERSION_PATCH
}

/// Makes a registry, which the caller frees with `schedm_registry_free`. NULL options are the defaults.
///
/// Statuses: `SCHEDM_CONFLICT` for a constant label that a family has; `SCHEDM_SYSTEM` if history
/// or windows need a thread and none can start.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn schedm_registry_new(
    options: *const schedm_options_t,
    registry: Option<&mut MaybeUninit<*mut schedm_registry_t>>,
    error: Option<&mut MaybeUninit<schedm_error_t>>,
) -> schedm_status_t {
    // SAFETY: the header's rules for structs and callbacks. Taken first, so that every refusal releases it.
    let log = unsafe { schedm_options_t::read_known(options).ok().and_then(|(known, _)| known.take_log()) };
    let made = guarded(|| {
        guard::silence_panics();
        // SAFETY: the header's rules for structs and arrays.
        let mut options = unsafe { schedm_options_t::read(options)?.options() }?;
        if let Some(log) = log {
            options = options.log(log);
        }
        give_handle(registry, || Registry::with_options(options).map(schedm_registry_t))
    });
    guard::status(made, error)
}

/// Stops the ticker thread, releases the callbacks and frees the values, but leaves the handle
/// valid, as an orphan. Use it where other threads may still hold the handle. It may be repeated.
/// It never waits for a callback: one that has begun goes on, and its `release` follows it.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn schedm_registry_close(registry: *const schedm_registry_t) {
    // SAFETY: the header's rule for handles.
    let registry = unsafe { hold(registry) };
    if let Some(registry) = registry {
        registry.0.close();
    }
}

/// Closes the registry and frees this handle. Its other handles become orphans, and its exporters answer 503.
#[unsafe(no_mangle)]
pub extern "C" fn schedm_registry_free(registry: Option<Box<schedm_registry_t>>) {
    guard::free(registry);
}

/// Clears the ledger, the resource sets, and the counts of tasks, applications, nodes and
/// frameworks. `flags` is any of the reset flags. Queues and handles stay live.
#[unsafe(no_mangle)]
pub extern "C" fn schedm_reset(
    registry: Option<&schedm_registry_t>,
    flags: u32,
    error: Option<&mut MaybeUninit<schedm_error_t>>,
) -> schedm_status_t {
    call(registry, error, |registry| registry.0.reset(reset_options(flags)?))
}

/// Advances a manual clock to `time_ns` nanoseconds since 1970, and runs the ticks that fell due.
///
/// Statuses: `SCHEDM_INVALID_ARGUMENT` for an earlier time, or on the real clock.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn schedm_set_time(
    registry: *const schedm_registry_t,
    time_ns: i64,
    error: Option<&mut MaybeUninit<schedm_error_t>>,
) -> schedm_status_t {
    // SAFETY: the header's rule for handles.
    let registry = unsafe { hold(registry) };
    call(registry.as_ref(), error, |registry| registry.0.set_time(since_1970(time_ns)?))
}

#[cfg(test)]
mod tests {
    #[test]
    fn the_version_is_the_crates() {
        let version = super::schedm_version();
        let spelled = format!("{}.{}.{}", version / 1_000_000, version / 1000 % 1000, version % 1000);
        assert_eq!(spelled, env!("CARGO_PKG_VERSION"));
    }
}

//! For testing a scheduler's own metrics.

use super::arguments::give;
use super::guard::{self, call, through};
use super::pages::{host_writer, schedm_write_fn};
use super::registry::{hold, schedm_registry_t};
use super::status::{SCHEDM_DIFFERENT, SCHEDM_OK, schedm_error_t, schedm_status_t};
use super::text::schedm_str_t;
use crate::api::testing;
use crate::base::budget::unfinished;
use std::ffi::c_void;
use std::io::Write;
use std::mem::MaybeUninit;

/// Reads one series of `/metrics`, spelled as the page does, with all its labels in any order:
/// `sched_queue_tasks{queue="root.a",state="running"}`. It makes the whole page, so it is for tests.
///
/// Statuses: `SCHEDM_NOT_FOUND`, with the nearest series in the message.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn schedm_test_value(
    registry: *const schedm_registry_t,
    series: schedm_str_t,
    value: Option<&mut MaybeUninit<f64>>,
    error: Option<&mut MaybeUninit<schedm_error_t>>,
) -> schedm_status_t {
    // SAFETY: the header's rule for handles.
    let registry = unsafe { hold(registry) };
    call(registry.as_ref(), error, |registry| give(value, || testing::value(&registry.0, series.text("the series")?)))
}

/// Compares `/metrics` with the expected samples, in the text format. Only the names that `expected` has are
/// compared, but all the samples of those. Order, comments and indentation do not matter. A difference goes to
/// `write`, which may be NULL, and its start to the message: `-` marks what was expected, and `+` what the page has.
///
/// Statuses: `SCHEDM_DIFFERENT`; `SCHEDM_INVALID_ARGUMENT` for a line that is no sample, or for no samples.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn schedm_test_compare(
    registry: *const schedm_registry_t,
    expected: schedm_str_t,
    write: schedm_write_fn,
    context: *mut c_void,
    error: Option<&mut MaybeUninit<schedm_error_t>>,
) -> schedm_status_t {
    // SAFETY: the header's rule for handles.
    let registry = unsafe { hold(registry) };
    let compared = through(registry.as_ref(), |registry| {
        let difference = testing::compare(&registry.0, expected.text("the expected text")?)?;
        if let Some(difference) = difference.as_ref().filter(|_| write.is_some()) {
            // SAFETY: the header's rule for callbacks.
            unsafe { host_writer(write, context) }?.write_all(difference.as_bytes()).map_err(unfinished)?;
        }
        Ok(difference)
    });
    match compared {
        Ok(None) => SCHEDM_OK,
        Ok(Some(difference)) => guard::tell(SCHEDM_DIFFERENT, &difference, error),
        Err(failure) => guard::status(Err(failure), error),
    }
}

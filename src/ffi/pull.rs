//! Pull gauges.

use super::arguments::{array, copy_handle, give_handle, required};
use super::context::{Context, schedm_release_fn};
use super::family::schedm_family_t;
use super::guard::{self, call};
use super::queue::schedm_queue_t;
use super::status::{schedm_error_t, schedm_status_t};
use super::text::{schedm_str_t, with_texts};
use crate::api::PullGauge;
use std::ffi::c_void;
use std::mem::MaybeUninit;

/// Writes a pull gauge's value and returns 0, or returns anything else for a failure. It runs before
/// each snapshot, on a thread of the library, one call at a time. It may block, call the library, and
/// free its own gauge.
pub type schedm_pull_fn = Option<unsafe extern "C" fn(context: *mut c_void, value: *mut f64) -> i32>;

/// A series of a gauge family whose value comes from a callback.
pub struct schedm_pull_gauge_t {
    _gauge: PullGauge,
}

/// Makes a series of a gauge family that asks `pull` for its value. A call that fails, gives NaN or
/// misses the deadline leaves the series out of that page, and is counted. `release` may be NULL.
/// The caller frees the handle with `schedm_pull_gauge_free`.
///
/// Statuses: as for `schedm_counter_open`; `SCHEDM_CONFLICT` if the series exists.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn schedm_pull_gauge_open(
    family: *const schedm_family_t,
    queue: *const schedm_queue_t,
    label_values: *const schedm_str_t,
    label_count: usize,
    pull: schedm_pull_fn,
    context: *mut c_void,
    release: schedm_release_fn,
    gauge: Option<&mut MaybeUninit<*mut schedm_pull_gauge_t>>,
    error: Option<&mut MaybeUninit<schedm_error_t>>,
) -> schedm_status_t {
    // SAFETY: the header's rule for callbacks. Made first, so that every refusal releases it.
    let context = unsafe { Context::new(context, release) };
    // SAFETY: the header's rule for handles.
    let (family, queue) = unsafe { (copy_handle(family), copy_handle(queue)) };
    call(family.as_ref(), error, |family| {
        let pull = required(pull, "the callback")?;
        let callback = move || {
            let mut value = f64::NAN;
            // SAFETY: the context has not been released, since this closure owns it.
            (unsafe { pull(context.pointer(), &mut value) } == 0).then_some(value)
        };
        // SAFETY: the header's rule for arrays.
        let values = unsafe { array(label_values, label_count, "the label values") }?;
        give_handle(gauge, || {
            let family = family.in_queue(queue.as_ref())?;
            Ok(schedm_pull_gauge_t {
                _gauge: with_texts(values, "a label value", |values| family.pull_gauge(values, callback))?,
            })
        })
    })
}

/// Removes the series and frees the handle. It never waits: a call that has begun goes on, and
/// `release` follows it. Removing the series, its queue or its registry releases the callback too.
#[unsafe(no_mangle)]
pub extern "C" fn schedm_pull_gauge_free(gauge: Option<Box<schedm_pull_gauge_t>>) {
    guard::free(gauge);
}

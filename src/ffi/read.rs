//! Reading instruments back.

use super::arguments::{array, give, output_array};
use super::guard::call;
use super::instruments::{schedm_counter_t, schedm_gauge_t, schedm_histogram_t};
use super::status::{schedm_error_t, schedm_status_t};
use crate::api::Scope;
use crate::api::instruments::summarise;
use crate::base::error::{ErrorKind, Result};
use std::mem::MaybeUninit;

/// How much a reading covers.
pub type schedm_scope_t = u32;
/// What was reported to this queue or series itself.
pub const SCHEDM_OWN: schedm_scope_t = 0;
/// The sum over the queue and its descendants, with roll-up or without. Settings stay the queue's own.
pub const SCHEDM_SUBTREE: schedm_scope_t = 1;
/// A histogram's recordings in the last closed window.
pub const SCHEDM_LAST_WINDOW: schedm_scope_t = 2;
/// A histogram's recordings since then.
pub const SCHEDM_OPEN_WINDOW: schedm_scope_t = 3;

/// A histogram's recordings, in their own unit: nanoseconds for a timer.
#[repr(C)]
pub struct schedm_summary_t {
    /// How many there are.
    pub count: u64,
    /// Their sum.
    pub sum: f64,
    /// Their mean, or 0 if there are none.
    pub mean: f64,
}

pub(super) fn scope_of(scope: schedm_scope_t) -> Result<Scope> {
    match scope {
        SCHEDM_OWN => Ok(Scope::Own),
        SCHEDM_SUBTREE => Ok(Scope::Subtree),
        SCHEDM_LAST_WINDOW => Ok(Scope::LastWindow),
        SCHEDM_OPEN_WINDOW => Ok(Scope::OpenWindow),
        _ => Err(ErrorKind::InvalidArgument.because(format!("unknown scope {scope}"))),
    }
}

/// Reads a counter, rounded down.
#[unsafe(no_mangle)]
pub extern "C" fn schedm_counter_read(
    counter: Option<&schedm_counter_t>,
    scope: schedm_scope_t,
    value: Option<&mut MaybeUninit<u64>>,
    error: Option<&mut MaybeUninit<schedm_error_t>>,
) -> schedm_status_t {
    call(counter, error, |counter| give(value, || Ok(counter.0.read(scope_of(scope)?)?.count())))
}

/// Reads a counter, with its fraction.
#[unsafe(no_mangle)]
pub extern "C" fn schedm_counter_read_double(
    counter: Option<&schedm_counter_t>,
    scope: schedm_scope_t,
    value: Option<&mut MaybeUninit<f64>>,
    error: Option<&mut MaybeUninit<schedm_error_t>>,
) -> schedm_status_t {
    call(counter, error, |counter| give(value, || Ok(counter.0.read(scope_of(scope)?)?.number().to_f64())))
}

/// Reads a gauge. Pull gauges are not part of a subtree here.
#[unsafe(no_mangle)]
pub extern "C" fn schedm_gauge_read(
    gauge: Option<&schedm_gauge_t>,
    scope: schedm_scope_t,
    value: Option<&mut MaybeUninit<f64>>,
    error: Option<&mut MaybeUninit<schedm_error_t>>,
) -> schedm_status_t {
    call(gauge, error, |gauge| give(value, || Ok(gauge.0.read(scope_of(scope)?)?.number().to_f64())))
}

/// Reads a histogram, and resets nothing. For each of the `count` quantiles, from 0 to 1, it writes
/// to `values` the recording of that rank within 1.1%, or 0 if there are no recordings.
///
/// Statuses: `SCHEDM_INVALID_ARGUMENT` for a window while windows are off, or for quantiles of a
/// family that keeps none.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn schedm_histogram_read(
    histogram: Option<&schedm_histogram_t>,
    scope: schedm_scope_t,
    quantiles: *const f64,
    values: *mut f64,
    count: usize,
    summary: Option<&mut MaybeUninit<schedm_summary_t>>,
    error: Option<&mut MaybeUninit<schedm_error_t>>,
) -> schedm_status_t {
    call(histogram, error, |histogram| {
        give(summary, || {
            // SAFETY: the header's rule for arrays. The quantiles are done with first, so the two may be one array.
            let (found, values) = unsafe {
                let found = summarise(&histogram.0, scope_of(scope)?, array(quantiles, count, "the quantiles")?)?;
                (found, output_array(values, count, "the values")?)
            };
            for (value, quantile) in values.iter_mut().zip(found.quantiles) {
                value.write(quantile);
            }
            Ok(schedm_summary_t { count: found.count, sum: found.sum, mean: found.mean })
        })
    })
}

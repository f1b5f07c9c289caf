//! Series by handle: the hot path.

use super::arguments::{array, give};
use super::family::schedm_family_t;
use super::guard::{self, Handle, call};
use super::queue::schedm_queue_t;
use super::registry::schedm_registry_t;
use super::status::{schedm_error_t, schedm_status_t};
use super::text::schedm_str_t;
use crate::api::guard::record;
use crate::api::{Core, Kind, Result};
use crate::registry::Series;
use std::mem::MaybeUninit;
use std::sync::Arc;

// A handle is a counted reference to the series itself, so opening one that exists allocates nothing.
// `cfg_attr` hides the representation from cbindgen, which would not leave these types opaque.

/// One series of a counter family.
#[cfg_attr(true, repr(transparent))]
pub struct schedm_counter_t(pub(super) Series);

/// One series of a gauge family.
#[cfg_attr(true, repr(transparent))]
pub struct schedm_gauge_t(pub(super) Series);

/// One series of a histogram or timer family.
#[cfg_attr(true, repr(transparent))]
pub struct schedm_histogram_t(pub(super) Series);

macro_rules! series_handle {
    ($handle:ty, $name:literal) => {
        impl Handle for $handle {
            const NAME: &str = $name;
            fn core(&self) -> &Core {
                &self.0.registry
            }
        }

        impl $handle {
            fn give(
                out: Option<&mut MaybeUninit<*mut Self>>,
                open: impl FnOnce() -> Result<Arc<Series>>,
            ) -> Result<()> {
                give(out, || Ok(Arc::into_raw(open()?).cast_mut().cast()))
            }

            /// # Safety
            /// `handle` is NULL, or came from `give` and is not used again.
            unsafe fn free(handle: *mut Self) {
                // SAFETY: this function's condition.
                guard::free((!handle.is_null()).then(|| unsafe { Arc::from_raw(handle.cast::<Series>()) }));
            }
        }
    };
}

series_handle!(schedm_counter_t, "the counter");
series_handle!(schedm_gauge_t, "the gauge");
series_handle!(schedm_histogram_t, "the histogram");

/// Opens the counter of one type of message. The caller frees it with `schedm_counter_free`.
///
/// Statuses: `SCHEDM_LIMIT`.
#[unsafe(no_mangle)]
pub extern "C" fn schedm_open_message_counter(
    registry: Option<&schedm_registry_t>,
    message_type: schedm_str_t,
    counter: Option<&mut MaybeUninit<*mut schedm_counter_t>>,
    error: Option<&mut MaybeUninit<schedm_error_t>>,
) -> schedm_status_t {
    call(registry, error, |registry| {
        schedm_counter_t::give(counter, || Ok(registry.0.message_counter(message_type.text("the message type")?)?.0))
    })
}

/// Opens the timer of one operation. The caller frees it with `schedm_histogram_free`.
///
/// Statuses: `SCHEDM_LIMIT`.
#[unsafe(no_mangle)]
pub extern "C" fn schedm_open_latency_timer(
    registry: Option<&schedm_registry_t>,
    operation: schedm_str_t,
    timer: Option<&mut MaybeUninit<*mut schedm_histogram_t>>,
    error: Option<&mut MaybeUninit<schedm_error_t>>,
) -> schedm_status_t {
    call(registry, error, |registry| {
        schedm_histogram_t::give(timer, || Ok(registry.0.latency_timer(operation.text("the operation")?)?.0))
    })
}

/// Opens a series of a counter family, creating it at 0 if it is new. The values are in the order of
/// the family's labels. `queue` is NULL for the cluster, and in a family without queues. The caller
/// frees the handle with `schedm_counter_free`.
///
/// Opening a series that exists costs a lookup, and no allocation if the values come to under 200 bytes.
/// Two opens of one series may give the same pointer; each is freed once.
///
/// Statuses: `SCHEDM_INVALID_ARGUMENT` for another kind of family or number of values; `SCHEDM_LIMIT`;
/// `SCHEDM_SYSTEM` if memory for the series cannot be mapped.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn schedm_counter_open(
    family: Option<&schedm_family_t>,
    queue: Option<&schedm_queue_t>,
    label_values: *const schedm_str_t,
    label_count: usize,
    counter: Option<&mut MaybeUninit<*mut schedm_counter_t>>,
    error: Option<&mut MaybeUninit<schedm_error_t>>,
) -> schedm_status_t {
    call(family, error, |family| {
        // SAFETY: the header's rule for arrays.
        let values = unsafe { array(label_values, label_count, "the label values") }?;
        schedm_counter_t::give(counter, || family.open(Kind::Counter, queue, values))
    })
}

/// Adds to a counter, with no lock or allocation. A number beyond 2^63 is counted as refused.
#[unsafe(no_mangle)]
pub extern "C" fn schedm_counter_add(counter: Option<&schedm_counter_t>, n: u64) {
    if let Some(counter) = counter {
        record(&counter.0, |series| series.count(n));
    }
}

/// Likewise, a number with a fraction, such as a cost. It is kept to 15 decimals, and the sum is exact. NaN, and a
/// number below 0 or beyond 2^63, is counted as refused.
#[unsafe(no_mangle)]
pub extern "C" fn schedm_counter_add_double(counter: Option<&schedm_counter_t>, n: f64) {
    if let Some(counter) = counter {
        record(&counter.0, |series| series.count_fraction(n));
    }
}

/// Frees the handle. The series stays.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn schedm_counter_free(counter: *mut schedm_counter_t) {
    // SAFETY: the header's rule for handles.
    unsafe { schedm_counter_t::free(counter) };
}

/// As `schedm_counter_open`, for a gauge. It also gives `SCHEDM_CONFLICT` if a pull gauge has the series.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn schedm_gauge_open(
    family: Option<&schedm_family_t>,
    queue: Option<&schedm_queue_t>,
    label_values: *const schedm_str_t,
    label_count: usize,
    gauge: Option<&mut MaybeUninit<*mut schedm_gauge_t>>,
    error: Option<&mut MaybeUninit<schedm_error_t>>,
) -> schedm_status_t {
    call(family, error, |family| {
        // SAFETY: the header's rule for arrays.
        let values = unsafe { array(label_values, label_count, "the label values") }?;
        schedm_gauge_t::give(gauge, || family.open(Kind::Gauge, queue, values))
    })
}

/// Sets a gauge, with no lock or allocation. NaN and infinities are counted as refused.
#[unsafe(no_mangle)]
pub extern "C" fn schedm_gauge_set(gauge: Option<&schedm_gauge_t>, value: f64) {
    if let Some(gauge) = gauge {
        record(&gauge.0, |series| series.set(value));
    }
}

/// Adds to a gauge, with no lock or allocation. A sum that is not finite is counted as refused.
#[unsafe(no_mangle)]
pub extern "C" fn schedm_gauge_add(gauge: Option<&schedm_gauge_t>, delta: f64) {
    if let Some(gauge) = gauge {
        record(&gauge.0, |series| series.add(delta));
    }
}

/// Frees the handle. The series stays.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn schedm_gauge_free(gauge: *mut schedm_gauge_t) {
    // SAFETY: the header's rule for handles.
    unsafe { schedm_gauge_t::free(gauge) };
}

/// As `schedm_counter_open`, for a histogram or a timer.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn schedm_histogram_open(
    family: Option<&schedm_family_t>,
    queue: Option<&schedm_queue_t>,
    label_values: *const schedm_str_t,
    label_count: usize,
    histogram: Option<&mut MaybeUninit<*mut schedm_histogram_t>>,
    error: Option<&mut MaybeUninit<schedm_error_t>>,
) -> schedm_status_t {
    call(family, error, |family| {
        // SAFETY: the header's rule for arrays.
        let values = unsafe { array(label_values, label_count, "the label values") }?;
        schedm_histogram_t::give(histogram, || family.open(Kind::Histogram, queue, values))
    })
}

/// Records a value, in nanoseconds for a timer, with no lock or allocation. A value beyond 2^63,
/// as a negative one becomes, is counted as refused.
#[unsafe(no_mangle)]
pub extern "C" fn schedm_histogram_record(histogram: Option<&schedm_histogram_t>, value: u64) {
    if let Some(histogram) = histogram {
        record(&histogram.0, |series| series.record(value));
    }
}

/// Likewise, a number with a fraction, in a family of `schedm_declare_fractional_histogram`. NaN, a number below 0
/// or beyond 2^63, and any number in another family, is counted as refused.
#[unsafe(no_mangle)]
pub extern "C" fn schedm_histogram_record_double(histogram: Option<&schedm_histogram_t>, value: f64) {
    if let Some(histogram) = histogram {
        record(&histogram.0, |series| series.record_fraction(value));
    }
}

/// Frees the handle. The series stays.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn schedm_histogram_free(histogram: *mut schedm_histogram_t) {
    // SAFETY: the header's rule for handles.
    unsafe { schedm_histogram_t::free(histogram) };
}

//! Series by handle: the hot path.

use super::arguments::{array, give_handle};
use super::family::schedm_family_t;
use super::guard::{self, Handle, call, record};
use super::queue::schedm_queue_t;
use super::registry::schedm_registry_t;
use super::status::{schedm_error_t, schedm_status_t};
use super::text::{schedm_str_t, texts};
use crate::base::error::Result;
use crate::instruments::{BuiltIn, Counter, Family, Gauge, Histogram, Instrument, Kind, MAX_VALUE};
use crate::model::QueueKey;
use crate::registry::{OpenSeries, Registry};
use std::mem::MaybeUninit;
use std::sync::Arc;

/// One series of a counter family.
pub struct schedm_counter_t {
    pub(super) cells: Arc<Counter>,
    pub(super) series: OpenSeries,
}

/// One series of a gauge family.
pub struct schedm_gauge_t {
    pub(super) cells: Arc<Gauge>,
    pub(super) series: OpenSeries,
}

/// One series of a histogram or timer family.
pub struct schedm_histogram_t {
    pub(super) cells: Arc<Histogram>,
    pub(super) series: OpenSeries,
}

macro_rules! instrument_handle {
    ($handle:ty, $kind:ident, $name:literal) => {
        impl Handle for $handle {
            const NAME: &str = $name;
            fn registry(&self) -> &Registry {
                &self.series.registry
            }
        }

        impl $handle {
            fn open(
                registry: &Arc<Registry>,
                family: &Arc<Family>,
                queue: Option<QueueKey>,
                values: &[&str],
            ) -> Result<Self> {
                match registry.open(family, Kind::$kind, queue, values)? {
                    (Instrument::$kind(cells), series) => Ok(Self { cells, series }),
                    _ => unreachable!("the registry checks the kind"),
                }
            }
        }
    };
}

instrument_handle!(schedm_counter_t, Counter, "the counter");
instrument_handle!(schedm_gauge_t, Gauge, "the gauge");
instrument_handle!(schedm_histogram_t, Histogram, "the histogram");

/// # Safety
/// The array follows the header.
pub(super) unsafe fn label_texts<'a>(values: *const schedm_str_t<'a>, count: usize) -> Result<Vec<&'a str>> {
    // SAFETY: this function's condition.
    texts(unsafe { array(values, count, "the label values") }?, "a label value")
}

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
        let family = registry.0.store()?.built_in(BuiltIn::Messages).clone();
        give_handle(counter, || {
            schedm_counter_t::open(&registry.0, &family, None, &[message_type.text("the message type")?])
        })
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
        let family = registry.0.store()?.built_in(BuiltIn::Latency).clone();
        give_handle(timer, || schedm_histogram_t::open(&registry.0, &family, None, &[operation.text("the operation")?]))
    })
}

/// Opens a series of a counter family, creating it at 0 if it is new. The values are in the order of
/// the family's labels. `queue` is NULL for the cluster, and in a family without queues. The caller
/// frees the handle with `schedm_counter_free`.
///
/// Statuses: `SCHEDM_INVALID_ARGUMENT` for another kind of family or number of values; `SCHEDM_LIMIT`.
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
        let values = unsafe { label_texts(label_values, label_count) }?;
        give_handle(counter, || {
            schedm_counter_t::open(&family.registry, &family.family, family.key_of(queue)?, &values)
        })
    })
}

/// Adds to a counter, with no lock or allocation. A number beyond 2^63 is counted as refused.
#[unsafe(no_mangle)]
pub extern "C" fn schedm_counter_add(counter: Option<&schedm_counter_t>, n: u64) {
    record(counter, |counter| (n <= MAX_VALUE).then(|| counter.cells.add(n)).is_some());
}

/// Frees the handle. The series stays.
#[unsafe(no_mangle)]
pub extern "C" fn schedm_counter_free(counter: Option<Box<schedm_counter_t>>) {
    guard::free(counter);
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
        let values = unsafe { label_texts(label_values, label_count) }?;
        give_handle(gauge, || schedm_gauge_t::open(&family.registry, &family.family, family.key_of(queue)?, &values))
    })
}

/// Sets a gauge, with no lock or allocation. NaN and infinities are counted as refused.
#[unsafe(no_mangle)]
pub extern "C" fn schedm_gauge_set(gauge: Option<&schedm_gauge_t>, value: f64) {
    record(gauge, |gauge| value.is_finite().then(|| gauge.cells.set(value)).is_some());
}

/// Adds to a gauge, with no lock or allocation. A sum that is not finite is counted as refused.
#[unsafe(no_mangle)]
pub extern "C" fn schedm_gauge_add(gauge: Option<&schedm_gauge_t>, delta: f64) {
    record(gauge, |gauge| gauge.cells.add(delta));
}

/// Frees the handle. The series stays.
#[unsafe(no_mangle)]
pub extern "C" fn schedm_gauge_free(gauge: Option<Box<schedm_gauge_t>>) {
    guard::free(gauge);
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
        let values = unsafe { label_texts(label_values, label_count) }?;
        give_handle(histogram, || {
            schedm_histogram_t::open(&family.registry, &family.family, family.key_of(queue)?, &values)
        })
    })
}

/// Records a value, in nanoseconds for a timer, with no lock or allocation. A value beyond 2^63,
/// as a negative one becomes, is counted as refused.
#[unsafe(no_mangle)]
pub extern "C" fn schedm_histogram_record(histogram: Option<&schedm_histogram_t>, value: u64) {
    record(histogram, |histogram| (value <= MAX_VALUE).then(|| histogram.cells.record(value)).is_some());
}

/// Frees the handle. The series stays.
#[unsafe(no_mangle)]
pub extern "C" fn schedm_histogram_free(histogram: Option<Box<schedm_histogram_t>>) {
    guard::free(histogram);
}

//! The history.

use super::arguments::{give, output_array};
use super::guard::call;
use super::options::history_options;
use super::registry::schedm_registry_t;
use super::status::{schedm_error_t, schedm_status_t};
use std::mem::MaybeUninit;

/// One sample of the history. A value that could not be read is -1.
#[repr(C)]
pub struct schedm_history_record_t {
    /// When it fell due, in nanoseconds since 1970.
    pub time_ns: i64,
    /// The cluster's running applications.
    pub apps: i64,
    /// The cluster's running containers.
    pub containers: i64,
}

/// Starts the history, or starts it again with another period (1 ms or more) or capacity (at most a
/// million). 0 gives a minute, and 1,440. The first record comes one period from now, and the newest
/// records that fit are kept.
///
/// Statuses: `SCHEDM_SYSTEM` if the ticker thread cannot start.
#[unsafe(no_mangle)]
pub extern "C" fn schedm_start_history(
    registry: Option<&schedm_registry_t>,
    period_ns: u64,
    capacity: u64,
    error: Option<&mut MaybeUninit<schedm_error_t>>,
) -> schedm_status_t {
    call(registry, error, |registry| {
        let history = history_options(period_ns, capacity)?;
        registry.0.start_history(history.period, history.capacity)
    })
}

/// Stops sampling, and keeps the records. It may be repeated.
#[unsafe(no_mangle)]
pub extern "C" fn schedm_stop_history(
    registry: Option<&schedm_registry_t>,
    error: Option<&mut MaybeUninit<schedm_error_t>>,
) -> schedm_status_t {
    call(registry, error, |registry| registry.0.stop_history())
}

/// Stores a record with the present time, for a host that samples by itself.
///
/// Statuses: `SCHEDM_NOT_FOUND` if history was never started.
#[unsafe(no_mangle)]
pub extern "C" fn schedm_add_history(
    registry: Option<&schedm_registry_t>,
    apps: i64,
    containers: i64,
    error: Option<&mut MaybeUninit<schedm_error_t>>,
) -> schedm_status_t {
    call(registry, error, |registry| registry.0.add_history(apps, containers))
}

/// Copies the newest records that fit in `capacity`, oldest first. `total` is how many the history
/// holds, so the smaller of the two were written.
///
/// Statuses: `SCHEDM_NOT_FOUND` if history was never started.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn schedm_read_history(
    registry: Option<&schedm_registry_t>,
    records: *mut schedm_history_record_t,
    capacity: usize,
    total: Option<&mut MaybeUninit<usize>>,
    error: Option<&mut MaybeUninit<schedm_error_t>>,
) -> schedm_status_t {
    call(registry, error, |registry| {
        give(total, || {
            // SAFETY: the header's rule for arrays.
            let outputs = unsafe { output_array(records, capacity, "the records") }?;
            let history = registry.0.read_history()?;
            for (output, record) in outputs.iter_mut().zip(&history[history.len().saturating_sub(capacity)..]) {
                output.write(schedm_history_record_t {
                    time_ns: record.time,
                    apps: record.apps,
                    containers: record.containers,
                });
            }
            Ok(history.len())
        })
    })
}

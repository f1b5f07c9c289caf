//! Reading values back.

use super::arguments::{array, give, output_array};
use super::guard::call;
use super::instruments::{schedm_counter_t, schedm_gauge_t, schedm_histogram_t};
use super::queue::schedm_queue_t;
use super::resources::schedm_resource_t;
use super::states::schedm_state_t;
use super::status::{schedm_error_t, schedm_status_t};
use crate::base::error::{ErrorKind, Result};
use crate::base::number::Number;
use crate::model::{ResourceId, StateId, StateKind};
use crate::registry::{Scope, Span};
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

/// The tasks or applications of one state.
#[repr(C)]
pub struct schedm_state_count_t {
    /// How many are in it. For an ended state, how many have ended there since the last reset.
    pub current: i64,
    /// How many times it was entered.
    pub entered: u64,
}

/// The totals of a queue.
#[repr(C)]
pub struct schedm_queue_totals_t {
    /// Times that a task began to hold resources.
    pub allocations: u64,
    /// Times that a task ceased to.
    pub releases: u64,
    /// The ledger's holding tasks, plus direct allocations, less direct releases.
    pub containers: i64,
    /// Waits that have ended.
    pub waits: u64,
    /// Their sum.
    pub wait_seconds: f64,
    /// The age of the oldest waiting task, or 0.
    pub oldest_wait_seconds: f64,
    /// Time with work pending while below the guarantee. It is the queue's own in either scope.
    pub starved_seconds: f64,
}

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

fn span(scope: schedm_scope_t) -> Result<Span> {
    match scope {
        SCHEDM_OWN => Ok(Span::Own),
        SCHEDM_SUBTREE => Ok(Span::Subtree),
        SCHEDM_LAST_WINDOW => Ok(Span::LastWindow),
        SCHEDM_OPEN_WINDOW => Ok(Span::OpenWindow),
        _ => Err(ErrorKind::InvalidArgument.because(format!("unknown scope {scope}"))),
    }
}

fn tree_scope(scope: schedm_scope_t) -> Result<Scope> {
    match span(scope)? {
        Span::Own => Ok(Scope::Own),
        Span::Subtree => Ok(Scope::Subtree),
        _ => Err(ErrorKind::InvalidArgument.because("only a histogram has windows")),
    }
}

/// Reads one type of a resource set, the ledger's part included. A type that the set lacks is 0.
///
/// Statuses: `SCHEDM_NOT_FOUND` for an unknown state or type.
#[unsafe(no_mangle)]
pub extern "C" fn schedm_read_resource(
    queue: Option<&schedm_queue_t>,
    scope: schedm_scope_t,
    state: schedm_state_t,
    resource: schedm_resource_t,
    amount: Option<&mut MaybeUninit<f64>>,
    error: Option<&mut MaybeUninit<schedm_error_t>>,
) -> schedm_status_t {
    call(queue, error, |queue| {
        give(amount, || {
            queue.registry.read_queue(queue.key, tree_scope(scope)?, |_, values, names, _| {
                names.check_resource(ResourceId(resource))?;
                Ok(values.sets.amount(names.state(StateKind::Set, StateId(state))?.id, ResourceId(resource)).to_f64())
            })
        })
    })
}

/// Reads the integral over time of one type of `allocated`.
///
/// Statuses: `SCHEDM_NOT_FOUND` for an unknown type.
#[unsafe(no_mangle)]
pub extern "C" fn schedm_read_resource_seconds(
    queue: Option<&schedm_queue_t>,
    scope: schedm_scope_t,
    resource: schedm_resource_t,
    seconds: Option<&mut MaybeUninit<f64>>,
    error: Option<&mut MaybeUninit<schedm_error_t>>,
) -> schedm_status_t {
    call(queue, error, |queue| {
        give(seconds, || {
            queue.registry.read_queue(queue.key, tree_scope(scope)?, |_, values, names, now| {
                names.check_resource(ResourceId(resource))?;
                let found = values.resource_seconds(now).find(|(id, _)| id.0 == resource);
                Ok(found.map_or(0.0, |(_, integral)| integral.unit_seconds()))
            })
        })
    })
}

/// Reads the tasks, or applications, of one state: the direct ones and the ledger's together.
///
/// Statuses: `SCHEDM_NOT_FOUND` for an unknown state.
#[unsafe(no_mangle)]
pub extern "C" fn schedm_read_count(
    queue: Option<&schedm_queue_t>,
    scope: schedm_scope_t,
    state: schedm_state_t,
    count: Option<&mut MaybeUninit<schedm_state_count_t>>,
    error: Option<&mut MaybeUninit<schedm_error_t>>,
) -> schedm_status_t {
    call(queue, error, |queue| {
        give(count, || {
            queue.registry.read_queue(queue.key, tree_scope(scope)?, |_, values, names, _| {
                let count = values.count(names.counted_state(StateId(state))?.id);
                Ok(schedm_state_count_t { current: count.current(), entered: count.entered })
            })
        })
    })
}

/// Reads a queue's allocations, releases and waits.
#[unsafe(no_mangle)]
pub extern "C" fn schedm_read_totals(
    queue: Option<&schedm_queue_t>,
    scope: schedm_scope_t,
    totals: Option<&mut MaybeUninit<schedm_queue_totals_t>>,
    error: Option<&mut MaybeUninit<schedm_error_t>>,
) -> schedm_status_t {
    call(queue, error, |queue| {
        give(totals, || {
            queue.registry.read_queue(queue.key, tree_scope(scope)?, |queue, values, _, now| {
                Ok(schedm_queue_totals_t {
                    allocations: values.allocations,
                    releases: values.releases,
                    containers: values.containers(),
                    waits: values.waits().counts.iter().sum(),
                    wait_seconds: Number::seconds(values.waits().nanos as i128).to_f64(),
                    oldest_wait_seconds: Number::seconds(values.oldest_wait_nanos(now)).to_f64(),
                    starved_seconds: Number::seconds(queue.starved_nanos(now).unwrap_or(0)).to_f64(),
                })
            })
        })
    })
}

/// Reads a counter.
#[unsafe(no_mangle)]
pub extern "C" fn schedm_counter_read(
    counter: Option<&schedm_counter_t>,
    scope: schedm_scope_t,
    value: Option<&mut MaybeUninit<u64>>,
    error: Option<&mut MaybeUninit<schedm_error_t>>,
) -> schedm_status_t {
    call(counter, error, |counter| give(value, || Ok(counter.0.read(span(scope)?)?.count())))
}

/// Reads a gauge. Pull gauges are not part of a subtree here.
#[unsafe(no_mangle)]
pub extern "C" fn schedm_gauge_read(
    gauge: Option<&schedm_gauge_t>,
    scope: schedm_scope_t,
    value: Option<&mut MaybeUninit<f64>>,
    error: Option<&mut MaybeUninit<schedm_error_t>>,
) -> schedm_status_t {
    call(gauge, error, |gauge| give(value, || Ok(gauge.0.read(span(scope)?)?.number().to_f64())))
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
            // SAFETY: the header's rule for arrays. The quantiles are copied, so the two may be one array.
            let (mut quantiles, values) = unsafe {
                (array(quantiles, count, "the quantiles")?.to_vec(), output_array(values, count, "the values")?)
            };
            let found = histogram.0.summarise(span(scope)?, &mut quantiles)?;
            for (value, quantile) in values.iter_mut().zip(quantiles) {
                value.write(quantile);
            }
            Ok(schedm_summary_t { count: found.count(), sum: found.sum as f64, mean: found.mean() })
        })
    })
}

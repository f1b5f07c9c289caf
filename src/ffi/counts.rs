//! What a host counts itself, without ids or handles.

use super::arguments::check_flags;
use super::guard::call;
use super::queue::schedm_queue_t;
use super::registry::schedm_registry_t;
use super::states::{counted_state, optional_state, schedm_state_t};
use super::status::{schedm_error_t, schedm_status_t};
use super::text::schedm_str_t;
use crate::api::TaskState;
use std::mem::MaybeUninit;
use std::time::Duration;

/// Move flag: change the gauges only, and not the counter of entries.
pub const SCHEDM_MOVE_UNCOUNTED: u32 = 1;

/// Moves `count` tasks, or applications, from one state to another. One of the two may be
/// `SCHEDM_NO_STATE`. `flags` is 0 or `SCHEDM_MOVE_UNCOUNTED`. A count can go below zero.
/// A move from a state to itself raises only its counter of entries.
///
/// Statuses: `SCHEDM_NOT_FOUND` for an unknown state, or states of two kinds.
#[unsafe(no_mangle)]
pub extern "C" fn schedm_move_count(
    queue: Option<&schedm_queue_t>,
    from: schedm_state_t,
    to: schedm_state_t,
    count: u64,
    flags: u32,
    error: Option<&mut MaybeUninit<schedm_error_t>>,
) -> schedm_status_t {
    call(queue, error, |queue| {
        check_flags(flags, SCHEDM_MOVE_UNCOUNTED)?;
        let [from, to] = [from, to].map(|state| optional_state(state).map(TaskState));
        if flags == 0 { queue.0.move_count(from, to, count) } else { queue.0.move_uncounted(from, to, count) }
    })
}

/// Sets how many tasks, or applications, are in a state that is not an ending, apart from the ledger's.
///
/// Statuses: `SCHEDM_NOT_FOUND` for an unknown state.
#[unsafe(no_mangle)]
pub extern "C" fn schedm_set_count(
    queue: Option<&schedm_queue_t>,
    state: schedm_state_t,
    count: i64,
    error: Option<&mut MaybeUninit<schedm_error_t>>,
) -> schedm_status_t {
    call(queue, error, |queue| queue.0.set_count(counted_state(state), count))
}

/// Counts allocations of containers that are not in the ledger.
#[unsafe(no_mangle)]
pub extern "C" fn schedm_count_allocations(
    queue: Option<&schedm_queue_t>,
    count: u64,
    error: Option<&mut MaybeUninit<schedm_error_t>>,
) -> schedm_status_t {
    call(queue, error, |queue| queue.0.count_allocations(count))
}

/// Counts releases of containers that are not in the ledger.
#[unsafe(no_mangle)]
pub extern "C" fn schedm_count_releases(
    queue: Option<&schedm_queue_t>,
    count: u64,
    error: Option<&mut MaybeUninit<schedm_error_t>>,
) -> schedm_status_t {
    call(queue, error, |queue| queue.0.count_releases(count))
}

/// Counts one task status. It moves no task.
///
/// Statuses: `SCHEDM_NOT_FOUND` for an unknown task state; `SCHEDM_LIMIT`.
#[unsafe(no_mangle)]
pub extern "C" fn schedm_count_task_status(
    registry: Option<&schedm_registry_t>,
    state: schedm_state_t,
    source: schedm_str_t,
    reason: schedm_str_t,
    error: Option<&mut MaybeUninit<schedm_error_t>>,
) -> schedm_status_t {
    call(registry, error, |registry| {
        registry.0.count_task_status(counted_state(state), source.text("the source")?, reason.text("the reason")?)
    })
}

/// Counts one message. It looks the type up; `schedm_open_message_counter` is quicker.
///
/// Statuses: `SCHEDM_LIMIT`.
#[unsafe(no_mangle)]
pub extern "C" fn schedm_count_message(
    registry: Option<&schedm_registry_t>,
    message_type: schedm_str_t,
    error: Option<&mut MaybeUninit<schedm_error_t>>,
) -> schedm_status_t {
    call(registry, error, |registry| registry.0.count_message(message_type.text("the message type")?))
}

/// Records one latency. It looks the operation up; `schedm_open_latency_timer` is quicker.
///
/// Statuses: `SCHEDM_LIMIT`.
#[unsafe(no_mangle)]
pub extern "C" fn schedm_record_latency(
    registry: Option<&schedm_registry_t>,
    operation: schedm_str_t,
    latency_ns: u64,
    error: Option<&mut MaybeUninit<schedm_error_t>>,
) -> schedm_status_t {
    call(registry, error, |registry| {
        registry.0.record_latency(operation.text("the operation")?, Duration::from_nanos(latency_ns))
    })
}

/// Sets the number of nodes in a state, which is any name. It writes to the family `nodes`.
///
/// Statuses: `SCHEDM_CONFLICT` if a pull gauge has the series; `SCHEDM_LIMIT`.
#[unsafe(no_mangle)]
pub extern "C" fn schedm_set_nodes(
    registry: Option<&schedm_registry_t>,
    state: schedm_str_t,
    count: u64,
    error: Option<&mut MaybeUninit<schedm_error_t>>,
) -> schedm_status_t {
    call(registry, error, |registry| registry.0.set_nodes(state.text("the state")?, count))
}

/// Sets the number of frameworks in a state, which is any name. It writes to the family `frameworks`.
///
/// Statuses: `SCHEDM_CONFLICT` if a pull gauge has the series; `SCHEDM_LIMIT`.
#[unsafe(no_mangle)]
pub extern "C" fn schedm_set_frameworks(
    registry: Option<&schedm_registry_t>,
    state: schedm_str_t,
    count: u64,
    error: Option<&mut MaybeUninit<schedm_error_t>>,
) -> schedm_status_t {
    call(registry, error, |registry| registry.0.set_frameworks(state.text("the state")?, count))
}

/// Says whether this scheduler leads (not 0) or stands by (0). It writes to the family `leader`. While it
/// stands by, the verdicts' times, resource-seconds and waiting seconds stand still.
///
/// Statuses: `SCHEDM_CONFLICT` if a pull gauge has the series.
#[unsafe(no_mangle)]
pub extern "C" fn schedm_set_leader(
    registry: Option<&schedm_registry_t>,
    leads: i32,
    error: Option<&mut MaybeUninit<schedm_error_t>>,
) -> schedm_status_t {
    call(registry, error, |registry| registry.0.set_leader(leads != 0))
}

/// For a host that reports on another process, and has lost sight of it. Until an empty `reason` ends it,
/// `stale` is 1, times stand still as on standby, the native page has none of the model's gauges, and the
/// status page gives the reason.
#[unsafe(no_mangle)]
pub extern "C" fn schedm_set_stale(
    registry: Option<&schedm_registry_t>,
    reason: schedm_str_t,
    error: Option<&mut MaybeUninit<schedm_error_t>>,
) -> schedm_status_t {
    call(registry, error, |registry| registry.0.set_stale(reason.text("the reason")?))
}

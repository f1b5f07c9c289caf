//! Reading a queue's values back.

use super::arguments::give;
use super::causes::schedm_cause_t;
use super::guard::{ErrorOut, call};
use super::queue::schedm_queue_t;
use super::read::{schedm_scope_t, scope_of};
use super::resources::{resource_of, schedm_resource_t, set_of};
use super::states::{counted_state, schedm_state_t};
use super::status::{schedm_error_t, schedm_status_t};
use crate::api::{Cause, Queue, Result};
use std::mem::MaybeUninit;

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
    /// The longest wait of a waiting task, or 0.
    pub oldest_wait_seconds: f64,
    /// The time that it has been starved. It is the queue's own in either scope.
    pub starved_seconds: f64,
}

/// Verdict: its guarantee owes a waiting task a start.
pub const SCHEDM_STARVED: u32 = 1;
/// Verdict: its limit keeps a task waiting.
pub const SCHEDM_LIMITED: u32 = 2;
/// Verdict, of the cluster or a partition: a task waits, and nothing known stands in its way.
pub const SCHEDM_UNDERUSED: u32 = 4;

/// A queue's verdicts, which are never summed upward.
#[repr(C)]
pub struct schedm_verdicts_t {
    /// Those that hold now.
    pub current: u32,
    /// The time that it has been starved.
    pub starved_seconds: f64,
    /// The time that it has been limited.
    pub limited_seconds: f64,
    /// The time that it has been underused.
    pub underused_seconds: f64,
}

/// The tasks that wait for one cause, or have one obstacle.
#[repr(C)]
pub struct schedm_waiting_t {
    /// How many do now.
    pub tasks: u64,
    /// That number, integrated over time.
    pub seconds: f64,
}

pub(super) fn read<T>(
    queue: Option<&schedm_queue_t>,
    out: Option<&mut MaybeUninit<T>>,
    error: ErrorOut,
    read: impl FnOnce(&Queue) -> Result<T>,
) -> schedm_status_t {
    call(queue, error, |queue| give(out, || read(&queue.0)))
}

/// Reads one type of a resource set, the ledger's part included. A type that the set lacks is 0, and a
/// `max` with no limit is infinity.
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
    read(queue, amount, error, |queue| queue.read_resource(scope_of(scope)?, set_of(state), resource_of(resource)))
}

/// Reads what a queue holds of a type: its direct `allocated`, and each holding task that is not revocable.
///
/// Statuses: `SCHEDM_NOT_FOUND` for an unknown type.
#[unsafe(no_mangle)]
pub extern "C" fn schedm_read_held(
    queue: Option<&schedm_queue_t>,
    scope: schedm_scope_t,
    resource: schedm_resource_t,
    amount: Option<&mut MaybeUninit<f64>>,
    error: Option<&mut MaybeUninit<schedm_error_t>>,
) -> schedm_status_t {
    read(queue, amount, error, |queue| Ok(queue.read_held(scope_of(scope)?, resource_of(resource))?.amount))
}

/// Reads the integral over time of what a queue holds of a type.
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
    read(queue, seconds, error, |queue| Ok(queue.read_held(scope_of(scope)?, resource_of(resource))?.seconds))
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
    read(queue, count, error, |queue| {
        let count = queue.read_count(scope_of(scope)?, counted_state(state))?;
        Ok(schedm_state_count_t { current: count.current, entered: count.entered })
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
    read(queue, totals, error, |queue| {
        let totals = queue.read_totals(scope_of(scope)?)?;
        Ok(schedm_queue_totals_t {
            allocations: totals.allocations,
            releases: totals.releases,
            containers: totals.containers,
            waits: totals.waits,
            wait_seconds: totals.wait_seconds,
            oldest_wait_seconds: totals.oldest_wait_seconds,
            starved_seconds: totals.starved_seconds,
        })
    })
}

/// Reads a queue's verdicts.
#[unsafe(no_mangle)]
pub extern "C" fn schedm_read_verdicts(
    queue: Option<&schedm_queue_t>,
    verdicts: Option<&mut MaybeUninit<schedm_verdicts_t>>,
    error: Option<&mut MaybeUninit<schedm_error_t>>,
) -> schedm_status_t {
    read(queue, verdicts, error, |queue| {
        let verdicts = queue.read_verdicts()?;
        let flags = [
            (verdicts.starved, SCHEDM_STARVED),
            (verdicts.limited, SCHEDM_LIMITED),
            (verdicts.underused, SCHEDM_UNDERUSED),
        ];
        Ok(schedm_verdicts_t {
            current: flags.into_iter().filter(|(holds, _)| *holds).map(|(_, flag)| flag).sum(),
            starved_seconds: verdicts.starved_seconds,
            limited_seconds: verdicts.limited_seconds,
            underused_seconds: verdicts.underused_seconds,
        })
    })
}

/// Reads the tasks that wait for a cause.
///
/// Statuses: `SCHEDM_NOT_FOUND` for an unknown cause.
#[unsafe(no_mangle)]
pub extern "C" fn schedm_read_waiting(
    queue: Option<&schedm_queue_t>,
    scope: schedm_scope_t,
    cause: schedm_cause_t,
    waiting: Option<&mut MaybeUninit<schedm_waiting_t>>,
    error: Option<&mut MaybeUninit<schedm_error_t>>,
) -> schedm_status_t {
    read(queue, waiting, error, |queue| {
        let waiting = queue.read_waiting(scope_of(scope)?, Cause(cause))?;
        Ok(schedm_waiting_t { tasks: waiting.tasks, seconds: waiting.seconds })
    })
}

//! Marks and sweeps.

use super::arguments::give;
use super::guard::{ErrorOut, call};
use super::queue::schedm_queue_t;
use super::registry::schedm_registry_t;
use super::states::{optional_state, schedm_state_t};
use super::status::{schedm_error_t, schedm_status_t};
use crate::api::{AppState, Mark, Queue, Result, TaskState};
use std::mem::MaybeUninit;

/// A point in the order of a registry's reports. It is a plain value, so sweeps can overlap. 0 is before all.
pub type schedm_mark_t = u64;

fn sweep(
    queue: Option<&schedm_queue_t>,
    swept: Option<&mut MaybeUninit<u64>>,
    error: ErrorOut,
    sweep: impl FnOnce(&Queue) -> Result<u64>,
) -> schedm_status_t {
    call(queue, error, |queue| {
        let count = sweep(&queue.0)?;
        if let Some(swept) = swept {
            swept.write(count);
        }
        Ok(())
    })
}

/// Takes a mark. A scheduler that may miss deletions takes one, reports all that it sees, and then sweeps.
#[unsafe(no_mangle)]
pub extern "C" fn schedm_mark(
    registry: Option<&schedm_registry_t>,
    mark: Option<&mut MaybeUninit<schedm_mark_t>>,
    error: Option<&mut MaybeUninit<schedm_error_t>>,
) -> schedm_status_t {
    call(registry, error, |registry| give(mark, || Ok(registry.0.mark()?.0)))
}

/// Ends each task in the queue's subtree that has not been reported since the mark, as a report of the ended
/// state `ending` would. With `SCHEDM_NO_STATE` it is only forgotten. The cluster's subtree includes the
/// partitions. `swept`, which may be NULL, is how many there were.
///
/// Statuses: `SCHEDM_NOT_FOUND` for an unknown state.
#[unsafe(no_mangle)]
pub extern "C" fn schedm_sweep_tasks(
    queue: Option<&schedm_queue_t>,
    mark: schedm_mark_t,
    ending: schedm_state_t,
    swept: Option<&mut MaybeUninit<u64>>,
    error: Option<&mut MaybeUninit<schedm_error_t>>,
) -> schedm_status_t {
    sweep(queue, swept, error, |queue| queue.sweep_tasks(Mark(mark), optional_state(ending).map(TaskState)))
}

/// As `schedm_sweep_tasks`, for applications.
#[unsafe(no_mangle)]
pub extern "C" fn schedm_sweep_apps(
    queue: Option<&schedm_queue_t>,
    mark: schedm_mark_t,
    ending: schedm_state_t,
    swept: Option<&mut MaybeUninit<u64>>,
    error: Option<&mut MaybeUninit<schedm_error_t>>,
) -> schedm_status_t {
    sweep(queue, swept, error, |queue| queue.sweep_apps(Mark(mark), optional_state(ending).map(AppState)))
}

/// As `schedm_sweep_tasks`, for the nodes of a partition's top, or of the cluster and all partitions.
#[unsafe(no_mangle)]
pub extern "C" fn schedm_sweep_nodes(
    top: Option<&schedm_queue_t>,
    mark: schedm_mark_t,
    swept: Option<&mut MaybeUninit<u64>>,
    error: Option<&mut MaybeUninit<schedm_error_t>>,
) -> schedm_status_t {
    sweep(top, swept, error, |top| top.sweep_nodes(Mark(mark)))
}

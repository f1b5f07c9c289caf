//! Partitions.

use super::arguments::{copy_handle, give_handle};
use super::guard::call;
use super::queue::schedm_queue_t;
use super::registry::{hold, schedm_registry_t};
use super::status::{schedm_error_t, schedm_status_t};
use super::text::schedm_str_t;
use std::mem::MaybeUninit;

/// Registers a partition, unless it is there already: a tree of queues of its own, under the cluster.
/// It gives the partition's nameless top, which takes every call that the cluster does. The caller frees
/// the handle with `schedm_queue_free`.
///
/// Statuses: `SCHEDM_CONFLICT` if `partition` is a constant label; `SCHEDM_LIMIT`, since it counts as a queue.
#[unsafe(no_mangle)]
pub extern "C" fn schedm_register_partition(
    registry: Option<&schedm_registry_t>,
    name: schedm_str_t,
    top: Option<&mut MaybeUninit<*mut schedm_queue_t>>,
    error: Option<&mut MaybeUninit<schedm_error_t>>,
) -> schedm_status_t {
    call(registry, error, |registry| {
        give_handle(top, || registry.0.register_partition(name.text("the partition's name")?).map(schedm_queue_t))
    })
}

/// As `schedm_remove_queue`, for a partition with its queues and its nodes.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn schedm_remove_partition(
    registry: *const schedm_registry_t,
    name: schedm_str_t,
    error: Option<&mut MaybeUninit<schedm_error_t>>,
) -> schedm_status_t {
    // SAFETY: the header's rule for handles.
    let registry = unsafe { hold(registry) };
    call(registry.as_ref(), error, |registry| registry.0.remove_partition(name.text("the partition's name")?))
}

/// As `schedm_register_queue`, under `top`: a partition's top, or the cluster.
#[unsafe(no_mangle)]
pub extern "C" fn schedm_register_queue_in(
    top: Option<&schedm_queue_t>,
    path: schedm_str_t,
    queue: Option<&mut MaybeUninit<*mut schedm_queue_t>>,
    error: Option<&mut MaybeUninit<schedm_error_t>>,
) -> schedm_status_t {
    call(top, error, |top| {
        give_handle(queue, || top.0.register_queue(path.text("the queue path")?).map(schedm_queue_t))
    })
}

/// As `schedm_remove_queue`, under `top`: a partition's top, or the cluster.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn schedm_remove_queue_in(
    top: *const schedm_queue_t,
    path: schedm_str_t,
    error: Option<&mut MaybeUninit<schedm_error_t>>,
) -> schedm_status_t {
    // SAFETY: the header's rule for handles.
    let top = unsafe { copy_handle(top) };
    call(top.as_ref(), error, |top| top.0.remove_queue(path.text("the queue path")?))
}

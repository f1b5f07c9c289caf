//! Partitions.

use super::arguments::{copy_handle, give_handle};
use super::guard::{call, update};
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
        give_handle(top, || {
            let name = name.text("the partition's name")?;
            let key = registry.0.change(|model, now| model.register_partition(name, now))?;
            Ok(schedm_queue_t { registry: registry.0.clone(), key })
        })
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
    update(registry.as_ref(), error, |registry| registry.remove_partition(name.text("the partition's name")?))
}

/// As `schedm_register_queue`, under `top`: a partition's top, or the cluster.
#[unsafe(no_mangle)]
pub extern "C" fn schedm_register_queue_in(
    top: Option<&schedm_queue_t>,
    path: schedm_str_t,
    queue: Option<&mut MaybeUninit<*mut schedm_queue_t>>,
    error: Option<&mut MaybeUninit<schedm_error_t>>,
) -> schedm_status_t {
    call(top, error, |top| give_handle(queue, || schedm_queue_t::register(&top.registry, top.key, path)))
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
    update(top.as_ref(), error, |top| top.registry.remove_queue(top.key, path.text("the queue path")?))
}

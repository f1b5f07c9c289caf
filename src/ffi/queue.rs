//! Queues.

use super::arguments::give_handle;
use super::guard::{self, Handle, call};
use super::registry::{hold, reset_options, schedm_registry_t};
use super::status::{schedm_error_t, schedm_status_t};
use super::text::schedm_str_t;
use crate::api::{Core, Queue};
use crate::base::error::{ErrorKind, quoted};
use std::mem::MaybeUninit;

/// A queue, a partition's top, or the cluster.
#[derive(Clone)]
pub struct schedm_queue_t(pub(super) Queue);

impl Handle for schedm_queue_t {
    const NAME: &str = "the queue";
    fn core(&self) -> &Core {
        &self.0.core
    }
}

/// Registers a queue and its ancestors, unless they are there already. The caller frees the handle
/// with `schedm_queue_free`.
///
/// Statuses: `SCHEDM_INVALID_ARGUMENT` for an empty segment; `SCHEDM_LIMIT`.
#[unsafe(no_mangle)]
pub extern "C" fn schedm_register_queue(
    registry: Option<&schedm_registry_t>,
    path: schedm_str_t,
    queue: Option<&mut MaybeUninit<*mut schedm_queue_t>>,
    error: Option<&mut MaybeUninit<schedm_error_t>>,
) -> schedm_status_t {
    call(registry, error, |registry| {
        give_handle(queue, || registry.0.register_queue(path.text("the queue path")?).map(schedm_queue_t))
    })
}

/// Gives the cluster: the nameless top of the tree, which takes the same calls as a queue. The caller
/// frees the handle with `schedm_queue_free`.
#[unsafe(no_mangle)]
pub extern "C" fn schedm_get_cluster(
    registry: Option<&schedm_registry_t>,
    cluster: Option<&mut MaybeUninit<*mut schedm_queue_t>>,
    error: Option<&mut MaybeUninit<schedm_error_t>>,
) -> schedm_status_t {
    call(registry, error, |registry| give_handle(cluster, || Ok(schedm_queue_t(registry.0.cluster()))))
}

/// Removes a queue with its subtree, its series, and its live tasks and applications. Each task that
/// was holding counts as a release. Their handles become orphans. An unknown path is no error,
/// unless a partition has it: that needs `schedm_remove_queue_in`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn schedm_remove_queue(
    registry: *const schedm_registry_t,
    path: schedm_str_t,
    error: Option<&mut MaybeUninit<schedm_error_t>>,
) -> schedm_status_t {
    // SAFETY: the header's rule for handles.
    let registry = unsafe { hold(registry) };
    call(registry.as_ref(), error, |registry| registry.0.remove_queue(path.text("the queue path")?))
}

/// Gives the queue with this path under `top`: a partition's top, or the cluster. It registers nothing. The caller
/// frees the handle with `schedm_queue_free`.
///
/// Statuses: `SCHEDM_NOT_FOUND`, which is not counted as a refusal.
#[unsafe(no_mangle)]
pub extern "C" fn schedm_find_queue(
    top: Option<&schedm_queue_t>,
    path: schedm_str_t,
    queue: Option<&mut MaybeUninit<*mut schedm_queue_t>>,
    error: Option<&mut MaybeUninit<schedm_error_t>>,
) -> schedm_status_t {
    call(top, error, |top| {
        give_handle(queue, || {
            let path = path.text("the queue path")?;
            let missing = || ErrorKind::Absent.because(format!("no queue {} is registered", quoted(path)));
            top.0.find_queue(path)?.map(schedm_queue_t).ok_or_else(missing)
        })
    })
}

/// Moves a queue and its subtree to a new path in the same partition, with all that is in them. Handles follow.
/// Its counters start again at 0, and its old ancestors keep theirs.
///
/// Statuses: `SCHEDM_CONFLICT` if the new path is registered; `SCHEDM_INVALID_ARGUMENT` if it lies inside the old,
/// or for the cluster or a partition's top; `SCHEDM_LIMIT`.
#[unsafe(no_mangle)]
pub extern "C" fn schedm_rename_queue(
    queue: Option<&schedm_queue_t>,
    new_path: schedm_str_t,
    error: Option<&mut MaybeUninit<schedm_error_t>>,
) -> schedm_status_t {
    call(queue, error, |queue| queue.0.rename(new_path.text("the new path")?))
}

/// As `schedm_reset`, for one queue and not its children. With roll-up, no sum that includes
/// children falls: its ancestors keep what it had counted, and so does a parent itself.
#[unsafe(no_mangle)]
pub extern "C" fn schedm_reset_queue(
    queue: Option<&schedm_queue_t>,
    flags: u32,
    error: Option<&mut MaybeUninit<schedm_error_t>>,
) -> schedm_status_t {
    call(queue, error, |queue| queue.0.reset(reset_options(flags)?))
}

/// Frees the handle. The queue stays.
#[unsafe(no_mangle)]
pub extern "C" fn schedm_queue_free(queue: Option<Box<schedm_queue_t>>) {
    guard::free(queue);
}

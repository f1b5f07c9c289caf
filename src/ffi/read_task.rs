//! Reading live tasks back.

use super::arguments::{address, copy_handle, required};
use super::causes::{SCHEDM_NO_CAUSE, schedm_cause_t};
use super::dimensions::SCHEDM_MAX_DIMENSIONS;
use super::guard::call;
use super::ledger::{SCHEDM_REPORT_SPREAD, SCHEDM_REPORT_TOGETHER};
use super::obstacles::{SCHEDM_NOT_WAITING, obstacle_number, schedm_obstacle_t};
use super::queue::schedm_queue_t;
use super::read::{schedm_scope_t, scope_of};
use super::read_queue::{SCHEDM_LIMITED, SCHEDM_STARVED};
use super::registry::{hold, schedm_registry_t};
use super::resources::schedm_amount_t;
use super::states::{phase_number, schedm_phase_t, schedm_state_t};
use super::status::{schedm_error_t, schedm_status_t};
use super::text::schedm_str_t;
use crate::api::{Dimension, Obstacle, TaskInfo};
use crate::base::error::{Result, ensure};
use std::ffi::c_void;
use std::mem::MaybeUninit;

/// What the ledger knows of a live id.
#[repr(C)]
pub struct schedm_task_info_t<'a> {
    /// The size of this struct in the library that is loaded.
    pub size: usize,
    /// As it was reported.
    pub id: schedm_str_t<'a>,
    /// Empty outside the partitions.
    pub partition: schedm_str_t<'a>,
    /// The path of its queue. Empty for the cluster, and for a partition's top.
    pub queue: schedm_str_t<'a>,
    /// The last that was reported.
    pub state: schedm_state_t,
    /// That state's.
    pub phase: schedm_phase_t,
    /// `SCHEDM_NO_CAUSE` unless it waits.
    pub cause: schedm_cause_t,
    /// Any of `SCHEDM_REPORT_TOGETHER` and `SCHEDM_REPORT_SPREAD`.
    pub flags: u32,
    /// The name of `state`.
    pub state_name: schedm_str_t<'a>,
    /// The name of `cause`, or empty.
    pub cause_name: schedm_str_t<'a>,
    /// How many tasks the id stands for.
    pub count: u64,
    /// What each of them asks for or holds.
    pub resources: *const schedm_amount_t,
    /// How many there are.
    pub resource_count: usize,
    /// Its value in each dimension, or empty.
    pub dimensions: [schedm_str_t<'a>; SCHEDM_MAX_DIMENSIONS],
    /// Its wait so far, while it waits or is paused. Otherwise 0.
    pub wait_ns: u64,
    /// Its run so far, while it holds. Otherwise 0.
    pub run_ns: u64,
    /// The id of its application, or empty.
    pub app: schedm_str_t<'a>,
    /// What people call it, or empty.
    pub name: schedm_str_t<'a>,
    /// The scheduler's own words for why it waits, or empty.
    pub note: schedm_str_t<'a>,
    /// What stands in its way, or `SCHEDM_NOT_WAITING`.
    pub obstacle: schedm_obstacle_t,
    /// `SCHEDM_STARVED` if it starves some queue, and `SCHEDM_LIMITED` if it has a limiting one.
    pub verdicts: u32,
    /// The name of `obstacle`, or empty.
    pub obstacle_name: schedm_str_t<'a>,
    /// That obstacle in a sentence, with its figures, or empty. The wording may change.
    pub explanation: schedm_str_t<'a>,
    /// With `SCHEDM_LIMITED`, the path of the queue whose limit is its obstacle. A top's is empty.
    pub limiting_queue: schedm_str_t<'a>,
    /// With `SCHEDM_STARVED`, the path of the lowest queue that it starves. A top's is empty.
    pub starved_queue: schedm_str_t<'a>,
}

/// Takes a task, which is valid for the call. It returns 0 to go on.
pub type schedm_task_fn = Option<unsafe extern "C" fn(context: *mut c_void, task: *const schedm_task_info_t) -> i32>;

/// # Safety
/// `visit` may be called with `context`.
unsafe fn visit_all(
    visit: schedm_task_fn,
    context: *mut c_void,
    read: impl FnOnce() -> Result<Vec<TaskInfo>>,
) -> Result<()> {
    let visit = required(visit, "the callback")?;
    for task in read()? {
        let resources: Vec<_> =
            task.resources().map(|(resource, amount)| schedm_amount_t { resource: resource.0.0, amount }).collect();
        let info = schedm_task_info_t {
            size: size_of::<schedm_task_info_t>(),
            id: schedm_str_t::new(task.id()),
            partition: schedm_str_t::new(task.partition()),
            queue: schedm_str_t::new(task.queue()),
            state: task.state().0.0,
            phase: phase_number(task.phase()),
            cause: task.cause().map_or(SCHEDM_NO_CAUSE, |cause| cause.0),
            flags: if task.is_together() { SCHEDM_REPORT_TOGETHER } else { 0 }
                | if task.is_spread() { SCHEDM_REPORT_SPREAD } else { 0 },
            state_name: schedm_str_t::new(task.state_name()),
            cause_name: schedm_str_t::new(task.cause_name().unwrap_or_default()),
            count: task.count(),
            resources: address(&resources),
            resource_count: resources.len(),
            dimensions: std::array::from_fn(|index| schedm_str_t::new(task.dimension(Dimension(index)))),
            wait_ns: task.wait().unwrap_or_default().as_nanos() as u64,
            run_ns: task.run().unwrap_or_default().as_nanos() as u64,
            app: schedm_str_t::new(task.app().unwrap_or_default()),
            name: schedm_str_t::new(task.name().unwrap_or_default()),
            note: schedm_str_t::new(task.note().unwrap_or_default()),
            obstacle: task.obstacle().map_or(SCHEDM_NOT_WAITING, obstacle_number),
            verdicts: task.starved_queue().map_or(0, |_| SCHEDM_STARVED)
                | task.limiting_queue().map_or(0, |_| SCHEDM_LIMITED),
            obstacle_name: schedm_str_t::new(task.obstacle().map_or("", Obstacle::name)),
            explanation: schedm_str_t::new(task.explanation().unwrap_or_default()),
            limiting_queue: schedm_str_t::new(task.limiting_queue().unwrap_or_default()),
            starved_queue: schedm_str_t::new(task.starved_queue().unwrap_or_default()),
        };
        // SAFETY: this function's condition.
        ensure!(unsafe { visit(context, &info) } == 0, Stopped, "the callback stopped the list");
    }
    Ok(())
}

/// Passes a live task to `visit`, on the calling thread and with no lock held.
///
/// Statuses: `SCHEDM_NOT_FOUND` if the id is not live; `SCHEDM_STOPPED`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn schedm_read_task(
    registry: *const schedm_registry_t,
    id: schedm_str_t,
    visit: schedm_task_fn,
    context: *mut c_void,
    error: Option<&mut MaybeUninit<schedm_error_t>>,
) -> schedm_status_t {
    // SAFETY: the header's rule for handles.
    let registry = unsafe { hold(registry) };
    call(registry.as_ref(), error, |registry| {
        let id = id.bytes("the id")?;
        // SAFETY: the header's rule for callbacks.
        unsafe { visit_all(visit, context, || Ok(vec![registry.0.read_task(id)?])) }
    })
}

/// Passes to `visit` the live task with this id, then those of this application, then those of this name, on the
/// calling thread and with no lock held. `most` is at most 1,000. Finding none is no error.
///
/// Statuses: `SCHEDM_STOPPED`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn schedm_find_tasks(
    registry: *const schedm_registry_t,
    text: schedm_str_t,
    most: usize,
    visit: schedm_task_fn,
    context: *mut c_void,
    error: Option<&mut MaybeUninit<schedm_error_t>>,
) -> schedm_status_t {
    // SAFETY: the header's rule for handles.
    let registry = unsafe { hold(registry) };
    call(registry.as_ref(), error, |registry| {
        let text = text.bytes("the text")?;
        // SAFETY: the header's rule for callbacks.
        unsafe { visit_all(visit, context, || registry.0.find_tasks(text, most)) }
    })
}

/// Passes the queue's longest-waiting ids to `visit`, the longest first, on the calling thread and with no
/// lock held. `most` is at most 1,000.
///
/// Statuses: `SCHEDM_STOPPED`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn schedm_list_waiting(
    queue: *const schedm_queue_t,
    scope: schedm_scope_t,
    most: usize,
    visit: schedm_task_fn,
    context: *mut c_void,
    error: Option<&mut MaybeUninit<schedm_error_t>>,
) -> schedm_status_t {
    // SAFETY: the header's rule for handles.
    let queue = unsafe { copy_handle(queue) };
    call(queue.as_ref(), error, |queue| {
        let scope = scope_of(scope)?;
        // SAFETY: the header's rule for callbacks.
        unsafe { visit_all(visit, context, || queue.0.list_waiting(scope, most)) }
    })
}

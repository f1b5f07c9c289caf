//! Tasks and applications by id.

use super::arguments::{Versioned, array, duration, required};
use super::guard::update;
use super::queue::schedm_queue_t;
use super::resources::{fill, schedm_amount_t};
use super::states::{optional_state, schedm_state_t};
use super::status::{schedm_error_t, schedm_status_t};
use super::text::schedm_str_t;
use crate::base::error::Result;
use crate::model::{Report, StateId, StateKind};
use std::mem::MaybeUninit;

/// A task's report: it is now in this state.
#[repr(C)]
pub struct schedm_task_t<'a> {
    /// `sizeof(schedm_task_t)`.
    pub size: usize,
    /// Any bytes but none. The host orders the reports of one id.
    pub id: schedm_str_t<'a>,
    /// A task state.
    pub state: schedm_state_t,
    /// The usage set that the resources count in if this state holds them; `SCHEDM_ALLOCATED` if 0.
    pub held_as: schedm_state_t,
    /// What the task asks for or holds.
    pub resources: *const schedm_amount_t,
    /// How many there are. With 0 the task keeps its last resources.
    pub resource_count: usize,
    /// Who changed the state. Optional.
    pub source: schedm_str_t<'a>,
    /// Why. If given, a change of state is also counted as a task status.
    pub reason: schedm_str_t<'a>,
}

// SAFETY: `repr(C)`, the size comes first, and every field is a number or a pointer that may be NULL.
unsafe impl Versioned for schedm_task_t<'_> {
    const FIRST_SIZE: usize = 80;
}

/// # Safety
/// `task` follows the header.
unsafe fn report_task(queue: &schedm_queue_t, task: *const schedm_task_t, restored_age: Option<u64>) -> Result<()> {
    required((!task.is_null()).then_some(()), "the task")?;
    // SAFETY: this function's condition.
    let (task, resources) = unsafe {
        let task = schedm_task_t::read(task)?;
        let resources = array(task.resources, task.resource_count, "the resource set")?;
        (task, resources)
    };
    let mut report = Report {
        held_as: optional_state(task.held_as),
        source: task.source.text("the source")?,
        reason: task.reason.text("the reason")?,
        restored_age,
        ..Report::new(StateKind::Task, task.id.bytes("the id")?, StateId(task.state))
    };
    fill(&mut report.resources, queue, resources)?;
    queue.registry.report(queue.key, &report)
}

fn report_app(
    queue: &schedm_queue_t,
    id: schedm_str_t,
    state: schedm_state_t,
    restored_age: Option<u64>,
) -> Result<()> {
    let report = Report { restored_age, ..Report::new(StateKind::App, id.bytes("the id")?, StateId(state)) };
    queue.registry.report(queue.key, &report)
}

/// Tells the ledger that a task is now in a state, in this queue. A new id creates the task, and
/// another queue moves it. An ended state is counted in the task's last queue, whichever of the
/// registry's queues is passed, and no limit refuses it.
///
/// Statuses: `SCHEDM_UNKNOWN_ID` for the ending of a task that is not live; `SCHEDM_NOT_FOUND` for an
/// unknown state or type; `SCHEDM_LIMIT`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn schedm_report_task(
    queue: Option<&schedm_queue_t>,
    task: *const schedm_task_t,
    error: Option<&mut MaybeUninit<schedm_error_t>>,
) -> schedm_status_t {
    // SAFETY: the header's rules for structs and arrays.
    update(queue, error, |queue| unsafe { report_task(queue, task, None) })
}

/// Loads a live task after a failover. It moves gauges and no counter. `age_ns` is how long a
/// waiting task has waited. Statuses as for `schedm_report_task`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn schedm_restore_task(
    queue: Option<&schedm_queue_t>,
    task: *const schedm_task_t,
    age_ns: u64,
    error: Option<&mut MaybeUninit<schedm_error_t>>,
) -> schedm_status_t {
    update(queue, error, |queue| {
        duration(age_ns, "the age")?;
        // SAFETY: the header's rules for structs and arrays.
        unsafe { report_task(queue, task, Some(age_ns)) }
    })
}

/// As `schedm_report_task`, for an application. Applications have ids of their own.
#[unsafe(no_mangle)]
pub extern "C" fn schedm_report_app(
    queue: Option<&schedm_queue_t>,
    id: schedm_str_t,
    state: schedm_state_t,
    error: Option<&mut MaybeUninit<schedm_error_t>>,
) -> schedm_status_t {
    update(queue, error, |queue| report_app(queue, id, state, None))
}

/// As `schedm_restore_task`, for an application.
#[unsafe(no_mangle)]
pub extern "C" fn schedm_restore_app(
    queue: Option<&schedm_queue_t>,
    id: schedm_str_t,
    state: schedm_state_t,
    error: Option<&mut MaybeUninit<schedm_error_t>>,
) -> schedm_status_t {
    update(queue, error, |queue| report_app(queue, id, state, Some(0)))
}

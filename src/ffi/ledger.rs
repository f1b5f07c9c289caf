//! Tasks and applications by id.

use super::arguments::{Versioned, check_flags, required};
use super::causes::{SCHEDM_NO_CAUSE, schedm_cause_t};
use super::dimensions::SCHEDM_MAX_DIMENSIONS;
use super::guard;
use super::queue::schedm_queue_t;
use super::resources::{amounts_of, schedm_amount_t};
use super::states::{optional_state, schedm_state_t};
use super::status::{schedm_error_t, schedm_status_t};
use super::sweeps::schedm_mark_t;
use super::text::{Mended, schedm_str_t};
use crate::api::batch::Batch;
use crate::api::queue::fill;
use crate::api::{Core, Outcome, Result};
use crate::model::{Report, StateId, StateKind};
use std::mem::MaybeUninit;
use std::ptr::NonNull;

/// Report flag: `waited_ns` is given.
pub const SCHEDM_REPORT_WAITED: u32 = 1;
/// Report flag: update only. For an id that is not live nothing happens, and nothing is refused.
pub const SCHEDM_REPORT_EXISTING: u32 = 2;
/// Report flag: the id's tasks start all at once or not at all. Once given, it stays.
pub const SCHEDM_REPORT_TOGETHER: u32 = 4;
/// Report flag: its work so far survives: a checkpoint with a holding state, a suspension with a paused one.
pub const SCHEDM_REPORT_KEPT: u32 = 8;
/// Report flag: the ask is a sum over several nodes. Once given, it stays.
pub const SCHEDM_REPORT_SPREAD: u32 = 16;
/// Report flag, with a holding state: the preemption that `by` announced is off.
pub const SCHEDM_REPORT_SPARED: u32 = 32;
/// Report flag: this is a restore with the age `age_ns`, as by `schedm_restore_task`.
pub const SCHEDM_REPORT_RESTORE: u32 = 64;

/// A task's report: it is now in this state. Only `id` and `state` are needed, and a field that does not
/// apply to the state is ignored. Bad UTF-8 in its texts is replaced.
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
    /// Any of the report flags.
    pub flags: u32,
    /// Why it waits. Without one it keeps its last, or is `SCHEDM_CAUSE_UNKNOWN` as it begins to wait.
    pub cause: schedm_cause_t,
    /// How many identical tasks the id stands for, at most 2^20. With 0 it keeps its last count, or is 1.
    /// An ending with a count ends at most that many.
    pub count: u64,
    /// With `SCHEDM_REPORT_WAITED`, the wait so far by the host's clock, if it waits or begins to hold.
    pub waited_ns: i64,
    /// If `id` is not live, it first takes its count of the tasks of this live id, as they stand.
    pub from: schedm_str_t<'a>,
    /// Who preempts it: a queue's path, or any text. With a holding state it is remembered until the run ends.
    pub by: schedm_str_t<'a>,
    /// Its value in each declared dimension. Where one is empty it keeps its last.
    pub dimensions: [schedm_str_t<'a>; SCHEDM_MAX_DIMENSIONS],
    /// The id of its application or job, which need not be reported as one. It is kept until another is given.
    /// Like `name` and `note`, it is cut at 256 bytes and reaches no series.
    pub app: schedm_str_t<'a>,
    /// What people call it, such as a pod's `namespace/name`. It is kept until another is given.
    pub name: schedm_str_t<'a>,
    /// The scheduler's own words for why it waits. It goes when the wait ends, or with another cause.
    pub note: schedm_str_t<'a>,
    /// If not 0, the report comes from a list that was fetched after this mark, and never undoes a newer report.
    /// Even if it is refused, that mark's sweep spares the task.
    pub mark: schedm_mark_t,
    /// With `SCHEDM_REPORT_RESTORE`, how long it has waited or run. A negative age is 0.
    pub age_ns: i64,
}

// SAFETY: `repr(C)`, the size comes first, and every field is a number or a pointer that may be NULL.
unsafe impl Versioned for schedm_task_t<'_> {
    const FIRST_SIZE: usize = 80;
}

/// An application's report: it is now in this state.
#[repr(C)]
pub struct schedm_app_t<'a> {
    /// `sizeof(schedm_app_t)`.
    pub size: usize,
    /// Any bytes but none.
    pub id: schedm_str_t<'a>,
    /// An application state.
    pub state: schedm_state_t,
    /// `SCHEDM_REPORT_WAITED`, `SCHEDM_REPORT_EXISTING`, both or neither.
    pub flags: u32,
    /// As a task's.
    pub waited_ns: i64,
    /// As a task's.
    pub mark: schedm_mark_t,
}

// SAFETY: `repr(C)`, the size comes first, and every field is a number or a pointer that may be NULL.
unsafe impl Versioned for schedm_app_t<'_> {
    const FIRST_SIZE: usize = 40;
}

/// # Safety
/// `task` follows the header.
#[inline(always)]
pub(super) unsafe fn with_report(
    core: &Core,
    task: *const schedm_task_t,
    restored_age: Option<i64>,
    submit: impl FnOnce(&Report) -> Result<Outcome>,
) -> Result<Outcome> {
    required(NonNull::new(task.cast_mut()), "the task")?;
    // SAFETY: this function's condition.
    let task = unsafe { schedm_task_t::read(task) }?;
    check_flags(
        task.flags,
        SCHEDM_REPORT_WAITED
            | SCHEDM_REPORT_EXISTING
            | SCHEDM_REPORT_TOGETHER
            | SCHEDM_REPORT_KEPT
            | SCHEDM_REPORT_SPREAD
            | SCHEDM_REPORT_SPARED
            | SCHEDM_REPORT_RESTORE,
    )?;
    let has = |flag: u32| task.flags & flag != 0;
    let mended = &Mended::new(&core.options.limits);
    let mut report = Report {
        held_as: optional_state(task.held_as),
        source: task.source.detail("the source", mended)?,
        reason: task.reason.detail("the reason", mended)?,
        restored_age: restored_age.or(has(SCHEDM_REPORT_RESTORE).then_some(task.age_ns)),
        count: (task.count > 0).then_some(task.count),
        together: has(SCHEDM_REPORT_TOGETHER),
        from: task.from.bytes("the id to take from")?,
        waited: has(SCHEDM_REPORT_WAITED).then_some(task.waited_ns),
        existing: has(SCHEDM_REPORT_EXISTING),
        cause: (task.cause != SCHEDM_NO_CAUSE).then_some(task.cause),
        by: task.by.detail("the preemptor", mended)?,
        kept: has(SCHEDM_REPORT_KEPT),
        app: task.app.detail("the application", mended)?,
        name: task.name.detail("the name", mended)?,
        note: task.note.detail("the note", mended)?,
        spread: has(SCHEDM_REPORT_SPREAD),
        spared: has(SCHEDM_REPORT_SPARED),
        mark: task.mark,
        ..Report::new(StateKind::Task, task.id.bytes("the id")?, StateId(task.state))
    };
    for (value, given) in report.dimensions.iter_mut().zip(task.dimensions) {
        *value = given.detail("a dimension's value", mended)?;
    }
    // SAFETY: this function's condition.
    fill(&mut report.resources, core, unsafe { amounts_of(task.resources, task.resource_count) }?)?;
    submit(&report)
}

/// # Safety
/// `task` follows the header.
unsafe fn report_task(
    queue: &schedm_queue_t,
    task: *const schedm_task_t,
    restored_age: Option<i64>,
) -> Result<Outcome> {
    // SAFETY: this function's condition.
    unsafe {
        with_report(&queue.0.core, task, restored_age, |report| queue.0.submit(report))
            .inspect_err(|_| see_refused(&mut Batch::new(&queue.0.core), task))
    }
}

/// # Safety
/// `task` follows the header.
#[cold]
pub(super) unsafe fn see_refused(batch: &mut Batch, task: *const schedm_task_t) {
    // SAFETY: this function's condition.
    if let Ok((task, _)) = unsafe { schedm_task_t::read_known(task) } {
        batch.see_refused(task.id.bytes("the id").unwrap_or_default(), task.mark);
    }
}

fn report_app(queue: &schedm_queue_t, app: &schedm_app_t, restored_age: Option<i64>) -> Result<Outcome> {
    check_flags(app.flags, SCHEDM_REPORT_WAITED | SCHEDM_REPORT_EXISTING)?;
    let report = Report {
        restored_age,
        waited: (app.flags & SCHEDM_REPORT_WAITED != 0).then_some(app.waited_ns),
        existing: app.flags & SCHEDM_REPORT_EXISTING != 0,
        mark: app.mark,
        ..Report::new(StateKind::App, app.id.bytes("the id")?, StateId(app.state))
    };
    queue.0.submit(&report)
}

/// # Safety
/// `app` follows the header.
unsafe fn read_app<'a>(app: *const schedm_app_t<'a>) -> Result<schedm_app_t<'a>> {
    required(NonNull::new(app.cast_mut()), "the application")?;
    // SAFETY: this function's condition.
    unsafe { schedm_app_t::read(app) }
}

/// Tells the ledger that a task is now in a state, in this queue. A new id creates the task, and
/// another queue moves it. An ended state is counted in the task's last queue, whichever of the
/// registry's queues is passed, and no limit refuses it.
///
/// Statuses: `SCHEDM_UNKNOWN_ID` for the ending of a task that is not live; `SCHEDM_NOT_FOUND` for an
/// unknown state or type; `SCHEDM_LIMIT`; `SCHEDM_ADJUSTED` if it was taken without a detail, such as an unknown
/// cause or dimension, or came through the handle of a removed queue.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn schedm_report_task(
    queue: Option<&schedm_queue_t>,
    task: *const schedm_task_t,
    error: Option<&mut MaybeUninit<schedm_error_t>>,
) -> schedm_status_t {
    // SAFETY: the header's rules for structs and arrays.
    guard::report(queue, error, |queue| unsafe { report_task(queue, task, None) })
}

/// Loads a live task after a failover. It moves gauges and no counter. `age_ns` is how long a
/// waiting task has waited, or a holding one has run. A negative number that was converted to it is 0.
/// Statuses as for `schedm_report_task`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn schedm_restore_task(
    queue: Option<&schedm_queue_t>,
    task: *const schedm_task_t,
    age_ns: u64,
    error: Option<&mut MaybeUninit<schedm_error_t>>,
) -> schedm_status_t {
    // SAFETY: the header's rules for structs and arrays.
    guard::report(queue, error, |queue| unsafe { report_task(queue, task, Some(age_ns as i64)) })
}

/// As `schedm_report_task`, for an application. Applications have ids of their own.
#[unsafe(no_mangle)]
pub extern "C" fn schedm_report_app(
    queue: Option<&schedm_queue_t>,
    id: schedm_str_t,
    state: schedm_state_t,
    error: Option<&mut MaybeUninit<schedm_error_t>>,
) -> schedm_status_t {
    guard::report(queue, error, |queue| report_app(queue, &schedm_app_t { id, state, ..schedm_app_t::zeroed() }, None))
}

/// As `schedm_restore_task`, for an application, with an age of 0.
#[unsafe(no_mangle)]
pub extern "C" fn schedm_restore_app(
    queue: Option<&schedm_queue_t>,
    id: schedm_str_t,
    state: schedm_state_t,
    error: Option<&mut MaybeUninit<schedm_error_t>>,
) -> schedm_status_t {
    guard::report(queue, error, |queue| {
        report_app(queue, &schedm_app_t { id, state, ..schedm_app_t::zeroed() }, Some(0))
    })
}

/// As `schedm_report_app`, with all that a report of an application can say.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn schedm_report_app_with(
    queue: Option<&schedm_queue_t>,
    app: *const schedm_app_t,
    error: Option<&mut MaybeUninit<schedm_error_t>>,
) -> schedm_status_t {
    // SAFETY: the header's rule for structs.
    guard::report(queue, error, |queue| report_app(queue, &unsafe { read_app(app) }?, None))
}

/// As `schedm_restore_app`, with how long a waiting application has waited. A negative age is 0.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn schedm_restore_app_with(
    queue: Option<&schedm_queue_t>,
    app: *const schedm_app_t,
    age_ns: i64,
    error: Option<&mut MaybeUninit<schedm_error_t>>,
) -> schedm_status_t {
    // SAFETY: the header's rule for structs.
    guard::report(queue, error, |queue| report_app(queue, &unsafe { read_app(app) }?, Some(age_ns)))
}

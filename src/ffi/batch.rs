//! Many reports in one call.

use super::arguments::{Versioned, array, output_array, required};
use super::guard::{self, through};
use super::ledger::{schedm_task_t, see_refused, with_report};
use super::queue::schedm_queue_t;
use super::registry::schedm_registry_t;
use super::status::{SCHEDM_ADJUSTED, SCHEDM_LIMIT, SCHEDM_OK, SCHEDM_UNKNOWN_ID, schedm_error_t, schedm_status_t};
use crate::api::batch::Batch;
use crate::api::{Outcome, Result};
use crate::base::error::ensure;
use std::mem::MaybeUninit;

/// An array of tasks, from a caller that may know fewer or more of their fields.
struct Tasks<'a> {
    first: *const schedm_task_t<'a>,
    stride: usize,
}

impl<'a> Tasks<'a> {
    /// # Safety
    /// `first` is NULL, or points to as many structs as there are queues, each of the first one's size.
    unsafe fn new(first: *const schedm_task_t<'a>, count: usize) -> Result<Self> {
        required((!first.is_null()).then_some(()), "the array of tasks")?;
        // SAFETY: this function's condition.
        let stride = unsafe { schedm_task_t::read_known(first) }?.0.size;
        ensure!(stride > 0, InvalidArgument, "the first task's `size` is 0: set it to the struct's sizeof");
        let fits = stride % align_of::<schedm_task_t>() == 0 && count <= isize::MAX as usize / stride;
        ensure!(fits, InvalidArgument, "{count} tasks of the size {stride} are no array");
        Ok(Tasks { first, stride })
    }

    /// # Safety
    /// The index is below the count.
    #[inline(always)]
    unsafe fn get(&self, index: usize) -> Result<*const schedm_task_t<'a>> {
        // SAFETY: this function's condition, and every version starts with the size.
        let (task, size) = unsafe {
            let task = self.first.byte_add(index * self.stride);
            (task, (*task).size)
        };
        ensure!(
            size == self.stride,
            InvalidArgument,
            "the task's `size` is {size}, and the first one's {}",
            self.stride
        );
        Ok(task)
    }

    /// # Safety
    /// As for `get`.
    #[inline(always)]
    unsafe fn id(&self, index: usize) -> Result<&'a [u8]> {
        // SAFETY: this function's condition, and every version has the id.
        unsafe { (*self.get(index)?).id }.bytes("the id")
    }
}

/// A routine status must not hide the message of one that needs mending.
fn gravity(status: schedm_status_t) -> u8 {
    match status {
        SCHEDM_OK => 0,
        SCHEDM_ADJUSTED | SCHEDM_UNKNOWN_ID => 1,
        SCHEDM_LIMIT => 2,
        _ => 3,
    }
}

/// Applies `count` reports in order, at less cost than one by one: `tasks[i]` in `queues[i]`. A refusal does not stop
/// those after it, and other threads' calls go on meanwhile. Every task has the same `size`. `statuses`, which may
/// be NULL, gets what `schedm_report_task` would return for each.
///
/// It returns `SCHEDM_OK` if all are. Otherwise it returns the gravest status, with a message that names the index
/// of the first report that had it: bad input, then `SCHEDM_LIMIT`, then `SCHEDM_UNKNOWN_ID` or `SCHEDM_ADJUSTED`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn schedm_report_tasks(
    registry: Option<&schedm_registry_t>,
    queues: *const *const schedm_queue_t,
    tasks: *const schedm_task_t,
    count: usize,
    statuses: *mut schedm_status_t,
    error: Option<&mut MaybeUninit<schedm_error_t>>,
) -> schedm_status_t {
    let wanted = if statuses.is_null() { 0 } else { count };
    // SAFETY: the header's rule for arrays. An impossible count is refused below, with the queues.
    let statuses = unsafe { output_array(statuses, wanted, "the statuses") }.unwrap_or_default();
    let gravest = through(registry, |registry| {
        let mut gravest = (SCHEDM_OK, String::new());
        if count == 0 {
            return Ok(gravest);
        }
        // SAFETY: the header's rules for arrays and structs.
        let (queues, tasks) = unsafe { (array(queues, count, "the array of queues")?, Tasks::new(tasks, count)?) };
        let mut batch = Batch::new(&registry.0.core);
        for (index, queue) in queues.iter().enumerate() {
            // SAFETY: the index is below the count.
            batch.prepare(index, |ahead| (ahead < count).then(|| unsafe { tasks.id(ahead) }.ok()).flatten());
            // SAFETY: likewise, and the header's rules for handles and structs.
            let reported = through(Some(registry), |registry| unsafe {
                let queue = required(queue.as_ref(), "the queue")?;
                with_report(&registry.0.core, tasks.get(index)?, None, |report| batch.submit(&queue.0, report))
            });
            let (status, why) = match reported {
                Ok(Outcome::Taken) => (SCHEDM_OK, None),
                Ok(Outcome::Adjusted(why)) => (SCHEDM_ADJUSTED, Some(why)),
                Err(why) => {
                    // SAFETY: as above.
                    _ = unsafe { tasks.get(index).map(|task| see_refused(&mut batch, task)) };
                    (why.status(), Some(why))
                }
            };
            if let Some(out) = statuses.get_mut(index) {
                out.write(status);
            }
            if let Some(why) = why.filter(|_| gravity(status) > gravity(gravest.0)) {
                gravest = (status, format!("report {index}: {why}"));
            }
        }
        Ok(gravest)
    });
    match gravest {
        Ok((SCHEDM_OK, _)) => SCHEDM_OK,
        Ok((status, message)) => guard::tell(status, &message, error),
        Err(refusal) => {
            statuses.fill(MaybeUninit::new(refusal.status()));
            guard::status(Err(refusal), error)
        }
    }
}

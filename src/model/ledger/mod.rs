//! Reports by id, from which the gauges and counters are derived.
//!
//! A report is checked (`report`), turned into one `Transition` (`apply`), and given to each of the `accumulators`.

mod accumulators;
mod apply;
mod read;
mod report;
mod standing;
mod sweep;
mod transition;
mod wait_order;

pub use accumulators::{DimensionValues, PhaseValues};
pub use read::TaskInfo;
pub use report::Report;

use super::collections::{Rows, Table};
use super::names::StateKind;
use accumulators::Dimensions;
use standing::Standing;
use std::collections::BTreeMap;
use std::sync::Arc;
use wait_order::WaitOrder;

#[derive(Default)]
pub(super) struct Ledger {
    pub tasks: Table<Standing>,
    pub apps: Table<Standing>,
    /// By task, who a report of its present run said would preempt it.
    preemptors: BTreeMap<u32, Arc<str>>,
    wait_order: WaitOrder,
    pub dimensions: Dimensions,
    /// Preempted tasks, by their queue and their preemptor.
    pub pairs: Rows<u64>,
}

impl Ledger {
    #[inline(always)]
    fn table(&self, kind: StateKind) -> &Table<Standing> {
        if kind == StateKind::App { &self.apps } else { &self.tasks }
    }

    #[inline(always)]
    fn table_mut(&mut self, kind: StateKind) -> &mut Table<Standing> {
        if kind == StateKind::App { &mut self.apps } else { &mut self.tasks }
    }

    /// Reads what a task's transition will need, so that the processor waits for it while it waits for the task.
    #[inline(always)]
    fn fetch_ahead(&self, task: u32) {
        self.wait_order.fetch_ahead(task);
        std::hint::black_box(self.dimensions.rows_of(task));
    }

    /// The room of each table that is empty, for the caller to free once it has let go of the lock.
    pub fn take_spare_room(&mut self) -> impl Sized + use<> {
        let of_tasks = (self.tasks.len() == 0).then(|| {
            (std::mem::take(&mut self.tasks), std::mem::take(&mut self.wait_order), self.dimensions.take_task_rows())
        });
        (of_tasks, (self.apps.len() == 0).then(|| std::mem::take(&mut self.apps)))
    }
}

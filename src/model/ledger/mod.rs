//! Reports by id, from which the gauges and counters are derived.
//!
//! A report is taken (`take`): it is checked (`report`), turned into one `Transition` (`apply`), and given to each
//! of the `accumulators`.

mod accumulators;
mod apply;
mod endings;
mod growth;
mod lookahead;
mod loose;
mod pairs;
mod read;
mod report;
mod standing;
mod sweep;
mod take;
mod texts;
mod transition;
mod wait_order;
mod work;

pub use accumulators::{DimensionValues, Gang, Kind, PhaseValues, merge_alike};
pub use lookahead::Lookahead;
pub use read::TaskInfo;
pub use report::Report;

use super::collections::{Record, Table};
use super::names::StateKind;
use accumulators::{Dimensions, Kinds};
use standing::Standing;
use std::mem::take;
use wait_order::WaitOrder;

// With its id, its amounts and its links, this keeps a task within 176 bytes.
const _: () = assert!(size_of::<Record<Standing>>() == 56);

#[derive(Default)]
pub(super) struct Ledger {
    pub tasks: Table<Standing>,
    pub apps: Table<Standing>,
    texts: texts::TaskTexts,
    unsaved: work::UnsavedWork,
    endings: endings::Endings,
    wait_order: WaitOrder,
    pub kinds: Kinds,
    pub dimensions: Dimensions,
    pub pairs: pairs::Pairs,
}

impl Ledger {
    #[inline(always)]
    fn table(&self, kind: StateKind) -> &Table<Standing> {
        if kind == StateKind::App { &self.apps } else { &self.tasks }
    }

    #[inline(always)]
    pub fn table_mut(&mut self, kind: StateKind) -> &mut Table<Standing> {
        if kind == StateKind::App { &mut self.apps } else { &mut self.tasks }
    }

    pub fn bytes(&self) -> usize {
        let of_tasks = self.tasks.bytes() + self.texts.bytes() + self.unsaved.bytes() + self.wait_order.bytes();
        of_tasks
            + self.kinds.bytes()
            + self.apps.bytes()
            + self.endings.bytes()
            + self.dimensions.bytes()
            + self.pairs.rows.bytes()
    }

    pub fn take_spare_room(&mut self) -> impl Sized + use<> {
        let of_tasks = (self.tasks.len() == 0).then(|| {
            let details = (take(&mut self.texts), take(&mut self.unsaved), self.dimensions.take_task_rows());
            (take(&mut self.tasks), take(&mut self.wait_order), self.kinds.take_spare_room(), details)
        });
        (of_tasks, (self.apps.len() == 0).then(|| take(&mut self.apps)))
    }
}

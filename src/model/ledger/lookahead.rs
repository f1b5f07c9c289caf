//! Fetching a task into the processor's cache before its report is applied.
//!
//! Finding a task waits for memory three times, each for an address that the last gave. So each is asked for a few
//! reports before the next.

use super::Ledger;
use super::wait_order::WaitOrder;
use crate::base::os::prefetch;
use crate::model::Model;
use crate::model::collections::Hashed;

const STAGE: usize = 4;

#[derive(Default)]
pub struct Lookahead {
    hashes: [Option<Hashed>; STAGE],
    numbers: [Option<u32>; STAGE],
    /// How many reports it has begun on.
    pub fetched: usize,
}

impl Lookahead {
    pub const DISTANCE: usize = 3 * STAGE;
}

impl Model {
    /// Moves each earlier task on by a stage, even if there is no further id.
    #[inline(always)]
    pub fn fetch_task_ahead(&self, lookahead: &mut Lookahead, id: Option<&[u8]>) {
        let (tasks, turn) = (&self.ledger.tasks, lookahead.fetched % STAGE);
        lookahead.fetched += 1;
        let hashed = id.filter(|id| self.may_be_live(id)).map(|id| tasks.index().fetch_ahead(id));
        let guess =
            std::mem::replace(&mut lookahead.hashes[turn], hashed).and_then(|hashed| tasks.index().guess(hashed));
        if let Some(number) = guess {
            prefetch(tasks.get(number));
            prefetch(&tasks.get(number).value);
            self.ledger.each_order(number, |order| order.fetch_links(number));
        }
        // The lock may have been let go of since, and the table emptied.
        if let Some(number) =
            std::mem::replace(&mut lookahead.numbers[turn], guess).filter(|&number| number < tasks.end())
        {
            tasks.fetch_ahead(number, self.latest_mark);
            if tasks.get(number).value.cause().is_some() {
                self.ledger.fetch_ahead(number);
            }
        }
    }
}

impl Ledger {
    #[inline(always)]
    fn each_order(&self, task: u32, visit: impl Fn(&WaitOrder)) {
        visit(&self.wait_order);
        self.kinds.order_of(task).map(visit);
    }

    /// Reads what a task's transition will need, so that the processor waits for it while it waits for the task.
    #[inline(always)]
    pub(super) fn fetch_ahead(&self, task: u32) {
        self.each_order(task, |order| order.fetch_ahead(task));
        std::hint::black_box(self.dimensions.rows_of(task));
    }
}

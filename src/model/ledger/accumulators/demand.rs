//! The waiting tasks' part of a queue's demand.

use crate::model::Model;
use crate::model::amounts::ExactAmounts;
use crate::model::ledger::standing::Activity;
use crate::model::ledger::transition::{Side, TaskRows};
use crate::model::ledger::wait_order::WaitKey;
use crate::model::moment::Moment;
use crate::model::tree::Edit;
use crate::model::verdicts::Demand;

#[inline(always)]
pub fn gauges(side: &Side, tasks: i64, edit: &mut Edit) {
    if let Activity::Waiting { cause, in_demand: true } = side.standing.activity
        && !edit.names.cause(cause).limited
    {
        let starting_at_once = if side.standing.together { tasks.abs() } else { 1 };
        let demand = Demand::of_task(side.times(starting_at_once), edit.names);
        match tasks > 0 {
            true => edit.asks().replace(&[], demand.asks()),
            false => edit.asks().replace(demand.asks(), &[]),
        }
    }
}

impl Model {
    /// Adds the queue's next waiting task to its asks, if it began to wait before any judge watched the queue.
    pub(in crate::model) fn count_next_ask(
        &mut self,
        queue: u32,
        after: Option<WaitKey>,
        now: Moment,
    ) -> Option<WaitKey> {
        let next = self.ledger.wait_order.next(queue, after, |task| self.ledger.tasks.get(task).value.time)?;
        let record = self.ledger.tasks.get_mut(next.task);
        if let Activity::Waiting { in_demand: in_demand @ false, .. } = &mut record.value.activity {
            *in_demand = true;
            let mut resources = ExactAmounts::default();
            resources.fill(record.amounts());
            let side = Side { queue, standing: record.value, resources: &resources.0, rows: TaskRows::default() };
            self.tree.change(queue, &self.names, now, |edit| gauges(&side, side.standing.count.into(), edit));
        }
        Some(next)
    }
}

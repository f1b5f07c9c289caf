//! Who preempted whom, and the work that was lost.

use crate::base::limit::Limit;
use crate::model::Model;
use crate::model::collections::OTHER;
use crate::model::ledger::transition::{Side, Transition};
use crate::model::tree::Edit;
use crate::model::values::Integral;

#[inline(always)]
pub fn leave(transition: &Transition, origin: &Side, edit: &mut Edit) {
    let Some((event, run)) = transition.release().filter(|(event, _)| event.preemptor.is_some()) else { return };
    let values = edit.values.ledger_mut();
    values.preempted = values.preempted.saturating_add(event.tasks.into());
    if !event.kept {
        for (resource, amount) in origin.times(event.tasks.into()) {
            let lost = values.lost.entry(resource);
            *lost = lost.plus(Integral::of(amount, run));
        }
    }
}

impl Model {
    #[inline(always)]
    pub(super) fn count_pair(&mut self, transition: &Transition) {
        let Some(((event, _), origin)) = transition.release().zip(transition.origin.as_ref()) else { return };
        let Some(preemptor) = event.preemptor else { return };
        let (limits, pairs) = (&self.options.limits, &mut self.ledger.pairs);
        // An ending is not refused for an overlong name.
        let by = if preemptor.len() as u64 <= limits.get(Limit::TextBytes) { preemptor } else { OTHER };
        let (queue, has_room) =
            (self.tree.get(origin.queue).key, (pairs.named() as u64) < limits.get(Limit::PreemptionPairs));
        let row = pairs.find(queue, by).unwrap_or_else(|| pairs.open(queue, "by", by, has_room, transition.now.real));
        let count = pairs.values_mut(row);
        *count = count.saturating_add(event.tasks.into());
    }
}

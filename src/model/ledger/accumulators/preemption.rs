//! Who preempted whom, and the work that was lost.

use crate::base::limit::Limit;
use crate::model::Model;
use crate::model::ledger::transition::{Event, Transition};
use crate::model::tree::Edit;

#[inline(always)]
pub fn leave(event: &Event, edit: &mut Edit) {
    let Some(preemption) = event.preemption else { return };
    let values = edit.values.ledger_mut();
    values.preempted = values.preempted.saturating_add(preemption.tasks.into());
    for (resource, more) in preemption.lost.iter() {
        let lost = values.lost.entry(resource);
        *lost = lost.plus(*more);
    }
}

impl Model {
    #[inline(always)]
    pub(super) fn count_pair(&mut self, transition: &Transition) {
        let preemption = transition.event.as_ref().and_then(|event| event.preemption);
        let Some((preemption, origin)) = preemption.zip(transition.origin.as_ref()) else { return };
        let most = if transition.has_room { self.options.limits.get(Limit::PreemptionPairs) } else { 0 };
        let queue = self.tree.get(origin.queue).key;
        self.ledger.pairs.count(queue, preemption.by, preemption.tasks, most, transition.now.real);
    }
}

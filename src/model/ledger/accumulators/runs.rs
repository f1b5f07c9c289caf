//! How long tasks held their resources.

use crate::model::Model;
use crate::model::ledger::transition::Transition;

impl Model {
    #[inline(always)]
    pub(super) fn record_run(&mut self, transition: &Transition) {
        if let Some(((event, run), origin)) = transition.release().zip(transition.origin.as_ref()) {
            let (values, layout) = self.optional_histograms(origin.queue);
            values.runs.record(layout, run, event.tasks.into());
        }
    }
}

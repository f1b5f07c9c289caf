//! A queue's settings as YARN gives them: no limit is the whole partition, and a capacity is a fraction.

use crate::base::number::Fixed;
use crate::model::{ResourceId, StateId, StateKind};
use crate::snapshot::{ShownQueue, Snapshot};

#[derive(Clone, Copy)]
pub enum Quantity {
    Used,
    Guaranteed,
    Max,
    ParentGuaranteed,
    ParentMax,
    Total,
}

pub struct Capacity<'a> {
    pub snapshot: &'a Snapshot,
    pub queue: &'a ShownQueue,
}

impl Capacity<'_> {
    /// The largest share among the types that are not ignored, as Hadoop's calculators give. 0 if none is known.
    pub fn fraction(&self, part: Quantity, whole: Quantity) -> f64 {
        let (names, values) = (&self.snapshot.names, self.queue.values());
        let resources = values.sets.entries().iter().map(|entry| entry.resource());
        let shares = resources
            .filter(|&resource| !names.resource_type(resource).ignored)
            .filter_map(|resource| self.amount(part, resource)?.ratio(self.amount(whole, resource)?));
        let is_unlimited = matches!(part, Quantity::Max) && values.sets.in_force(StateId::MAX).next().is_none();
        if is_unlimited { 1.0 } else { shares.fold(0.0, f64::max) }
    }

    /// That of the queue's partition or cluster: its `total`, or else what its nodes have.
    pub fn total(&self, resource: ResourceId) -> Option<Fixed> {
        let top = &self.snapshot.queues[self.queue.top];
        let of_nodes = || Some(top.nodes()?.resources.get(resource)?.capacity);
        setting(top, StateId::TOTAL, resource).or_else(of_nodes)
    }

    /// The cluster's total. Without one, that of its partitions.
    pub fn capability(&self, resource: ResourceId) -> Option<Fixed> {
        let tops = self.snapshot.queues[1..].iter().filter(|shown| shown.queue.is_top());
        let totals = tops.filter_map(|top| setting(top, StateId::TOTAL, resource));
        self.total(resource).or_else(|| totals.reduce(|sum, more| sum + more))
    }

    fn amount(&self, quantity: Quantity, resource: ResourceId) -> Option<Fixed> {
        let parent = || self.queue.parent.map(|parent| &self.snapshot.queues[parent]);
        let of_parent = |state| setting(parent()?, state, resource).or_else(|| self.total(resource));
        match quantity {
            Quantity::Used => {
                // Hadoop counts a reservation as used.
                let reserved = self.snapshot.names.find_state(StateKind::Set, "reserved").ok()?;
                let values = self.queue.values();
                Some(values.held.amount(resource) + values.sets.amount(reserved.id, resource))
            }
            Quantity::Guaranteed => setting(self.queue, StateId::GUARANTEED, resource),
            Quantity::Max => setting(self.queue, StateId::MAX, resource),
            Quantity::ParentGuaranteed => of_parent(StateId::GUARANTEED),
            Quantity::ParentMax => of_parent(StateId::MAX),
            Quantity::Total => self.total(resource),
        }
    }
}

fn setting(queue: &ShownQueue, state: StateId, resource: ResourceId) -> Option<Fixed> {
    queue.values().sets.limit(state, resource)
}

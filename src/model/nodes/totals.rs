//! What the nodes of a partition, or of the cluster, add up to.

use crate::base::number::Fixed;
use crate::model::collections::Sparse;
use crate::model::names::ResourceId;

#[derive(Clone, Copy, Debug, Default)]
pub struct NodeAmounts {
    pub capacity: Fixed,
    pub free: Fixed,
    /// The most that is free on one node.
    pub largest_free: Fixed,
}

#[derive(Clone, Debug, Default)]
pub struct NodeTotals {
    /// By index in `Names::node_states`.
    pub states: Sparse<u8, u64>,
    /// Over the active nodes.
    pub resources: Sparse<ResourceId, NodeAmounts>,
    /// By index in `Names::shapes`, how many would fit, node by node.
    pub fits: Sparse<u8, i128>,
}

impl NodeTotals {
    pub fn absorb(&mut self, other: &NodeTotals) {
        other.states.iter().for_each(|(state, count)| *self.states.entry(state) += count);
        other.fits.iter().for_each(|(shape, fits)| *self.fits.entry(shape) += fits);
        for (resource, more) in other.resources.iter() {
            let sum = self.resources.entry(resource);
            sum.capacity += more.capacity;
            sum.free += more.free;
            sum.largest_free = sum.largest_free.max(more.largest_free);
        }
    }
}

//! What the nodes of a partition, or of the cluster, add up to.

use super::shapes::fits;
use super::{Node, Service};
use crate::base::number::Fixed;
use crate::model::Model;
use crate::model::collections::{Multiset, Shared, Sparse};
use crate::model::key::QueueKey;
use crate::model::names::{Names, ResourceId};

#[derive(Clone, Copy, Debug, Default)]
pub struct NodeAmounts {
    /// The nodes, in any state, that have the type.
    pub nodes: u64,
    /// Their capacity.
    pub size: Fixed,
    /// That of the nodes that are neither active nor off.
    pub unusable: Fixed,
    /// That of the active nodes.
    pub capacity: Fixed,
    pub free: Fixed,
    /// The most that is free on one node.
    pub largest_free: Fixed,
}

#[derive(Clone, Debug, Default)]
pub struct NodeTotals {
    /// By index in `Names::node_states`.
    pub states: Sparse<u8, u64>,
    pub resources: Sparse<ResourceId, NodeAmounts>,
    /// By index in `Names::shapes`, how many would fit, node by node.
    pub fits: Sparse<u8, i128>,
}

impl NodeTotals {
    pub(in crate::model) fn bytes(&self) -> usize {
        size_of::<NodeTotals>() + self.states.bytes() + self.resources.bytes() + self.fits.bytes()
    }

    pub fn has_nodes(&self) -> bool {
        self.states.iter().any(|(_, &nodes)| nodes > 0)
    }

    /// `free` is this top's part of `Nodes::free`.
    fn count(&mut self, node: &Node, sign: i64, free: &mut Sparse<ResourceId, Multiset>, names: &Names) {
        let nodes = self.states.entry(node.state);
        *nodes = nodes.wrapping_add_signed(sign);
        for &(resource, room) in &node.rooms {
            let (sums, capacity) = (self.resources.entry(resource), room.capacity.times(sign));
            sums.nodes = sums.nodes.wrapping_add_signed(sign);
            sums.size += capacity;
            match node.service {
                Service::Off => {}
                Service::Unusable => sums.unusable += capacity,
                Service::Active => {
                    let of_each_node = free.entry(resource);
                    match sign > 0 {
                        true => of_each_node.insert(-room.free),
                        false => of_each_node.remove(-room.free),
                    }
                    sums.capacity += capacity;
                    sums.free += room.free.times(sign);
                    sums.largest_free = -of_each_node.least().unwrap_or_default();
                }
            }
        }
        if node.service == Service::Active {
            for (index, shape) in (0..node.shapes).zip(&names.shapes) {
                *self.fits.entry(index) += fits(shape, node) * i128::from(sign);
            }
        }
    }
}

/// Stands for `Nodes::all` among the tops.
const ALL: QueueKey = QueueKey { serial: u64::MAX, slot: u32::MAX };

impl Model {
    /// Adds a node to the totals of its tops or, with -1, takes it out.
    pub(super) fn count_node(&mut self, node: &Node, sign: i64) {
        for &top in node.tops.iter().chain([&ALL]) {
            let bytes = |free: &Sparse<ResourceId, Multiset>| {
                node.rooms.iter().filter_map(|&(resource, _)| free.get(resource)).map(Multiset::bytes).sum::<usize>()
            };
            let totals = match top {
                ALL => Shared::make_mut(&mut self.nodes.all),
                _ if self.tree.has(top) => self.tree.get_mut(top.slot).nodes.get_or_insert_default(),
                // A partition that it was also in has been removed.
                _ => continue,
            };
            let free = self.nodes.free.entry(top).or_default();
            self.nodes.free_bytes -= bytes(free);
            totals.count(node, sign, free, &self.names);
            self.nodes.free_bytes += bytes(free);
        }
        self.tree.changes += 1;
    }

    /// For a top that is being removed.
    pub(in crate::model) fn forget_node_totals(&mut self, top: QueueKey) {
        if let Some(free) = self.nodes.free.remove(&top) {
            self.nodes.free_bytes -= free.iter().map(|(_, of_each_node)| of_each_node.bytes()).sum::<usize>();
        }
    }
}

//! Nodes, and what they add up to in each pool.

mod report;
mod shapes;
mod totals;

pub use report::NodeReport;
pub use totals::NodeTotals;

use super::collections::{Footprint, Multiset, Shared, Slab, Sparse, Table};
use super::key::QueueKey;
use super::names::ResourceId;
use crate::base::number::Fixed;
use std::collections::BTreeMap;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Service {
    Active,
    /// Idle on purpose.
    Off,
    Unusable,
}

/// One type of a node. Neither amount is below 0.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Room {
    pub capacity: Fixed,
    pub free: Fixed,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Node {
    /// The top that it was reported to, and then those that it is also in. These may have been removed since.
    pub tops: Box<[QueueKey]>,
    /// In order of type.
    pub rooms: Box<[(ResourceId, Room)]>,
    pub service: Service,
    /// An index in `Names::node_states`.
    state: u8,
    /// The shapes that it has been counted for. A new one takes a while to reach every node.
    shapes: u8,
}

impl Node {
    fn types(&self) -> impl Iterator<Item = ResourceId> {
        self.rooms.iter().map(|&(resource, _)| resource)
    }

    /// Empty for a type that it lacks.
    pub fn room(&self, resource: ResourceId) -> Room {
        let found = self.rooms.binary_search_by_key(&resource, |&(resource, _)| resource);
        found.map_or(Room::default(), |index| self.rooms[index].1)
    }
}

impl Footprint for Node {
    fn bytes(&self) -> usize {
        // What the heap adds to its three allocations.
        const OVERHEAD: usize = 48;
        size_of::<Node>() + size_of_val(&*self.tops) + size_of_val(&*self.rooms) + OVERHEAD
    }
}

#[derive(Default)]
pub(super) struct Nodes {
    /// Each id's slot in `slab`.
    pub table: Table<u32>,
    pub slab: Slab<Node>,
    /// Every node, once.
    pub all: Shared<NodeTotals>,
    /// By top and type, what each active node has free, negated so that the largest is the least.
    free: BTreeMap<QueueKey, Sparse<ResourceId, Multiset>>,
    /// What `free` holds.
    free_bytes: usize,
}

impl Nodes {
    pub fn bytes(&self) -> usize {
        self.table.bytes() + self.slab.bytes() + self.free_bytes
    }

    /// Only when there is no node.
    pub fn take_spare_room(&mut self) -> impl Sized + use<> {
        let emptied = std::mem::take(self);
        self.slab.copied_bytes = emptied.slab.copied_bytes;
        // Its series fall to 0, and do not vanish.
        self.all = emptied.all.clone();
        emptied
    }
}

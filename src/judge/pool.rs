//! What the cluster, or a partition, has to offer.

use super::Judge;
use super::holdings::in_force;
use super::places::{Need, Places};
use super::work::{Ask, Work};
use crate::base::number::Fixed;
use crate::model::{Node, Queue, ResourceId, Service, StateId};
use hashbrown::HashMap;
use smallvec::SmallVec;
use std::cell::{RefCell, RefMut};

/// By a top's slot: its active nodes, and all of them.
pub type PlacesByTop<'a> = HashMap<u32, [RefCell<Places<'a>>; 2]>;

/// One type of a pool.
#[derive(Clone, Copy, Default)]
pub struct Supply {
    pub size: Fixed,
    pub usable: Fixed,
    pub unusable: Fixed,
    pub free: Fixed,
}

/// How to imagine the nodes.
#[derive(Clone, Copy)]
pub enum Nodes<'a> {
    /// All of them, in any state, with nothing on them.
    Empty,
    /// The active ones, once so much of each type has come free.
    Freed(&'a dyn Fn(ResourceId) -> Fixed),
}

impl Nodes<'_> {
    pub const AS_THEY_ARE: Nodes<'static> = Nodes::Freed(&|_| Fixed::ZERO);
}

pub struct Pool<'j, 'a> {
    judge: &'j Judge<'a>,
    pub top: &'a Queue,
}

impl<'a> Judge<'a> {
    pub(super) fn pool(&self, queue: &Queue) -> Pool<'_, 'a> {
        Pool { judge: self, top: self.queue(queue.top) }
    }

    fn places_by_top(&self) -> &PlacesByTop<'a> {
        self.places.get_or_init(|| {
            let mut by_top = HashMap::<u32, Vec<&Node>>::new();
            for node in self.capture.nodes.iter() {
                let is_there = |slot, key| self.capture.queues.get(slot).is_some_and(|top| top.key == key);
                for top in node.tops.iter().filter(|&&top| is_there(top.slot, top)) {
                    by_top.entry(top.slot).or_default().push(node);
                }
            }
            let places = |all: Vec<&'a Node>| {
                let active = all.iter().copied().filter(|node| node.service == Service::Active).collect();
                [active, all].map(|nodes| RefCell::new(Places::new(nodes)))
            };
            by_top.into_iter().map(|(top, nodes)| (top, places(nodes))).collect()
        })
    }
}

impl<'j, 'a> Pool<'j, 'a> {
    fn on_nodes(&self, resource: ResourceId) -> Option<Supply> {
        let sums = self.top.nodes.as_ref()?.resources.get(resource).filter(|sums| sums.nodes > 0)?;
        Some(Supply { size: sums.size, usable: sums.capacity, unusable: sums.unusable, free: sums.free })
    }

    /// Nothing for a type that is unknown.
    pub fn supply(&self, resource: ResourceId) -> Option<Supply> {
        self.on_nodes(resource).or_else(|| match in_force(self.top, StateId::TOTAL, resource) {
            Some(total) => {
                let free = total - self.judge.holdings().held(self.top, resource);
                Some(Supply { size: total, usable: total, unusable: Fixed::ZERO, free })
            }
            None => self.top.nodes.as_ref().is_some_and(|nodes| nodes.has_nodes()).then(Supply::default),
        })
    }

    /// Only for a pool that has nodes.
    pub fn places(&self, nodes: Nodes) -> RefMut<'j, Places<'a>> {
        self.judge.places_by_top()[&{ self.top.key.slot }][usize::from(matches!(nodes, Nodes::Empty))].borrow_mut()
    }

    /// The part of an ask that is in types which the nodes have.
    pub fn placed(&self, ask: &Ask) -> Ask {
        ask.iter().copied().filter(|&(resource, _)| self.on_nodes(resource).is_some()).collect()
    }

    fn needs(&self, ask: &Ask, nodes: Nodes) -> SmallVec<[Need; 4]> {
        let given_back = |resource| if let Nodes::Freed(amount) = nodes { Some(amount(resource)) } else { None };
        self.placed(ask)
            .into_iter()
            .map(|(resource, amount)| Need::new(resource, amount, given_back(resource)))
            .collect()
    }

    /// The index of the first of the work's parts that has too few places, and how many it has.
    pub fn unplaced(&self, work: &Work, nodes: Nodes) -> Option<(usize, u64)> {
        work.parts.iter().enumerate().find_map(|(index, (ask, wanted))| {
            let needs = self.needs(ask, nodes);
            let found = if needs.is_empty() { *wanted } else { self.places(nodes).count(&needs, *wanted) };
            (found < *wanted).then_some((index, found))
        })
    }

    /// Whether an active node that has no room for one of the work's tasks would have some.
    pub fn would_gain_a_node(&self, work: &Work, nodes: Nodes) -> bool {
        let mut needs = work.parts.iter().map(|(ask, _)| self.needs(ask, nodes));
        needs.any(|needs| !needs.is_empty() && self.places(nodes).would_gain_a_node(&needs))
    }
}

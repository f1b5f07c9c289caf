//! Finding room on a pool's nodes without trying each.
//!
//! It is a k-d tree that is split only where a search goes. Each part knows the most and the least that any
//! of its nodes has, so most parts are settled without a visit.

use crate::base::number::Fixed;
use crate::model::{Node, ResourceId, Room, Sparse};

/// A part of so many nodes or fewer is not split.
const LEAF: usize = if cfg!(test) { 2 } else { 16 };

/// One type that a task needs on a node.
#[derive(Clone, Copy)]
pub struct Need {
    resource: ResourceId,
    amount: Fixed,
    least: Fixed,
    /// What comes free on each node, up to its capacity. Nothing stands for all of its capacity.
    given_back: Option<Fixed>,
}

impl Need {
    pub fn new(resource: ResourceId, amount: Fixed, given_back: Option<Fixed>) -> Need {
        Need { resource, amount, least: amount.shrunk(), given_back }
    }

    fn offered_by(&self, room: Room) -> Fixed {
        self.given_back.map_or(room.capacity, |more| (room.free + more).min(room.capacity).max(room.free))
    }
}

fn would_fit(needs: &[Need], room: impl Fn(ResourceId) -> Room) -> bool {
    needs.iter().all(|need| need.least <= need.offered_by(room(need.resource)))
}

fn fits_now(needs: &[Need], room: impl Fn(ResourceId) -> Room) -> bool {
    needs.iter().all(|need| need.least <= room(need.resource).free)
}

#[derive(Clone, Copy, Default)]
struct Bounds {
    least: Room,
    most: Room,
    nodes: usize,
}

enum Contents<'a> {
    Nodes(Vec<&'a Node>),
    Halves(Box<[Places<'a>; 2]>),
}

pub struct Places<'a> {
    bounds: Sparse<ResourceId, Bounds>,
    depth: usize,
    contents: Contents<'a>,
}

impl<'a> Places<'a> {
    pub fn new(nodes: Vec<&'a Node>) -> Places<'a> {
        Places::at(0, nodes)
    }

    fn at(depth: usize, nodes: Vec<&'a Node>) -> Places<'a> {
        let mut bounds = Sparse::<ResourceId, Bounds>::default();
        for &(resource, room) in nodes.iter().flat_map(|node| &node.rooms) {
            let Bounds { least, most, nodes } = bounds.entry(resource);
            let before = if *nodes == 0 { room } else { *least };
            *least = Room { capacity: before.capacity.min(room.capacity), free: before.free.min(room.free) };
            *most = Room { capacity: most.capacity.max(room.capacity), free: most.free.max(room.free) };
            *nodes += 1;
        }
        for (_, bounds) in bounds.iter_mut().filter(|(_, bounds)| bounds.nodes < nodes.len()) {
            bounds.least = Room::default();
        }
        Places { bounds, depth, contents: Contents::Nodes(nodes) }
    }

    fn bounds(&self, resource: ResourceId) -> Bounds {
        self.bounds.get(resource).copied().unwrap_or_default()
    }

    /// The largest capacity and the most free, which may be on two nodes.
    pub fn most(&self, resource: ResourceId) -> Room {
        self.bounds(resource).most
    }

    /// How many tasks with these needs there is room for. It stops counting at `wanted`.
    pub fn count(&mut self, needs: &[Need], wanted: u64) -> u64 {
        if wanted == 0 || !would_fit(needs, |resource| self.most(resource)) {
            return 0;
        }
        let nodes = match self.split() {
            Contents::Nodes(nodes) => nodes,
            Contents::Halves(halves) => {
                return halves.iter_mut().fold(0, |found, half| found + half.count(needs, wanted - found));
            }
        };
        let mut found = 0;
        for node in nodes.iter().filter(|node| would_fit(needs, |resource| node.room(resource))) {
            let times = needs.iter().map(|need| need.amount.times_in(need.offered_by(node.room(need.resource))));
            found += times.fold(i128::from(wanted - found), i128::min) as u64;
            if found == wanted {
                break;
            }
        }
        found
    }

    /// Whether some node has no room for these needs, and would have with what is given back.
    pub fn would_gain_a_node(&mut self, needs: &[Need]) -> bool {
        if !would_fit(needs, |resource| self.most(resource)) || fits_now(needs, |resource| self.bounds(resource).least)
        {
            return false;
        }
        match self.split() {
            Contents::Halves(halves) => halves.iter_mut().any(|half| half.would_gain_a_node(needs)),
            Contents::Nodes(nodes) => nodes.iter().any(|node| {
                would_fit(needs, |resource| node.room(resource)) && !fits_now(needs, |resource| node.room(resource))
            }),
        }
    }

    /// Halves a large part. The levels take turns among the amounts in which its nodes differ.
    fn split(&mut self) -> &mut Contents<'a> {
        if let Contents::Nodes(nodes) = &mut self.contents
            && nodes.len() > LEAF
        {
            let sides: [fn(Room) -> Fixed; 2] = [|room| room.free, |room| room.capacity];
            let axes = self.bounds.iter().flat_map(|(resource, bounds)| sides.map(|side| (resource, side, bounds)));
            let axes: Vec<_> = axes.filter(|(_, side, bounds)| side(bounds.least) < side(bounds.most)).collect();
            let middle = nodes.len() / 2;
            if let Some(&(resource, side, _)) = axes.get(self.depth % axes.len().max(1)) {
                nodes.select_nth_unstable_by_key(middle, |node| side(node.room(resource)));
            }
            // The roomier half is searched first.
            let halves = [nodes[middle..].to_vec(), nodes[..middle].to_vec()];
            self.contents = Contents::Halves(Box::new(halves.map(|half| Places::at(self.depth + 1, half))));
        }
        &mut self.contents
    }
}

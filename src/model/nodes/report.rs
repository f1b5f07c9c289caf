//! Reporting and removing nodes.

use super::{Node, Room, Service};
use crate::base::error::{ErrorKind, Result, ensure, quoted};
use crate::base::label::Label;
use crate::base::limit::Limit;
use crate::base::number::Fixed;
use crate::model::Model;
use crate::model::amounts::{Amount, Amounts};
use crate::model::collections::{Mark, OTHER, Sparse};
use crate::model::key::QueueKey;
use crate::model::memory::BYTES_PER_TYPE;
use crate::model::names::ResourceId;
use crate::model::slice::{Progress, Slice};
use std::sync::Arc;

const ACTIVE: &str = "active";
const OFF: &str = "off";
/// What schedulers call a node that takes work. Read as any other state, it would count as lost.
const WORDS_FOR_ACTIVE: [&str; 8] = ["", ACTIVE, "ready", "running", "up", "healthy", "online", "schedulable"];
const MAX_STATES: usize = 64;
const MAX_OTHER_PARTITIONS: usize = 256;

#[derive(Default)]
pub struct NodeReport<'a> {
    pub id: &'a [u8],
    /// `active` if it is empty.
    pub state: &'a str,
    pub capacity: Amounts,
    pub free: Amounts,
    /// The names of the other partitions that it is in.
    pub also: &'a [&'a str],
}

fn service(state: &str) -> (Service, &str) {
    match state {
        _ if WORDS_FOR_ACTIVE.iter().any(|word| word.eq_ignore_ascii_case(state)) => (Service::Active, ACTIVE),
        _ if state.eq_ignore_ascii_case(OFF) => (Service::Off, OFF),
        _ => (Service::Unusable, state),
    }
}

fn rooms(capacity: &[Amount], free: &[Amount]) -> Box<[(ResourceId, Room)]> {
    let mut rooms = Sparse::<ResourceId, Room>::default();
    capacity.iter().for_each(|amount| rooms.entry(amount.resource).capacity = amount.fixed().max(Fixed::ZERO));
    free.iter().for_each(|amount| rooms.entry(amount.resource).free = amount.fixed().max(Fixed::ZERO));
    rooms.iter().map(|(resource, room)| (resource, *room)).collect()
}

impl Model {
    pub fn report_node(&mut self, top: QueueKey, report: &NodeReport) -> Result<()> {
        let rooms = rooms(report.capacity.checked(&self.names)?, report.free.checked(&self.names)?);
        ensure!(!report.id.is_empty(), InvalidArgument, "the node has no id");
        self.options.limits.admit_text(report.id, "bytes in an id")?;
        self.options.limits.admit_text(report.state, "bytes in a node's state")?;
        let tops = self.tops_of(top, report.also)?;
        let known = self.nodes.table.find(report.id);
        self.options.limits.admit(Limit::Nodes, self.nodes.table.len() + usize::from(known.is_none()), "nodes")?;
        let bytes = (rooms.len() + 1) * (tops.len() + 1) * BYTES_PER_TYPE + report.id.len();
        self.admit_write(top.slot, bytes, |model| {
            let old = known.map(|number| model.nodes.slab.get(model.nodes.table.get(number).value));
            old.is_none_or(|old| old.tops != tops || !old.types().eq(rooms.iter().map(|&(resource, _)| resource)))
        })?;

        let (service, state) = service(report.state);
        let node = Node { tops, rooms, service, state: self.node_state(state), shapes: self.names.shapes.len() as u8 };
        match known {
            Some(number) => {
                let slot = self.nodes.table.see(number, top.slot, self.latest_mark).value;
                self.replace_node(slot, node);
            }
            None => {
                self.count_node(&node, 1);
                let slot = self.nodes.slab.insert(|_| node);
                self.nodes.table.insert(report.id, &[], slot, top.slot, self.latest_mark);
            }
        }
        Ok(())
    }

    fn tops_of(&self, first: QueueKey, also: &[&str]) -> Result<Box<[QueueKey]>> {
        self.tree.live_top(first)?;
        let (others, most) = (also.len(), MAX_OTHER_PARTITIONS);
        ensure!(others <= most, InvalidArgument, "a node can also be in at most {most} partitions, not {others}");
        ensure!(others == 0 || first != QueueKey::CLUSTER, InvalidArgument, "only a partition's node can be in others");
        let mut tops = vec![first];
        for name in also {
            let unknown = || ErrorKind::Absent.because(format!("the partition {} is not registered", quoted(name)));
            let top = self.tree.find_partition(name, &self.options)?.ok_or_else(unknown)?;
            if !tops.contains(&top) {
                tops.push(top);
            }
        }
        Ok(tops.into())
    }

    /// Once the table is full, a new state takes the place of one that no node has. `active` and `off` always get one.
    fn node_state(&mut self, name: &str) -> u8 {
        let states = &self.names.node_states;
        if let Some(index) = states.iter().position(|state| state.value() == name) {
            return index as u8;
        }
        let is_kept = |name: &str| [ACTIVE, OFF, OTHER].contains(&name);
        if states.len() < MAX_STATES || is_kept(name) {
            let states = &mut Arc::make_mut(&mut self.names).node_states;
            states.push(Label::new("state", name));
            return states.len() as u8 - 1;
        }
        let is_unused = |&index: &u8| {
            !is_kept(states[usize::from(index)].value()) && self.nodes.all.states.get(index).is_none_or(|&n| n == 0)
        };
        let Some(index) = (0..states.len() as u8).find(is_unused) else { return self.node_state(OTHER) };
        Arc::make_mut(&mut self.names).node_states[usize::from(index)] = Label::new("state", name);
        index
    }

    /// A loop that reports all that it sees mostly changes nothing, and then calls for no new pass.
    pub(super) fn replace_node(&mut self, slot: u32, node: Node) {
        if **self.nodes.slab.get(slot) != node {
            self.count_node(&node, 1);
            let old = std::mem::replace(self.nodes.slab.get_mut(slot), node);
            self.count_node(&old, -1);
        }
    }

    /// An unknown id is no error.
    pub fn remove_node(&mut self, id: &[u8]) {
        if let Some(number) = self.may_be_live(id).then(|| self.nodes.table.find(id)).flatten() {
            self.drop_node(number);
        }
    }

    /// Gives how many amounts that took.
    fn drop_node(&mut self, number: u32) -> usize {
        let node = self.nodes.slab.remove(self.nodes.table.get(number).value);
        self.nodes.table.remove(number);
        self.count_node(&node, -1);
        node.rooms.len() * node.tops.len()
    }

    pub(in crate::model) fn drop_unseen_nodes(
        &mut self,
        top: u32,
        mark: Mark,
        slice: &mut Slice,
        dropped: &mut u64,
    ) -> Progress {
        while let Some(number) = self.nodes.table.unseen(top, mark) {
            slice.step()?;
            slice.weigh(self.drop_node(number));
            *dropped += 1;
        }
        Ok(())
    }
}

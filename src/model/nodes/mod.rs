//! Nodes, and how many of each shape would fit on them.

mod totals;

pub use totals::NodeTotals;

use super::Model;
use super::amounts::{Amount, AmountList, Amounts};
use super::collections::{Mark, Multiset, OTHER, Sparse, Table};
use super::key::QueueKey;
use super::names::{ResourceId, Shape};
use super::slice::{Progress, Slice};
use crate::base::error::{Result, ensure, quoted};
use crate::base::label::Label;
use crate::base::limit::Limit;
use crate::base::number::Fixed;
use std::collections::BTreeMap;
use std::sync::Arc;

const ACTIVE: &str = "active";
const MAX_STATES: usize = 64;
const MAX_SHAPES: usize = 16;

pub struct NodeReport<'a> {
    pub id: &'a [u8],
    /// `active` if it is empty.
    pub state: &'a str,
    pub capacity: Amounts,
    pub free: Amounts,
}

/// Its record's amounts are its capacity, and then what is free.
#[derive(Clone, Copy)]
pub(super) struct Node {
    capacity_len: u32,
    /// An index in `Names::node_states`.
    state: u8,
    is_active: bool,
    /// The shapes that it has been counted for. A new one takes a while to reach every node.
    shapes: u8,
}

#[derive(Default)]
pub(super) struct Nodes {
    pub table: Table<Node>,
    /// By top and type, what each active node has free, negated so that the largest is the least.
    free: BTreeMap<u32, Sparse<ResourceId, Multiset>>,
}

fn at_least_zero(amount: &Amount) -> Fixed {
    amount.fixed().max(Fixed::ZERO)
}

fn fits(shape: &Shape, free: &[Amount]) -> i128 {
    let of_type = |&(resource, ask): &(ResourceId, Fixed)| {
        let found = free.binary_search_by_key(&resource, |amount| amount.resource);
        found.map_or(0, |index| at_least_zero(&free[index]).billionths() / ask.billionths())
    };
    shape.amounts.iter().map(of_type).min().unwrap_or(0)
}

impl Model {
    pub fn report_node(&mut self, top: QueueKey, report: &NodeReport) -> Result<()> {
        let (capacity, free) = (report.capacity.checked(&self.names)?, report.free.checked(&self.names)?);
        ensure!(!report.id.is_empty(), InvalidArgument, "the node has no id");
        self.options.limits.admit_text(report.id, "bytes in an id")?;
        self.options.limits.admit_text(report.state, "bytes in a node's state")?;
        let top = self.tree.live_top(top)?;
        let known = self.nodes.table.find(report.id);
        self.options.limits.admit(Limit::Nodes, self.nodes.table.len() + usize::from(known.is_none()), "nodes")?;

        let state = if report.state.is_empty() { ACTIVE } else { report.state };
        let node = Node {
            capacity_len: capacity.len() as u32,
            state: self.node_state(state),
            is_active: state == ACTIVE,
            shapes: self.names.shapes.len() as u8,
        };
        let amounts: AmountList = capacity.iter().chain(free).copied().collect();
        let number = match known {
            Some(number) => {
                self.count_node(number, -1);
                let record = self.nodes.table.see(number, top, self.latest_mark);
                record.value = node;
                record.set_amounts(&amounts);
                number
            }
            None => self.nodes.table.insert(report.id, &amounts, node, top, self.latest_mark),
        };
        self.count_node(number, 1);
        Ok(())
    }

    /// `active` always has a place of its own.
    fn node_state(&mut self, name: &str) -> u8 {
        let states = &self.names.node_states;
        if let Some(index) = states.iter().position(|state| state.value() == name) {
            return index as u8;
        }
        if states.len() >= MAX_STATES && ![ACTIVE, OTHER].contains(&name) {
            return self.node_state(OTHER);
        }
        let states = &mut Arc::make_mut(&mut self.names).node_states;
        states.push(Label::new("state", name));
        states.len() as u8 - 1
    }

    /// Adds a node to its top's totals or, with -1, takes it out.
    fn count_node(&mut self, number: u32, sign: i64) {
        let record = self.nodes.table.get(number);
        let (node, amounts) = (record.value, record.amounts().collect::<AmountList>());
        let totals = self.tree.get_mut(record.queue).nodes.get_or_insert_default();
        let count = totals.states.entry(node.state);
        *count = count.wrapping_add_signed(sign);
        if !node.is_active {
            return;
        }
        let (capacity, free) = amounts.split_at(node.capacity_len as usize);
        for amount in capacity {
            totals.resources.entry(amount.resource).capacity += at_least_zero(amount).times(sign);
        }
        let of_each_node = self.nodes.free.entry(record.queue).or_default();
        for amount in free {
            let (sums, of_each_node) = (totals.resources.entry(amount.resource), of_each_node.entry(amount.resource));
            let free = at_least_zero(amount);
            if sign > 0 {
                of_each_node.insert(-free)
            } else {
                of_each_node.remove(-free)
            }
            sums.free += free.times(sign);
            sums.largest_free = -of_each_node.least().unwrap_or_default();
        }
        for (index, shape) in (0..node.shapes).zip(&self.names.shapes) {
            *totals.fits.entry(index) += fits(shape, free) * i128::from(sign);
        }
    }

    /// An unknown id is no error.
    pub fn remove_node(&mut self, id: &[u8]) {
        let may_be_live = id.len() as u64 <= self.options.limits.get(Limit::TextBytes);
        if let Some(number) = may_be_live.then(|| self.nodes.table.find(id)).flatten() {
            self.drop_node(number);
        }
    }

    fn drop_node(&mut self, number: u32) {
        self.count_node(number, -1);
        self.nodes.table.remove(number);
    }

    pub(super) fn drop_unseen_nodes(&mut self, top: u32, mark: Mark, slice: &mut Slice, dropped: &mut u64) -> Progress {
        while let Some(number) = self.nodes.table.unseen(top, mark) {
            slice.step()?;
            slice.weigh(self.nodes.table.get(number).amounts().len());
            self.drop_node(number);
            *dropped += 1;
        }
        if self.nodes.table.unseen(top, Mark::MAX).is_none() {
            self.nodes.free.remove(&top);
        }
        Ok(())
    }

    /// Says whether the shape is new. If so, the caller must then call `count_shapes`.
    pub fn declare_shape(&mut self, name: &str, amounts: &Amounts) -> Result<bool> {
        self.options.limits.admit_text(name, "bytes in a shape's name")?;
        ensure!(!name.is_empty(), InvalidArgument, "a shape needs a name");
        self.options.check_free_labels(&["shape"])?;
        let amounts: Vec<_> =
            amounts.checked(&self.names)?.iter().map(|amount| (amount.resource, amount.fixed())).collect();
        let asks = !amounts.is_empty() && amounts.iter().all(|&(_, amount)| amount > Fixed::ZERO);
        ensure!(asks, InvalidNumber, "the shape {} needs amounts, each above 0", quoted(name));
        if let Some(known) = self.names.shapes.iter().find(|shape| shape.label.value() == name) {
            ensure!(known.amounts == amounts, Conflict, "the shape {} already has other amounts", quoted(name));
            return Ok(false);
        }
        ensure!(self.names.shapes.len() < MAX_SHAPES, InvalidArgument, "more than {MAX_SHAPES} shapes");
        Arc::make_mut(&mut self.names).shapes.push(Shape { label: Label::new("shape", name), amounts });
        Ok(true)
    }

    /// Counts the nodes from the number `next` on for the shapes that were declared after their last report.
    pub fn count_shapes(&mut self, next: &mut u32, slice: &mut Slice) -> Progress {
        while *next < self.nodes.table.end() {
            slice.step()?;
            if self.nodes.table.is_live(*next) {
                slice.weigh(self.nodes.table.get(*next).amounts().len());
                self.count_node(*next, -1);
                self.nodes.table.get_mut(*next).value.shapes = self.names.shapes.len() as u8;
                self.count_node(*next, 1);
            }
            *next += 1;
        }
        Ok(())
    }
}

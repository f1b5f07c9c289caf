//! Named asks, and how many of each would fit on the nodes.

use super::Node;
use crate::base::error::{Result, ensure, quoted};
use crate::base::label::Label;
use crate::base::number::Fixed;
use crate::model::Model;
use crate::model::amounts::Amounts;
use crate::model::names::Shape;
use crate::model::slice::{Progress, Slice};
use std::sync::Arc;

const MAX_SHAPES: usize = 16;

pub(super) fn fits(shape: &Shape, node: &Node) -> i128 {
    shape.amounts.iter().map(|&(resource, ask)| ask.times_in(node.room(resource).free)).min().unwrap_or(0)
}

impl Model {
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
                let slot = self.nodes.table.get(*next).value;
                let node = Node { shapes: self.names.shapes.len() as u8, ..Node::clone(self.nodes.slab.get(slot)) };
                slice.weigh(node.rooms.len() * node.tops.len());
                self.replace_node(slot, node);
            }
            *next += 1;
        }
        Ok(())
    }
}

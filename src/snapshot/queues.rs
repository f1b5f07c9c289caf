//! The captured queues as a tree, and the model's roll-up.

use super::Selection;
use crate::base::budget::Charge;
use crate::base::error::Result;
use crate::base::label::Label;
use crate::model::{Capture, NodeTotals, Queue, Shared, Values};

pub struct ShownQueue {
    pub queue: Shared<Queue>,
    /// The parent's index in `Snapshot::queues`. The cluster has none.
    pub parent: Option<usize>,
    /// The index of its partition's top, or 0 for the cluster.
    pub top: usize,
    /// The segments in its path.
    pub depth: usize,
    pub is_leaf: bool,
    /// Over all the shown queues, these are their indexes in the order of their serial numbers.
    by_serial: u32,
    /// Nothing where the queue shows just its own values.
    summed: Option<Box<Values>>,
    /// Only the cluster has these.
    all_nodes: Option<Shared<NodeTotals>>,
}

impl ShownQueue {
    /// The queue's settings, and its subtree's usage if roll-up is on.
    pub fn values(&self) -> &Values {
        self.summed.as_deref().unwrap_or(&self.queue.own)
    }

    /// `queue="<path>"`. The cluster and the partitions' tops have none.
    pub fn label(&self) -> Option<&Label> {
        (!self.queue.is_top()).then_some(&*self.queue.label)
    }

    /// A top's reported nodes. The cluster's include those of the partitions.
    pub fn nodes(&self) -> Option<&NodeTotals> {
        self.all_nodes.as_deref().or(self.queue.nodes.as_deref())
    }

    pub(super) fn is_selected(&self, selection: &Selection) -> bool {
        selection.depth.is_none_or(|deepest| self.depth <= deepest)
    }
}

/// The index of the queue with this serial number.
pub fn place_of(queues: &[ShownQueue], serial: u64) -> Option<usize> {
    let rank = queues.binary_search_by_key(&serial, |shown| queues[shown.by_serial as usize].queue.key.serial).ok()?;
    Some(queues[rank].by_serial as usize)
}

fn order_by_serial(queues: &mut [ShownQueue]) {
    let mut indexes: Vec<u32> = (0..queues.len() as u32).collect();
    indexes.sort_by_key(|&index| queues[index as usize].queue.key.serial);
    queues.iter_mut().zip(indexes).for_each(|(shown, index)| shown.by_serial = index);
}

/// Parents come before their children.
pub(super) fn arrange(model: &Capture, charge: &mut Charge) -> Result<Vec<ShownQueue>> {
    let captured = model.queues.parents_first();
    charge.grow(captured.len() * size_of::<ShownQueue>(), "the list of queues")?;
    let mut index_of_slot = vec![0; captured.iter().map(|queue| queue.key.slot as usize + 1).max().unwrap_or(0)];
    let mut queues: Vec<ShownQueue> = Vec::with_capacity(captured.len());
    for queue in captured {
        index_of_slot[queue.key.slot as usize] = queues.len();
        let parent = queue.parent.map(|parent| index_of_slot[parent.slot as usize]);
        if let Some(parent) = parent {
            queues[parent].is_leaf = false;
        }
        let depth = parent.filter(|_| !queue.is_top()).map_or(0, |parent| queues[parent].depth + 1);
        let (queue, top) = (queue.clone(), index_of_slot[queue.top as usize]);
        queues.push(ShownQueue {
            queue,
            parent,
            top,
            depth,
            is_leaf: true,
            by_serial: 0,
            summed: None,
            all_nodes: parent.is_none().then(|| model.all_nodes.clone()),
        });
    }
    order_by_serial(&mut queues);
    Ok(queues)
}

/// Only the selected queues get a sum. The others count in their nearest ancestor that has one.
pub(super) fn roll_up(
    queues: &mut [ShownQueue],
    model: &Capture,
    selection: &Selection,
    charge: &mut Charge,
) -> Result<()> {
    const WHAT: &str = "the sums of the queues";
    let (names, now) = (&*model.names, model.now);
    let mut summed_in = Vec::with_capacity(queues.len());
    for (index, shown) in queues.iter_mut().enumerate() {
        let is_selected = shown.is_selected(selection);
        summed_in.push(shown.parent.filter(|_| !is_selected).map_or(index, |parent| summed_in[parent]));
        if is_selected && (!shown.is_leaf || shown.queue.inherited.is_some()) {
            let sum = shown.summed.insert(Box::new(shown.queue.with_inherited(names, now)));
            charge.grow(sum.bytes(), WHAT)?;
        }
    }
    // Backwards, a queue's sum is complete before it is added to its parent's.
    for index in (1..queues.len()).rev() {
        let (earlier, [shown, ..]) = queues.split_at_mut(index) else { continue };
        let Some(sum) = shown.parent.and_then(|parent| earlier[summed_in[parent]].summed.as_mut()) else { continue };
        let before = sum.bytes();
        match &shown.summed {
            Some(subtree) => sum.absorb(subtree, names, now),
            None => shown.queue.add_to(sum, names, now),
        }
        if sum.bytes() > before {
            charge.grow(sum.bytes() - before, WHAT)?;
        }
    }
    Ok(())
}

/// Leaves out the queues that are too deep. The others keep their order.
pub(super) fn keep_selected(queues: &mut Vec<ShownQueue>, selection: &Selection) {
    if selection.depth.is_some() {
        let new_indexes = selected_indexes(queues, selection);
        queues.retain(|shown| shown.is_selected(selection));
        for shown in &mut *queues {
            shown.parent = shown.parent.map(|parent| new_indexes[parent]);
            shown.top = new_indexes[shown.top];
        }
        order_by_serial(queues);
    }
}

/// For each queue, the index that it has after `keep_selected`, or else that of its nearest ancestor that is kept.
pub(super) fn selected_indexes(queues: &[ShownQueue], selection: &Selection) -> Vec<usize> {
    let (mut indexes, mut kept) = (Vec::with_capacity(queues.len()), 0);
    for shown in queues {
        match shown.parent.filter(|_| !shown.is_selected(selection)) {
            Some(parent) => indexes.push(indexes[parent]),
            None => {
                indexes.push(kept);
                kept += 1;
            }
        }
    }
    indexes
}

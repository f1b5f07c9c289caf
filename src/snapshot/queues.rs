//! The captured queues as a tree, and the model's roll-up.

use super::Selection;
use crate::base::budget::Charge;
use crate::base::clock::Time;
use crate::base::error::Result;
use crate::base::label::Label;
use crate::model::{Names, Queue, Values};
use std::sync::Arc;

pub struct ShownQueue {
    pub queue: Arc<Queue>,
    /// The parent's index in `Snapshot::queues`. The cluster has none.
    pub parent: Option<usize>,
    /// The segments in its path.
    pub depth: usize,
    pub is_leaf: bool,
    /// Nothing where the queue shows just its own values.
    summed: Option<Box<Values>>,
}

impl ShownQueue {
    /// The queue's settings, and its subtree's usage if roll-up is on.
    pub fn values(&self) -> &Values {
        self.summed.as_deref().unwrap_or(&self.queue.own)
    }

    /// `queue="<path>"`. The cluster has none.
    pub fn label(&self) -> Option<&Label> {
        self.parent.map(|_| &*self.queue.label)
    }

    pub(super) fn is_selected(&self, selection: &Selection) -> bool {
        selection.depth.is_none_or(|deepest| self.depth <= deepest)
    }
}

/// In the order of their serial numbers, so parents come before their children.
pub(super) fn arrange(mut captured: Vec<Arc<Queue>>, charge: &mut Charge) -> Result<Vec<ShownQueue>> {
    charge.grow(captured.len() * size_of::<ShownQueue>(), "the list of queues")?;
    let slots = captured.last().map_or(0, |queue| queue.key.slot as usize + 1);
    let mut index_of_slot = vec![0; slots];
    captured.sort_by_cached_key(|queue| queue.key.serial);
    let mut queues: Vec<ShownQueue> = Vec::with_capacity(captured.len());
    for queue in captured {
        index_of_slot[queue.key.slot as usize] = queues.len();
        let parent = queue.parent.map(|parent| index_of_slot[parent.slot as usize]);
        if let Some(parent) = parent {
            queues[parent].is_leaf = false;
        }
        let depth = parent.map_or(0, |parent| queues[parent].depth + 1);
        queues.push(ShownQueue { queue, parent, depth, is_leaf: true, summed: None });
    }
    Ok(queues)
}

pub(super) fn roll_up(queues: &mut [ShownQueue], names: &Names, now: Time, _charge: &mut Charge) -> Result<()> {
    for shown in queues.iter_mut().filter(|shown| !shown.is_leaf || shown.queue.has_inherited()) {
        shown.summed = Some(Box::new(shown.queue.with_inherited(names, now)));
    }
    // Backwards, a queue's sum is complete before it is added to its parent's.
    for index in (1..queues.len()).rev() {
        let (earlier, later) = queues.split_at_mut(index);
        if let Some(sum) = later[0].parent.and_then(|parent| earlier[parent].summed.as_mut()) {
            sum.absorb(later[0].values(), names, now);
        }
    }
    Ok(())
}

/// Leaves out the queues that are too deep. The others keep their order.
pub(super) fn keep_selected(queues: &mut Vec<ShownQueue>, selection: &Selection) {
    if selection.depth.is_some() {
        let new_indexes = selected_indexes(queues, selection);
        queues.retain(|shown| shown.is_selected(selection));
        queues.iter_mut().for_each(|shown| shown.parent = shown.parent.map(|parent| new_indexes[parent]));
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

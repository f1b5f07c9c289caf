//! What a queue holds and wants of a type, beside its settings.

use super::Source;
use crate::base::error::Result;
use crate::base::number::Fixed;
use crate::model::{Queue, ResourceId, StateId};
use crate::status::survey::Sum;
use serde::Serialize;

#[derive(Serialize)]
pub struct Usage {
    resource: u32,
    held: f64,
    pending: f64,
    guaranteed: Option<f64>,
    fair_share: Option<f64>,
    /// A queue's max, or a top's total.
    limit: Option<f64>,
    /// The most that it could hold.
    capacity: Option<f64>,
}

/// What a top has of a type: its `total`, or else its active nodes' capacity.
fn total(top: &Queue, resource: ResourceId) -> Option<Fixed> {
    let of_nodes = || Some(top.nodes.as_ref()?.resources.get(resource)?.capacity);
    top.own.sets.limit(StateId::TOTAL, resource).or_else(of_nodes)
}

/// Nothing if the cluster has queues outside its partitions.
fn total_of_partitions(source: &Source, resource: ResourceId) -> Option<Fixed> {
    let children = source.survey.queues.iter().filter(|surveyed| surveyed.depth == 1).map(|surveyed| surveyed.queue);
    let totals = children.clone().filter_map(|top| total(top, resource));
    children.clone().all(Queue::is_top).then(|| totals.reduce(|sum, total| sum + total)).flatten()
}

impl Usage {
    fn new(source: &Source, queue: &Queue, resource: ResourceId, sum: Sum) -> Usage {
        let setting = |state| queue.own.sets.limit(state, resource);
        let of_partitions = || queue.parent.is_none().then(|| total_of_partitions(source, resource)).flatten();
        let total = total(source.top_of(queue), resource).or_else(of_partitions);
        Usage {
            resource: source.types.mention(resource),
            held: sum.held.to_f64(),
            pending: sum.pending.to_f64(),
            guaranteed: setting(StateId::GUARANTEED).map(Fixed::to_f64),
            fair_share: setting(StateId::FAIR_SHARE).map(Fixed::to_f64),
            limit: if queue.is_top() { total } else { setting(StateId::MAX) }.map(Fixed::to_f64),
            capacity: setting(StateId::MAX).into_iter().chain(total).min().map(Fixed::to_f64),
        }
    }

    /// For each of the queues, that of each type. The types are in rising order.
    pub fn of_each(source: &Source, indexes: &[usize], types: &[ResourceId]) -> Result<Vec<Vec<Usage>>> {
        source.charge(indexes.len() * types.len() * (size_of::<Usage>() + size_of::<Sum>()))?;
        let mut sorted = indexes.to_vec();
        sorted.sort_unstable();
        let sums = source.survey.sums(&sorted, types);
        let of_one = |&index: &usize| {
            let sums = &sums[sorted.partition_point(|&other| other < index)];
            let queue = source.survey.queues[index].queue;
            types.iter().zip(sums).map(|(&resource, &sum)| Usage::new(source, queue, resource, sum)).collect()
        };
        Ok(indexes.iter().map(of_one).collect())
    }
}

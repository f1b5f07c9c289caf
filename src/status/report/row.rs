//! One queue in a list: its verdict, its cause and its figures.

use super::cause::{Cause, cause, total};
use super::{Source, seconds};
use crate::base::clock::elapsed;
use crate::base::error::Result;
use crate::base::number::Fixed;
use crate::model::{Queue, ResourceId, StateId};
use crate::status::survey::{Condition, Counts, Severity, Sum, Work};
use serde::Serialize;

/// An empty path is the cluster, or the partition's top.
#[derive(Serialize)]
pub struct Address {
    partition: Option<String>,
    path: String,
}

impl Address {
    pub fn of(queue: &Queue) -> Address {
        let partition = queue.partition.as_ref().map(|label| label.value().to_owned());
        Address { partition, path: queue.path().to_owned() }
    }
}

#[derive(Serialize)]
pub struct NamedAddress {
    #[serde(flatten)]
    address: Address,
    /// The last segment of the path.
    name: String,
}

impl NamedAddress {
    pub fn new(source: &Source, index: usize) -> NamedAddress {
        let surveyed = &source.survey.queues[index];
        let path = surveyed.queue.path();
        let parent = surveyed.parent.map_or("", |parent| source.survey.queues[parent].queue.path());
        let start = if parent.is_empty() { 0 } else { parent.len() + source.registry.options.separator.len() };
        NamedAddress { address: Address::of(surveyed.queue), name: path[start..].to_owned() }
    }
}

#[derive(Serialize)]
pub struct Row {
    #[serde(flatten)]
    address: NamedAddress,
    depth: u32,
    children: u32,
    condition: Condition,
    /// How long it has been starved or limited, without a break.
    spell: Option<f64>,
    severity: Severity,
    pub cause: Option<Cause>,
    within: Counts,
    /// Nothing unless a task of the ledger waits.
    oldest_wait: Option<f64>,
    /// Nothing until the host has reported any.
    tasks: Option<Work>,
    apps: Option<Work>,
    pub usage: Vec<Usage>,
}

#[derive(Serialize)]
pub struct Usage {
    resource: u32,
    held: f64,
    pending: f64,
    guaranteed: Option<f64>,
    /// A queue's max, or a top's total.
    limit: Option<f64>,
    /// The most that it could hold.
    capacity: Option<f64>,
}

/// Nothing if the cluster has queues outside its partitions.
fn total_of_partitions(source: &Source, resource: ResourceId) -> Option<Fixed> {
    let children = source.survey.queues.iter().filter(|surveyed| surveyed.depth == 1).map(|surveyed| surveyed.queue);
    let totals = children.clone().filter_map(|top| total(top, resource));
    children.clone().all(Queue::is_top).then(|| totals.reduce(|sum, total| sum + total)).flatten()
}

impl Usage {
    fn new(source: &Source, queue: &Queue, resource: ResourceId, sum: Sum) -> Usage {
        let setting = |state| queue.own.sets.setting(state).get(resource);
        let of_partitions = || queue.parent.is_none().then(|| total_of_partitions(source, resource)).flatten();
        let total = total(source.top_of(queue), resource).or_else(of_partitions);
        Usage {
            resource: source.types.mention(resource),
            held: sum.held.to_f64(),
            pending: sum.pending.to_f64(),
            guaranteed: setting(StateId::GUARANTEED).map(Fixed::to_f64),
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

impl Row {
    /// It has no usage yet.
    pub fn new(source: &Source, index: usize) -> Result<Row> {
        let (surveyed, now) = (&source.survey.queues[index], source.survey.now);
        // Its names are in its address, and perhaps in its cause's.
        source.charge(size_of::<Row>() + 3 * (surveyed.queue.path().len() + surveyed.queue.partition_name().len()))?;
        let has_verdict = surveyed.condition() >= Condition::Limited;
        Ok(Row {
            address: NamedAddress::new(source, index),
            depth: surveyed.depth,
            children: surveyed.children,
            condition: surveyed.condition(),
            spell: has_verdict.then(|| seconds(elapsed(surveyed.queue.verdicts.since, now))),
            severity: surveyed.rank.severity,
            cause: cause(source, index),
            within: surveyed.within,
            oldest_wait: surveyed.oldest_wait(now).map(seconds),
            tasks: source.model.reported.tasks.then_some(surveyed.tasks),
            apps: source.model.reported.apps.then_some(surveyed.apps),
            usage: Vec::new(),
        })
    }

    pub fn of_each(source: &Source, indexes: &[usize]) -> Result<Vec<Row>> {
        indexes.iter().map(|&index| Row::new(source, index)).collect()
    }
}

//! Everything a page shows, at one instant, rolled up. Making one holds no lock beyond the capture.

use crate::base::clock::Time;
use crate::base::error::Result;
use crate::base::health::Health;
use crate::base::label::Label;
use crate::base::limits::Limits;
use crate::base::options::Options;
use crate::instruments::{BuiltIn, Family, FamilyReading, Owner, Reading};
use crate::model::{Names, Queue, Reported, StatusCounts, Values};
use crate::registry::{Captured, Registry};
use std::collections::BTreeMap;
use std::sync::Arc;
use std::time::Duration;

pub struct ShownQueue {
    pub queue: Arc<Queue>,
    /// The parent's place in `Snapshot::queues`. The cluster has none.
    pub parent: Option<usize>,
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
}

pub struct ShownSeries {
    /// A place in `Snapshot::queues`: 0 for the cluster, and in a family without queues.
    pub queue: usize,
    pub labels: Arc<[Label]>,
    pub reading: Reading,
}

pub struct ShownFamily {
    pub family: Arc<Family>,
    /// In order of queue, then of labels.
    pub series: Vec<ShownSeries>,
    unanswered: Vec<Arc<[Label]>>,
}

impl ShownFamily {
    /// Whether a series with these label values is missing because its pull gauge was late or failed.
    pub fn is_unanswered(&self, values: &[&str]) -> bool {
        self.unanswered.iter().any(|labels| labels.iter().map(Label::value).eq(values.iter().copied()))
    }

    /// The reading with these label values, outside any queue.
    pub fn get(&self, values: &[&str]) -> Option<&Reading> {
        let has_values = |series: &&ShownSeries| series.labels.iter().map(Label::value).eq(values.iter().copied());
        self.series.iter().take_while(|series| series.queue == 0).find(has_values).map(|series| &series.reading)
    }
}

pub struct Snapshot {
    pub options: Arc<Options>,
    pub now: Time,
    /// `now`, in nanoseconds since 1970.
    pub wall_time: i64,
    /// Nanoseconds since 1970.
    pub start_time: i64,
    pub names: Arc<Names>,
    /// The cluster, then the queues in the order of their registration.
    pub queues: Vec<ShownQueue>,
    pub statuses: StatusCounts,
    pub reported: Reported,
    /// In the order of their declaration.
    pub families: Vec<ShownFamily>,
    pub health: Arc<Health>,
    pub used: Limits,
}

impl Snapshot {
    /// Runs the pull gauges first, for as long as `pull_timeout` or else the registry's option allows.
    pub fn take(registry: &Registry, pull_timeout: Option<Duration>) -> Result<Snapshot> {
        let options = registry.options.clone();
        let Captured { model, families, used } = registry.capture(pull_timeout.unwrap_or(options.pull_timeout))?;
        let mut queues = arrange(model.queues);
        if options.roll_up {
            roll_up(&mut queues, &model.names, model.now);
        }
        Ok(Snapshot {
            now: model.now,
            wall_time: registry.clock.wall(model.now),
            start_time: registry.start_time,
            names: model.names,
            statuses: model.statuses,
            reported: model.reported,
            families: families.into_iter().map(|family| place(family, &queues, options.roll_up)).collect(),
            health: registry.health.clone(),
            queues,
            options,
            used,
        })
    }

    pub fn cluster(&self) -> &ShownQueue {
        &self.queues[0]
    }

    pub fn built_in(&self, built_in: BuiltIn) -> &ShownFamily {
        &self.families[built_in as usize]
    }
}

fn arrange(mut captured: Vec<Arc<Queue>>) -> Vec<ShownQueue> {
    let slots = captured.last().map_or(0, |queue| queue.key.slot as usize + 1);
    let mut place_of_slot = vec![0; slots];
    captured.sort_by_cached_key(|queue| queue.key.serial);
    let mut queues: Vec<ShownQueue> = Vec::with_capacity(captured.len());
    for queue in captured {
        place_of_slot[queue.key.slot as usize] = queues.len();
        let parent = queue.parent.map(|parent| place_of_slot[parent.slot as usize]);
        if let Some(parent) = parent {
            queues[parent].is_leaf = false;
        }
        queues.push(ShownQueue { queue, parent, is_leaf: true, summed: None });
    }
    queues
}

fn roll_up(queues: &mut [ShownQueue], names: &Names, now: Time) {
    for shown in queues.iter_mut().filter(|shown| !shown.is_leaf || shown.queue.has_inherited()) {
        shown.summed = Some(Box::new(shown.queue.with_inherited(names, now)));
    }
    // Backwards, a queue's sum is complete before it is added to its parent's.
    for place in (1..queues.len()).rev() {
        let (earlier, later) = queues.split_at_mut(place);
        if let Some(sum) = later[0].parent.and_then(|parent| earlier[parent].summed.as_mut()) {
            sum.absorb(later[0].values(), names, now);
        }
    }
}

fn place(
    FamilyReading { family, series, unanswered }: FamilyReading,
    queues: &[ShownQueue],
    roll_up: bool,
) -> ShownFamily {
    let placed = series.into_iter().filter_map(|series| {
        let queue = queues.binary_search_by_key(&series.queue, |shown| shown.queue.key.serial).ok()?;
        Some(ShownSeries { queue, labels: series.labels, reading: series.reading })
    });
    let summed = roll_up && family.declared.owner == Owner::SummedQueue;
    ShownFamily { series: if summed { sum_upward(placed, queues) } else { placed.collect() }, family, unanswered }
}

fn sum_upward(series: impl Iterator<Item = ShownSeries>, queues: &[ShownQueue]) -> Vec<ShownSeries> {
    let mut open: BTreeMap<_, _> = series.map(|series| ((series.queue, series.labels), series.reading)).collect();
    let mut complete = Vec::new();
    while let Some(((queue, labels), reading)) = open.pop_last() {
        if let Some(parent) = queues[queue].parent {
            open.entry((parent, labels.clone()))
                .and_modify(|sum| sum.absorb(&reading))
                .or_insert_with(|| reading.clone());
        }
        complete.push(ShownSeries { queue, labels, reading });
    }
    complete.reverse();
    complete
}

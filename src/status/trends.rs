//! The last hour and day of the worst queues, in a fixed amount of memory.

use super::survey::{OLD_WAIT_NANOS, Sum, Survey, Surveyed, greatest};
use crate::base::clock::{Time, elapsed};
use crate::base::number::{BILLION, Fixed};
use crate::model::{QueueKey, ResourceId};
use std::collections::BTreeMap;
use std::ops::RangeInclusive;

const BUDGET_BYTES: usize = 4 << 20;
/// The map's share of an entry is well under 128 bytes.
pub const MOST_QUEUES: usize = BUDGET_BYTES / (size_of::<Trend>() + 128);
/// A trend follows the first types that its queue uses, among the first that the registry uses.
const TYPES_OF_QUEUE: usize = 6;
const TYPES_OF_REGISTRY: usize = 32;

pub const MINUTE: u64 = 60 * BILLION;
pub const MINUTES_IN_DAY_STEP: u64 = 15;
/// Both ends are included.
const HOUR_POINTS: usize = 61;
const DAY_POINTS: usize = 97;

/// NaN is not known.
#[derive(Clone, Copy)]
pub struct Point {
    pub held: [f32; TYPES_OF_QUEUE],
    pub pending: [f32; TYPES_OF_QUEUE],
    /// Seconds.
    pub oldest_wait: f32,
}

impl Point {
    const UNKNOWN: Point =
        Point { held: [f32::NAN; TYPES_OF_QUEUE], pending: [f32::NAN; TYPES_OF_QUEUE], oldest_wait: f32::NAN };

    fn with_wait(self, nanos: Option<u64>) -> Point {
        Point { oldest_wait: nanos.map_or(f32::NAN, |nanos| (nanos as f64 / BILLION as f64) as f32), ..self }
    }

    fn peak(self, other: Point) -> Point {
        Point {
            held: std::array::from_fn(|index| self.held[index].max(other.held[index])),
            pending: std::array::from_fn(|index| self.pending[index].max(other.pending[index])),
            oldest_wait: self.oldest_wait.max(other.oldest_wait),
        }
    }
}

/// The peak of each of the last `N` steps.
#[derive(Clone)]
pub struct Ring<const N: usize> {
    points: [Point; N],
    pub last_step: u64,
}

impl<const N: usize> Ring<N> {
    const EMPTY: Self = Ring { points: [Point::UNKNOWN; N], last_step: 0 };

    /// Those of the steps that there is room for.
    fn latest(steps: RangeInclusive<u64>) -> RangeInclusive<u64> {
        (*steps.start()).max(steps.end().saturating_sub(N as u64 - 1))..=*steps.end()
    }

    fn record(&mut self, steps: RangeInclusive<u64>, point_of: impl Fn(u64) -> Point) {
        for step in Self::latest(self.last_step + 1..=*steps.end()) {
            self.points[step as usize % N] = Point::UNKNOWN;
        }
        self.last_step = *steps.end();
        for step in Self::latest(steps) {
            let point = &mut self.points[step as usize % N];
            *point = point.peak(point_of(step));
        }
    }

    /// Oldest first.
    pub fn points(&self) -> impl Iterator<Item = &Point> + Clone {
        let (newer, older) = self.points.split_at(self.last_step as usize % N + 1);
        older.iter().chain(newer)
    }
}

#[derive(Clone)]
pub struct Trend {
    /// The type of each index in a point.
    pub types: [Option<ResourceId>; TYPES_OF_QUEUE],
    pub hour: Ring<HOUR_POINTS>,
    pub day: Ring<DAY_POINTS>,
}

impl Trend {
    /// The queue's amounts as a point. Types that it has begun to use get an index.
    fn amounts(&mut self, types: &[ResourceId], sums: &[Sum]) -> Point {
        let mut point = Point::UNKNOWN;
        for (&resource, sum) in types.iter().zip(sums) {
            let is_used = sum.held != Fixed::ZERO || sum.pending != Fixed::ZERO;
            let fits = |taken: &Option<ResourceId>| taken.map_or(is_used, |taken| taken == resource);
            if let Some(index) = self.types.iter().position(fits) {
                self.types[index] = Some(resource);
                point.held[index] = sum.held.to_f64() as f32;
                point.pending[index] = sum.pending.to_f64() as f32;
            }
        }
        // A type that is not in use yet was 0 meanwhile.
        for index in (0..TYPES_OF_QUEUE).filter(|&index| self.types[index].is_none()) {
            point.held[index] = 0.0;
            point.pending[index] = 0.0;
        }
        point
    }
}

/// The queues that are to have a trend, as they are now. Its size does not grow with the registry.
pub struct Sample {
    types: Vec<ResourceId>,
    /// In order of key, each with its sums and the start of its longest wait.
    queues: Vec<(QueueKey, Vec<Sum>, Option<Time>)>,
    has_ledger: bool,
}

impl Sample {
    /// Takes the tops, then the queues with trouble or an old wait in their subtree. Among equals, those that are
    /// `followed` already stay, or a large tree's trends would never grow long.
    pub fn take(survey: &Survey, followed: &[QueueKey], has_ledger: bool) -> Sample {
        let priority = |surveyed: &Surveyed| {
            let has_old_wait = surveyed.oldest_wait(survey.now).is_some_and(|wait| wait >= OLD_WAIT_NANOS);
            let is_followed = followed.binary_search(&surveyed.queue.key).is_ok();
            (surveyed.queue.is_top(), surveyed.worst.severity, has_old_wait, is_followed)
        };
        let priorities: Vec<_> = survey.queues.iter().map(priority).collect();
        let mut chosen =
            greatest(0..priorities.len(), MOST_QUEUES, |index| (priorities[index], survey.queues[index].worst));
        chosen.sort_unstable();
        let types = survey.types_in_use(0..survey.queues.len(), TYPES_OF_REGISTRY);
        let queues = chosen.iter().zip(survey.sums(&chosen, &types)).map(|(&index, sums)| {
            let surveyed = &survey.queues[index];
            (surveyed.queue.key, sums, surveyed.longest_wait.map(|(since, _)| since))
        });
        let mut queues: Vec<_> = queues.collect();
        queues.sort_unstable_by_key(|&(key, ..)| key);
        Sample { queues, types, has_ledger }
    }

    /// What it costs to take it and to record it for so many minutes, where surveying one queue costs about 1.
    pub fn cost(&self, survey: &Survey, minutes: u64) -> usize {
        let points = minutes.min((HOUR_POINTS + DAY_POINTS) as u64) as usize;
        survey.queues.len() * (1 + self.types.len() / 4) + self.queues.len() * (2 + points / 8)
    }
}

#[derive(Default)]
pub struct Trends(BTreeMap<QueueKey, Box<Trend>>);

impl Trends {
    pub fn get(&self, queue: QueueKey) -> Option<Box<Trend>> {
        self.0.get(&queue).cloned()
    }

    /// In order.
    pub fn followed(&self) -> Vec<QueueKey> {
        self.0.keys().copied().collect()
    }

    /// Notes that the queues were as sampled at each of these minutes, which count from `start`.
    pub fn record(&mut self, sample: &Sample, start: Time, first: u64, last: u64) {
        self.0.retain(|key, _| sample.queues.binary_search_by_key(key, |(key, ..)| *key).is_ok());
        for (key, sums, waiting_since) in &sample.queues {
            let empty = || Box::new(Trend { types: Default::default(), hour: Ring::EMPTY, day: Ring::EMPTY });
            let trend = self.0.entry(*key).or_insert_with(empty);
            let amounts = trend.amounts(&sample.types, sums);
            let at = |minute: u64| {
                let time = start.saturating_add_unsigned(minute * MINUTE);
                let wait = waiting_since.map_or(0, |since| elapsed(since.min(time), time));
                amounts.with_wait(sample.has_ledger.then_some(wait))
            };
            trend.hour.record(first..=last, at);
            let steps = first.div_ceil(MINUTES_IN_DAY_STEP)..=last.div_ceil(MINUTES_IN_DAY_STEP);
            trend.day.record(steps, |step| at((step * MINUTES_IN_DAY_STEP).min(last)));
        }
    }
}

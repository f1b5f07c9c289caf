//! The viewed queue, with all that is within it.

use super::address::NamedAddress;
use super::claims::{Claim, claims, user_dimension};
use super::ranking::{self, Ranking};
use super::row::Row;
use super::summary::Summary;
use super::task::Task;
use super::trends::Spans;
use super::usage::Usage;
use super::why::Obstacle;
use super::{Ids, Source, seconds};
use crate::base::distribution::Distribution;
use crate::base::error::Result;
use crate::model::{LedgerValues, QueueKey, ResourceId, Values};
use crate::status::survey::greatest;
use serde::Serialize;
use std::cmp::Reverse;
use std::collections::BTreeMap;

const MOST_TYPES: usize = 32;
const MOST_PREEMPTORS: usize = 8;
const MOST_TASKS: usize = 5;

#[derive(Serialize)]
pub struct Detail {
    row: Row,
    /// The cluster first.
    ancestors: Vec<NamedAddress>,
    starved_seconds: f64,
    limited_seconds: f64,
    scarce: Option<u32>,
    claims: Vec<Claim>,
    /// The dimension whose values are a borrower's users.
    user_dimension: Option<String>,
    /// The most common first.
    obstacles: Vec<Obstacle>,
    causes: Vec<Waiting>,
    waits: Option<Summary>,
    app_waits: Option<Summary>,
    rankings: Vec<Ranking>,
    preempted: u64,
    preemptors: Vec<(String, u64)>,
    preemptor_count: usize,
    lost: Vec<Loss>,
    /// Nothing unless the host allows ids.
    longest_waiting: Option<Vec<Task>>,
    trends: Option<Spans>,
}

#[derive(Serialize)]
struct Waiting {
    name: String,
    tasks: f64,
    seconds: f64,
}

/// In resource-seconds.
#[derive(Serialize)]
struct Loss {
    resource: u32,
    lost: f64,
    used: f64,
}

/// A queue and its descendants, in the survey's order.
struct Subtree<'s, 'a> {
    source: &'s Source<'a>,
    indexes: &'s [usize],
}

impl Detail {
    pub fn new(source: &Source, indexes: &[usize]) -> Result<Detail> {
        let (subtree, index) = (Subtree { source, indexes }, indexes[0]);
        let (survey, model) = (&source.survey, source.model);
        let queue = survey.queues[index].queue;
        let mut row = Row::new(source, index)?;
        let scarce = source.scarce_type(index);
        let types = source.choose_types(scarce.into_iter(), indexes.iter().copied(), MOST_TYPES);
        row.usage = Usage::of_each(source, &[index], &types)?.remove(0);

        let few_types = source.choose_types(scarce.into_iter(), indexes.iter().copied(), ranking::MOST_TYPES);
        let rankings = model.names.dimensions.iter().zip(&model.dimensions).map(|(dimension, (rows, _))| {
            Ranking::new(source, &dimension.name, rows, |key| subtree.has(key), &few_types, scarce)
        });
        let mut ancestors: Vec<_> = survey.ancestors(index).map(|index| NamedAddress::new(source, index)).collect();
        ancestors.reverse();
        let times = model.verdicts.of(queue).times(model.now);
        let trend = source.registry.trend(queue.key);
        let mut reasons: Vec<_> = source.reasons(index).iter().collect();
        reasons.sort_by_key(|reason| Reverse(reason.tasks));
        let preemptors = subtree.preemptors()?;
        Ok(Detail {
            row,
            ancestors,
            starved_seconds: seconds(times.starved),
            limited_seconds: seconds(times.limited),
            scarce: scarce.map(|resource| source.types.mention(resource)),
            claims: claims(source, index)?,
            user_dimension: user_dimension(source).map(|dimension| model.names.dimensions[dimension].name.clone()),
            obstacles: reasons.into_iter().map(|reason| Obstacle::new(source, reason)).collect(),
            causes: subtree.causes(),
            waits: subtree.summary(|ledger| &ledger.waits),
            app_waits: subtree.summary(|ledger| &ledger.app_waits),
            rankings: rankings.collect::<Result<_>>()?,
            preempted: subtree.values().fold(0, |sum, values| sum.saturating_add(values.ledger().preempted)),
            preemptors: preemptors.iter().take(MOST_PREEMPTORS).map(|&(by, tasks)| (by.to_owned(), tasks)).collect(),
            preemptor_count: preemptors.len(),
            lost: few_types.iter().filter_map(|&resource| subtree.loss(resource)).collect(),
            longest_waiting: (source.ids == Ids::Shown).then(|| subtree.longest_waiting()).transpose()?,
            trends: trend.map(|trend| Spans::new(&trend, source.registry.start_time, &source.types)),
        })
    }
}

impl Subtree<'_, '_> {
    fn has(&self, key: QueueKey) -> bool {
        self.source.survey.index_of(key).is_some_and(|index| self.indexes.binary_search(&index).is_ok())
    }

    /// Those of each queue, and of its removed descendants.
    fn values(&self) -> impl Iterator<Item = &Values> {
        let queues = self.indexes.iter().map(|&index| self.source.survey.queues[index].queue);
        queues.flat_map(|queue| [&queue.own].into_iter().chain(queue.inherited.as_deref()))
    }

    /// The most common first.
    fn causes(&self) -> Vec<Waiting> {
        let model = self.source.model;
        let mut sums = BTreeMap::new();
        for (cause, waiting) in self.values().flat_map(|values| values.ledger().causes.iter()) {
            let name = || model.names.cause(cause).label.value().to_owned();
            let sum = sums.entry(cause).or_insert_with(|| Waiting { name: name(), tasks: 0.0, seconds: 0.0 });
            sum.tasks += waiting.amount().to_f64();
            sum.seconds += waiting.integral(model.now).unit_seconds();
        }
        let mut causes: Vec<_> = sums.into_values().filter(|sum| sum.tasks > 0.0 || sum.seconds > 0.0).collect();
        causes.sort_by(|one, other| other.tasks.total_cmp(&one.tasks).then(other.seconds.total_cmp(&one.seconds)));
        causes
    }

    fn summary(&self, histogram: impl Fn(&LedgerValues) -> &Distribution) -> Option<Summary> {
        let mut sum = Distribution::default();
        self.values().for_each(|values| sum.absorb(histogram(values.ledger())));
        Summary::of(&sum, &self.source.model.layout)
    }

    /// Those that preempted most are first.
    fn preemptors(&self) -> Result<Vec<(&str, u64)>> {
        let mut sums = BTreeMap::<&str, u64>::new();
        for pair in self.source.model.pairs.iter().filter(|pair| pair.values > 0 && self.has(pair.queue)) {
            self.source.charge(3 * size_of::<(&str, u64)>())?;
            let sum = sums.entry(pair.label.value()).or_default();
            *sum = sum.saturating_add(pair.values);
        }
        let mut sums: Vec<_> = sums.into_iter().collect();
        sums.sort_by_key(|&(_, tasks)| Reverse(tasks));
        Ok(sums)
    }

    fn loss(&self, resource: ResourceId) -> Option<Loss> {
        let lost = self.values().filter_map(|values| values.ledger().lost.get(resource));
        let lost: f64 = lost.map(|lost| lost.unit_seconds()).sum();
        let held = self.values().filter_map(|values| values.held.get(resource));
        let used = held.map(|held| held.integral(self.source.model.now).unit_seconds());
        (lost > 0.0).then(|| Loss { resource: self.source.types.mention(resource), lost, used: used.sum() })
    }

    /// They can only be in the queues whose own oldest wait is among the longest.
    fn longest_waiting(&self) -> Result<Vec<Task>> {
        let survey = &self.source.survey;
        let since = |index: usize| survey.queues[index].queue.own.ledger().waiting_since;
        let waiting = self.indexes.iter().copied().filter(|&index| since(index).is_some());
        let queues = greatest(waiting, MOST_TASKS, |index| Reverse(since(index)));
        let keys: Vec<_> = queues.into_iter().map(|index| survey.queues[index].queue.key).collect();
        let tasks = self.source.registry.read_tasks(|model, now| Ok(model.longest_waiting(&keys, MOST_TASKS, now)))?;
        Ok(tasks.into_iter().map(|task| Task::new(self.source, task)).collect())
    }
}

//! What the status page shows. The rule in `judge` has made every judgement, and the page only draws and words it.
//!
//! A browser asks for a report every few seconds, so its size does not grow with the registry, and it is made
//! without a roll-up, the host's own families or the pull gauges.

mod address;
mod claims;
mod detail;
mod listing;
mod overview;
mod pool;
mod ranking;
mod row;
mod scheduler;
mod summary;
mod task;
mod trends;
mod types;
mod usage;
mod why;

use crate::base::budget::Charge;
use crate::base::clock::elapsed;
use crate::base::error::Result;
use crate::base::number::Number;
use crate::judge::{self, Promise, Reason};
use crate::model::{Capture, Queue, ResourceId};
use crate::registry::Registry;
use crate::status::survey::{Condition, Survey};
use detail::Detail;
use listing::Listing;
use overview::{Overview, Worst};
use pool::Pool;
use row::Row;
use serde::Serialize;
use std::cell::RefCell;
use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet};
use task::Task;
use usage::Usage;

/// The resource types that a row of the table has room for.
const TYPES_IN_ROW: usize = 6;
/// About what the examples of one queue's obstacles take.
const REASONS_BYTES: usize = 2048;
const MOST_POOLS: usize = 32;
/// A search looks at so many tasks, and shows so many of them.
const MOST_FOUND_TASKS: usize = 1000;
const MOST_SHOWN_TASKS: usize = 20;

pub enum Subject {
    /// Both are empty for the cluster.
    Queue {
        partition: String,
        path: String,
    },
    /// Part of a queue's path, or a task's id, application or name.
    Search(String),
    AllIn(Condition),
}

/// Whether the report has tasks' ids, names and notes.
#[derive(Clone, Copy, PartialEq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Ids {
    Shown,
    /// The host does not allow them.
    Off,
    /// The request may be a stranger's.
    Hidden,
}

#[derive(Serialize)]
pub struct Status {
    /// Seconds since 1970.
    time: f64,
    uptime: f64,
    labels: BTreeMap<String, String>,
    endpoints: Vec<&'static str>,
    /// Why the host has lost sight of the scheduler.
    stale: Option<String>,
    has_ledger: bool,
    ids: Ids,
    types: BTreeMap<u32, types::Type>,
    overview: Overview,
    /// How many queues match, or lie within the viewed one.
    found: usize,
    /// Whether more rows would list more.
    cut_short: bool,
    rows: Vec<Row>,
    /// Nothing unless the subject is one queue. `rows` then has those that it might be.
    detail: Option<Detail>,
    tasks: Vec<Task>,
    task_count: usize,
    pools: Vec<Pool>,
    scheduler: scheduler::Scheduler,
    /// Nothing if history is off.
    history: Option<Vec<trends::Running>>,
    #[serde(skip)]
    _charge: Charge,
}

/// What the parts of a report are made from.
struct Source<'a> {
    registry: &'a Registry,
    model: &'a Capture,
    survey: Survey<'a>,
    /// By index in the survey, for the queues that the report names.
    reasons: BTreeMap<usize, Vec<Reason>>,
    ids: Ids,
    types: types::Types,
    charge: RefCell<Charge>,
}

fn seconds(nanos: impl Into<i128>) -> f64 {
    Number::seconds(nanos).to_f64()
}

impl<'a> Source<'a> {
    fn charge(&self, bytes: usize) -> Result<()> {
        self.charge.borrow_mut().grow(bytes, "the status report")
    }

    fn queue(&self, slot: u32) -> &'a Queue {
        self.model.queues.get(slot).expect("the queue is of this capture")
    }

    fn top_of(&self, queue: &Queue) -> &'a Queue {
        self.queue(queue.top)
    }

    /// The most relevant first.
    fn reasons(&self, index: usize) -> &[Reason] {
        self.reasons.get(&index).map_or(&[], Vec::as_slice)
    }

    /// The type that holds a queue back: one that it is short of, or else one that stands in its work's way.
    fn scarce_type(&self, index: usize) -> Option<ResourceId> {
        let queue = self.survey.queues[index].queue;
        let short =
            || Promise::ALL.into_iter().flat_map(|promise| claims::shortfalls(self.model.verdicts.of(queue), promise));
        let in_the_way = self.reasons(index).iter().find_map(|reason| reason.finding.resource);
        let is_short_of_it = short().any(|(resource, _)| Some(resource) == in_the_way);
        short().next().filter(|_| !is_short_of_it).map(|(resource, _)| resource).or(in_the_way)
    }

    /// The scarce types, and then the first that these queues use. They are in the order of their registration,
    /// so that no column moves when a verdict changes.
    fn choose_types(
        &self,
        scarce: impl Iterator<Item = ResourceId>,
        indexes: impl Iterator<Item = usize>,
        most: usize,
    ) -> Vec<ResourceId> {
        let mut chosen = BTreeSet::new();
        for resource in scarce.chain(self.survey.types_in_use(indexes, most)) {
            if chosen.len() < most {
                chosen.insert(resource);
            }
        }
        chosen.into_iter().collect()
    }

    /// Those that the subtree's work can run on.
    fn pools(&self, subtree: &[usize]) -> Vec<Pool> {
        let scarce = subtree.first().and_then(|&index| self.scarce_type(index));
        let queues = subtree.iter().map(|&index| self.survey.queues[index].queue);
        let mut partitions = queues.clone().skip(1).filter(|queue| queue.is_top()).peekable();
        // Where all else is in partitions, the cluster's total only repeats theirs, and knows nothing of their nodes.
        let is_in_use = |top: &&Queue| {
            top.nodes.as_ref().is_some_and(|totals| totals.has_nodes())
                || top.own.ledger().waiting_since.is_some()
                || queues.clone().any(|queue| !queue.is_top() && queue.top == top.key.slot)
        };
        let first = queues.clone().next().map(|queue| self.top_of(queue));
        let tops = first.filter(|top| partitions.peek().is_none() || is_in_use(top)).into_iter().chain(partitions);
        tops.filter_map(|top| Pool::new(self, top, scarce)).take(MOST_POOLS).collect()
    }

    /// The longest-waiting of those that a search finds, and how many it finds.
    fn tasks(&self, subject: &Subject) -> Result<(Vec<Task>, usize)> {
        let (Subject::Search(text), Ids::Shown) = (subject, self.ids) else { return Ok((Vec::new(), 0)) };
        let mut found = 0;
        let tasks = self.registry.read_tasks(|model, now| {
            let mut tasks = model.find_tasks(text.as_bytes(), MOST_FOUND_TASKS, now);
            found = tasks.len();
            tasks.sort_by_key(|task| Reverse((task.id == text.as_bytes(), task.cause.and(task.wait))));
            tasks.truncate(MOST_SHOWN_TASKS);
            Ok(tasks)
        })?;
        Ok((tasks.into_iter().map(|task| Task::new(self, task)).collect(), found))
    }
}

/// The queues to list and, if the subject is one queue, its subtree.
fn select(survey: &Survey, subject: &Subject, separator: &str, rows: usize) -> (Listing, Vec<usize>) {
    let (partition, path) = match subject {
        Subject::Search(text) => return (Listing::matching(survey, text, separator, rows), Vec::new()),
        Subject::AllIn(condition) => return (Listing::in_condition(survey, *condition, rows), Vec::new()),
        Subject::Queue { partition, path } => (partition, path),
    };
    let mut queues = survey.queues.iter().map(|surveyed| surveyed.queue);
    let viewed = match queues.position(|queue| queue.path() == path && queue.partition_name() == partition) {
        Some(index) => index,
        // A link may leave the partition out.
        None => match Listing::namesakes(survey, path, rows) {
            Listing { found: 1, queues, .. } if partition.is_empty() && rows > 0 => queues[0],
            namesakes => return (namesakes, Vec::new()),
        },
    };
    let subtree = survey.subtree(viewed);
    (Listing::tree(survey, &subtree, rows), subtree)
}

impl Status {
    pub fn new(
        registry: &Registry,
        subject: &Subject,
        rows: usize,
        ids: Ids,
        endpoints: Vec<&'static str>,
    ) -> Result<Status> {
        registry.sample_trends();
        let (options, model) = (&registry.options, registry.capture_model()?);
        let mut survey_charge = registry.budget.open();
        let survey = Survey::new(&model, options.roll_up, &mut survey_charge)?;
        let (listing, subtree) = select(&survey, subject, &options.separator, rows);
        let worst = Worst::of(&survey);

        let waits = |&index: &usize| survey.queues[index].condition() >= Condition::Waiting;
        let named = listing.queues.iter().copied().chain(worst.all()).filter(waits);
        let named: BTreeSet<_> = named.chain(subtree.first().copied()).collect();
        survey_charge.grow(named.len() * REASONS_BYTES, "the reasons why work waits")?;
        let keys: Vec<_> = named.iter().map(|&index| survey.queues[index].queue.key).collect();
        let source = Source {
            registry,
            model: &model,
            reasons: named.into_iter().zip(judge::reasons(&survey.judge, &keys)).collect(),
            survey,
            ids,
            types: types::Types::default(),
            charge: RefCell::new(registry.budget.open()),
        };

        let scarce = worst.all().filter_map(|index| source.scarce_type(index));
        let columns = source.choose_types(scarce, 0..source.survey.queues.len(), TYPES_IN_ROW);
        let mut rows = Row::of_each(&source, &listing.queues)?;
        for (row, usage) in rows.iter_mut().zip(Usage::of_each(&source, &listing.queues, &columns)?) {
            row.usage = usage;
        }
        let overview = Overview::new(&source, &worst)?;
        let detail = (!subtree.is_empty()).then(|| Detail::new(&source, &subtree)).transpose()?;
        let ((tasks, task_count), pools) = (source.tasks(subject)?, source.pools(&subtree));
        source.survey.judge.check()?;
        // A task is read after the capture, and may have a type that is newer.
        let names = registry.model()?.names().clone();
        let labels = options.constant_labels.iter();
        Ok(Status {
            time: seconds(registry.clock.wall(model.now.real)),
            uptime: seconds(elapsed(registry.started, model.now.real)),
            labels: labels.map(|label| (label.name().to_owned(), label.value().to_owned())).collect(),
            endpoints,
            stale: model.stale.as_deref().map(str::to_owned),
            has_ledger: model.reported.ledger_tasks,
            ids,
            types: source.types.describe(&names),
            overview,
            found: listing.found,
            cut_short: listing.cut_short,
            rows,
            detail,
            tasks,
            task_count,
            pools,
            scheduler: scheduler::Scheduler::new(&source)?,
            history: registry.thinned_history(trends::CHART_POINTS).ok().map(|records| trends::running(&records)),
            _charge: source.charge.into_inner(),
        })
    }
}

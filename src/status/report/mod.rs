//! What the status page shows. Every judgement is made here, so that the page only draws and words it.
//!
//! A browser asks for a report every few seconds, so its size does not grow with the registry, and it is made
//! without a roll-up, the host's own families or the pull gauges.

mod cause;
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

use crate::base::budget::Charge;
use crate::base::clock::elapsed;
use crate::base::error::Result;
use crate::base::number::Number;
use crate::model::{Capture, Queue, ResourceId};
use crate::registry::Registry;
use crate::status::survey::{Condition, Survey};
use detail::Detail;
use listing::Listing;
use overview::Overview;
use pool::Pool;
use row::{Row, Usage};
use serde::Serialize;
use std::cell::RefCell;
use std::collections::{BTreeMap, BTreeSet};
use task::Task;

/// The resource types that a row of the table has room for.
const TYPES_IN_ROW: usize = 6;
const MOST_POOLS: usize = 32;

pub enum Subject {
    /// Both are empty for the cluster.
    Queue {
        partition: String,
        path: String,
    },
    /// Part of a queue's path, or a task's id.
    Search(String),
    AllIn(Condition),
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
    shows_ids: bool,
    types: BTreeMap<u32, types::Type>,
    overview: Overview,
    /// How many queues match, or lie within the viewed one.
    found: usize,
    /// Whether more rows would list more.
    cut_short: bool,
    rows: Vec<Row>,
    /// Nothing unless the subject is a queue that exists.
    detail: Option<Detail>,
    task: Option<Task>,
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
    shows_ids: bool,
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

    fn top_of(&self, queue: &Queue) -> &'a Queue {
        self.model.queues.get(queue.top).expect("a top outlasts its queues")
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

    /// Empty if there is no such queue.
    fn subtree(&self, partition: &str, path: &str) -> Vec<usize> {
        let mut queues = self.survey.queues.iter().map(|surveyed| surveyed.queue);
        let found = queues.position(|queue| queue.path() == path && queue.partition_name() == partition);
        found.map(|index| self.survey.subtree(index)).unwrap_or_default()
    }

    /// Those that the subtree's work can run on.
    fn pools(&self, subtree: &[usize]) -> Vec<Pool> {
        let mut queues = subtree.iter().map(|&index| self.survey.queues[index].queue);
        let first = queues.next().map(|queue| self.top_of(queue));
        let tops = first.into_iter().chain(queues.filter(|queue| queue.is_top()));
        tops.filter_map(|top| Pool::new(self, top)).take(MOST_POOLS).collect()
    }

    fn task(&self, subject: &Subject) -> Option<Task> {
        let Subject::Search(id) = subject else { return None };
        let task = self.registry.change(|model, now| model.read_task(id.as_bytes(), now)).ok()?;
        Some(Task::new(self, task))
    }
}

impl Status {
    pub fn new(
        registry: &Registry,
        subject: &Subject,
        rows: usize,
        hides_ids: bool,
        endpoints: Vec<&'static str>,
    ) -> Result<Status> {
        registry.sample_trends();
        let (options, model) = (&registry.options, registry.capture_model()?);
        let mut survey_charge = registry.budget.open();
        let survey = Survey::new(&model, options.roll_up, &mut survey_charge)?;
        let charge = RefCell::new(registry.budget.open());
        let shows_ids = options.show_task_ids && !hides_ids;
        let source = Source { registry, model: &model, survey, shows_ids, types: types::Types::default(), charge };
        let survey = &source.survey;

        let mut subtree = Vec::new();
        let listing = match subject {
            Subject::Search(text) => Listing::matching(survey, text, &options.separator, rows),
            Subject::AllIn(condition) => Listing::in_condition(survey, *condition, rows),
            Subject::Queue { partition, path } => {
                subtree = source.subtree(partition, path);
                Listing::tree(survey, &subtree, rows)
            }
        };
        let overview = Overview::new(&source)?;
        let columns = source.choose_types(overview.scarce_types(), 0..survey.queues.len(), TYPES_IN_ROW);
        let mut rows = Row::of_each(&source, &listing.queues)?;
        for (row, usage) in rows.iter_mut().zip(Usage::of_each(&source, &listing.queues, &columns)?) {
            row.usage = usage;
        }
        let detail = (!subtree.is_empty()).then(|| Detail::new(&source, &subtree)).transpose()?;
        let task = shows_ids.then(|| source.task(subject)).flatten();
        let pools = source.pools(&subtree);
        // A cause or a task is read after the capture, and may have a type that is newer.
        let names = registry.model()?.names().clone();
        let labels = options.constant_labels.iter();
        Ok(Status {
            time: seconds(registry.clock.wall(model.now.real)),
            uptime: seconds(elapsed(registry.started, model.now.real)),
            labels: labels.map(|label| (label.name().to_owned(), label.value().to_owned())).collect(),
            endpoints,
            stale: model.stale.as_deref().map(str::to_owned),
            has_ledger: model.reported.ledger_tasks,
            shows_ids,
            types: source.types.describe(&names),
            overview,
            found: listing.found,
            cut_short: listing.cut_short,
            rows,
            detail,
            task,
            pools,
            scheduler: scheduler::Scheduler::new(registry)?,
            history: registry.thinned_history(trends::CHART_POINTS).ok().map(|records| trends::running(&records)),
            _charge: source.charge.into_inner(),
        })
    }
}

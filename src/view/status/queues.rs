//! The worst queues, as a tree.

use super::judgement::{Condition, Judgement, LONG_WAIT_NANOS, ceiling, in_phase, judge};
use super::seconds;
use crate::base::number::Fixed;
use crate::model::{Phase, ResourceId, StateId, StateKind};
use crate::snapshot::Snapshot;
use serde::Serialize;
use std::cmp::Reverse;
use std::collections::BTreeMap;

/// The resource types that a report has room for.
const MOST_TYPES: usize = 16;

pub struct Selection {
    /// Keeps the queues whose path has this in it, in any case, and their ancestors.
    pub find: String,
    /// How many queues to list.
    pub rows: usize,
}

#[derive(Serialize)]
pub struct Tree {
    /// All of the registry's, without the cluster.
    queues: usize,
    /// Those that the search keeps.
    found: usize,
    /// Over the whole registry, whatever was searched for.
    stuck: Stuck,
    worst: Worst,
    /// Without any, that no queue is starved or at its limit says nothing.
    has_guarantees: bool,
    has_limits: bool,
    /// The types of each row's `usage`. Those that hold a queue back come first.
    resources: Vec<String>,
    /// The cluster, then each queue before its children, the worst branch first.
    rows: Vec<Row>,
}

#[derive(Clone, Copy, Default, Serialize)]
struct Stuck {
    starved: usize,
    at_limit: usize,
    waiting: usize,
}

impl Stuck {
    fn add(&mut self, below: Stuck, condition: Condition) {
        self.starved += below.starved + usize::from(condition == Condition::Starved);
        self.at_limit += below.at_limit + usize::from(condition == Condition::AtLimit);
        self.waiting += below.waiting + usize::from(condition == Condition::Waiting);
    }
}

#[derive(Serialize)]
struct Worst {
    starved: Option<Row>,
    at_limit: Option<Row>,
    oldest_wait: Option<Row>,
}

#[derive(Serialize)]
struct Row {
    /// Empty for the cluster.
    path: String,
    /// The last segment of the path.
    name: String,
    depth: usize,
    condition: Condition,
    starved_for: Option<f64>,
    short_of: Option<String>,
    full: Option<Full>,
    /// Its descendants.
    below: Stuck,
    /// Nothing unless a task of the ledger waits.
    oldest_wait: Option<f64>,
    long_wait: bool,
    running_tasks: i64,
    waiting_tasks: i64,
    running_apps: i64,
    waiting_apps: i64,
    usage: Vec<Usage>,
}

#[derive(Serialize)]
struct Full {
    path: String,
    resource: String,
}

#[derive(Serialize)]
struct Usage {
    allocated: f64,
    pending: f64,
    guaranteed: Option<f64>,
    limit: Option<f64>,
}

/// The greater, the worse: the starved by how long, then whatever waits by how long, then the busy by how busy.
type Rank = (Condition, u64, Condition);

/// Every queue's judgement, by its place in the snapshot.
struct Survey<'a> {
    snapshot: &'a Snapshot,
    judgements: Vec<Judgement>,
    below: Vec<Stuck>,
}

impl Tree {
    pub fn new(snapshot: &Snapshot, selection: &Selection) -> Tree {
        let survey = Survey::new(snapshot);
        let mut chosen = survey.worst_first(&selection.find);
        let found = chosen.len();
        chosen.truncate(selection.rows);
        let types = survey.types(&chosen);
        let worst = |place: Option<usize>| place.map(|place| survey.row(place, &[]));
        let any_has = |state| snapshot.queues.iter().any(|shown| shown.queue.own.sets.in_force(state).next().is_some());
        let mut stuck = Stuck::default();
        stuck.add(survey.below[0], survey.judgements[0].condition);
        Tree {
            queues: snapshot.queues.len() - 1,
            found,
            stuck,
            has_guarantees: any_has(StateId::GUARANTEED),
            has_limits: any_has(StateId::MAX),
            worst: Worst {
                starved: worst(survey.worst_in(Condition::Starved)),
                at_limit: worst(survey.worst_in(Condition::AtLimit)),
                oldest_wait: worst(survey.longest_waiting()),
            },
            resources: types.iter().map(|&id| survey.type_name(id)).collect(),
            rows: survey.in_tree_order(&chosen).into_iter().map(|place| survey.row(place, &types)).collect(),
        }
    }
}

impl<'a> Survey<'a> {
    fn new(snapshot: &'a Snapshot) -> Survey<'a> {
        let judgements = (0..snapshot.queues.len()).map(|place| judge(snapshot, place)).collect();
        let mut survey = Survey { snapshot, judgements, below: vec![Stuck::default(); snapshot.queues.len()] };
        for (place, parent) in survey.upward() {
            let below = survey.below[place];
            survey.below[parent].add(below, survey.judgements[place].condition);
        }
        survey
    }

    /// Each queue with its parent, and after all its descendants.
    fn upward(&self) -> impl Iterator<Item = (usize, usize)> + use<'a> {
        self.snapshot.queues.iter().enumerate().rev().filter_map(|(place, shown)| Some((place, shown.parent?)))
    }

    fn own_wait(&self, place: usize) -> u64 {
        self.snapshot.queues[place].queue.own.oldest_wait_nanos(self.snapshot.now)
    }

    fn rank(&self, place: usize) -> Rank {
        let Judgement { condition, starved_nanos, .. } = self.judgements[place];
        let (tier, degree) = match condition {
            Condition::Starved => (condition, starved_nanos.unwrap_or(0)),
            Condition::AtLimit | Condition::Waiting => (Condition::Waiting, self.own_wait(place)),
            Condition::Busy | Condition::Idle => {
                (condition, self.snapshot.queues[place].values().containers().try_into().unwrap_or(0))
            }
        };
        (tier, degree, condition)
    }

    fn worst_in(&self, condition: Condition) -> Option<usize> {
        let places = (0..self.judgements.len()).filter(|&place| self.judgements[place].condition == condition);
        places.min_by_key(|&place| Reverse(self.rank(place)))
    }

    fn longest_waiting(&self) -> Option<usize> {
        let places = (0..self.judgements.len()).filter(|&place| self.own_wait(place) > 0);
        places.min_by_key(|&place| Reverse(self.own_wait(place)))
    }

    /// A queue ranks as the worst of its subtree, so any start of this list has the ancestors of all in it.
    fn worst_first(&self, find: &str) -> Vec<usize> {
        let find = find.to_lowercase();
        let matches = |place: usize| find.is_empty() || self.path(place).to_lowercase().contains(&find);
        let mut ranks: Vec<_> =
            (0..self.judgements.len()).map(|place| matches(place).then(|| self.rank(place))).collect();
        for (place, parent) in self.upward() {
            ranks[parent] = ranks[parent].max(ranks[place]);
        }
        let mut places: Vec<_> = (1..ranks.len()).filter(|&place| ranks[place].is_some()).collect();
        places.sort_by_key(|&place| Reverse(ranks[place]));
        places
    }

    fn in_tree_order(&self, chosen: &[usize]) -> Vec<usize> {
        let mut children = vec![Vec::new(); self.judgements.len()];
        for &place in chosen {
            children[self.snapshot.queues[place].parent.unwrap_or(0)].push(place);
        }
        let (mut ordered, mut next) = (Vec::new(), vec![0]);
        while let Some(place) = next.pop() {
            ordered.push(place);
            next.extend(children[place].iter().rev());
        }
        ordered
    }

    /// The types that the cluster and these queues have any amount of.
    fn types(&self, chosen: &[usize]) -> Vec<ResourceId> {
        // For each type in use, whether it is harmless, which sorts it last.
        let mut harmless = BTreeMap::new();
        for &place in [0].iter().chain(chosen) {
            let entries = self.snapshot.queues[place].values().sets.entries().iter();
            for entry in entries.filter(|entry| entry.amount() != Fixed::ZERO) {
                harmless.entry(entry.resource()).or_insert(true);
            }
            let Judgement { short_of, full, .. } = self.judgements[place];
            harmless.extend(short_of.into_iter().chain(full.map(|(_, id)| id)).map(|id| (id, false)));
        }
        let mut types: Vec<_> = harmless.keys().copied().collect();
        types.sort_by_key(|id| harmless[id]);
        types.truncate(MOST_TYPES);
        types
    }

    fn path(&self, place: usize) -> &str {
        self.snapshot.queues[place].queue.path()
    }

    fn type_name(&self, id: ResourceId) -> String {
        self.snapshot.names.resource(id).value().to_owned()
    }

    fn row(&self, place: usize, types: &[ResourceId]) -> Row {
        let (snapshot, shown) = (self.snapshot, &self.snapshot.queues[place]);
        let Judgement { condition, starved_nanos, short_of, full } = self.judgements[place];
        let (path, values) = (self.path(place), shown.values());
        let in_parent = shown
            .parent
            .filter(|&parent| parent > 0)
            .and_then(|parent| path.strip_prefix(self.path(parent))?.strip_prefix(&snapshot.options.separator));
        let setting = |state, id| {
            values.sets.in_force(state).find(|entry| entry.resource() == id).map(|entry| entry.amount().to_f64())
        };
        let usage = types.iter().map(|&id| Usage {
            allocated: values.sets.amount(StateId::ALLOCATED, id).to_f64(),
            pending: values.sets.amount(StateId::PENDING, id).to_f64(),
            guaranteed: setting(StateId::GUARANTEED, id),
            limit: setting(ceiling(shown), id),
        });
        Row {
            path: path.to_owned(),
            name: in_parent.unwrap_or(path).to_owned(),
            depth: std::iter::successors(shown.parent, |&parent| snapshot.queues[parent].parent).count(),
            condition,
            starved_for: starved_nanos.map(seconds),
            short_of: short_of.map(|id| self.type_name(id)),
            full: full.map(|(holder, id)| Full { path: self.path(holder).to_owned(), resource: self.type_name(id) }),
            below: self.below[place],
            oldest_wait: Some(values.oldest_wait_nanos(snapshot.now)).filter(|&nanos| nanos > 0).map(seconds),
            long_wait: self.own_wait(place) > LONG_WAIT_NANOS,
            running_tasks: in_phase(snapshot, values, StateKind::Task, Phase::Holding),
            waiting_tasks: in_phase(snapshot, values, StateKind::Task, Phase::Waiting),
            running_apps: in_phase(snapshot, values, StateKind::App, Phase::Holding),
            waiting_apps: in_phase(snapshot, values, StateKind::App, Phase::Waiting),
            usage: usage.collect(),
        }
    }
}

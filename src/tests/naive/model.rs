//! The rules, the slow way: gauges are found by scanning, and counters are written to every ancestor.

use super::event::{Event, Name, Node, Set, TOPS, TYPES, UNLIMITED, USAGE};
use super::ledger::{Live, Row};
use crate::model::{Phase, ResetOptions, SetChange, StateKind};
use std::collections::{BTreeMap, BTreeSet};

pub fn noun(kind: StateKind) -> Name {
    if kind == StateKind::App { "apps" } else { "tasks" }
}

pub fn parent(path: Name) -> Option<Name> {
    match (path.rsplit_once('.'), path.split_once('/')) {
        (Some((parent, _)), _) => Some(parent),
        (_, Some((partition, rest))) if !rest.is_empty() => Some(&path[..=partition.len()]),
        _ => (!path.is_empty()).then_some(""),
    }
}

pub fn is_within(path: Name, ancestor: &str) -> bool {
    let is_whole =
        |rest: &str| rest.is_empty() || rest.starts_with('.') || ancestor.is_empty() || ancestor.ends_with('/');
    path.strip_prefix(ancestor).is_some_and(is_whole)
}

/// By family and further labels.
pub type Counters = BTreeMap<(String, String), f64>;

pub fn raise(counters: &mut Counters, family: &str, labels: &str, more: f64) {
    *counters.entry((family.to_owned(), labels.to_owned())).or_default() += more;
}

#[derive(Default)]
pub struct Queue {
    pub sets: BTreeMap<Name, Set>,
    /// Each state and type that has ever been given an amount.
    pub seen: BTreeSet<(Name, Name)>,
    pub counts: BTreeMap<(Name, Name), i64>,
    /// Direct allocations less direct releases.
    pub containers: i64,
    /// As shown, with roll-up if it is on.
    pub counters: Counters,
    pub verdict_times: Counters,
    /// By preemptor: the count, when it last rose, and how many had risen before.
    pub pairs: BTreeMap<Name, (f64, i64, usize)>,
}

#[derive(Default)]
pub struct Naive {
    pub roll_up: bool,
    pub ignored: Option<Name>,
    pub bounds: Vec<u64>,
    pub max_pairs: usize,
    pub now: i64,
    pub stands_by: bool,
    pub queues: BTreeMap<Name, Queue>,
    pub live: BTreeMap<(Name, Name), Live>,
    /// For each dimension, in the order that they were made.
    pub rows: [Vec<Row>; 2],
    /// Each with the marks that had been taken at its last report.
    pub nodes: BTreeMap<Name, (Node, usize)>,
    pub shapes: BTreeSet<Name>,
    pub marks: usize,
    pub mark_times: Vec<i64>,
    /// Of each id that has ended, as `Live::outdates`.
    pub ended: BTreeMap<(Name, Name), usize>,
    pub adjusted: usize,
    pub pair_rises: usize,
    pub swept: i64,
    pub last_sweep: Option<i64>,
    pub statuses: BTreeMap<Name, f64>,
}

impl Naive {
    pub fn queue(&mut self, path: Name) -> &mut Queue {
        for ancestor in std::iter::successors(Some(path), |path| parent(path)) {
            self.queues.entry(ancestor).or_default();
        }
        self.queues.get_mut(path).unwrap()
    }

    pub fn paths(&self) -> Vec<Name> {
        self.queues.keys().copied().collect()
    }

    pub fn children(&self, path: Name) -> Vec<Name> {
        self.paths().into_iter().filter(|child| parent(child) == Some(path)).collect()
    }

    pub fn shows(&self, shown: &str, path: Name) -> bool {
        if self.roll_up { is_within(path, shown) } else { path == shown }
    }

    pub fn count(&mut self, path: Name, family: &str, labels: &str, more: f64) {
        self.queue(path);
        for shown in self.paths().into_iter().filter(|shown| self.shows(shown, path)).collect::<Vec<_>>() {
            raise(&mut self.queues.get_mut(shown).unwrap().counters, family, labels, more);
        }
    }

    pub fn tasks(&self) -> impl Iterator<Item = &Live> {
        self.live.values().filter(|live| live.kind == StateKind::Task)
    }

    pub fn direct(&self, path: Name, state: Name, resource: Name) -> Option<i64> {
        self.queues[path].sets.get(state)?.get(resource).copied()
    }

    pub fn own_amount(&self, path: Name, state: Name, resource: Name) -> i64 {
        let tasks = self.tasks().filter(|task| task.path == path && task.counted_as() == Some(state));
        self.direct(path, state, resource).unwrap_or(0) + tasks.map(|task| task.total(resource)).sum::<i64>()
    }

    pub fn own_held(&self, path: Name, resource: Name) -> i64 {
        let tasks = self.tasks().filter(|task| task.path == path && task.is_held());
        self.direct(path, "allocated", resource).unwrap_or(0) + tasks.map(|task| task.total(resource)).sum::<i64>()
    }

    fn advance(&mut self, nanos: i64) {
        let seconds = if self.stands_by { 0.0 } else { nanos as f64 / 1e9 };
        let all_work = self.all_work();
        for work in &all_work {
            let labels = format!("obstacle=\"{}\"", self.obstacle(work).0);
            self.count(work.path, "obstacle_seconds_total", &labels, work.tasks as f64 * seconds);
        }
        for path in self.paths() {
            for resource in TYPES {
                let held = self.own_held(path, resource).max(0) as f64 / 1000.0;
                self.count(path, "resource_seconds_total", &format!("resource=\"{resource}\""), held * seconds);
            }
            for verdict in self.verdicts(path, &all_work) {
                raise(&mut self.queue(path).verdict_times, &format!("{verdict}_seconds_total"), "", seconds);
            }
        }
        self.advance_ledger(nanos, seconds);
        self.now += nanos;
    }

    fn change_set(&mut self, path: Name, state: Name, how: SetChange, amounts: &Set) {
        let queue = self.queue(path);
        let set = queue.sets.entry(state).or_default();
        if how == SetChange::Replace {
            set.clear();
        }
        for (resource, &amount) in amounts {
            let kept = set.entry(resource).or_default();
            let base = if how == SetChange::Add { *kept } else { 0 };
            *kept = if [base, amount].contains(&UNLIMITED) { UNLIMITED } else { base + amount };
            queue.seen.insert((state, resource));
        }
    }

    fn remove(&mut self, top: Name) {
        for path in self.paths().into_iter().filter(|path| is_within(path, top)) {
            let holding = self.tasks().filter(|task| task.path == path && task.phase() == Phase::Holding);
            let releases = holding.map(|task| task.count).sum::<i64>() + self.queues[path].containers.max(0);
            self.count(path, "releases_total", "", releases as f64);
        }
        let ended = self.live.iter().filter(|(_, live)| is_within(live.path, top));
        self.ended.extend(ended.map(|(id, _)| (*id, self.marks + 1)));
        self.live.retain(|_, live| !is_within(live.path, top));
        self.nodes.retain(|_, (node, _)| !is_within(node.top, top));
        self.nodes.values_mut().for_each(|(node, _)| node.also = node.also.filter(|also| *also != top));
        self.rows.iter_mut().for_each(|rows| rows.retain(|row| !is_within(row.path, top)));
        self.queues.retain(|path, _| !is_within(path, top));
    }

    fn rename(&mut self, old: Name, new: Name) -> bool {
        self.queue(old);
        if TOPS.contains(&old) || self.queues.contains_key(new) || is_within(new, old) {
            return false;
        }
        for path in self.paths().into_iter().filter(|path| is_within(path, old)) {
            let (renamed, queue) = (&*format!("{new}{}", &path[old.len()..]).leak(), self.queues.remove(path).unwrap());
            let Queue { sets, seen, counts, containers, counters, .. } = queue;
            *self.queue(renamed) = Queue { sets, seen, counts, containers, ..Queue::default() };
            counters.keys().for_each(|(family, labels)| self.count(renamed, family, labels, 0.0));
            for live in self.live.values_mut().filter(|live| live.path == path) {
                (live.path, live.seen, live.outdates) = (renamed, self.marks, self.marks + 1);
            }
            for rows in &mut self.rows {
                rows.retain(|row| row.path != path || row.idle_since.is_none());
                rows.iter_mut()
                    .filter(|row| row.path == path)
                    .for_each(|row| (row.path, row.counters) = (renamed, Counters::new()));
            }
        }
        true
    }

    /// Those whose lists the library is sure to know the later endings of.
    pub fn recent_marks(&self) -> Vec<usize> {
        (1..=self.marks).filter(|mark| self.now - self.mark_times[mark - 1] <= 600_000_000_000).collect()
    }

    fn reset(&mut self, path: Name, ResetOptions { counters, keep_settings }: ResetOptions, is_whole: bool) {
        self.live.retain(|_, live| live.path != path);
        self.nodes.retain(|_, (node, _)| node.top != path);
        let keeps_sums = !is_whole && self.roll_up && !self.children(path).is_empty();
        let below: BTreeSet<_> =
            self.children(path).iter().flat_map(|child| self.queues[child].counters.keys().cloned()).collect();
        let is_kept = |state: Name| keep_settings && !USAGE.contains(&state);
        let queue = self.queue(path);
        queue.sets.retain(|state, _| is_kept(state));
        queue.seen.retain(|(state, _)| is_kept(state));
        queue.counts.clear();
        queue.containers = 0;
        if counters {
            // A host's series is a sum only where a descendant has its labels too.
            let is_sum = |key: &(String, String)| keeps_sums && (key.0 != "work_total" || below.contains(key));
            queue.counters.iter_mut().filter(|(key, _)| !is_sum(key)).for_each(|(_, count)| *count = 0.0);
            queue.verdict_times.clear();
            queue.pairs.clear();
            self.rows.iter_mut().for_each(|rows| rows.retain(|row| row.path != path));
        }
    }

    /// Whether the event was taken.
    pub fn apply(&mut self, event: &Event) -> bool {
        let mut taken = true;
        match *event {
            Event::Advance(nanos) => self.advance(nanos),
            Event::Report(ref told) => {
                self.queue(told.path);
                taken = self.report(told);
            }
            Event::ChangeSet { path, state, how, ref amounts } => self.change_set(path, state, how, amounts),
            Event::Move { path, kind, from, to, count, counted } => {
                for (state, sign) in from.map(|from| (from, -1)).into_iter().chain([(to, 1)]) {
                    *self.queue(path).counts.entry((noun(kind), state)).or_default() += sign * count as i64;
                }
                self.count_entries(path, kind, to, if counted { count as i64 } else { 0 });
            }
            Event::SetCount { path, kind, state, count } => {
                self.queue(path).counts.insert((noun(kind), state), count);
            }
            Event::Containers { path, allocations, releases } => {
                self.count(path, "allocations_total", "", allocations as f64);
                self.count(path, "releases_total", "", releases as f64);
                self.queue(path).containers += allocations as i64 - releases as i64;
            }
            Event::Work { path, user, count } => {
                self.count(path, "work_total", &format!("owner=\"{user}\""), count as f64)
            }
            Event::Remove(path) => {
                self.queue(path);
                self.remove(path);
            }
            Event::Rename(old, new) => taken = self.rename(old, new),
            Event::Reset { path: Some(path), options } => self.reset(path, options, false),
            Event::Reset { path: None, options } => {
                self.paths().into_iter().for_each(|path| self.reset(path, options, true));
                if options.counters {
                    self.statuses.clear();
                    self.swept = 0;
                }
            }
            Event::Leader(leads) => self.stands_by = !leads,
            Event::Mark => {
                self.marks += 1;
                self.mark_times.push(self.now);
            }
            Event::Sweep { path, kind, ending, later_marks } => {
                self.queue(path);
                self.sweep(path, kind, ending, self.marks.saturating_sub(later_marks));
            }
            Event::Node(id, Some(ref node)) => {
                self.queue(node.top);
                node.also.map(|also| self.queue(also));
                self.nodes.insert(id, (node.clone(), self.marks));
            }
            Event::Node(id, None) => self.nodes.retain(|other, _| *other != id),
            Event::Shape(name) => self.shapes.extend([name]),
        }
        self.note_idle_rows();
        taken
    }
}

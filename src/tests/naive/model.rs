//! The rules, the slow way: gauges are found by scanning, and counters are written to every ancestor.

use super::event::{Event, Name, PATHS, Set, TYPES, Told, phase};
use crate::model::{Phase, SetChange, StateKind, WAIT_BUCKETS};
use std::collections::{BTreeMap, BTreeSet};

pub fn noun(kind: StateKind) -> Name {
    if kind == StateKind::App { "apps" } else { "tasks" }
}

pub fn is_within(path: &str, ancestor: &str) -> bool {
    ancestor.is_empty() || path == ancestor || path.starts_with(&format!("{ancestor}."))
}

pub fn parent(path: Name) -> Option<Name> {
    (!path.is_empty()).then(|| path.rsplit_once('.').map_or("", |(parent, _)| parent))
}

#[derive(Clone)]
pub struct Live {
    pub told: Told,
    pub waiting_since: i64,
}

impl Live {
    pub fn is_task_in(&self, wanted: Phase) -> bool {
        self.told.kind == StateKind::Task && phase(self.told.state) == wanted
    }

    fn counted_as(&self) -> Option<Name> {
        let holding = self.is_task_in(Phase::Holding).then(|| self.told.held_as.unwrap_or("allocated"));
        holding.or(self.is_task_in(Phase::Waiting).then_some("pending"))
    }
}

#[derive(Default)]
pub struct Queue {
    /// The labels of the series of `work_total` that were opened here.
    opened: std::collections::BTreeSet<String>,
    pub sets: BTreeMap<Name, Set>,
    /// Each state and type that has ever been given an amount.
    pub seen: BTreeSet<(Name, Name)>,
    pub counts: BTreeMap<(Name, Name), i64>,
    /// As shown, by family and further labels.
    pub counters: BTreeMap<(String, String), f64>,
    pub starved_nanos: i64,
}

#[derive(Default)]
pub struct Naive {
    pub roll_up: bool,
    pub now: i64,
    pub queues: BTreeMap<Name, Queue>,
    pub live: BTreeMap<(Name, Name), Live>,
    pub statuses: BTreeMap<Name, f64>,
}

/// A counter that is not on the page: direct allocations less direct releases.
pub const BALANCE: Name = "balance";

impl Naive {
    pub fn new() -> Naive {
        Naive { queues: BTreeMap::from([("", Queue::default())]), ..Naive::default() }
    }

    fn queue(&mut self, path: Name) -> &mut Queue {
        for ancestor in PATHS.into_iter().filter(|ancestor| is_within(path, ancestor)) {
            self.queues.entry(ancestor).or_default();
        }
        self.queues.get_mut(path).unwrap()
    }

    pub fn shows(&self, shown: &str, path: &str) -> bool {
        if self.roll_up { is_within(path, shown) } else { path == shown }
    }

    fn count(&mut self, path: Name, family: &str, labels: &str, more: f64) {
        self.queue(path);
        for shown in PATHS.into_iter().filter(|shown| self.shows(shown, path)).collect::<Vec<_>>() {
            *self.queue(shown).counters.entry((family.to_owned(), labels.to_owned())).or_default() += more;
        }
    }

    pub fn own_amount(&self, path: Name, state: Name, resource: Name) -> i64 {
        let tasks = self.live.values().filter(|task| task.told.path == path && task.counted_as() == Some(state));
        let sets = tasks.map(|task| &task.told.resources).chain(self.queues[path].sets.get(state));
        sets.filter_map(|set| set.get(resource)).sum()
    }

    fn advance(&mut self, nanos: i64) {
        for path in self.queues.keys().copied().collect::<Vec<_>>() {
            let own = |state, resource| self.own_amount(path, state, resource);
            let mut guarantees = self.queues[path].sets.get("guaranteed").into_iter().flatten();
            let starved =
                guarantees.any(|(resource, least)| own("pending", resource) > 0 && own("allocated", resource) < *least);
            for (resource, amount) in TYPES.map(|resource| (resource, own("allocated", resource).max(0))) {
                self.count(
                    path,
                    "resource_seconds_total",
                    &format!("resource=\"{resource}\""),
                    amount as f64 * nanos as f64 / 1e12,
                );
            }
            self.queue(path).starved_nanos += if starved { nanos } else { 0 };
        }
        self.now += nanos;
    }

    fn record_wait(&mut self, path: Name, nanos: i64) {
        self.count(path, "wait_seconds_count", "", 1.0);
        self.count(path, "wait_seconds_sum", "", nanos as f64 / 1e9);
        for bound in WAIT_BUCKETS.shown_bounds().filter(|bound| nanos as f64 / 1e9 <= bound.to_f64()) {
            self.count(path, "wait_seconds_bucket", &format!("le=\"{bound}\""), 1.0);
        }
    }

    fn count_transition(&mut self, old: Option<&Live>, new: &Live) {
        let Told { kind, path, state, reason, .. } = new.told;
        if old.is_none_or(|old| old.told.state != state) {
            self.count(path, &format!("{}_entered_total", noun(kind)), &format!("state=\"{state}\""), 1.0);
            *self.statuses.entry(state).or_default() += f64::from(!reason.is_empty());
        }
        match (old.filter(|old| old.is_task_in(Phase::Holding)), new.is_task_in(Phase::Holding)) {
            (Some(held), false) => self.count(held.told.path, "releases_total", "", 1.0),
            (None, true) => self.count(path, "allocations_total", "", 1.0),
            _ => {}
        }
        if let Some(waited) = old.filter(|old| old.is_task_in(Phase::Waiting) && new.is_task_in(Phase::Holding)) {
            self.record_wait(path, self.now - waited.waiting_since);
        }
    }

    fn report(&mut self, told: &Told) -> bool {
        let key = (noun(told.kind), told.id);
        let (old, ends) = (self.live.remove(&key), phase(told.state) == Phase::Ended);
        let mut new = Live { told: told.clone(), waiting_since: self.now };
        match &old {
            None if ends => return false,
            None => {}
            Some(old) => {
                new.told.path = if ends { old.told.path } else { told.path };
                new.told.resources = if told.resources.is_empty() { &old.told } else { told }.resources.clone();
                new.waiting_since = if old.is_task_in(Phase::Waiting) { old.waiting_since } else { self.now };
            }
        }
        match told.restored_age {
            Some(age) => new.waiting_since = self.now - age as i64,
            None => self.count_transition(old.as_ref(), &new),
        }
        let seen =
            new.counted_as().into_iter().flat_map(|state| new.told.resources.keys().map(move |name| (state, *name)));
        self.queue(new.told.path).seen.extend(seen);
        if !ends {
            self.live.insert(key, new);
        }
        true
    }

    fn change_set(&mut self, path: Name, state: Name, how: SetChange, amounts: &Set) {
        let queue = self.queue(path);
        let set = queue.sets.entry(state).or_default();
        if how == SetChange::Replace {
            set.clear();
        }
        for (resource, amount) in amounts {
            let kept = set.entry(resource).or_default();
            *kept = amount + if how == SetChange::Add { *kept } else { 0 };
            queue.seen.insert((state, resource));
        }
    }

    fn remove(&mut self, top: Name) {
        for task in self.live.values().filter(|task| is_within(task.told.path, top)).cloned().collect::<Vec<_>>() {
            self.count(task.told.path, "releases_total", "", f64::from(task.is_task_in(Phase::Holding)));
        }
        self.live.retain(|_, task| !is_within(task.told.path, top));
        self.queues.retain(|path, _| !is_within(path, top));
    }

    fn reset(&mut self, path: Name, counters: bool, keeps_sums: bool) {
        self.live.retain(|_, task| task.told.path != path);
        let old = std::mem::take(self.queue(path));
        let mut new = Queue { opened: old.opened, ..Queue::default() };
        if counters {
            let children = self.queues.iter().filter(|(child, _)| self.roll_up && parent(child) == Some(path));
            for (key, count) in children.flat_map(|(_, child)| &child.counters) {
                *new.counters.entry(key.clone()).or_default() += count;
            }
            for (key, count) in old.counters.into_iter().filter(|((family, _), _)| family == "work_total") {
                if new.counters.contains_key(&key) {
                    new.counters.insert(key, if keeps_sums { count } else { 0.0 });
                } else if new.opened.contains(&key.1) {
                    new.counters.insert(key, 0.0);
                }
            }
        } else {
            (new.counters, new.starved_nanos) = (old.counters, old.starved_nanos);
        }
        *self.queue(path) = new;
    }

    /// Whether the event was taken.
    pub fn apply(&mut self, event: &Event) -> bool {
        match *event {
            Event::Advance(nanos) => self.advance(nanos),
            Event::Report(ref told) => return self.report(told),
            Event::ChangeSet { path, state, how, ref amounts } => self.change_set(path, state, how, amounts),
            Event::Move { path, kind, from, to, count, counted } => {
                for (state, sign) in from.map(|from| (from, -1)).into_iter().chain([(to, 1)]) {
                    *self.queue(path).counts.entry((noun(kind), state)).or_default() += sign * count as i64;
                }
                let entries = if counted { count as f64 } else { 0.0 };
                self.count(path, &format!("{}_entered_total", noun(kind)), &format!("state=\"{to}\""), entries);
            }
            Event::SetCount { path, kind, state, count } => {
                self.queue(path).counts.insert((noun(kind), state), count);
            }
            Event::Containers { path, allocations, releases } => {
                self.count(path, "allocations_total", "", allocations as f64);
                self.count(path, "releases_total", "", releases as f64);
                self.count(path, BALANCE, "", allocations as f64 - releases as f64);
            }
            Event::Work { path, user, count } => {
                self.queue(path).opened.insert(format!("user=\"{user}\""));
                self.count(path, "work_total", &format!("user=\"{user}\""), count as f64)
            }
            Event::Remove(path) => self.remove(path),
            Event::Reset { path: Some(path), counters } => self.reset(path, counters, true),
            Event::Reset { path: None, counters } => {
                // Children sort after their parents, and must be cleared before them.
                self.queues
                    .keys()
                    .rev()
                    .copied()
                    .collect::<Vec<_>>()
                    .into_iter()
                    .for_each(|path| self.reset(path, counters, false));
                self.statuses.retain(|_, _| !counters);
            }
        }
        true
    }
}

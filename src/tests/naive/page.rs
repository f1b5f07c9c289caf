//! The page that the naive model expects.

use super::event::{Name, STATES, TYPES, USAGE};
use super::model::{BALANCE, Naive, noun, parent};
use crate::model::Phase;
use std::collections::{BTreeMap, BTreeSet};

/// Everything but what the library says about itself.
pub fn is_modelled(series: &str) -> bool {
    !["library_", "refused", "failures", "last_scrape", "start_time"].iter().any(|part| series.contains(part))
}

struct Shown<'a> {
    naive: &'a Naive,
    path: Name,
}

impl Shown<'_> {
    /// The queues whose values of this set, or of anything else that is summed, the queue shows.
    fn sources(&self, state: Option<Name>) -> impl Iterator<Item = Name> {
        let summed = state.is_none_or(|state| USAGE.contains(&state));
        self.naive
            .queues
            .keys()
            .copied()
            .filter(move |&path| path == self.path || summed && self.naive.shows(self.path, path))
    }

    fn amount(&self, state: Name, resource: Name) -> f64 {
        self.sources(Some(state)).map(|path| self.naive.own_amount(path, state, resource)).sum::<i64>() as f64 / 1000.0
    }

    fn seen(&self) -> BTreeSet<(Name, Name)> {
        let all = self.naive.queues.iter().flat_map(|(path, queue)| queue.seen.iter().map(move |seen| (*path, *seen)));
        all.filter(|(path, (state, _))| self.sources(Some(state)).any(|source| source == *path))
            .map(|(_, seen)| seen)
            .collect()
    }

    fn count(&self, kind: Name, state: Name) -> i64 {
        let direct: i64 =
            self.sources(None).filter_map(|path| self.naive.queues[path].counts.get(&(kind, state))).sum();
        let live = self.naive.live.values().filter(|live| self.naive.shows(self.path, live.told.path));
        direct + live.filter(|live| noun(live.told.kind) == kind && live.told.state == state).count() as i64
    }

    fn tasks_in(&self, phase: Phase) -> impl Iterator<Item = i64> {
        let tasks = self.naive.live.values().filter(move |task| task.is_task_in(phase));
        tasks.filter(|task| self.naive.shows(self.path, task.told.path)).map(|task| self.naive.now - task.waiting_since)
    }

    fn ratios(&self, add: &mut impl FnMut(&str, String, f64)) {
        let (cluster, seen) = (Shown { path: "", ..*self }, self.seen());
        let held = TYPES
            .into_iter()
            .filter(|name| seen.contains(&("allocated", name)) && cluster.amount("total", name) != 0.0);
        if let Some(share) =
            held.map(|name| self.amount("allocated", name) / cluster.amount("total", name)).reduce(f64::max)
        {
            add("dominant_share_ratio", String::new(), share);
        }
        for limit in ["guaranteed", "max"] {
            for name in TYPES.into_iter().filter(|name| self.amount(limit, name) != 0.0) {
                let usage = self.amount("allocated", name) / self.amount(limit, name);
                add("limit_usage_ratio", format!("limit=\"{limit}\",resource=\"{name}\""), usage);
            }
        }
    }

    fn write(&self, add: &mut impl FnMut(&str, String, f64)) {
        let queue = &self.naive.queues[self.path];
        for (state, resource) in self.seen() {
            add("resource", format!("state=\"{state}\",resource=\"{resource}\""), self.amount(state, resource));
        }
        for (state, _) in STATES.into_iter().filter(|(_, phase)| *phase != Phase::Ended) {
            for kind in ["tasks", "apps"] {
                add(kind, format!("state=\"{state}\""), self.count(kind, state) as f64);
            }
        }
        for ((family, labels), count) in queue.counters.iter().filter(|((family, _), _)| family != BALANCE) {
            add(family, labels.clone(), *count);
        }
        add("oldest_wait_seconds", String::new(), self.tasks_in(Phase::Waiting).max().unwrap_or(0) as f64 / 1e9);
        if queue.starved_nanos > 0 || queue.sets.get("guaranteed").is_some_and(|set| !set.is_empty()) {
            add("starved_seconds_total", String::new(), queue.starved_nanos as f64 / 1e9);
        }
        if let Some(above) = parent(self.path) {
            let leaf = !self.naive.queues.keys().any(|other| parent(other) == Some(self.path));
            add("info", format!("parent=\"{above}\",leaf=\"{leaf}\""), 1.0);
        }
        self.ratios(add);
    }
}

pub fn samples(naive: &Naive) -> BTreeMap<String, f64> {
    let mut samples = BTreeMap::new();
    for &path in naive.queues.keys() {
        Shown { naive, path }.write(&mut |family, labels, value| {
            let series = match (path, labels.as_str()) {
                ("", "") => format!("sched_{family}"),
                ("", _) => format!("sched_{family}{{{labels}}}"),
                (_, "") => format!("sched_queue_{family}{{queue=\"{path}\"}}"),
                _ => format!("sched_queue_{family}{{queue=\"{path}\",{labels}}}"),
            };
            samples.insert(series, value);
        });
    }
    for (state, count) in &naive.statuses {
        samples
            .insert(format!("sched_task_statuses_total{{state=\"{state}\",source=\"agent\",reason=\"oom\"}}"), *count);
    }
    samples
}

/// The applications and containers that the history would store.
pub fn running(naive: &Naive) -> (i64, i64) {
    let cluster = Shown { naive, path: "" };
    let balance =
        naive.queues[""].counters.get(&(BALANCE.to_owned(), String::new())).map_or(0, |balance| *balance as i64);
    (cluster.count("apps", "running"), cluster.tasks_in(Phase::Holding).count() as i64 + balance)
}

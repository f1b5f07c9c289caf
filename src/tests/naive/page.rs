//! The page that the naive model expects.

use super::event::{DIMENSIONS, Name, STATES, TOPS, TYPES, UNLIMITED, USAGE, shape};
use super::ledger::Live;
use super::model::{Naive, is_within, noun, parent};
use super::verdicts::{Work, top};
use crate::model::Phase;
use std::collections::{BTreeMap, BTreeSet};

/// Everything but what the library says about itself.
pub fn is_modelled(series: &str) -> bool {
    let own = ["library_", "refused", "failures", "last_scrape", "start_time", "state_info", "stale", "leader"];
    !own.iter().any(|part| series.contains(part))
}

fn units(thousandths: i64) -> f64 {
    if thousandths == UNLIMITED { f64::INFINITY } else { thousandths as f64 / 1000.0 }
}

/// One queue's part of the page.
struct Shown<'a> {
    naive: &'a Naive,
    path: Name,
    samples: &'a mut BTreeMap<String, f64>,
}

impl<'a> Shown<'a> {
    /// Adds to a sample of a family that has no twins.
    fn add_to(&mut self, family: &str, labels: &str, value: f64) {
        let (partition, queue) = self.path.split_once('/').unwrap_or(("", self.path));
        let own = [("partition", partition), ("queue", queue)].into_iter().filter(|(_, value)| !value.is_empty());
        let own = own.map(|(name, value)| format!("{name}=\"{value}\""));
        let labels =
            own.chain([labels.trim_end_matches(',').to_owned()]).filter(|label| !label.is_empty()).collect::<Vec<_>>();
        let labels = if labels.is_empty() { String::new() } else { format!("{{{}}}", labels.join(",")) };
        *self.samples.entry(format!("sched_{family}{labels}")).or_default() += value;
    }

    fn add(&mut self, family: &str, labels: &str, value: f64) {
        let level = match self.path {
            "" => "",
            "p/" | "o/" => "partition_",
            _ => "queue_",
        };
        self.add_to(&format!("{level}{family}"), labels, value);
    }

    /// The queues whose values of this set, or of anything else that is summed, the queue shows.
    fn sources(&self, state: Option<Name>) -> Vec<Name> {
        let summed = state.is_none_or(|state| USAGE.contains(&state));
        self.naive
            .paths()
            .into_iter()
            .filter(|path| *path == self.path || summed && self.naive.shows(self.path, path))
            .collect()
    }

    fn live(&self) -> Vec<&'a Live> {
        self.naive.live.values().filter(|live| self.naive.shows(self.path, live.path)).collect()
    }

    fn count(&self, kind: Name, state: Name) -> i64 {
        let direct =
            self.sources(None).into_iter().filter_map(|path| self.naive.queues[path].counts.get(&(kind, state)));
        let live = self.live().into_iter().filter(|live| noun(live.kind) == kind && live.state == state);
        direct.sum::<i64>() + live.map(|live| live.count).sum::<i64>()
    }

    fn resources(&mut self) {
        let all = self.naive.queues.iter().flat_map(|(path, queue)| queue.seen.iter().map(move |seen| (*path, *seen)));
        let seen = all.filter(|(path, (state, _))| self.sources(Some(state)).contains(path)).map(|(_, seen)| seen);
        for (state, name) in seen.collect::<BTreeSet<_>>() {
            let amount =
                self.sources(Some(state)).into_iter().map(|path| self.naive.own_amount(path, state, name)).sum();
            let is_lifted = state == "max" && self.naive.direct(self.path, state, name).is_none();
            let amount = if is_lifted { UNLIMITED } else { amount };
            self.add("resource", &format!("state=\"{state}\",resource=\"{name}\""), units(amount));
        }
    }

    fn ratios(&mut self) {
        let (naive, path) = (self.naive, self.path);
        let ratio = |owner, setting, name| {
            Some(
                naive.held(path, name) as f64
                    / naive.in_force(owner, setting, name).filter(|&amount| amount > 0)? as f64,
            )
        };
        let top = top(path);
        // A type that the queue has never held has no share, which matters only beside shares below 0.
        let shares = TYPES.into_iter().filter_map(|name| ratio(top, "total", name));
        self.add("dominant_share_ratio", "", shares.fold(0.0, f64::max));
        for (limit, name) in
            ["guaranteed", "max", "fair_share"].into_iter().flat_map(|limit| TYPES.map(|name| (limit, name)))
        {
            if let Some(usage) = ratio(path, limit, name) {
                self.add("limit_usage_ratio", &format!("limit=\"{limit}\",resource=\"{name}\""), usage);
            }
        }
    }

    fn waiting(&mut self) {
        let waiting: Vec<_> =
            self.live().into_iter().filter(|live| noun(live.kind) == "tasks" && live.cause.is_some()).collect();
        let oldest = waiting.iter().filter_map(|task| task.wait).max();
        self.add("oldest_wait_seconds", "", oldest.unwrap_or(0) as f64 / 1e9);
        for task in waiting {
            self.add("waiting_tasks", &format!("cause=\"{}\"", task.cause.unwrap()), task.count as f64);
        }
    }

    fn judged(&mut self, all_work: &[Work]) {
        let (naive, path) = (self.naive, self.path);
        for work in all_work.iter().filter(|work| naive.shows(path, work.path)) {
            self.add("obstacle_tasks", &format!("obstacle=\"{}\"", naive.obstacle(work).0), work.tasks as f64);
        }
        self.add("starved_wait_seconds", "", naive.starved_wait(path, all_work) as f64 / 1e9);
        for name in TYPES {
            self.add("borrowed", &format!("resource=\"{name}\""), units(naive.borrowed(path, name)));
            for promise in ["guaranteed", "fair_share"] {
                let shortfall = naive.shortfall(path, promise, name, all_work);
                self.add("shortfall", &format!("promise=\"{promise}\",resource=\"{name}\""), shortfall);
            }
        }
    }

    fn rows(&mut self) {
        let (naive, path) = (self.naive, self.path);
        for (by, (count, ..)) in &naive.queues[path].pairs {
            self.add_to("preemption_pairs_total", &format!("by=\"{by}\""), *count);
        }
        for (index, (dimension, _)) in DIMENSIONS.into_iter().enumerate() {
            for row in naive.rows[index].iter().filter(|row| row.path == path) {
                let label = format!("{dimension}=\"{}\"", row.value);
                for ((family, labels), count) in &row.counters {
                    self.add_to(&format!("by_{dimension}_{family}"), &format!("{label},{labels}"), *count);
                }
                for (phase, phase_name) in [(Phase::Waiting, "waiting"), (Phase::Holding, "holding")] {
                    let tasks: Vec<_> =
                        naive.tasks_of(index, row).into_iter().filter(|task| task.phase() == phase).collect();
                    let labels = format!("{label},phase=\"{phase_name}\"");
                    self.add_to(
                        &format!("by_{dimension}_tasks"),
                        &labels,
                        tasks.iter().map(|task| task.count as f64).sum(),
                    );
                    for name in TYPES {
                        let amount = units(tasks.iter().map(|task| task.total(name)).sum());
                        self.add_to(
                            &format!("by_{dimension}_resource"),
                            &format!("{labels},resource=\"{name}\""),
                            amount,
                        );
                    }
                }
            }
        }
    }

    fn nodes(&mut self) {
        let nodes: Vec<_> = self
            .naive
            .nodes
            .values()
            .map(|(node, _)| node)
            .filter(|node| is_within(node.top, self.path) || node.also == Some(self.path))
            .collect();
        nodes.iter().for_each(|node| self.add("nodes", &format!("state=\"{}\"", node.state), 1.0));
        let active = || nodes.iter().filter(|node| node.state == "active");
        let of = |set: &BTreeMap<Name, i64>, name| *set.get(name).unwrap_or(&0).max(&0);
        for name in TYPES {
            let free = || active().map(|node| of(&node.free, name));
            let capacity = active().map(|node| of(&node.capacity, name)).sum();
            let unusable =
                nodes.iter().filter(|node| node.state == "draining").map(|node| of(&node.capacity, name)).sum();
            for (state, amount) in [
                ("capacity", capacity),
                ("unusable", unusable),
                ("free", free().sum()),
                ("largest_free", free().max().unwrap_or(0)),
            ] {
                self.add("node_resource", &format!("state=\"{state}\",resource=\"{name}\""), units(amount));
            }
        }
        for name in &self.naive.shapes {
            let fits =
                active().filter_map(|node| shape(name).iter().map(|(name, ask)| of(&node.free, name) / ask).min());
            self.add("shape_fits", &format!("shape=\"{name}\""), fits.sum::<i64>() as f64);
        }
    }

    fn write(&mut self, queue_histograms: bool, all_work: &[Work]) {
        let (queue, is_top) = (&self.naive.queues[self.path], TOPS.contains(&self.path));
        for (state, _) in STATES.into_iter().filter(|(_, phase)| *phase != Phase::Ended) {
            for kind in ["tasks", "apps"] {
                self.add(kind, &format!("state=\"{state}\""), self.count(kind, state) as f64);
            }
        }
        for ((family, labels), count) in &queue.counters {
            if is_top || queue_histograms || !family.starts_with("run_") && !family.starts_with("app_wait") {
                self.add(family, labels, *count);
            }
        }
        for ((family, _), seconds) in queue.verdict_times.iter().filter(|(_, seconds)| **seconds > 0.0) {
            self.add(family, "", *seconds);
        }
        if queue.sets.get("guaranteed").is_some_and(|set| !set.is_empty()) {
            self.add("starved_seconds_total", "", 0.0);
        }
        match parent(self.path) {
            Some(_) if is_top => self.add("info", "", 1.0),
            Some(above) => {
                let (above, leaf) = (above.trim_start_matches("p/"), self.naive.children(self.path).is_empty());
                self.add("info", &format!("parent=\"{above}\",leaf=\"{leaf}\""), 1.0);
            }
            None => {}
        }
        self.resources();
        self.ratios();
        self.waiting();
        self.judged(all_work);
        self.rows();
        if is_top {
            self.nodes();
        }
    }
}

pub fn samples(naive: &Naive, queue_histograms: bool) -> BTreeMap<String, f64> {
    let mut samples = BTreeMap::from([("sched_swept_tasks_total".to_owned(), naive.swept as f64)]);
    samples.extend(naive.last_sweep.map(|time| ("sched_last_sweep_time_seconds".to_owned(), time as f64 / 1e9)));
    let all_work = naive.all_work();
    for path in naive.paths() {
        Shown { naive, path, samples: &mut samples }.write(queue_histograms, &all_work);
    }
    for (state, count) in &naive.statuses {
        samples
            .insert(format!("sched_task_statuses_total{{state=\"{state}\",source=\"agent\",reason=\"oom\"}}"), *count);
    }
    samples
}

/// The applications and containers that the history would store.
pub fn running(naive: &Naive) -> (i64, i64) {
    let cluster = Shown { naive, path: "", samples: &mut BTreeMap::new() };
    let holding =
        cluster.live().into_iter().filter(|live| noun(live.kind) == "tasks" && live.phase() == Phase::Holding);
    let direct = cluster.sources(None).into_iter().map(|path| naive.queues[path].containers);
    (cluster.count("apps", "running"), holding.map(|task| task.count).chain(direct).sum())
}

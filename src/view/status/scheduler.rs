//! The scheduler apart from its queues: its speed, its role, and the health of its metrics.

use crate::base::error::ErrorKind;
use crate::base::limit::Limit;
use crate::base::number::BILLION;
use crate::instruments::{BuiltIn, Distribution, Layout};
use crate::snapshot::Snapshot;
use serde::Serialize;

/// The 99th percentile above which an operation is slow. monitoring/alerts.yml has the same figure.
const SLOW_SECONDS: f64 = 1.0;
/// The part of a limit of the library from which it is worth a warning.
const NEARLY_USED: f64 = 0.8;
/// The operations, or states of nodes, that a report has room for.
const MOST_SERIES: usize = 32;

#[derive(Serialize)]
pub struct Scheduler {
    /// Nothing until the host has said.
    leader: Option<bool>,
    nodes: Vec<(String, f64)>,
    /// The length of a window in seconds, if windows are on.
    window: Option<f64>,
    /// The slowest first.
    latencies: Vec<Latency>,
    refusals: Vec<(String, u64)>,
    pull_failures: u64,
    /// The name, the use and the size of each limit of the library that is nearly reached.
    tight_limits: Vec<(&'static str, u64, u64)>,
}

#[derive(Serialize)]
struct Latency {
    operation: String,
    slow: bool,
    since_start: Summary,
    /// Nothing if windows are off, or the last one was empty.
    last_window: Option<Summary>,
}

/// In seconds.
#[derive(Serialize)]
struct Summary {
    count: u64,
    mean: f64,
    p50: f64,
    p90: f64,
    p99: f64,
    max: f64,
}

impl Summary {
    fn of(distribution: &Distribution, layout: &Layout) -> Option<Summary> {
        let count = distribution.count();
        let [p50, p90, p99, max] = [0.5, 0.9, 0.99, 1.0].map(|q| distribution.quantile(layout, q) / BILLION as f64);
        (count > 0).then(|| Summary { count, mean: distribution.mean() / BILLION as f64, p50, p90, p99, max })
    }
}

impl Latency {
    fn latest_p99(&self) -> f64 {
        self.last_window.as_ref().unwrap_or(&self.since_start).p99
    }
}

fn latencies(snapshot: &Snapshot) -> Vec<Latency> {
    let shown = snapshot.built_in(BuiltIn::Latency);
    let all = shown.series.iter().filter_map(|series| {
        let (distributions, layout) = series.reading.distributions().zip(shown.family.layout.as_deref())?;
        let latency = Latency {
            operation: series.labels[0].value().to_owned(),
            slow: false,
            since_start: Summary::of(&distributions.total, layout)?,
            last_window: Summary::of(&distributions.last_window, layout),
        };
        Some(Latency { slow: latency.latest_p99() > SLOW_SECONDS, ..latency })
    });
    let mut latencies: Vec<_> = all.collect();
    latencies.sort_by(|one, other| other.latest_p99().total_cmp(&one.latest_p99()));
    latencies.truncate(MOST_SERIES);
    latencies
}

impl Scheduler {
    pub fn new(snapshot: &Snapshot) -> Scheduler {
        let health = &snapshot.health;
        let nodes = snapshot.built_in(BuiltIn::Nodes).series.iter().take(MOST_SERIES);
        let refusals = ErrorKind::refusal_reasons().zip(health.refusals.iter().map(|tally| tally.get()));
        let limits =
            Limit::ALL.map(|limit| (limit.name(), snapshot.used.get(limit), snapshot.options.limits.get(limit)));
        let is_tight = |&(_, used, allowed): &(_, u64, u64)| used > 0 && used as f64 >= NEARLY_USED * allowed as f64;
        Scheduler {
            leader: snapshot.built_in(BuiltIn::Leader).get(&[]).map(|reading| reading.number().to_f64() != 0.0),
            nodes: nodes
                .map(|series| (series.labels[0].value().to_owned(), series.reading.number().to_f64()))
                .collect(),
            window: snapshot.options.window.map(|window| window.as_secs_f64()),
            latencies: latencies(snapshot),
            refusals: refusals.filter(|&(_, count)| count > 0).collect(),
            pull_failures: health.failed_pulls.get() + health.late_pulls.get(),
            tight_limits: limits.into_iter().filter(is_tight).collect(),
        }
    }
}

//! The scheduler apart from its queues: its speed, its role, and the health of its metrics.

use super::Source;
use super::summary::Summary;
use crate::base::error::{ErrorKind, Result};
use crate::base::limit::Limit;
use crate::base::limits::Limits;
use crate::instruments::BuiltIn;
use crate::registry::Registry;
use crate::snapshot::{ShownFamily, read_built_in};
use crate::status::pulse::{ATTEMPT, CYCLE, Stall};
use crate::status::survey::Severity;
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
    /// Nothing unless it seems to hang.
    stall: Option<Stall>,
    /// Those that the host counts itself.
    nodes: Vec<(String, f64)>,
    /// The length of a window in seconds, if windows are on.
    window: Option<f64>,
    /// The slowest first, and intervals last.
    latencies: Vec<Latency>,
    refusals: Vec<(String, u64)>,
    pull_failures: u64,
    /// The name, the use and the size of each limit of the library that is nearly reached.
    tight_limits: Vec<(&'static str, u64, u64)>,
}

#[derive(Serialize)]
struct Latency {
    operation: String,
    /// The time between two events, which is never slow.
    is_interval: bool,
    /// It is slow if this is not `None`.
    severity: Severity,
    since_start: Summary,
    /// Nothing if windows are off, or the last one was empty.
    last_window: Option<Summary>,
}

impl Latency {
    fn latest_p99(&self) -> f64 {
        self.last_window.as_ref().unwrap_or(&self.since_start).p99
    }
}

fn latencies(shown: &ShownFamily) -> Vec<Latency> {
    let all = shown.series.iter().filter_map(|series| {
        let (distributions, layout) = series.reading.distributions().zip(shown.family.layout.as_deref())?;
        let operation = series.labels[0].value();
        let latency = Latency {
            operation: operation.to_owned(),
            is_interval: operation.ends_with("_interval"),
            severity: Severity::None,
            since_start: Summary::of(&distributions.total, layout)?,
            last_window: Summary::of(&distributions.last_window, layout),
        };
        let severity = match operation {
            _ if latency.is_interval || latency.latest_p99() <= SLOW_SECONDS => Severity::None,
            CYCLE | ATTEMPT => Severity::Bad,
            _ => Severity::Warning,
        };
        Some(Latency { severity, ..latency })
    });
    let mut latencies: Vec<_> = all.collect();
    latencies.sort_by(|one, other| {
        one.is_interval.cmp(&other.is_interval).then(other.latest_p99().total_cmp(&one.latest_p99()))
    });
    latencies.truncate(MOST_SERIES);
    latencies
}

fn tight_limits(registry: &Registry) -> Result<Vec<(&'static str, u64, u64)>> {
    let mut used = Limits::NONE;
    registry.model()?.note_use(&mut used);
    registry.note_series_use(&mut used)?;
    // Pairs fill up in ordinary use, and then refuse nothing.
    let limits = Limit::ALL.into_iter().filter(|&limit| limit != Limit::PreemptionPairs);
    let limits = limits.map(|limit| (limit.name(), used.get(limit), registry.options.limits.get(limit)));
    Ok(limits.filter(|&(_, used, allowed)| used > 0 && used as f64 >= NEARLY_USED * allowed as f64).collect())
}

impl Scheduler {
    pub fn new(source: &Source) -> Result<Scheduler> {
        let (registry, health) = (source.registry, &source.registry.health);
        let (timers, nodes) = (read_built_in(registry, BuiltIn::Latency)?, read_built_in(registry, BuiltIn::Nodes)?);
        let stall = registry.stall(source.model, &source.survey, &timers)?;
        let refusals = ErrorKind::refusal_reasons().zip(health.refusals.iter().map(|tally| tally.get()));
        Ok(Scheduler {
            leader: registry.is_leader()?,
            stall,
            nodes: (nodes.series.iter().take(MOST_SERIES))
                .map(|series| (series.labels[0].value().to_owned(), series.reading.number().to_f64()))
                .collect(),
            window: registry.options.window.map(|window| window.as_secs_f64()),
            latencies: latencies(&timers),
            refusals: refusals.filter(|&(_, count)| count > 0).collect(),
            pull_failures: health.failed_pulls.get() + health.late_pulls.get(),
            tight_limits: tight_limits(registry)?,
        })
    }
}

//! What the status page shows. Every judgement is made here, so that the page only draws.
//!
//! The report's size does not grow with the registry, since a browser asks for it every few seconds.

mod judgement;
mod queues;
mod scheduler;

pub use queues::Selection;

use crate::base::number::Number;
use crate::registry::history::{MISSING, Record};
use crate::snapshot::Snapshot;
use serde::Serialize;
use std::collections::BTreeMap;

/// More points than a chart has pixels for would only cost time.
const CHART_POINTS: usize = 1440;

#[derive(Serialize)]
pub struct Status {
    /// Seconds since 1970.
    time: f64,
    uptime: f64,
    labels: BTreeMap<String, String>,
    endpoints: Vec<&'static str>,
    tree: queues::Tree,
    scheduler: scheduler::Scheduler,
    /// Nothing if history is off.
    history: Option<Vec<Point>>,
}

#[derive(Serialize)]
struct Point {
    time: f64,
    apps: Option<i64>,
    containers: Option<i64>,
}

fn seconds(nanos: impl Into<i128>) -> f64 {
    Number::seconds(nanos).to_f64()
}

impl Status {
    pub fn new(
        snapshot: &Snapshot,
        selection: &Selection,
        history: Option<&[Record]>,
        endpoints: Vec<&'static str>,
    ) -> Status {
        let labels = snapshot.options.constant_labels.iter();
        Status {
            time: seconds(snapshot.wall_time),
            uptime: seconds(snapshot.uptime),
            labels: labels.map(|label| (label.name().to_owned(), label.value().to_owned())).collect(),
            endpoints,
            tree: queues::Tree::new(snapshot, selection),
            scheduler: scheduler::Scheduler::new(snapshot),
            history: history.map(points),
        }
    }
}

/// Evenly spaced records, the newest among them.
fn points(records: &[Record]) -> Vec<Point> {
    let known = |value| (value != MISSING).then_some(value);
    let kept = records.iter().rev().step_by(records.len().div_ceil(CHART_POINTS).max(1)).rev();
    kept.map(|record| Point {
        time: seconds(record.time),
        apps: known(record.apps),
        containers: known(record.containers),
    })
    .collect()
}

//! A queue's trends, and the history of running work, as the charts want them.

use super::seconds;
use super::types::Types;
use crate::registry::history::{MISSING, Record};
use crate::status::trends::{MINUTE, MINUTES_IN_DAY_STEP, Point, Trend};
use serde::Serialize;

/// More points than a chart has pixels for would only cost time.
pub const CHART_POINTS: usize = 1440;

#[derive(Serialize)]
pub struct Spans {
    hour: Span,
    day: Span,
}

/// Evenly spaced values, of which the last is at `end`. NaN is written as null.
#[derive(Serialize)]
struct Span {
    end: f64,
    step: f64,
    oldest_wait: Vec<f32>,
    resources: Vec<Amounts>,
}

#[derive(Serialize)]
struct Amounts {
    resource: u32,
    held: Vec<f32>,
    pending: Vec<f32>,
}

impl Spans {
    /// `start_time` is the registry's, in nanoseconds since 1970.
    pub fn new(trend: &Trend, start_time: i64, types: &Types) -> Spans {
        let span = |points: Vec<&Point>, step: u64| Span {
            end: seconds(start_time) + seconds(trend.hour.last_step * MINUTE),
            step: seconds(step),
            oldest_wait: points.iter().map(|point| point.oldest_wait).collect(),
            resources: (trend.types.iter().flatten().enumerate())
                .map(|(index, &resource)| Amounts {
                    resource: types.mention(resource),
                    held: points.iter().map(|point| point.held[index]).collect(),
                    pending: points.iter().map(|point| point.pending[index]).collect(),
                })
                .collect(),
        };
        Spans {
            hour: span(trend.hour.points().collect(), MINUTE),
            day: span(trend.day.points().collect(), MINUTES_IN_DAY_STEP * MINUTE),
        }
    }
}

#[derive(Serialize)]
pub struct Running {
    time: f64,
    apps: Option<i64>,
    containers: Option<i64>,
}

pub fn running(records: &[Record]) -> Vec<Running> {
    let known = |value| (value != MISSING).then_some(value);
    let point = |record: &Record| Running {
        time: seconds(record.time),
        apps: known(record.apps),
        containers: known(record.containers),
    };
    records.iter().map(point).collect()
}

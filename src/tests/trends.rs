//! The trends of the status page.

use super::status::{set, status, task};
use super::support::{SECOND, page, queue, registry};
use crate::base::options::Options;
use crate::model::StateId;
use crate::registry::Registry;
use crate::status::trends::MOST_QUEUES;
use serde_json::{Value, json};

const MINUTE: i64 = 60 * SECOND;

fn trends(registry: &Registry, path: &str) -> Value {
    status(registry, &format!("queue={path}"))["detail"]["trends"].take()
}

fn last(values: &Value, count: usize) -> Value {
    let values = values.as_array().unwrap();
    values[values.len() - count..].into()
}

#[test]
fn the_hour_has_each_minute_and_the_day_each_quarter_s_peak() {
    let registry = registry(Options::default());
    task(&registry, "a", "p.q", "pending", 8.0);
    registry.set_time(2 * MINUTE + SECOND).unwrap();
    task(&registry, "a", "p.q", "running", 8.0);
    registry.set_time(4 * MINUTE).unwrap();
    let hour = &trends(&registry, "p")["hour"];
    assert_eq!(hour["end"], 240.0);
    assert_eq!(last(&hour["oldest_wait"], 5), json!([null, 60.0, 120.0, 0.0, 0.0]));
    assert_eq!(last(&hour["resources"][0]["held"], 5), json!([null, 0.0, 0.0, 8.0, 8.0]));

    registry.set_time(90 * MINUTE).unwrap();
    let later = trends(&registry, "p");
    assert_eq!(later["hour"]["resources"][0]["pending"], json!(vec![0.0; 61]));
    assert_eq!(last(&later["day"]["oldest_wait"], 7), json!([null, 120.0, 0.0, 0.0, 0.0, 0.0, 0.0]));
    registry.set_time(10_000_000 * MINUTE).unwrap();
    assert_eq!(trends(&registry, "p")["day"]["resources"][0]["pending"], json!(vec![0.0; 97]));
}

#[test]
fn what_is_stale_or_has_no_ledger_is_a_gap_and_not_zero() {
    let registry = registry(Options::default());
    set(&registry, "q", StateId::PENDING, "cpu", 1.0);
    for (minute, reason) in [(1, ""), (3, "lost"), (4, "")] {
        registry.change(|model, now| model.set_stale(reason, now)).unwrap();
        registry.set_time(minute * MINUTE).unwrap();
    }
    let hour = &trends(&registry, "q")["hour"];
    assert_eq!(last(&hour["resources"][0]["pending"], 4), json!([1.0, null, null, 1.0]));
    assert_eq!(hour["oldest_wait"], json!(vec![Value::Null; 61]));
}

#[test]
fn the_budget_goes_to_the_worst_queues_first() {
    assert!((450..550).contains(&MOST_QUEUES), "docs/operating.md says about 500");
    let registry = registry(Options::default());
    let keys: Vec<_> = (0..2 * MOST_QUEUES).map(|number| queue(&registry, &format!("q{number}"))).collect();
    let followed = || keys.iter().filter(|&&key| registry.trend(key).is_some()).count();
    registry.set_time(MINUTE).unwrap();
    assert_eq!(followed(), MOST_QUEUES - 1);

    set(&registry, "late.starved", StateId::GUARANTEED, "cpu", 1.0);
    set(&registry, "late.starved", StateId::PENDING, "cpu", 1.0);
    task(&registry, "a", "merely_busy", "running", 1.0);
    registry.set_time(2 * MINUTE).unwrap();
    let has_trend = ["", "late", "late.starved", "merely_busy"].map(|path| !trends(&registry, path).is_null());
    assert_eq!((has_trend, followed()), ([true, true, true, false], MOST_QUEUES - 3));
}

#[test]
fn on_the_real_clock_with_no_ticker_a_scrape_takes_the_minute_s_sample() {
    let shared = crate::view::setup::new_registry(Options::default(), None).unwrap();
    let mut registry = std::sync::Arc::into_inner(shared).unwrap();
    registry.started -= 3 * MINUTE;
    set(&registry, "q", StateId::ALLOCATED, "cpu", 2.0);
    assert!(registry.trend(queue(&registry, "q")).is_none());
    page(&registry, "/metrics");
    let trend = registry.trend(queue(&registry, "q")).unwrap();
    let known: Vec<_> = trend.hour.points().map(|point| point.held[0]).filter(|held| !held.is_nan()).collect();
    assert_eq!(known, [2.0]);
}

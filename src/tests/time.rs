//! The history and the windows.

use super::support::{self, SECOND};
use crate::base::options::{DEFAULT_WINDOW, HistoryOptions, Options};
use crate::instruments::BuiltIn;
use crate::model::{QueueKey, StateKind};
use crate::registry::history::{MISSING, Record};
use crate::registry::{Registry, Span};
use parking_lot::Mutex;
use std::sync::Arc;
use std::time::{Duration, Instant};

const MINUTE: i64 = 60 * SECOND;

fn with_history() -> Options {
    Options { history: Some(HistoryOptions::default()), ..Options::default() }
}

fn logging(options: Options) -> (Arc<Registry>, Arc<Mutex<Vec<String>>>) {
    let lines = Arc::new(Mutex::new(Vec::new()));
    let kept = lines.clone();
    let log = Arc::new(move |_, line: &str| kept.lock().push(line.to_owned()));
    (crate::view::setup::new_registry(options, Some(log)).unwrap(), lines)
}

#[test]
fn records_come_each_minute_with_their_due_times() {
    let registry = support::registry(with_history());
    let queue = support::queue(&registry, "root.a");
    registry.report(queue, &support::report(&registry, StateKind::App, "a", "running")).unwrap();
    registry.report(queue, &support::report(&registry, StateKind::Task, "t", "running")).unwrap();
    registry.change(|model, now| model.count_containers(queue, 5, 2, now)).unwrap();
    registry.set_time(MINUTE - 1).unwrap();
    assert_eq!(support::page(&registry, "/history"), "[]\n");
    registry.set_time(2 * MINUTE + 5).unwrap();
    let records = r#"[{"time":60.0,"apps":1,"containers":4},{"time":120.0,"apps":1,"containers":4}]"#;
    assert_eq!(support::page(&registry, "/history").trim(), records);
}

#[test]
fn a_leap_of_centuries_stores_one_ring_of_the_latest_ticks() {
    let registry = support::registry(Options { window: Some(DEFAULT_WINDOW), ..with_history() });
    registry.set_time(i64::MAX).unwrap();
    let times: Vec<_> = registry.history().unwrap().iter().map(|record| record.time).collect();
    let last = i64::MAX / MINUTE * MINUTE;
    assert_eq!(times, (0..1440).rev().map(|back| last - back * MINUTE).collect::<Vec<_>>());
}

#[test]
fn stopping_keeps_the_records_and_starting_again_keeps_the_newest_that_fit() {
    let registry = support::registry(with_history());
    registry.set_time(3 * MINUTE).unwrap();
    registry.stop_history().unwrap();
    registry.stop_history().unwrap();
    registry.set_time(10 * MINUTE).unwrap();
    assert_eq!(registry.history().unwrap().len(), 3);
    registry.start_history(HistoryOptions { period: Duration::from_secs(1), capacity: 2 }).unwrap();
    registry.set_time(10 * MINUTE + SECOND).unwrap();
    let times: Vec<_> = registry.history().unwrap().iter().map(|record| record.time).collect();
    assert_eq!(times, [3 * MINUTE, 10 * MINUTE + SECOND]);
}

#[test]
fn a_negative_container_count_is_stored_and_logged() {
    let (registry, lines) = logging(Options { manual_clock: Some(0), ..with_history() });
    registry.change(|model, now| model.count_containers(QueueKey::CLUSTER, 0, 3, now)).unwrap();
    registry.set_time(MINUTE).unwrap();
    assert_eq!(registry.history().unwrap(), [Record { time: MINUTE, apps: 0, containers: -3 }]);
    assert!(matches!(&lines.lock()[..], [line] if line.contains("-3")));
}

#[test]
fn a_model_that_cannot_be_read_gives_missing_values() {
    let (registry, lines) = logging(Options { manual_clock: Some(0), ..with_history() });
    let busy = registry.model().unwrap();
    std::thread::scope(|scope| scope.spawn(|| registry.set_time(MINUTE)).join().unwrap()).unwrap();
    drop(busy);
    assert_eq!(registry.history().unwrap(), [Record { time: MINUTE, apps: MISSING, containers: MISSING }]);
    assert_eq!(lines.lock().len(), 1);
}

#[test]
fn the_real_clock_ticks_by_itself_until_it_is_stopped() {
    let (registry, _) = logging(Options::default());
    registry.start_history(HistoryOptions { period: Duration::from_millis(2), capacity: 10_000 }).unwrap();
    let deadline = Instant::now() + Duration::from_secs(30);
    while registry.history().unwrap().len() < 3 {
        assert!(Instant::now() < deadline, "the ticker never ran");
        std::thread::sleep(Duration::from_millis(2));
    }
    registry.stop_history().unwrap();
    let records = registry.history().unwrap();
    assert!((records[0].time - registry.start_time).abs() < 30 * SECOND, "records carry the time of day");
    std::thread::sleep(Duration::from_millis(20));
    assert_eq!(registry.history().unwrap(), records);
}

#[test]
fn a_window_shows_its_own_recordings_however_often_it_is_read() {
    let registry = support::registry(Options { window: Some(DEFAULT_WINDOW), ..Options::default() });
    let timer = registry.open_built_in(BuiltIn::Latency, &["op"]).unwrap();
    let read = || [Span::LastWindow, Span::OpenWindow, Span::Own].map(|span| timer.summarise(span, &mut []).unwrap());
    let counts_and_means = || read().map(|found| (found.count(), found.mean()));
    [100, 300].into_iter().for_each(|value| assert!(timer.record(value)));
    assert_eq!(counts_and_means(), [(0, 0.0), (2, 200.0), (2, 200.0)]);
    registry.set_time(10 * SECOND).unwrap();
    timer.record(20);
    assert_eq!(counts_and_means(), [(2, 200.0), (1, 20.0), (3, 140.0)]);
    assert_eq!(counts_and_means(), [(2, 200.0), (1, 20.0), (3, 140.0)]);
    registry.set_time(29 * SECOND).unwrap();
    assert_eq!(read()[0].quantile(timer.family.layout.as_ref().unwrap(), 0.5), 20.0);
    timer.record(7);
    registry.set_time(45 * SECOND).unwrap();
    assert_eq!(counts_and_means()[..2], [(0, 0.0), (0, 0.0)]);
}

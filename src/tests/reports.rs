//! What the naive model does not try: bad details, slips, and reports in the middle of sliced work.

use super::support::{SECOND, amounts, queue, registry, report, samples};
use crate::base::error::ErrorKind;
use crate::base::limit::Limit;
use crate::base::options::Options;
use crate::model::{Model, Move, QueueKey, Reach, Report, ResetOptions, Slice, StateId, StateKind};
use crate::registry::{Registry, Scope};
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

fn task<'a>(registry: &Registry, id: &'a str, state: &str) -> Report<'a> {
    report(registry, StateKind::Task, id, state)
}

fn path_of(registry: &Registry, id: &str) -> Option<String> {
    registry.find_tasks(id.as_bytes(), 1).unwrap().pop().map(|task| task.queue.path().to_owned())
}

fn limited(limit: Limit, most: u64) -> Options {
    let mut options = Options::default();
    options.limits.set(limit, most);
    options
}

#[test]
fn a_bad_detail_is_dropped_said_and_counted_while_the_state_changes() {
    let registry = &registry(limited(Limit::Statuses, 0));
    registry.model().unwrap().declare_dimension("user", 0, false).unwrap();
    let (long, too_long) = (&"x".repeat(5000), ErrorKind::Limit(Limit::TextBytes));
    let new = |id| task(registry, id, "pending");
    let reports = [
        (Report { cause: Some(99), ..new("a") }, ErrorKind::UnknownCause),
        (Report { dimensions: ["ann", "red", "", ""], ..new("b") }, ErrorKind::UnknownDimension),
        (Report { dimensions: [long, "", "", ""], ..new("c") }, too_long),
        (Report { by: long, ..new("d") }, too_long),
        (Report { reason: long, ..new("e") }, too_long),
        (Report { reason: "oom", ..new("f") }, ErrorKind::Limit(Limit::Statuses)),
        (Report { from: b"gone", ..new("g") }, ErrorKind::UnknownTask),
        (Report { mark: 7, ..new("h") }, ErrorKind::InvalidArgument),
    ];
    for (report, dropped) in &reports {
        assert_eq!(registry.take_report(QueueKey::CLUSTER, report).unwrap().unwrap().kind, *dropped);
    }
    let page = samples(registry);
    assert_eq!(page[r#"sched_tasks{state="pending"}"#], 8.0);
    assert_eq!(page.iter().filter(|(series, _)| series.starts_with("sched_refused")).map(|(_, n)| n).sum::<f64>(), 8.0);
    for user in ["ann", "(other)"] {
        assert_eq!(page[&format!(r#"sched_by_user_tasks{{user="{user}",phase="waiting"}}"#)], 1.0);
    }
}

#[test]
fn a_refused_report_changes_nothing_but_keeps_a_listed_task_from_the_sweep() {
    let registry = &registry(Options::default());
    for id in ["listed", "not listed"] {
        registry.report(QueueKey::CLUSTER, &task(registry, id, "pending")).unwrap();
    }
    let mark = registry.mark().unwrap();
    for (id, mark) in [("listed", mark), ("not listed", 0)] {
        let bad = Report { mark, count: Some(0), ..task(registry, id, "running") };
        assert_eq!(registry.take_report(QueueKey::CLUSTER, &bad).unwrap_err().kind, ErrorKind::InvalidNumber);
    }
    assert_eq!(registry.sweep(QueueKey::CLUSTER, Some(StateKind::Task), mark, None).unwrap(), 1);
    assert!(registry.find_tasks(b"listed", 1).unwrap()[0].wait.is_some());
}

#[test]
fn a_long_text_is_cut_between_characters_and_found_by_the_whole() {
    let (registry, name) = (&registry(Options::default()), &"€".repeat(200));
    let named = Report { name, note: name, ..task(registry, "t", "pending") };
    assert!(registry.take_report(QueueKey::CLUSTER, &named).unwrap().is_none());
    let found = registry.find_tasks(name.as_bytes(), 10).unwrap().pop().unwrap().info;
    assert_eq!([found.name, found.note].map(|text| text.unwrap().len()), [255, 255]);
    assert!(registry.find_tasks(b"", 10).unwrap().is_empty());
}

#[test]
fn a_new_id_goes_to_the_nearest_ancestor_that_is_left_wherever_that_is_now() {
    let registry = &registry(Options::default());
    let [team, orphan, in_partition] = ["old.team", "old.team.a.b", "p/x.y"].map(|path| queue(registry, path));
    registry.remove_queue(QueueKey::CLUSTER, "old.team.a").unwrap();
    registry.remove_partition("p").unwrap();
    registry.rename_queue(team, "new.team").unwrap();
    queue(registry, "old.team.a.b");
    for (queue, id, path) in [(orphan, "t", "new.team"), (in_partition, "u", "")] {
        let adjusted = registry.take_report(queue, &task(registry, id, "running")).unwrap().unwrap();
        assert_eq!((adjusted.kind, path_of(registry, id).unwrap().as_str()), (ErrorKind::RemovedQueue, path));
    }
}

#[test]
fn removing_a_partitions_queue_from_the_cluster_is_refused() {
    let registry = &registry(Options::default());
    queue(registry, "gpu/root.a");
    assert!(registry.remove_queue(QueueKey::CLUSTER, "root.a").unwrap_err().message.contains("\"gpu\""));
    registry.remove_queue(QueueKey::CLUSTER, "root.b").unwrap();
}

#[test]
fn a_rename_that_would_pass_a_limit_changes_nothing() {
    for (limit, most) in [(Limit::Depth, 3), (Limit::PathBytes, 8), (Limit::Queues, 3)] {
        let registry = &registry(limited(limit, most));
        queue(registry, "a.b.c");
        let before = samples(registry);
        let refusal = registry.rename_queue(queue(registry, "a"), "new.a").unwrap_err();
        assert_eq!(refusal.kind, ErrorKind::Limit(limit));
        assert!(samples(registry).keys().eq(before.keys()));
    }
}

#[test]
fn a_rename_is_whole_from_its_first_step_for_lists_sweeps_and_paths() {
    let registry = &registry(Options::default());
    let (old, child) = (queue(registry, "old"), queue(registry, "old.x.child"));
    registry.report(child, &task(registry, "t", "running")).unwrap();
    let (mark, reach) = (registry.mark().unwrap(), Reach::of(&registry.subtree(old).unwrap(), "."));
    let mut rename = registry.model().unwrap().begin_rename(old, "new", &reach, 0).unwrap();

    assert_eq!(queue(registry, "new.x.child"), child);
    registry.report(queue(registry, "old.x.child"), &Report { mark, ..task(registry, "t", "pending") }).unwrap();
    registry.report(queue(registry, "new.x.late"), &task(registry, "u", "running")).unwrap();
    assert_eq!(registry.sweep(QueueKey::CLUSTER, Some(StateKind::Task), mark, None).unwrap(), 0);

    while registry.model().unwrap().rename(&mut rename, &mut Slice::default(), 0).is_err() {}
    assert_eq!(path_of(registry, "t").unwrap(), "new.x.child");
    assert_eq!(samples(registry)[r#"sched_queue_allocations_total{queue="new"}"#], 1.0);
}

#[test]
fn a_removal_ends_although_queues_are_registered_under_its_path_after_each_slice() {
    let registry = &registry(Options::default());
    let mut paths = (0..).map(|number| format!("root.{number}"));
    paths.by_ref().take(20).for_each(|path| _ = queue(registry, &path));
    let mut removal = registry.model().unwrap().begin_removal(QueueKey::CLUSTER, "root").unwrap().unwrap();
    for _ in 0..20 {
        if registry.model().unwrap().remove(&mut removal, &mut Slice::default(), 0).is_ok() {
            break;
        }
        paths.by_ref().take(10).for_each(|path| _ = queue(registry, &path));
    }
    assert_eq!(removal.removed.len(), 21);
    assert!(samples(registry).contains_key(r#"sched_queue_info{queue="root.20",parent="root",leaf="true"}"#));
}

#[test]
fn a_report_and_a_batch_go_on_while_readers_of_a_subtree_wait_their_turn() {
    let registry = &registry(Options::default());
    let (root, is_reading, may_end) = (queue(registry, "root"), &AtomicBool::new(false), &AtomicBool::new(false));
    let read = || {
        registry.read_queue(root, Scope::Subtree, |_| {
            assert!(!is_reading.swap(true, Relaxed), "two read at once");
            while !may_end.load(Relaxed) {
                std::thread::sleep(std::time::Duration::from_millis(1));
            }
            is_reading.store(false, Relaxed);
            Ok(())
        })
    };
    std::thread::scope(|scope| {
        (0..32).for_each(|_| _ = scope.spawn(read));
        while !is_reading.load(Relaxed) {
            std::thread::yield_now();
        }
        let running = task(registry, "t", "running");
        let reported = registry.report(root, &running).and(registry.batch().report(root, &running));
        may_end.store(true, Relaxed);
        reported.unwrap();
    });
}

#[test]
fn a_first_preemption_and_a_first_failure_rise_from_a_series_that_is_there() {
    let registry = &registry(Options::default());
    let (queue, failed) = (queue(registry, "q"), task(registry, "", "failed").state);
    let failures = r#"sched_queue_tasks_entered_total{queue="q",state="failed"}"#;
    assert_eq!(samples(registry)[failures], 0.0);
    let failure = Move { from: None, to: Some(failed), count: 1, counted: true };
    registry.change(|model, now| model.move_count(queue, failure, now)).unwrap();
    assert_eq!(samples(registry)[failures], 1.0);

    let losses = [r#"preempted_total{queue="q"}"#, r#"lost_resource_seconds_total{queue="q",resource="gpu"}"#];
    let losses = || losses.map(|series| samples(registry)[&format!("sched_queue_{series}")]);
    let resources = amounts(registry, [("gpu", 1.0)]);
    registry.report(queue, &Report { resources, count: Some(50), ..task(registry, "t", "running") }).unwrap();
    assert_eq!(losses(), [0.0, 0.0]);
    registry.set_time(2 * SECOND).unwrap();
    registry.report(queue, &task(registry, "t", "evicted")).unwrap();
    assert_eq!(losses(), [50.0, 100.0]);
}

#[test]
fn a_pair_that_has_stood_still_for_an_hour_makes_room() {
    let registry = &registry(limited(Limit::PreemptionPairs, 2));
    for (seconds, by) in [(0, "a"), (1, "b"), (2, "a"), (3, "c"), (3601, "d")] {
        registry.set_time(seconds * SECOND).unwrap();
        for state in ["running", "evicted"] {
            registry.report(QueueKey::CLUSTER, &Report { by, ..task(registry, "t", state) }).unwrap();
        }
    }
    let page = samples(registry);
    let count = |by| page.get(&format!(r#"sched_preemption_pairs_total{{by="{by}"}}"#)).copied();
    assert_eq!(["a", "b", "c", "d", "(other)"].map(count), [Some(2.0), None, None, Some(1.0), Some(1.0)]);
}

#[test]
fn a_capture_gives_its_loose_tasks_as_they_were_whatever_is_reported_meanwhile() {
    let registry = &registry(Options::default());
    let wait = |number: u32, cpu: u32| {
        let (id, resources) = (number.to_string(), amounts(registry, [("cpu", cpu.into())]));
        registry.report(QueueKey::CLUSTER, &Report { resources, ..task(registry, &id, "pending") }).unwrap();
    };
    (0..200).for_each(|number| wait(number, number));
    let read =
        |model: &Model, scan, cursor: &mut u32, found: &mut _| model.scan(scan, cursor, found, &mut Slice::default());
    let (scan, mut cursor, mut found) = (registry.model().unwrap().begin_scan().unwrap(), 0, Vec::new());
    let mut random = fastrand::Rng::with_seed(8);
    while read(&registry.model().unwrap(), scan, &mut cursor, &mut found).is_err() {
        wait(random.u32(..300), 1000);
        let (id, state) = (random.u32(..200).to_string(), random.choice(["running", "killed"]).unwrap());
        registry.report(QueueKey::CLUSTER, &Report { existing: true, ..task(registry, &id, state) }).unwrap();
        if (100..104).contains(&cursor) {
            registry.reset(ResetOptions::default()).unwrap();
        }
    }
    assert!(found.iter().map(|kind| kind.resources[0].1.to_f64()).eq((2..200).map(f64::from)));
}

#[test]
fn a_bad_set_to_hold_in_loses_no_report() {
    let registry = &registry(Options::default());
    for (state, is_dropped) in [("running", true), ("pending", false), ("finished", false)] {
        let report = Report { held_as: Some(StateId::MAX), ..task(registry, "t", state) };
        assert_eq!(registry.take_report(QueueKey::CLUSTER, &report).unwrap().is_some(), is_dropped);
        assert_eq!(samples(registry)[&format!("sched_tasks_entered_total{{state=\"{state}\"}}")], 1.0);
    }
}

//! What the naive model cannot check: native buckets, a stale registry, and lists of tasks.

use super::support::{SECOND, amounts, queue, registry, report, samples};
use crate::base::options::Options;
use crate::model::{Report, SetChange, StateId, StateKind};
use crate::registry::{Registry, Scope};
use crate::snapshot::{Selection, Snapshot};

fn set(registry: &Registry, path: &str, state: StateId, amount: f64) {
    let (queue, amounts) = (queue(registry, path), amounts(registry, [("cpu", amount)]));
    registry.change(|model, now| model.change_set(queue, state, SetChange::Replace, &amounts, now)).unwrap();
}

fn task(registry: &Registry, id: &str, path: &str, state: &str, waited: Option<i64>) {
    let resources = amounts(registry, [("cpu", 1.0)]);
    let report = Report { resources, waited, ..report(registry, StateKind::Task, id, state) };
    registry.report(queue(registry, path), &report).unwrap();
}

#[test]
fn all_of_a_waits_native_bucket_is_within_five_percent_of_it() {
    let mut random = fastrand::Rng::with_seed(5);
    let scattered = (0..20).map(|_| 1_000_000 + (random.i64(0..1 << 53) >> random.u32(..40)));
    for wait in [1_000_000, 20_000_000, 65 * 60 * SECOND].into_iter().chain(scattered) {
        let registry = registry(Options::default());
        task(&registry, "t", "", "running", Some(wait));
        let snapshot = Snapshot::take(&registry, Selection::ALL).unwrap();
        let (layout, waits) = (&snapshot.model.layout, &snapshot.cluster().values().ledger().waits);
        let index = layout.native_index(waits.slots[0].0).unwrap();
        for bound in [index - 1, index].map(|index| (f64::from(index) / f64::from(1 << layout.schema)).exp2()) {
            assert!((bound * 1e9 / wait as f64 - 1.0).abs() < 0.05, "{bound} s for {wait} ns");
        }
    }
}

#[test]
fn stale_reports_show_no_gauge_and_add_no_time() {
    let registry = registry(Options::default());
    set(&registry, "a", StateId::GUARANTEED, 2.0);
    task(&registry, "t", "a", "pending", None);
    let set_stale = |reason, seconds| {
        registry.set_time(seconds * SECOND).unwrap();
        registry.change(|model, now| model.set_stale(reason, now)).unwrap();
        samples(&registry)
    };
    let (starved, oldest) = (r#"sched_queue_starved_seconds_total{queue="a"}"#, "sched_oldest_wait_seconds");
    let stale = set_stale("no answer", 10);
    assert_eq!((stale["sched_stale"], stale[starved], stale.get(oldest)), (1.0, 10.0, None));
    let current = set_stale("", 50);
    assert_eq!((current["sched_stale"], current[starved], current[oldest]), (0.0, 10.0, 50.0));
}

#[test]
fn the_longest_waiting_come_first_from_a_subtree_of_any_size() {
    let registry = registry(Options::default());
    for wait in 0..40 {
        task(&registry, &wait.to_string(), &format!("{}.q{}", wait % 2, wait % 18), "pending", Some(wait));
    }
    let listed = |path, scope| -> Vec<_> {
        let tasks = registry.longest_waiting(queue(&registry, path), scope, 3).unwrap();
        tasks.into_iter().filter_map(|task| task.wait).collect()
    };
    assert_eq!(listed("", Scope::Subtree), [39, 38, 37]);
    assert_eq!(listed("0", Scope::Subtree), [38, 36, 34]);
    assert_eq!(listed("0.q2", Scope::Subtree), [38, 20, 2]);
    assert!(listed("0", Scope::Own).is_empty());
}

#[test]
fn a_move_between_two_teams_is_no_break_in_their_departments_starvation() {
    let registry = registry(Options::default());
    set(&registry, "d", StateId::GUARANTEED, 2.0);
    registry.set_time(SECOND).unwrap();
    task(&registry, "t", "d.a", "pending", None);
    registry.set_time(9 * SECOND).unwrap();
    task(&registry, "t", "d.b", "pending", None);
    let department = queue(&registry, "d");
    assert_eq!(registry.model().unwrap().verdicts(department).unwrap().since, SECOND);
}

#[test]
fn a_max_that_is_raised_beyond_two_to_the_64_stays_unlimited() {
    let registry = registry(Options::default());
    let add = |amount| {
        let (queue, amounts) = (queue(&registry, "q"), amounts(&registry, [("cpu", amount)]));
        registry.change(|model, now| model.change_set(queue, StateId::MAX, SetChange::Add, &amounts, now)).unwrap();
        samples(&registry)[r#"sched_queue_resource{queue="q",state="max",resource="cpu"}"#]
    };
    assert_eq!([1e19, 1e19, 1e19, -1e19].map(add), [1e19, f64::INFINITY, f64::INFINITY, f64::INFINITY]);
}

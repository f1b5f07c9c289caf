//! The series of instruments: what pages see of removals and resets, what they count toward, and who waits.

use super::{Registry, Series, Span};
use crate::base::error::ErrorKind;
use crate::base::limit::Limit;
use crate::base::limits::Limits;
use crate::base::options::{DEFAULT_WINDOW, Options};
use crate::instruments::{BuiltIn, Declaration, Family, Kind, Owner};
use crate::model::{QueueKey, ResetOptions};
use crate::snapshot::{Detail, Selection, Snapshot};
use crate::tests::support::{SECOND, queue, registry, samples};
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::time::Duration;

const KINDS: [Kind; 2] = [Kind::Counter, Kind::Histogram];

const COUNTERS: ResetOptions = ResetOptions { counters: true, keep_settings: false };

fn summed(registry: &Registry, kind: Kind, name: &str) -> Arc<Family> {
    let declaration = Declaration { owner: Owner::SummedQueue, ..Declaration::new(kind, name, "", &["user"]) };
    registry.store_mut().unwrap().declare(declaration).unwrap()
}

/// Opens a counter or a histogram, and raises its count.
fn counted(registry: &Arc<Registry>, family: &Arc<Family>, path: &str, user: &str, count: u64) -> Arc<Series> {
    let series = registry.open(family, family.kind(), Some(queue(registry, path)), &[user]).unwrap();
    series.count(count);
    (0..count).for_each(|value| assert!(series.record(1000 * value)));
    series
}

/// The path, the count and the start in seconds of each series that a snapshot shows of the last family.
fn shown(registry: &Registry, selection: Selection) -> Vec<(String, u64, i64)> {
    let snapshot = Snapshot::take(registry, selection).unwrap();
    let path = |queue: usize| snapshot.queues[queue].queue.path().to_owned();
    let series = snapshot.families.last().unwrap().series.iter();
    series.map(|series| (path(series.queue), series.reading.count(), series.start_time / SECOND)).collect()
}

fn expect(registry: &Registry, wanted: &[(&str, u64, i64)]) {
    let wanted: Vec<_> = wanted.iter().map(|&(path, count, start)| (path.to_owned(), count, start)).collect();
    assert_eq!(shown(registry, Selection::ALL), wanted);
}

fn used(registry: &Registry, limit: Limit) -> u64 {
    let mut used = Limits::NONE;
    registry.usage.note(&mut used);
    used.get(limit)
}

fn limited(limit: Limit, most: u64) -> Options {
    let mut options = Options::default();
    options.limits.set(limit, most);
    options
}

#[test]
fn a_sum_that_includes_children_keeps_its_count_and_its_start() {
    for kind in KINDS {
        let registry = registry(Options::default());
        let family = summed(&registry, kind, "work");
        counted(&registry, &family, "root.b", "ann", 1);
        registry.set_time(SECOND).unwrap();
        counted(&registry, &family, "root.a", "ann", 1000);
        let own = counted(&registry, &family, "root", "ann", 20);
        let root = queue(&registry, "root");
        registry.remove_queue(QueueKey::CLUSTER, "root.b").unwrap();
        registry.set_time(2 * SECOND).unwrap();
        let whole = [("", 1021, 0), ("root", 1021, 0), ("root.a", 1000, 1)];
        for path in ["root", ""] {
            registry.reset_queue(queue(&registry, path), COUNTERS).unwrap();
            expect(&registry, &whole);
        }
        assert_eq!(own.read(Span::Own).unwrap().count(), 0);
        registry.remove_one(&own);
        expect(&registry, &whole);
        registry.remove_series(&family, Some(root), &[]).unwrap();
        expect(&registry, &whole);

        registry.reset_queue(queue(&registry, "root.a"), COUNTERS).unwrap();
        expect(&registry, &[whole[0], whole[1], ("root.a", 0, 2)]);
        registry.remove_queue(QueueKey::CLUSTER, "root.a").unwrap();
        registry.remove_series(&family, Some(root), &[]).unwrap();
        expect(&registry, &whole[..1]);
        counted(&registry, &family, "root", "ann", 1);
        registry.set_time(3 * SECOND).unwrap();
        registry.reset(COUNTERS).unwrap();
        expect(&registry, &[("", 0, 3), ("root", 0, 3)]);
        assert_eq!(Snapshot::take(&registry, Selection::ALL).unwrap().counters_start_time, 3 * SECOND);
    }
}

#[test]
fn a_page_that_has_begun_sees_nothing_of_a_later_removal_reset_or_close() {
    let changes: [fn(&Arc<Registry>); 4] = [
        |registry| registry.remove_queue(QueueKey::CLUSTER, "root.a").unwrap(),
        |registry| registry.reset_queue(queue(registry, "root.a"), COUNTERS).unwrap(),
        |registry| registry.reset(COUNTERS).unwrap(),
        |registry| registry.close(),
    ];
    for (kind, change) in KINDS.into_iter().flat_map(|kind| changes.map(|change| (kind, change))) {
        let registry = registry(Options::default());
        let family = summed(&registry, kind, "work");
        let _handles =
            [("root", 2), ("root.a", 30)].map(|(path, count)| counted(&registry, &family, path, "ann", count));
        let mut begun = registry.capture(&|_| true, Duration::ZERO, &mut registry.budget.open()).unwrap();
        change(&registry);
        _ = registry.reset(COUNTERS);
        let entries = begun.families.pop().unwrap().entries;
        let counts: Vec<_> =
            entries.iter().map(|(_, entry)| entry.read(&begun.pulled, true).unwrap().count()).collect();
        assert_eq!(counts, [2, 30]);
    }
}

#[test]
fn a_removed_series_keeps_its_last_value_and_counts_for_what_it_can_hold_until_its_handle_goes() {
    for kind in KINDS {
        let registry = registry(Options::default());
        let declaration = Declaration { striped: true, ..Declaration::new(kind, "work", "", &["user"]) };
        let family = registry.store_mut().unwrap().declare(declaration).unwrap();
        let stale = counted(&registry, &family, "", "ann", 7);
        assert!(used(&registry, Limit::SeriesBytes) >= 2048);
        registry.remove_series(&family, None, &[]).unwrap();
        let successor = counted(&registry, &family, "", "ann", 1);
        registry.remove_one(&stale);
        assert!(stale.count(1) && stale.record(1));
        assert_eq!([&stale, &successor].map(|series| series.read(Span::Own).unwrap().count()), [7, 1]);
        assert_eq!([&stale, &successor].map(|series| series.removed.load(Relaxed)), [1, 0]);
        registry.remove_one(&successor);
        drop(successor);
        // A binding's add brings a counter's page back. A histogram's pages stay away.
        let is_fully_charged = used(&registry, Limit::SeriesBytes) > family.words.bytes_in_use() as u64;
        assert_eq!(is_fully_charged, kind == Kind::Counter);
        assert!(used(&registry, Limit::SeriesBytes) > 200);
        drop(stale);
        assert_eq!([Limit::Series, Limit::SeriesBytes].map(|limit| used(&registry, limit)), [0, 0]);
    }
}

#[test]
fn a_window_that_does_not_fit_is_lost_and_counted_and_comes_back_when_it_does() {
    let probe = registry(Options::default());
    counted(&probe, &summed(&probe, Kind::Histogram, "work"), "", "ann", 0);
    let two_series = 2 * used(&probe, Limit::SeriesBytes);
    let registry = registry(Options { window: Some(DEFAULT_WINDOW), ..limited(Limit::SeriesBytes, two_series) });
    let family = summed(&registry, Kind::Histogram, "work");
    let [kept, other] = [("ann", 5), ("bob", 0)].map(|(user, count)| counted(&registry, &family, "", user, count));
    let window_at = |seconds| {
        kept.record(1);
        registry.set_time(seconds * SECOND).unwrap();
        kept.read(Span::LastWindow).unwrap().count()
    };
    assert_eq!(window_at(10), 0);
    assert_eq!(samples(&registry)["sched_refused_total{reason=\"max_series_bytes\"}"], 1.0);
    registry.remove_one(&other);
    drop(other);
    assert_eq!([window_at(20), window_at(30)], [0, 1]);
    assert!(used(&registry, Limit::SeriesBytes) > two_series / 2);
    assert_eq!(kept.read(Span::Own).unwrap().count(), 8);
}

#[test]
fn built_in_families_have_some_series_that_no_limit_refuses() {
    let registry = registry(limited(Limit::Series, 1));
    counted(&registry, &summed(&registry, Kind::Counter, "work"), "", "ann", 1);
    registry.write_built_in(BuiltIn::Leader, &[], 1).unwrap();
    let refusal = (0..).find_map(|n| registry.write_built_in(BuiltIn::Nodes, &[&n.to_string()], 1).err().zip(Some(n)));
    assert_eq!(refusal.map(|(error, n)| (error.kind, n)), Some((ErrorKind::Limit(Limit::Series), 256)));
    registry.write_built_in(BuiltIn::Latency, &["round"], 1).unwrap();
}

#[test]
fn what_is_not_selected_is_neither_shown_nor_pulled() {
    let registry = registry(Options::default());
    let pulls = Arc::new(AtomicU64::new(0));
    let counter = pulls.clone();
    let pull = Box::new(move || Some(counter.fetch_add(1, Relaxed) as f64));
    registry.open_pull_gauge(&summed(&registry, Kind::Gauge, "level"), None, &["ann"], pull).unwrap();
    let family = summed(&registry, Kind::Histogram, "work");
    counted(&registry, &family, "a.b.c", "ann", 3);
    counted(&registry, &family, "d", "ann", 4);
    let named = |name: &str| Selection { names: vec![name.to_owned()], ..Selection::ALL };
    let shallow = shown(&registry, Selection { depth: Some(1), ..named("sched_queue_work_count") });
    assert_eq!(shallow, [("".into(), 7, 0), ("a".into(), 3, 0), ("d".into(), 4, 0)]);
    assert_eq!(shown(&registry, named("sched_work_total")), []);
    let without = Snapshot::take(&registry, named("sched_nodes")).unwrap();
    assert_eq!(
        ["queue_work_sum", "level", "nodes", "wor"].map(|name| without.host_claims(name)),
        [true, true, false, false]
    );
    assert_eq!(pulls.load(Relaxed), 0);
    shown(&registry, Selection { pull_timeout: Some(Duration::from_secs(10)), ..named("sched_level") });
    assert_eq!(pulls.load(Relaxed), 1);
    assert_eq!(shown(&registry, named("sched_partition_work_count")).len(), 5);
}

#[test]
fn a_snapshot_is_charged_for_the_detail_that_it_keeps() {
    let registry = registry(limited(Limit::PageBytes, 100_000));
    let family = summed(&registry, Kind::Histogram, "work");
    (0..50).for_each(|user| drop(counted(&registry, &family, "a.b", &user.to_string(), 3000)));
    let refusal = Snapshot::take(&registry, Selection::ALL).err().unwrap();
    assert_eq!((refusal.kind, registry.budget.used()), (ErrorKind::Limit(Limit::PageBytes), 0));
    let coarse = Snapshot::take(&registry, Selection { detail: Detail::ClassicBuckets, ..Selection::ALL }).unwrap();
    let first = &coarse.families.last().unwrap().series[0].reading;
    let counts = first.distributions().unwrap().total.classic_counts(family.layout.as_ref().unwrap());
    assert_eq!(counts[..9], [1, 0, 0, 1, 9, 90, 900, 1999, 0]);
}

#[test]
fn other_callers_get_the_lock_in_the_middle_of_a_removal() {
    let registry = registry(Options::default());
    let family = summed(&registry, Kind::Histogram, "work");
    // A busy machine may not run this thread while the other removes, so it has many tries.
    let has_seen_a_part = (0..200).any(|_| {
        let all: Vec<_> = (0..2000).map(|user| counted(&registry, &family, "a", &format!("{user:04}"), 1)).collect();
        std::thread::scope(|scope| {
            let removal = scope.spawn(|| registry.remove_queue(QueueKey::CLUSTER, "a").unwrap());
            std::iter::from_fn(|| (!removal.is_finished()).then(|| registry.store_mut().unwrap()))
                .any(|_store| all[0].removed.load(Relaxed) > all[1999].removed.load(Relaxed))
        })
    });
    assert!(has_seen_a_part);
    assert!(shown(&registry, Selection::ALL).iter().all(|(path, ..)| path.is_empty()));
    assert_eq!(used(&registry, Limit::Series), 2000);
}

//! Seeded logs, fed both to the library and to a naive model, whose pages must agree after each event.

mod event;
mod ledger;
mod model;
mod page;
mod real;
mod verdicts;

use super::support;
use crate::base::limit::Limit;
use crate::base::options::Options;
use crate::model::StateKind;
use event::{Event, IDS, Name, TEXTS};
use fastrand::Rng;
use std::collections::{BTreeMap, BTreeSet};

/// Whether these are there at all is part of their meaning. Any other may be absent for 0.
fn presence_matters(series: &str) -> bool {
    let families =
        ["usage_ratio", "starved_seconds", "sched_resource{", "queue_resource{", "_info", "user_tasks", "team_tasks"];
    families.iter().any(|part| series.contains(part))
}

fn compare(real: &BTreeMap<String, f64>, naive: &BTreeMap<String, f64>, context: impl Fn() -> String) {
    for series in real.keys().filter(|series| !naive.contains_key(*series)).chain(naive.keys()) {
        let (found, wanted) = (real.get(series), naive.get(series));
        let (value, exact) = (found.copied().unwrap_or(0.0), wanted.copied().unwrap_or(0.0));
        let is_near = value == exact
            || exact.is_finite() && (value - exact).abs() <= exact.abs() * 1e-12 + 1e-15
            || exact == 0.0 && value < 0.0 && series.contains("dominant_share");
        let agree = is_near && (found.is_some() == wanted.is_some() || !presence_matters(series));
        assert!(agree || !page::is_modelled(series), "{series} is {found:?}, not {wanted:?}\n{}", context());
    }
}

fn assert_no_counter_fell(before: &BTreeMap<String, f64>, after: &BTreeMap<String, f64>) {
    for (series, was) in before.iter().filter(|(series, was)| after.get(*series).is_some_and(|is| is < was)) {
        assert!(!["_total", "_bucket", "_sum"].iter().any(|part| series.contains(part)), "{series} fell from {was}");
    }
}

/// Gives each obstacle that some task had, and whether that task starved its queue.
fn run(seed: u64, roll_up: bool, next_event: fn(&mut Rng, &[usize]) -> Event) -> BTreeSet<(Name, bool)> {
    let mut random = Rng::with_seed(seed);
    let (queue_histograms, ignored) = (random.bool(), (random.u8(..3) == 0).then_some("memory"));
    let mut options = Options { roll_up, queue_histograms, ..Options::default() };
    options.wait_buckets = vec![1 << 22, 1 << 36, 1 << 43];
    let has_few_pairs = seed.is_multiple_of(2);
    let (max_pairs, bounds) = (if has_few_pairs { 3 } else { 1000 }, options.wait_buckets.clone());
    options.limits.set(Limit::PreemptionPairs, max_pairs as u64);
    let mut naive = model::Naive { roll_up, ignored, bounds, max_pairs, ..Default::default() };
    naive.queue("");
    let mut real = real::Real::new(options, ignored);
    let (mut log, mut before, mut seen) = (Vec::new(), BTreeMap::new(), BTreeSet::new());
    for _ in 0..150 {
        let mut event = next_event(&mut random, &naive.recent_marks());
        // A sweep has no stated order, so which of its preemptions would get the last pair is not known.
        if has_few_pairs && let Event::Sweep { kind: Some(StateKind::Task), ending: Some(ending), .. } = &mut event {
            *ending = "finished";
        }
        log.push(format!("{event:?}"));
        let context = || format!("seed {seed}, roll-up {roll_up}:\n{}", log.join("\n"));
        assert_eq!(real.apply(&event), naive.apply(&event), "{}", context());
        assert_eq!(real.adjusted, naive.adjusted, "{}", context());
        for text in IDS.into_iter().chain(TEXTS) {
            assert_eq!(real.find(text), naive.find(text), "{}", context());
        }
        let after = support::samples(&real.registry);
        compare(&after, &page::samples(&naive, queue_histograms), context);
        let running = real.registry.model().unwrap().running();
        assert_eq!((running.apps, running.containers), page::running(&naive), "{}", context());
        if !matches!(event, Event::Reset { options, .. } if options.counters) {
            assert_no_counter_fell(&before, &after);
        }
        before = after;
        let all_work = naive.all_work();
        seen.extend(all_work.iter().map(|work| (naive.obstacle(work).0, naive.starves(work, work.path, "guaranteed"))));
    }
    seen
}

/// `SEEDS` in the environment lengthens the run.
fn seeds() -> std::ops::Range<u64> {
    0..std::env::var("SEEDS").map_or(4, |seeds| seeds.parse().unwrap())
}

#[test]
fn the_page_is_the_naive_models_with_roll_up() {
    seeds().for_each(|seed| drop(run(seed, true, Event::random)));
}

#[test]
fn the_page_is_the_naive_models_without_roll_up() {
    seeds().for_each(|seed| drop(run(seed + 1_000_000, false, Event::random)));
}

#[test]
fn the_obstacles_and_verdicts_of_a_busy_cluster_are_the_naive_models() {
    // Seven obstacles, five of which can starve a queue.
    const EVERY_OUTCOME: usize = 12;
    let (mut seen, mut seed) = (BTreeSet::new(), 0);
    while seen.len() < EVERY_OUTCOME || seeds().contains(&seed) {
        assert!(seed < 40 || seeds().contains(&seed), "the logs reach only {seen:?}");
        seen.extend(run(seed, seed % 4 < 3, Event::of_a_busy_cluster));
        seed += 1;
    }
}

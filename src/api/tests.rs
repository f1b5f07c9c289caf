//! The API as a Rust host meets it.

use super::testing::{self, assert_page, compare, value};
use super::*;
use std::sync::Arc;
use std::time::Duration;

fn refused(registry: &Registry, reason: &str) -> f64 {
    registry.read_sample("sched_refused_total", &[("reason", reason)]).unwrap()
}

fn with(options: Options) -> Registry {
    Registry::with_options(options.manual_clock(Duration::ZERO)).unwrap()
}

#[test]
fn every_handle_can_be_shared_between_threads() {
    fn shared<T: Send + Sync>() {}
    shared::<(Registry, Queue, Family, Counter, Gauge, Histogram, Timer, PullGauge, TaskInfo, Error)>();
    #[cfg(feature = "exporter")]
    shared::<Exporter>();
}

#[test]
fn a_refusal_is_counted_once_however_deep_it_arose() {
    let registry = testing::registry();
    assert_eq!(registry.register_queue("a..b").unwrap_err().kind(), ErrorKind::InvalidArgument);
    assert!(registry.find_family("latency_seconds").unwrap().timer(&[]).is_err());
    assert_eq!([refused(&registry, "invalid_path"), refused(&registry, "invalid_argument")], [1.0, 1.0]);
}

#[test]
fn dropping_a_registry_drops_its_callbacks_and_orphans_its_handles() {
    let (registry, witness) = (testing::registry(), Arc::new(()));
    let (queue, held) = (registry.register_queue("a").unwrap(), witness.clone());
    let family = registry.declare(FamilyOptions::gauge("level", "")).unwrap();
    let _gauge = family.pull_gauge(&[], move || Some(Arc::strong_count(&held) as f64)).unwrap();
    drop(registry);
    assert_eq!(Arc::strong_count(&witness), 1);
    queue.report(Task::new("t", TaskState::RUNNING)).unwrap();
    assert_eq!(queue.read_totals(Scope::Own).unwrap_err().kind(), ErrorKind::Gone);
}

#[test]
fn a_panic_in_a_callback_costs_only_that_call() {
    let registry = with(Options::new().pull_timeout(Duration::from_secs(60)));
    let family = registry.declare(FamilyOptions::gauge("level", "")).unwrap();
    let _gauge = family.pull_gauge(&[], || panic!("in a pull gauge")).unwrap();
    let error = registry.visit(View::Native, |_| panic!("in a visit")).unwrap_err();
    assert_eq!((error.kind(), error.to_string().as_str()), (ErrorKind::Internal, "internal error: in a visit"));
    assert_eq!(value(&registry, r#"sched_pull_failures_total{cause="failed"}"#).unwrap(), 2.0);
}

#[test]
fn a_built_in_family_yields_its_name_to_the_hosts() {
    let registry = testing::registry();
    for name in ["tasks", "run_seconds"] {
        registry.declare(FamilyOptions::gauge(name, "")).unwrap().gauge(&[]).unwrap().set(7.0);
    }
    assert_page(&registry, "sched_tasks 7 \n sched_run_seconds 7 \n sched_view_collisions 2");
}

#[test]
fn a_constant_label_hides_no_family_and_is_on_no_sample_twice() {
    let families = |registry: &Registry| {
        let user = registry.declare_dimension("user", DimensionOptions::default()).unwrap();
        let queue = registry.register_queue("a").unwrap();
        queue.report(Task::new("t", TaskState::RUNNING).dimension(user, "ann")).unwrap();
        queue.report(Task::new("t", TaskState::EVICTED).by("b")).unwrap();
        registry.render("/metrics").unwrap().matches("# TYPE").count()
    };
    let labelled =
        with(Options::new().constant_label("phase", "beta").constant_label("kind", "gpu").constant_label("by", "us"));
    assert_eq!(families(&labelled), families(&testing::registry()));
    let running = r#"kind="task",state="running",phase="holding",exported_phase="beta",exported_kind="gpu",by="us""#;
    assert_eq!(value(&labelled, &format!("sched_state_info{{{running}}}")).unwrap(), 1.0);
}

#[test]
fn a_sum_of_samples_counts_no_queue_twice() {
    let running = [("state", "running")];
    for (roll_up, paths, sum) in
        [(true, ["a", "b"], Some(2.0)), (true, ["a.b", "c"], None), (false, ["a", "a.b"], Some(2.0))]
    {
        let registry = with(Options::new().roll_up(roll_up));
        for path in paths {
            registry.register_queue(path).unwrap().report(Task::new(path, TaskState::RUNNING)).unwrap();
        }
        let read = registry.read_sample("sched_queue_tasks", &running);
        assert_eq!(read.as_ref().ok(), sum.as_ref(), "{paths:?}");
        assert!(read.err().is_none_or(|error| error.to_string().contains("name a queue")));
        assert!(registry.read_sample("sched_queue_info", &[]).is_ok());
    }
}

#[test]
fn a_state_of_the_wrong_kind_is_named() {
    let refusal = testing::registry().cluster().report(Task::new("t", TaskState(ResourceSet::PENDING.0))).unwrap_err();
    assert_eq!(refusal.to_string(), r#""pending" is a state of resource sets, not of tasks"#);
}

#[test]
fn a_counters_fractions_sum_exactly_through_threads_removals_and_resets() {
    let registry = testing::registry();
    let family = registry.declare(FamilyOptions::counter("cost", "").summed().striped()).unwrap();
    let open = |path| family.in_queue(&registry.register_queue(path).unwrap()).unwrap().counter(&[]).unwrap();
    let (a, b) = (open("a"), open("b"));
    std::thread::scope(|scope| (0..4).for_each(|_| _ = scope.spawn(|| (0..50_000).for_each(|_| a.add_f64(0.9)))));
    [0.1, 0.2, f64::NAN, f64::INFINITY, -0.5, 1e19, -0.0].into_iter().for_each(|cost| b.add_f64(cost));
    assert_eq!([a.read_f64(Scope::Own).unwrap(), b.read_f64(Scope::Own).unwrap()], [180_000.0, 0.3]);
    b.add(2);
    assert_eq!((b.read(Scope::Own).unwrap(), refused(&registry, "invalid_number")), (2, 4.0));
    registry.remove_queue("a").unwrap();
    registry.register_queue("b").unwrap().reset(Reset { counters: true, ..Reset::default() }).unwrap();
    b.add_f64(1e-12);
    assert_page(&registry, "sched_cost_total 180002.3 \n sched_queue_cost_total{queue=\"b\"} 1e-12");
}

#[test]
fn a_fractional_histogram_has_exact_buckets_and_sums() {
    let registry = with(Options::new().windows(true));
    let family = registry.declare(FamilyOptions::fractional_histogram("fit", "", &[0.0, 0.1, 1.0, 2.5e12]).striped());
    let fit = family.unwrap().histogram(&[]).unwrap();
    [-0.0, 1e-300, 0.1, 0.1f64.next_up(), 0.7, f64::NAN, -1.0, f64::INFINITY]
        .into_iter()
        .for_each(|x| fit.record_f64(x));
    registry.set_time(Duration::from_secs(10)).unwrap();
    fit.record(2);
    fit.record_f64(0.25);
    registry.latency_timer("cycle").map(|timer| Histogram(timer.0).record_f64(0.5)).unwrap();
    assert_eq!(refused(&registry, "invalid_number"), 4.0);
    assert_page(
        &registry,
        r#"sched_fit_bucket{le="0"} 1
           sched_fit_bucket{le="0.1"} 3
           sched_fit_bucket{le="1"} 6
           sched_fit_bucket{le="2500000000000"} 7
           sched_fit_bucket{le="+Inf"} 7
           sched_fit_sum 3.150000000000001
           sched_fit_count 7"#,
    );
    let window = fit.read(Scope::OpenWindow, &[]).unwrap();
    assert_eq!((window.count, window.sum, window.mean), (2, 2.25, 1.125));
    for bounds in [&[-1.0][..], &[f64::NAN], &[f64::INFINITY], &[0.5, 0.25]] {
        assert!(registry.declare(FamilyOptions::fractional_histogram("bad", "", bounds)).is_err(), "{bounds:?}");
    }
}

#[test]
fn a_fractional_histograms_quantiles_are_within_the_stated_error_at_every_scale() {
    let (registry, mut random) = (testing::registry(), fastrand::Rng::with_seed(5));
    let family = registry.declare(FamilyOptions::fractional_histogram("joules", "", &[])).unwrap();
    let histogram = family.histogram(&[]).unwrap();
    let mut values: Vec<f64> = (0..1000).map(|_| (random.f64() * 102.0 - 39.0).exp2()).collect();
    values.iter().for_each(|&value| histogram.record_f64(value));
    values.sort_by(f64::total_cmp);
    let ranks: Vec<_> = (1..=1000).map(|rank| f64::from(rank) / 1000.0).collect();
    for (found, exact) in histogram.read(Scope::Own, &ranks).unwrap().quantiles.into_iter().zip(values) {
        assert!((found - exact).abs() <= exact * 0.011, "{found} for {exact}");
    }
}

#[test]
fn the_test_helpers_say_what_differs() {
    let registry = testing::registry();
    let family = registry.declare(FamilyOptions::gauge("level", "").labels(&["of", "at"])).unwrap();
    for (of, level) in [("a", 1.0), ("b", 2.0), ("}\"\\\n# é", 0.5)] {
        family.gauge(&[of, "x"]).unwrap().set(level);
    }
    let odd = r#"sched_level{of="}\"\\\n# é",at="x"}"#;
    assert_eq!(value(&registry, odd).unwrap(), 0.5);
    let missing = value(&registry, r#"sched_level{of="b"}"#).unwrap_err();
    assert_eq!(
        missing.to_string(),
        r#"the page has no sched_level{of="b"}; the nearest is sched_level{at="x",of="b"}"#
    );

    let typed = format!(
        "\u{feff}# TYPE sched_level gauge\r\n\t{odd} 5e-1\r\n sched_level {{ at = \"x\", of=\"a\", }}  3\r\nsched_gone 1"
    );
    let difference = r#"the page (+) is not as expected (-):
- sched_gone 1
- sched_level{at="x",of="a"} 3
+ sched_level{at="x",of="a"} 1
+ sched_level{at="x",of="b"} 2
"#;
    assert_eq!(compare(&registry, &typed).unwrap().as_deref(), Some(difference));
    for (bad, cause) in [
        ("# only a comment", "no sample"),
        ("a 1\na{b=c} 1", "line 2, \"a{b=c} 1\": expected a label's value in double quotes"),
        ("a{b=\"c} 1", "a closing quote"),
        ("a", "one number"),
        ("a 1\na 2", "twice"),
    ] {
        let refusal = compare(&registry, bad).unwrap_err().to_string();
        assert!(refusal.contains(cause), "{refusal}");
    }
}

#[test]
fn a_batch_applies_in_order_and_gives_each_result() {
    let (registry, other) = (testing::registry(), testing::registry());
    let (queue, foreign) = (registry.register_queue("a").unwrap(), other.cluster());
    let ids: Vec<_> = (0..700).map(|id| id.to_string()).collect();
    let states = [TaskState::PENDING, TaskState::RUNNING, TaskState::FINISHED];
    let lives = ids.iter().flat_map(|id| states.map(|state| (&queue, Task::new(id, state))));
    // The host's iterator may call the library.
    let lives = lives.inspect(|_| _ = registry.mark());
    let odd = [
        (&queue, Task::new("0", TaskState::FINISHED)),
        (&foreign, Task::new("x", TaskState::RUNNING)),
        (&queue, Task::new("y", TaskState::PENDING).cause(Cause(99))),
    ];
    let results = registry.report_all(lives.chain(odd));
    assert!(results[..2100].iter().all(|result| matches!(result, Ok(Outcome::Taken))));
    let [Err(unknown), Err(foreign), Ok(Outcome::Adjusted(_))] = &results[2100..] else {
        panic!("{:?}", &results[2100..])
    };
    assert_eq!([unknown.kind(), foreign.kind()], [ErrorKind::UnknownId, ErrorKind::InvalidArgument]);
    assert_eq!(
        ["unknown_task", "invalid_argument", "unknown_cause"].map(|reason| refused(&registry, reason)),
        [1.0; 3]
    );
    assert_eq!(queue.read_totals(Scope::Own).unwrap().releases, 700);
}

#[test]
fn a_reconcile_undoes_no_event_and_sweeps_only_after_a_whole_list() {
    let registry = testing::registry();
    let queue = registry.register_queue("a").unwrap();
    let running = |id| (&queue, Task::new(id, TaskState::RUNNING));
    assert!(registry.report_all(["ends", "stays", "vanished"].map(running)).iter().all(Result::is_ok));

    drop(registry.reconcile(&queue).unwrap());
    let pass = registry.reconcile(&queue).unwrap();
    queue.report(Task::new("ends", TaskState::FINISHED)).unwrap();
    queue.report(Task::new("new", TaskState::RUNNING)).unwrap();
    let twice = [(registry.register_resource("cpu").unwrap(), 1.0); 2];
    let results = pass.report([running("ends"), (&queue, Task::new("stays", TaskState::RUNNING).resources(&twice))]);
    assert!(results[0].is_ok() && results[1].is_err());
    assert_eq!([refused(&registry, "invalid_argument"), refused(&registry, "unknown_state")], [1.0, 0.0]);
    assert_eq!(pass.finish(Some(TaskState::LOST)).unwrap(), 1);
    assert_eq!(
        ["ends", "stays", "vanished", "new"].map(|id| registry.read_task(id).is_ok()),
        [false, true, false, true]
    );
}

#[test]
fn a_task_is_found_by_its_names_and_follows_its_renamed_queue() {
    let registry = testing::registry();
    let queue = registry.register_queue("old.team").unwrap();
    let binds = registry.declare(FamilyOptions::counter("binds", "").summed()).unwrap();
    let binds = binds.in_queue(&queue).unwrap().counter(&[]).unwrap();
    binds.add(5);
    queue.report(Task::new("uid", TaskState::PENDING).app("job").name("ns/pod").note("no GPU").spread()).unwrap();
    queue.rename("new.team").unwrap();
    binds.add(1);
    for text in ["uid", "job", "ns/pod"] {
        let [task] = &registry.find_tasks(text, 10).unwrap()[..] else { panic!("{text}") };
        assert_eq!((task.queue(), task.note(), task.is_spread()), ("new.team", Some("no GPU"), true));
    }
    assert!(registry.cluster().find_queue("old.team").unwrap().is_none());
    assert!(registry.cluster().find_queue(&"x".repeat(1 << 20)).unwrap().is_none());
    let slip = registry.register_queue("new").unwrap().find_queue("team").unwrap_err();
    assert!(slip.to_string().contains("is a queue, not the cluster or a partition"), "{slip}");
    assert_page(
        &registry,
        r#"sched_binds_total 6
           sched_queue_binds_total{queue="old"} 5
           sched_queue_binds_total{queue="new"} 1
           sched_queue_binds_total{queue="new.team"} 1"#,
    );
}

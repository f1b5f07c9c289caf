//! Built-in names and labels beside the same ones of the host.

use super::support::{queue, registry, report, samples};
use crate::base::error::ErrorKind;
use crate::base::label::Label;
use crate::base::options::Options;
use crate::instruments::{Declaration, Kind, Owner};
use crate::model::{Report, StateKind};

#[test]
fn a_hosts_family_keeps_a_name_that_is_built_in() {
    let registry = registry(Options::default());
    let declaration =
        Declaration { owner: Owner::SummedQueue, ..Declaration::new(Kind::Counter, "preempted", "", &[]) };
    let family = registry.store_mut().unwrap().declare(declaration).unwrap();
    let queue = queue(&registry, "p/a");
    registry.open(&family, Kind::Counter, Some(queue), &[]).unwrap().count(7);
    for state in ["running", "evicted"] {
        registry.report(queue, &report(&registry, StateKind::Task, "t", state)).unwrap();
    }
    let page = samples(&registry);
    assert_eq!(page["sched_preempted_total"], 7.0);
    assert_eq!(page[r#"sched_partition_preempted_total{partition="p"}"#], 7.0);
    assert_eq!(page[r#"sched_queue_preempted_total{partition="p",queue="a"}"#], 7.0);
    assert_eq!(page["sched_view_collisions"], 3.0);
}

#[test]
fn a_constant_label_hides_no_family_that_has_a_label_of_its_name() {
    let constant_labels = ["partition", "user", "phase", "by"].map(|name| Label::new(name, "mine")).into();
    let registry = registry(Options { constant_labels, ..Options::default() });
    assert_eq!(registry.model().unwrap().register_partition("p", 0).unwrap_err().kind, ErrorKind::Conflict);
    assert_eq!(registry.model().unwrap().declare_dimension("user", 0, false).unwrap_err().kind, ErrorKind::Conflict);
    registry.model().unwrap().declare_dimension("team", 0, true).unwrap();
    for state in ["running", "evicted"] {
        let report = Report { dimensions: ["red", "", "", ""], ..report(&registry, StateKind::Task, "t", state) };
        registry.report(queue(&registry, "a"), &report).unwrap();
    }
    let page = samples(&registry);
    let has = |name: &str| page.keys().any(|series| series.starts_with(name));
    assert!(has("sched_by_team_wait_seconds") && has("sched_queue_preempted_total"));
    assert!(has("sched_by_team_tasks") && has("sched_preemption_pairs_total") && has("sched_state_info"));
}

#[test]
fn a_family_with_its_own_partition_label_stays_out_of_the_partitions() {
    let registry = registry(Options::default());
    let declaration =
        Declaration { owner: Owner::Queue, ..Declaration::new(Kind::Counter, "sorts", "", &["partition"]) };
    let family = registry.store_mut().unwrap().declare(declaration).unwrap();
    let open = |path| registry.open(&family, Kind::Counter, Some(queue(&registry, path)), &["x"]).err();
    assert!(open("a").is_none());
    assert_eq!(open("p/a").map(|refusal| refusal.kind), Some(ErrorKind::Conflict));
}

#[test]
fn a_dimension_cannot_have_the_name_of_another_label() {
    let registry = registry(Options::default());
    for name in ["queue", "partition", "phase", "resource", "le", "quantile", "__name__", "a-b"] {
        let refusal = registry.model().unwrap().declare_dimension(name, 0, false).unwrap_err();
        assert_eq!(refusal.kind, ErrorKind::InvalidArgument, "{name}");
    }
}

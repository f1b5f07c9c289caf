//! What the YARN view shows that a replay cannot report.

use super::support::{SECOND, page, queue, registry};
use crate::base::options::{DEFAULT_WINDOW, Options, View};
use crate::instruments::{BuiltIn, Declaration, Kind, Owner};
use crate::registry::Registry;
use serde_json::{Value, json};
use std::sync::Arc;

fn yarn() -> Arc<Registry> {
    registry(Options { view: View::Yarn, window: Some(DEFAULT_WINDOW), separator: "/".into(), ..Options::default() })
}

fn bean(registry: &Registry, source: &str) -> Value {
    let page = page(registry, &format!("/jmx?qry=Hadoop:service=ResourceManager,name={source}"));
    serde_json::from_str::<Value>(&page).unwrap()["beans"][0].take()
}

/// Declares a family of queues with the label `pool`, and writes 4 to one series of it.
fn write(registry: &Arc<Registry>, kind: Kind, name: &str, yarn_name: &str, path: &str, pool: &str) {
    let declaration = Declaration {
        owner: Owner::SummedQueue,
        view_name: Some(yarn_name.into()),
        ..Declaration::new(kind, name, "", &["pool"])
    };
    let family = registry.store_mut().unwrap().declare(declaration).unwrap();
    let series = registry.open(&family, kind, Some(queue(registry, path)), &[pool]).unwrap();
    assert!(match kind {
        Kind::Counter => series.count(4),
        Kind::Gauge => series.set(4.0),
        Kind::Histogram => series.record(4),
    });
}

#[test]
fn a_hosts_families_join_their_queues_beans() {
    let registry = yarn();
    write(&registry, Kind::Counter, "hits", "Hits.{pool}", "root/a.b", "x\"");
    write(&registry, Kind::Histogram, "delay", "Delay", "root/a.b", "x");
    registry.set_time(10 * SECOND).unwrap();
    for source in ["QueueMetrics,q0=root,q1=a.b", "QueueMetrics,q0=root", "ClusterMetrics"] {
        let bean = bean(&registry, source);
        assert_eq!(
            json!([bean["Hits.x\""], bean["DelayNumOps"], bean["DelayAvgTime"]]),
            json!([4, 1, 4.0]),
            "{source}"
        );
    }
}

#[test]
fn the_first_holder_keeps_a_name() {
    let registry = yarn();
    for pool in ["name", "tag.Hostname", "NumLostNMs", "Fresh"] {
        write(&registry, Kind::Gauge, "first", "{pool}", "", pool);
    }
    write(&registry, Kind::Counter, "second", "Fresh", "", "x");
    let bean = bean(&registry, "ClusterMetrics");
    assert!(bean["name"].is_string() && bean["tag.Hostname"].is_string());
    assert_eq!(json!([bean["NumLostNMs"], bean["Fresh"]]), json!([0, 4.0]));
    assert_eq!(registry.health.view_collisions.get(), 4);
}

#[test]
fn an_attribute_that_release_1_0_lacked_yields_to_the_hosts() {
    let registry = yarn();
    write(&registry, Kind::Gauge, "used", "UsedCapacity", "root", "x");
    let page = page(&registry, "/jmx?qry=*:q0=root,*");
    assert_eq!(page.matches("\"UsedCapacity\"").count(), 1);
    assert_eq!(bean(&registry, "QueueMetrics,q0=root")["UsedCapacity"], 4.0);
    assert_eq!(bean(&registry, "RMInfo")["State"], "active");
}

#[test]
fn each_node_state_has_its_attribute() {
    let registry = yarn();
    let states = ["Active", "Decommissioned", "Decommissioning", "Lost", "Rebooted", "Shutdown", "Unhealthy"];
    for (count, state) in (1..).zip(states) {
        registry.write_built_in(BuiltIn::Nodes, &[&state.to_lowercase()], count).unwrap();
        assert_eq!(bean(&registry, "ClusterMetrics")[format!("Num{state}NMs")], count);
    }
}

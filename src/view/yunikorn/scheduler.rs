//! The families of the whole scheduler.

use super::page::Page;
use super::{FAILED_ATTEMPTS, states};
use crate::base::buckets::Buckets;
use crate::base::label::Label;
use crate::base::number::Number;
use crate::instruments::BuiltIn;
use crate::instruments::Kind::{Counter, Gauge, Histogram};
use crate::model::StateKind;
use crate::snapshot::{ShownFamily, Snapshot};
use crate::view::sample::{HistogramSample, Sink};
use once_cell::sync::Lazy;

/// 100 µs to 1,000 s. The latency family has each of these bounds, so the counts are exact.
static BUCKETS: Lazy<Buckets> = Lazy::new(|| Buckets::new((5..=12).map(|power| 10u64.pow(power)).collect(), true));

/// An operation, its family, and what is timed.
const LATENCIES: [(&str, &str, &str); 5] = [
    ("scheduling", "scheduling_latency", "schedule one partition"),
    ("scheduling_cycle", "scheduling_cycle", "schedule all partitions once"),
    ("trynode", "trynode_latency", "place a request on a node"),
    ("trynode_evaluation", "trynode_evaluation", "go through the nodes for a request"),
    ("trypreemption", "trypreemption_latency", "attempt a preemption"),
];

pub fn write(snapshot: &Snapshot, page: &mut Page) {
    let cluster = snapshot.cluster().values();
    let help = "Containers by what became of them, and errors in scheduling.";
    page.family(Counter, "yunikorn_scheduler_container_allocation_attempt_total", help, |sink| {
        for (state, count) in [("allocated", cluster.allocations), ("released", cluster.releases)] {
            sink.sample(&[&Label::new("state", state)], Number::Count(count));
        }
        let failed = snapshot.families.iter().find(|shown| shown.family.name == FAILED_ATTEMPTS);
        for state in ["rejected", "error"] {
            let count = failed.and_then(|failed| failed.get(&[state]));
            sink.sample(&[&Label::new("state", state)], count.map_or(Number::Count(0), |count| count.number()));
        }
    });
    let help = "Applications that were submitted, and what came of that.";
    page.family(Counter, "yunikorn_scheduler_application_submission_total", help, |sink| {
        for state in states(snapshot, StateKind::App, &["new", "accepted", "rejected"]) {
            sink.sample(&[&Label::new("result", state.name())], Number::Count(cluster.count(state.id).entered));
        }
    });
    page.family(Gauge, "yunikorn_scheduler_application_total", "The cluster's applications in each state.", |sink| {
        let shown = ["running", "resuming", "failing", "completing", "completed", "failed"];
        for state in states(snapshot, StateKind::App, &shown) {
            sink.sample(&[&state.label], Number::Level(cluster.count(state.id).current()));
        }
    });
    page.family(Gauge, "yunikorn_scheduler_node", "Nodes in each state.", |sink| {
        for series in &snapshot.built_in(BuiltIn::Nodes).series {
            sink.sample(&[&series.labels[0]], series.reading.number());
        }
    });
    latencies(snapshot.built_in(BuiltIn::Latency), page);
}

fn latencies(latency: &ShownFamily, page: &mut Page) {
    let mut family = |name: &str, timed: &str, samples: &dyn Fn(&mut dyn Sink)| {
        let help = format!("Seconds, despite the name, that it took to {timed}.");
        page.family(Histogram, &format!("yunikorn_scheduler_{name}_milliseconds"), &help, samples);
    };
    for (operation, name, timed) in LATENCIES {
        family(name, timed, &|sink| histogram(latency, operation, &[], sink));
    }
    family("node_sorting_latency", "sort applications or queues", &|sink| {
        for level in ["app", "queue"] {
            histogram(latency, &format!("node_sorting_{level}"), &[&Label::new("level", level)], sink);
        }
    });
}

fn histogram(latency: &ShownFamily, operation: &str, labels: &[&Label], sink: &mut dyn Sink) {
    let (mut counts, mut sum) = (vec![0; BUCKETS.labels.len()], 0);
    let recorded = latency.get(&[operation]).and_then(|reading| reading.distributions());
    if let Some((recorded, layout)) = recorded.zip(latency.family.layout.as_ref()) {
        (counts, sum) = (recorded.total.counts_in(&BUCKETS, layout), recorded.total.sum);
    }
    sink.histogram(labels, HistogramSample { buckets: &BUCKETS, counts: &counts, sum, slots: None });
}

//! The families that have no twin: the tree's shape, task statuses, and the library's own health.

use super::{Described, described};
use crate::base::error::ErrorKind;
use crate::base::health::ExporterFailure;
use crate::base::label::Label;
use crate::base::limit::Limit;
use crate::base::limits::Limits;
use crate::base::number::Number;
use crate::base::options::View;
use crate::instruments::Kind::{Counter, Gauge};
use crate::snapshot::Snapshot;
use crate::view::sample::Sink;

type Write = fn(&Snapshot, &mut dyn Sink);

pub static FAMILIES: [(Described, Write); 10] = [
    (described(Gauge, "queue_info", "", "1 for each queue, with its place in the tree."), queue_info),
    (described(Counter, "task_statuses_total", "", "Task status updates, by their source and reason."), statuses),
    (described(Gauge, "start_time_seconds", "seconds", "When the registry was made, since 1970."), |snapshot, sink| {
        sink.sample(&[], Number::seconds(snapshot.start_time));
    }),
    (described(Counter, "refused_total", "", "Calls that the metrics library refused."), refusals),
    (described(Counter, "pull_failures_total", "", "Times that a pull gauge was left out of a page."), pull_failures),
    (
        described(Counter, "exporter_failures_total", "", "Connections that the exporter could not serve."),
        exporter_failures,
    ),
    (
        described(Gauge, "last_scrape_seconds", "seconds", "Time that the previous page took to make."),
        |snapshot, sink| {
            sink.sample(&[], Number::seconds(snapshot.health.last_scrape_nanos.get()));
        },
    ),
    (
        described(Gauge, "view_collisions", "", "Names left out of the view's last page because they were taken."),
        collisions,
    ),
    (described(Gauge, "library_limit", "", "What each limit of the metrics library allows."), |snapshot, sink| {
        limits(&snapshot.options.limits, sink);
    }),
    (
        described(Gauge, "library_used", "", "How much of each limit of the metrics library is in use."),
        |snapshot, sink| {
            limits(&snapshot.used, sink);
        },
    ),
];

fn queue_info(snapshot: &Snapshot, sink: &mut dyn Sink) {
    let leaf = ["false", "true"].map(|leaf| Label::new("leaf", leaf));
    let mut parents = vec![None; snapshot.queues.len()];
    for (shown, parent) in snapshot.queues.iter().filter_map(|shown| Some((shown, shown.parent?))) {
        let parent = parents[parent].get_or_insert_with(|| Label::new("parent", snapshot.queues[parent].queue.path()));
        sink.sample(&[&shown.queue.label, parent, &leaf[usize::from(shown.is_leaf)]], Number::Count(1));
    }
}

fn statuses(snapshot: &Snapshot, sink: &mut dyn Sink) {
    for (labels, count) in snapshot.statuses.iter() {
        sink.sample(&labels.each_ref(), Number::Count(count));
    }
}

fn refusals(snapshot: &Snapshot, sink: &mut dyn Sink) {
    for (reason, count) in ErrorKind::refusal_reasons().zip(&snapshot.health.refusals) {
        sink.sample(&[&Label::new("reason", &reason)], Number::Count(count.get()));
    }
}

fn pull_failures(snapshot: &Snapshot, sink: &mut dyn Sink) {
    for (cause, count) in [("failed", &snapshot.health.failed_pulls), ("timeout", &snapshot.health.late_pulls)] {
        sink.sample(&[&Label::new("cause", cause)], Number::Count(count.get()));
    }
}

fn exporter_failures(snapshot: &Snapshot, sink: &mut dyn Sink) {
    for (failure, cause) in ExporterFailure::ALL {
        let count = snapshot.health.exporter_failures[failure as usize].get();
        sink.sample(&[&Label::new("cause", cause)], Number::Count(count));
    }
}

fn collisions(snapshot: &Snapshot, sink: &mut dyn Sink) {
    if snapshot.options.view != View::Native {
        sink.sample(&[], Number::Count(snapshot.health.view_collisions.get()));
    }
}

/// The limit on a text's length is not a store that fills, so it has no use to show.
fn limits(limits: &Limits, sink: &mut dyn Sink) {
    for limit in Limit::ALL.into_iter().filter(|&limit| limit != Limit::TextBytes) {
        sink.sample(&[&Label::new("limit", limit.name())], Number::Count(limits.get(limit)));
    }
}

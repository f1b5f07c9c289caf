//! The families that have no twin: the tree's shape, statuses, sweeps, and the library's own health.

use super::page::{Described, Level, Page, described};
use super::queues::level_of;
use crate::base::error::ErrorKind;
use crate::base::health::ExporterFailure;
use crate::base::label::Label;
use crate::base::limit::Limit;
use crate::base::limits::Limits;
use crate::base::number::Number;
use crate::base::options::View;
use crate::instruments::Kind::{Counter, Gauge};
use crate::model::{Phase, StateKind};

type Write = fn(&mut Page);

pub static FAMILIES: [(Described, Write); 15] = [
    (described(Gauge, "queue_info", "", "1 for each queue, with its place in the tree."), queue_info),
    (described(Gauge, "partition_info", "", "1 for each partition."), partition_info),
    (described(Gauge, "state_info", "", "1 for each state of a task or an application, with its phase."), state_info),
    (described(Counter, "task_statuses_total", "", "Task status updates, by their source and reason."), statuses),
    (described(Counter, "swept_tasks_total", "", "Tasks that a sweep ended or forgot."), |page| {
        page.sink.sample(&[], Number::Count(page.snapshot.model.sweeps.tasks));
    }),
    (described(Gauge, "last_sweep_time_seconds", "seconds", "When the latest sweep ended, since 1970."), last_sweep),
    (described(Gauge, "stale", "", "1 while the host has lost sight of the scheduler that it reports on."), |page| {
        page.sink.sample(&[], Number::Count(page.snapshot.model.stale.is_some().into()));
    }),
    (described(Gauge, "start_time_seconds", "seconds", "When the registry was made, since 1970."), |page| {
        page.sink.sample(&[], Number::seconds(page.snapshot.start_time));
    }),
    (described(Counter, "refused_total", "", "Calls that the metrics library refused."), refusals),
    (described(Counter, "pull_failures_total", "", "Times that a pull gauge was left out of a page."), pull_failures),
    (
        described(Counter, "exporter_failures_total", "", "Connections that the exporter could not serve."),
        exporter_failures,
    ),
    (described(Gauge, "last_scrape_seconds", "seconds", "Time that the previous page took to make."), |page| {
        page.sink.sample(&[], Number::seconds(page.snapshot.health.last_scrape_nanos.get()));
    }),
    (described(Gauge, "library_limit", "", "What each limit of the metrics library allows."), |page| {
        let rows = page.snapshot.names.dimensions.iter().map(|dimension| dimension.rows);
        limits(page, &page.snapshot.options.limits, &[Limit::TextBytes], rows);
    }),
    (described(Gauge, "library_used", "", "How much of each limit of the metrics library is in use."), |page| {
        let rows = page.snapshot.model.dimensions.iter().map(|(_, rows)| *rows as u64);
        // The pages' budget is mostly in use by this very page.
        limits(page, &page.snapshot.used, &[Limit::TextBytes, Limit::PageBytes], rows);
    }),
    // The last, since it counts the others.
    (
        described(Gauge, "view_collisions", "", "Names left out of this page or the view's last, being taken."),
        collisions,
    ),
];

pub fn write(page: &mut Page) {
    for (about, write) in &FAMILIES {
        if page.begin(Level::Cluster, *about) {
            page.sink.start_time(page.snapshot.counters_start_time);
            write(page);
        }
    }
}

fn queue_info(page: &mut Page) {
    let queues = &page.snapshot.queues;
    let leaf = ["false", "true"].map(|leaf| Label::new("leaf", leaf));
    let mut parents = vec![None; queues.len()];
    for (shown, parent) in queues.iter().filter_map(|shown| shown.label().and(Some(shown).zip(shown.parent))) {
        let parent = parents[parent].get_or_insert_with(|| Label::new("parent", queues[parent].queue.path()));
        let (queue, leaf) = (&*shown.queue.label, &leaf[usize::from(shown.is_leaf)]);
        match &shown.queue.partition {
            Some(partition) => page.sink.sample(&[partition, queue, parent, leaf], Number::Count(1)),
            None => page.sink.sample(&[queue, parent, leaf], Number::Count(1)),
        }
    }
}

fn partition_info(page: &mut Page) {
    for shown in page.snapshot.queues.iter().filter(|shown| level_of(shown) == Level::Partition) {
        page.sink.sample(shown.queue.partition.as_deref().as_slice(), Number::Count(1));
    }
}

fn state_info(page: &mut Page) {
    for (kind, kind_name) in [(StateKind::Task, "task"), (StateKind::App, "app")] {
        for state in page.snapshot.names.states(kind) {
            let phase = match state.phase {
                Phase::Waiting => "waiting",
                Phase::Holding => "holding",
                Phase::Paused => "paused",
                _ => "ended",
            };
            page.sink
                .sample(&[&Label::new("kind", kind_name), &state.label, &Label::new("phase", phase)], Number::Count(1));
        }
    }
}

fn statuses(page: &mut Page) {
    for status in page.snapshot.model.statuses.iter() {
        page.counting_since(status.created);
        page.sink.sample(&status.labels.each_ref(), Number::Count(status.count));
    }
}

fn last_sweep(page: &mut Page) {
    if let Some(time) = page.snapshot.model.sweeps.last_since_1970 {
        page.sink.sample(&[], Number::seconds(time));
    }
}

fn refusals(page: &mut Page) {
    for (reason, count) in ErrorKind::refusal_reasons().zip(&page.snapshot.health.refusals) {
        page.sink.sample(&[&Label::new("reason", &reason)], Number::Count(count.get()));
    }
}

fn pull_failures(page: &mut Page) {
    let health = &page.snapshot.health;
    for (cause, count) in [("failed", &health.failed_pulls), ("timeout", &health.late_pulls)] {
        page.sink.sample(&[&Label::new("cause", cause)], Number::Count(count.get()));
    }
}

fn exporter_failures(page: &mut Page) {
    for (failure, cause) in ExporterFailure::ALL {
        let count = page.snapshot.health.exporter_failures[failure as usize].get();
        page.sink.sample(&[&Label::new("cause", cause)], Number::Count(count));
    }
}

fn collisions(page: &mut Page) {
    if page.snapshot.options.view != View::Native || page.collisions > 0 {
        page.sink.sample(&[], Number::Count(page.collisions + page.snapshot.health.view_collisions.get()));
    }
}

fn limits(page: &mut Page, limits: &Limits, left_out: &[Limit], rows: impl Iterator<Item = u64>) {
    for limit in Limit::ALL.into_iter().filter(|limit| !left_out.contains(limit)) {
        page.sink.sample(&[&Label::new("limit", limit.name())], Number::Count(limits.get(limit)));
    }
    for (dimension, rows) in page.snapshot.names.dimensions.iter().zip(rows) {
        page.sink.sample(&[&Label::new("limit", &format!("{}_rows", dimension.name))], Number::Count(rows));
    }
}

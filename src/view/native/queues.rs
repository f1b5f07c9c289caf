//! The families that each queue shows as `queue_X`, and the cluster as `X`.

use super::derived::{dominant_share, limit_usage};
use super::{Described, described};
use crate::base::label::Label;
use crate::base::number::Number;
use crate::instruments::Kind::{Counter, Gauge, Histogram};
use crate::model::{Phase, Reported, StateId, StateKind, Values, WAIT_BUCKETS};
use crate::snapshot::{ShownQueue, Snapshot};
use crate::view::sample::{HistogramSample, Sink};
use once_cell::sync::Lazy;

pub struct QueueFamily {
    pub header: Described,
    pub shown_by_queues: fn(Reported) -> bool,
    pub write: fn(&mut Row),
}

pub static FAMILIES: [QueueFamily; 13] = [
    QueueFamily {
        header: described(Gauge, "resource", "", "Amount of a resource in each state, in the scheduler's units."),
        shown_by_queues: |_| true,
        write: resources,
    },
    QueueFamily {
        header: described(Gauge, "tasks", "", "Tasks in each state that is not an ending."),
        shown_by_queues: |reported| reported.tasks,
        write: |row| current(row, StateKind::Task),
    },
    QueueFamily {
        header: described(Counter, "tasks_entered_total", "", "Times that a task entered each state."),
        shown_by_queues: |reported| reported.tasks,
        write: |row| entered(row, StateKind::Task),
    },
    QueueFamily {
        header: described(Gauge, "apps", "", "Applications in each state that is not an ending."),
        shown_by_queues: |reported| reported.apps,
        write: |row| current(row, StateKind::App),
    },
    QueueFamily {
        header: described(Counter, "apps_entered_total", "", "Times that an application entered each state."),
        shown_by_queues: |reported| reported.apps,
        write: |row| entered(row, StateKind::App),
    },
    QueueFamily {
        header: described(Counter, "allocations_total", "", "Times that a task began to hold resources."),
        shown_by_queues: |_| true,
        write: |row| row.sample([], Number::Count(row.values.allocations)),
    },
    QueueFamily {
        header: described(Counter, "releases_total", "", "Times that a task ceased to hold resources."),
        shown_by_queues: |_| true,
        write: |row| row.sample([], Number::Count(row.values.releases)),
    },
    QueueFamily {
        header: described(Histogram, "wait_seconds", "seconds", "Time that tasks waited before they got resources."),
        shown_by_queues: |reported| reported.ledger_tasks,
        write: waits,
    },
    QueueFamily {
        header: described(
            Gauge,
            "oldest_wait_seconds",
            "seconds",
            "Age of the oldest waiting task, or 0 if none waits.",
        ),
        shown_by_queues: |reported| reported.ledger_tasks,
        write: |row| row.sample([], Number::seconds(row.values.oldest_wait_nanos(row.snapshot.now))),
    },
    QueueFamily {
        header: described(Counter, "resource_seconds_total", "seconds", "Allocated resources, integrated over time."),
        shown_by_queues: |_| true,
        write: resource_seconds,
    },
    QueueFamily {
        header: described(
            Counter,
            "starved_seconds_total",
            "seconds",
            "Time with work pending while below the guarantee.",
        ),
        shown_by_queues: |_| true,
        write: starved_seconds,
    },
    QueueFamily {
        header: described(
            Gauge,
            "dominant_share_ratio",
            "ratio",
            "Largest allocated part of any of the cluster's totals.",
        ),
        shown_by_queues: |_| true,
        write: dominant_share_ratio,
    },
    QueueFamily {
        header: described(
            Gauge,
            "limit_usage_ratio",
            "ratio",
            "Allocated resources over the guarantee or the maximum.",
        ),
        shown_by_queues: |_| true,
        write: limit_usage_ratios,
    },
];

/// One queue's part of one family.
pub struct Row<'a> {
    snapshot: &'a Snapshot,
    queue: &'a ShownQueue,
    values: &'a Values,
    sink: &'a mut dyn Sink,
}

impl<'a> Row<'a> {
    pub fn new(snapshot: &'a Snapshot, queue: &'a ShownQueue, sink: &'a mut dyn Sink) -> Row<'a> {
        Row { snapshot, queue, values: queue.values(), sink }
    }

    fn sample<const N: usize>(&mut self, labels: [&Label; N], value: Number) {
        let mut all = [&*self.queue.queue.label; 3];
        all[1..=N].copy_from_slice(&labels);
        self.sink.sample(&all[usize::from(self.queue.parent.is_none())..=N], value);
    }
}

fn resources(row: &mut Row) {
    let names = &row.snapshot.names;
    for entry in row.values.sets.entries() {
        row.sample(
            [&names.known(entry.state()).label, names.resource(entry.resource())],
            Number::Exact(entry.amount()),
        );
    }
}

fn current(row: &mut Row, kind: StateKind) {
    for state in row.snapshot.names.states(kind).iter().filter(|state| state.phase != Phase::Ended) {
        row.sample([&state.label], Number::Level(row.values.count(state.id).current()));
    }
}

fn entered(row: &mut Row, kind: StateKind) {
    for state in row.snapshot.names.states(kind) {
        row.sample([&state.label], Number::Count(row.values.count(state.id).entered));
    }
}

fn waits(row: &mut Row) {
    let waits = row.values.waits();
    let sample = HistogramSample { buckets: &WAIT_BUCKETS, counts: &waits.counts, sum: waits.nanos, slots: None };
    row.sink.histogram(row.queue.label().as_slice(), sample);
}

fn resource_seconds(row: &mut Row) {
    for (resource, integral) in row.values.resource_seconds(row.snapshot.now) {
        row.sample([row.snapshot.names.resource(resource)], Number::Float(integral.unit_seconds()));
    }
}

fn starved_seconds(row: &mut Row) {
    if let Some(nanos) = row.queue.queue.starved_nanos(row.snapshot.now) {
        row.sample([], Number::seconds(nanos));
    }
}

fn dominant_share_ratio(row: &mut Row) {
    if let Some(share) = dominant_share(row.values, row.snapshot.cluster().values()) {
        row.sample([], Number::Float(share));
    }
}

fn limit_usage_ratios(row: &mut Row) {
    static LIMITS: Lazy<[(StateId, Label); 2]> = Lazy::new(|| {
        [(StateId::GUARANTEED, Label::new("limit", "guaranteed")), (StateId::MAX, Label::new("limit", "max"))]
    });
    for (limit, label) in LIMITS.iter() {
        for (resource, usage) in limit_usage(row.values, *limit) {
            row.sample([label, row.snapshot.names.resource(resource)], Number::Float(usage));
        }
    }
}

//! The families whose series are a queue and a text of the host's: the pairs, and each dimension.

use super::page::{Described, Level, Page, described};
use crate::base::label::Label;
use crate::base::number::Number;
use crate::instruments::Kind::{Counter, Gauge, Histogram};
use crate::model::{DimensionValues, Frozen, PhaseValues, Row};
use crate::view::sample::{Labels, Sink};

/// Writes a family, and gives `write` each row with the labels that name it.
fn family<T>(page: &mut Page, about: Described, rows: &Frozen<Row<T>>, write: impl Fn(&mut dyn Sink, &[&Label], &T)) {
    if page.begin_modelled(Level::Cluster, about) {
        let snapshot = page.snapshot;
        for (row, shown) in rows.iter().filter_map(|row| Some((row, snapshot.queue(row.queue)?))) {
            page.counting_since(row.created.max(shown.queue.counting_since));
            write(page.sink, &shown.queue.labels().chain([&*row.label]).collect::<Labels>(), &row.values);
        }
    }
}

fn sample(sink: &mut dyn Sink, labels: &[&Label], more: &[&Label], value: Number) {
    sink.sample(&labels.iter().chain(more).copied().collect::<Labels>(), value);
}

fn phases<'a>(labels: &'a [Label; 2], row: &'a DimensionValues) -> impl Iterator<Item = (&'a Label, &'a PhaseValues)> {
    labels.iter().zip([&row.waiting, &row.holding])
}

pub fn write(page: &mut Page) {
    let (model, names) = (&page.snapshot.model, &page.snapshot.names);
    if model.pairs.iter().next().is_some() {
        let about = described(Counter, "preemption_pairs_total", "", "Tasks of a queue that were preempted, by whom.");
        family(page, about, &model.pairs, |sink, labels, count| sink.sample(labels, Number::Count(*count)));
    }

    let phase_labels = ["waiting", "holding"].map(|phase| Label::new("phase", phase));
    for (dimension, (rows, _)) in names.dimensions.iter().zip(&model.dimensions) {
        let [tasks, resource, seconds, waits] = ["tasks", "resource", "resource_seconds_total", "wait_seconds"]
            .map(|suffix| format!("by_{}_{suffix}", dimension.name));

        let about = described(Gauge, &tasks, "", "Tasks that wait and that hold resources.");
        family(page, about, rows, |sink, labels, row| {
            for (phase, values) in phases(&phase_labels, row) {
                sample(sink, labels, &[phase], Number::Level(values.tasks));
            }
        });

        let about = described(Gauge, &resource, "", "Resources that tasks wait for and hold.");
        family(page, about, rows, |sink, labels, row| {
            for (phase, values) in phases(&phase_labels, row) {
                for (resource, amount) in values.resources.iter() {
                    sample(sink, labels, &[phase, names.resource(resource)], Number::Exact(*amount));
                }
            }
        });

        let about = described(Counter, &seconds, "seconds", "Held resources, integrated over time.");
        family(page, about, rows, |sink, labels, row| {
            for (resource, held) in row.held.iter() {
                sample(
                    sink,
                    labels,
                    &[names.resource(resource)],
                    Number::Float(held.integral(model.now).unit_seconds()),
                );
            }
        });

        if dimension.keeps_waits {
            let about = described(Histogram, &waits, "seconds", "Time that tasks waited before they got resources.");
            family(page, about, rows, |sink, labels, row| sink.distribution(labels, &row.waits, &model.layout));
        }
    }
}

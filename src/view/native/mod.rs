//! The library's own names, served at `/metrics`.

mod derived;
mod queues;
mod registry;

use crate::instruments::Kind;
use crate::snapshot::{ShownFamily, ShownSeries, Snapshot};
use crate::view::sample::{Header, Labels, Sink};

/// The label names of the families below, which a constant label therefore cannot have.
pub const LABEL_NAMES: [&str; 11] =
    ["queue", "state", "resource", "parent", "leaf", "limit", "source", "reason", "cause", "le", "quantile"];

/// A family that the library itself fills. Its name lacks the namespace.
type Described = Header<'static>;

const fn described(kind: Kind, name: &'static str, unit: &'static str, help: &'static str) -> Described {
    Header { name, help, unit, kind }
}

/// The names that these families take up, less the namespace.
pub fn claimed_names() -> impl Iterator<Item = String> {
    let twins = queues::FAMILIES.iter().flat_map(|family| ["", "queue_"].map(|prefix| (prefix, family.header)));
    let single = registry::FAMILIES.iter().map(|(header, _)| ("", *header));
    twins.chain(single).flat_map(|(prefix, header)| header.kind.claimed_names(&format!("{prefix}{}", header.name)))
}

fn begin(snapshot: &Snapshot, sink: &mut dyn Sink, prefix: &str, header: Header) {
    sink.family(Header { name: &format!("{}_{prefix}{}", snapshot.options.namespace, header.name), ..header });
}

pub fn write(snapshot: &Snapshot, sink: &mut dyn Sink) {
    for family in &queues::FAMILIES {
        begin(snapshot, sink, "", family.header);
        (family.write)(&mut queues::Row::new(snapshot, snapshot.cluster(), sink));
        if (family.shown_by_queues)(snapshot.reported) {
            begin(snapshot, sink, "queue_", family.header);
            for queue in &snapshot.queues[1..] {
                (family.write)(&mut queues::Row::new(snapshot, queue, sink));
            }
        }
    }
    for family in &snapshot.families {
        write_instruments(snapshot, family, sink);
    }
    for (header, write) in &registry::FAMILIES {
        begin(snapshot, sink, "", *header);
        write(snapshot, sink);
    }
}

fn write_instruments(snapshot: &Snapshot, ShownFamily { family, series, .. }: &ShownFamily, sink: &mut dyn Sink) {
    let header = Header { name: &family.name, help: family.help(), unit: family.unit(), kind: family.kind() };
    let (of_cluster, of_queues) = series.split_at(series.partition_point(|series| series.queue == 0));
    for (prefix, series) in [("", of_cluster), ("queue_", of_queues)] {
        begin(snapshot, sink, prefix, header);
        for ShownSeries { queue, labels, reading, start_time } in series {
            sink.start_time(*start_time);
            let labels: Labels = snapshot.queues[*queue].label().into_iter().chain(labels.iter()).collect();
            sink.reading(&labels, reading, family.layout.as_deref());
        }
    }
}

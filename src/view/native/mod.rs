//! The library's own names, served at `/metrics`.

mod derived;
mod instruments;
mod page;
mod queues;
mod registry;
mod rows;

use crate::snapshot::Snapshot;
use crate::view::sample::Sink;
use page::{Level, Page};

/// The label names of release 1.0's families, which a constant label therefore cannot have.
pub const LABEL_NAMES: [&str; 11] =
    ["queue", "state", "resource", "parent", "leaf", "limit", "source", "reason", "cause", "le", "quantile"];

/// The names that a host's family cannot have, less the namespace.
pub fn claimed_names() -> impl Iterator<Item = String> {
    let twins =
        queues::FAMILIES.iter().flat_map(|family| [(Level::Cluster, family.about), (Level::Queue, family.about)]);
    let single = registry::FAMILIES.iter().map(|(about, _)| (Level::Cluster, *about));
    let reserved = twins.chain(single).filter(|(_, about)| about.is_reserved);
    reserved.flat_map(|(level, about)| about.header.kind.claimed_names(&[level.prefix(), about.header.name].concat()))
}

pub fn write(snapshot: &Snapshot, sink: &mut dyn Sink) {
    let page = &mut Page { snapshot, sink, collisions: 0 };
    queues::write(page);
    rows::write(page);
    instruments::write(page);
    registry::write(page);
}

//! The library's own names, served at `/metrics`.

mod derived;
mod instruments;
mod page;
mod queues;
mod registry;
mod rows;

use crate::snapshot::Snapshot;
use crate::view::sample::Sink;
use page::Page;

/// The labels by which every dashboard and alert tells series apart, which a constant label therefore cannot have.
pub const LABEL_NAMES: [&str; 11] =
    ["queue", "state", "resource", "parent", "leaf", "limit", "source", "reason", "cause", "le", "quantile"];

pub fn write(snapshot: &Snapshot, sink: &mut dyn Sink) {
    let page = &mut Page { snapshot, sink, collisions: 0 };
    queues::write(page);
    rows::write(page);
    instruments::write(page);
    registry::write(page);
}

//! The keys of the Apache Mesos master's `/metrics/snapshot`.

mod families;
mod host;
mod keys;
mod model;

pub use keys::Keys;

use crate::base::error::Result;
use crate::base::number::Number;
use crate::registry::Registry;
use crate::snapshot::Snapshot;
use crate::view::sample::{Header, Sink};
use std::sync::Arc;

pub fn declare(registry: &Arc<Registry>) -> Result<()> {
    model::declare(registry)?;
    families::declare(registry)
}

/// The fixed keys come first, so that no text of the host's can take one.
pub fn keys(snapshot: &Snapshot) -> Result<Keys<'_>> {
    let mut keys = Keys::new(snapshot.budget.open());
    model::add_fixed(snapshot, &mut keys);
    families::add_fixed(snapshot, &mut keys);
    model::add_statuses(snapshot, &mut keys);
    families::add_others(snapshot, &mut keys);
    host::add(snapshot, &mut keys);
    keys.finish()
}

pub fn write(snapshot: &Snapshot, sink: &mut dyn Sink) -> Result<u64> {
    let keys = keys(snapshot)?;
    for (name, about, value) in keys.iter() {
        sink.family(Header { name, help: about.help, unit: "", kind: about.kind });
        sink.sample(&[], Number::Float(value));
    }
    Ok(keys.collisions())
}

//! Views: functions from a snapshot to samples under one system's names. They lock nothing, and change nothing.

pub mod mesos;
pub mod native;
pub mod sample;
pub mod setup;
pub mod yarn;
mod yunikorn;

use crate::base::error::Result;
use crate::base::options::View;
use crate::registry::Registry;
use crate::snapshot::Snapshot;
use crate::view::sample::{Sink, WithLabels};
use std::sync::Arc;

/// Declares the states and families that the registry's view has.
pub fn declare(registry: &Arc<Registry>) -> Result<()> {
    match registry.options.view {
        View::Native => Ok(()),

        View::YuniKorn => yunikorn::declare(registry),

        View::Mesos => mesos::declare(registry),

        View::Yarn => yarn::declare(registry),
    }
}

/// Gives the collisions: the names that it left out because they were taken.
pub fn write(view: View, snapshot: &Snapshot, sink: &mut dyn Sink) -> Result<u64> {
    Ok(match view {
        View::Native => {
            with_constant_labels(snapshot, sink, native::write);
            0
        }

        View::YuniKorn => with_constant_labels(snapshot, sink, yunikorn::write),

        View::Mesos => mesos::write(snapshot, sink)?,

        View::Yarn => yarn::write(snapshot, sink)?,
    })
}

fn with_constant_labels<T>(snapshot: &Snapshot, sink: &mut dyn Sink, write: fn(&Snapshot, &mut dyn Sink) -> T) -> T {
    match &snapshot.options.constant_labels[..] {
        [] => write(snapshot, sink),
        labels => write(snapshot, &mut WithLabels::new(sink, labels)),
    }
}

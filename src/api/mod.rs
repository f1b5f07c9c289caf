//! The public API. The C ABI in `ffi` converts its arguments and calls this, so both have the same rules.

pub(crate) mod batch;
mod counts;
mod debug;
mod error;
#[cfg(feature = "exporter")]
mod exporter;
mod family;
pub(crate) mod guard;
mod history;
pub(crate) mod instruments;
mod ledger;
mod names;
mod nodes;
pub(crate) mod options;
pub(crate) mod pages;
pub(crate) mod queue;
mod read_queue;
mod read_task;
mod reconcile;
mod registry;
mod samples;
mod states;
mod sweeps;
pub mod testing;
#[cfg(test)]
mod tests;

pub use crate::base::error::{Error, Result};
pub use crate::base::log::Level;
pub use crate::base::options::View;
pub use crate::instruments::Kind;
pub use crate::model::{Obstacle, Phase};
pub use crate::registry::Span as Scope;
pub use crate::registry::history::Record as HistoryRecord;
pub use error::ErrorKind;
#[cfg(feature = "exporter")]
pub use exporter::{Exporter, ExporterOptions};
pub use family::{Family, FamilyOptions};
pub use instruments::{Counter, Gauge, Histogram, PullGauge, Summary, Timer};
pub use ledger::{App, Outcome, Task};
pub use names::{Cause, CauseKind, Dimension, DimensionOptions, Resource, ResourceOptions};
pub use nodes::Node;
pub use options::Options;
pub use pages::Request;
pub use queue::{IntoAmounts, Queue};
pub use read_queue::{Balance, Held, StateCount, Totals, Verdicts, Waiting};
pub use read_task::TaskInfo;
pub use reconcile::Reconcile;
pub use registry::{Registry, Reset};
pub use samples::Sample;
pub use states::{AppState, CountedState, ResourceSet, State, TaskState};
pub use sweeps::Mark;

/// What the handles share.
pub(crate) type Core = crate::registry::Registry;

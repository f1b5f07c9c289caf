//! Counters, gauges and histograms: opened once by family and labels, then used by handle.

mod built_in;
mod cells;
mod family;
mod histogram;
mod pull;
mod scalar;
mod series;
mod shelf;
mod store;
mod view_name;
mod wide_sum;

pub use crate::base::distribution::Distribution;
pub use crate::base::layout::{Layout, MAX_VALUE, NATIVE_SCHEMA};
pub use built_in::BuiltIn;
pub use cells::{Cells, LAYOUT_VERSION};
pub use family::{Declaration, Family, Kind, MAX_BUCKETS, Owner};
pub use histogram::Histogram;
pub use pull::{Callback, PullGauge, PullPool, set_in_pull_callback};
pub use scalar::{Counter, Gauge};
pub use series::{Distributions, Instrument, Reading};
pub use shelf::{QueueSerial, SeriesKey};
pub use store::{ClaimedNames, FamilyReading, Store};

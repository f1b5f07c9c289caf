//! Families, and the counters, gauges and histograms that give their series values.

mod built_in;
mod cells;
mod family;
mod histogram;
mod instrument;
mod packed;
mod pull;
mod reading;
mod scalar;
mod view_name;
mod wide_sum;

pub use crate::base::distribution::Distribution;
pub use crate::base::layout::{Layout, MAX_VALUE};
pub use built_in::BuiltIn;
#[cfg(feature = "capi")]
pub use cells::Cells;
pub use family::{Declaration, Family, Kind, MAX_BUCKETS, Owner};
pub use instrument::Instrument;
pub use packed::Packed;
pub use pull::{Callback, PullGauge, PullPool, Pulled, is_in_pull_callback};
pub use reading::{Distributions, Reading};

//! Gauges whose values come from the host's callbacks.

mod gauge;
mod workers;

pub use gauge::{Callback, PullGauge};
pub use workers::{PullPool, Pulled, is_in_pull_callback};

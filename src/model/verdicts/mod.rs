//! Whether a queue is starved, limited or underused, and for how long it has been.

mod demand;
mod rule;
mod times;

pub use demand::{Asks, Demand};
pub use rule::Case;
pub use times::{Times, Verdicts};

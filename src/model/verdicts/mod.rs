//! Whether a queue is starved, limited or underused, and for how long it has been.

mod times;

pub use times::{Times, Verdicts};

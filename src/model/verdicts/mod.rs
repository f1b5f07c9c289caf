//! What the latest pass found for a queue, and the time that has been charged to each answer.

mod answer;
mod times;

pub use answer::{Answer, Figure, Obstacle};
pub use times::{Times, Verdicts};

use times::Verdict;

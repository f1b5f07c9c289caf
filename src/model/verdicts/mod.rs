//! What the latest pass found for a queue, and the time that has been charged to each answer.

mod answer;
mod figures;
mod table;
mod times;

pub use answer::{Answer, Obstacle};
pub use figures::{Figure, FigureAmount, Figures};
pub use table::VerdictTable;
pub use times::{Times, Verdicts};

use times::Verdict;

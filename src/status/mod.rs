//! The status page: its source, the report that it draws, the survey behind the report, and what it remembers.

pub mod document;
mod pulse;
pub mod report;
pub mod sampler;
pub mod survey;
pub mod trends;

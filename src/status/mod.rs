//! The status page: its source, the report that it draws, the survey behind the report, and its trends.

pub mod document;
pub mod report;
pub mod sampler;
pub mod survey;

//! Tests that cross modules.

mod naive;
pub mod support;
mod time;

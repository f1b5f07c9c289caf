//! Tests that cross modules.

mod naive;
mod status;
pub mod support;
mod time;
mod yarn;

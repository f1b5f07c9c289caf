//! Tests that cross modules.

#[allow(unsafe_code)]
mod cells;
mod control_loop;
mod growth;
mod judging;
mod memory;
mod model;
mod naive;
mod reports;
mod status;
pub mod support;
mod time;
mod trends;
mod yarn;

//! Tests that cross modules.

#[allow(unsafe_code)]
mod cells;
mod growth;
mod model;
mod naive;
mod status;
pub mod support;
mod time;
mod trends;
mod yarn;

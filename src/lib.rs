//! Metrics for cluster schedulers. The public interface is the C ABI in `ffi`.
//!
//! Each group of modules below uses only the groups above it; docs/architecture.md says why.

#![deny(unsafe_code)]

mod buckets;
mod clock;
mod error;
mod health;
mod label;
mod limits;
mod log;
mod number;
mod options;
#[allow(unsafe_code)]
mod os;

mod history;
mod instruments;
#[forbid(unsafe_code)]
mod model;
mod ticker;

mod registry;

mod snapshot;

mod sample;
mod view;

mod encode;
mod setup;

mod http;

#[allow(unsafe_code)]
mod ffi;

#[allow(unsafe_code)]
mod jni;

#[cfg(test)]
mod tests;

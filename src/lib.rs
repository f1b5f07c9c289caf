//! Metrics for cluster schedulers. The public interface is the C ABI in `ffi`.
//!
//! Each group of modules below uses only the groups above it; docs/architecture.md says why.

#![deny(unsafe_code)]

mod base;

mod instruments;
#[forbid(unsafe_code)]
mod model;

mod registry;

mod snapshot;

mod status;
mod view;

mod encode;

mod http;

#[allow(unsafe_code)]
mod ffi;

#[allow(unsafe_code)]
mod jni;

#[cfg(test)]
mod tests;

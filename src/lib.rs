//! Metrics for cluster schedulers.
//!
//! Tell a [`Registry`] of your queues, and of each task's state as it changes. It derives the gauges, counters and
//! waits from that, says which queues are starved and why, and serves a Prometheus page and a status page.
//!
//! ```
//! use schedmetrics::{Registry, Task, TaskState};
//!
//! let registry = Registry::new()?;
//! let cpu = registry.register_resource("cpu")?;
//! let queue = registry.register_queue("root.batch")?;
//! queue.report(Task::new("task-1", TaskState::RUNNING).resources(&[(cpu, 2.0)]))?;
//!
//! let page = registry.render("/metrics")?;
//! assert!(page.contains(r#"sched_queue_resource{queue="root",state="allocated",resource="cpu"} 2"#));
//! # Ok::<(), schedmetrics::Error>(())
//! ```
//!
//! Every handle is `Send` and `Sync`. Bad input gives an [`Error`], which is also counted on the page. A panic
//! inside a call, the library's or a callback's, reaches the host's panic hook and then comes back as an error.

#![deny(missing_docs, unsafe_code)]

// Each group of modules uses only the groups above it; docs/architecture.md says why.

mod base;

mod instruments;
#[forbid(unsafe_code)]
mod model;

mod judge;

mod registry;

mod snapshot;

mod status;
mod view;

mod encode;

mod http;

mod api;
pub use api::*;

#[cfg(feature = "capi")]
#[allow(unsafe_code)]
mod ffi;

#[cfg(feature = "capi")]
#[allow(unsafe_code)]
mod jni;

#[cfg(test)]
mod tests;

/// The manual's examples run with the documentation's.
#[cfg(doctest)]
#[doc = include_str!("../docs/rust.md")]
struct Manual;

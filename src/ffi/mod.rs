//! The C ABI, which only converts for `api`. cbindgen turns this module, doc comments included, into include/schedmetrics.h.
//!
//! Pointers arrive as `Option<&T>`, `Option<Box<T>>` and `schedm_str_t`, whose validity is the
//! caller's side of the rules at the top of the header. A call that runs callbacks takes its handles
//! as raw pointers instead; see `arguments::copy_handle`.

#![allow(non_camel_case_types)]
// The header's rules are the one safety section of every function.
#![allow(clippy::missing_safety_doc)]

/// cbindgen:ignore
pub mod arguments;
/// cbindgen:ignore
pub mod guard;
/// cbindgen:ignore
pub mod private;

// The header follows this order, which the blank lines keep from being sorted.
pub mod status;

pub mod text;

pub mod context;

pub mod options;

pub mod registry;

pub mod queue;

pub mod partitions;

pub mod states;

pub mod resources;

pub mod causes;

pub mod dimensions;

pub mod sweeps;

pub mod ledger;

pub mod batch;

pub mod nodes;

pub mod counts;

pub mod family;

pub mod instruments;

pub mod pull;

pub mod read;

pub mod read_queue;

pub mod obstacles;

pub mod read_task;

pub mod history;

pub mod exporter;

pub mod pages;

pub mod visit;

pub mod testing;

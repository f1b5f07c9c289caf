//! The C ABI. cbindgen turns this module, doc comments included, into include/schedmetrics.h.
//!
//! Pointers arrive as `Option<&T>`, `Option<Box<T>>` and `schedm_str_t`, whose validity is the
//! caller's side of the rules at the top of the header. Only arrays and callbacks need `unsafe` here.

#![allow(non_camel_case_types)]
// The header's rules are the one safety section of every function.
#![allow(clippy::missing_safety_doc)]

/// cbindgen:ignore
pub mod arguments;
/// cbindgen:ignore
pub mod guard;
/// cbindgen:ignore
mod private;

pub mod counts;
pub mod exporter;
pub mod family;
pub mod history;
pub mod instruments;
pub mod ledger;
pub mod options;
pub mod pages;
pub mod pull;
pub mod queue;
pub mod read;
pub mod registry;
pub mod resources;
pub mod states;
pub mod status;
pub mod text;
pub mod visit;

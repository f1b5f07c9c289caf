//! Formats. An encoder is a `Sink` that writes bytes.

pub mod lookup;
pub mod text;

//! What every layer shares: numbers, labels, time, errors, options and the operating system.

pub mod buckets;
pub mod budget;
pub mod clock;
pub mod decimal;
pub mod distribution;
pub mod error;
pub mod health;
pub mod label;
pub mod layout;
pub mod limit;
pub mod limits;
pub mod log;
mod memory_cap;
pub mod number;
pub mod options;
#[allow(unsafe_code)]
pub mod os;
#[allow(unsafe_code)]
pub mod words;

//! The library's own source files, compiled with loom's atomics and locks in place of the real ones.
//!
//! This crate stands in for `std` and `parking_lot`, so those files need no `cfg` of their own.

extern crate self as parking_lot;
extern crate self as std;
extern crate std as real_std;

mod cell_checks;
mod pull_checks;
mod stand_ins;

pub use real_std::*;
pub use stand_ins::{Condvar, Mutex, sync};

#[allow(dead_code)]
#[path = "../../../src/base"]
mod base {
    pub use crate::stand_ins::{buckets, number, os, words};
    pub mod decimal;
    pub mod distribution;
    pub mod layout;
}

#[allow(dead_code)]
#[path = "../../../src/instruments"]
mod instruments {
    pub mod cells;
    pub mod histogram;
    pub mod packed;
    #[path = "pull/gauge.rs"]
    pub mod pull_gauge;
    pub mod scalar;
    pub mod wide_sum;
}

/// Runs `check` in every interleaving, and with every value that the memory model lets a load see.
fn explore(name: &str, check: impl Fn() + Send + Sync + 'static) {
    let runs = sync::Arc::new(real_std::sync::atomic::AtomicUsize::new(0));
    let counted = runs.clone();
    loom::model(move || {
        counted.fetch_add(1, sync::atomic::Ordering::Relaxed);
        check();
    });
    let runs = runs.load(sync::atomic::Ordering::Relaxed);
    assert!(runs > 1, "{name}: loom saw nothing to interleave");
    println!("ok   {name} ({runs} executions)");
}

fn main() {
    cell_checks::run();
    pull_checks::run();
}

//! What the library counts about itself.

use crate::base::error::ErrorKind;
use crate::base::options::View;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum ExporterFailure {
    Accept,
    BadRequest,
    Evicted,
    Timeout,
    Panic,
    Handshake,
    Certificate,
}

impl ExporterFailure {
    pub const ALL: [(ExporterFailure, &str); 7] = [
        (ExporterFailure::Accept, "accept"),
        (ExporterFailure::BadRequest, "bad_request"),
        (ExporterFailure::Evicted, "evicted"),
        (ExporterFailure::Timeout, "timeout"),
        (ExporterFailure::Panic, "panic"),
        (ExporterFailure::Handshake, "handshake"),
        (ExporterFailure::Certificate, "certificate"),
    ];
}

#[derive(Default)]
pub struct Tally(AtomicU64);

impl Tally {
    pub fn add(&self, n: u64) {
        self.0.fetch_add(n, Relaxed);
    }

    pub fn set(&self, n: u64) {
        self.0.store(n, Relaxed);
    }

    pub fn get(&self) -> u64 {
        self.0.load(Relaxed)
    }
}

#[derive(Default)]
pub struct Health {
    /// In the order of `ErrorKind::refusal_reasons`.
    pub refusals: [Tally; ErrorKind::REFUSALS],
    pub failed_pulls: Tally,
    pub late_pulls: Tally,
    pub exporter_failures: [Tally; ExporterFailure::ALL.len()],
    pub last_scrape_nanos: Tally,
    /// Names that the view's latest page left out because another had them.
    pub view_collisions: Tally,
}

impl Health {
    #[cold]
    pub fn refuse(&self, cause: ErrorKind) {
        if let Some(reason) = cause.refusal() {
            self.refusals[reason].add(1);
        }
    }

    /// Takes what a view returned for a whole page.
    pub fn note_collisions(&self, view: View, collisions: u64) {
        if view != View::Native {
            self.view_collisions.set(collisions);
        }
    }

    pub fn reset_counters(&self) {
        let pulls = [&self.failed_pulls, &self.late_pulls];
        self.refusals.iter().chain(&self.exporter_failures).chain(pulls).for_each(|tally| tally.set(0));
    }
}

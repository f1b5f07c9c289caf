//! A registry, as the exporter sees it.

use super::exporter::Site;
use super::message::{Reply, Request};
use crate::base::health::ExporterFailure;
use crate::base::log::Level;
use crate::registry::Registry;

impl Site for Registry {
    fn respond(&self, request: &Request) -> Reply {
        super::routes::respond(self, request)
    }

    fn sign_in(&self, request: &Request) -> Option<Reply> {
        super::routes::sign_in(request)
    }

    fn failed(&self, failure: ExporterFailure, detail: &str) {
        self.health.exporter_failures[failure as usize].add(1);
        // What a client can cause is only counted, so that no client can flood the host's log.
        if matches!(failure, ExporterFailure::Accept | ExporterFailure::Panic) {
            self.log.write(Level::Error, &format!("exporter: {detail}"));
        }
    }
}

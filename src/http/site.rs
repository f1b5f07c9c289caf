//! A registry, as the exporter sees it.

use super::exporter::Site;
use super::message::{Reply, Request};
use crate::base::budget::Budget;
use crate::base::error::{Error, Result};
use crate::base::health::ExporterFailure;
use crate::base::log::Level;
use crate::registry::Registry;
use std::sync::Arc;

impl Site for Registry {
    fn respond(&self, request: &Request) -> Result<Reply> {
        super::routes::respond(self, request)
    }

    fn refusal(&self, error: Error) -> Reply {
        super::routes::refusal(self, error)
    }

    fn budget(&self) -> &Arc<Budget> {
        &self.budget
    }

    fn sign_in(&self, request: &Request) -> Option<Reply> {
        super::routes::sign_in(request)
    }

    fn failed(&self, failure: ExporterFailure, detail: &str) {
        self.health.exporter_failures[failure as usize].add(1);
        // What a client can cause is only counted, so that no client can flood the host's log.
        if matches!(failure, ExporterFailure::Accept | ExporterFailure::Panic | ExporterFailure::Certificate) {
            self.log.write(Level::Error, &format!("exporter: {detail}"));
        }
    }
}

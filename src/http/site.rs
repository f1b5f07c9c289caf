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

    fn count(&self, failure: ExporterFailure) {
        self.health.exporter_failures[failure as usize].add(1);
    }

    fn log(&self, level: Level, message: &str) {
        self.log.write(level, &format!("exporter: {message}"));
    }
}

//! The pages of YuniKorn's web service.

use super::native::{history_page, metrics_page};
use crate::base::error::{ErrorKind, Result};
use crate::base::options::View;
use crate::encode::Format;
use crate::http::message::{Reply, Request};
use crate::registry::Registry;
use crate::registry::history::Record;
use serde::Serialize;
use serde_json::json;

const JSON: &str = "application/json; charset=UTF-8";

/// Always text: a gauge and a counter of this view would share a name in OpenMetrics.
pub fn metrics(registry: &Registry, request: &Request) -> Result<Reply> {
    metrics_page(registry, request, View::YuniKorn, Format::TEXT)
}

/// The time is in nanoseconds since 1970, and the count is a string.
#[derive(Serialize)]
#[serde(untagged, rename_all_fields = "camelCase")]
enum Point {
    Apps { timestamp: i64, total_applications: String },
    Containers { timestamp: i64, total_containers: String },
}

pub fn apps(registry: &Registry, _: &Request) -> Result<Reply> {
    history(registry, |record| Point::Apps { timestamp: record.time, total_applications: record.apps.to_string() })
}

pub fn containers(registry: &Registry, _: &Request) -> Result<Reply> {
    history(registry, |record| Point::Containers {
        timestamp: record.time,
        total_containers: record.containers.to_string(),
    })
}

fn history(registry: &Registry, point: fn(Record) -> Point) -> Result<Reply> {
    match history_page(registry, JSON, point) {
        Err(off) if off.kind == ErrorKind::Absent => {
            Ok(Reply::json(500, JSON, json!({"status_code": 500, "message": off.message, "description": off.message})))
        }
        page => page,
    }
}

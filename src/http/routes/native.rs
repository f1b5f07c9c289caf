//! The pages that every registry has.

use super::{negotiate, timed};
use crate::base::error::{Result, ensure, quoted};
use crate::base::number::Number;
use crate::base::options::View;
use crate::encode::Format;
use crate::encode::only::Only;
use crate::http::message::{Reply, Request};
use crate::registry::Registry;
use crate::snapshot::{Detail, Selection, Snapshot};
use crate::view::{self, sample::Sink};
use serde::Serialize;
use std::collections::HashSet;

pub fn metrics(registry: &Registry, request: &Request) -> Result<Reply> {
    metrics_page(registry, request, View::Native, negotiate::format(request.accept))
}

/// A view in a Prometheus format, or as much of it as the request selects.
pub fn metrics_page(registry: &Registry, request: &Request, view: View, format: Format) -> Result<Reply> {
    let depth = match request.parameter("depth").map(|text| text.parse().map_err(|_| text)).transpose() {
        Ok(depth) => depth,
        Err(text) => return Ok(Reply::text(400, format!("depth must be a whole number from 0, not {}", quoted(text)))),
    };
    let names: HashSet<_> = request.parameters("name[]").collect();
    let mut selection =
        Selection { pull_timeout: Some(request.bound_wait(registry.options.pull_timeout)), depth, ..Selection::ALL };
    // Another view's names and buckets are not those of the families that it reads.
    if view == View::Native {
        selection.names = names.iter().cloned().collect();
        selection.detail = if format == Format::Protobuf { Detail::Quantiles } else { Detail::ClassicBuckets };
    }
    timed(registry, || {
        let snapshot = Snapshot::take(registry, selection)?;
        let budget = registry.budget.clone();
        let reply = Reply::new(200, format.content_type(), move |out| {
            format.encode(out, &budget, snapshot.start_time, |sink| {
                let sink: &mut dyn Sink = if names.is_empty() { sink } else { &mut Only::new(&names, sink) };
                snapshot.health.note_collisions(view, view::write(view, &snapshot, sink)?);
                Ok(())
            })
        });
        Ok(reply.with_header("Cache-Control", "no-store"))
    })
}

/// Takes no lock and builds no page, so the exporter's event loop can answer it.
pub fn health(registry: &Registry, _: &Request) -> Result<Reply> {
    ensure!(!registry.is_closed(), Gone, "the registry is closed");
    Ok(Reply::text(200, "ok").with_header("Cache-Control", "no-store"))
}

#[derive(Serialize)]
struct HistoryRecord {
    /// Seconds since 1970.
    time: f64,
    apps: i64,
    containers: i64,
}

pub fn history(registry: &Registry, _: &Request) -> Result<Reply> {
    let records = registry.history()?.into_iter().map(|record| HistoryRecord {
        time: Number::seconds(record.time).to_f64(),
        apps: record.apps,
        containers: record.containers,
    });
    Ok(Reply::json(200, "application/json", records.collect::<Vec<_>>()))
}

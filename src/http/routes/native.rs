//! The pages that every registry has.

use super::{from_snapshot, negotiate};
use crate::base::budget::Charge;
use crate::base::error::{Result, ensure, quoted};
use crate::base::number::Number;
use crate::base::options::View;
use crate::encode::Format;
use crate::encode::only::Only;
use crate::http::message::{Reply, Request};
use crate::registry::Registry;
use crate::registry::history::Record;
use crate::snapshot::{Detail, Selection};
use crate::view::{self, sample::Sink};
use serde::{Serialize, Serializer};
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
        Selection { pull_timeout: Some(request.bound_wait(registry.options.pull_timeout)), ..Selection::ALL };
    // Another view has names, buckets and sums of its own, and needs the whole snapshot for them.
    if view == View::Native {
        selection.depth = depth;
        selection.names = names.iter().cloned().collect();
        selection.detail = if format == Format::Protobuf { Detail::Quantiles } else { Detail::ClassicBuckets };
    }
    from_snapshot(registry, selection, |snapshot| {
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
    history_page(registry, "application/json", |record| HistoryRecord {
        time: Number::seconds(record.time).to_f64(),
        apps: record.apps,
        containers: record.containers,
    })
}

/// A JSON list with a point for each record.
pub fn history_page<P: Serialize + 'static>(
    registry: &Registry,
    content_type: &'static str,
    point: fn(Record) -> P,
) -> Result<Reply> {
    struct Points<P> {
        records: Vec<Record>,
        point: fn(Record) -> P,
        _charge: Charge,
    }

    impl<P: Serialize> Serialize for Points<P> {
        fn serialize<S: Serializer>(&self, serializer: S) -> std::result::Result<S::Ok, S::Error> {
            serializer.collect_seq(self.records.iter().copied().map(self.point))
        }
    }

    let records = registry.history()?;
    let _charge = registry.budget.charge(size_of_val(&records[..]), "a copy of the history")?;
    Ok(Reply::json(200, content_type, Points { records, point, _charge }))
}

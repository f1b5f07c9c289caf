//! The pages that every registry has.

use super::{negotiate, timed};
use crate::base::error::Result;
use crate::base::number::Number;
use crate::base::options::View;
use crate::encode::Format;
use crate::http::message::{Reply, Request};
use crate::registry::Registry;
use crate::snapshot::{Selection, Snapshot};
use crate::view;
use serde::Serialize;

pub fn metrics(registry: &Registry, request: &Request) -> Result<Reply> {
    metrics_page(registry, View::Native, negotiate::format(request.accept))
}

/// A view in the Prometheus text format, whatever the request asks for.
pub fn text_page(registry: &Registry, view: View) -> Result<Reply> {
    metrics_page(registry, view, Format::TEXT)
}

fn metrics_page(registry: &Registry, view: View, format: Format) -> Result<Reply> {
    timed(registry, || {
        let snapshot = Snapshot::take(registry, Selection::ALL)?;
        Ok(Reply::new(200, format.content_type(), move |out| {
            let mut collisions = Ok(0);
            format.encode(out, |sink| collisions = view::write(view, &snapshot, sink))?;
            snapshot
                .health
                .note_collisions(view, collisions.map_err(|refusal| std::io::Error::other(refusal.message))?);
            Ok(())
        }))
    })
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

//! The pages that every registry has.

use super::timed;
use crate::encode::text::{self, TextEncoder};
use crate::error::Result;
use crate::http::message::{Reply, Request};
use crate::number::Number;
use crate::options::View;
use crate::registry::Registry;
use crate::snapshot::Snapshot;
use crate::view;
use serde::Serialize;

pub fn metrics(registry: &Registry, _: &Request) -> Result<Reply> {
    text_page(registry, View::Native)
}

pub fn text_page(registry: &Registry, view: View) -> Result<Reply> {
    timed(registry, || {
        let snapshot = Snapshot::take(registry, None)?;
        Ok(Reply::new(200, text::CONTENT_TYPE, move |out| {
            let mut encoder = TextEncoder::new(out);
            view::write(view, &snapshot, &mut encoder);
            encoder.finish()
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

//! The status page, and the report that it draws.

use crate::base::error::Result;
use crate::http::message::{Reply, Request};
use crate::registry::Registry;
use crate::status::document::DOCUMENT;
use crate::status::report::{Ids, Status, Subject};
use crate::status::survey::Condition;

const DEFAULT_ROWS: usize = 200;
const MOST_ROWS: usize = 2000;

/// The same for every registry: it holds no data.
pub fn blank_page(status: u16) -> Reply {
    Reply::new(status, "text/html; charset=utf-8", |out| out.write_all(DOCUMENT.html.as_bytes()))
        .with_header("Content-Security-Policy", DOCUMENT.policy.as_str())
        .with_header("Cache-Control", "no-cache")
}

pub fn page(_: &Registry, _: &Request) -> Result<Reply> {
    Ok(blank_page(200))
}

pub fn report(registry: &Registry, request: &Request) -> Result<Reply> {
    let rows = request.parameter("rows").map_or(Some(DEFAULT_ROWS), |rows| rows.parse().ok());
    let Some(rows) = rows.filter(|&rows| rows <= MOST_ROWS) else {
        return Ok(Reply::text(400, format!("rows must be a whole number from 0 to {MOST_ROWS}")));
    };
    let [find, only, partition, path] =
        ["find", "only", "partition", "queue"].map(|name| request.parameter(name).unwrap_or_default());
    let subject = match only.as_str() {
        _ if !find.is_empty() => Subject::Search(find),
        "" => Subject::Queue { partition, path },
        "starved" => Subject::AllIn(Condition::Starved),
        "limited" => Subject::AllIn(Condition::Limited),
        _ => return Ok(Reply::text(400, "only must be starved or limited")),
    };
    let has_history = registry.thinned_history(1).is_ok();
    let paths = super::routes(registry).map(|(path, _)| path);
    let endpoints = paths.filter(|&path| path != "/" && (path != "/history" || has_history)).collect();
    let ids = match (registry.options.show_task_ids, request.hides_ids) {
        (false, _) => Ids::Off,
        (true, true) => Ids::Hidden,
        (true, false) => Ids::Shown,
    };
    let status = Status::new(registry, &subject, rows, ids, endpoints)?;
    Ok(Reply::json(200, "application/json", status).with_header("Cache-Control", "no-store"))
}

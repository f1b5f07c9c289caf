//! The status page, and the report that it draws.

use crate::base::error::Result;
use crate::http::message::{Reply, Request};
use crate::registry::Registry;
use crate::snapshot::Snapshot;
use crate::view::status::{Selection, Status};
use base64::prelude::{BASE64_STANDARD, Engine};
use once_cell::sync::Lazy;
use sha2::{Digest, Sha256};

const PAGE: &str = include_str!("status.html");

const DEFAULT_ROWS: usize = 200;
const MOST_ROWS: usize = 2000;

/// Lets the page run its own script and style, and fetch from where it came from. Nothing else.
static POLICY: Lazy<String> = Lazy::new(|| {
    let hash = |opening, closing| {
        let content = PAGE.split_once(opening).and_then(|(_, rest): (_, &str)| rest.split_once(closing));
        BASE64_STANDARD.encode(Sha256::digest(content.unwrap_or_default().0))
    };
    format!(
        "default-src 'none'; script-src 'sha256-{}'; style-src 'sha256-{}'; connect-src 'self'; img-src data:; \
         base-uri 'none'; form-action 'none'; frame-ancestors 'self'; require-trusted-types-for 'script'",
        hash("<script type=\"module\">", "</script>"),
        hash("<style>", "</style>"),
    )
});

/// The same for every registry: it holds no data.
pub fn blank_page(status: u16) -> Reply {
    Reply::new(status, "text/html; charset=utf-8", |out| out.write_all(PAGE.as_bytes()))
        .with_header("Content-Security-Policy", POLICY.as_str())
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
    let selection = Selection { find: request.parameter("find").unwrap_or_default(), rows };
    let snapshot = Snapshot::take(registry, crate::snapshot::Selection::built_in())?;
    let history = registry.history().ok();
    let paths = super::routes(registry).map(|(path, _)| path);
    let endpoints = paths.filter(|&path| path != "/" && (path != "/history" || history.is_some())).collect();
    let status = Status::new(&snapshot, &selection, history.as_deref(), endpoints);
    Ok(Reply::json(200, "application/json", status).with_header("Cache-Control", "no-store"))
}

//! Which page answers which request.

mod mesos;
mod native;
mod negotiate;
mod status;
mod yarn;
mod yunikorn;

use super::message::{Reply, Request};
use crate::base::clock::{Clock, elapsed};
use crate::base::error::{Error, ErrorKind, Result};
use crate::base::options::View;
use crate::encode::gzip;
use crate::registry::Registry;
use crate::snapshot::{Selection, Snapshot};

pub const HEALTH_PATH: &str = "/healthz";
/// Basic is taken too, but not offered: a browser would put its own dialog over the status page.
#[cfg(feature = "exporter")]
pub const CHALLENGE: &str = "Bearer realm=\"schedmetrics\"";
const VARY: &str = "Accept, Accept-Encoding";

type Page = fn(&Registry, &Request) -> Result<Reply>;

/// A path, the view that has it, and its page. Every registry has the native ones.
const ROUTES: &[(&str, View, Page)] = &[
    ("/", View::Native, status::page),
    ("/status", View::Native, status::report),
    ("/metrics", View::Native, native::metrics),
    ("/history", View::Native, native::history),
    (HEALTH_PATH, View::Native, native::health),
    ("/jmx", View::Yarn, yarn::jmx),
    ("/ws/v1/metrics", View::YuniKorn, yunikorn::metrics),
    ("/ws/v1/history/apps", View::YuniKorn, yunikorn::apps),
    ("/ws/v1/history/containers", View::YuniKorn, yunikorn::containers),
    ("/metrics/snapshot", View::Mesos, mesos::snapshot),
];

fn routes(registry: &Registry) -> impl Iterator<Item = (&'static str, Page)> {
    let offered = ROUTES.iter().filter(|(_, view, _)| [View::Native, registry.options.view].contains(view));
    offered.map(|&(path, _, page)| (path, page))
}

/// The page itself, or the error that kept it from being made.
pub fn page(registry: &Registry, request: &Request) -> Result<Reply> {
    let Some((_, page)) = routes(registry).find(|(path, _)| *path == request.path()) else {
        let paths: Vec<_> = routes(registry).map(|(path, _)| path).collect();
        return Err(ErrorKind::Absent.because(format!("no such page; there are {}", paths.join(" "))));
    };
    if !matches!(request.method, "GET" | "HEAD") {
        return Ok(Reply::text(405, "only GET and HEAD are allowed").with_header("Allow", "GET, HEAD"));
    }
    page(registry, request)
}

/// The page, in the encoding that the request asks for. HEAD gets a body too, for the server to leave out.
pub fn respond(registry: &Registry, request: &Request) -> Result<Reply> {
    let reply = page(registry, request)?.with_header("Vary", VARY);
    let is_worth_packing = reply.status == 200 && request.path() != HEALTH_PATH;
    Ok(if is_worth_packing && negotiate::accepts_gzip(request.accept_encoding) { gzipped(reply) } else { reply })
}

/// The reply that tells why there is no page. It counts the refusal.
pub fn refusal(registry: &Registry, error: Error) -> Reply {
    registry.health.refuse(error.kind);
    let status = match error.kind {
        ErrorKind::Absent => 404,
        ErrorKind::Stopped => 500,
        _ => 503,
    };
    Reply::text(status, error.message).with_header("Vary", VARY)
}

/// What a browser gets at `/` without the bearer token. It cannot send one by itself, so the page asks for it.
#[cfg(feature = "exporter")]
pub fn sign_in(request: &Request) -> Option<Reply> {
    let is_browser = request.path() == "/" && negotiate::asks_for_html(request.accept);
    is_browser.then(|| status::blank_page(401).with_header("WWW-Authenticate", CHALLENGE))
}

fn gzipped(Reply { status, headers, body }: Reply) -> Reply {
    let body = Box::new(|out: &mut dyn std::io::Write| {
        let mut packed = gzip::compressor(out);
        body(&mut packed)?;
        packed.try_finish()
    });
    Reply { status, headers, body }.with_header("Content-Encoding", "gzip")
}

/// Makes a page of metrics, and notes how long that takes, from the pull gauges to the last byte.
/// No time passes on a manual clock, so a simulation's pages are the same on every run.
///
/// The page is cut off if the model has changed so much meanwhile that it has no room for the snapshot's old copies.
fn from_snapshot(
    registry: &Registry,
    selection: Selection,
    page: impl FnOnce(Snapshot) -> Result<Reply>,
) -> Result<Reply> {
    registry.sample_trends();
    let started = matches!(registry.clock, Clock::Real).then(|| Clock::Real.now());
    let snapshot = Snapshot::take(registry, selection)?;
    let watch = snapshot.watch();
    let Reply { status, headers, body } = page(snapshot)?.only_while(move || watch.check());
    let health = registry.health.clone();
    let body = Box::new(move |out: &mut dyn std::io::Write| {
        body(out)?;
        health.last_scrape_nanos.set(started.map_or(0, |started| elapsed(started, Clock::Real.now())));
        Ok(())
    });
    Ok(Reply { status, headers, body })
}

//! Pages for a host's own server.

use super::{Registry, Result};
use crate::base::error::ensure;
use crate::http::{deliver, message};
use std::io::{self, Write};

/// Text that is parsed and not kept has a bound of its own, far above what HTTP servers let through.
pub(crate) fn check_passing(text: &str, what: &str) -> Result<()> {
    const LONGEST: usize = 64 * 1024;
    ensure!(text.len() <= LONGEST, InvalidArgument, "{what} is longer than {LONGEST} bytes");
    Ok(())
}

/// An HTTP request that the host's own server received.
#[derive(Clone, Copy, Debug)]
#[must_use]
pub struct Request<'a>(message::Request<'a>);

impl<'a> Request<'a> {
    /// The target is the path and any query, not decoded. `HEAD` is answered as `GET`, for the server to leave the
    /// body out.
    pub fn new(method: &'a str, target: &'a str) -> Self {
        Request(message::Request { method, ..message::Request::get(target) })
    }

    /// Its `Accept` header.
    pub fn accept(self, accept: &'a str) -> Self {
        Request(message::Request { accept, ..self.0 })
    }

    /// Its `Accept-Encoding` header.
    pub fn accept_encoding(self, accept_encoding: &'a str) -> Self {
        Request(message::Request { accept_encoding, ..self.0 })
    }

    /// Its `X-Prometheus-Scrape-Timeout-Seconds` header, which shortens the wait for pull gauges.
    pub fn scrape_timeout(self, scrape_timeout: &'a str) -> Self {
        Request(message::Request { scrape_timeout, ..self.0 })
    }

    fn check(&self) -> Result<()> {
        check_passing(self.0.method, "the method")?;
        check_passing(self.0.target, "the target")?;
        check_passing(self.0.accept, "the Accept header")?;
        check_passing(self.0.accept_encoding, "the Accept-Encoding header")?;
        check_passing(self.0.scrape_timeout, "the scrape timeout")
    }
}

impl Registry {
    /// A page, such as `/metrics`.
    pub fn render(&self, target: &str) -> Result<String> {
        let mut page = Vec::new();
        self.render_to(target, &mut page)?;
        Ok(String::from_utf8(page).unwrap_or_else(|page| String::from_utf8_lossy(page.as_bytes()).into_owned()))
    }

    /// Streams a page, on the calling thread and with no lock held.
    pub fn render_to(&self, target: &str, mut out: impl Write) -> Result<()> {
        self.call(|core| check_passing(target, "the target").and_then(|()| deliver::render(core, target, &mut out)))
    }

    /// Answers a request as the exporter would: it gives `head` the status and the headers, and then writes the
    /// body. A 404 or a 503 is an answer. The host's server decides who may ask.
    ///
    /// ```
    /// use schedmetrics::{Registry, Request};
    ///
    /// let (mut status, mut body) = (0, Vec::new());
    /// let request = Request::new("GET", "/metrics").accept("application/openmetrics-text");
    /// Registry::new()?.respond(request, |code, _headers| Ok(status = code), &mut body)?;
    /// assert!(status == 200 && body.ends_with(b"# EOF\n"));
    /// # Ok::<(), schedmetrics::Error>(())
    /// ```
    pub fn respond(
        &self,
        request: Request,
        mut head: impl FnMut(u16, &[(&str, &str)]) -> io::Result<()>,
        mut body: impl Write,
    ) -> Result<()> {
        self.call(|core| {
            request.check()?;
            deliver::to_host(core, &request.0, &mut |status, headers| head(status, headers), &mut body)
        })
    }
}

//! Requests and replies, apart from any server.

use crate::base::error::Result;
use serde::Serialize;
use std::io::{self, BufWriter, Write};
use std::time::Duration;

#[derive(Clone, Copy, Debug)]
pub struct Request<'a> {
    pub method: &'a str,
    /// The path, and perhaps a query.
    pub target: &'a str,
    pub accept: &'a str,
    pub accept_encoding: &'a str,
    /// `X-Prometheus-Scrape-Timeout-Seconds`.
    pub scrape_timeout: &'a str,
    /// Whether it may come from a stranger, who gets no task's id, name or note.
    pub hides_ids: bool,
}

impl<'a> Request<'a> {
    pub fn get(target: &'a str) -> Self {
        Request { method: "GET", target, accept: "", accept_encoding: "", scrape_timeout: "", hides_ids: false }
    }

    fn path_and_query(&self) -> (&'a str, &'a str) {
        self.target.split_once('?').unwrap_or((self.target, ""))
    }

    pub fn path(&self) -> &'a str {
        self.path_and_query().0
    }

    /// Each value of a query parameter, decoded.
    pub fn parameters(&self, name: &str) -> impl Iterator<Item = String> {
        let all = form_urlencoded::parse(self.path_and_query().1.as_bytes());
        all.filter(move |(key, _)| key == name).map(|(_, value)| value.into_owned())
    }

    pub fn parameter(&self, name: &str) -> Option<String> {
        self.parameters(name).next()
    }

    /// Shortens a wait for pull gauges, so that the page arrives before the scraper gives up.
    /// The page is left a second, or half of a short timeout.
    pub fn bound_wait(&self, wait: Duration) -> Duration {
        let seconds = self.scrape_timeout.trim().parse().ok().filter(|&seconds| seconds > 0.0);
        match seconds.and_then(|seconds| Duration::try_from_secs_f64(seconds).ok()) {
            Some(timeout) => wait.min(timeout - (timeout / 2).min(Duration::from_secs(1))),
            None => wait,
        }
    }
}

/// A request that owns its texts, and so can wait or go to another thread.
#[derive(Clone, PartialEq, Eq, Hash)]
pub struct Question {
    texts: [String; 5],
    hides_ids: bool,
}

impl From<Request<'_>> for Question {
    fn from(Request { method, target, accept, accept_encoding, scrape_timeout, hides_ids }: Request) -> Question {
        Question { texts: [method, target, accept, accept_encoding, scrape_timeout].map(str::to_owned), hides_ids }
    }
}

impl Question {
    pub fn as_request(&self) -> Request<'_> {
        let [method, target, accept, accept_encoding, scrape_timeout] = &self.texts;
        Request { method, target, accept, accept_encoding, scrape_timeout, hides_ids: self.hides_ids }
    }
}

pub type Body = Box<dyn FnOnce(&mut dyn Write) -> io::Result<()>>;

/// Static, so that no user's text can reach a header.
pub type Headers = Vec<(&'static str, &'static str)>;

pub struct Reply {
    pub status: u16,
    pub headers: Headers,
    pub body: Body,
}

impl Reply {
    pub fn new(
        status: u16,
        content_type: &'static str,
        body: impl FnOnce(&mut dyn Write) -> io::Result<()> + 'static,
    ) -> Reply {
        let headers = vec![("Content-Type", content_type), ("X-Content-Type-Options", "nosniff")];
        Reply { status, headers, body: Box::new(body) }
    }

    pub fn text(status: u16, message: impl Into<String>) -> Reply {
        let line = message.into() + "\n";
        Reply::new(status, "text/plain; charset=utf-8", move |out| out.write_all(line.as_bytes()))
    }

    /// Compact, with one newline at the end.
    pub fn json(status: u16, content_type: &'static str, value: impl Serialize + 'static) -> Reply {
        Reply::new(status, content_type, move |out| {
            let mut out = BufWriter::new(out);
            serde_json::to_writer(&mut out, &value)?;
            out.write_all(b"\n")?;
            out.flush()
        })
    }

    #[must_use]
    pub fn with_header(mut self, name: &'static str, value: &'static str) -> Reply {
        self.headers.push((name, value));
        self
    }

    /// Ends the body, with the error of `check`, at the first write at which that fails.
    #[must_use]
    pub fn only_while(self, check: impl Fn() -> Result<()> + 'static) -> Reply {
        struct Checked<'a, F>(&'a mut dyn Write, F);

        impl<F: Fn() -> Result<()>> Write for Checked<'_, F> {
            fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
                self.1()?;
                self.0.write(bytes)
            }

            fn flush(&mut self) -> io::Result<()> {
                self.0.flush()
            }
        }

        let Reply { status, headers, body } = self;
        Reply { status, headers, body: Box::new(move |out| body(&mut Checked(out, check))) }
    }

    pub fn is_compressed(&self) -> bool {
        self.headers.iter().any(|&(name, _)| name == "Content-Encoding")
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_scrape_timeout_only_shortens_the_wait() {
        let millis = |scrape_timeout| {
            Request { scrape_timeout, ..Request::get("/") }.bound_wait(Duration::from_secs(8)).as_millis()
        };
        assert_eq!(["1", "0.5", " 2.000000 ", "5", "10"].map(millis), [500, 250, 1000, 4000, 8000]);
        assert_eq!(["", "0", "-1", "NaN", "inf", "1e300", "1s", "1,2"].map(millis), [8000; 8]);
    }
}

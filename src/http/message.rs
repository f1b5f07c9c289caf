//! Requests and replies, apart from any server.

use serde::Serialize;
use std::io::{self, BufWriter, Write};

#[derive(Clone, Copy, Debug)]
pub struct Request<'a> {
    pub method: &'a str,
    /// The path, and perhaps a query.
    pub target: &'a str,
    pub accept: &'a str,
    pub accept_encoding: &'a str,
}

impl<'a> Request<'a> {
    pub fn get(target: &'a str) -> Self {
        Request { method: "GET", target, accept: "", accept_encoding: "" }
    }

    fn path_and_query(&self) -> (&'a str, &'a str) {
        self.target.split_once('?').unwrap_or((self.target, ""))
    }

    pub fn path(&self) -> &'a str {
        self.path_and_query().0
    }

    /// The first value of a query parameter, decoded.
    pub fn parameter(&self, name: &str) -> Option<String> {
        let mut parameters = form_urlencoded::parse(self.path_and_query().1.as_bytes());
        parameters.find(|(key, _)| key == name).map(|(_, value)| value.into_owned())
    }
}

pub type Body = Box<dyn FnOnce(&mut dyn Write) -> io::Result<()>>;

pub struct Reply {
    pub status: u16,
    /// Static, so that no user's text can reach a header.
    pub headers: Vec<(&'static str, &'static str)>,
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
}

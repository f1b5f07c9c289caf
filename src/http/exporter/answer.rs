//! A reply as the event loop gets it, and its bytes on the wire.

use std::io::{self, Cursor, Read, Write};

use tiny_http::{HTTPVersion, Header, Response};

use super::head::Framing;
use crate::base::budget::Budget;
use crate::encode::spool::{Reader, Spooled};
use crate::http::deliver::Held;
use crate::http::message::{Headers, Reply};

pub struct Answer {
    pub status: u16,
    pub headers: Headers,
    pub body: Body,
}

pub enum Body {
    /// Any number of connections share it.
    Whole(Spooled),
    /// Still being made, in chunks. The one connection that asked takes it.
    Streamed(Option<Reader>),
}

impl From<Held> for Answer {
    fn from(Held { status, headers, body }: Held) -> Answer {
        Answer { status, headers, body: Body::Whole(body) }
    }
}

impl Answer {
    /// For a reply of a few fixed lines. It is outside the budget, so it can be sent when that is spent.
    pub fn short(reply: Reply) -> Answer {
        Held::new(reply, &Budget::new(u64::MAX)).expect("a fixed text can be written to memory").into()
    }

    /// The head and the body. A streamed one gives `WouldBlock` while the worker is behind.
    pub fn open(&mut self, framing: Framing) -> io::Result<Reader> {
        let head = Cursor::new(self.head(framing)?);
        Ok(match &mut self.body {
            Body::Whole(_) if framing.omit_body => Box::new(head),
            Body::Whole(body) => Box::new(head.chain(body.reader())),
            Body::Streamed(feed) => Box::new(head.chain(feed.take().ok_or(io::ErrorKind::NotFound)?)),
        })
    }

    /// The status line and headers. The body does not pass through `tiny_http`, which would copy it.
    fn head(&self, framing: Framing) -> io::Result<Vec<u8>> {
        let headers = [("Server", "schedmetrics")].iter().chain(&self.headers);
        let headers = headers.filter_map(|&(name, value)| Header::from_bytes(name, value).ok()).collect();
        let length = if let Body::Whole(body) = &self.body { Some(body.length()) } else { None };
        let mut head = Vec::with_capacity(256);
        Response::new(self.status.into(), headers, io::empty(), length, None)
            .with_chunked_threshold(usize::MAX)
            .raw_print(&mut head, HTTPVersion(1, u8::from(!framing.http_1_0)), &[], true, None)?;
        // `tiny_http` drops a `Connection` header, so it goes in here, before the blank line.
        head.truncate(head.len() - b"\r\n".len());
        write!(head, "Connection: {}\r\n\r\n", if framing.keep_alive { "keep-alive" } else { "close" })?;
        Ok(head)
    }
}

//! A finished reply, held once however many connections are sending it.

use std::io::{self, Write};

use tiny_http::{HTTPVersion, Header, Response};

use super::head::Framing;
use crate::http::message::Reply;

/// A body is kept in pieces, so that growing it copies nothing and its size is its real cost.
const PIECE_BYTES: usize = 256 * 1024;

pub struct Answer {
    status: u16,
    headers: Vec<(&'static str, &'static str)>,
    pieces: Vec<Vec<u8>>,
    length: usize,
}

impl Answer {
    /// Runs the reply's body, giving up as soon as `abandoned` says so.
    pub fn build(reply: Reply, abandoned: &dyn Fn() -> bool) -> io::Result<Answer> {
        let mut collector = Collector { pieces: Vec::new(), abandoned };
        (reply.body)(&mut collector)?;
        let length = collector.pieces.iter().map(Vec::len).sum();
        Ok(Answer { status: reply.status, headers: reply.headers, pieces: collector.pieces, length })
    }

    /// One of the exporter's own short replies.
    pub fn text(status: u16, message: &str) -> Answer {
        let mut headers = vec![("Content-Type", "text/plain; charset=utf-8")];
        if status == 401 {
            headers.push(("WWW-Authenticate", "Bearer"));
        }
        let body = format!("{message}\n").into_bytes();
        Answer { status, headers, length: body.len(), pieces: vec![body] }
    }

    pub fn length(&self) -> usize {
        self.length
    }

    /// The next run of the body from `offset`; empty at its end.
    pub fn body_from(&self, offset: usize) -> &[u8] {
        self.pieces.get(offset / PIECE_BYTES).map_or(&[], |piece| &piece[offset % PIECE_BYTES..])
    }

    /// The status line and headers. The body does not pass through `tiny_http`, which would copy it.
    pub fn head(&self, framing: Framing) -> io::Result<Vec<u8>> {
        let headers = [("Server", "schedmetrics")].iter().chain(&self.headers);
        let headers = headers.filter_map(|&(name, value)| Header::from_bytes(name, value).ok()).collect();
        let mut head = Vec::with_capacity(256);
        Response::new(self.status.into(), headers, io::empty(), Some(self.length), None)
            .with_chunked_threshold(usize::MAX)
            .raw_print(&mut head, HTTPVersion(1, u8::from(!framing.http_1_0)), &[], true, None)?;
        // `tiny_http` drops a `Connection` header, so it goes in here, before the blank line.
        head.truncate(head.len() - b"\r\n".len());
        write!(head, "Connection: {}\r\n\r\n", if framing.keep_alive { "keep-alive" } else { "close" })?;
        Ok(head)
    }
}

struct Collector<'a> {
    /// All but the last are full.
    pieces: Vec<Vec<u8>>,
    abandoned: &'a dyn Fn() -> bool,
}

impl Write for Collector<'_> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        if self.pieces.last().is_none_or(|piece| piece.len() == PIECE_BYTES) {
            if (self.abandoned)() {
                return Err(io::Error::other("the exporter is stopping"));
            }
            let mut piece = Vec::new();
            if !self.pieces.is_empty() {
                piece.try_reserve_exact(PIECE_BYTES)?;
            }
            self.pieces.push(piece);
        }
        let last = self.pieces.len() - 1;
        let piece = &mut self.pieces[last];
        let taken = bytes.len().min(PIECE_BYTES - piece.len());
        piece.extend_from_slice(&bytes[..taken]);
        Ok(taken)
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

//! Reads a request head and decides whether it may be served.

use std::hint::black_box;

use httparse::{EMPTY_HEADER, Header, Status};

use crate::http::message::Request;

pub const MAX_BYTES: usize = 16 * 1024;
const MAX_HEADERS: usize = 100;

/// The part of a request that its reply depends on.
#[derive(Clone, PartialEq, Eq, Hash)]
pub struct Question {
    method: String,
    target: String,
    accept: String,
    accept_encoding: String,
}

impl Question {
    pub fn as_request(&self) -> Request<'_> {
        Request {
            method: &self.method,
            target: &self.target,
            accept: &self.accept,
            accept_encoding: &self.accept_encoding,
        }
    }
}

/// How the reply is to be sent. The default suits a request that could not be read.
#[derive(Clone, Copy, Default)]
pub struct Framing {
    pub http_1_0: bool,
    pub omit_body: bool,
    pub keep_alive: bool,
}

pub enum Head {
    Incomplete,
    Complete { length: usize, question: Question, framing: Framing },
    Unauthorized(Question, Framing),
    Malformed { status: u16, cause: String },
}

pub fn parse(input: &[u8], token: Option<&str>) -> Head {
    let mut headers = [EMPTY_HEADER; MAX_HEADERS];
    let mut request = httparse::Request::new(&mut headers);
    let malformed = |status, cause| Head::Malformed { status, cause };
    let length = match request.parse(&input[..input.len().min(MAX_BYTES)]) {
        Ok(Status::Complete(length)) => length,
        Ok(Status::Partial) if input.len() < MAX_BYTES => return Head::Incomplete,
        Ok(Status::Partial) => {
            return malformed(431, format!("the request head is over {MAX_BYTES} bytes"));
        }
        Err(httparse::Error::TooManyHeaders) => {
            return malformed(431, format!("the request has over {MAX_HEADERS} headers"));
        }
        Err(error) => return malformed(400, format!("the request is not HTTP/1: {error}")),
    };
    let header = |name| joined(request.headers, name);
    let method = request.method.unwrap_or_default();
    let http_1_0 = request.version == Some(0);
    let connection = header("connection");
    let asks = |option| connection.split(',').any(|item| item.trim().eq_ignore_ascii_case(option));
    // A body is never read, so what follows it cannot be found and the connection must end.
    let has_body = !header("transfer-encoding").is_empty() || !matches!(&*header("content-length"), "" | "0");
    let framing = Framing {
        http_1_0,
        omit_body: method == "HEAD",
        keep_alive: !has_body && !asks("close") && (!http_1_0 || asks("keep-alive")),
    };
    let question = Question {
        method: method.to_owned(),
        target: without_origin(request.path.unwrap_or_default()).to_owned(),
        accept: header("accept"),
        accept_encoding: header("accept-encoding"),
    };
    if token.is_some_and(|token| !bears(&header("authorization"), token)) {
        return Head::Unauthorized(question, Framing { keep_alive: false, ..framing });
    }
    Head::Complete { length, question, framing }
}

/// A repeated header means the same as its values joined by commas.
fn joined(headers: &[Header], name: &str) -> String {
    let named = headers.iter().filter(|header| header.name.eq_ignore_ascii_case(name));
    named.map(|header| String::from_utf8_lossy(header.value)).collect::<Vec<_>>().join(",")
}

/// A proxy may send `http://host/path` where a client sends `/path`.
fn without_origin(target: &str) -> &str {
    match target.split_once("://") {
        Some((_, rest)) if !target.starts_with('/') => rest.find('/').map_or("/", |path| &rest[path..]),
        _ => target,
    }
}

/// Takes the same time wherever the two tokens differ.
fn bears(authorization: &str, token: &str) -> bool {
    let (scheme, offered) = authorization.split_once(' ').unwrap_or_default();
    let offered = offered.trim_start_matches(' ');
    let pairs = offered.bytes().zip(token.bytes().cycle());
    let difference = pairs.fold(offered.len() ^ token.len(), |seen, (a, b)| black_box(seen | usize::from(a ^ b)));
    scheme.eq_ignore_ascii_case("bearer") && difference == 0
}

//! Reads a request head.

use std::borrow::Cow;
use std::net::Ipv6Addr;

use httparse::{EMPTY_HEADER, Header, Status};

use crate::http::message::{Question, Request};

pub const MAX_BYTES: usize = 16 * 1024;
const MAX_HEADERS: usize = 100;

/// How the reply is to be sent.
#[derive(Clone, Copy)]
pub struct Framing {
    pub http_1_0: bool,
    pub omit_body: bool,
    pub keep_alive: bool,
}

impl Framing {
    pub fn takes_chunks(self) -> bool {
        !self.http_1_0 && !self.omit_body
    }
}

/// What decides whether a request may be served.
pub struct Caller {
    /// As `host_name` spells it. It is empty if HTTP/1.0 names none.
    pub host: String,
    pub authorization: String,
}

pub enum Head {
    Incomplete,
    Complete { length: usize, question: Question, caller: Caller, framing: Framing },
    Unreadable { status: u16, cause: String, framing: Framing },
}

pub fn parse(input: &[u8]) -> Head {
    let mut headers = [EMPTY_HEADER; MAX_HEADERS];
    let mut request = httparse::Request::new(&mut headers);
    let parsed = request.parse(&input[..input.len().min(MAX_BYTES)]);
    let method = request.method.unwrap_or_default();
    let closing = Framing { http_1_0: request.version == Some(0), omit_body: method == "HEAD", keep_alive: false };
    let refused = |status, cause| Head::Unreadable { status, cause, framing: closing };
    let length = match parsed {
        Ok(Status::Complete(length)) => length,
        Ok(Status::Partial) if input.len() < MAX_BYTES => return Head::Incomplete,
        Ok(Status::Partial) => return refused(431, format!("the request head is over {MAX_BYTES} bytes")),
        Err(httparse::Error::TooManyHeaders) => {
            return refused(431, format!("the request has over {MAX_HEADERS} headers"));
        }
        Err(error) => return refused(400, format!("the request is not HTTP/1: {error}")),
    };
    let headers = &*request.headers;
    let (authority, target) = split_origin(request.path.unwrap_or_default());
    let (host, has_body) = match (host(headers, authority, closing.http_1_0), has_body(headers)) {
        (Ok(host), Ok(has_body)) => (host, has_body),
        (Err(cause), _) | (_, Err(cause)) => return refused(400, cause.to_owned()),
    };
    let question = Question::from(Request {
        method,
        accept: &joined(headers, "accept"),
        accept_encoding: &joined(headers, "accept-encoding"),
        scrape_timeout: &joined(headers, "x-prometheus-scrape-timeout-seconds"),
        ..Request::get(&target)
    });
    let caller = Caller { host, authorization: joined(headers, "authorization") };
    let connection = joined(headers, "connection");
    let asks = |option| connection.split(',').any(|item| item.trim().eq_ignore_ascii_case(option));
    // A body is never read, so what follows it cannot be found and the connection must end.
    let keep_alive = !has_body && !asks("close") && (!closing.http_1_0 || asks("keep-alive"));
    Head::Complete { length, question, caller, framing: Framing { keep_alive, ..closing } }
}

fn values<'a>(headers: &[Header<'a>], name: &str) -> Vec<Cow<'a, str>> {
    let named = headers.iter().filter(|header| header.name.eq_ignore_ascii_case(name));
    named.map(|header| String::from_utf8_lossy(header.value)).collect()
}

/// A repeated header means the same as its values joined by commas.
fn joined(headers: &[Header], name: &str) -> String {
    values(headers, name).join(",")
}

/// A proxy may send `http://host/path` where a client sends `/path`. Gives that host, and the path with its query.
fn split_origin(target: &str) -> (Option<&str>, String) {
    match target.split_once("://") {
        Some((_, rest)) if !target.starts_with('/') => {
            let (authority, path) = rest.split_at(rest.find(['/', '?']).unwrap_or(rest.len()));
            (Some(authority), if path.starts_with('/') { path.to_owned() } else { format!("/{path}") })
        }
        _ => (None, target.to_owned()),
    }
}

/// The name that the request is for, by RFC 9112, 3.2.
fn host(headers: &[Header], authority: Option<&str>, http_1_0: bool) -> Result<String, &'static str> {
    let invalid = "the request's host is not a name or an address, with or without a port";
    let from_header = match &values(headers, "host")[..] {
        [host] => host_name(host).ok_or(invalid)?,
        [] if http_1_0 => String::new(),
        _ => return Err("the request must have one Host header"),
    };
    authority.map_or(Ok(from_header), |authority| host_name(authority).ok_or(invalid))
}

/// By RFC 9112, 6.3.
fn has_body(headers: &[Header]) -> Result<bool, &'static str> {
    if let Some(codings) = values(headers, "transfer-encoding").last() {
        let is_chunked = codings.rsplit(',').next().is_some_and(|last| last.trim().eq_ignore_ascii_case("chunked"));
        return if is_chunked { Ok(true) } else { Err("the request's Transfer-Encoding does not end in chunked") };
    }
    let given = values(headers, "content-length");
    let mut lengths = given.iter().flat_map(|list| list.split(',')).map(str::trim);
    let length = lengths.next().unwrap_or("0");
    let is_number = !length.is_empty() && length.bytes().all(|byte| byte.is_ascii_digit());
    if !is_number || lengths.any(|other| other != length) {
        return Err("the request's Content-Length is not one number");
    }
    Ok(length.bytes().any(|digit| digit != b'0'))
}

/// The host of `HOST` or `HOST:PORT`, in one spelling. Nothing if it is not legal by RFC 3986.
pub fn host_name(authority: &str) -> Option<String> {
    let (host, port) = authority.rsplit_once(':').filter(|_| !authority.ends_with(']')).unwrap_or((authority, ""));
    if !port.bytes().all(|byte| byte.is_ascii_digit()) {
        return None;
    }
    if let Some(literal) = host.strip_prefix('[').and_then(|rest| rest.strip_suffix(']')) {
        let without_zone = literal.split('%').next()?;
        return without_zone.parse::<Ipv6Addr>().ok().map(|address| format!("[{address}]"));
    }
    let is_legal = host.bytes().all(|byte| byte.is_ascii_alphanumeric() || b"-._~%!$&'()*+,;=".contains(&byte));
    is_legal.then(|| host.strip_suffix('.').unwrap_or(host).to_ascii_lowercase())
}

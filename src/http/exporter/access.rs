//! Who may ask: the token, and the allowed hosts.

use std::hint::black_box;
use std::io;
use std::net::Ipv6Addr;

use base64::prelude::{BASE64_STANDARD, Engine};

use super::head::{self, Caller, host_name};
use super::invalid_setting;
use crate::base::error::quoted;

pub struct Access {
    token: Option<String>,
    /// As `host_name` spells them.
    hosts: Option<Vec<String>>,
}

pub enum Denial {
    /// With the cause.
    Host(String),
    Token,
}

impl Access {
    pub fn new(token: Option<&str>, allowed_hosts: Option<&str>) -> io::Result<Access> {
        if token.is_some_and(|token| token.is_empty() || !token.bytes().all(|byte| byte.is_ascii_graphic())) {
            return Err(invalid_setting("the bearer token must be printable ASCII, with no blank or line ending"));
        }
        if token.is_some_and(|token| token.len() > head::MAX_BYTES / 2) {
            return Err(invalid_setting("the bearer token is too long to fit in a request head"));
        }
        Ok(Access { token: token.map(str::to_owned), hosts: allowed_hosts.map(host_list).transpose()? })
    }

    pub fn admit(&self, caller: &Caller) -> Result<(), Denial> {
        if self.hosts.as_ref().is_some_and(|hosts| !hosts.contains(&caller.host)) {
            return Err(Denial::Host("the request's Host is not one of the exporter's allowed hosts".to_owned()));
        }
        if self.authorizes(&caller.authorization) { Ok(()) } else { Err(Denial::Token) }
    }

    /// Whether an `Authorization` header has the token: as a bearer, or as the password of any user.
    fn authorizes(&self, authorization: &str) -> bool {
        let Some(token) = &self.token else {
            return true;
        };
        let (scheme, offered) = authorization.split_once(' ').unwrap_or_default();
        let offered = offered.trim_start_matches(' ');
        if scheme.eq_ignore_ascii_case("basic") {
            let credentials = BASE64_STANDARD.decode(offered).unwrap_or_default();
            let password = credentials.splitn(2, |&byte| byte == b':').nth(1);
            return password.is_some_and(|password| is_token(password, token));
        }
        scheme.eq_ignore_ascii_case("bearer") && is_token(offered.as_bytes(), token)
    }
}

/// Takes the same time wherever the two differ.
fn is_token(offered: &[u8], token: &str) -> bool {
    let pairs = offered.iter().zip(token.bytes().cycle());
    pairs.fold(offered.len() ^ token.len(), |seen, (a, b)| black_box(seen | usize::from(a ^ b))) == 0
}

fn host_list(list: &str) -> io::Result<Vec<String>> {
    let name = |entry: &str| {
        let entry = entry.parse::<Ipv6Addr>().map_or_else(|_| entry.to_owned(), |address| format!("[{address}]"));
        let is_bare = !entry.contains('*') && (entry.ends_with(']') || !entry.contains(':'));
        host_name(&entry).filter(|_| is_bare).ok_or_else(|| {
            invalid_setting(format!("the allowed host {} is not a whole name or address without a port", quoted(entry)))
        })
    };
    let names: Vec<_> =
        list.split(',').map(str::trim).filter(|entry| !entry.is_empty()).map(name).collect::<io::Result<_>>()?;
    if names.is_empty() { Err(invalid_setting("the list of allowed hosts names none")) } else { Ok(names) }
}

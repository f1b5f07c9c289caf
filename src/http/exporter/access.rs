//! Who may ask: the token, and the allowed hosts.

use std::hint::black_box;
use std::io;
use std::net::Ipv6Addr;

use base64::prelude::{BASE64_STANDARD, Engine};

use super::{head, invalid_setting};
use crate::base::error::quoted;

pub struct Access {
    token: Option<String>,
    /// As `host_name` spells them.
    hosts: Option<Vec<String>>,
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

    pub fn allows_host(&self, name: &str) -> bool {
        self.hosts.as_ref().is_none_or(|hosts| hosts.iter().any(|host| host == name))
    }

    /// Whether an `Authorization` header has the token: as a bearer, or as the password of any user.
    pub fn authorizes(&self, authorization: &str) -> bool {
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

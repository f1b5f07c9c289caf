//! Who may ask, and who may see ids.

use std::io;
use std::net::{IpAddr, Ipv6Addr};

use base64::prelude::{BASE64_STANDARD, Engine};
use subtle::ConstantTimeEq;

use super::head::{Caller, host_name};
use super::settings::{Settings, invalid_setting};
use crate::base::error::quoted;

pub struct Access {
    token: Option<String>,
    hosts: Hosts,
    pub hides_ids: bool,
}

/// The names that a request's `Host` may have, as `host_name` spells them.
enum Hosts {
    Any,
    Listed(Vec<String>),
    /// Loopback names, and the one that the exporter was told to listen on. Any web page can point a name of its
    /// own at loopback, and would then be allowed to read the replies.
    Loopback(Option<String>),
}

pub enum Denial {
    /// With the cause.
    Host(String),
    NoToken,
    WrongToken,
}

impl Access {
    /// `bound` is the address that the exporter listens on.
    pub fn new(settings: &Settings, bound: IpAddr) -> io::Result<Access> {
        let is_loopback = bound.to_canonical().is_loopback();
        let knows_clients = settings.token.is_some() || settings.tls_client_ca_file.is_some();
        let hosts = match &settings.allowed_hosts {
            Some(list) => Hosts::Listed(host_list(list)?),
            None if is_loopback && !knows_clients => Hosts::Loopback(host_name(&settings.address)),
            None => Hosts::Any,
        };
        let hides_ids = !(is_loopback || knows_clients || settings.public_ids);
        Ok(Access { token: settings.token.clone(), hosts, hides_ids })
    }

    pub fn admit(&self, Caller { host, authorization }: &Caller) -> Result<(), Denial> {
        let deny = |why| Err(Denial::Host(format!("the request's Host, {}, {why}", quoted(host))));
        match &self.hosts {
            Hosts::Listed(names) if !names.contains(host) => deny("is not one of the exporter's allowed hosts"),
            Hosts::Loopback(own) if !is_loopback_name(host) && own.as_ref() != Some(host) => {
                deny("is not a loopback name: give the exporter a token, or that name as an allowed host")
            }
            _ if self.authorizes(authorization) => Ok(()),
            _ if authorization.is_empty() => Err(Denial::NoToken),
            _ => Err(Denial::WrongToken),
        }
    }

    /// Whether an `Authorization` header has the token: as a bearer, or as the password of any user.
    fn authorizes(&self, authorization: &str) -> bool {
        let Some(token) = &self.token else {
            return true;
        };
        let is_token = |offered: &[u8]| bool::from(offered.ct_eq(token.as_bytes()));
        let (scheme, offered) = authorization.split_once(' ').unwrap_or_default();
        let offered = offered.trim_start_matches(' ');
        if scheme.eq_ignore_ascii_case("basic") {
            let credentials = BASE64_STANDARD.decode(offered).unwrap_or_default();
            return credentials.splitn(2, |&byte| byte == b':').nth(1).is_some_and(is_token);
        }
        scheme.eq_ignore_ascii_case("bearer") && is_token(offered.as_bytes())
    }
}

/// A browser always names a host, so a request that names none is not a web page's.
fn is_loopback_name(host: &str) -> bool {
    match host.trim_matches(['[', ']']).parse::<IpAddr>() {
        Ok(address) => address.to_canonical().is_loopback(),
        Err(_) => host.is_empty() || host == "localhost" || host.ends_with(".localhost"),
    }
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

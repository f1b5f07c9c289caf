//! What a host chooses for an exporter.

use std::io;
use std::time::Duration;

use super::head;

pub struct Settings {
    /// `HOST:PORT`, where an empty host means every interface.
    pub address: String,
    /// What every request but the probe of liveness must carry.
    pub token: Option<String>,
    /// Separated by commas.
    pub allowed_hosts: Option<String>,
    pub tls_cert_file: Option<String>,
    pub tls_key_file: Option<String>,
    pub tls_client_ca_file: Option<String>,
    /// Whether a client that has shown neither a token nor a certificate may see ids, beyond loopback too.
    pub public_ids: bool,
    pub max_connections: usize,
    /// How long a client may take to shake hands and send a request head, or go without reading its reply.
    pub timeout: Duration,
}

impl Default for Settings {
    fn default() -> Self {
        Self {
            address: "127.0.0.1:9464".to_owned(),
            token: None,
            allowed_hosts: None,
            tls_cert_file: None,
            tls_key_file: None,
            tls_client_ca_file: None,
            public_ids: false,
            max_connections: 64,
            timeout: Duration::from_secs(10),
        }
    }
}

impl Settings {
    pub(super) fn check(&self) -> io::Result<()> {
        let token = self.token.as_deref();
        let problem =
            if token.is_some_and(|token| token.is_empty() || !token.bytes().all(|byte| byte.is_ascii_graphic())) {
                "the bearer token must be printable ASCII, with no blank or line ending"
            } else if token.is_some_and(|token| token.len() > head::MAX_BYTES / 2) {
                "the bearer token is too long to fit in a request head"
            } else if self.tls_cert_file.is_some() != self.tls_key_file.is_some() {
                "TLS needs both a certificate file and a key file"
            } else if self.tls_client_ca_file.is_some() && self.tls_cert_file.is_none() {
                "client certificates need TLS, and so a certificate file and a key file"
            } else if self.max_connections == 0 {
                "the exporter needs at least one connection"
            } else if self.timeout.is_zero() {
                "the exporter's timeout must be above zero"
            } else {
                return Ok(());
            };
        Err(invalid_setting(problem))
    }
}

pub fn invalid_setting(problem: impl Into<String>) -> io::Error {
    io::Error::new(io::ErrorKind::InvalidInput, problem.into())
}

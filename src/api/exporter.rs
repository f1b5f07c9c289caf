//! The HTTP exporter.

use super::{Registry, Result, guard};
use crate::base::error::ErrorKind;
use crate::http::exporter::{self, Settings};
use std::io;
use std::net::SocketAddr;
use std::time::Duration;

/// How an exporter is set up. Each method replaces a default.
#[derive(Default)]
#[must_use]
pub struct ExporterOptions(pub(crate) Settings);

impl ExporterOptions {
    /// The defaults.
    pub fn new() -> Self {
        ExporterOptions::default()
    }

    /// `host:port` or `[IPv6]:port`, where port 0 picks a free one: `127.0.0.1:9464`.
    pub fn address(self, address: impl Into<String>) -> Self {
        ExporterOptions(Settings { address: address.into(), ..self.0 })
    }

    /// What every request but `/healthz` must carry, as a bearer token or as the password of Basic: none.
    pub fn token(self, token: impl Into<String>) -> Self {
        ExporterOptions(Settings { token: Some(token.into()), ..self.0 })
    }

    /// The names that a request's `Host` may have, without ports and separated by commas: any, but only loopback
    /// names on a loopback address with no token or client certificates.
    pub fn allowed_hosts(self, names: impl Into<String>) -> Self {
        ExporterOptions(Settings { allowed_hosts: Some(names.into()), ..self.0 })
    }

    /// Serves HTTPS, from PEM files of the certificate with its chain, and of its key. They are read again when
    /// they change.
    pub fn tls(self, cert_file: impl Into<String>, key_file: impl Into<String>) -> Self {
        ExporterOptions(Settings {
            tls_cert_file: Some(cert_file.into()),
            tls_key_file: Some(key_file.into()),
            ..self.0
        })
    }

    /// A PEM file of authorities, one of which must have signed each client's certificate: none.
    pub fn tls_client_ca_file(self, path: impl Into<String>) -> Self {
        ExporterOptions(Settings { tls_client_ca_file: Some(path.into()), ..self.0 })
    }

    /// Shows ids, names and notes, if the registry shows them at all, to anyone who can connect. Without this they
    /// need a loopback address, a token or client certificates.
    pub fn public_ids(self, public_ids: bool) -> Self {
        ExporterOptions(Settings { public_ids, ..self.0 })
    }

    /// Open connections, beyond which the oldest idle one is closed: 64.
    pub fn max_connections(self, max_connections: usize) -> Self {
        ExporterOptions(Settings { max_connections, ..self.0 })
    }

    /// How long a client may take to send a request or to read a reply: 10 seconds.
    pub fn timeout(self, timeout: Duration) -> Self {
        ExporterOptions(Settings { timeout, ..self.0 })
    }
}

/// An HTTP server for one registry's pages. Dropping it stops it.
#[must_use = "dropping it stops the server"]
pub struct Exporter {
    /// There until the handle is dropped.
    server: Option<exporter::Exporter>,
    address: SocketAddr,
}

impl Registry {
    /// Serves the registry's pages over HTTP, on threads of its own.
    ///
    /// ```
    /// use schedmetrics::{ExporterOptions, Registry};
    ///
    /// let registry = Registry::new()?;
    /// let exporter = registry.start_exporter(ExporterOptions::new().address("127.0.0.1:0"))?;
    /// println!("see http://{}/", exporter.address());
    /// # Ok::<(), schedmetrics::Error>(())
    /// ```
    pub fn start_exporter(&self, options: ExporterOptions) -> Result<Exporter> {
        self.call(|core| {
            drop(core.store()?);
            let server = exporter::Exporter::start(options.0, core.clone()).map_err(|failure| {
                let is_bad_input = failure.kind() == io::ErrorKind::InvalidInput;
                if is_bad_input { ErrorKind::InvalidArgument } else { ErrorKind::System }.because(failure.to_string())
            })?;
            Ok(Exporter { address: server.address(), server: Some(server) })
        })
    }
}

impl Exporter {
    /// The address that was bound.
    pub fn address(&self) -> SocketAddr {
        self.address
    }

    /// Closes the port and the connections, and joins the exporter's threads. It may be repeated.
    pub fn stop(&self) {
        guard::stop(|| self.server.iter().for_each(exporter::Exporter::stop));
    }
}

impl Drop for Exporter {
    fn drop(&mut self) {
        guard::free(self.server.take());
    }
}

//! The HTTP exporter.

use super::arguments::{Versioned, give_handle};
use super::guard::{self, call};
use super::registry::schedm_registry_t;
use super::status::{schedm_error_t, schedm_status_t};
use super::text::schedm_str_t;
use crate::base::error::{ErrorKind, Result};
use std::mem::MaybeUninit;

/// The options of an exporter. A field left at zero has the default that is given here.
#[repr(C)]
pub struct schedm_exporter_options_t<'a> {
    /// `sizeof(schedm_exporter_options_t)`.
    pub size: usize,
    /// What every request must carry, as a bearer token or as the password of Basic: none.
    pub token: schedm_str_t<'a>,
    /// Open connections, beyond which the oldest idle one is closed: 64.
    pub max_connections: u64,
    /// How long a client may take to send a request or to read a reply: 10 seconds.
    pub timeout_ns: u64,
    /// The path of a PEM file with the server's certificate and then its chain, to serve HTTPS: none.
    /// The three files are read again when they change.
    pub tls_cert_file: schedm_str_t<'a>,
    /// The path of a PEM file with that certificate's private key.
    pub tls_key_file: schedm_str_t<'a>,
    /// The path of a PEM file of authorities, one of which must have signed each client's certificate: none.
    pub tls_client_ca_file: schedm_str_t<'a>,
    /// The names that a request's `Host` may have, without ports and separated by commas: any.
    pub allowed_hosts: schedm_str_t<'a>,
}

// SAFETY: `repr(C)`, the size comes first, and every field is a number or a pointer that may be NULL.
unsafe impl Versioned for schedm_exporter_options_t<'_> {
    const FIRST_SIZE: usize = 40;
}

/// An HTTP server for one registry's pages.
pub struct schedm_exporter_t {
    /// Dropping it stops the server too.
    stop: Box<dyn Fn() + Send + Sync>,
    address: String,
    port: u16,
}

#[cfg(feature = "exporter")]
fn start(
    registry: &schedm_registry_t,
    address: &str,
    options: &schedm_exporter_options_t,
) -> Result<schedm_exporter_t> {
    use crate::http::exporter::{Exporter, Settings};
    let defaults = Settings::default();
    let given = |text: &schedm_str_t, what| -> Result<_> {
        Ok(Some(text.passing(what)?).filter(|text| !text.is_empty()).map(str::to_owned))
    };
    let settings = Settings {
        address: if address.is_empty() { defaults.address } else { address.to_owned() },
        token: given(&options.token, "the token")?,
        allowed_hosts: given(&options.allowed_hosts, "the allowed hosts")?,
        tls_cert_file: given(&options.tls_cert_file, "the certificate's path")?,
        tls_key_file: given(&options.tls_key_file, "the key's path")?,
        tls_client_ca_file: given(&options.tls_client_ca_file, "the client authorities' path")?,
        max_connections: if options.max_connections == 0 {
            defaults.max_connections
        } else {
            options.max_connections as usize
        },
        timeout: super::arguments::duration(options.timeout_ns, "the timeout")?.unwrap_or(defaults.timeout),
        ..Settings::default()
    };
    drop(registry.0.store()?);
    let exporter = Exporter::start(settings, registry.0.clone()).map_err(|failure| {
        let cause = if failure.kind() == std::io::ErrorKind::InvalidInput {
            ErrorKind::InvalidArgument
        } else {
            ErrorKind::System
        };
        cause.because(failure.to_string())
    })?;
    let bound = exporter.address();
    Ok(schedm_exporter_t { stop: Box::new(move || exporter.stop()), address: bound.to_string(), port: bound.port() })
}

#[cfg(not(feature = "exporter"))]
fn start(_: &schedm_registry_t, _: &str, _: &schedm_exporter_options_t) -> Result<schedm_exporter_t> {
    Err(ErrorKind::System.because("the library was built without the exporter"))
}

/// Serves the registry's pages over HTTP, on threads of its own. `address` is `host:port` or
/// `[IPv6]:port`; port 0 picks a free one, and empty is `127.0.0.1:9464`. NULL options are the
/// defaults. The caller frees the handle with `schedm_exporter_free`.
///
/// Statuses: `SCHEDM_SYSTEM` if the address cannot be bound, a thread cannot start, or the library
/// was built without TLS and is asked for it; `SCHEDM_INVALID_ARGUMENT` for TLS files that cannot be used.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn schedm_start_exporter(
    registry: Option<&schedm_registry_t>,
    address: schedm_str_t,
    options: *const schedm_exporter_options_t,
    exporter: Option<&mut MaybeUninit<*mut schedm_exporter_t>>,
    error: Option<&mut MaybeUninit<schedm_error_t>>,
) -> schedm_status_t {
    call(registry, error, |registry| {
        // SAFETY: the header's rule for structs.
        let options = unsafe { schedm_exporter_options_t::read(options) }?;
        give_handle(exporter, || start(registry, address.passing("the address")?, &options))
    })
}

/// The address that was bound, as `127.0.0.1:9464` or `[::1]:9464`. It is valid until the handle is freed.
#[unsafe(no_mangle)]
pub extern "C" fn schedm_exporter_address(exporter: Option<&schedm_exporter_t>) -> schedm_str_t<'_> {
    schedm_str_t::new(exporter.map_or("", |exporter| &exporter.address))
}

/// The port that was bound, or 0 for NULL.
#[unsafe(no_mangle)]
pub extern "C" fn schedm_exporter_port(exporter: Option<&schedm_exporter_t>) -> u16 {
    exporter.map_or(0, |exporter| exporter.port)
}

/// Closes the port and the connections, and joins the exporter's threads. It may be repeated.
#[unsafe(no_mangle)]
pub extern "C" fn schedm_exporter_stop(exporter: Option<&schedm_exporter_t>) {
    guard::stop(exporter, |exporter| (exporter.stop)());
}

/// Stops the exporter and frees the handle.
#[unsafe(no_mangle)]
pub extern "C" fn schedm_exporter_free(exporter: Option<Box<schedm_exporter_t>>) {
    guard::free(exporter);
}

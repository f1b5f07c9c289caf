//! The HTTP exporter.

use super::arguments::{Versioned, check_flags, give_handle};
use super::guard::{self, call};
use super::registry::schedm_registry_t;
use super::status::{schedm_error_t, schedm_status_t};
use super::text::schedm_str_t;
use crate::api::Result;
use std::mem::MaybeUninit;

/// Exporter flag: show ids, names and notes, if the registry has `SCHEDM_SHOW_TASK_IDS`, to anyone who can connect.
/// Without it they need a loopback address, a token or client certificates.
pub const SCHEDM_EXPORTER_PUBLIC_IDS: u32 = 1;

/// The options of an exporter. A field left at zero has the default that is given here.
#[repr(C)]
pub struct schedm_exporter_options_t<'a> {
    /// `sizeof(schedm_exporter_options_t)`.
    pub size: usize,
    /// What every request but `/healthz` must carry, as a bearer token or as the password of Basic: none.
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
    /// The names that a request's `Host` may have, without ports and separated by commas: any, but only loopback
    /// names on a loopback address with no token or client certificates.
    pub allowed_hosts: schedm_str_t<'a>,
    /// 0 or `SCHEDM_EXPORTER_PUBLIC_IDS`.
    pub flags: u32,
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
    address: schedm_str_t,
    options: &schedm_exporter_options_t,
) -> Result<schedm_exporter_t> {
    use crate::http::exporter::Settings;
    let defaults = Settings::default();
    let exporter = registry.0.start_exporter(crate::api::ExporterOptions(Settings {
        address: address.setting("the address")?.unwrap_or(defaults.address),
        token: options.token.setting("the token")?,
        allowed_hosts: options.allowed_hosts.setting("the allowed hosts")?,
        tls_cert_file: options.tls_cert_file.setting("the certificate's path")?,
        tls_key_file: options.tls_key_file.setting("the key's path")?,
        tls_client_ca_file: options.tls_client_ca_file.setting("the client authorities' path")?,
        max_connections: match options.max_connections {
            0 => defaults.max_connections,
            most => most as usize,
        },
        timeout: super::arguments::duration(options.timeout_ns, "the timeout")?.unwrap_or(defaults.timeout),
        public_ids: options.flags == SCHEDM_EXPORTER_PUBLIC_IDS,
    }))?;
    let bound = exporter.address();
    Ok(schedm_exporter_t { stop: Box::new(move || exporter.stop()), address: bound.to_string(), port: bound.port() })
}

#[cfg(not(feature = "exporter"))]
fn start(_: &schedm_registry_t, _: schedm_str_t, _: &schedm_exporter_options_t) -> Result<schedm_exporter_t> {
    Err(crate::base::error::ErrorKind::System.because("the library was built without the exporter"))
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
        check_flags(options.flags, SCHEDM_EXPORTER_PUBLIC_IDS)?;
        give_handle(exporter, || start(registry, address, &options))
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
    if let Some(exporter) = exporter {
        (exporter.stop)();
    }
}

/// Stops the exporter and frees the handle.
#[unsafe(no_mangle)]
pub extern "C" fn schedm_exporter_free(exporter: Option<Box<schedm_exporter_t>>) {
    guard::free(exporter);
}

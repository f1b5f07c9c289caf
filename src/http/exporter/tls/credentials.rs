//! The certificate, the key and the clients' authorities, which follow their files.

use std::fs::File;
use std::io::{self, Read};
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::Duration;

use parking_lot::{Condvar, Mutex};
use rustls::pki_types::pem::{self, PemObject};
use rustls::pki_types::{CertificateDer, PrivateKeyDer};
use rustls::server::{NoServerSessionStorage, WebPkiClientVerifier};
use rustls::{RootCertStore, ServerConfig};

use crate::base::health::ExporterFailure;
use crate::http::exporter::Service;
use crate::http::exporter::settings::{Settings, invalid_setting};

/// How often the files are read. Their times would miss a link that is swapped, or two writes in one tick.
const WATCH_PERIOD: Duration = Duration::from_millis(500);
/// Several times a bundle of every public authority.
const MOST_FILE_BYTES: u64 = 1 << 20;

/// Something for the certificate chain, for the key, and perhaps for the clients' authorities.
#[derive(Clone, PartialEq)]
struct Files<T> {
    chain: T,
    key: T,
    authorities: Option<T>,
}

/// What the files hold, or why they cannot be read.
type Contents = Result<Files<Vec<u8>>, String>;

impl Files<PathBuf> {
    fn read(&self) -> Contents {
        let authorities = self.authorities.as_deref().map(read_file).transpose()?;
        Ok(Files { chain: read_file(&self.chain)?, key: read_file(&self.key)?, authorities })
    }

    fn configure(&self, contents: &Contents) -> Result<Arc<ServerConfig>, String> {
        let contents = contents.as_ref()?;
        #[allow(deprecated, reason = "ring lacks post-quantum key exchange, but builds with a C compiler alone")]
        let provider = Arc::new(rustls::crypto::ring::default_provider());
        let builder = ServerConfig::builder_with_provider(provider.clone()).with_safe_default_protocol_versions();
        let builder = builder.map_err(|error| error.to_string())?;
        let builder = match self.authorities.as_ref().zip(contents.authorities.as_ref()) {
            None => builder.with_no_client_auth(),
            Some((path, text)) => {
                let mut roots = RootCertStore::empty();
                roots.add_parsable_certificates(certificates(path, text)?);
                let verifier = WebPkiClientVerifier::builder_with_provider(roots.into(), provider).build();
                builder.with_client_cert_verifier(verifier.map_err(|error| format!("{path:?}: {error}"))?)
            }
        };
        let key = PrivateKeyDer::from_pem_slice(&contents.key)
            .map_err(|error| not_pem(&self.key, "private key without a password", error))?;
        let mut config =
            builder.with_single_cert(certificates(&self.chain, &contents.chain)?, key).map_err(|error| {
                let cause = match error {
                    rustls::Error::InconsistentKeys(_) => "the key is not the first certificate's".to_owned(),
                    other => other.to_string(),
                };
                format!("{cause}, in {:?} and {:?}", self.key, self.chain)
            })?;
        config.alpn_protocols = vec![b"http/1.1".to_vec(), b"http/1.0".to_vec()];
        // Scrapers keep their connections, so sessions to resume would only hold memory.
        config.session_storage = Arc::new(NoServerSessionStorage {});
        config.send_tls13_tickets = 0;
        Ok(Arc::new(config))
    }
}

fn read_file(path: &Path) -> Result<Vec<u8>, String> {
    let read = || {
        // Opening a pipe would wait for a writer.
        if !path.metadata().map(|file| file.is_file() && file.len() <= MOST_FILE_BYTES)? {
            return Err(io::Error::other(format!("it is not a regular file of at most {MOST_FILE_BYTES} bytes")));
        }
        let mut bytes = Vec::new();
        File::open(path)?.take(MOST_FILE_BYTES).read_to_end(&mut bytes)?;
        Ok(bytes.strip_prefix("\u{feff}".as_bytes()).unwrap_or(&bytes).to_vec())
    };
    read().map_err(|error| format!("cannot read {path:?}: {error}"))
}

/// Text between the sections is passed over, since tools write notes there. Nothing that claims to be a certificate is.
fn certificates(path: &Path, text: &[u8]) -> Result<Vec<CertificateDer<'static>>, String> {
    let found = CertificateDer::pem_slice_iter(text).collect::<Result<Vec<_>, _>>();
    let found = found.map_err(|error| not_pem(path, "certificate", error))?;
    let text = String::from_utf8_lossy(text);
    let bounds = text.lines().filter(|line| !line.starts_with('#') && line.contains("CERTIFICATE--"));
    if bounds.count() != 2 * found.len() {
        return Err(damaged(path, "certificate"));
    }
    if found.is_empty() {
        return Err(not_pem(path, "certificate", pem::Error::NoItemsFound));
    }
    // This is the one parser that rustls offers for authorities, which may be of version 1.
    match found.iter().position(|certificate| RootCertStore::empty().add(certificate.clone()).is_err()) {
        Some(index) => Err(format!("certificate {} of {path:?} is not X.509", index + 1)),
        None => Ok(found),
    }
}

/// Quotes nothing of the file, which may be a key.
fn not_pem(path: &Path, what: &str, error: pem::Error) -> String {
    match error {
        pem::Error::NoItemsFound => format!("{path:?} holds no PEM {what}"),
        _ => damaged(path, what),
    }
}

fn damaged(path: &Path, what: &str) -> String {
    format!("{path:?} holds a damaged PEM section, where a {what} is needed")
}

pub struct Credentials {
    paths: Files<PathBuf>,
    first_contents: Contents,
    config: Mutex<Arc<ServerConfig>>,
    is_stopped: Mutex<bool>,
    stopped: Condvar,
}

impl Credentials {
    pub fn load(settings: &Settings) -> io::Result<Option<Credentials>> {
        // The host may change its directory later.
        let absolute = |path: &Option<String>| path.as_ref().map(std::path::absolute).transpose();
        let Some((chain, key)) = absolute(&settings.tls_cert_file)?.zip(absolute(&settings.tls_key_file)?) else {
            return Ok(None);
        };
        let paths = Files { chain, key, authorities: absolute(&settings.tls_client_ca_file)? };
        let first_contents = paths.read();
        let config = paths.configure(&first_contents).map_err(invalid_setting)?.into();
        Ok(Some(Credentials { paths, first_contents, config, is_stopped: false.into(), stopped: Condvar::new() }))
    }

    pub fn current(&self) -> Arc<ServerConfig> {
        self.config.lock().clone()
    }

    pub fn stop_watching(&self) {
        *self.is_stopped.lock() = true;
        self.stopped.notify_all();
    }

    /// Returns whether to go on watching.
    fn wait_a_period(&self) -> bool {
        let mut is_stopped = self.is_stopped.lock();
        self.stopped.wait_while_for(&mut is_stopped, |is_stopped| !*is_stopped, WATCH_PERIOD);
        !*is_stopped
    }
}

/// Runs on a thread of its own until the exporter stops, since a file system can block.
/// Files that cannot be used leave the last good ones in force.
pub fn watch_files(service: &Service) {
    let Some(credentials) = &service.tls else {
        return;
    };
    let mut last_seen = credentials.first_contents.clone();
    let mut problem = None;
    while credentials.wait_a_period() {
        let contents = credentials.paths.read();
        if contents != last_seen {
            let configured = credentials.paths.configure(&contents);
            problem = configured.map(|config| *credentials.config.lock() = config).err();
            last_seen = contents;
        } else if let Some(problem) = problem.take() {
            // Reported only once it has lasted, since a certificate and its key are not replaced at one instant.
            service.report(ExporterFailure::Certificate, &format!("keeping the last good TLS files: {problem}"));
        }
    }
}

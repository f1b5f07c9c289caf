//! The HTTP exporter: one event loop that owns every socket, and a few workers that build replies.
//!
//! The loop never waits for a client, and a worker only briefly. So a client can cost at most a connection
//! slot and a share of a compressed reply.

mod access;
mod answer;
mod connection;
mod head;
mod listener;
mod pressure;
mod relay;
mod server;
mod stream;
#[cfg(test)]
mod tests;
#[cfg(feature = "tls")]
mod tls;
mod workers;

use std::cell::Cell;
use std::io;
use std::net::SocketAddr;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Weak};
use std::thread::JoinHandle;
use std::time::Duration;

use mio::net::TcpStream;
use mio::{Poll, Waker};
use parking_lot::Mutex;

use self::access::Access;
use self::listener::Listener;
use self::server::Server;
use self::stream::Stream;
use self::workers::Workers;
use crate::base::budget::Budget;
use crate::base::error::{Error, Result};
use crate::base::health::ExporterFailure;
use crate::base::os;
use crate::http::message::{Reply, Request};

/// Longer timeouts are cut to this, so that a deadline cannot overflow the clock.
const LONGEST_TIMEOUT: Duration = Duration::from_secs(365 * 24 * 3600);

thread_local! {
    /// Has no destructor, so reading it leaves nothing behind on a host's thread.
    static ON_EXPORTER_THREAD: Cell<bool> = const { Cell::new(false) };
}

/// What an exporter serves.
pub trait Site: Send + Sync + 'static {
    /// Runs on a worker and may block. Equal requests that wait at the same time share one call.
    /// A request for `/healthz` runs on the event loop instead, and must not block.
    fn respond(&self, request: &Request) -> Result<Reply>;
    /// A short reply that tells of the error.
    fn refusal(&self, error: Error) -> Reply;
    fn budget(&self) -> &Arc<Budget>;
    /// A 401 to send in place of the plain one. Runs on the event loop, so it must not block.
    fn sign_in(&self, _: &Request) -> Option<Reply> {
        None
    }
    /// Runs on any of the exporter's threads, with no lock held.
    fn failed(&self, failure: ExporterFailure, detail: &str);
}

pub struct Settings {
    /// `HOST:PORT`, where an empty host means every interface.
    pub address: String,
    /// What every request must carry.
    pub token: Option<String>,
    /// Separated by commas.
    pub allowed_hosts: Option<String>,
    pub tls_cert_file: Option<String>,
    pub tls_key_file: Option<String>,
    pub tls_client_ca_file: Option<String>,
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
            max_connections: 64,
            timeout: Duration::from_secs(10),
        }
    }
}

impl Settings {
    fn check(&self) -> io::Result<()> {
        let problem = if self.tls_cert_file.is_some() != self.tls_key_file.is_some() {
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

fn invalid_setting(problem: impl Into<String>) -> io::Error {
    io::Error::new(io::ErrorKind::InvalidInput, problem.into())
}

/// The site, as the exporter's threads share it.
struct Service {
    site: Arc<dyn Site>,
    access: Access,
    #[cfg(feature = "tls")]
    tls: Option<tls::Credentials>,
    stopping: AtomicBool,
}

impl Service {
    fn new(settings: &Settings, site: Arc<dyn Site>) -> io::Result<Service> {
        if settings.tls_cert_file.is_some() && !cfg!(feature = "tls") {
            return Err(io::Error::new(io::ErrorKind::Unsupported, "the library was built without TLS"));
        }
        Ok(Service {
            site,
            access: Access::new(settings.token.as_deref(), settings.allowed_hosts.as_deref())?,
            #[cfg(feature = "tls")]
            tls: tls::Credentials::load(settings)?,
            stopping: AtomicBool::new(false),
        })
    }

    fn stream(&self, socket: TcpStream) -> io::Result<Box<dyn Stream>> {
        #[cfg(feature = "tls")]
        if let Some(credentials) = &self.tls {
            return Ok(Box::new(tls::TlsStream::new(socket, credentials)?));
        }
        Ok(Box::new(socket))
    }

    fn is_stopping(&self) -> bool {
        self.stopping.load(Ordering::Acquire)
    }

    fn report(&self, failure: ExporterFailure, detail: &str) {
        // A panic while reporting has nowhere left to be reported.
        let _ = catch_unwind(AssertUnwindSafe(|| self.site.failed(failure, detail)));
    }
}

pub struct Exporter {
    listener: Arc<Listener>,
    service: Arc<Service>,
    /// Weak, so that a stopped exporter holds no descriptor.
    waker: Weak<Waker>,
    threads: Mutex<Vec<JoinHandle<()>>>,
}

impl Exporter {
    pub fn start(mut settings: Settings, site: Arc<dyn Site>) -> io::Result<Exporter> {
        settings.check()?;
        settings.timeout = settings.timeout.min(LONGEST_TIMEOUT);
        let service = Arc::new(Service::new(&settings, site)?);
        let poll = Poll::new()?;
        let waker = Arc::new(Waker::new(poll.registry(), server::WAKER)?);
        let exporter = Exporter {
            listener: Arc::new(Listener::bind(&settings.address, poll.registry(), server::LISTENER)?),
            service,
            waker: Arc::downgrade(&waker),
            threads: Mutex::default(),
        };
        #[cfg(feature = "tls")]
        if exporter.service.tls.is_some() {
            let service = exporter.service.clone();
            exporter.spawn("schedm-tls", move || tls::watch_files(&service))?;
        }
        // On an error below, `workers` drops first, which ends the threads that `exporter` then joins.
        let workers = Workers::start(&exporter.service, waker, |work| exporter.spawn("schedm-reply", work))?;
        let server = Server::new(poll, exporter.listener.clone(), workers, exporter.service.clone(), settings);
        exporter.spawn("schedm-http", || server.run())?;
        Ok(exporter)
    }

    pub fn address(&self) -> SocketAddr {
        self.listener.address()
    }

    /// Frees the port, closes the connections and joins the threads.
    ///
    /// On an exporter's own thread it cannot wait for them: the port is free at once, and they end by themselves.
    pub fn stop(&self) {
        self.service.stopping.store(true, Ordering::Release);
        self.listener.close();
        #[cfg(feature = "tls")]
        if let Some(credentials) = &self.service.tls {
            credentials.stop_watching();
        }
        if let Some(waker) = self.waker.upgrade() {
            // Writing to an open eventfd does not fail.
            let _ = waker.wake();
        }
        if !ON_EXPORTER_THREAD.get() {
            // The lock is held throughout, so that a second caller waits for the threads too.
            for thread in self.threads.lock().drain(..) {
                let _ = thread.join();
            }
        }
    }

    fn spawn(&self, name: &str, work: impl FnOnce() + Send + 'static) -> io::Result<()> {
        let thread = os::spawn(name, || {
            ON_EXPORTER_THREAD.set(true);
            work();
        })?;
        self.threads.lock().push(thread);
        Ok(())
    }
}

impl Drop for Exporter {
    fn drop(&mut self) {
        self.stop();
    }
}

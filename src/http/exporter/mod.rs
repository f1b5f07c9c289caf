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
mod refusals;
mod relay;
mod server;
mod settings;
mod stream;
#[cfg(test)]
mod tests;
#[cfg(feature = "tls")]
mod tls;
mod workers;

use std::cell::Cell;
use std::io;
use std::net::{IpAddr, SocketAddr};
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering};
use std::sync::{Arc, Weak};
use std::thread::JoinHandle;
use std::time::{Duration, Instant};

use mio::net::TcpStream;
use mio::{Poll, Waker};
use parking_lot::Mutex;

use self::access::Access;
use self::listener::Listener;
use self::refusals::RefusalLog;
use self::server::Server;
pub use self::settings::Settings;
use self::stream::Stream;
use self::workers::Workers;
use crate::base::budget::Budget;
use crate::base::error::{Error, Result};
use crate::base::health::ExporterFailure;
use crate::base::log::Level;
use crate::base::os;
use crate::http::message::{Reply, Request};

/// Longer timeouts are cut to this, so that a deadline cannot overflow the clock.
const LONGEST_TIMEOUT: Duration = Duration::from_secs(365 * 24 * 3600);
/// How long stopping waits for a thread that is in the host's log callback.
const PATIENCE_WITH_LOG: Duration = Duration::from_secs(1);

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
    fn count(&self, failure: ExporterFailure);
    /// Runs on any of the exporter's threads, with no lock held.
    fn log(&self, level: Level, message: &str);
}

/// The site, as the exporter's threads share it.
struct Service {
    site: Arc<dyn Site>,
    access: Access,
    #[cfg(feature = "tls")]
    tls: Option<tls::Credentials>,
    stopping: AtomicBool,
    refusals: Mutex<RefusalLog>,
    threads_in_log: AtomicUsize,
}

impl Service {
    fn new(settings: &Settings, bound: IpAddr, site: Arc<dyn Site>) -> io::Result<Service> {
        if settings.tls_cert_file.is_some() && !cfg!(feature = "tls") {
            return Err(io::Error::new(io::ErrorKind::Unsupported, "the library was built without TLS"));
        }
        Ok(Service {
            site,
            access: Access::new(settings, bound)?,
            #[cfg(feature = "tls")]
            tls: tls::Credentials::load(settings)?,
            stopping: AtomicBool::new(false),
            refusals: Mutex::default(),
            threads_in_log: AtomicUsize::new(0),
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

    /// For a failure that no client can cause.
    fn report(&self, failure: ExporterFailure, detail: &str) {
        self.site.count(failure);
        self.log(Level::Error, detail);
    }

    fn log_refusal(&self, peer: SocketAddr, cause: &str) {
        let line = self.refusals.lock().line(peer, cause, Instant::now());
        if let Some(line) = line {
            self.log(Level::Warning, &line);
        }
    }

    fn log(&self, level: Level, message: &str) {
        self.threads_in_log.fetch_add(1, Ordering::AcqRel);
        // A panic while reporting has nowhere left to be reported.
        let _ = catch_unwind(AssertUnwindSafe(|| self.site.log(level, message)));
        self.threads_in_log.fetch_sub(1, Ordering::AcqRel);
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
        let poll = Poll::new()?;
        let waker = Arc::new(Waker::new(poll.registry(), server::WAKER)?);
        let listener = Arc::new(Listener::bind(&settings.address, poll.registry(), server::LISTENER)?);
        let service = Arc::new(Service::new(&settings, listener.address().ip(), site)?);
        let exporter = Exporter { listener, service, waker: Arc::downgrade(&waker), threads: Mutex::default() };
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
            self.join_threads();
        }
    }

    /// A log callback may stop the exporter from another thread and wait for that, as Go's does. So a thread that
    /// stays in the callback is left to end by itself.
    fn join_threads(&self) {
        // The lock is held throughout, so that a second caller waits for the threads too.
        let mut threads = self.threads.lock();
        let mut last_out_of_log = Instant::now();
        while !threads.iter().all(JoinHandle::is_finished) {
            if self.service.threads_in_log.load(Ordering::Acquire) == 0 {
                last_out_of_log = Instant::now();
            } else if last_out_of_log.elapsed() > PATIENCE_WITH_LOG {
                return;
            }
            std::thread::sleep(Duration::from_millis(1));
        }
        threads.drain(..).for_each(os::join);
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

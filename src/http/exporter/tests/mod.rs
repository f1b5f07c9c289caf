//! A small site and a raw client, over real loopback sockets.

mod access;
mod lifecycle;
mod memory;
mod protocol;
mod unruly;

use std::io::{BufRead, BufReader, Read, Write};
use std::net::TcpStream;
use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::time::{Duration, Instant};

use parking_lot::{Mutex, RwLock};

use super::{Exporter, Settings, Site};
use crate::base::budget::{Budget, OVER_BUDGET};
use crate::base::error::{Error, Result};
use crate::base::health::ExporterFailure;
use crate::base::log::Level;
use crate::http::message::{Reply, Request};

/// Only a hang takes this long.
const PATIENCE: Duration = Duration::from_secs(30);

/// Serves `/bytes/N`, `/noise/N`, which does not compress,
/// `/panic`, `/panic-in-body` and `/broken`, and echoes any other request.
struct TestSite {
    budget: Arc<Budget>,
    calls: AtomicUsize,
    /// Holding this for writing blocks every reply.
    gate: RwLock<()>,
    failures: Mutex<Vec<ExporterFailure>>,
    log: Mutex<Vec<String>>,
    /// Runs within the next call of the log.
    on_log: Mutex<Option<Box<dyn FnOnce() + Send>>>,
}

impl Site for TestSite {
    fn respond(&self, request: &Request) -> Result<Reply> {
        if request.target == "/healthz" {
            return Ok(Reply::text(200, "ok"));
        }
        self.calls.fetch_add(1, Ordering::SeqCst);
        drop(self.gate.read());
        let target = request.target.to_owned();
        assert_ne!(target, "/panic");
        let echo = format!("{} {target} [{}] [{}]", request.method, request.accept, request.accept_encoding);
        let body = move |out: &mut dyn Write| match target.strip_prefix("/bytes/") {
            Some(count) => {
                let (count, block) = (count.parse().unwrap(), pattern(251 * 400));
                (0..count).step_by(block.len()).try_for_each(|at| out.write_all(&block[..block.len().min(count - at)]))
            }
            None if target.starts_with("/noise/") => out.write_all(&noise(target["/noise/".len()..].parse().unwrap())),
            None if target == "/panic-in-body" => panic!("in the body"),
            None if target == "/broken" => Err(std::io::Error::other("no luck")),
            None => out.write_all(echo.as_bytes()),
        };
        let reply = Reply { status: 200, headers: vec![("Content-Type", "text/test")], body: Box::new(body) };
        Ok(if request.accept_encoding == "any" { reply.with_header("Content-Encoding", "any") } else { reply })
    }

    fn refusal(&self, error: Error) -> Reply {
        Reply::text(if error.kind == OVER_BUDGET { 503 } else { 500 }, error.message)
    }

    fn budget(&self) -> &Arc<Budget> {
        &self.budget
    }

    fn count(&self, failure: ExporterFailure) {
        self.failures.lock().push(failure);
    }

    fn log(&self, _: Level, message: &str) {
        let hook = self.on_log.lock().take();
        hook.into_iter().for_each(|hook| hook());
        self.log.lock().push(message.to_owned());
    }
}

impl TestSite {
    fn new(budget: u64) -> Arc<TestSite> {
        let (calls, gate, failures, log, on_log) = Default::default();
        Arc::new(TestSite { budget: Budget::new(budget), calls, gate, failures, log, on_log })
    }

    fn calls(&self) -> usize {
        self.calls.load(Ordering::SeqCst)
    }

    fn counted(&self, failure: ExporterFailure) -> usize {
        self.failures.lock().iter().filter(|&&seen| seen == failure).count()
    }
}

fn pattern(length: usize) -> Vec<u8> {
    (0..length).map(|index| (index % 251) as u8).collect()
}

fn noise(length: usize) -> Vec<u8> {
    let mut bytes = vec![0; length];
    fastrand::Rng::with_seed(3).fill(&mut bytes);
    bytes
}

fn loopback() -> Settings {
    Settings { address: "127.0.0.1:0".to_owned(), timeout: PATIENCE * 2, ..Settings::default() }
}

fn serve(settings: Settings) -> (Exporter, Arc<TestSite>) {
    serve_within(256 << 20, settings)
}

fn serve_within(budget: u64, settings: Settings) -> (Exporter, Arc<TestSite>) {
    let site = TestSite::new(budget);
    (Exporter::start(settings, site.clone()).unwrap(), site)
}

fn wait_until(condition: impl Fn() -> bool) {
    let start = Instant::now();
    while !condition() {
        assert!(start.elapsed() < PATIENCE, "the condition never came true");
        std::thread::sleep(Duration::from_millis(2));
    }
}

struct Client(BufReader<TcpStream>);

impl Client {
    fn sending(exporter: &Exporter, text: &str) -> Client {
        let stream = TcpStream::connect(exporter.address()).unwrap();
        stream.set_read_timeout(Some(PATIENCE)).unwrap();
        let mut client = Client(BufReader::new(stream));
        client.send(text);
        client
    }

    fn getting(exporter: &Exporter, target: &str) -> Client {
        Client::sending(exporter, &format!("GET {target} HTTP/1.1\r\nHost: localhost\r\n\r\n"))
    }

    fn send(&mut self, text: &str) {
        self.0.get_mut().write_all(text.as_bytes()).unwrap();
    }

    fn head(&mut self) -> String {
        let mut head = String::new();
        while !head.ends_with("\r\n\r\n") {
            assert_ne!(self.0.read_line(&mut head).unwrap(), 0, "closed after {head:?}");
        }
        head
    }

    fn reply(&mut self) -> (String, Vec<u8>) {
        let head = self.head();
        let body = self.body(&head).unwrap();
        (head, body)
    }

    /// Nothing if it was cut off.
    fn body(&mut self, head: &str) -> Option<Vec<u8>> {
        if let Some(length) = head.lines().find_map(|line| line.strip_prefix("Content-Length: ")) {
            return self.bytes(length.parse().unwrap());
        }
        assert!(head.contains("\r\nTransfer-Encoding: chunked\r\n"), "{head}");
        let mut body = Vec::new();
        loop {
            let mut line = String::new();
            self.0.read_line(&mut line).ok()?;
            let length = usize::from_str_radix(line.strip_suffix("\r\n")?, 16).unwrap();
            body.extend(self.bytes(length)?);
            assert_eq!(self.bytes(2)?, b"\r\n");
            if length == 0 {
                return Some(body);
            }
        }
    }

    fn bytes(&mut self, length: usize) -> Option<Vec<u8>> {
        let mut bytes = vec![0; length];
        self.0.read_exact(&mut bytes).ok().map(|()| bytes)
    }

    fn status(&mut self) -> u16 {
        self.reply().0[9..12].parse().unwrap()
    }

    fn text(&mut self) -> String {
        String::from_utf8(self.reply().1).unwrap()
    }

    fn is_closed(&mut self) -> bool {
        self.0
            .read(&mut [0])
            .map_or_else(|error| error.kind() == std::io::ErrorKind::ConnectionReset, |count| count == 0)
    }
}

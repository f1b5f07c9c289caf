//! Streams a large plain page from the worker that makes it to the event loop that sends it.
//!
//! A few buffers go round between the two. If the client falls behind, the worker stops waiting for them and
//! compresses the rest of the page, so a slow client keeps neither a worker nor a snapshot.

use std::io::{self, BufRead, Cursor, ErrorKind, Read, Write};
use std::sync::Arc;
use std::sync::mpsc::{Receiver, RecvTimeoutError, Sender, TryRecvError, channel};
use std::time::{Duration, Instant};

use super::answer::{Answer, Body};
use crate::base::budget::{Budget, Charge, unfinished};
use crate::base::error::Result;
use crate::encode::spool::{Reader, Spool};
use crate::http::deliver::Held;
use crate::http::message::{Headers, Reply};

const BUFFERS: usize = 4;
const BUFFER_BYTES: usize = 128 * 1024;
/// A page that is no longer than this is sent whole, with its length.
pub const WINDOW_BYTES: usize = BUFFERS * BUFFER_BYTES;

/// How long a worker waits for its client in all: this at first, and more for each buffer that is sent.
const FIRST_PATIENCE: Duration = Duration::from_millis(100);
/// About what compressing that buffer would have taken.
const PATIENCE_PER_BUFFER: Duration = Duration::from_micros(250);

#[derive(Clone, Copy)]
pub struct EventLoop<'a> {
    pub deliver: &'a dyn Fn(Answer),
    pub wake: &'a dyn Fn(),
}

/// A stream that runs out of memory can only be cut off. So under a tight budget the page is made first.
pub fn suits(reply: &Reply, budget: &Budget) -> bool {
    !reply.is_compressed() && budget.limit().saturating_sub(budget.used()) >= 16 * WINDOW_BYTES
}

/// Makes the page and delivers it. The outer error comes before any of it was delivered, and the inner one after.
pub fn send(reply: Reply, budget: &Arc<Budget>, event_loop: EventLoop) -> Result<Result<()>> {
    let Reply { status, headers, body } = reply;
    let mut window = budget.open_for_reply();
    window.grow(2 * WINDOW_BYTES, "the reply's buffers")?;
    let mut relay = Relay { status, headers, event_loop, window, start: Vec::new(), chunks: None };
    let written = body(&mut relay).map_err(unfinished);
    let Relay { headers, start, chunks, .. } = relay;
    if let Some(chunks) = chunks {
        return Ok(written.and_then(|()| chunks.finish().map_err(unfinished)));
    }
    written?;
    let whole = Reply { status, headers, body: Box::new(move |out| out.write_all(&start)) };
    (event_loop.deliver)(Held::new(whole, budget)?.into());
    Ok(Ok(()))
}

/// Gathers the start of a body, and begins to stream once that outgrows the window.
struct Relay<'a> {
    status: u16,
    headers: Headers,
    event_loop: EventLoop<'a>,
    /// For `start`, and for the buffers until the feed takes their charge over.
    window: Charge,
    start: Vec<u8>,
    chunks: Option<Chunks<'a>>,
}

impl<'a> Relay<'a> {
    fn begin(&mut self) -> io::Result<&mut Chunks<'a>> {
        let ((parts, from_worker), (to_worker, free)) = (channel(), channel());
        for _ in 1..BUFFERS {
            let _ = to_worker.send(Vec::new());
        }
        let rest_charge = self.window.another();
        let _buffers = self.window.split_off(WINDOW_BYTES);
        let feed = Feed { from_worker, to_worker, buffer: Cursor::default(), rest: None, _buffers };
        let headers = std::mem::take(&mut self.headers);
        (self.event_loop.deliver)(Answer { status: self.status, headers, body: Body::Streamed(Some(Box::new(feed))) });
        let chunks = self.chunks.insert(Chunks {
            wake: self.event_loop.wake,
            parts,
            free,
            patience: FIRST_PATIENCE,
            buffer: Some(Vec::with_capacity(BUFFER_BYTES)),
            rest: Spool::new(rest_charge, 0, "the rest of a slow client's reply"),
        });
        chunks.write_chunk(&std::mem::take(&mut self.start))?;
        Ok(chunks)
    }
}

impl Write for Relay<'_> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        match &mut self.chunks {
            Some(chunks) => chunks.write_chunk(bytes)?,
            None if self.start.len() + bytes.len() <= WINDOW_BYTES => self.start.extend_from_slice(bytes),
            None => self.begin()?.write_chunk(bytes)?,
        }
        Ok(bytes.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

enum Part {
    Buffer(Vec<u8>),
    /// The last part. A feed that ends without it was cut off.
    Rest(Reader),
}

/// The worker's end: writes a body in HTTP's chunked coding.
struct Chunks<'a> {
    wake: &'a dyn Fn(),
    parts: Sender<Part>,
    free: Receiver<Vec<u8>>,
    patience: Duration,
    /// Nothing once the client has fallen behind. From then on all goes to `rest`.
    buffer: Option<Vec<u8>>,
    rest: Spool,
}

impl Chunks<'_> {
    fn write_chunk(&mut self, bytes: &[u8]) -> io::Result<()> {
        // An empty chunk would end the body.
        if !bytes.is_empty() {
            write!(self, "{:x}\r\n", bytes.len())?;
            self.write_all(bytes)?;
            self.write_all(b"\r\n")?;
        }
        Ok(())
    }

    fn finish(mut self) -> io::Result<()> {
        self.write_all(b"0\r\n\r\n")?;
        self.send_buffer()?;
        self.parts.send(Part::Rest(self.rest.finish()?.reader())).map_err(|_| client_gone())
    }

    fn send_buffer(&mut self) -> io::Result<()> {
        if let Some(buffer) = self.buffer.take() {
            self.parts.send(Part::Buffer(buffer)).map_err(|_| client_gone())?;
            (self.wake)();
        }
        Ok(())
    }

    fn wait_for_buffer(&mut self) -> io::Result<()> {
        let began = Instant::now();
        match self.free.recv_timeout(self.patience) {
            Ok(mut buffer) => {
                buffer.clear();
                buffer.reserve_exact(BUFFER_BYTES);
                self.buffer = Some(buffer);
            }
            Err(RecvTimeoutError::Timeout) => {}
            Err(RecvTimeoutError::Disconnected) => return Err(client_gone()),
        }
        self.patience = self.patience.saturating_sub(began.elapsed()) + PATIENCE_PER_BUFFER;
        Ok(())
    }
}

fn client_gone() -> io::Error {
    io::Error::other("the client has gone")
}

impl Write for Chunks<'_> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        let Some(buffer) = &mut self.buffer else {
            return match self.free.try_recv() {
                Err(TryRecvError::Disconnected) => Err(client_gone()),
                _ => self.rest.write(bytes),
            };
        };
        let taken = bytes.len().min(BUFFER_BYTES - buffer.len());
        buffer.extend_from_slice(&bytes[..taken]);
        if buffer.len() == BUFFER_BYTES {
            self.send_buffer()?;
            self.wait_for_buffer()?;
        }
        Ok(taken)
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

/// The event loop's end. It gives `WouldBlock` while the worker is behind.
struct Feed {
    from_worker: Receiver<Part>,
    to_worker: Sender<Vec<u8>>,
    buffer: Cursor<Vec<u8>>,
    rest: Option<Reader>,
    _buffers: Charge,
}

impl BufRead for Feed {
    fn fill_buf(&mut self) -> io::Result<&[u8]> {
        while self.rest.is_none() && self.buffer.fill_buf()?.is_empty() {
            let sent = std::mem::take(&mut self.buffer).into_inner();
            if !sent.is_empty() {
                // The worker may have finished with buffers.
                let _ = self.to_worker.send(sent);
            }
            match self.from_worker.try_recv() {
                Ok(Part::Buffer(bytes)) => self.buffer = Cursor::new(bytes),
                Ok(Part::Rest(rest)) => self.rest = Some(rest),
                Err(TryRecvError::Empty) => return Err(ErrorKind::WouldBlock.into()),
                Err(TryRecvError::Disconnected) => return Err(ErrorKind::UnexpectedEof.into()),
            }
        }
        match &mut self.rest {
            Some(rest) => rest.fill_buf(),
            None => self.buffer.fill_buf(),
        }
    }

    fn consume(&mut self, count: usize) {
        match &mut self.rest {
            Some(rest) => rest.consume(count),
            None => self.buffer.consume(count),
        }
    }
}

impl Read for Feed {
    fn read(&mut self, into: &mut [u8]) -> io::Result<usize> {
        let count = self.fill_buf()?.read(into)?;
        self.consume(count);
        Ok(count)
    }
}

//! Periodic work: when it falls due, and the thread that waits for it.

use crate::clock::{Time, elapsed, nanos};
use std::io;
use std::sync::mpsc::{self, RecvTimeoutError, Sender};
use std::thread::{self, JoinHandle};
use std::time::Duration;

pub struct Period {
    length: u64,
    last: Time,
}

impl Period {
    /// The first tick comes one whole period after `now`.
    pub fn starting(now: Time, length: Duration) -> Period {
        Period { length: nanos(length).max(1) as u64, last: now }
    }

    /// The times of the ticks that have fallen due, the latest `most` of them, oldest first.
    pub fn take_due(&mut self, now: Time, most: usize) -> impl ExactSizeIterator<Item = Time> + use<> {
        let length = self.length;
        let due = elapsed(self.last, now) / length;
        self.last += (due * length) as i64;
        let last = self.last;
        (0..due.min(most as u64) as usize).rev().map(move |back| last - (back as u64 * length) as i64)
    }

    pub fn until_due(&self, now: Time) -> Duration {
        Duration::from_nanos(self.length.saturating_sub(elapsed(self.last, now)))
    }
}

/// Dropping a ticker stops its thread and joins it.
pub struct Ticker {
    stop: Sender<()>,
    thread: Option<JoinHandle<()>>,
}

impl Ticker {
    /// Calls `tick`, and again after each pause that it returns.
    pub fn start(tick: impl Fn() -> Option<Duration> + Send + 'static) -> io::Result<Ticker> {
        let (stop, stopped) = mpsc::channel();
        let thread = crate::os::spawn("schedm-ticker", move || {
            while tick().is_some_and(|pause| stopped.recv_timeout(pause) == Err(RecvTimeoutError::Timeout)) {}
        })?;
        Ok(Ticker { stop, thread: Some(thread) })
    }
}

impl Drop for Ticker {
    fn drop(&mut self) {
        // Both calls fail only if the thread has already ended.
        let _ = self.stop.send(());
        // A log callback can stop the ticker from the ticker's own thread.
        if let Some(ticker) = self.thread.take().filter(|ticker| ticker.thread().id() != thread::current().id()) {
            let _ = ticker.join();
        }
    }
}

//! Periodic work: when it falls due, and the thread that waits for it.

use crate::base::clock::{Time, elapsed, nanos};
use crate::base::os;
use parking_lot::{Condvar, Mutex, MutexGuard};
use std::io;
use std::sync::Arc;
use std::thread::JoinHandle;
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

#[derive(Default)]
struct Flags {
    woken: bool,
    stopped: bool,
    calling_host: bool,
}

/// What a ticker shares with its thread.
#[derive(Default)]
pub struct Control {
    state: Mutex<Flags>,
    changed: Condvar,
}

impl Control {
    /// Runs a host's callback, unless the ticker has been stopped. Stopping does not wait for it,
    /// since it may want a lock that the host holds while it stops the ticker.
    pub fn call_host(&self, callback: impl FnOnce()) {
        let mut state = self.state.lock();
        if !state.stopped {
            state.calling_host = true;
            MutexGuard::unlocked(&mut state, callback);
            state.calling_host = false;
        }
    }

    /// Says whether to tick again.
    fn pause(&self, length: Duration) -> bool {
        let mut state = self.state.lock();
        self.changed.wait_while_for(&mut state, |state| !state.woken && !state.stopped, length);
        state.woken = false;
        !state.stopped
    }
}

/// Dropping a ticker stops its thread and joins it, so no lock that a tick takes may be held then.
pub struct Ticker {
    control: Arc<Control>,
    thread: Option<JoinHandle<()>>,
}

impl Ticker {
    /// Calls `tick`, and again after each pause that it returns.
    pub fn start(tick: impl Fn(&Control) -> Option<Duration> + Send + 'static) -> io::Result<Ticker> {
        let control = Arc::<Control>::default();
        let shared = control.clone();
        let thread =
            os::spawn("schedm-ticker", move || while tick(&shared).is_some_and(|pause| shared.pause(pause)) {})?;
        Ok(Ticker { control, thread: Some(thread) })
    }

    /// Cuts the pause short.
    pub fn wake(&self) {
        self.control.state.lock().woken = true;
        self.control.changed.notify_one();
    }
}

impl Drop for Ticker {
    fn drop(&mut self) {
        let mut state = self.control.state.lock();
        state.stopped = true;
        let thread = self.thread.take().filter(|_| !state.calling_host);
        drop(state);
        self.control.changed.notify_one();
        thread.into_iter().for_each(os::join);
    }
}

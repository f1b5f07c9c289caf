//! The memory that all pages together may take: `max_page_bytes`.
//!
//! Whoever builds part of a page charges its bytes first, and keeps the charge beside what it built.

use crate::base::error::{Error, ErrorKind, Result};
use crate::base::limit::Limit;
use parking_lot::{Mutex, MutexGuard, RwLock};
use std::io;
use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::time::Duration;

/// A page may be asked for by a pull gauge of another, so no wait for a turn can be endless.
const LONGEST_WAIT: Duration = Duration::from_secs(10);

#[derive(Debug, Default)]
pub struct Budget {
    limit: usize,
    used: AtomicUsize,
    /// The part of `used` that is encoded pages, which slow clients can keep.
    used_by_replies: AtomicUsize,
    /// Builds share this, but for one that runs alone.
    turn: RwLock<()>,
    builds_begun: AtomicUsize,
    builds_ended: AtomicUsize,
    lone_caller: Mutex<()>,
}

impl Budget {
    pub fn new(limit: u64) -> Arc<Budget> {
        Arc::new(Budget { limit: limit.try_into().unwrap_or(usize::MAX), ..Budget::default() })
    }

    pub fn limit(&self) -> usize {
        self.limit
    }

    #[cfg(any(test, feature = "exporter"))]
    pub fn used(&self) -> usize {
        self.used.load(Relaxed)
    }

    /// Whether replies hold so much that slow clients could keep a new page from fitting.
    #[cfg(feature = "exporter")]
    pub fn is_crowded_by_replies(&self) -> bool {
        self.used_by_replies.load(Relaxed) > self.limit / 2
    }

    /// A charge of nothing, to grow later.
    pub fn open(self: &Arc<Self>) -> Charge {
        Charge { budget: self.clone(), bytes: 0, is_reply: false }
    }

    /// Likewise, for bytes that wait for a client.
    pub fn open_for_reply(self: &Arc<Self>) -> Charge {
        Charge { budget: self.clone(), bytes: 0, is_reply: true }
    }

    /// `what` names the part in a refusal, as in "the sums of the queues".
    pub fn charge(self: &Arc<Self>, bytes: usize, what: &str) -> Result<Charge> {
        let mut charge = self.open();
        charge.grow(bytes, what)?;
        Ok(charge)
    }

    /// Builds a page beside the others. If it does not fit beside them, waits for them and builds it alone,
    /// so that pages which each fit do not all fail together. `build` must not wait long for a client.
    pub fn build_in_turn<T>(&self, mut build: impl FnMut() -> Result<T>) -> Result<T> {
        let shared = self.turn.try_read_for(LONGEST_WAIT);
        let ended_before = self.builds_ended.load(Relaxed);
        self.builds_begun.fetch_add(1, Relaxed);
        let built = build();
        let was_alone = self.builds_begun.load(Relaxed).wrapping_sub(ended_before) == 1;
        self.builds_ended.fetch_add(1, Relaxed);
        drop(shared);
        match built {
            Err(refusal) if refusal.kind == OVER_BUDGET && !was_alone => {
                let _alone = self.turn.try_write_for(LONGEST_WAIT).ok_or(refusal)?;
                build()
            }
            built => built,
        }
    }

    /// The right to keep a snapshot for as long as a client takes to read it. One of the host's calls has it at
    /// a time, and none waits for it.
    pub fn try_lone_caller(&self) -> Option<MutexGuard<'_, ()>> {
        self.lone_caller.try_lock()
    }
}

pub const OVER_BUDGET: ErrorKind = ErrorKind::Limit(Limit::PageBytes);

/// Carries a refusal through a writer.
impl From<Error> for io::Error {
    fn from(error: Error) -> io::Error {
        let kind = if error.kind == OVER_BUDGET { io::ErrorKind::OutOfMemory } else { io::ErrorKind::Other };
        io::Error::new(kind, error)
    }
}

/// Why a page's body was not written to its end.
pub fn unfinished(error: io::Error) -> Error {
    error.downcast().unwrap_or_else(|error| match error.kind() {
        io::ErrorKind::OutOfMemory => OVER_BUDGET.because(error.to_string()),
        _ => ErrorKind::Stopped.because(error.to_string()),
    })
}

/// Bytes taken from a budget. Dropping it gives them back.
#[derive(Debug)]
pub struct Charge {
    budget: Arc<Budget>,
    bytes: usize,
    is_reply: bool,
}

impl Charge {
    /// A charge of nothing, of the same kind and to the same budget.
    pub fn another(&self) -> Charge {
        Charge { budget: self.budget.clone(), bytes: 0, is_reply: self.is_reply }
    }

    /// Moves `bytes`, or all that it has if that is less, to a charge of their own.
    #[cfg(feature = "exporter")]
    pub fn split_off(&mut self, bytes: usize) -> Charge {
        let mut part = self.another();
        part.bytes = bytes.min(self.bytes);
        self.bytes -= part.bytes;
        part
    }

    /// Takes all of `bytes` or none. It never waits, so it may be called under a lock.
    pub fn grow(&mut self, bytes: usize, what: &str) -> Result<()> {
        let limit = self.budget.limit;
        let fits = |used: usize| used.checked_add(bytes).filter(|&total| total <= limit);
        self.budget.used.fetch_update(Relaxed, Relaxed, fits).map_err(|used| {
            OVER_BUDGET.because(format!(
                "no memory for {what}: {bytes} bytes, beside the {used} that pages hold, \
                 is over the limit max_page_bytes = {limit}"
            ))
        })?;
        if self.is_reply {
            self.budget.used_by_replies.fetch_add(bytes, Relaxed);
        }
        self.bytes += bytes;
        Ok(())
    }

    /// Gives back `bytes`, or all that it has if that is less.
    pub fn shrink(&mut self, bytes: usize) {
        let bytes = bytes.min(self.bytes);
        self.budget.used.fetch_sub(bytes, Relaxed);
        if self.is_reply {
            self.budget.used_by_replies.fetch_sub(bytes, Relaxed);
        }
        self.bytes -= bytes;
    }
}

impl Drop for Charge {
    fn drop(&mut self) {
        self.shrink(self.bytes);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn charges_share_the_limit_and_give_their_bytes_back() {
        let budget = Budget::new(100);
        let mut first = budget.charge(60, "one").unwrap();
        let refusal = budget.charge(41, "another").unwrap_err();
        assert_eq!(refusal.kind, ErrorKind::Limit(Limit::PageBytes));
        assert!(refusal.message.contains("another") && refusal.message.contains("max_page_bytes = 100"));
        assert!(first.grow(usize::MAX, "one").is_err());
        first.grow(40, "one").unwrap();
        first.shrink(30);
        assert_eq!(budget.used(), 70);
        drop(first);
        assert_eq!(budget.used(), 0);
    }

    #[test]
    fn pages_that_fit_only_one_at_a_time_are_all_built() {
        let (budget, everyone) = (Budget::new(100), std::sync::Barrier::new(4));
        let page = || {
            let mut is_first_try = true;
            budget.build_in_turn(|| {
                let mut charge = budget.charge(25, "a start")?;
                if std::mem::take(&mut is_first_try) {
                    everyone.wait();
                }
                charge.grow(70, "the rest")
            })
        };
        std::thread::scope(|scope| {
            for thread in [(); 4].map(|()| scope.spawn(page)) {
                thread.join().unwrap().unwrap();
            }
        });
    }

    #[test]
    fn a_page_that_does_not_fit_alone_is_tried_once() {
        let (budget, mut tries) = (Budget::new(100), 0);
        let built = budget.build_in_turn(|| {
            tries += 1;
            budget.charge(101, "a page")
        });
        assert_eq!((built.unwrap_err().kind, tries), (OVER_BUDGET, 1));
    }
}

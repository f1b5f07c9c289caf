//! The memory that all pages together may take: `max_page_bytes`.
//!
//! Whoever builds part of a page charges its bytes first, and keeps the charge beside what it built.

use crate::base::error::{ErrorKind, Result};
use crate::base::limit::Limit;
use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

#[derive(Debug)]
pub struct Budget {
    limit: usize,
    used: AtomicUsize,
}

impl Budget {
    pub fn new(limit: u64) -> Arc<Budget> {
        Arc::new(Budget { limit: limit.try_into().unwrap_or(usize::MAX), used: AtomicUsize::new(0) })
    }

    pub fn used(&self) -> usize {
        self.used.load(Relaxed)
    }

    /// A charge of nothing, to grow later.
    pub fn open(self: &Arc<Self>) -> Charge {
        Charge { budget: self.clone(), bytes: 0 }
    }

    /// `what` names the part in a refusal, as in "the sums of the queues".
    pub fn charge(self: &Arc<Self>, bytes: usize, what: &str) -> Result<Charge> {
        let mut charge = self.open();
        charge.grow(bytes, what)?;
        Ok(charge)
    }
}

/// Bytes taken from a budget. Dropping it gives them back.
#[derive(Debug)]
pub struct Charge {
    budget: Arc<Budget>,
    bytes: usize,
}

impl Charge {
    /// Takes all of `bytes` or none. It never waits, so it may be called under a lock.
    pub fn grow(&mut self, bytes: usize, what: &str) -> Result<()> {
        let limit = self.budget.limit;
        let fits = |used: usize| used.checked_add(bytes).filter(|&total| total <= limit);
        self.budget.used.fetch_update(Relaxed, Relaxed, fits).map_err(|used| {
            ErrorKind::Limit(Limit::PageBytes).because(format!(
                "no memory for {what}: {bytes} bytes, beside the {used} that pages hold, \
                 is over the limit max_page_bytes = {limit}"
            ))
        })?;
        self.bytes += bytes;
        Ok(())
    }

    /// Gives back `bytes`, or all that it has if that is less.
    pub fn shrink(&mut self, bytes: usize) {
        let bytes = bytes.min(self.bytes);
        self.budget.used.fetch_sub(bytes, Relaxed);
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
}

//! The bounds on what a host can make the library keep.

use crate::base::error::{Error, ErrorKind, Result};
use crate::base::limit::Limit;
use crate::base::memory_cap::memory_cap;

/// A number for each limit: what it allows, or how much of it is in use.
#[derive(Clone, Copy, Debug)]
pub struct Limits([u64; Limit::ALL.len()]);

impl Default for Limits {
    fn default() -> Self {
        let mut limits = Limits(Limit::ALL.map(|limit| limit.facts().1));
        // With the eighth more that the model gives to copies, they leave the host three sixteenths of its cap.
        let cap = memory_cap().unwrap_or(u64::MAX);
        for (limit, parts) in [(Limit::ModelBytes, 2), (Limit::SeriesBytes, 8), (Limit::PageBytes, 8)] {
            limits.set(limit, limits.get(limit).min(cap / parts));
        }
        limits
    }
}

impl Limits {
    pub const NONE: Limits = Limits([0; Limit::ALL.len()]);

    pub fn get(&self, limit: Limit) -> u64 {
        self.0[limit as usize]
    }

    pub fn set(&mut self, limit: Limit, value: u64) {
        self.0[limit as usize] = value.min(limit.facts().2);
    }

    /// Refuses a call that would need `needed` of something in all.
    #[inline(always)]
    pub fn admit(&self, limit: Limit, needed: usize, what: &str) -> Result<()> {
        if needed as u64 <= self.get(limit) { Ok(()) } else { Err(self.refusal(limit, needed, what)) }
    }

    #[cold]
    fn refusal(&self, limit: Limit, needed: usize, what: &str) -> Error {
        let (name, allowed) = (limit.name(), self.get(limit));
        ErrorKind::Limit(limit).because(format!("{what}: {needed} is over the limit max_{name} = {allowed}"))
    }

    #[inline(always)]
    pub fn admit_text(&self, text: impl AsRef<[u8]>, what: &str) -> Result<()> {
        self.admit(Limit::TextBytes, text.as_ref().len(), what)
    }
}

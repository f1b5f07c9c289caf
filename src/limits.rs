//! The bounds on what a host can make the library keep.

use crate::error::{Cause, Result};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Limit {
    Queues,
    Depth,
    PathBytes,
    ResourceTypes,
    Tasks,
    Apps,
    Statuses,
    Series,
    SeriesBytes,
    PullGauges,
    Families,
    TextBytes,
}

impl Limit {
    pub const ALL: [Limit; 12] = [
        Limit::Queues,
        Limit::Depth,
        Limit::PathBytes,
        Limit::ResourceTypes,
        Limit::Tasks,
        Limit::Apps,
        Limit::Statuses,
        Limit::Series,
        Limit::SeriesBytes,
        Limit::PullGauges,
        Limit::Families,
        Limit::TextBytes,
    ];

    /// The name, the default, and the most that the indexes behind the limit can address.
    fn facts(self) -> (&'static str, u64, u64) {
        const SLOTS: u64 = 1 << 31;
        match self {
            Limit::Queues => ("queues", 100_000, SLOTS),
            Limit::Depth => ("depth", 32, SLOTS),
            Limit::PathBytes => ("path_bytes", 1024, SLOTS),
            Limit::ResourceTypes => ("resource_types", 1024, (1 << 24) - 1),
            Limit::Tasks => ("tasks", 10_000_000, SLOTS),
            Limit::Apps => ("apps", 10_000_000, SLOTS),
            Limit::Statuses => ("statuses", 100_000, SLOTS),
            Limit::Series => ("series", 1_000_000, SLOTS),
            Limit::SeriesBytes => ("series_bytes", 2 << 30, u64::MAX),
            Limit::PullGauges => ("pull_gauges", 10_000, SLOTS),
            Limit::Families => ("families", 10_000, SLOTS),
            Limit::TextBytes => ("text_bytes", 4096, SLOTS),
        }
    }

    pub fn name(self) -> &'static str {
        self.facts().0
    }
}

/// A number for each limit: what it allows, or how much of it is in use.
#[derive(Clone, Copy, Debug)]
pub struct Limits([u64; Limit::ALL.len()]);

impl Default for Limits {
    fn default() -> Self {
        Limits(Limit::ALL.map(|limit| limit.facts().1))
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
    pub fn admit(&self, limit: Limit, needed: usize, what: &str) -> Result<()> {
        let allowed = self.get(limit);
        if needed as u64 <= allowed {
            return Ok(());
        }
        let name = limit.name();
        Err(Cause::Limit(limit).because(format!("{what}: {needed} is over the limit max_{name} = {allowed}")))
    }

    pub fn admit_text(&self, text: impl AsRef<[u8]>, what: &str) -> Result<()> {
        self.admit(Limit::TextBytes, text.as_ref().len(), what)
    }
}

//! The history.

use super::{HistoryRecord, Registry, Result};
use crate::base::options::HistoryOptions;
use std::time::Duration;

impl Registry {
    /// Starts the history, or starts it again with another period (1 ms or more) or capacity (at most a million).
    /// The first record comes one period from now, and the newest records that fit are kept.
    pub fn start_history(&self, period: Duration, capacity: usize) -> Result<()> {
        self.update(|core| core.start_history(HistoryOptions { period, capacity }))
    }

    /// Stops sampling, and keeps the records. It may be repeated.
    pub fn stop_history(&self) -> Result<()> {
        self.update(|core| core.stop_history())
    }

    /// Stores a record with the present time, for a host that samples by itself.
    pub fn add_history(&self, apps: i64, containers: i64) -> Result<()> {
        self.update(|core| core.add_history(apps, containers))
    }

    /// The records, oldest first.
    pub fn read_history(&self) -> Result<Vec<HistoryRecord>> {
        self.call(|core| core.history())
    }
}

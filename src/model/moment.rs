//! The model's second clock, which stands still while the scheduler stands by.

use crate::base::clock::{Time, elapsed};

/// One instant on both clocks.
#[derive(Clone, Copy, Debug)]
pub struct Moment {
    /// For the lengths of waits and runs.
    pub real: Time,
    /// Nanoseconds, for whatever is integrated over time.
    pub active: u64,
}

#[derive(Default)]
pub(super) struct ActiveClock {
    stopped_at: Option<Time>,
    /// The length of the stops that have ended.
    stopped_for: u64,
}

impl ActiveClock {
    #[inline(always)]
    pub fn at(&self, real: Time) -> Moment {
        Moment { real, active: elapsed(0, self.stopped_at.unwrap_or(real)) - self.stopped_for }
    }

    pub fn set_running(&mut self, running: bool, now: Time) {
        if running {
            self.stopped_for += self.stopped_at.take().map_or(0, |stopped_at| elapsed(stopped_at, now));
        } else {
            self.stopped_at.get_or_insert(now);
        }
    }
}

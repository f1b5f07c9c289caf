//! The registry's time, which never goes back.

use crate::base::error::{ErrorKind, Result, ensure};
use std::sync::atomic::{AtomicI64, Ordering::Relaxed};
use std::time::{Duration, SystemTime};

/// Nanoseconds: since 1970 on a manual clock, and since an arbitrary moment on the real one.
pub type Time = i64;

pub enum Clock {
    Real,
    Manual(AtomicI64),
}

impl Clock {
    pub fn now(&self) -> Time {
        match self {
            Clock::Real => crate::base::os::monotonic_nanos(),
            Clock::Manual(now) => now.load(Relaxed),
        }
    }

    /// Nanoseconds since 1970 at one of this clock's times.
    pub fn wall(&self, time: Time) -> i64 {
        match self {
            Clock::Real => {
                let since_1970 = SystemTime::UNIX_EPOCH.elapsed().unwrap_or_default();
                nanos(since_1970).saturating_sub(self.now() - time)
            }
            Clock::Manual(_) => time,
        }
    }

    pub fn set(&self, time: Time) -> Result<()> {
        let Clock::Manual(now) = self else {
            return Err(ErrorKind::InvalidArgument.because("only a manual clock can be set"));
        };
        let before = now.fetch_max(time, Relaxed);
        ensure!(before <= time, InvalidArgument, "the clock cannot go back from {before} ns to {time} ns");
        Ok(())
    }
}

pub fn nanos(duration: Duration) -> i64 {
    duration.as_nanos().try_into().unwrap_or(i64::MAX)
}

/// The nanoseconds from one time to a later one.
pub fn elapsed(since: Time, now: Time) -> u64 {
    if now > since { now.abs_diff(since) } else { 0 }
}

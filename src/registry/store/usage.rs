//! How much of each limit the series take up.

use crate::base::error::Result;
use crate::base::limit::Limit;
use crate::base::limits::Limits;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

pub struct Meter {
    limit: Limit,
    what: &'static str,
    used: AtomicUsize,
}

impl Meter {
    fn new(limit: Limit, what: &'static str) -> Meter {
        Meter { limit, what, used: AtomicUsize::new(0) }
    }

    /// Refuses `more` if it would pass the limit. It takes nothing.
    pub fn admit(&self, more: usize, limits: &Limits) -> Result<()> {
        if more == 0 { Ok(()) } else { limits.admit(self.limit, self.used.load(Relaxed) + more, self.what) }
    }

    /// Something that took `before` now takes `after`.
    pub fn change(&self, before: usize, after: usize) {
        self.used.fetch_add(after.wrapping_sub(before), Relaxed);
    }
}

pub struct Usage {
    pub series: Meter,
    pub bytes: Meter,
    pub pull_gauges: Meter,
}

impl Default for Usage {
    fn default() -> Self {
        Usage {
            series: Meter::new(Limit::Series, "series"),
            bytes: Meter::new(Limit::SeriesBytes, "bytes of series"),
            pull_gauges: Meter::new(Limit::PullGauges, "pull gauges"),
        }
    }
}

impl Usage {
    pub fn note(&self, used: &mut Limits) {
        for meter in [&self.series, &self.bytes, &self.pull_gauges] {
            used.set(meter.limit, meter.used.load(Relaxed) as u64);
        }
    }
}

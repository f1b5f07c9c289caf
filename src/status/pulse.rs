//! Whether the scheduler has stopped. Its exporter would live on, and show the last figures as if all were well.

use crate::base::clock::{Time, elapsed};
use crate::base::number::BILLION;
use crate::snapshot::ShownFamily;
use serde::Serialize;

/// The operation that goes on whether or not work waits, and the one that does not.
pub const CYCLE: &str = "scheduling_cycle";
pub const ATTEMPT: &str = "scheduling";

/// The least silence that is a stall: of a cycle whose period is known, and of anything else.
const SHORT_SILENCE: u64 = 60 * BILLION;
const LONG_SILENCE: u64 = 300 * BILLION;
/// A silence must also be so many times the mean period.
const PERIODS: u64 = 5;
/// A host that sweeps only when it takes over has no period.
const FEWEST_SWEEPS: u64 = 4;

/// Something that the scheduler does again and again.
#[derive(Clone, Copy, Default)]
struct Beat {
    count: u64,
    /// Those that came before the last standby say nothing of the period since.
    count_at_standby: u64,
    /// No beat came after this.
    last: Option<Time>,
}

impl Beat {
    fn as_leader(self) -> u64 {
        self.count - self.count_at_standby
    }

    fn note(&mut self, count: u64, last: Option<Time>) {
        // A count that fell has been reset.
        let count_at_standby = if count < self.count { 0 } else { self.count_at_standby };
        *self = Beat { count, count_at_standby, last };
    }

    fn silence_beyond(self, least: u64, leads_since: Time, now: Time) -> Option<u64> {
        let last = self.last.map_or(leads_since, |last| last.max(leads_since));
        let period = elapsed(leads_since, last) / self.as_leader().max(1);
        Some(elapsed(last, now)).filter(|&silence| silence > least.max(period.saturating_mul(PERIODS)))
    }
}

#[derive(Default)]
pub struct Pulse {
    has_cycle: bool,
    has_attempts: bool,
    cycles: Beat,
    sweeps: Beat,
    /// A scheduler that stands by is silent on purpose.
    last_standby: Option<Time>,
    /// When no work waited, and so no attempt was due.
    pub last_idle: Option<Time>,
}

#[derive(Serialize)]
pub struct Stall {
    /// What has stopped.
    of: &'static str,
    seconds: u64,
}

impl Pulse {
    /// What has been recorded since the last call was recorded no later than `by`.
    pub fn take(&mut self, latencies: &ShownFamily, last_sweep: Option<Time>, by: Time) {
        let recorded = |operation| Some(latencies.get(&[operation])?.distributions()?.total.count());
        let (cycles, attempts) = (recorded(CYCLE), recorded(ATTEMPT));
        (self.has_cycle, self.has_attempts) = (cycles.is_some(), attempts.is_some());
        let count = cycles.unwrap_or(0).saturating_add(attempts.unwrap_or(0));
        if count != self.cycles.count {
            self.cycles.note(count, Some(by));
        }
        if last_sweep != self.sweeps.last {
            self.sweeps.note(self.sweeps.count + 1, last_sweep);
        }
    }

    pub fn stand_by(&mut self, now: Time) {
        self.last_standby = Some(now);
        for beat in [&mut self.cycles, &mut self.sweeps] {
            beat.count_at_standby = beat.count;
        }
    }

    pub fn stall(&self, started: Time, now: Time) -> Option<Stall> {
        let leads_since = self.last_standby.unwrap_or(started);
        let least = if self.has_cycle && self.cycles.as_leader() > 1 { SHORT_SILENCE } else { LONG_SILENCE };
        let has_work_waited = elapsed(self.last_idle.unwrap_or(started), now) > LONG_SILENCE;
        let should_cycle = self.has_cycle || (self.has_attempts && has_work_waited);
        let cycle = self.cycles.silence_beyond(least, leads_since, now).filter(|_| should_cycle);
        let sweep = self.sweeps.silence_beyond(LONG_SILENCE, leads_since, now);
        let sweep = sweep.filter(|_| self.sweeps.as_leader() >= FEWEST_SWEEPS);
        let stall = |of, silence: Option<u64>| silence.map(|nanos| Stall { of, seconds: nanos / BILLION });
        stall("cycle", cycle).or(stall("sweep", sweep))
    }
}

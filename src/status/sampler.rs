//! When the trends and the pulse are sampled: each minute, by whoever comes by first.
//!
//! That is the ticker if there is one, a move of the manual clock, or else a request for metrics or the status.

use super::pulse::{Pulse, Stall};
use super::survey::Survey;
use super::trends::{MINUTE, Sample, Trend, Trends};
use crate::base::clock::{Clock, Time, elapsed};
use crate::base::error::Result;
use crate::instruments::BuiltIn;
use crate::model::{Capture, QueueKey};
use crate::registry::Registry;
use crate::snapshot::{ShownFamily, read_built_in};
use parking_lot::Mutex;
use std::time::{Duration, Instant};

// A simulation can pass a minute with each event, and a survey of a large tree at each would make it quadratic.
// So its samples are paid for by the moves of its clock, in the units of `Sample::cost`, or by real time.
const FIRST_CREDIT: i64 = 1_000_000;
const CREDIT_PER_MOVE: i64 = 2;
const FREE_AFTER: Duration = Duration::from_secs(20);
/// How long a sample waits for the model. A tick must go on even if the model's lock is never let go.
const PATIENCE: Duration = Duration::from_secs(1);

/// Whoever samples holds `pace`, and nobody waits for that.
pub struct Sampler {
    pace: Mutex<Pace>,
    trends: Mutex<Trends>,
    pulse: Mutex<Pulse>,
}

struct Pace {
    /// Counted from the registry's start.
    last_minute: u64,
    credit: i64,
    last_sample: Instant,
    /// The clock's reading when someone last came by.
    last_visit: Option<Time>,
}

impl Default for Sampler {
    fn default() -> Self {
        let pace = Pace { last_minute: 0, credit: FIRST_CREDIT, last_sample: Instant::now(), last_visit: None };
        Sampler { pace: Mutex::new(pace), trends: Mutex::default(), pulse: Mutex::default() }
    }
}

impl Sampler {
    pub fn clear(&self) {
        *self.trends.lock() = Trends::default();
    }
}

impl Registry {
    pub fn trend(&self, queue: QueueKey) -> Option<Box<Trend>> {
        self.sampler.trends.lock().get(queue)
    }

    pub fn until_next_trend(&self, now: Time) -> Duration {
        Duration::from_nanos(MINUTE - elapsed(self.started, now) % MINUTE)
    }

    /// Does nothing within the minute of the last sample. A minute that cannot be sampled stays unknown.
    pub fn sample_trends(&self) {
        let Some(mut pace) = self.sampler.pace.try_lock() else { return };
        pace.credit = (pace.credit + CREDIT_PER_MOVE).min(FIRST_CREDIT);
        let now = self.clock.now();
        let (minute, last_visit) = (elapsed(self.started, now) / MINUTE, pace.last_visit.replace(now));
        if minute == pace.last_minute {
            return;
        }
        // Nothing changes while a manual clock moves, so the minutes that it passed over are known too.
        let is_manual = matches!(self.clock, Clock::Manual(_));
        let (first, changed_by) =
            if is_manual { (pace.last_minute + 1, last_visit.unwrap_or(self.started)) } else { (minute, now) };
        pace.last_minute = minute;
        if !is_manual || pace.credit > 0 || pace.last_sample.elapsed() >= FREE_AFTER {
            let cost = self.record(first, minute, changed_by).unwrap_or(0);
            pace.credit = pace.credit.max(0) - cost as i64;
            pace.last_sample = Instant::now();
        }
    }

    /// Nothing until the host has said.
    pub(super) fn is_leader(&self) -> Result<Option<bool>> {
        Ok(read_built_in(self, BuiltIn::Leader)?.get(&[]).map(|reading| reading.number().to_f64() != 0.0))
    }

    fn take_pulse(&self, model: &Capture, survey: &Survey, latencies: &ShownFamily, changed_by: Time) -> Result<()> {
        let stands_by = self.is_leader()? == Some(false);
        let mut pulse = self.sampler.pulse.lock();
        pulse.take(latencies, model.sweeps.last, changed_by);
        if stands_by {
            pulse.stand_by(model.now.real);
        }
        let counts = survey.queues[0].counts();
        if counts.starved + counts.limited + counts.waiting == 0 {
            pulse.last_idle = Some(model.now.real);
        }
        Ok(())
    }

    pub(super) fn stall(&self, model: &Capture, survey: &Survey, latencies: &ShownFamily) -> Result<Option<Stall>> {
        self.take_pulse(model, survey, latencies, model.now.real)?;
        Ok(self.sampler.pulse.lock().stall(self.started, model.now.real))
    }

    /// Gives the cost.
    fn record(&self, first: u64, last: u64, changed_by: Time) -> Result<usize> {
        let captured = self.capture_model_within(PATIENCE);
        let Some(model) = captured.filter(|model| model.stale.is_none()) else { return Ok(0) };
        let mut charge = self.budget.open();
        let survey = Survey::new(&model, self.options.roll_up, &mut charge)?;
        self.take_pulse(&model, &survey, &read_built_in(self, BuiltIn::Latency)?, changed_by)?;
        let followed = self.sampler.trends.lock().followed();
        let sample = Sample::take(&survey, &followed, model.reported.ledger_tasks);
        self.sampler.trends.lock().record(&sample, self.started, first, last);
        Ok(sample.cost(&survey, last - first + 1))
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::base::options::Options;
    use crate::model::StateKind;

    #[test]
    fn sweeps_that_stop_are_a_stall_on_the_real_clock_too() {
        let registry = Registry::new(Options::default(), None).unwrap();
        let stalls_after = |minutes: u64| {
            let mut model = registry.capture_model().unwrap();
            model.now.real += (minutes * MINUTE) as Time;
            let survey = Survey::new(&model, true, &mut registry.budget.open()).unwrap();
            registry.stall(&model, &survey, &read_built_in(&registry, BuiltIn::Latency).unwrap()).unwrap().is_some()
        };
        for _ in 0..4 {
            registry.sweep(QueueKey::CLUSTER, Some(StateKind::Task), registry.mark().unwrap(), None).unwrap();
            assert!(!stalls_after(0));
        }
        assert!(stalls_after(10));
        registry.close();
    }
}

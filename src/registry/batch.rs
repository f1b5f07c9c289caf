//! Reports, one at a time or many under one lock.

use super::Registry;
use crate::base::clock::Time;
use crate::base::error::{Error, Result};
use crate::base::os;
use crate::model::{Lookahead, Model, QueueKey, Report, Slice};
use parking_lot::MappedMutexGuard;
use std::sync::atomic::Ordering::Relaxed;
use std::time::Duration;

const QUICK_SUCCESSION_NANOS: i64 = 10_000;
const PAUSE: Duration = Duration::from_micros(100);

/// Reports that are applied in order. Whoever waits for the model's lock gets it between two slices of them.
/// Its holder must make no other call on the registry.
pub struct Batch<'a> {
    registry: &'a Registry,
    held: Option<Held<'a>>,
    lookahead: Lookahead,
}

struct Held<'a> {
    model: MappedMutexGuard<'a, Model>,
    now: Time,
    slice: Slice,
}

impl<'a> Held<'a> {
    #[inline(always)]
    fn ensure<'h>(held: &'h mut Option<Self>, registry: &'a Registry) -> Result<&'h mut Self> {
        Ok(match held {
            Some(held) => held,
            None => held.insert(Held { model: registry.model()?, now: registry.clock.now(), slice: Slice::default() }),
        })
    }
}

impl Batch<'_> {
    /// As `Registry::take_report`.
    #[inline(always)]
    pub fn report(&mut self, queue: QueueKey, report: &Report) -> Result<Option<Error>> {
        let held = Held::ensure(&mut self.held, self.registry)?;
        held.slice.weigh(report.resources.len());
        Ok(self.registry.count_adjustment(held.model.report(queue, report, held.now)?))
    }

    /// Call it before each report, with its index, even for one that is refused before it gets here. It lets others have
    /// the lock if a slice has ended, and has the processor fetch what later reports will need.
    #[inline(always)]
    pub fn prepare<'i>(&mut self, index: usize, id_at: impl Fn(usize) -> Option<&'i [u8]>) -> Result<()> {
        if let Some(held) = self.held.take_if(|held| held.slice.step().is_err()) {
            MappedMutexGuard::unlock_fair(held.model);
        }
        let (held, furthest) = (Held::ensure(&mut self.held, self.registry)?, index + Lookahead::DISTANCE);
        while self.lookahead.fetched <= furthest {
            let id = id_at(self.lookahead.fetched);
            held.model.fetch_task_ahead(&mut self.lookahead, id);
        }
        Ok(())
    }
}

impl Drop for Batch<'_> {
    fn drop(&mut self) {
        if let Some(held) = self.held.take() {
            self.registry.let_go(held.model);
        }
    }
}

impl Registry {
    /// If the state changed but something of the report was dropped or redirected, the result says what, and that
    /// has been counted.
    #[inline(always)]
    pub fn take_report(&self, queue: QueueKey, report: &Report) -> Result<Option<Error>> {
        if self.model.is_locked() {
            self.give_way();
        }
        Ok(self.count_adjustment(self.change(|model, now| model.report(queue, report, now))?))
    }

    /// Threads that take turns after every report spend their time moving the model between processors. So when reports
    /// collide in quick succession, one thread pauses and lets the other do many.
    #[cold]
    fn give_way(&self) {
        let now = os::monotonic_nanos();
        if now - self.last_collision.swap(now, Relaxed) < QUICK_SUCCESSION_NANOS {
            std::thread::sleep(PAUSE);
        }
    }

    pub fn batch(&self) -> Batch<'_> {
        Batch { registry: self, held: None, lookahead: Lookahead::default() }
    }

    #[inline(always)]
    fn count_adjustment(&self, adjusted: Option<Error>) -> Option<Error> {
        adjusted.inspect(|adjusted| self.health.refuse(adjusted.kind))
    }
}

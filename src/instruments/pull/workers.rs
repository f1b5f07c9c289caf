//! The threads that run pull gauges. They exist only while there are calls to make.

use super::gauge::{Outcome, PullGauge};
use crate::base::health::Health;
use hashbrown::HashMap;
use parking_lot::{Condvar, Mutex, MutexGuard};
use std::cell::Cell;
use std::collections::VecDeque;
use std::sync::{Arc, Weak};
use std::time::{Duration, Instant};

const MAX_WORKERS: usize = 512;
/// How long calls may wait before the workers are doubled.
const PATIENCE: Duration = Duration::from_millis(2);
const MAX_TIMEOUT: Duration = Duration::from_secs(3600);

thread_local! {
    static IN_PULL_CALLBACK: Cell<bool> = const { Cell::new(false) };
}

pub fn is_in_pull_callback() -> bool {
    IN_PULL_CALLBACK.get()
}

/// The values that arrived in time. It keeps the gauges, so that their addresses stay theirs.
#[derive(Default)]
pub struct Pulled(HashMap<usize, (Arc<PullGauge>, f64)>);

impl Pulled {
    pub fn value(&self, gauge: &Arc<PullGauge>) -> Option<f64> {
        self.0.get(&Arc::as_ptr(gauge).addr()).map(|(_, value)| *value)
    }
}

#[derive(Default)]
struct Backlog {
    calls: VecDeque<Weak<PullGauge>>,
    workers: usize,
}

#[derive(Default)]
pub struct PullPool {
    backlog: Mutex<Backlog>,
    emptied: Condvar,
}

impl PullPool {
    pub fn pull(self: &Arc<Self>, gauges: Vec<Arc<PullGauge>>, timeout: Duration, health: &Health) -> Pulled {
        let mut pulled = Pulled::default();
        // A callback that asks for a page would otherwise wait for itself, and set off the others again.
        if gauges.is_empty() || is_in_pull_callback() {
            return pulled;
        }
        let (now, timeout) = (Instant::now(), timeout.min(MAX_TIMEOUT));
        let tickets: Vec<_> = gauges.iter().map(|gauge| gauge.request(now)).collect();
        let new = gauges.iter().zip(&tickets).filter(|(_, ticket)| ticket.is_new);
        self.dispatch(new.map(|(gauge, _)| Arc::downgrade(gauge)), now + timeout);
        for (gauge, ticket) in gauges.into_iter().zip(tickets) {
            // Timed from when the call was first asked for, so a stuck one delays only one page.
            match gauge.wait(ticket, ticket.asked_at.min(now) + timeout) {
                Outcome::Value(value) => {
                    pulled.0.insert(Arc::as_ptr(&gauge).addr(), (gauge, value));
                }
                Outcome::Failed => health.failed_pulls.add(1),
                Outcome::Late => health.late_pulls.add(1),
                Outcome::Removed => {}
            }
        }
        pulled
    }

    /// Adds workers until every call has one. A fixed pool would let slow calls hold up quick ones.
    fn dispatch(self: &Arc<Self>, calls: impl Iterator<Item = Weak<PullGauge>>, deadline: Instant) {
        let mut backlog = self.backlog.lock();
        backlog.calls.retain(|gauge| gauge.strong_count() > 0);
        backlog.calls.extend(calls);
        let mut batch = 1;
        while !backlog.calls.is_empty() {
            let wanted = batch.min(backlog.calls.len()).min(MAX_WORKERS - backlog.workers);
            backlog.workers += wanted;
            let started =
                MutexGuard::unlocked(&mut backlog, || (0..wanted).take_while(|_| self.start_worker()).count());
            backlog.workers -= wanted - started;
            self.emptied.wait_while_until(
                &mut backlog,
                |backlog| !backlog.calls.is_empty(),
                deadline.min(Instant::now() + PATIENCE),
            );
            if Instant::now() >= deadline {
                break;
            }
            batch = (batch * 2).min(MAX_WORKERS);
        }
    }

    fn start_worker(self: &Arc<Self>) -> bool {
        let pool = self.clone();
        crate::base::os::spawn("schedm-pull", move || pool.work()).is_ok()
    }

    fn work(&self) {
        IN_PULL_CALLBACK.set(true);
        let mut backlog = self.backlog.lock();
        while let Some(call) = backlog.calls.pop_front() {
            if backlog.calls.is_empty() {
                self.emptied.notify_all();
            }
            MutexGuard::unlocked(&mut backlog, || {
                if let Some(gauge) = call.upgrade() {
                    gauge.run();
                }
            });
        }
        backlog.workers -= 1;
    }
}

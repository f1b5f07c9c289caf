//! Pages that ask a pull gauge, the workers that call it, and its removal.

use crate::explore;
use crate::instruments::pull_gauge::{Outcome, PullGauge};
use crate::sync::Arc;
use crate::time::{Duration, Instant};
use loom::sync::atomic::{AtomicU32, Ordering::SeqCst};
use loom::thread::{self, JoinHandle};

#[derive(Default)]
struct Host {
    begun: AtomicU32,
    ended: AtomicU32,
    released: AtomicU32,
}

/// Dropping it is the host's `release`.
struct Context(Arc<Host>);

impl Drop for Context {
    fn drop(&mut self) {
        assert_eq!(self.0.begun.load(SeqCst), self.0.ended.load(SeqCst), "released during a call");
        self.0.released.fetch_add(1, SeqCst);
    }
}

/// Its value is the number of the call.
fn new_gauge() -> (Arc<Host>, Arc<PullGauge>) {
    let host = Arc::<Host>::default();
    let context = Context(host.clone());
    let callback = move || {
        let earlier = context.0.begun.fetch_add(1, SeqCst);
        assert_eq!(context.0.ended.fetch_add(1, SeqCst), earlier, "two calls in flight");
        Some(f64::from(earlier + 1))
    };
    (host, Arc::new(PullGauge::new(Box::new(callback))))
}

fn on_thread<T: 'static>(gauge: &Arc<PullGauge>, work: impl FnOnce(&Arc<PullGauge>) -> T + 'static) -> JoinHandle<T> {
    let gauge = gauge.clone();
    thread::spawn(move || work(&gauge))
}

const NO_DEADLINE: Duration = Duration::from_secs(3600);

/// What a page does, with a worker of its own.
fn pull(gauge: &Arc<PullGauge>, timeout: Duration) -> (Outcome, Option<JoinHandle<()>>) {
    let ticket = gauge.request(Instant::now());
    let worker = ticket.is_new.then(|| on_thread(gauge, |gauge| gauge.run()));
    (gauge.wait(ticket, Instant::now() + timeout), worker)
}

fn join(workers: impl IntoIterator<Item = Option<JoinHandle<()>>>) {
    workers.into_iter().flatten().for_each(|worker| worker.join().unwrap());
}

pub fn run() {
    explore("two pages share a call or take turns, and both get a value", || {
        let (host, gauge) = new_gauge();
        let other = on_thread(&gauge, |gauge| pull(gauge, NO_DEADLINE));
        let pages = [pull(&gauge, NO_DEADLINE), other.join().unwrap()];
        assert!(pages.iter().all(|(outcome, _)| matches!(outcome, Outcome::Value(_))));
        let asked = pages.iter().filter(|(_, worker)| worker.is_some()).count();
        join(pages.map(|(_, worker)| worker));
        assert_eq!((host.ended.load(SeqCst) as usize, host.released.load(SeqCst)), (asked, 0));
    });
    explore("a removal wakes the page, and the release comes once, after the last call", || {
        let (host, gauge) = new_gauge();
        let remover = on_thread(&gauge, |gauge| gauge.remove());
        let (outcome, worker) = pull(&gauge, NO_DEADLINE);
        assert!([Outcome::Value(1.0), Outcome::Removed].contains(&outcome));
        join([worker, Some(remover)]);
        // While the gauge itself is still alive.
        assert_eq!(host.released.load(SeqCst), 1);
        assert_eq!(pull(&gauge, Duration::ZERO).0, Outcome::Removed);
    });
    explore("the page after a late one never gets a value from before it asked", || {
        let (_, gauge) = new_gauge();
        let (hurried, first) = pull(&gauge, Duration::ZERO);
        assert!([Outcome::Late, Outcome::Value(1.0)].contains(&hurried));
        let (patient, second) = pull(&gauge, NO_DEADLINE);
        assert_eq!(patient, Outcome::Value(if second.is_some() { 2.0 } else { 1.0 }));
        join([first, second]);
    });
}

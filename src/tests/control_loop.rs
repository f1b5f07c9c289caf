//! A scheduler's threads, with no lock of their own: events, a list that lags, renames and failovers.

use super::support::{queue, registry, samples};
use crate::base::options::Options;
use crate::model::{QueueKey, Report, StateId, StateKind};
use crate::registry::Registry;
use std::sync::atomic::{AtomicBool, AtomicU8, AtomicU64, Ordering::SeqCst};
use std::thread;

const TASKS: usize = 600;
const EVENT_THREADS: usize = 2;

/// What the cluster knows of a task.
const ABSENT: u8 = 0;
const PENDING: u8 = 1;
const RUNNING: u8 = 2;
/// Its event is on the way. A list waits for it, and so is never ahead of the events.
const CHANGING: u8 = 3;

#[derive(Default)]
struct Truth {
    submitted: AtomicU64,
    started: AtomicU64,
    preempted: AtomicU64,
    finished: AtomicU64,
    /// While they ran, and with no event.
    vanished: AtomicU64,
}

struct Host<'a> {
    registry: &'a Registry,
    queues: Vec<QueueKey>,
    ids: Vec<String>,
    cluster: Vec<AtomicU8>,
    truth: Truth,
    lists: AtomicU64,
    is_done: AtomicBool,
}

impl Host<'_> {
    fn state(&self, name: &str) -> StateId {
        self.registry.model().unwrap().names().find_state(StateKind::Task, name).unwrap().id
    }

    fn queue_of(&self, task: usize) -> QueueKey {
        self.queues[task % self.queues.len()]
    }

    fn send_events(&self, mut tasks: Vec<usize>, seed: u64) {
        let (mut random, truth) = (fastrand::Rng::with_seed(seed), &self.truth);
        let [pending, running, finished] = ["pending", "running", "finished"].map(|name| self.state(name));
        for step in 0.. {
            // So that many lists overlap the events, however the threads are scheduled.
            while self.lists.load(SeqCst) < step / 40 {
                thread::yield_now();
            }
            let Some(place) = random.choice(0..tasks.len().min(40)) else { return };
            let task = tasks[place];
            let (next, state, by, counter) = match (self.cluster[task].swap(CHANGING, SeqCst), random.u8(..10)) {
                (ABSENT, _) => (PENDING, Some(pending), "", &truth.submitted),
                (PENDING, _) => (RUNNING, Some(running), "", &truth.started),
                (_, 0..3) => (PENDING, Some(pending), "high", &truth.preempted),
                (_, 3) => (ABSENT, None, "", &truth.vanished),
                _ => (ABSENT, Some(finished), "", &truth.finished),
            };
            if let Some(state) = state {
                let report = Report { by, ..Report::new(StateKind::Task, self.ids[task].as_bytes(), state) };
                assert!(self.registry.take_report(self.queue_of(task), &report).unwrap().is_none());
            }
            counter.fetch_add(1, SeqCst);
            self.cluster[task].store(next, SeqCst);
            if next == ABSENT {
                tasks.swap_remove(place);
            }
        }
    }

    fn list(&self) -> Vec<(usize, u8)> {
        let settled = |state: &AtomicU8| loop {
            match state.load(SeqCst) {
                CHANGING => thread::yield_now(),
                state => return state,
            }
        };
        self.cluster.iter().map(settled).enumerate().filter(|&(_, state)| state != ABSENT).collect()
    }

    /// Gives how many tasks a failover's sweep forgot.
    fn reconcile(&self, is_failover: bool) -> u64 {
        let [pending, running, lost] = ["pending", "running", "lost"].map(|name| self.state(name));
        let mark = self.registry.mark().unwrap();
        let list = self.list();
        self.lists.fetch_add(1, SeqCst);
        thread::sleep(std::time::Duration::from_millis(2));
        let mut batch = self.registry.batch();
        for (index, &(task, state)) in list.iter().enumerate() {
            let id = self.ids[task].as_bytes();
            let report = Report::new(StateKind::Task, id, if state == PENDING { pending } else { running });
            batch.prepare(index, |ahead| list.get(ahead).map(|&(task, _)| self.ids[task].as_bytes())).unwrap();
            batch
                .report(self.queue_of(task), &Report { mark, restored_age: is_failover.then_some(5), ..report })
                .unwrap();
        }
        drop(batch);
        let swept = self.registry.sweep(QueueKey::CLUSTER, Some(StateKind::Task), mark, (!is_failover).then_some(lost));
        swept.unwrap() * u64::from(is_failover)
    }

    fn until_done(&self, step: impl Fn(u64) -> u64) -> u64 {
        (0..).take_while(|_| !self.is_done.load(SeqCst)).map(step).sum()
    }
}

fn run(seed: u64) {
    let registry = &registry(Options::default());
    let team = queue(registry, "root.old.team");
    let host = &Host {
        registry,
        queues: ["root.old.team", "root.old.team.a", "root.old.team.b", "root.other"]
            .map(|path| queue(registry, path))
            .into(),
        ids: (0..TASKS).map(|task| task.to_string()).collect(),
        cluster: (0..TASKS).map(|_| AtomicU8::new(ABSENT)).collect(),
        truth: Truth::default(),
        lists: 0.into(),
        is_done: false.into(),
    };
    let fail_over = |_| {
        registry.set_leader(false).unwrap();
        let forgotten = host.reconcile(true);
        registry.set_leader(true).unwrap();
        forgotten
    };
    let rename = |turn| {
        registry.rename_queue(team, &format!("root.{}.team", ["new", "old"][turn as usize % 2])).unwrap();
        thread::sleep(std::time::Duration::from_millis(5));
        0
    };
    let forgotten = thread::scope(|scope| {
        let events = [0, 1].map(|part| {
            scope
                .spawn(move || host.send_events((part..TASKS).step_by(EVENT_THREADS).collect(), 2 * seed + part as u64))
        });
        scope.spawn(|| host.until_done(|_| host.reconcile(false)));
        scope.spawn(|| host.until_done(rename));
        let failovers = scope.spawn(|| host.until_done(fail_over));
        let sent = events.map(|events| events.join());
        host.is_done.store(true, SeqCst);
        assert!(sent.iter().all(Result::is_ok));
        failovers.join().unwrap()
    });
    host.reconcile(false);

    let Truth { submitted, started, preempted, finished, vanished } = &host.truth;
    let [submitted, started, preempted, finished, vanished] =
        [submitted, started, preempted, finished, vanished].map(|count| count.load(SeqCst));
    let page = samples(registry);
    for (series, truth) in [
        (r#"sched_tasks_entered_total{state="pending"}"#, submitted + preempted),
        (r#"sched_tasks_entered_total{state="running"}"#, started),
        (r#"sched_tasks_entered_total{state="finished"}"#, finished),
        (r#"sched_tasks_entered_total{state="lost"}"#, vanished - forgotten),
        (r#"sched_tasks{state="pending"}"#, 0),
        (r#"sched_tasks{state="running"}"#, 0),
        (r#"sched_queue_allocations_total{queue="root"}"#, started),
        ("sched_releases_total", started - forgotten),
        ("sched_preempted_total", preempted),
        ("sched_abandoned_total", 0),
        ("sched_swept_tasks_total", vanished),
        ("sched_wait_seconds_count", started),
        ("sched_run_seconds_count", started - forgotten),
    ] {
        assert_eq!(page[series], truth as f64, "{series}, with the seed {seed}");
    }
}

#[test]
fn every_counter_ends_equal_to_the_truth() {
    (0..std::env::var("SEEDS").map_or(4, |seeds| seeds.parse().unwrap())).for_each(run);
}

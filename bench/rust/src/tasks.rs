//! Tasks that go from pending to running: the work of bench/cpp/tasks.cpp.

use prometheus::{IntCounterVec, IntGaugeVec, Opts, TextEncoder};
use schedmetrics::TaskState;
use std::error::Error;
use std::io::{self, Write};
use std::time::Instant;

const QUEUE: &str = "root.tenant0.queue0";
const TYPES: [&str; 3] = ["memory", "vcore", "gpu"];

type Result<T> = std::result::Result<T, Box<dyn Error>>;

struct Task {
    /// As long as a UUID.
    id: [u8; 36],
    amounts: [u32; TYPES.len()],
}

/// A round makes every task pending, and then times their starts, which come in another order.
fn serve_starts(
    count: usize,
    wait: impl Fn(&Task) -> Result<()>,
    start: impl Fn(&Task) -> Result<()>,
    page: impl Fn() -> Result<String>,
) -> Result<()> {
    let mut random = fastrand::Rng::with_seed(1);
    let new_task = |_| Task {
        id: std::array::from_fn(|_| random.digit(16) as u8),
        amounts: std::array::from_fn(|_| random.u32(1..=1_000_000)),
    };
    let mut tasks: Vec<_> = (0..count).map(new_task).collect();
    let (mut out, mut starts) = (io::stdout(), 0);
    for _ in io::stdin().lines() {
        tasks.iter().try_for_each(&wait)?;
        random.shuffle(&mut tasks);
        let began = Instant::now();
        tasks.iter().try_for_each(&start)?;
        writeln!(out, "ns={}", began.elapsed().as_nanos() as f64 / count as f64)?;
        starts += count;
    }
    Ok(write!(out, "{starts}\n{}", page()?)?)
}

pub fn ours(count: usize) -> Result<()> {
    let registry = schedmetrics::Registry::new()?;
    let queue = registry.register_queue(QUEUE)?;
    let types = TYPES.iter().map(|name| registry.register_resource(name)).collect::<schedmetrics::Result<Vec<_>>>()?;
    let report = |task: &Task, state| {
        let amounts: [_; TYPES.len()] = std::array::from_fn(|index| (types[index], task.amounts[index].into()));
        Ok(queue.report(schedmetrics::Task::new(&task.id, state).resources(&amounts)).map(drop)?)
    };
    let page = || Ok(registry.render("/metrics")?);
    serve_starts(count, |task| report(task, TaskState::PENDING), |task| report(task, TaskState::RUNNING), page)
}

/// Its families are looked up by borrowed texts, so it allocates nothing for a report.
pub fn prometheus(count: usize) -> Result<()> {
    let resources = IntGaugeVec::new(Opts::new("sched_queue_resource", "Amounts"), &["queue", "state", "resource"])?;
    let counts = IntGaugeVec::new(Opts::new("sched_queue_tasks", "Tasks"), &["queue", "state"])?;
    let entered = IntCounterVec::new(Opts::new("sched_queue_tasks_entered_total", "Entries"), &["queue", "state"])?;
    let registry = prometheus::Registry::new();
    registry.register(Box::new(resources.clone()))?;
    registry.register(Box::new(counts.clone()))?;
    registry.register(Box::new(entered.clone()))?;
    // So that no label's hash is worked out at compile time.
    let queue = std::hint::black_box(QUEUE);
    let add = |task: &Task, state, set, sign| {
        counts.with_label_values(&[queue, state]).add(sign);
        for (name, amount) in TYPES.into_iter().zip(task.amounts) {
            resources.with_label_values(&[queue, set, name]).add(sign * i64::from(amount));
        }
    };
    let wait = |task: &Task| {
        add(task, "pending", "pending", 1);
        Ok(())
    };
    let start = |task: &Task| {
        add(task, "pending", "pending", -1);
        add(task, "running", "allocated", 1);
        entered.with_label_values(&[queue, "running"]).inc();
        Ok(())
    };
    serve_starts(count, wait, start, || Ok(TextEncoder::new().encode_to_string(&registry.gather())?))
}

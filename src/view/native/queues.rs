//! The families that each queue shows as `queue_X`, each partition as `partition_X`, and the cluster as `X`.

use super::derived::{dominant_share, limit_usage};
use super::page::{Described, Level, Page, described};
use crate::base::clock::elapsed;
use crate::base::distribution::Distribution;
use crate::base::label::Label;
use crate::base::number::Number;
use crate::base::os::prefetch;
use crate::instruments::Kind::{Counter, Gauge, Histogram};
use crate::model::{Figure, Integrated, Obstacle, Phase, ResourceId, StateId, StateKind, Times, Values, Verdicts};
use crate::snapshot::{ShownQueue, Snapshot};
use crate::view::sample::{Labels, Sink};
use once_cell::sync::Lazy;
use smallvec::SmallVec;

pub struct QueueFamily {
    pub about: Described<'static>,
    shown: fn(&Snapshot, Level) -> bool,
    write: fn(&mut Writer),
}

fn always(_: &Snapshot, _: Level) -> bool {
    true
}

fn for_tops(_: &Snapshot, level: Level) -> bool {
    level != Level::Queue
}

fn with_tasks(snapshot: &Snapshot, level: Level) -> bool {
    level != Level::Queue || snapshot.model.reported.tasks
}

fn with_apps(snapshot: &Snapshot, level: Level) -> bool {
    level != Level::Queue || snapshot.model.reported.apps
}

fn with_ledger(snapshot: &Snapshot, level: Level) -> bool {
    level != Level::Queue || snapshot.model.reported.ledger_tasks
}

fn by_option(snapshot: &Snapshot, level: Level) -> bool {
    level != Level::Queue || snapshot.options.queue_histograms
}

pub static FAMILIES: [QueueFamily; 30] = [
    QueueFamily {
        about: described(Gauge, "resource", "", "Amount of a resource in each state, in the scheduler's units."),
        shown: always,
        write: resources,
    },
    QueueFamily {
        about: described(Gauge, "tasks", "", "Tasks in each state that is not an ending."),
        shown: with_tasks,
        write: |out| current(out, StateKind::Task),
    },
    QueueFamily {
        about: described(Counter, "tasks_entered_total", "", "Times that a task entered each state."),
        shown: always,
        write: tasks_entered,
    },
    QueueFamily {
        about: described(Gauge, "apps", "", "Applications in each state that is not an ending."),
        shown: with_apps,
        write: |out| current(out, StateKind::App),
    },
    QueueFamily {
        about: described(Counter, "apps_entered_total", "", "Times that an application entered each state."),
        shown: with_apps,
        write: |out| entered(out, StateKind::App),
    },
    QueueFamily {
        about: described(Counter, "allocations_total", "", "Times that a task began to hold resources."),
        shown: always,
        write: |out| out.sample([], Number::Count(out.values.allocations)),
    },
    QueueFamily {
        about: described(Counter, "releases_total", "", "Times that a task ceased to hold resources."),
        shown: always,
        write: |out| out.sample([], Number::Count(out.values.releases)),
    },
    QueueFamily {
        about: described(Histogram, "wait_seconds", "seconds", "Time that tasks waited before they got resources."),
        shown: with_ledger,
        write: |out| out.histogram(&out.values.ledger().waits),
    },
    QueueFamily {
        about: described(
            Gauge,
            "oldest_wait_seconds",
            "seconds",
            "Longest wait of a waiting task, or 0 if none waits.",
        ),
        shown: with_ledger,
        write: |out| out.sample([], Number::seconds(out.values.oldest_wait_nanos(out.snapshot.now))),
    },
    QueueFamily {
        about: described(Counter, "resource_seconds_total", "seconds", "Held resources, integrated over time."),
        shown: always,
        write: resource_seconds,
    },
    QueueFamily {
        about: described(
            Counter,
            "starved_seconds_total",
            "seconds",
            "Time that it was owed the start of a waiting task.",
        ),
        shown: always,
        write: starved_seconds,
    },
    QueueFamily {
        about: described(Counter, "limited_seconds_total", "seconds", "Time that its limit kept a task waiting."),
        shown: always,
        write: |out| out.once_fed(out.verdicts().has_been_limited, Number::seconds(out.times().limited)),
    },
    QueueFamily {
        about: described(
            Counter,
            "underused_seconds_total",
            "seconds",
            "Time that a task waited with nothing in its way.",
        ),
        shown: for_tops,
        write: |out| out.sample([], Number::seconds(out.times().underused)),
    },
    QueueFamily {
        about: described(Gauge, "dominant_share_ratio", "ratio", "Largest held part of any of the totals."),
        shown: always,
        write: dominant_share_ratio,
    },
    QueueFamily {
        about: described(
            Gauge,
            "limit_usage_ratio",
            "ratio",
            "Held resources over the guarantee, maximum or fair share.",
        ),
        shown: always,
        write: limit_usage_ratios,
    },
    QueueFamily {
        about: described(Gauge, "waiting_tasks", "", "Tasks that wait for each cause."),
        shown: with_ledger,
        write: |out| causes(out, |tasks| Number::Exact(tasks.amount())),
    },
    QueueFamily {
        about: described(Counter, "waiting_seconds_total", "seconds", "Waiting tasks, integrated over time."),
        shown: with_ledger,
        write: waiting_seconds,
    },
    QueueFamily {
        about: described(Gauge, "obstacle_tasks", "", "Waiting tasks, by what stands in their way."),
        shown: with_ledger,
        write: |out| obstacles(out, |tasks| Number::Exact(tasks.amount())),
    },
    QueueFamily {
        about: described(
            Counter,
            "obstacle_seconds_total",
            "seconds",
            "Tasks with each obstacle, integrated over time.",
        ),
        shown: with_ledger,
        write: obstacle_seconds,
    },
    QueueFamily {
        about: described(Gauge, "shortfall", "", "How much more it would hold if each promise were kept."),
        shown: always,
        write: shortfalls,
    },
    QueueFamily {
        about: described(Gauge, "starved_wait_seconds", "seconds", "Longest wait of a task that starves it."),
        shown: with_ledger,
        write: starved_wait,
    },
    QueueFamily {
        about: described(Gauge, "borrowed", "", "Held resources that no guarantee covers."),
        shown: |_, level| level == Level::Queue,
        write: borrowed,
    },
    QueueFamily {
        about: described(Counter, "abandoned_total", "", "Tasks that ended in the course of a wait."),
        shown: with_ledger,
        write: |out| out.count_once_fed(out.values.ledger().abandoned),
    },
    QueueFamily {
        about: described(Histogram, "app_wait_seconds", "seconds", "Time that applications waited before they ran."),
        shown: by_option,
        write: |out| out.histogram_once_fed(&out.values.ledger().app_waits),
    },
    QueueFamily {
        about: described(Histogram, "run_seconds", "seconds", "Time from an allocation to its release."),
        shown: by_option,
        write: |out| out.histogram_once_fed(&out.values.ledger().runs),
    },
    QueueFamily {
        about: described(Counter, "preempted_total", "", "Tasks that were preempted."),
        shown: with_ledger,
        write: |out| out.once_fed(out.values.ledger().has_held, Number::Count(out.values.ledger().preempted)),
    },
    QueueFamily {
        about: described(Counter, "lost_resource_seconds_total", "seconds", "Work that was lost to preemption."),
        shown: with_ledger,
        write: lost_work,
    },
    QueueFamily {
        about: described(Gauge, "nodes", "", "Nodes in each state."),
        // The cluster's are part of the built-in family, to which the host can write too.
        shown: |_, level| level == Level::Partition,
        write: nodes,
    },
    QueueFamily {
        about: described(
            Gauge,
            "node_resource",
            "",
            "Capacity and free amount of the active nodes, the most free on one, and unusable capacity.",
        ),
        shown: for_tops,
        write: node_resources,
    },
    QueueFamily {
        about: described(Gauge, "shape_fits", "", "How many of each shape would fit on the active nodes."),
        shown: for_tops,
        write: shape_fits,
    },
];

pub fn level_of(shown: &ShownQueue) -> Level {
    match shown.parent {
        None => Level::Cluster,
        Some(_) if shown.queue.is_top() => Level::Partition,
        Some(_) => Level::Queue,
    }
}

pub fn write(page: &mut Page) {
    let snapshot = page.snapshot;
    let levels = [Level::Cluster, Level::Partition, Level::Queue]
        .map(|level| (level, snapshot.queues.iter().filter(|shown| level_of(shown) == level).collect::<Vec<_>>()));
    for family in &FAMILIES {
        for (level, queues) in &levels {
            if !queues.is_empty() && (family.shown)(snapshot, *level) && page.begin_modelled(*level, family.about) {
                for (index, queue) in queues.iter().enumerate() {
                    fetch_ahead(&queues[index..]);
                    if family.about.header.kind != Gauge {
                        page.counting_since(queue.queue.counting_since);
                    }
                    (family.write)(&mut Writer { snapshot, queue, values: queue.values(), sink: page.sink });
                }
            }
        }
    }
}

/// A family's text pushes the queues out of the processor's cache, and a queue's label is three pointers away.
#[inline(always)]
fn fetch_ahead(queues: &[&ShownQueue]) {
    if let [_, _, near, _, middle, _, far, ..] = queues {
        prefetch(&far.queue.label);
        prefetch(&far.queue.own.held);
        prefetch(&*middle.queue.label);
        middle.queue.own.held.iter().take(1).for_each(|(_, held)| prefetch(held));
        near.queue.label.padded.blocks().iter().take(2).for_each(prefetch);
    }
}

/// Writes one queue's part of one family.
struct Writer<'a> {
    snapshot: &'a Snapshot,
    queue: &'a ShownQueue,
    values: &'a Values,
    sink: &'a mut dyn Sink,
}

impl<'a> Writer<'a> {
    #[inline(always)]
    fn sample<const N: usize>(&mut self, labels: [&Label; N], value: Number) {
        // The queue's own labels go just before the others, in an array that is never moved.
        let (queue, mut start) = (&self.queue.queue, 2);
        let mut all = [&*queue.label; 4];
        all[2..2 + N].copy_from_slice(&labels);
        start -= usize::from(!queue.is_top());
        if let Some(partition) = &queue.partition {
            start -= 1;
            all[start] = partition;
        }
        self.sink.sample(&all[start..2 + N], value);
    }

    /// A top shows a series from the start, so that `rate()` sees its first rise. Queues are too many for that.
    fn once_fed(&mut self, is_fed: bool, value: Number) {
        if is_fed || self.queue.queue.is_top() {
            self.sample([], value);
        }
    }

    fn count_once_fed(&mut self, count: u64) {
        self.once_fed(count > 0, Number::Count(count));
    }

    fn histogram(&mut self, distribution: &Distribution) {
        self.sink.distribution(
            &self.queue.queue.labels().collect::<Labels>(),
            distribution,
            &self.snapshot.model.layout,
        );
    }

    fn histogram_once_fed(&mut self, distribution: &Distribution) {
        if !distribution.slots.is_empty() || self.queue.queue.is_top() {
            self.histogram(distribution);
        }
    }

    fn verdicts(&self) -> &'a Verdicts {
        self.snapshot.model.verdicts.of(&self.queue.queue)
    }

    fn times(&self) -> Times {
        self.verdicts().times(self.snapshot.model.now)
    }
}

fn resources(out: &mut Writer) {
    let names = &out.snapshot.names;
    for (index, entry) in out.values.sets.entries().iter().enumerate() {
        let amount = out.values.sets.shown_at(index);
        out.sample([&names.known(entry.state()).label, names.resource(entry.resource())], amount.number());
    }
}

fn current(out: &mut Writer, kind: StateKind) {
    for state in out.snapshot.names.states(kind).iter().filter(|state| state.phase != Phase::Ended) {
        out.sample([&state.label], Number::Level(out.values.count(state.id).current()));
    }
}

fn entered(out: &mut Writer, kind: StateKind) {
    for state in out.snapshot.names.states(kind) {
        out.sample([&state.label], Number::Count(out.values.count(state.id).entered));
    }
}

/// Until the registry has had a task, a queue shows only the failures, so that `increase()` sees the first.
fn tasks_entered(out: &mut Writer) {
    if with_tasks(out.snapshot, level_of(out.queue)) {
        return entered(out, StateKind::Task);
    }
    for state in
        out.snapshot.names.states(StateKind::Task).iter().filter(|state| ["failed", "lost"].contains(&state.name()))
    {
        out.sample([&state.label], Number::Count(0));
    }
}

fn resource_seconds(out: &mut Writer) {
    for (resource, held) in out.values.held.iter() {
        let seconds = held.integral(out.snapshot.model.now).unit_seconds();
        out.sample([out.snapshot.names.resource(resource)], Number::Float(seconds));
    }
}

fn starved_seconds(out: &mut Writer) {
    let nanos = out.times().starved;
    if nanos > 0 || out.values.sets.is_given(StateId::GUARANTEED) {
        out.sample([], Number::seconds(nanos));
    }
}

fn dominant_share_ratio(out: &mut Writer) {
    if let Some(share) = dominant_share(out.values, out.snapshot.queues[out.queue.top].values()) {
        out.sample([], Number::Float(share));
    }
}

fn limit_usage_ratios(out: &mut Writer) {
    static LIMITS: Lazy<[(StateId, Label); 3]> = Lazy::new(|| {
        [(StateId::GUARANTEED, "guaranteed"), (StateId::MAX, "max"), (StateId::FAIR_SHARE, "fair_share")]
            .map(|(limit, name)| (limit, Label::new("limit", name)))
    });
    for (limit, label) in LIMITS.iter() {
        for (resource, usage) in limit_usage(out.values, *limit) {
            out.sample([label, out.snapshot.names.resource(resource)], Number::Float(usage));
        }
    }
}

fn causes(out: &mut Writer, number: impl Fn(&Integrated) -> Number) {
    let (names, fed) = (&out.snapshot.names, &out.values.ledger().causes);
    if out.queue.queue.is_top() {
        for cause in names.causes() {
            out.sample([&cause.label], number(&fed.get(cause.id).copied().unwrap_or_default()));
        }
    } else {
        fed.iter().for_each(|(cause, tasks)| out.sample([&names.cause(cause).label], number(tasks)));
    }
}

fn waiting_seconds(out: &mut Writer) {
    let now = out.snapshot.model.now;
    causes(out, |tasks| Number::Float(tasks.integral(now).unit_seconds()));
}

/// A queue that has held a task shows each type that it has held, so that `increase()` sees the first loss.
fn obstacles(out: &mut Writer, number: impl Fn(&Integrated) -> Number) {
    static LABELS: Lazy<[Label; 7]> =
        Lazy::new(|| Obstacle::ALL.map(|obstacle| Label::new("obstacle", obstacle.name())));
    let (fed, from_the_start) = (&out.values.ledger().obstacles, out.queue.queue.is_top().then(Integrated::default));
    for (obstacle, label) in Obstacle::ALL.into_iter().zip(&*LABELS) {
        if let Some(tasks) = fed.get(obstacle).or(from_the_start.as_ref()) {
            out.sample([label], number(tasks));
        }
    }
}

fn obstacle_seconds(out: &mut Writer) {
    let now = out.snapshot.model.now;
    obstacles(out, |tasks| Number::Float(tasks.integral(now).unit_seconds()));
}

fn shortfalls(out: &mut Writer) {
    static PROMISES: Lazy<[(Figure, Label); 2]> = Lazy::new(|| {
        [(Figure::GuaranteedShortfall, "guaranteed"), (Figure::FairShareShortfall, "fair_share")]
            .map(|(figure, promise)| (figure, Label::new("promise", promise)))
    });
    for (figure, promise) in PROMISES.iter() {
        for (resource, amount) in out.verdicts().figures.of(*figure) {
            out.sample([promise, out.snapshot.names.resource(resource)], Number::Float(amount));
        }
    }
}

fn starved_wait(out: &mut Writer) {
    let verdicts = out.verdicts();
    if verdicts.has_had_starved_wait {
        let wait = verdicts.starved_since.map_or(0, |since| elapsed(since, out.snapshot.now));
        out.sample([], Number::seconds(wait));
    }
}

fn borrowed(out: &mut Writer) {
    for (resource, amount) in out.verdicts().figures.of(Figure::Borrowed) {
        out.sample([out.snapshot.names.resource(resource)], Number::Float(amount));
    }
}

fn lost_work(out: &mut Writer) {
    let (names, values) = (&out.snapshot.names, out.values);
    let mut types: SmallVec<[ResourceId; 16]> = SmallVec::new();
    if out.queue.queue.is_top() {
        types.extend(names.resources().map(|(resource, _)| resource));
    } else if values.ledger().has_held {
        types.extend(values.held.iter().map(|(resource, _)| resource));
        types.extend(values.sets.of(StateId::REVOCABLE_ALLOCATED).iter().map(|entry| entry.resource()));
        types.extend(values.ledger().lost.iter().map(|(resource, _)| resource));
        types.sort_unstable();
        types.dedup();
    }
    for resource in types {
        let lost = values.ledger().lost.get(resource).map_or(0.0, |lost| lost.unit_seconds());
        out.sample([names.resource(resource)], Number::Float(lost));
    }
}

fn nodes(out: &mut Writer) {
    for (state, &count) in out.queue.nodes().into_iter().flat_map(|nodes| nodes.states.iter()) {
        out.sample([&out.snapshot.names.node_states[usize::from(state)]], Number::Count(count));
    }
}

fn node_resources(out: &mut Writer) {
    let states = ["capacity", "free", "largest_free", "unusable"].map(|state| Label::new("state", state));
    for (resource, amounts) in out.queue.nodes().into_iter().flat_map(|nodes| nodes.resources.iter()) {
        for (state, amount) in
            states.iter().zip([amounts.capacity, amounts.free, amounts.largest_free, amounts.unusable])
        {
            out.sample([state, out.snapshot.names.resource(resource)], Number::Exact(amount));
        }
    }
}

fn shape_fits(out: &mut Writer) {
    for (index, shape) in (0..).zip(&out.snapshot.names.shapes) {
        let fits = out.queue.nodes().and_then(|nodes| nodes.fits.get(index)).copied().unwrap_or(0);
        out.sample([&shape.label], Number::Float(fits as f64));
    }
}

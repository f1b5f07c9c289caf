//! What each of YARN's attributes shows of the model.

use super::capacity::Capacity;
use super::columns::{Column, MEMORY, PerType, Source, VCORES};
use super::users::Rows;
use crate::base::number::{BILLION, Fixed, Number};
use crate::instruments::Kind::{self, Counter, Gauge};
use crate::instruments::{BuiltIn, Distributions, Reading};
use crate::model::{Phase, PhaseValues, ResourceId, State, StateCount, StateKind, Values};
use crate::snapshot::{ShownQueue, Snapshot};
use smallvec::SmallVec;
use std::borrow::Cow;

const HEARTBEATS: &str = "node_heartbeat_interval";

#[derive(Clone)]
pub struct Attribute<'a> {
    pub name: Cow<'a, str>,
    pub help: &'a str,
    pub kind: Kind,
    /// `int`, `long` or `double`.
    pub java_type: &'static str,
    pub value: Number,
}

/// What one bean sums up: either queues or a user's rows.
#[derive(Default)]
pub struct Subject<'a> {
    /// The first one has the settings.
    pub queues: SmallVec<[&'a ShownQueue; 1]>,
    /// The same path in the other partitions. Hadoop counts their applications and preemptions too.
    pub elsewhere: Vec<&'a ShownQueue>,
    pub rows: Rows<'a>,
}

impl<'a> Subject<'a> {
    pub fn of(queue: &'a ShownQueue) -> Subject<'a> {
        Subject { queues: [queue].into(), ..Subject::default() }
    }

    /// Nothing for a gauge of the model while the host's reports are stale.
    pub fn read(&self, snapshot: &Snapshot, &Column(name, java_type, source): &Column) -> Option<Attribute<'static>> {
        let (kind, help, value) = self.figure(snapshot, source);
        let is_latency = matches!(source, Source::Mean(_) | Source::HeartbeatCount | Source::HeartbeatPercentile(_));
        let is_shown = snapshot.model.stale.is_none() || kind == Counter || is_latency;
        is_shown.then(|| Attribute { name: name.into(), help, kind, java_type, value })
    }

    /// Hadoop has these as gauges, whatever they count.
    pub fn read_custom(
        &self,
        snapshot: &Snapshot,
        (prefix, figure): (&str, PerType),
        resource: ResourceId,
    ) -> Attribute<'static> {
        let (_, help, value) = self.per_type(snapshot, figure, Some(resource));
        let name = [prefix, snapshot.names.resource(resource).value()].concat().into();
        Attribute { name, help, kind: Gauge, java_type: "long", value }
    }

    /// Each type but memory and vcores that the subject has had.
    pub fn custom_types(&self, snapshot: &Snapshot) -> Vec<ResourceId> {
        let in_sets = self.values().flat_map(|values| values.sets.entries()).map(|entry| entry.resource());
        let on_nodes = self.queues.iter().filter_map(|queue| queue.nodes()).flat_map(|nodes| nodes.resources.iter());
        let phases = self.rows.iter().flat_map(|row| [&row.waiting, &row.holding]);
        let in_rows = phases.flat_map(|phase| phase.resources.iter());
        let mut types: Vec<_> = in_sets.chain(on_nodes.map(|(id, _)| id)).chain(in_rows.map(|(id, _)| id)).collect();
        types.sort_unstable();
        types.dedup();
        types.retain(|&resource| ![MEMORY, VCORES].contains(&snapshot.names.resource(resource).value()));
        types
    }

    fn values(&self) -> impl Iterator<Item = &'a Values> {
        self.queues.iter().map(|queue| queue.values())
    }

    fn values_in_all_partitions(&self) -> impl Iterator<Item = &'a Values> {
        self.values().chain(self.elsewhere.iter().map(|queue| queue.values()))
    }

    fn phase(&self, phase: Phase) -> impl Iterator<Item = &'a PhaseValues> {
        self.rows.iter().map(move |row| if phase == Phase::Waiting { &row.waiting } else { &row.holding })
    }

    fn counts(
        &self,
        snapshot: &Snapshot,
        kind: StateKind,
        wanted: fn(&State) -> bool,
    ) -> impl Iterator<Item = StateCount> {
        let partitions = if kind == StateKind::App { usize::MAX } else { self.queues.len() };
        self.values_in_all_partitions().take(partitions).flat_map(move |values| {
            snapshot.names.states(kind).iter().filter(move |state| wanted(state)).map(|state| values.count(state.id))
        })
    }

    fn figure(&self, snapshot: &Snapshot, source: Source) -> (Kind, &'static str, Number) {
        const IN_STATE: &str = "Applications or containers in one state.";
        match source {
            Source::Operations(operation) => (
                Counter,
                "Times that the operation was recorded.",
                Number::Count(latencies(snapshot, operation).map_or(0, |seen| seen.total.count())),
            ),
            Source::Mean(operation) => (
                Gauge,
                "Mean nanoseconds of the operation in the last window.",
                Number::Float(latencies(snapshot, operation).map_or(0.0, |seen| seen.last_window.mean())),
            ),
            Source::HeartbeatCount => (
                Gauge,
                "Heartbeat intervals recorded in the last window.",
                Number::Count(latencies(snapshot, HEARTBEATS).map_or(0, |seen| seen.last_window.count())),
            ),
            Source::HeartbeatPercentile(percentile) => (
                Gauge,
                "Milliseconds between a node's heartbeats in the last window.",
                Number::Level(heartbeat_milliseconds(snapshot, percentile).round() as i64),
            ),
            Source::Nodes(state) => {
                let nodes = snapshot.built_in(BuiltIn::Nodes).get(&[state]).map(|nodes| nodes.number().to_f64());
                (Gauge, "NodeManagers in one state.", Number::Level(nodes.unwrap_or(0.0).round() as i64))
            }
            Source::Amount(figure, name) => {
                let resource = snapshot.names.resources().find(|(_, label)| label.value() == name);
                self.per_type(snapshot, figure, resource.map(|(id, _)| id))
            }
            Source::Fraction(part, whole) => {
                let fraction = self.queues.first().map(|queue| Capacity { snapshot, queue }.fraction(part, whole));
                (Gauge, "A share, where 1 is the whole.", Number::Float(fraction.unwrap_or(0.0)))
            }
            Source::Current(kind, wanted) => {
                (Gauge, IN_STATE, level(self.counts(snapshot, kind, wanted).map(StateCount::current)))
            }
            Source::PendingContainers => {
                let in_queues = self.counts(snapshot, StateKind::Task, |state| state.phase == Phase::Waiting);
                let in_rows = self.phase(Phase::Waiting).map(|phase| phase.tasks);
                (Gauge, IN_STATE, level(in_queues.map(StateCount::current).chain(in_rows)))
            }
            Source::Containers => {
                let in_rows = self.phase(Phase::Holding).map(|phase| phase.tasks);
                (Gauge, "Containers that hold resources.", level(self.values().map(Values::containers).chain(in_rows)))
            }
            Source::Entered(wanted) => (
                Counter,
                "Times that an application entered one state.",
                count(self.counts(snapshot, StateKind::App, wanted).map(|count| count.entered)),
            ),
            Source::Allocations => (
                Counter,
                "Times that a container was allocated.",
                count(self.values().map(|values| values.allocations)),
            ),
            Source::Releases => {
                (Counter, "Times that a container was released.", count(self.values().map(|values| values.releases)))
            }
            Source::Preempted => (
                Counter,
                "Containers that were preempted.",
                count(self.values_in_all_partitions().map(|values| values.ledger().preempted)),
            ),
        }
    }

    /// 0 for a type that was never registered.
    fn per_type(
        &self,
        snapshot: &Snapshot,
        figure: PerType,
        resource: Option<ResourceId>,
    ) -> (Kind, &'static str, Number) {
        match figure {
            PerType::Set(set) => (
                Gauge,
                "Amount of a resource in one of the queue's sets.",
                rounded(resource.and_then(|resource| self.in_set(snapshot, set, resource))),
            ),
            PerType::Lost => {
                let lost = self.values_in_all_partitions().filter_map(|values| values.ledger().lost.get(resource?));
                let seconds = count(lost.map(|lost| lost.unit_seconds() as u64));
                (Counter, "Resource-seconds that preempted containers had used.", seconds)
            }
            PerType::Capability => {
                let cluster = Capacity { snapshot, queue: snapshot.cluster() };
                (Gauge, "Amount of a resource in the cluster.", rounded(resource.and_then(|id| cluster.capability(id))))
            }
        }
    }

    fn in_set(&self, snapshot: &Snapshot, set: &str, resource: ResourceId) -> Option<Fixed> {
        let state = snapshot.names.find_state(StateKind::Set, set).ok()?;
        if state.phase == Phase::Setting {
            let queue = self.queues.first()?;
            let amount = queue.values().sets.amount(state.id, resource);
            return if amount == Fixed::UNLIMITED {
                Capacity { snapshot, queue }.total(resource)
            } else {
                Some(amount)
            };
        }
        let phase = if set == "pending" { Phase::Waiting } else { Phase::Holding };
        let in_rows = self.phase(phase).filter_map(|phase| phase.resources.get(resource).copied());
        self.values().map(|values| values.sets.amount(state.id, resource)).chain(in_rows).reduce(|sum, more| sum + more)
    }
}

fn level(parts: impl Iterator<Item = i64>) -> Number {
    Number::Level(parts.fold(0, i64::wrapping_add))
}

fn count(parts: impl Iterator<Item = u64>) -> Number {
    Number::Count(parts.fold(0, u64::saturating_add))
}

/// YARN's amounts are whole.
fn rounded(amount: Option<Fixed>) -> Number {
    let billionths = amount.map_or(0, Fixed::billionths);
    let whole = billionths.saturating_add(i128::from(BILLION / 2)).div_euclid(BILLION.into());
    Number::Level(whole.clamp(i64::MIN.into(), i64::MAX.into()) as i64)
}

fn latencies<'a>(snapshot: &'a Snapshot, operation: &str) -> Option<&'a Distributions> {
    snapshot.built_in(BuiltIn::Latency).get(&[operation]).and_then(Reading::distributions)
}

fn heartbeat_milliseconds(snapshot: &Snapshot, percentile: u8) -> f64 {
    let layout = snapshot.built_in(BuiltIn::Latency).family.layout.as_deref();
    let heartbeats = latencies(snapshot, HEARTBEATS).zip(layout);
    heartbeats.map_or(0.0, |(seen, layout)| seen.last_window.quantile(layout, f64::from(percentile) / 100.0) / 1e6)
}

/// A series of a host's family. A histogram has the two attributes of a `MutableRate`.
pub fn of_reading<'a>(name: &str, help: &'a str, reading: &Reading) -> Vec<Attribute<'a>> {
    let attribute = |suffix, kind, java_type, value| Attribute {
        name: [name, suffix].concat().into(),
        help,
        kind,
        java_type,
        value,
    };
    match reading {
        Reading::Counter(_) => {
            let java_type = if matches!(reading.number(), Number::Float(_)) { "double" } else { "long" };
            vec![attribute("", Counter, java_type, reading.number())]
        }
        Reading::Gauge(_) => vec![attribute("", Gauge, "double", reading.number())],
        Reading::Histogram(seen) => vec![
            attribute("NumOps", Counter, "long", reading.number()),
            attribute("AvgTime", Gauge, "double", Number::Float(seen.last_window.mean())),
        ],
    }
}

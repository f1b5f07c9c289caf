//! YARN's attributes, and what each shows of the model.

use crate::base::number::{BILLION, Number};
use crate::instruments::Kind::{self, Counter, Gauge};
use crate::instruments::{BuiltIn, Distributions, Reading};
use crate::model::{Phase, ResourceId, State, StateKind, Values};
use crate::snapshot::Snapshot;
use std::borrow::Cow;

/// The resource set of a queue's headroom.
pub const AVAILABLE: &str = "available";
/// The task state of a container for which a node is held back.
pub const RESERVED: &str = "reserved";

const MEMORY: &str = "memory-mb";
const VCORES: &str = "vcores";
const HEARTBEATS: &str = "node_heartbeat_interval";

#[derive(Clone)]
pub struct Attribute<'a> {
    pub name: Cow<'a, str>,
    pub help: &'a str,
    pub kind: Kind,
    /// `int`, `long` or `double`, as Hadoop has it.
    pub java_type: &'static str,
    pub value: Number,
}

#[derive(Clone, Copy)]
enum Source {
    /// An operation's recordings since the start.
    Operations(&'static str),
    /// Their mean in the last window, in nanoseconds.
    Mean(&'static str),
    HeartbeatCount,
    HeartbeatPercentile(u8),
    Nodes(&'static str),
    /// A resource set and a type.
    Amount(&'static str, &'static str),
    /// How many are in these states.
    Current(StateKind, fn(&State) -> bool),
    /// How often these application states were entered.
    Entered(fn(&State) -> bool),
    Containers,
    Allocations,
    Releases,
}

use Source::*;

/// An attribute that every bean of a sort has: its name, its Java type and its source.
pub struct Column(pub &'static str, &'static str, Source);

pub static SCHEDULER: [Column; 14] = [
    Column("AllocateNumOps", "long", Operations("allocate")),
    Column("AllocateAvgTime", "double", Mean("allocate")),
    Column("CommitFailureNumOps", "long", Operations("commit_failure")),
    Column("CommitFailureAvgTime", "double", Mean("commit_failure")),
    Column("CommitSuccessNumOps", "long", Operations("commit_success")),
    Column("CommitSuccessAvgTime", "double", Mean("commit_success")),
    Column("NodeUpdateNumOps", "long", Operations("node_update")),
    Column("NodeUpdateAvgTime", "double", Mean("node_update")),
    Column("SchedulerNodeHBIntervalNumOps", "long", HeartbeatCount),
    Column("SchedulerNodeHBInterval50thPercentileTime", "long", HeartbeatPercentile(50)),
    Column("SchedulerNodeHBInterval75thPercentileTime", "long", HeartbeatPercentile(75)),
    Column("SchedulerNodeHBInterval90thPercentileTime", "long", HeartbeatPercentile(90)),
    Column("SchedulerNodeHBInterval95thPercentileTime", "long", HeartbeatPercentile(95)),
    Column("SchedulerNodeHBInterval99thPercentileTime", "long", HeartbeatPercentile(99)),
];

pub static CLUSTER: [Column; 7] = [
    Column("NumActiveNMs", "int", Nodes("active")),
    Column("NumDecommissionedNMs", "int", Nodes("decommissioned")),
    Column("NumDecommissioningNMs", "int", Nodes("decommissioning")),
    Column("NumLostNMs", "int", Nodes("lost")),
    Column("NumRebootedNMs", "int", Nodes("rebooted")),
    Column("NumShutdownNMs", "int", Nodes("shutdown")),
    Column("NumUnhealthyNMs", "int", Nodes("unhealthy")),
];

pub static QUEUE: [Column; 23] = [
    Column("AppsSubmitted", "int", Entered(|state| state.name() == "pending")),
    Column("AppsRunning", "int", Current(StateKind::App, |state| state.phase == Phase::Holding)),
    Column("AppsPending", "int", Current(StateKind::App, |state| state.phase == Phase::Waiting)),
    Column("AppsCompleted", "int", Entered(is_completion)),
    Column("AppsKilled", "int", Entered(|state| state.name() == "killed")),
    Column("AppsFailed", "int", Entered(|state| state.name() == "failed")),
    Column("AllocatedMB", "long", Amount("allocated", MEMORY)),
    Column("AllocatedVCores", "int", Amount("allocated", VCORES)),
    Column("AllocatedContainers", "int", Containers),
    Column("PendingMB", "long", Amount("pending", MEMORY)),
    Column("PendingVCores", "int", Amount("pending", VCORES)),
    Column("PendingContainers", "int", Current(StateKind::Task, |state| state.phase == Phase::Waiting)),
    Column("ReservedMB", "long", Amount("reserved", MEMORY)),
    Column("ReservedVCores", "int", Amount("reserved", VCORES)),
    Column("ReservedContainers", "int", Current(StateKind::Task, |state| state.name() == RESERVED)),
    Column("AvailableMB", "long", Amount(AVAILABLE, MEMORY)),
    Column("AvailableVCores", "int", Amount(AVAILABLE, VCORES)),
    Column("GuaranteedMB", "long", Amount("guaranteed", MEMORY)),
    Column("GuaranteedVCores", "int", Amount("guaranteed", VCORES)),
    Column("MaxCapacityMB", "long", Amount("max", MEMORY)),
    Column("MaxCapacityVCores", "int", Amount("max", VCORES)),
    Column("AggregateContainersAllocated", "long", Allocations),
    Column("AggregateContainersReleased", "long", Releases),
];

/// The resource sets, with what comes before a custom type's name.
const CUSTOM_RESOURCES: [(&str, &str); 6] = [
    ("allocated", "AllocatedResource."),
    ("pending", "PendingResource."),
    ("reserved", "ReservedResource."),
    (AVAILABLE, "AvailableResource."),
    ("guaranteed", "GuaranteedCapacity."),
    ("max", "MaxCapacity."),
];

const AMOUNT_HELP: &str = "Amount of a resource in one of the queue's sets.";

/// YARN calls any other ending a completion, and never counts an application that it turned away.
fn is_completion(state: &State) -> bool {
    state.phase == Phase::Ended && !["killed", "failed", "rejected"].contains(&state.name())
}

/// Rounded, since YARN's amounts are whole.
fn amount(snapshot: &Snapshot, values: &Values, set: &str, resource: Option<ResourceId>) -> Number {
    let state = snapshot.names.find_state(StateKind::Set, set).ok();
    let billionths = state.zip(resource).map_or(0, |(state, id)| values.sets.amount(state.id, id).billionths());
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

impl Column {
    pub fn read(&self, snapshot: &Snapshot, values: &Values) -> Attribute<'static> {
        let counts = |kind, wanted: fn(&State) -> bool| {
            snapshot.names.states(kind).iter().filter(move |state| wanted(state)).map(|state| values.count(state.id))
        };
        let (kind, help, value) = match self.2 {
            Operations(operation) => (
                Counter,
                "Times that the operation was recorded.",
                Number::Count(latencies(snapshot, operation).map_or(0, |seen| seen.total.count())),
            ),
            Mean(operation) => (
                Gauge,
                "Mean nanoseconds of the operation in the last window.",
                Number::Float(latencies(snapshot, operation).map_or(0.0, |seen| seen.last_window.mean())),
            ),
            HeartbeatCount => (
                Gauge,
                "Heartbeat intervals recorded in the last window.",
                Number::Count(latencies(snapshot, HEARTBEATS).map_or(0, |seen| seen.last_window.count())),
            ),
            HeartbeatPercentile(percentile) => (
                Gauge,
                "Milliseconds between a node's heartbeats in the last window.",
                Number::Level(heartbeat_milliseconds(snapshot, percentile).round() as i64),
            ),
            Nodes(state) => {
                let nodes = snapshot.built_in(BuiltIn::Nodes).get(&[state]).map(|nodes| nodes.number().to_f64());
                (Gauge, "NodeManagers in one state.", Number::Level(nodes.unwrap_or(0.0).round() as i64))
            }
            Amount(set, name) => {
                let resource = snapshot.names.resources().find(|(_, label)| label.value() == name);
                (Gauge, AMOUNT_HELP, amount(snapshot, values, set, resource.map(|(id, _)| id)))
            }
            Current(kind, wanted) => (
                Gauge,
                "Applications or containers in one state.",
                Number::Level(counts(kind, wanted).fold(0, |sum, count| sum.wrapping_add(count.current()))),
            ),
            Entered(wanted) => (
                Counter,
                "Times that an application entered one state.",
                Number::Count(counts(StateKind::App, wanted).fold(0, |sum, count| sum.saturating_add(count.entered))),
            ),
            Containers => (Gauge, "Containers that hold resources.", Number::Level(values.containers())),
            Allocations => (Counter, "Times that a container was allocated.", Number::Count(values.allocations)),
            Releases => (Counter, "Times that a container was released.", Number::Count(values.releases)),
        };
        Attribute { name: self.0.into(), help, kind, java_type: self.1, value }
    }
}

/// For each type but memory and vcores that any of the queue's sets has had.
pub fn custom_resources(snapshot: &Snapshot, values: &Values) -> Vec<Attribute<'static>> {
    let name = |resource| snapshot.names.resource(resource).value();
    let resources = values.sets.entries().iter().map(|entry| entry.resource());
    let mut custom: Vec<_> = resources.filter(|&resource| ![MEMORY, VCORES].contains(&name(resource))).collect();
    custom.sort_unstable();
    custom.dedup();
    let attribute = |(set, prefix): (&str, &str), resource| Attribute {
        name: [prefix, name(resource)].concat().into(),
        help: AMOUNT_HELP,
        kind: Gauge,
        java_type: "long",
        value: amount(snapshot, values, set, Some(resource)),
    };
    custom.into_iter().flat_map(|resource| CUSTOM_RESOURCES.map(|set| attribute(set, resource))).collect()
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
        Reading::Counter(_) => vec![attribute("", Counter, "long", reading.number())],
        Reading::Gauge(_) => vec![attribute("", Gauge, "double", reading.number())],
        Reading::Histogram(seen) => vec![
            attribute("NumOps", Counter, "long", reading.number()),
            attribute("AvgTime", Gauge, "double", Number::Float(seen.last_window.mean())),
        ],
    }
}

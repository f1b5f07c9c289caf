//! The attributes that every bean of a sort has.

use super::capacity::Quantity::{self, Guaranteed, Max, ParentGuaranteed, ParentMax, Total, Used};
use crate::model::{Phase, State, StateKind};

/// The resource set of a queue's headroom.
pub const AVAILABLE: &str = "available";
/// The task state of a container for which a node is held back.
pub const RESERVED: &str = "reserved";

pub const MEMORY: &str = "memory-mb";
pub const VCORES: &str = "vcores";

/// A figure that every resource type has.
#[derive(Clone, Copy)]
pub enum PerType {
    /// The amount in a resource set.
    Set(&'static str),
    /// The resource-seconds that preemption has cost.
    Lost,
    Capability,
}

#[derive(Clone, Copy)]
pub enum Source {
    /// An operation's recordings since the start.
    Operations(&'static str),
    /// Their mean in the last window, in nanoseconds.
    Mean(&'static str),
    HeartbeatCount,
    HeartbeatPercentile(u8),
    Nodes(&'static str),
    Amount(PerType, &'static str),
    Fraction(Quantity, Quantity),
    /// How many are in these states.
    Current(StateKind, fn(&State) -> bool),
    /// How often these application states were entered.
    Entered(fn(&State) -> bool),
    Containers,
    PendingContainers,
    Allocations,
    Releases,
    Preempted,
}

use PerType::*;
use Source::*;

/// An attribute's name, its Java type and its source.
pub struct Column(pub &'static str, pub &'static str, pub Source);

/// What a sort of bean has.
pub struct Sort {
    /// In groups that sorts share.
    pub columns: &'static [&'static [Column]],
    /// What comes before the name of each type but memory and vcores.
    pub custom_types: &'static [&'static [(&'static str, PerType)]],
}

impl Sort {
    pub fn columns(&self) -> impl Iterator<Item = &'static Column> + use<> {
        self.columns.iter().copied().flatten()
    }

    pub fn has(&self, column: &Column) -> bool {
        self.columns.iter().any(|group| group.as_ptr_range().contains(&std::ptr::from_ref(column)))
    }
}

pub static RM_INFO: Sort = Sort { columns: &[], custom_types: &[] };
pub static SCHEDULER: Sort = Sort { columns: &[&LATENCIES], custom_types: &[] };
pub static CLUSTER: Sort = Sort { columns: &[&NODES], custom_types: &[&[("Capability.", Capability)]] };
pub static QUEUE: Sort = Sort {
    columns: &[&APPLICATIONS, &USAGE, &HEADROOM, &SETTINGS, &GRANTS, &PREEMPTION],
    custom_types: &[&CUSTOM_USAGE, &CUSTOM_HEADROOM, &CUSTOM_OF_QUEUE],
};
pub static PARTITION: Sort =
    Sort { columns: &[&USAGE, &HEADROOM, &GRANTS], custom_types: &[&CUSTOM_USAGE, &CUSTOM_HEADROOM] };
pub static USER: Sort = Sort { columns: &[&USAGE], custom_types: &[&CUSTOM_USAGE] };

static LATENCIES: [Column; 14] = [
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

static NODES: [Column; 9] = [
    Column("NumActiveNMs", "int", Nodes("active")),
    Column("NumDecommissionedNMs", "int", Nodes("decommissioned")),
    Column("NumDecommissioningNMs", "int", Nodes("decommissioning")),
    Column("NumLostNMs", "int", Nodes("lost")),
    Column("NumRebootedNMs", "int", Nodes("rebooted")),
    Column("NumShutdownNMs", "int", Nodes("shutdown")),
    Column("NumUnhealthyNMs", "int", Nodes("unhealthy")),
    Column("CapabilityMB", "long", Amount(Capability, MEMORY)),
    Column("CapabilityVirtualCores", "long", Amount(Capability, VCORES)),
];

static APPLICATIONS: [Column; 6] = [
    Column("AppsSubmitted", "int", Entered(|state| state.name() == "pending")),
    Column("AppsRunning", "int", Current(StateKind::App, |state| state.phase == Phase::Holding)),
    Column("AppsPending", "int", Current(StateKind::App, |state| state.phase == Phase::Waiting)),
    Column("AppsCompleted", "int", Entered(is_completion)),
    Column("AppsKilled", "int", Entered(|state| state.name() == "killed")),
    Column("AppsFailed", "int", Entered(|state| state.name() == "failed")),
];

static USAGE: [Column; 6] = [
    Column("AllocatedMB", "long", Amount(Set("allocated"), MEMORY)),
    Column("AllocatedVCores", "int", Amount(Set("allocated"), VCORES)),
    Column("AllocatedContainers", "int", Containers),
    Column("PendingMB", "long", Amount(Set("pending"), MEMORY)),
    Column("PendingVCores", "int", Amount(Set("pending"), VCORES)),
    Column("PendingContainers", "int", PendingContainers),
];

static HEADROOM: [Column; 5] = [
    Column("ReservedMB", "long", Amount(Set("reserved"), MEMORY)),
    Column("ReservedVCores", "int", Amount(Set("reserved"), VCORES)),
    Column("ReservedContainers", "int", Current(StateKind::Task, |state| state.name() == RESERVED)),
    Column("AvailableMB", "long", Amount(Set(AVAILABLE), MEMORY)),
    Column("AvailableVCores", "int", Amount(Set(AVAILABLE), VCORES)),
];

static SETTINGS: [Column; 10] = [
    Column("GuaranteedMB", "long", Amount(Set("guaranteed"), MEMORY)),
    Column("GuaranteedVCores", "int", Amount(Set("guaranteed"), VCORES)),
    Column("MaxCapacityMB", "long", Amount(Set("max"), MEMORY)),
    Column("MaxCapacityVCores", "int", Amount(Set("max"), VCORES)),
    Column("UsedCapacity", "double", Fraction(Used, Guaranteed)),
    Column("AbsoluteUsedCapacity", "double", Fraction(Used, Total)),
    Column("GuaranteedCapacity", "double", Fraction(Guaranteed, ParentGuaranteed)),
    Column("GuaranteedAbsoluteCapacity", "double", Fraction(Guaranteed, Total)),
    Column("MaxCapacity", "double", Fraction(Max, ParentMax)),
    Column("MaxAbsoluteCapacity", "double", Fraction(Max, Total)),
];

static GRANTS: [Column; 2] = [
    Column("AggregateContainersAllocated", "long", Allocations),
    Column("AggregateContainersReleased", "long", Releases),
];

static PREEMPTION: [Column; 3] = [
    Column("AggregateContainersPreempted", "long", Preempted),
    Column("AggregateMemoryMBSecondsPreempted", "long", Amount(Lost, MEMORY)),
    Column("AggregateVcoreSecondsPreempted", "long", Amount(Lost, VCORES)),
];

static CUSTOM_USAGE: [(&str, PerType); 2] =
    [("AllocatedResource.", Set("allocated")), ("PendingResource.", Set("pending"))];
static CUSTOM_HEADROOM: [(&str, PerType); 2] =
    [("ReservedResource.", Set("reserved")), ("AvailableResource.", Set(AVAILABLE))];
static CUSTOM_OF_QUEUE: [(&str, PerType); 3] =
    [("GuaranteedCapacity.", Set("guaranteed")), ("MaxCapacity.", Set("max")), ("AggregatePreemptedSeconds.", Lost)];

impl Source {
    /// Release 1.0 lacked these, so a host may have given their names to attributes of its own.
    pub fn yields_to_host(self) -> bool {
        matches!(self, Amount(Lost | Capability, _) | Fraction(..) | Preempted)
    }
}

/// YARN calls any other ending a completion, and never counts an application that it turned away.
fn is_completion(state: &State) -> bool {
    state.phase == Phase::Ended && !["killed", "failed", "rejected"].contains(&state.name())
}

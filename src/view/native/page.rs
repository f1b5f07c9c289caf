//! The families of one native page, and the rule that a name yields to the host's, so that no release's new
//! family can stop a host from starting.

use crate::base::clock::Time;
use crate::instruments::Kind;
use crate::snapshot::Snapshot;
use crate::view::sample::{Header, Sink};

/// A family that the library itself fills.
#[derive(Clone, Copy)]
pub struct Described<'a> {
    /// Its name lacks the namespace.
    pub header: Header<'a>,
}

pub const fn described<'a>(kind: Kind, name: &'a str, unit: &'a str, help: &'a str) -> Described<'a> {
    Described { header: Header { name, help, unit, kind } }
}

/// Whose series a family has. Each has its own twin of a name.
#[derive(Clone, Copy, PartialEq)]
pub enum Level {
    Cluster,
    Partition,
    Queue,
}

impl Level {
    pub fn prefix(self) -> &'static str {
        match self {
            Level::Cluster => "",
            Level::Partition => "partition_",
            Level::Queue => "queue_",
        }
    }
}

pub struct Page<'a> {
    pub snapshot: &'a Snapshot,
    pub sink: &'a mut dyn Sink,
    /// The families that were left out because the host has their name.
    pub collisions: u64,
}

impl Page<'_> {
    pub fn is_claimed(&self, level: Level, header: Header) -> bool {
        let names = header.kind.claimed_names(&[level.prefix(), header.name].concat());
        names.iter().any(|name| self.snapshot.host_claims(name))
    }

    /// Begins a family, and says whether its samples should follow.
    pub fn begin(&mut self, level: Level, family: Described) -> bool {
        // A host's family of queues has a twin for the partitions too.
        let is_twins = level == Level::Partition && self.is_claimed(Level::Queue, family.header);
        if is_twins || self.is_claimed(level, family.header) {
            self.collisions += 1;
            return false;
        }
        self.begin_as(level, family.header)
    }

    /// As `begin`, for a family of the model. Its gauges would mislead while the host's reports are stale.
    pub fn begin_modelled(&mut self, level: Level, family: Described) -> bool {
        (family.header.kind != Kind::Gauge || self.snapshot.model.stale.is_none()) && self.begin(level, family)
    }

    /// As `begin`, for a name that nothing else can have.
    pub fn begin_as(&mut self, level: Level, header: Header) -> bool {
        let name = [&self.snapshot.options.namespace, "_", level.prefix(), header.name].concat();
        let is_wanted = self.sink.wants(&name);
        if is_wanted {
            self.sink.family(Header { name: &name, ..header });
        }
        is_wanted
    }

    /// The counters that follow were last 0 at this time of the registry's clock.
    pub fn counting_since(&mut self, time: Time) {
        self.sink.start_time(self.snapshot.since_1970(time));
    }
}

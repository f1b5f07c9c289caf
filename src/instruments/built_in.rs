//! The families that every registry has. They are declared as a host's are.

use super::family::{Declaration, Family, Kind};

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum BuiltIn {
    Messages,
    Latency,
    Nodes,
    Frameworks,
    Leader,
}

impl Family {
    pub fn is_built_in(&self) -> bool {
        self.id < BuiltIn::ALL.len()
    }
}

impl BuiltIn {
    /// In the order of declaration, which makes each one's number its family's id.
    pub const ALL: [BuiltIn; 5] =
        [BuiltIn::Messages, BuiltIn::Latency, BuiltIn::Nodes, BuiltIn::Frameworks, BuiltIn::Leader];

    pub fn declaration(self) -> Declaration {
        let (kind, name, help, labels): (_, _, _, &[_]) = match self {
            BuiltIn::Messages => (Kind::Counter, "messages_total", "Messages that the scheduler handled.", &["type"]),
            BuiltIn::Latency => (Kind::Histogram, "latency_seconds", "Time that an operation took.", &["operation"]),
            BuiltIn::Nodes => (Kind::Gauge, "nodes", "Nodes in each state.", &["state"]),
            BuiltIn::Frameworks => (Kind::Gauge, "frameworks", "Frameworks in each state.", &["state"]),
            BuiltIn::Leader => (Kind::Gauge, "leader", "1 if this scheduler is the leader, 0 if it stands by.", &[]),
        };
        let timed = self == BuiltIn::Latency;
        Declaration { timed, striped: kind != Kind::Gauge, ..Declaration::new(kind, name, help, labels) }
    }
}

//! Resource types, causes and dimensions. Each belongs to the registry that gave it.

use super::{Registry, Result};
use crate::model::ResourceId;

/// A resource type, such as `cpu`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Resource(pub(crate) ResourceId);

/// What more can be said of a resource type. A unit or a scale replaces both.
#[derive(Clone, Copy, Debug, Default)]
pub struct ResourceOptions<'a> {
    /// No demand has this type, so no verdict looks at it. It must be said before the type has an amount.
    pub ignored: bool,
    /// What the status page calls its amounts, such as `cores`. It shows `bytes` as KiB, MiB and so on.
    pub unit: &'a str,
    /// The units in one of the host's amounts, such as 0.001 for millicores: 1. Series are never scaled.
    pub scale: Option<f64>,
}

/// Why a task waits, in the host's words.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Cause(pub(crate) u32);

impl Cause {
    /// Eligible: the host has not said.
    pub const UNKNOWN: Cause = Cause(1);
    /// Eligible: there is not enough free.
    pub const CAPACITY: Cause = Cause(2);
    /// Eligible: enough is free, but not on a node that suits it.
    pub const PLACEMENT: Cause = Cause(3);
    /// Eligible: other work comes first.
    pub const PRIORITY: Cause = Cause(4);
    /// Eligible: it waits for the rest of its gang.
    pub const GANG: Cause = Cause(5);
    /// Limited: its queue is at a limit.
    pub const QUEUE_LIMIT: Cause = Cause(6);
    /// Limited: its user is at a limit.
    pub const USER_LIMIT: Cause = Cause(7);
}

/// What a cause means to the verdicts.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum CauseKind {
    /// The scheduler may start the task.
    Eligible,
    /// Policy bars the task, so it starves no queue.
    Limited,
}

/// Something by which each queue's tasks are shown, such as `user`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Dimension(pub(crate) usize);

/// How a dimension is kept.
#[derive(Clone, Copy, Debug, Default)]
pub struct DimensionOptions {
    /// A row is a queue and a value. Beyond so many, tasks go to their queue's `(other)`: 10,000.
    pub rows: Option<u64>,
    /// Keep a histogram of waits for each row.
    pub waits: bool,
}

impl Registry {
    /// Gives a resource type, registering it if it is new.
    pub fn register_resource(&self, name: &str) -> Result<Resource> {
        self.call(|core| core.model()?.register_resource(name).map(Resource))
    }

    /// As [`register_resource`](Self::register_resource), and says more about the type.
    pub fn declare_resource(&self, name: &str, options: ResourceOptions) -> Result<Resource> {
        let ResourceOptions { ignored, unit, scale } = options;
        self.call(|core| core.model()?.declare_resource(name, ignored, unit, scale.unwrap_or(0.0)).map(Resource))
    }

    /// Declares a cause, or gives the one that already has this name and kind. There are at most 64 in all.
    pub fn declare_cause(&self, name: &str, kind: CauseKind) -> Result<Cause> {
        self.call(|core| Ok(Cause(core.model()?.declare_cause(name, kind == CauseKind::Limited)?.0.into())))
    }

    /// Finds a cause by name: a built-in one, such as `queue_limit`, or the host's.
    pub fn find_cause(&self, name: &str) -> Result<Cause> {
        self.call(|core| Ok(Cause(core.model()?.names().find_cause(name)?.id.0.into())))
    }

    /// Declares a dimension, or gives the one that was declared the very same way. Its name becomes a label.
    /// There can be four.
    pub fn declare_dimension(&self, name: &str, options: DimensionOptions) -> Result<Dimension> {
        self.call(|core| core.model()?.declare_dimension(name, options.rows.unwrap_or(0), options.waits).map(Dimension))
    }

    /// Finds a dimension by name.
    pub fn find_dimension(&self, name: &str) -> Result<Dimension> {
        self.call(|core| core.model()?.names().find_dimension(name).map(Dimension))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_causes_are_the_models() {
        let registry = Registry::new().unwrap();
        let names = ["unknown", "capacity", "placement", "priority", "gang", "queue_limit", "user_limit"];
        let eligible = [Cause::UNKNOWN, Cause::CAPACITY, Cause::PLACEMENT, Cause::PRIORITY, Cause::GANG];
        let constants = [&eligible[..], &[Cause::QUEUE_LIMIT, Cause::USER_LIMIT]].concat();
        assert_eq!(constants, names.map(|name| registry.find_cause(name).unwrap()));
    }
}

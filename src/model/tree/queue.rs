//! One queue, as a value that a snapshot shares until the next write copies it.

use crate::base::clock::Time;
use crate::base::label::Label;
use crate::model::collections::Footprint;
use crate::model::key::QueueKey;
use crate::model::moment::Moment;
use crate::model::names::Names;
use crate::model::nodes::NodeTotals;
use crate::model::values::Values;
use std::sync::Arc;

#[derive(Clone, Debug)]
pub struct Queue {
    pub key: QueueKey,
    /// Only the cluster has none.
    pub parent: Option<QueueKey>,
    /// The slot of the cluster or of its partition's top, which may be itself.
    pub top: u32,
    /// `queue="<path>"`. A top's path is empty.
    pub label: Arc<Label>,
    /// `partition="<name>"`, in a partition and at its top.
    pub partition: Option<Arc<Label>>,
    /// When its counters were last 0.
    pub counting_since: Time,
    pub own: Values,
    /// What removed descendants had counted.
    pub inherited: Option<Box<Values>>,
    /// A top's nodes, with those that are also in it.
    pub nodes: Option<Box<NodeTotals>>,
}

impl Footprint for Queue {
    fn bytes(&self) -> usize {
        // What the heap adds to its half dozen allocations.
        const OVERHEAD: usize = 96;
        let fixed = size_of::<Queue>() - size_of::<Values>() + OVERHEAD;
        let of_nodes = self.nodes.as_deref().map_or(0, NodeTotals::bytes);
        fixed + of_nodes + self.own.bytes() + self.inherited.as_deref().map_or(0, Values::bytes)
    }
}

impl Queue {
    /// A top, unless the caller gives it another one.
    pub(super) fn new(key: QueueKey, parent: Option<QueueKey>, path: &str, now: Time) -> Queue {
        Queue {
            key,
            parent,
            top: key.slot,
            label: Arc::new(Label::new("queue", path)),
            partition: None,
            counting_since: now,
            own: Values::default(),
            inherited: None,
            nodes: None,
        }
    }

    pub fn path(&self) -> &str {
        self.label.value()
    }

    /// Empty outside the partitions.
    pub fn partition_name(&self) -> &str {
        self.partition.as_deref().map_or("", Label::value)
    }

    /// Whether it is the cluster or a partition's top.
    pub fn is_top(&self) -> bool {
        self.top == self.key.slot
    }

    /// The labels that name it on a page: none for the cluster.
    pub fn labels(&self) -> impl Iterator<Item = &Label> {
        self.partition.as_deref().into_iter().chain((!self.is_top()).then_some(&*self.label))
    }

    /// The queue's own values with what it inherited: the start of its subtree's sum.
    pub fn with_inherited(&self, names: &Names, now: Moment) -> Values {
        let mut sum = self.own.clone();
        if let Some(inherited) = &self.inherited {
            sum.absorb(inherited, names, now);
        }
        sum
    }

    /// Adds the queue's own values, and what it inherited, to an ancestor's sum.
    pub fn add_to(&self, sum: &mut Values, names: &Names, now: Moment) {
        [&self.own].into_iter().chain(self.inherited.as_deref()).for_each(|values| sum.absorb(values, names, now));
    }
}

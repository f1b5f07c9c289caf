//! Nodes by id, and shapes.

use super::queue::fill;
use super::{IntoAmounts, Queue, Registry, Resource, Result, guard};
use crate::model::{Amounts, NodeReport};

/// A node's report. It replaces all that was known of the node.
///
/// ```
/// use schedmetrics::{Node, Registry};
///
/// let registry = Registry::new()?;
/// let cpu = registry.register_resource("cpu")?;
/// registry.cluster().report_node(Node::new("n1").capacity(&[(cpu, 64.0)]).free(&[(cpu, 8.0)]))?;
/// assert_eq!(registry.read_sample("sched_nodes", &[("state", "active")])?, 1.0);
/// # Ok::<(), schedmetrics::Error>(())
/// ```
#[derive(Clone, Copy, Debug)]
#[must_use]
pub struct Node<'a> {
    id: &'a [u8],
    state: &'a str,
    capacity: &'a [(Resource, f64)],
    free: &'a [(Resource, f64)],
    also: &'a [&'a str],
}

impl<'a> Node<'a> {
    /// An active node. The id is any bytes but none, and no series names it.
    pub fn new(id: &'a (impl AsRef<[u8]> + ?Sized)) -> Self {
        Node { id: id.as_ref(), state: "", capacity: &[], free: &[], also: &[] }
    }

    /// Its state, in the host's words. Only an `active` node offers anything, and one that is `off` is idle on purpose.
    pub fn state(self, state: &'a str) -> Self {
        Node { state, ..self }
    }

    /// The names of other partitions that it is in. It counts in each, and once in the cluster.
    pub fn also(self, also: &'a [&'a str]) -> Self {
        Node { also, ..self }
    }

    /// What it has. A negative amount counts as 0.
    pub fn capacity(self, capacity: &'a [(Resource, f64)]) -> Self {
        Node { capacity, ..self }
    }

    /// What is free of that. A negative amount counts as 0.
    pub fn free(self, free: &'a [(Resource, f64)]) -> Self {
        Node { free, ..self }
    }
}

impl Queue {
    /// Reports a node of this top: a partition's, or the cluster. Another top moves it.
    pub fn report_node(&self, node: Node) -> Result<()> {
        self.submit_node(node, node.capacity.iter().copied(), node.free.iter().copied())
    }

    /// With amounts from elsewhere.
    pub(crate) fn submit_node(&self, node: Node, capacity: impl IntoAmounts, free: impl IntoAmounts) -> Result<()> {
        guard::update(&self.core, || {
            let Node { id, state, also, .. } = node;
            let mut report = NodeReport { id, state, also, ..NodeReport::default() };
            fill(&mut report.capacity, &self.core, capacity)?;
            fill(&mut report.free, &self.core, free)?;
            self.core.model()?.report_node(self.key, &report)
        })
    }
}

impl Registry {
    /// Removes a node. An unknown id is no error.
    pub fn remove_node(&self, id: impl AsRef<[u8]>) -> Result<()> {
        self.update(|core| core.model().map(|mut model| model.remove_node(id.as_ref())))
    }

    /// Declares a named ask, of amounts above 0, for the page to show how many of it would fit on the nodes.
    /// There are at most 16. Declaring the very same one again is no error.
    pub fn declare_shape(&self, name: &str, amounts: impl IntoAmounts) -> Result<()> {
        self.update(|core| {
            let mut ask = Amounts::default();
            fill(&mut ask, core, amounts)?;
            core.declare_shape(name, &ask)
        })
    }
}

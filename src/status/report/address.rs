//! How the page names a queue, and links to it.

use super::Source;
use crate::model::Queue;
use serde::Serialize;

/// An empty path is the cluster, or the partition's top.
#[derive(Serialize)]
pub struct Address {
    partition: Option<String>,
    path: String,
}

impl Address {
    pub fn of(queue: &Queue) -> Address {
        let partition = queue.partition.as_ref().map(|label| label.value().to_owned());
        Address { partition, path: queue.path().to_owned() }
    }
}

#[derive(Serialize)]
pub struct NamedAddress {
    #[serde(flatten)]
    address: Address,
    /// The last segment of the path.
    name: String,
}

impl NamedAddress {
    pub fn new(source: &Source, index: usize) -> NamedAddress {
        let surveyed = &source.survey.queues[index];
        let path = surveyed.queue.path();
        let parent = surveyed.parent.map_or("", |parent| source.survey.queues[parent].queue.path());
        let start = if parent.is_empty() { 0 } else { parent.len() + source.registry.options.separator.len() };
        NamedAddress { address: Address::of(surveyed.queue), name: path[start..].to_owned() }
    }
}

//! What a snapshot is to hold. What is left out is not read.

use crate::instruments::{Family, Owner};
use std::time::Duration;

/// How much of each histogram a snapshot keeps. Each level includes those before it.
#[derive(Clone, Copy, Debug, PartialEq, PartialOrd)]
pub enum Detail {
    /// Exact in the family's classic buckets, and no finer.
    ClassicBuckets,
    Quantiles,
    LastWindow,
}

#[derive(Clone, Debug)]
pub struct Selection {
    pub detail: Detail,
    /// Whole names on the native page, of families or of their samples. Empty selects every name.
    /// The model is always captured, so naming only its families reads no instrument.
    pub names: Vec<String>,
    /// The most segments in the path of a queue that is shown. Deeper queues still count in the sums.
    pub depth: Option<usize>,
    /// In place of the registry's option.
    pub pull_timeout: Option<Duration>,
}

impl Selection {
    pub const ALL: Selection =
        Selection { detail: Detail::LastWindow, names: Vec::new(), depth: None, pull_timeout: None };

    pub(super) fn includes(&self, namespace: &str, family: &Family) -> bool {
        let is_named = |asked: &str| {
            let in_partitions = asked.strip_prefix("partition_").filter(|_| family.declared.owner != Owner::Registry);
            in_partitions.into_iter().chain([asked]).any(|name| family.claims(name))
        };
        let mut asked = self.names.iter().filter_map(|name| name.strip_prefix(namespace)?.strip_prefix('_'));
        self.names.is_empty() || asked.any(is_named)
    }
}

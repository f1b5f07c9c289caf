//! What a snapshot is to hold. What is left out is neither read nor pulled.

use crate::instruments::{Family, Kind};
use std::time::Duration;

/// Which families of instruments a snapshot reads.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Families {
    None,
    BuiltIn,
    All,
}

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
    pub families: Families,
    pub detail: Detail,
    /// Whole names on the native page, of families or of their samples. Empty selects every name.
    pub names: Vec<String>,
    /// The most segments in the path of a queue that is shown. Deeper queues still count in the sums.
    pub depth: Option<usize>,
    /// False leaves each queue with its own values, whatever the registry's option.
    pub roll_up: bool,
    /// In place of the registry's option.
    pub pull_timeout: Option<Duration>,
}

impl Selection {
    pub const ALL: Selection = Selection {
        families: Families::All,
        detail: Detail::LastWindow,
        names: Vec::new(),
        depth: None,
        roll_up: true,
        pull_timeout: None,
    };

    /// The model and the built-in families.
    pub fn built_in() -> Selection {
        Selection { families: Families::BuiltIn, ..Selection::ALL }
    }

    /// Whether `names` asks for a family of the native page. `name` lacks the namespace.
    pub fn asks_for(&self, namespace: &str, kind: Kind, name: &str) -> bool {
        self.asks_for_any(namespace, |asked| kind.claims(name, asked))
    }

    fn asks_for_any(&self, namespace: &str, claims: impl Fn(&str) -> bool) -> bool {
        let mut asked = self.names.iter().filter_map(|name| name.strip_prefix(namespace)?.strip_prefix('_'));
        self.names.is_empty() || asked.any(claims)
    }

    pub(super) fn includes(&self, namespace: &str, family: &Family) -> bool {
        let is_in_group = match self.families {
            Families::None => false,
            Families::BuiltIn => family.is_built_in(),
            Families::All => true,
        };
        is_in_group && self.asks_for_any(namespace, |asked| family.claims(asked))
    }
}

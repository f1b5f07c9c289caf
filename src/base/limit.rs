//! The things that have a limit, and their defaults.

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Limit {
    Queues,
    Depth,
    PathBytes,
    ResourceTypes,
    Tasks,
    Apps,
    Statuses,
    Series,
    SeriesBytes,
    PullGauges,
    Families,
    TextBytes,
    PageBytes,
    Nodes,
    PreemptionPairs,
    ModelBytes,
}

impl Limit {
    pub const ALL: [Limit; 16] = [
        Limit::Queues,
        Limit::Depth,
        Limit::PathBytes,
        Limit::ResourceTypes,
        Limit::Tasks,
        Limit::Apps,
        Limit::Statuses,
        Limit::Series,
        Limit::SeriesBytes,
        Limit::PullGauges,
        Limit::Families,
        Limit::TextBytes,
        Limit::PageBytes,
        Limit::Nodes,
        Limit::PreemptionPairs,
        Limit::ModelBytes,
    ];

    /// The name, the default, and the most that the indexes behind the limit can address.
    pub(super) fn facts(self) -> (&'static str, u64, u64) {
        const SLOTS: u64 = 1 << 31;
        match self {
            Limit::Queues => ("queues", 100_000, SLOTS),
            Limit::Depth => ("depth", 32, SLOTS),
            Limit::PathBytes => ("path_bytes", 1024, SLOTS),
            Limit::ResourceTypes => ("resource_types", 1024, (1 << 24) - 1),
            Limit::Tasks => ("tasks", 10_000_000, SLOTS),
            Limit::Apps => ("apps", 10_000_000, SLOTS),
            Limit::Statuses => ("statuses", 100_000, SLOTS),
            Limit::Series => ("series", 1_000_000, SLOTS),
            Limit::SeriesBytes => ("series_bytes", 2 << 30, u64::MAX),
            Limit::PullGauges => ("pull_gauges", 10_000, SLOTS),
            Limit::Families => ("families", 10_000, SLOTS),
            Limit::TextBytes => ("text_bytes", 4096, SLOTS),
            Limit::PageBytes => ("page_bytes", 256 << 20, u64::MAX),
            Limit::Nodes => ("nodes", 1_000_000, SLOTS),
            Limit::PreemptionPairs => ("preemption_pairs", 10_000, SLOTS / 2),
            Limit::ModelBytes => ("model_bytes", 2 << 30, u64::MAX),
        }
    }

    pub fn name(self) -> &'static str {
        self.facts().0
    }
}

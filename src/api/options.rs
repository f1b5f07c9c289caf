//! The options of a registry.

use super::guard::without_panic;
use super::{Level, View};
use crate::base::error::{Result, ensure};
use crate::base::label::Label;
use crate::base::limit::Limit;
use crate::base::limits::Limits;
use crate::base::log;
use crate::base::options::{self, HistoryOptions, MAX_LABELS, MAX_WAIT_BUCKETS};
use std::sync::Arc;
use std::time::Duration;

/// How a registry is set up. Each method replaces a default.
///
/// ```
/// use schedmetrics::{Options, Registry};
///
/// let options = Options::new().namespace("batch").constant_label("site", "north").max_queues(500);
/// let page = Registry::with_options(options)?.render("/metrics")?;
/// assert!(page.contains(r#"batch_library_limit{limit="queues",site="north"} 500"#));
/// # Ok::<(), schedmetrics::Error>(())
/// ```
#[derive(Clone, Default)]
#[must_use]
pub struct Options<'a> {
    /// All but what is borrowed below, which is copied only once it is known to be within its limit.
    settled: options::Options,
    namespace: Option<&'a str>,
    separator: Option<&'a str>,
    constant_labels: Vec<(&'a str, &'a str)>,
    wait_buckets: Vec<u64>,
    windows: bool,
    window_length: Option<Duration>,
    pub(super) log: Option<log::Callback>,
}

macro_rules! limits {
    ($($(#[$doc:meta])+ $method:ident: $limit:ident,)+) => {
        impl Options<'_> {$(
            $(#[$doc])+
            pub fn $method(mut self, most: u64) -> Self {
                self.settled.limits.set(Limit::$limit, most);
                self
            }
        )+}
    };
}

limits! {
    /// Bytes of all that the model holds: 2 GiB, or half of the process's cap on memory if that is less.
    max_model_bytes: ModelBytes,
    /// Bytes of the instruments' series: 2 GiB, or less under a cap.
    max_series_bytes: SeriesBytes,
    /// Bytes that all pages being made or sent may hold together: 256 MiB, or less under a cap.
    max_page_bytes: PageBytes,
    /// Queues, ancestors included: 100,000.
    max_queues: Queues,
    /// Segments in a path: 32.
    max_depth: Depth,
    /// Bytes in a path: 1,024.
    max_path_bytes: PathBytes,
    /// Resource types: 1,024.
    max_resource_types: ResourceTypes,
    /// Live tasks: 10 million.
    max_tasks: Tasks,
    /// Live applications: 10 million.
    max_apps: Apps,
    /// Nodes that are reported by id: 1 million.
    max_nodes: Nodes,
    /// Combinations of a task status's state, source and reason: 100,000.
    max_statuses: Statuses,
    /// Pairs of a queue and who preempted it, beyond which the preemptor is `(other)`: 10,000.
    max_preemption_pairs: PreemptionPairs,
    /// Series of instruments: 1 million.
    max_series: Series,
    /// Pull gauges: 10,000.
    max_pull_gauges: PullGauges,
    /// Families of instruments, the built-in ones included: 10,000.
    max_families: Families,
    /// Bytes in an id, a name, a label value or a help text: 4,096.
    max_text_bytes: TextBytes,
}

impl<'a> Options<'a> {
    /// The defaults.
    pub fn new() -> Self {
        Options::default()
    }

    /// What starts every name on the native page: `sched`.
    pub fn namespace(self, namespace: &'a str) -> Self {
        Options { namespace: Some(namespace), ..self }
    }

    /// What stands between the segments of a queue's path: `.`.
    pub fn separator(self, separator: &'a str) -> Self {
        Options { separator: Some(separator), ..self }
    }

    /// Adds a label to every Prometheus sample. There can be 32.
    pub fn constant_label(mut self, name: &'a str, value: &'a str) -> Self {
        self.constant_labels.push((name, value));
        self
    }

    /// A system whose names and pages the registry offers beside its own: none.
    pub fn view(mut self, view: View) -> Self {
        self.settled.view = view;
        self
    }

    /// Whether the view has the families that its system has itself dropped: it does.
    pub fn legacy_names(mut self, shown: bool) -> Self {
        self.settled.legacy_names = shown;
        self
    }

    /// Whether a queue shows the sum of its subtree, and not only its own values: it does.
    pub fn roll_up(mut self, sums: bool) -> Self {
        self.settled.roll_up = sums;
        self
    }

    /// Whether each queue shows its histograms of runs and of applications' waits: only the cluster does.
    pub fn queue_histograms(mut self, shown: bool) -> Self {
        self.settled.queue_histograms = shown;
        self
    }

    /// Whether the status page may show and look up the ids, names and notes of tasks: it may not. A host that
    /// serves the pages itself must then guard them itself.
    pub fn show_task_ids(mut self, shown: bool) -> Self {
        self.settled.show_task_ids = shown;
        self
    }

    /// Makes time stand still, so long after 1970, but for [`Registry::set_time`](super::Registry::set_time).
    pub fn manual_clock(mut self, start: Duration) -> Self {
        self.settled.manual_clock = Some(crate::base::clock::nanos(start));
        self
    }

    /// Samples the history from the start, as [`Registry::start_history`](super::Registry::start_history) does.
    pub fn history(mut self, period: Duration, capacity: usize) -> Self {
        self.settled.history = Some(HistoryOptions { period, capacity });
        self
    }

    /// Whether to keep windows of every histogram: only with the YARN view, which needs them.
    pub fn windows(self, kept: bool) -> Self {
        Options { windows: kept, ..self }
    }

    /// The length of a window: 10 seconds.
    pub fn window_length(self, length: Duration) -> Self {
        Options { window_length: Some(length), ..self }
    }

    /// How long a page waits for pull gauges: a second.
    pub fn pull_timeout(mut self, timeout: Duration) -> Self {
        self.settled.pull_timeout = timeout;
        self
    }

    /// The classic bounds of the histograms of waits and runs: at most 256, rising.
    pub fn wait_buckets(self, bounds: impl IntoIterator<Item = Duration>) -> Self {
        // One more than the most is enough for the options to be refused.
        Options {
            wait_buckets: bounds.into_iter().take(MAX_WAIT_BUCKETS + 1).map(super::instruments::nanos).collect(),
            ..self
        }
    }

    /// Where the library's few log lines go: nowhere. It may run on several threads at once.
    pub fn log(self, log: impl Fn(Level, &str) + Send + Sync + 'static) -> Self {
        Options { log: Some(Arc::new(move |level, line| _ = without_panic(|| log(level, line)))), ..self }
    }

    pub(super) fn settle(self) -> Result<options::Options> {
        let mut options = self.settled;
        for (given, option, what) in [
            (self.namespace, &mut options.namespace, "bytes in the namespace"),
            (self.separator, &mut options.separator, "bytes in the separator"),
        ] {
            if let Some(text) = given.filter(|text| !text.is_empty()) {
                options.limits.admit_text(text, what)?;
                text.clone_into(option);
            }
        }
        options.constant_labels = copy_labels(&self.constant_labels, &options.limits)?;
        options.window = options.view.window(self.windows, self.window_length);
        if !self.wait_buckets.is_empty() {
            options.wait_buckets = self.wait_buckets;
        }
        Ok(options)
    }
}

/// A family's labels, the constant ones, and those of a partition and a queue.
pub(crate) const MOST_SAMPLE_LABELS: usize = 2 * MAX_LABELS + 2;

pub(super) fn copy_labels(labels: &[(&str, &str)], limits: &Limits) -> Result<Vec<Label>> {
    ensure!(labels.len() <= MOST_SAMPLE_LABELS, InvalidArgument, "more labels than a sample has");
    let copy = |&(name, value): &(&str, &str)| {
        limits.admit(Limit::TextBytes, name.len().max(value.len()), "bytes in a label")?;
        Ok(Label::new(name, value))
    };
    labels.iter().map(copy).collect()
}

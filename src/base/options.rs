//! What a host chooses when it makes a registry.

use crate::base::clock::Time;
use crate::base::error::{Result, ensure, quoted};
use crate::base::label::{Label, is_label_name, is_plain_name};
use crate::base::layout::MAX_VALUE;
use crate::base::limits::Limits;
use crate::base::number::BILLION;
use std::time::Duration;

pub const MAX_LABELS: usize = 32;
pub const MAX_WAIT_BUCKETS: usize = 256;

const HOUR: u64 = 3600;
const DAY: u64 = 24 * HOUR;
/// No bound is over five times the one before, so a quantile from classic buckets is within a factor of 3.
const WAIT_BUCKET_MILLIS: [u64; 3] = [10, 50, 250];
const WAIT_BUCKET_SECONDS: [u64; 14] =
    [1, 5, 15, 60, 300, 900, HOUR, 4 * HOUR, 12 * HOUR, DAY, 3 * DAY, 7 * DAY, 30 * DAY, 90 * DAY];

/// A system whose names and pages a registry offers beside its own.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum View {
    /// Only the library's own names.
    Native,
    /// Apache YuniKorn: `/ws/v1/metrics` and `/ws/v1/history/`.
    YuniKorn,
    /// The Apache Mesos master: `/metrics/snapshot`.
    Mesos,
    /// The Hadoop YARN ResourceManager: `/jmx`.
    Yarn,
}

impl View {
    /// The length of a window, if windows are on. YARN's averages are those of a window, so its view turns them on.
    pub(crate) fn window(self, asked_for: bool, length: Option<Duration>) -> Option<Duration> {
        (asked_for || self == View::Yarn).then(|| length.unwrap_or(DEFAULT_WINDOW))
    }
}

#[derive(Clone, Copy, Debug)]
pub struct HistoryOptions {
    pub period: Duration,
    pub capacity: usize,
}

impl Default for HistoryOptions {
    fn default() -> Self {
        HistoryOptions { period: Duration::from_secs(60), capacity: 1440 }
    }
}

pub const DEFAULT_WINDOW: Duration = Duration::from_secs(10);

#[derive(Clone, Debug)]
pub struct Options {
    pub namespace: String,
    pub constant_labels: Vec<Label>,
    pub view: View,
    pub legacy_names: bool,
    pub roll_up: bool,
    pub separator: String,
    pub limits: Limits,
    /// The time at which a manual clock starts.
    pub manual_clock: Option<Time>,
    pub history: Option<HistoryOptions>,
    pub window: Option<Duration>,
    pub pull_timeout: Duration,
    /// The classic bounds of the ledger's histograms, in nanoseconds.
    pub wait_buckets: Vec<u64>,
    /// Queues show the lengths of runs and of applications' waits, and not only their top.
    pub queue_histograms: bool,
    /// The status page may show the ids of tasks.
    pub show_task_ids: bool,
}

impl Default for Options {
    fn default() -> Self {
        Options {
            namespace: "sched".to_owned(),
            constant_labels: Vec::new(),
            view: View::Native,
            legacy_names: true,
            roll_up: true,
            separator: ".".to_owned(),
            limits: Limits::default(),
            manual_clock: None,
            history: None,
            window: None,
            pull_timeout: Duration::from_secs(1),
            wait_buckets: [
                &WAIT_BUCKET_MILLIS.map(|millis| millis * BILLION / 1000)[..],
                &WAIT_BUCKET_SECONDS.map(|seconds| seconds * BILLION),
            ]
            .concat(),
            queue_histograms: false,
            show_task_ids: false,
        }
    }
}

impl Options {
    pub fn check(&self) -> Result<()> {
        let namespace = &self.namespace;
        ensure!(is_plain_name(namespace), InvalidArgument, "the namespace {} is not a legal name", quoted(namespace));
        ensure!(self.constant_labels.len() <= MAX_LABELS, InvalidArgument, "more than {MAX_LABELS} constant labels");
        for (index, label) in self.constant_labels.iter().enumerate() {
            let name = label.name();
            ensure!(is_label_name(name), InvalidArgument, "{} is not a legal label name", quoted(name));
            let repeated = self.constant_labels[..index].iter().any(|earlier| earlier.name() == name);
            ensure!(!repeated, InvalidArgument, "the constant label {} is given twice", quoted(name));
        }
        let bounds = &self.wait_buckets;
        ensure!(bounds.len() <= MAX_WAIT_BUCKETS, InvalidArgument, "more than {MAX_WAIT_BUCKETS} wait buckets");
        ensure!(bounds.is_sorted_by(|below, above| below < above), InvalidArgument, "the wait buckets do not rise");
        ensure!(bounds.iter().all(|&bound| bound <= MAX_VALUE), InvalidNumber, "a wait bucket is beyond 2^63");
        Ok(())
    }

    pub fn has_constant_label(&self, name: &str) -> bool {
        self.constant_labels.iter().any(|label| label.name() == name)
    }

    /// Refuses label names that a constant label already has, since a sample cannot hold one twice.
    pub fn check_free_labels(&self, names: &[impl AsRef<str>]) -> Result<()> {
        for name in names.iter().map(AsRef::as_ref) {
            let taken = self.has_constant_label(name);
            ensure!(!taken, Conflict, "{} is both a constant label and a label of a family", quoted(name));
        }
        Ok(())
    }
}

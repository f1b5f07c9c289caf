//! The options of a registry.

use super::arguments::{Versioned, array, check_flags, duration};
use super::context::{Context, schedm_release_fn};
use super::text::{schedm_label_t, schedm_str_t};
use crate::api::{Level, Options, View};
use crate::base::error::{ErrorKind, Result, ensure};
use crate::base::options::HistoryOptions;
use std::ffi::c_void;
use std::time::Duration;

/// A system whose names and pages a registry offers beside its own.
pub type schedm_view_t = u32;
/// Only the library's own names.
pub const SCHEDM_VIEW_NATIVE: schedm_view_t = 0;
/// Apache YuniKorn: `/ws/v1/metrics`, `/ws/v1/history/apps` and `/ws/v1/history/containers`.
pub const SCHEDM_VIEW_YUNIKORN: schedm_view_t = 1;
/// The Apache Mesos master: `/metrics/snapshot`.
pub const SCHEDM_VIEW_MESOS: schedm_view_t = 2;
/// The Hadoop YARN ResourceManager: `/jmx`.
pub const SCHEDM_VIEW_YARN: schedm_view_t = 3;

/// Option flag: each queue, and the cluster, shows only its own values.
pub const SCHEDM_NO_ROLL_UP: u32 = 1;
/// Option flag: time stands still, but for `schedm_set_time`. No ticker thread starts.
pub const SCHEDM_MANUAL_CLOCK: u32 = 2;
/// Option flag: sample the history from the start.
pub const SCHEDM_HISTORY: u32 = 4;
/// Option flag: keep windows of every histogram. The YARN view turns this on.
pub const SCHEDM_WINDOWS: u32 = 8;
/// Option flag: leave out the families that the view's system has itself dropped.
pub const SCHEDM_NO_LEGACY_NAMES: u32 = 16;
/// Option flag: each queue shows its histograms of runs and of applications' waits, not only the cluster.
pub const SCHEDM_QUEUE_HISTOGRAMS: u32 = 32;
/// Option flag: the status page may show the ids, names and notes of tasks, and look them up. A host that serves
/// the pages itself must then guard them itself.
pub const SCHEDM_SHOW_TASK_IDS: u32 = 64;

/// Log level: the host's reports look wrong.
pub const SCHEDM_LOG_WARNING: u32 = 1;
/// Log level: the library could not do its work.
pub const SCHEDM_LOG_ERROR: u32 = 2;

/// Takes a log line, which is valid for the call. It may run on several threads at once.
pub type schedm_log_fn = Option<unsafe extern "C" fn(context: *mut c_void, level: u32, message: schedm_str_t)>;

/// The options of a registry. A field left at zero has the default that is given here.
#[repr(C)]
pub struct schedm_options_t<'a> {
    /// `sizeof(schedm_options_t)`.
    pub size: usize,
    /// Any of the option flags.
    pub flags: u32,
    /// `SCHEDM_VIEW_NATIVE`.
    pub view: schedm_view_t,
    /// The namespace, which starts every name on the native page: `sched`.
    pub name_prefix: schedm_str_t<'a>,
    /// What stands between the segments of a queue's path: `.`.
    pub separator: schedm_str_t<'a>,
    /// Labels to add to every Prometheus sample: none.
    pub constant_labels: *const schedm_label_t<'a>,
    /// How many there are, at most 32.
    pub constant_label_count: usize,
    /// Where a manual clock starts, in nanoseconds since 1970.
    pub start_time_ns: i64,
    /// The time between history records: a minute.
    pub history_period_ns: u64,
    /// The records that the history keeps: 1,440.
    pub history_capacity: u64,
    /// The length of a window: 10 seconds.
    pub window_ns: u64,
    /// How long a page waits for pull gauges: a second.
    pub pull_timeout_ns: u64,
    /// Queues, ancestors included: 100,000.
    pub max_queues: u64,
    /// Segments in a path: 32.
    pub max_depth: u64,
    /// Bytes in a path: 1,024.
    pub max_path_bytes: u64,
    /// Resource types: 1,024.
    pub max_resource_types: u64,
    /// Live tasks: 10 million.
    pub max_tasks: u64,
    /// Live applications: 10 million.
    pub max_apps: u64,
    /// Combinations of a task status's state, source and reason: 100,000.
    pub max_statuses: u64,
    /// Series of instruments: 1 million.
    pub max_series: u64,
    /// Bytes of those series and their families: 2 GiB, or less under a cap on memory.
    pub max_series_bytes: u64,
    /// Pull gauges: 10,000.
    pub max_pull_gauges: u64,
    /// Families of instruments, the built-in ones included: 10,000.
    pub max_families: u64,
    /// Bytes in an id, a name, a label value or a help text: 4,096.
    pub max_text_bytes: u64,
    /// Where the library's few log lines go: nowhere.
    pub log: schedm_log_fn,
    /// Passed to `log` and to `log_release`.
    pub log_context: *mut c_void,
    /// Called when the registry is closed, or once a log call that was running then returns.
    pub log_release: schedm_release_fn,
    /// Bytes that all pages being made or sent may hold together: 256 MiB, or less under a cap.
    pub max_page_bytes: u64,
    /// The classic bounds of the histograms of waits and runs, in nanoseconds and rising: 1 second to 90 days.
    pub wait_buckets: *const u64,
    /// How many there are, at most 256.
    pub wait_bucket_count: usize,
    /// Nodes that are reported by id: 1 million.
    pub max_nodes: u64,
    /// Pairs of a queue and who preempted it, beyond which the preemptor is `(other)`: 10,000.
    pub max_preemption_pairs: u64,
    /// Bytes of all that the model holds: 2 GiB, or half of the process's cap on memory if that is less.
    pub max_model_bytes: u64,
}

// SAFETY: `repr(C)`, the size comes first, and every field is a number or a pointer that may be NULL.
unsafe impl Versioned for schedm_options_t<'_> {
    const FIRST_SIZE: usize = 224;
}

pub fn view(view: schedm_view_t) -> Result<View> {
    match view {
        SCHEDM_VIEW_NATIVE => Ok(View::Native),
        SCHEDM_VIEW_YUNIKORN => Ok(View::YuniKorn),
        SCHEDM_VIEW_MESOS => Ok(View::Mesos),
        SCHEDM_VIEW_YARN => Ok(View::Yarn),
        _ => Err(ErrorKind::InvalidArgument.because(format!("unknown view {view}"))),
    }
}

pub(super) fn history_options(period_ns: u64, capacity: u64) -> Result<HistoryOptions> {
    let defaults = HistoryOptions::default();
    Ok(HistoryOptions {
        period: duration(period_ns, "the history's period")?.unwrap_or(defaults.period),
        capacity: if capacity == 0 { defaults.capacity } else { capacity as usize },
    })
}

impl<'a> schedm_options_t<'a> {
    /// # Safety
    /// The log fields follow the header, and this is called once.
    pub(super) unsafe fn take_log(&self) -> Option<impl Fn(Level, &str) + Send + Sync + use<>> {
        // SAFETY: this function's condition.
        let context = unsafe { Context::new(self.log_context, self.log_release) };
        let log = self.log?;
        Some(move |level, message: &str| {
            let level = if level == Level::Error { SCHEDM_LOG_ERROR } else { SCHEDM_LOG_WARNING };
            // SAFETY: the context has not been released, since this closure owns it.
            unsafe { log(context.pointer(), level, schedm_str_t::new(message)) }
        })
    }

    fn with_limits(&self, options: Options<'a>) -> Options<'a> {
        type Set<'a> = fn(Options<'a>, u64) -> Options<'a>;
        let given: [(Set, u64); 16] = [
            (Options::max_queues, self.max_queues),
            (Options::max_depth, self.max_depth),
            (Options::max_path_bytes, self.max_path_bytes),
            (Options::max_resource_types, self.max_resource_types),
            (Options::max_tasks, self.max_tasks),
            (Options::max_apps, self.max_apps),
            (Options::max_statuses, self.max_statuses),
            (Options::max_series, self.max_series),
            (Options::max_series_bytes, self.max_series_bytes),
            (Options::max_pull_gauges, self.max_pull_gauges),
            (Options::max_families, self.max_families),
            (Options::max_text_bytes, self.max_text_bytes),
            (Options::max_page_bytes, self.max_page_bytes),
            (Options::max_nodes, self.max_nodes),
            (Options::max_preemption_pairs, self.max_preemption_pairs),
            (Options::max_model_bytes, self.max_model_bytes),
        ];
        given.into_iter().filter(|&(_, most)| most > 0).fold(options, |options, (set, most)| set(options, most))
    }

    /// # Safety
    /// The arrays follow the header.
    pub(super) unsafe fn options(&self) -> Result<Options<'a>> {
        let known = SCHEDM_NO_ROLL_UP
            | SCHEDM_MANUAL_CLOCK
            | SCHEDM_HISTORY
            | SCHEDM_WINDOWS
            | SCHEDM_NO_LEGACY_NAMES
            | SCHEDM_QUEUE_HISTOGRAMS
            | SCHEDM_SHOW_TASK_IDS;
        check_flags(self.flags, known)?;
        let has = |flag: u32| self.flags & flag != 0;
        // SAFETY: this function's condition.
        let labels = unsafe { array(self.constant_labels, self.constant_label_count, "constant_labels") }?;
        // SAFETY: this function's condition.
        let wait_buckets = unsafe { array(self.wait_buckets, self.wait_bucket_count, "wait_buckets") }?;
        let mut options = Options::new()
            .namespace(self.name_prefix.text("the namespace")?)
            .separator(self.separator.text("the separator")?)
            .view(view(self.view)?)
            .legacy_names(!has(SCHEDM_NO_LEGACY_NAMES))
            .roll_up(!has(SCHEDM_NO_ROLL_UP))
            .windows(has(SCHEDM_WINDOWS))
            .wait_buckets(wait_buckets.iter().copied().map(Duration::from_nanos))
            .queue_histograms(has(SCHEDM_QUEUE_HISTOGRAMS))
            .show_task_ids(has(SCHEDM_SHOW_TASK_IDS));
        for (name, value) in schedm_label_t::pairs(labels)? {
            options = options.constant_label(name, value);
        }
        if has(SCHEDM_MANUAL_CLOCK) {
            options = options.manual_clock(since_1970(self.start_time_ns)?);
        }
        let history = history_options(self.history_period_ns, self.history_capacity)?;
        if has(SCHEDM_HISTORY) {
            options = options.history(history.period, history.capacity);
        }
        if let Some(length) = duration(self.window_ns, "the window")? {
            options = options.window_length(length);
        }
        if let Some(timeout) = duration(self.pull_timeout_ns, "the pull timeout")? {
            options = options.pull_timeout(timeout);
        }
        Ok(self.with_limits(options))
    }
}

pub(super) fn since_1970(time_ns: i64) -> Result<Duration> {
    ensure!(time_ns >= 0, InvalidArgument, "a manual clock cannot go back to before 1970");
    Ok(Duration::from_nanos(time_ns as u64))
}

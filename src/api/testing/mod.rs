//! For testing a scheduler's own metrics.
//!
//! ```
//! use schedmetrics::{Task, TaskState, testing};
//! use std::time::Duration;
//!
//! let registry = testing::registry();
//! let queue = registry.register_queue("batch")?;
//! queue.report(Task::new("task-1", TaskState::PENDING))?;
//! registry.set_time(Duration::from_secs(30))?;
//! queue.report(Task::new("task-1", TaskState::RUNNING))?;
//!
//! assert_eq!(testing::value(&registry, r#"sched_queue_tasks{queue="batch",state="running"}"#)?, 1.0);
//! testing::assert_page(&registry, r#"sched_queue_wait_seconds_sum{queue="batch"} 30"#);
//! # Ok::<(), schedmetrics::Error>(())
//! ```

mod series;

use super::{Options, Registry, Result};
use crate::base::error::{ErrorKind, ensure};
use crate::base::number::Number;
use series::{Samples, Series, parse_page, parse_series};
use std::collections::BTreeSet;
use std::time::Duration;

/// A registry on a manual clock that starts at 0, and moves by [`Registry::set_time`].
///
/// # Panics
/// In a forked child.
pub fn registry() -> Registry {
    Registry::with_options(Options::new().manual_clock(Duration::ZERO)).expect("the default options are legal")
}

/// The value of one series of `/metrics`, spelled as the page does, with all its labels in any order. If the page
/// lacks it, the error names the nearest that it has.
pub fn value(registry: &Registry, series: &str) -> Result<f64> {
    registry.call(|_| {
        let (wanted, page) = (parse_series(series)?, parse_page(&registry.render("/metrics")?)?);
        page.get(&wanted).copied().ok_or_else(|| {
            let nearest = nearest(&wanted, &page).map(|series| format!("; the nearest is {series}"));
            ErrorKind::Absent.because(format!("the page has no {wanted}{}", nearest.unwrap_or_default()))
        })
    })
}

fn nearest<'a>(wanted: &Series, page: &'a Samples) -> Option<&'a Series> {
    page.keys().rev().max_by_key(|series| {
        let same_letters = series.name.bytes().zip(wanted.name.bytes()).take_while(|(one, other)| one == other);
        let same_labels = series.labels.iter().filter(|&(name, value)| wanted.labels.get(name) == Some(value));
        (series.name == wanted.name, same_letters.count(), same_labels.count())
    })
}

/// Compares `/metrics` with the expected samples, in the text format, and gives the difference if there is one.
///
/// Only the names that `expected` has are compared, but all the samples of those. Order, comments and indentation
/// do not matter. In the difference, `-` marks what was expected and `+` what the page has.
pub fn compare(registry: &Registry, expected: &str) -> Result<Option<String>> {
    registry.call(|_| {
        let expected = parse_page(expected)?;
        ensure!(!expected.is_empty(), InvalidArgument, "the expected text has no sample to compare");
        Ok(difference(&expected, &parse_page(&registry.render("/metrics")?)?))
    })
}

fn difference(expected: &Samples, page: &Samples) -> Option<String> {
    let names: BTreeSet<_> = expected.keys().map(|series| &series.name).collect();
    let all: BTreeSet<_> = expected.keys().chain(page.keys().filter(|series| names.contains(&series.name))).collect();
    let mut lines = String::new();
    for series in all.into_iter().filter(|&series| expected.get(series) != page.get(series)) {
        for (sign, samples) in [('-', expected), ('+', page)] {
            lines.extend(samples.get(series).map(|&value| format!("{sign} {series} {}\n", Number::Float(value))));
        }
    }
    (!lines.is_empty()).then(|| format!("the page (+) is not as expected (-):\n{lines}"))
}

/// As [`compare`], for a test.
///
/// # Panics
/// With the difference, or if `expected` cannot be read.
#[track_caller]
pub fn assert_page(registry: &Registry, expected: &str) {
    if let Some(problem) = compare(registry, expected).unwrap_or_else(|error| Some(error.to_string())) {
        panic!("{problem}");
    }
}

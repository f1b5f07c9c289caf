//! Families of instruments.

use super::instruments::nanos;
use super::options::copy_labels;
use super::{Core, Counter, Gauge, Histogram, Kind, PullGauge, Queue, Registry, Result, Timer, View, guard};
use crate::base::error::ensure;
use crate::base::options::{MAX_LABELS, Options};
use crate::instruments::{self, Declaration, MAX_BUCKETS, Owner};
use crate::model::QueueKey;
use crate::registry::Series;
use std::sync::Arc;
use std::time::Duration;

/// The declaration of a family.
///
/// A name is ASCII letters, digits and `_`. The page puts the namespace before it, and the unit and a counter's
/// `_total` after it unless they are there.
#[derive(Clone, Debug)]
#[must_use]
pub struct FamilyOptions<'a> {
    /// All but the texts, which are copied only once they are known to be within their limit.
    settled: Declaration,
    name: &'a str,
    help: &'a str,
    unit: &'a str,
    labels: &'a [&'a str],
    view_names: Vec<(View, &'a str)>,
}

impl<'a> FamilyOptions<'a> {
    fn new(kind: Kind, name: &'a str, help: &'a str) -> Self {
        let settled = Declaration::new(kind, "", "", &[]);
        FamilyOptions { settled, name, help, unit: "", labels: &[], view_names: Vec::new() }
    }

    fn with(mut self, set: impl FnOnce(&mut Declaration)) -> Self {
        set(&mut self.settled);
        self
    }

    /// Numbers that only rise.
    pub fn counter(name: &'a str, help: &'a str) -> Self {
        Self::new(Kind::Counter, name, help)
    }

    /// Finite numbers.
    pub fn gauge(name: &'a str, help: &'a str) -> Self {
        Self::new(Kind::Gauge, name, help)
    }

    /// Distributions of whole numbers up to 2^63. The default buckets are powers of ten.
    pub fn histogram(name: &'a str, help: &'a str) -> Self {
        Self::new(Kind::Histogram, name, help)
    }

    /// Distributions of numbers with fractions, such as ratios or joules, from 0 to 2^63. The inclusive upper bounds
    /// are at most 256, and rise. With none they are the powers of ten from 0.001 to 10^9.
    pub fn fractional_histogram(name: &'a str, help: &'a str, bounds: &[f64]) -> Self {
        // Adding 0 turns -0 into 0.
        let bits = bounds.iter().map(|bound| (bound + 0.0).to_bits());
        Self::histogram(name, help).buckets(bits).with(|family| family.fractional = true)
    }

    /// Distributions of durations, which a page shows in seconds. The default buckets go from 10 µs to 1,000 s.
    pub fn timer(name: &'a str, help: &'a str) -> Self {
        Self::histogram(name, help).with(|family| family.timed = true)
    }

    /// Such as `bytes`.
    pub fn unit(self, unit: &'a str) -> Self {
        FamilyOptions { unit, ..self }
    }

    /// The names of the labels, at most 32.
    pub fn labels(self, labels: &'a [&'a str]) -> Self {
        FamilyOptions { labels, ..self }
    }

    /// A histogram's inclusive upper bounds: at most 256, rising.
    pub fn buckets(self, bounds: impl IntoIterator<Item = u64>) -> Self {
        let is_fractional = self.settled.fractional;
        let bounds = bounds.into_iter().map(|bound| if is_fractional { (bound as f64).to_bits() } else { bound });
        // One more than the most is enough for the declaration to be refused.
        self.with(|family| family.buckets = bounds.into_iter().take(MAX_BUCKETS + 1).collect())
    }

    /// Likewise, a timer's.
    pub fn timer_buckets(self, bounds: impl IntoIterator<Item = Duration>) -> Self {
        self.buckets(bounds.into_iter().map(nanos))
    }

    /// Whether a histogram keeps quantiles, which take 15 kB a stripe, or only its buckets: it keeps them.
    pub fn quantiles(self, kept: bool) -> Self {
        self.with(|family| family.quantiles = kept)
    }

    /// Spreads a counter or a histogram over 16 stripes, for many busy threads.
    pub fn striped(self) -> Self {
        self.with(|family| family.striped = true)
    }

    /// A series belongs to a queue, and goes with it. Queues show `queue_<name>`.
    pub fn per_queue(self) -> Self {
        self.with(|family| family.owner = Owner::Queue)
    }

    /// As [`per_queue`](Self::per_queue), and with roll-up a parent shows the sum of its subtree.
    pub fn summed(self) -> Self {
        self.with(|family| family.owner = Owner::SummedQueue)
    }

    /// Its name in a view, where `{label}` stands for a label's value. Without one that view leaves it out.
    pub fn view_name(mut self, view: View, name: &'a str) -> Self {
        self.view_names.push((view, name));
        self
    }

    fn settle(self, Options { view, limits, .. }: &Options) -> Result<Declaration> {
        ensure!(self.labels.len() <= MAX_LABELS, InvalidFamily, "more than {MAX_LABELS} labels");
        let view_name = self.view_names.iter().rfind(|(of, _)| of == view && *of != View::Native);
        let view_name = view_name.map_or("", |(_, name)| name);
        for text in [self.name, self.help, self.unit, view_name].iter().chain(self.labels) {
            limits.admit_text(text, "bytes in a text of a family")?;
        }
        Ok(Declaration {
            name: self.name.to_owned(),
            help: self.help.to_owned(),
            unit: self.unit.to_owned(),
            labels: self.labels.iter().map(|&label| label.to_owned()).collect(),
            view_name: (!view_name.is_empty()).then(|| view_name.to_owned()),
            ..self.settled
        })
    }
}

/// A family of counters, gauges, histograms or timers. Dropping the handle leaves the family.
///
/// Opening a series creates it at 0 if it is new. The values are in the order of the family's labels.
///
/// ```
/// use schedmetrics::{FamilyOptions, Registry};
///
/// let registry = Registry::new()?;
/// let binds = registry.declare(FamilyOptions::counter("binds", "Binds tried.").labels(&["result"]).summed())?;
/// binds.in_queue(&registry.register_queue("root.ml")?)?.counter(&["ok"])?.add(3);
/// assert_eq!(registry.read_sample("sched_binds_total", &[("result", "ok")])?, 3.0);
/// # Ok::<(), schedmetrics::Error>(())
/// ```
#[derive(Clone)]
pub struct Family {
    pub(crate) core: Arc<Core>,
    family: Arc<instruments::Family>,
    queue: Option<QueueKey>,
}

impl Registry {
    /// Declares a family, or gives the one that was declared the very same way.
    pub fn declare(&self, options: FamilyOptions) -> Result<Family> {
        self.call(|core| {
            let declaration = options.settle(&core.options)?;
            Ok(Family { family: core.store_mut()?.declare(declaration)?, core: core.clone(), queue: None })
        })
    }

    /// Finds a family by its name without the namespace: the host's, a view's, or one of `messages_total`,
    /// `latency_seconds`, `nodes`, `frameworks` and `leader`.
    pub fn find_family(&self, name: &str) -> Result<Family> {
        self.call(|core| Ok(Family { family: core.store()?.find(name)?, core: core.clone(), queue: None }))
    }
}

impl Family {
    fn key_of(&self, queue: &Queue) -> Result<QueueKey> {
        queue.check_registry(&self.core).map(|()| queue.key)
    }

    /// The family's series in one queue. Without this, series are opened in the cluster, and removed from all queues.
    pub fn in_queue(&self, queue: &Queue) -> Result<Family> {
        guard::call(&self.core, || Ok(Family { queue: Some(self.key_of(queue)?), ..self.clone() }))
    }

    /// Opens a series, in another queue if one is given.
    pub(crate) fn open(&self, kind: Kind, queue: Option<&Queue>, values: &[&str]) -> Result<Arc<Series>> {
        guard::call(&self.core, || {
            let queue = queue.map(|queue| self.key_of(queue)).transpose()?;
            self.core.open(&self.family, kind, queue.or(self.queue), values)
        })
    }

    fn open_histogram(&self, timed: bool, values: &[&str]) -> Result<Arc<Series>> {
        guard::call(&self.core, || {
            let is = if timed { "is no timer" } else { "is a timer" };
            ensure!(self.family.declared.timed == timed, InvalidArgument, "the family {:?} {is}", self.family.name);
            self.open(Kind::Histogram, None, values)
        })
    }

    /// Opens a counter.
    pub fn counter(&self, values: &[&str]) -> Result<Counter> {
        self.open(Kind::Counter, None, values).map(Counter)
    }

    /// Opens a gauge.
    pub fn gauge(&self, values: &[&str]) -> Result<Gauge> {
        self.open(Kind::Gauge, None, values).map(Gauge)
    }

    /// Opens a histogram.
    pub fn histogram(&self, values: &[&str]) -> Result<Histogram> {
        self.open_histogram(false, values).map(Histogram)
    }

    /// Opens a timer.
    pub fn timer(&self, values: &[&str]) -> Result<Timer> {
        self.open_histogram(true, values).map(Timer)
    }

    /// Makes a gauge that asks `pull` for its value before each page, on a thread of the library. A call that gives
    /// nothing, panics or misses the deadline leaves the series out of that page, and is counted.
    pub fn pull_gauge(
        &self,
        values: &[&str],
        mut pull: impl FnMut() -> Option<f64> + Send + 'static,
    ) -> Result<PullGauge> {
        let callback = Box::new(move || guard::without_panic(&mut pull).ok().flatten());
        guard::call(&self.core, || self.core.open_pull_gauge(&self.family, self.queue, values, callback).map(PullGauge))
    }

    /// Removes the series that have all of these labels; with none, every series. Their handles become orphans.
    pub fn remove_series(&self, labels: &[(&str, &str)]) -> Result<()> {
        guard::update(&self.core, || {
            self.core.remove_series(&self.family, self.queue, &copy_labels(labels, &self.core.options.limits)?)
        })
    }
}

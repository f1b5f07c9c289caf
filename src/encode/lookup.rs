//! Sums the samples that have a name and some labels, as a text page would give them.

use crate::base::error::{ErrorKind, Result, ensure, quoted};
use crate::base::label::Label;
use crate::base::number::Number;
use crate::instruments::Owner;
use crate::snapshot::{ShownQueue, Snapshot};
use crate::view::sample::{Header, HistogramSample, Sink};
use hashbrown::HashSet;

pub struct Lookup<'a> {
    name: &'a str,
    labels: &'a [Label],
    /// What follows the current family's name in the wanted one, if that starts with it.
    suffix: Option<&'a str>,
    found: Option<f64>,
    /// The partition and the path of each queue that is in the sum.
    queues: HashSet<(String, String)>,
}

impl<'a> Lookup<'a> {
    pub fn new(name: &'a str, labels: &'a [Label]) -> Self {
        Lookup { name, labels, suffix: None, found: None, queues: HashSet::new() }
    }

    pub fn finish(self, snapshot: &Snapshot) -> Result<f64> {
        let name = quoted(self.name);
        let counts_twice = self.queues.len() > 1 && self.is_rolled_up(snapshot) && self.has_parent_and_child(snapshot);
        ensure!(
            !counts_twice,
            InvalidArgument,
            "{name} would add queues to their parents: name a queue, or read the cluster's series"
        );
        self.found.ok_or_else(|| ErrorKind::Absent.because(format!("no sample {name} has these labels")))
    }

    fn is_rolled_up(&self, snapshot: &Snapshot) -> bool {
        let name = self.name.get(snapshot.options.namespace.len() + 1..).unwrap_or_default();
        let family = snapshot.families.iter().map(|shown| &shown.family).find(|family| family.claims(name));
        let is_own = ["queue_info", "queue_preemption_pairs_total", "preemption_pairs_total"].contains(&name);
        snapshot.options.roll_up && family.map_or(!is_own, |family| family.declared.owner == Owner::SummedQueue)
    }

    fn has_parent_and_child(&self, snapshot: &Snapshot) -> bool {
        let is_in_sum = |ShownQueue { queue, .. }: &ShownQueue| {
            self.queues.contains(&(queue.partition_name().to_owned(), queue.path().to_owned()))
        };
        let has_parent_in_sum =
            |shown: &ShownQueue| shown.parent.is_some_and(|parent| is_in_sum(&snapshot.queues[parent]));
        snapshot.queues.iter().any(|shown| is_in_sum(shown) && has_parent_in_sum(shown))
    }

    fn offer(&mut self, suffix: &str, labels: &[&Label], bound: Option<&Label>, value: Number) {
        let has = |wanted: &Label| labels.contains(&wanted) || bound == Some(wanted);
        if self.suffix == Some(suffix) && self.labels.iter().all(has) {
            self.found = Some(self.found.unwrap_or(0.0) + value.to_f64());
            let value_of =
                |name| labels.iter().find(|label| label.name() == name).map(|label| label.value().to_owned());
            self.queues.extend(value_of("queue").map(|queue| (value_of("partition").unwrap_or_default(), queue)));
        }
    }
}

impl Sink for Lookup<'_> {
    fn family(&mut self, header: Header) {
        self.suffix = self.name.strip_prefix(header.name);
    }

    fn wants(&self, name: &str) -> bool {
        self.name.starts_with(name)
    }

    fn sample(&mut self, labels: &[&Label], value: Number) {
        self.offer("", labels, None, value);
    }

    fn histogram(&mut self, labels: &[&Label], histogram: HistogramSample) {
        for (bound, count) in histogram.buckets.labels.iter().zip(histogram.cumulative()) {
            self.offer("_bucket", labels, Some(bound), Number::Count(count));
        }
        self.offer("_sum", labels, None, histogram.shown_sum());
        self.offer("_count", labels, None, Number::Count(histogram.count()));
    }
}

//! Sums the samples that have a name and some labels, as a text page would give them.

use crate::base::label::Label;
use crate::base::number::Number;
use crate::view::sample::{Header, HistogramSample, Sink};

pub struct Lookup<'a> {
    name: &'a str,
    labels: &'a [Label],
    /// What follows the current family's name in the wanted one, if that starts with it.
    suffix: Option<&'a str>,
    pub found: Option<f64>,
}

impl<'a> Lookup<'a> {
    pub fn new(name: &'a str, labels: &'a [Label]) -> Self {
        Lookup { name, labels, suffix: None, found: None }
    }

    fn offer(&mut self, suffix: &str, labels: &[&Label], bound: Option<&Label>, value: Number) {
        let has = |wanted: &Label| labels.contains(&wanted) || bound == Some(wanted);
        if self.suffix == Some(suffix) && self.labels.iter().all(has) {
            self.found = Some(self.found.unwrap_or(0.0) + value.to_f64());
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

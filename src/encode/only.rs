//! Passes on only the families that a scraper has named.

use crate::base::label::Label;
use crate::base::number::Number;
use crate::instruments::Kind;
use crate::view::sample::{Header, HistogramSample, Sink};
use std::collections::HashSet;

pub struct Only<'a> {
    names: &'a HashSet<String>,
    sink: &'a mut dyn Sink,
    is_shown: bool,
}

impl<'a> Only<'a> {
    pub fn new(names: &'a HashSet<String>, sink: &'a mut dyn Sink) -> Self {
        Only { names, sink, is_shown: false }
    }

    /// Clients differ in what they call a family: its name in the text format, its name in OpenMetrics,
    /// or the name of any of its samples. Each of them selects the whole family.
    fn is_named(&self, kind: Kind, family: &str) -> bool {
        kind.claimed_names(family).iter().any(|name| self.names.contains(name))
    }
}

impl Sink for Only<'_> {
    fn family(&mut self, header: Header) {
        self.is_shown = self.is_named(header.kind, header.name);
        if self.is_shown {
            self.sink.family(header);
        }
    }

    fn wants(&self, name: &str) -> bool {
        [Kind::Counter, Kind::Histogram].into_iter().any(|kind| self.is_named(kind, name)) && self.sink.wants(name)
    }

    fn start_time(&mut self, nanos: i64) {
        self.sink.start_time(nanos);
    }

    fn sample(&mut self, labels: &[&Label], value: Number) {
        if self.is_shown {
            self.sink.sample(labels, value);
        }
    }

    fn histogram(&mut self, labels: &[&Label], histogram: HistogramSample) {
        if self.is_shown {
            self.sink.histogram(labels, histogram);
        }
    }
}

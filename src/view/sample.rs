//! What a view hands to an encoder.

use crate::base::buckets::{Buckets, Scale};
use crate::base::decimal::PARTS;
use crate::base::label::Label;
use crate::base::number::Number;
use crate::instruments::{Distribution, Kind, Layout, Reading};
use smallvec::SmallVec;

#[derive(Clone, Copy, Debug)]
pub struct Header<'a> {
    /// Whole, as a text page shows it.
    pub name: &'a str,
    pub help: &'a str,
    /// Empty, or the end of the name, before any `_total`.
    pub unit: &'a str,
    pub kind: Kind,
}

#[derive(Clone, Copy)]
pub struct HistogramSample<'a> {
    pub buckets: &'a Buckets,
    /// For each bucket, `+Inf` included, not cumulative.
    pub counts: &'a [u64],
    /// In the unit of the recordings, or if they are fractional in `decimal::PARTS`.
    pub sum: u128,
    /// The finer counts behind the buckets, where they are kept.
    pub slots: Option<(&'a Layout, &'a Distribution)>,
}

impl HistogramSample<'_> {
    pub fn count(&self) -> u64 {
        self.counts.iter().sum()
    }

    pub fn cumulative(&self) -> impl Iterator<Item = u64> {
        self.counts.iter().scan(0, |total, count| {
            *total += count;
            Some(*total)
        })
    }

    pub fn shown_sum(&self) -> Number {
        self.buckets.shown_sum(self.sum)
    }
}

/// Takes families, each followed by all its samples. A family without samples is not shown.
pub trait Sink {
    fn family(&mut self, header: Header);
    fn sample(&mut self, labels: &[&Label], value: Number);
    fn histogram(&mut self, labels: &[&Label], histogram: HistogramSample);

    /// Whether the family of this whole name would be shown. If not, a view may skip it and its samples.
    fn wants(&self, _name: &str) -> bool {
        true
    }

    /// When the counters or histograms that follow were last 0, in nanoseconds since 1970.
    /// It holds until the next call or the next family, which begins with the registry's start time.
    fn start_time(&mut self, _nanos: i64) {}

    /// An instrument's reading. A histogram's comes with its family's layout.
    fn reading(&mut self, labels: &[&Label], reading: &Reading, layout: Option<&Layout>) {
        match reading.distributions().zip(layout) {
            Some((distributions, layout)) => self.distribution(labels, &distributions.total, layout),
            None => self.sample(labels, reading.number()),
        }
    }

    fn distribution(&mut self, labels: &[&Label], total: &Distribution, layout: &Layout) {
        let slots = layout.has_quantiles().then_some((layout, total));
        let counts = total.classic_counts(layout);
        let sum = match layout.buckets.scale {
            Scale::Fractional => total.sum.saturating_mul(PARTS.into()).saturating_add(total.sum_parts.into()),
            _ => total.sum,
        };
        self.histogram(labels, HistogramSample { buckets: &layout.buckets, counts: &counts, sum, slots });
    }
}

pub type Labels<'a> = SmallVec<[&'a Label; 8]>;

/// Adds the same labels to every sample. Where a family has a label of that name itself, the constant one is
/// `exported_<name>`, as Prometheus would call it.
pub struct WithLabels<'a> {
    sink: &'a mut dyn Sink,
    constant: &'a [Label],
    /// As the present family has them. Its first sample decides.
    in_family: Option<Vec<Label>>,
}

impl<'a> WithLabels<'a> {
    pub fn new(sink: &'a mut dyn Sink, constant: &'a [Label]) -> Self {
        WithLabels { sink, constant, in_family: None }
    }

    fn join<'s>(&'s mut self, own: &[&'s Label]) -> (&'s mut dyn Sink, Labels<'s>) {
        let constant = self.constant;
        let added =
            self.in_family.get_or_insert_with(|| constant.iter().map(|label| beside(label, own, constant)).collect());
        (self.sink, own.iter().copied().chain(&*added).collect())
    }
}

fn beside(label: &Label, own: &[&Label], constant: &[Label]) -> Label {
    let mut name = label.name().to_owned();
    if own.iter().any(|other| other.name() == name) {
        while own.iter().copied().chain(constant).any(|other| other.name() == name) {
            name.insert_str(0, "exported_");
        }
    }
    Label::new(&name, label.value())
}

impl Sink for WithLabels<'_> {
    fn family(&mut self, header: Header) {
        self.in_family = None;
        self.sink.family(header);
    }

    fn wants(&self, name: &str) -> bool {
        self.sink.wants(name)
    }

    fn start_time(&mut self, nanos: i64) {
        self.sink.start_time(nanos);
    }

    fn sample(&mut self, labels: &[&Label], value: Number) {
        let (sink, labels) = self.join(labels);
        sink.sample(&labels, value);
    }

    fn histogram(&mut self, labels: &[&Label], histogram: HistogramSample) {
        let (sink, labels) = self.join(labels);
        sink.histogram(&labels, histogram);
    }
}

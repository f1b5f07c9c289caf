//! A snapshot, sample by sample.

use super::options::copy_labels;
use super::pages::check_passing;
use super::{Kind, Registry, Result, View};
use crate::base::error::ensure;
use crate::base::label::Label;
use crate::base::number::Number;
use crate::encode::lookup::Lookup;
use crate::model::Watch;
use crate::snapshot::{Detail, Selection, Snapshot};
use crate::view;
use crate::view::sample::{Header, HistogramSample, Sink};
use std::ops::ControlFlow;

/// One series of a snapshot.
#[derive(Clone, Copy)]
#[non_exhaustive]
pub struct Sample<'a> {
    /// What its family is. A timer is a histogram here.
    pub kind: Kind,
    /// The family's whole name in the view.
    pub name: &'a str,
    /// What the family measures.
    pub help: &'a str,
    /// The family's unit, or empty.
    pub unit: &'a str,
    /// A counter's or gauge's value, or a histogram's sum.
    pub value: f64,
    labels: &'a [&'a Label],
    histogram: Option<HistogramSample<'a>>,
}

impl<'a> Sample<'a> {
    /// Its labels' names and values, not escaped.
    pub fn labels(&self) -> impl Iterator<Item = (&'a str, &'a str)> {
        self.labels.iter().map(|label| (label.name(), label.value()))
    }

    /// A histogram's count, or else 0.
    pub fn count(&self) -> u64 {
        self.histogram.map_or(0, |histogram| histogram.count())
    }

    /// A histogram's inclusive upper bounds but infinity, each with the recordings up to it.
    pub fn buckets(&self) -> impl Iterator<Item = (f64, u64)> {
        self.histogram.iter().flat_map(|histogram| {
            let bounds = histogram.buckets.shown_bounds().take(histogram.buckets.bounds.len());
            bounds.map(Number::to_f64).zip(histogram.cumulative())
        })
    }
}

struct Visitor<F> {
    visit: F,
    watch: Watch,
    /// An error ends the visit.
    progress: Result<()>,
    kind: Kind,
    /// The name, the help and the unit.
    texts: [String; 3],
}

impl<F: FnMut(&Sample) -> ControlFlow<()>> Visitor<F> {
    fn offer(&mut self, labels: &[&Label], value: Number, histogram: Option<HistogramSample>) {
        let [name, help, unit] = &self.texts;
        let sample = Sample { kind: self.kind, name, help, unit, value: value.to_f64(), labels, histogram };
        if self.progress.is_ok() {
            self.progress = self.watch.check().and_then(|()| {
                ensure!((self.visit)(&sample).is_continue(), Stopped, "the callback stopped the visit");
                Ok(())
            });
        }
    }
}

impl<F: FnMut(&Sample) -> ControlFlow<()>> Sink for Visitor<F> {
    fn family(&mut self, header: Header) {
        self.texts = [header.name, header.help, header.unit].map(str::to_owned);
        self.kind = header.kind;
    }

    fn wants(&self, _: &str) -> bool {
        self.progress.is_ok()
    }

    fn sample(&mut self, labels: &[&Label], value: Number) {
        self.offer(labels, value, None);
    }

    fn histogram(&mut self, labels: &[&Label], histogram: HistogramSample) {
        self.offer(labels, histogram.shown_sum(), Some(histogram));
    }
}

impl Registry {
    /// Takes a snapshot and passes each of its samples to `visit`, with no lock held. The samples of a family come
    /// together. `view` is [`View::Native`] or the registry's own.
    pub fn visit(&self, view: View, visit: impl FnMut(&Sample) -> ControlFlow<()>) -> Result<()> {
        self.call(|core| {
            ensure!(
                [View::Native, core.options.view].contains(&view),
                InvalidArgument,
                "the registry has no {view:?} view"
            );
            let snapshot = Snapshot::take(core, Selection::ALL)?;
            let mut visitor = Visitor {
                visit,
                watch: snapshot.watch(),
                progress: Ok(()),
                kind: Kind::Gauge,
                texts: Default::default(),
            };
            let collisions = view::write(view, &snapshot, &mut visitor)?;
            visitor.progress.map(|()| core.health.note_collisions(view, collisions))
        })
    }

    /// Any value of the native page: the sum of the samples that have this whole name, such as
    /// `sched_refused_total`, and at least these labels. A sum that would count a queue twice, in itself and in its
    /// parent, is refused.
    pub fn read_sample(&self, name: &str, labels: &[(&str, &str)]) -> Result<f64> {
        self.call(|core| {
            check_passing(name, "the name")?;
            let labels = copy_labels(labels, &core.options.limits)?;
            let selection =
                Selection { names: vec![name.to_owned()], detail: Detail::ClassicBuckets, ..Selection::ALL };
            let (snapshot, mut lookup) = (Snapshot::take(core, selection)?, Lookup::new(name, &labels));
            view::write(View::Native, &snapshot, &mut lookup)?;
            lookup.finish(&snapshot)
        })
    }
}

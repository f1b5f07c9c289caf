//! One series of a family, and a reading of it.

use super::family::{Family, Kind};
use super::histogram::Histogram;
use super::pull::{PullGauge, Pulled};
use super::scalar::{Counter, Gauge};
use crate::base::distribution::Distribution;
use crate::base::label::Label;
use crate::base::number::Number;
use std::sync::Arc;

#[derive(Clone)]
pub enum Instrument {
    Counter(Arc<Counter>),
    Gauge(Arc<Gauge>),
    Histogram(Arc<Histogram>),
    Pull(Arc<PullGauge>),
}

impl Instrument {
    pub fn new(family: &Family) -> Instrument {
        match (&family.layout, family.kind()) {
            (Some(layout), _) => Instrument::Histogram(Arc::new(Histogram::new(layout.clone(), family.shape()))),
            (None, Kind::Counter) => Instrument::Counter(Arc::new(Counter::new(family.shape()))),
            (None, _) => Instrument::Gauge(Arc::default()),
        }
    }

    pub fn read(&self, pulled: &Pulled) -> Option<Reading> {
        Some(match self {
            Instrument::Counter(counter) => Reading::Counter(counter.read()),
            Instrument::Gauge(gauge) => Reading::Gauge(gauge.read()),
            Instrument::Pull(gauge) => Reading::Gauge(pulled.value(gauge)?),
            Instrument::Histogram(histogram) => Reading::Histogram(Box::new(Distributions {
                total: histogram.read(),
                last_window: histogram.last_window(),
            })),
        })
    }
}

#[derive(Clone, Debug)]
pub struct Distributions {
    pub total: Distribution,
    /// Empty unless windows are on.
    pub last_window: Distribution,
}

#[derive(Clone, Debug)]
pub enum Reading {
    Counter(u64),
    Gauge(f64),
    Histogram(Box<Distributions>),
}

impl Reading {
    /// A counter's or a gauge's value, or a histogram's count.
    pub fn number(&self) -> Number {
        match self {
            Reading::Counter(count) => Number::Count(*count),
            Reading::Gauge(value) => Number::Float(*value),
            Reading::Histogram(histogram) => Number::Count(histogram.total.count()),
        }
    }

    pub fn distributions(&self) -> Option<&Distributions> {
        if let Reading::Histogram(distributions) = self { Some(distributions) } else { None }
    }

    /// Adds a reading of the same family.
    pub fn absorb(&mut self, other: &Reading) {
        match (self, other) {
            (Reading::Counter(count), Reading::Counter(more)) => *count = count.saturating_add(*more),
            (Reading::Gauge(value), Reading::Gauge(more)) => *value = (*value + more).clamp(f64::MIN, f64::MAX),
            (Reading::Histogram(histogram), Reading::Histogram(more)) => {
                histogram.total.absorb(&more.total);
                histogram.last_window.absorb(&more.last_window);
            }
            _ => unreachable!("a family has one kind"),
        }
    }

    pub fn sum(readings: impl IntoIterator<Item = Reading>) -> Option<Reading> {
        readings.into_iter().reduce(|mut sum, reading| {
            sum.absorb(&reading);
            sum
        })
    }
}

pub(super) struct Series {
    pub labels: Arc<[Label]>,
    /// Nothing where the series only holds what it inherited.
    pub instrument: Option<Instrument>,
    /// What the same series had counted in removed descendants.
    pub inherited: Option<Reading>,
}

impl Series {
    pub fn read(&self, pulled: &Pulled) -> Option<Reading> {
        let own = self.instrument.as_ref().and_then(|instrument| instrument.read(pulled));
        Reading::sum(own.into_iter().chain(self.inherited.clone()))
    }

    /// What the series has counted, for an ancestor to keep. A gauge has counted nothing.
    pub fn legacy(&self) -> Option<Reading> {
        self.counted(Counter::read, Histogram::read)
    }

    /// Zeroes the series, and gives its `legacy` up to that very moment.
    pub fn reset_counts(&mut self) -> Option<Reading> {
        let legacy = self.counted(Counter::take, Histogram::take);
        self.inherited = None;
        legacy
    }

    fn counted(&self, count: fn(&Counter) -> u64, copy: fn(&Histogram) -> Distribution) -> Option<Reading> {
        let own = match &self.instrument {
            Some(Instrument::Counter(counter)) => Some(Reading::Counter(count(counter))),
            Some(Instrument::Histogram(histogram)) => {
                let distributions = Distributions { total: copy(histogram), last_window: Distribution::default() };
                Some(Reading::Histogram(Box::new(distributions)))
            }
            _ => None,
        };
        Reading::sum(own.into_iter().chain(self.inherited.clone()))
    }
}

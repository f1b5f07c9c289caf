//! What gives a series its value, whichever kind it is.

use super::family::{Family, Kind};
use super::histogram::Histogram;
use super::pull::{PullGauge, Pulled};
use super::reading::{Distributions, Reading};
use super::scalar::{Counter, Gauge};
use crate::base::error::Result;
use std::sync::Arc;

pub enum Instrument {
    Counter(Counter),
    Gauge(Gauge),
    Histogram(Histogram),
    Pull(Arc<PullGauge>),
}

impl Instrument {
    pub fn new(family: &Family) -> Result<Instrument> {
        Ok(match (&family.layout, family.kind()) {
            (Some(layout), _) => Instrument::Histogram(Histogram::new(layout.clone(), family.new_cells()?)),
            (None, Kind::Counter) => Instrument::Counter(Counter::new(family.new_cells()?)),
            (None, _) => Instrument::Gauge(Gauge::default()),
        })
    }

    /// Nothing for a pull gauge that gave no value.
    pub fn read(&self, pulled: &Pulled, with_window: bool) -> Option<Reading> {
        Some(match self {
            Instrument::Counter(counter) => Reading::Counter(counter.read()),
            Instrument::Gauge(gauge) => Reading::Gauge(gauge.read()),
            Instrument::Pull(gauge) => Reading::Gauge(pulled.value(gauge)?),
            Instrument::Histogram(histogram) => Reading::Histogram(Arc::new(Distributions {
                total: histogram.read(),
                last_window: if with_window { histogram.last_window() } else { Default::default() },
            })),
        })
    }

    /// What it has counted. A gauge has counted nothing.
    pub fn counts(&self) -> Option<Reading> {
        match self {
            Instrument::Counter(_) | Instrument::Histogram(_) => self.read(&Pulled::default(), false),
            Instrument::Gauge(_) | Instrument::Pull(_) => None,
        }
    }

    /// Starts again from 0, and gives its `counts` up to that very moment.
    pub fn take_counts(&self) -> Option<Reading> {
        match self {
            Instrument::Counter(counter) => Some(Reading::Counter(counter.take())),
            Instrument::Histogram(histogram) => Some(Reading::of_total(histogram.take())),
            Instrument::Gauge(_) | Instrument::Pull(_) => None,
        }
    }
}

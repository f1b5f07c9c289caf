//! `Debug` for the handles. It takes no lock, and shows no secret.

use super::{
    Counter, Family, Gauge, Histogram, Options, PullGauge, Queue, Reconcile, Registry, Sample, TaskInfo, Timer,
};
#[cfg(feature = "exporter")]
use super::{Exporter, ExporterOptions};
use std::fmt;

macro_rules! opaque {
    ($($type:ty),+) => {$(
        impl fmt::Debug for $type {
            fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
                formatter.debug_struct(stringify!($type)).finish_non_exhaustive()
            }
        }
    )+};
}

opaque!(Registry, Options<'_>, Queue, Reconcile<'_>, TaskInfo, Sample<'_>);
opaque!(Family, Counter, Gauge, Histogram, Timer, PullGauge);
#[cfg(feature = "exporter")]
opaque!(Exporter, ExporterOptions);

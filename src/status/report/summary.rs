//! A histogram of times, in a few figures.

use crate::base::distribution::Distribution;
use crate::base::layout::Layout;
use crate::base::number::BILLION;
use serde::Serialize;

/// In seconds.
#[derive(Serialize)]
pub struct Summary {
    count: u64,
    mean: f64,
    p50: f64,
    p90: f64,
    pub p99: f64,
    max: f64,
}

impl Summary {
    /// Nothing if it is empty.
    pub fn of(distribution: &Distribution, layout: &Layout) -> Option<Summary> {
        let count = distribution.count();
        let [p50, p90, p99, max] = [0.5, 0.9, 0.99, 1.0].map(|q| distribution.quantile(layout, q) / BILLION as f64);
        (count > 0).then(|| Summary { count, mean: distribution.mean() / BILLION as f64, p50, p90, p99, max })
    }
}

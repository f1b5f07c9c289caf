//! How long a queue's tasks waited.

use crate::base::buckets::Buckets;
use crate::base::number::BILLION;
use once_cell::sync::Lazy;

const HOUR: u64 = 3600;
const DAY: u64 = 24 * HOUR;
const BOUND_SECONDS: [u64; 14] =
    [1, 5, 15, 60, 300, 900, HOUR, 4 * HOUR, 12 * HOUR, DAY, 3 * DAY, 7 * DAY, 30 * DAY, 90 * DAY];

pub static WAIT_BUCKETS: Lazy<Buckets> =
    Lazy::new(|| Buckets::new(BOUND_SECONDS.iter().map(|seconds| seconds * BILLION).collect(), true));

#[derive(Clone, Debug)]
pub struct Waits {
    /// For each of `WAIT_BUCKETS`, not cumulative.
    pub counts: [u64; BOUND_SECONDS.len() + 1],
    pub nanos: u128,
}

impl Waits {
    pub const NONE: Waits = Waits { counts: [0; BOUND_SECONDS.len() + 1], nanos: 0 };

    pub(super) fn record(&mut self, nanos: u64) {
        self.counts[BOUND_SECONDS.partition_point(|seconds| seconds * BILLION < nanos)] += 1;
        self.nanos += u128::from(nanos);
    }

    pub(super) fn absorb(&mut self, other: &Waits) {
        self.counts.iter_mut().zip(other.counts).for_each(|(count, more)| *count += more);
        self.nanos += other.nanos;
    }
}

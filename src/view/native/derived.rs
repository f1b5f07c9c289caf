//! Ratios of what a queue holds. One whose divisor is missing or 0 is left out.

use crate::model::{ResourceId, StateId, Values};

/// The largest, over the types that the queue has been allocated, of its part of the cluster's total.
pub fn dominant_share(queue: &Values, cluster: &Values) -> Option<f64> {
    let allocated = queue.sets.of(StateId::ALLOCATED).iter();
    let shares = allocated.filter_map(|held| held.amount().ratio(cluster.sets.amount(StateId::TOTAL, held.resource())));
    shares.reduce(f64::max)
}

/// For each type in the limit, `allocated` over it.
pub fn limit_usage(queue: &Values, limit: StateId) -> impl Iterator<Item = (ResourceId, f64)> {
    queue.sets.in_force(limit).filter_map(|limit| {
        Some((limit.resource(), queue.sets.amount(StateId::ALLOCATED, limit.resource()).ratio(limit.amount())?))
    })
}

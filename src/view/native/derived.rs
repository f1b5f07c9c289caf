//! Ratios of what a queue holds. One whose divisor is missing or 0 is left out.

use crate::model::{ResourceId, StateId, Values};

/// The largest, over the types that the queue has been allocated, of its part of the cluster's total.
pub fn dominant_share(queue: &Values, cluster: &Values) -> Option<f64> {
    let mut total = cluster.sets.amounts(StateId::TOTAL);
    let allocated = queue.sets.of(StateId::ALLOCATED).iter();
    allocated.filter_map(|held| held.amount().ratio(total(held.resource()))).reduce(f64::max)
}

/// For each type in the limit, `allocated` over it.
pub fn limit_usage(queue: &Values, limit: StateId) -> impl Iterator<Item = (ResourceId, f64)> {
    let mut allocated = queue.sets.amounts(StateId::ALLOCATED);
    let limits = queue.sets.in_force(limit);
    limits.filter_map(move |limit| Some((limit.resource(), allocated(limit.resource()).ratio(limit.amount())?)))
}

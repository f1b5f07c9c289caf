//! Ratios of what a queue holds. One whose divisor is 0 or not in force is left out.

use crate::model::{ResourceId, StateId, Values};

/// The largest, over the types that the queue has held, of its part of its top's total.
pub fn dominant_share(queue: &Values, top: &Values) -> Option<f64> {
    let mut total = top.sets.setting(StateId::TOTAL);
    queue.held.iter().filter_map(|(resource, held)| held.amount().ratio(total.get(resource)?)).reduce(f64::max)
}

/// For each type in the limit, what is held over it.
pub fn limit_usage(queue: &Values, limit: StateId) -> impl Iterator<Item = (ResourceId, f64)> {
    let limits = queue.sets.in_force(limit);
    limits.filter_map(|limit| Some((limit.resource(), queue.held.amount(limit.resource()).ratio(limit.amount())?)))
}

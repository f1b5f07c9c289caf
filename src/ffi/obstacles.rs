//! What stands in the way of waiting tasks, and what a queue is owed.

// The numbers are for the header. A test holds them to the model's.
#![allow(dead_code)]

use super::queue::schedm_queue_t;
use super::read::{schedm_scope_t, scope_of};
use super::read_queue::{read, schedm_waiting_t};
use super::resources::schedm_resource_t;
use super::status::{schedm_error_t, schedm_status_t};
use crate::api::{Obstacle, Resource};
use crate::base::error::{ErrorKind, Result};
use crate::model::ResourceId;
use std::mem::MaybeUninit;

/// What the library finds in a waiting task's way. It has the first of these that applies.
pub type schedm_obstacle_t = u32;
/// The task does not wait.
pub const SCHEDM_NOT_WAITING: schedm_obstacle_t = 0;
/// It has a limited cause other than `queue_limit`.
pub const SCHEDM_OBSTACLE_BARRED: schedm_obstacle_t = 1;
/// It would not fit even if all nodes were empty.
pub const SCHEDM_OBSTACLE_TOO_LARGE: schedm_obstacle_t = 2;
/// The `max` of its queue, or of an ancestor, has no room for it.
pub const SCHEDM_OBSTACLE_LIMIT: schedm_obstacle_t = 3;
/// It asks for more of some type than is free.
pub const SCHEDM_OBSTACLE_FULL: schedm_obstacle_t = 4;
/// Enough is free, but no active node has room for it.
pub const SCHEDM_OBSTACLE_FRAGMENTED: schedm_obstacle_t = 5;
/// There is room, but its cause is `placement`.
pub const SCHEDM_OBSTACLE_PLACEMENT: schedm_obstacle_t = 6;
/// Nothing that the library knows of.
pub const SCHEDM_OBSTACLE_NONE: schedm_obstacle_t = 7;

pub(super) fn obstacle_number(obstacle: Obstacle) -> schedm_obstacle_t {
    obstacle as u32 + 1
}

fn obstacle_of(number: schedm_obstacle_t) -> Result<Obstacle> {
    let found = Obstacle::ALL.into_iter().find(|&obstacle| obstacle_number(obstacle) == number);
    found.ok_or_else(|| ErrorKind::InvalidArgument.because(format!("unknown obstacle {number}")))
}

/// What a queue is owed of a type, and what it has taken. Neither is summed upward.
#[repr(C)]
pub struct schedm_balance_t {
    /// How much more it would hold if its guarantee were kept.
    pub guaranteed_shortfall: f64,
    /// The same for its fair share.
    pub fair_share_shortfall: f64,
    /// What it holds that no guarantee covers.
    pub borrowed: f64,
}

/// Reads the waiting tasks that have an obstacle. This call, the next two and `schedm_read_verdicts` first judge all
/// waiting work, if anything has changed since that was last done.
#[unsafe(no_mangle)]
pub extern "C" fn schedm_read_obstacle(
    queue: Option<&schedm_queue_t>,
    scope: schedm_scope_t,
    obstacle: schedm_obstacle_t,
    waiting: Option<&mut MaybeUninit<schedm_waiting_t>>,
    error: Option<&mut MaybeUninit<schedm_error_t>>,
) -> schedm_status_t {
    read(queue, waiting, error, |queue| {
        let waiting = queue.read_obstacle(scope_of(scope)?, obstacle_of(obstacle)?)?;
        Ok(schedm_waiting_t { tasks: waiting.tasks, seconds: waiting.seconds })
    })
}

/// Reads what a queue is owed of a type, and what it has borrowed.
///
/// Statuses: `SCHEDM_NOT_FOUND` for an unknown type.
#[unsafe(no_mangle)]
pub extern "C" fn schedm_read_balance(
    queue: Option<&schedm_queue_t>,
    resource: schedm_resource_t,
    balance: Option<&mut MaybeUninit<schedm_balance_t>>,
    error: Option<&mut MaybeUninit<schedm_error_t>>,
) -> schedm_status_t {
    read(queue, balance, error, |queue| {
        let balance = queue.read_balance(Resource(ResourceId(resource)))?;
        Ok(schedm_balance_t {
            guaranteed_shortfall: balance.guaranteed_shortfall,
            fair_share_shortfall: balance.fair_share_shortfall,
            borrowed: balance.borrowed,
        })
    })
}

/// Reads the longest wait among the tasks that starve a queue, or 0.
#[unsafe(no_mangle)]
pub extern "C" fn schedm_read_starved_wait(
    queue: Option<&schedm_queue_t>,
    seconds: Option<&mut MaybeUninit<f64>>,
    error: Option<&mut MaybeUninit<schedm_error_t>>,
) -> schedm_status_t {
    read(queue, seconds, error, |queue| queue.read_starved_wait())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_constants_are_the_models_obstacles() {
        let constants = [
            (SCHEDM_OBSTACLE_BARRED, "barred"),
            (SCHEDM_OBSTACLE_TOO_LARGE, "too_large"),
            (SCHEDM_OBSTACLE_LIMIT, "limit"),
            (SCHEDM_OBSTACLE_FULL, "full"),
            (SCHEDM_OBSTACLE_FRAGMENTED, "fragmented"),
            (SCHEDM_OBSTACLE_PLACEMENT, "placement"),
            (SCHEDM_OBSTACLE_NONE, "none"),
        ];
        assert_eq!(Obstacle::ALL.map(|obstacle| (obstacle_number(obstacle), obstacle.name())), constants);
    }
}

//! Why tasks wait.

// The built-in ids are for the header. A test holds them to the model's.
#![allow(dead_code)]

use super::arguments::give;
use super::guard::call;
use super::registry::schedm_registry_t;
use super::status::{schedm_error_t, schedm_status_t};
use super::text::schedm_str_t;
use crate::api::CauseKind;
use crate::base::error::ErrorKind;
use std::mem::MaybeUninit;

/// Why a task waits. Declared causes belong to their registry.
pub type schedm_cause_t = u32;
/// No cause.
pub const SCHEDM_NO_CAUSE: schedm_cause_t = 0;
/// Eligible: the host has not said.
pub const SCHEDM_CAUSE_UNKNOWN: schedm_cause_t = 1;
/// Eligible: there is not enough free.
pub const SCHEDM_CAUSE_CAPACITY: schedm_cause_t = 2;
/// Eligible: enough is free, but not on a node that suits it.
pub const SCHEDM_CAUSE_PLACEMENT: schedm_cause_t = 3;
/// Eligible: other work comes first.
pub const SCHEDM_CAUSE_PRIORITY: schedm_cause_t = 4;
/// Eligible: it waits for the rest of its gang.
pub const SCHEDM_CAUSE_GANG: schedm_cause_t = 5;
/// Limited: its queue is at a limit.
pub const SCHEDM_CAUSE_QUEUE_LIMIT: schedm_cause_t = 6;
/// Limited: its user is at a limit.
pub const SCHEDM_CAUSE_USER_LIMIT: schedm_cause_t = 7;

/// What a cause means to the verdicts.
pub type schedm_cause_kind_t = u32;
/// The scheduler may start the task, so the library looks for its obstacle.
pub const SCHEDM_ELIGIBLE_CAUSE: schedm_cause_kind_t = 1;
/// Policy bars the task, so it starves no queue.
pub const SCHEDM_LIMITED_CAUSE: schedm_cause_kind_t = 2;

/// Declares a cause, or gives the one that already has this name and kind. There are at most 64 in all.
///
/// Statuses: `SCHEDM_CONFLICT` if the name has the other kind.
#[unsafe(no_mangle)]
pub extern "C" fn schedm_declare_cause(
    registry: Option<&schedm_registry_t>,
    name: schedm_str_t,
    kind: schedm_cause_kind_t,
    cause: Option<&mut MaybeUninit<schedm_cause_t>>,
    error: Option<&mut MaybeUninit<schedm_error_t>>,
) -> schedm_status_t {
    call(registry, error, |registry| {
        give(cause, || {
            let kind = match kind {
                SCHEDM_ELIGIBLE_CAUSE => CauseKind::Eligible,
                SCHEDM_LIMITED_CAUSE => CauseKind::Limited,
                _ => return Err(ErrorKind::InvalidArgument.because(format!("unknown kind of cause {kind}"))),
            };
            Ok(registry.0.declare_cause(name.text("the cause's name")?, kind)?.0)
        })
    })
}

/// Finds a cause by name: a built-in one, such as `queue_limit`, or the host's.
///
/// Statuses: `SCHEDM_NOT_FOUND`.
#[unsafe(no_mangle)]
pub extern "C" fn schedm_find_cause(
    registry: Option<&schedm_registry_t>,
    name: schedm_str_t,
    cause: Option<&mut MaybeUninit<schedm_cause_t>>,
    error: Option<&mut MaybeUninit<schedm_error_t>>,
) -> schedm_status_t {
    call(registry, error, |registry| give(cause, || Ok(registry.0.find_cause(name.text("the cause's name")?)?.0)))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_constants_are_the_models_ids() {
        let names = crate::model::Names::built_in();
        let built_in: Vec<_> = names.causes().iter().map(|cause| (cause.id.0.into(), cause.label.value())).collect();
        let constants = [
            (SCHEDM_CAUSE_UNKNOWN, "unknown"),
            (SCHEDM_CAUSE_CAPACITY, "capacity"),
            (SCHEDM_CAUSE_PLACEMENT, "placement"),
            (SCHEDM_CAUSE_PRIORITY, "priority"),
            (SCHEDM_CAUSE_GANG, "gang"),
            (SCHEDM_CAUSE_QUEUE_LIMIT, "queue_limit"),
            (SCHEDM_CAUSE_USER_LIMIT, "user_limit"),
        ];
        assert_eq!(built_in, constants);
    }
}

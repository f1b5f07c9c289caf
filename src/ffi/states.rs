//! States.

// The built-in ids are for the header. A test holds them to the model's.
#![allow(dead_code)]

use super::arguments::give;
use super::guard::call;
use super::registry::schedm_registry_t;
use super::status::{schedm_error_t, schedm_status_t};
use super::text::schedm_str_t;
use crate::api::{AppState, Phase, ResourceSet, TaskState};
use crate::base::error::{ErrorKind, Result};
use crate::model::{StateId, StateKind};
use std::mem::MaybeUninit;

/// A state of a resource set, a task or an application. Declared ones belong to their registry.
pub type schedm_state_t = u32;

/// No state.
pub const SCHEDM_NO_STATE: schedm_state_t = 0;

/// The resource set `allocated`: usage.
pub const SCHEDM_ALLOCATED: schedm_state_t = 0x100;
/// The resource set `pending`: usage.
pub const SCHEDM_PENDING: schedm_state_t = 0x101;
/// The resource set `preempting`: usage.
pub const SCHEDM_PREEMPTING: schedm_state_t = 0x102;
/// The resource set `reserved`: usage.
pub const SCHEDM_RESERVED: schedm_state_t = 0x103;
/// The resource set `revocable_allocated`: usage.
pub const SCHEDM_REVOCABLE_ALLOCATED: schedm_state_t = 0x104;
/// The resource set `guaranteed`: a setting.
pub const SCHEDM_GUARANTEED: schedm_state_t = 0x105;
/// The resource set `max`: a setting.
pub const SCHEDM_MAX: schedm_state_t = 0x106;
/// The resource set `fair_share`: a setting.
pub const SCHEDM_FAIR_SHARE: schedm_state_t = 0x107;
/// The resource set `total`: a setting.
pub const SCHEDM_TOTAL: schedm_state_t = 0x108;
/// The resource set `revocable_total`: a setting.
pub const SCHEDM_REVOCABLE_TOTAL: schedm_state_t = 0x109;

/// The task state `pending`: waiting.
pub const SCHEDM_TASK_PENDING: schedm_state_t = 0x200;
/// The task state `running`: holding.
pub const SCHEDM_TASK_RUNNING: schedm_state_t = 0x201;
/// The task state `finished`: ended.
pub const SCHEDM_TASK_FINISHED: schedm_state_t = 0x202;
/// The task state `failed`: ended.
pub const SCHEDM_TASK_FAILED: schedm_state_t = 0x203;
/// The task state `killed`: ended.
pub const SCHEDM_TASK_KILLED: schedm_state_t = 0x204;
/// The task state `evicted`: ended.
pub const SCHEDM_TASK_EVICTED: schedm_state_t = 0x205;
/// The task state `lost`: ended.
pub const SCHEDM_TASK_LOST: schedm_state_t = 0x206;

/// The application state `pending`: waiting.
pub const SCHEDM_APP_PENDING: schedm_state_t = 0x300;
/// The application state `running`: holding.
pub const SCHEDM_APP_RUNNING: schedm_state_t = 0x301;
/// The application state `completed`: ended.
pub const SCHEDM_APP_COMPLETED: schedm_state_t = 0x302;
/// The application state `failed`: ended.
pub const SCHEDM_APP_FAILED: schedm_state_t = 0x303;
/// The application state `killed`: ended.
pub const SCHEDM_APP_KILLED: schedm_state_t = 0x304;
/// The application state `rejected`: ended.
pub const SCHEDM_APP_REJECTED: schedm_state_t = 0x305;

/// What a state is a state of. Each kind has its own names, at most 256.
pub type schedm_state_kind_t = u32;
/// A resource set.
pub const SCHEDM_STATE_OF_RESOURCES: schedm_state_kind_t = 1;
/// A task.
pub const SCHEDM_STATE_OF_TASK: schedm_state_kind_t = 2;
/// An application.
pub const SCHEDM_STATE_OF_APP: schedm_state_kind_t = 3;

/// What a state means to the library.
pub type schedm_phase_t = u32;
/// A task's resources count as `pending`, and its wait runs.
pub const SCHEDM_PHASE_WAITING: schedm_phase_t = 1;
/// A task's resources count as `allocated`.
pub const SCHEDM_PHASE_HOLDING: schedm_phase_t = 2;
/// A task is live, but its resources do not count.
pub const SCHEDM_PHASE_PAUSED: schedm_phase_t = 3;
/// The task or application is counted and forgotten.
pub const SCHEDM_PHASE_ENDED: schedm_phase_t = 4;
/// A resource set that is summed upward.
pub const SCHEDM_PHASE_USAGE: schedm_phase_t = 5;
/// A resource set that is the queue's own.
pub const SCHEDM_PHASE_SETTING: schedm_phase_t = 6;

/// cbindgen:ignore
const PHASES: [(schedm_phase_t, Phase); 6] = [
    (SCHEDM_PHASE_WAITING, Phase::Waiting),
    (SCHEDM_PHASE_HOLDING, Phase::Holding),
    (SCHEDM_PHASE_PAUSED, Phase::Paused),
    (SCHEDM_PHASE_ENDED, Phase::Ended),
    (SCHEDM_PHASE_USAGE, Phase::Usage),
    (SCHEDM_PHASE_SETTING, Phase::Setting),
];

fn state_kind(kind: schedm_state_kind_t) -> Result<StateKind> {
    match kind {
        SCHEDM_STATE_OF_RESOURCES => Ok(StateKind::Set),
        SCHEDM_STATE_OF_TASK => Ok(StateKind::Task),
        SCHEDM_STATE_OF_APP => Ok(StateKind::App),
        _ => Err(ErrorKind::InvalidArgument.because(format!("unknown kind of state {kind}"))),
    }
}

pub(super) fn phase_number(phase: Phase) -> schedm_phase_t {
    PHASES.into_iter().find(|&(_, known)| known == phase).map_or(0, |(number, _)| number)
}

pub(super) fn optional_state(state: schedm_state_t) -> Option<StateId> {
    (state != SCHEDM_NO_STATE).then_some(StateId(state))
}

/// A task's or an application's. The model tells which by the id, whatever type it has here.
pub(super) fn counted_state(state: schedm_state_t) -> TaskState {
    TaskState(StateId(state))
}

/// Declares a state, or gives the one that already has this name and phase.
///
/// Statuses: `SCHEDM_CONFLICT` if the name has another phase.
#[unsafe(no_mangle)]
pub extern "C" fn schedm_declare_state(
    registry: Option<&schedm_registry_t>,
    kind: schedm_state_kind_t,
    name: schedm_str_t,
    phase: schedm_phase_t,
    state: Option<&mut MaybeUninit<schedm_state_t>>,
    error: Option<&mut MaybeUninit<schedm_error_t>>,
) -> schedm_status_t {
    call(registry, error, |registry| {
        give(state, || {
            let known = PHASES.into_iter().find(|&(number, _)| number == phase);
            let (_, phase) =
                known.ok_or_else(|| ErrorKind::InvalidArgument.because(format!("unknown phase {phase}")))?;
            let (kind, name) = (state_kind(kind)?, name.text("the state's name")?);
            Ok(match kind {
                StateKind::Set => registry.0.declare_state::<ResourceSet>(name, phase)?.0.0,
                StateKind::Task => registry.0.declare_state::<TaskState>(name, phase)?.0.0,
                StateKind::App => registry.0.declare_state::<AppState>(name, phase)?.0.0,
            })
        })
    })
}

/// Finds a state by name: a built-in one, a view's, or the host's. `phase` may be NULL.
///
/// Statuses: `SCHEDM_NOT_FOUND`.
#[unsafe(no_mangle)]
pub extern "C" fn schedm_find_state(
    registry: Option<&schedm_registry_t>,
    kind: schedm_state_kind_t,
    name: schedm_str_t,
    state: Option<&mut MaybeUninit<schedm_state_t>>,
    phase: Option<&mut MaybeUninit<schedm_phase_t>>,
    error: Option<&mut MaybeUninit<schedm_error_t>>,
) -> schedm_status_t {
    call(registry, error, |registry| {
        give(state, || {
            let (kind, name) = (state_kind(kind)?, name.text("the state's name")?);
            let (id, found_phase) = match kind {
                StateKind::Set => registry.0.find_state(name).map(|(ResourceSet(id), phase)| (id, phase)),
                StateKind::Task => registry.0.find_state(name).map(|(TaskState(id), phase)| (id, phase)),
                StateKind::App => registry.0.find_state(name).map(|(AppState(id), phase)| (id, phase)),
            }?;
            if let Some(phase) = phase {
                phase.write(phase_number(found_phase));
            }
            Ok(id.0)
        })
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_constants_are_the_models_ids() {
        let constants: [(StateKind, &[(u32, &str)]); 3] = [
            (
                StateKind::Set,
                &[
                    (SCHEDM_ALLOCATED, "allocated"),
                    (SCHEDM_PENDING, "pending"),
                    (SCHEDM_PREEMPTING, "preempting"),
                    (SCHEDM_RESERVED, "reserved"),
                    (SCHEDM_REVOCABLE_ALLOCATED, "revocable_allocated"),
                    (SCHEDM_GUARANTEED, "guaranteed"),
                    (SCHEDM_MAX, "max"),
                    (SCHEDM_FAIR_SHARE, "fair_share"),
                    (SCHEDM_TOTAL, "total"),
                    (SCHEDM_REVOCABLE_TOTAL, "revocable_total"),
                ],
            ),
            (
                StateKind::Task,
                &[
                    (SCHEDM_TASK_PENDING, "pending"),
                    (SCHEDM_TASK_RUNNING, "running"),
                    (SCHEDM_TASK_FINISHED, "finished"),
                    (SCHEDM_TASK_FAILED, "failed"),
                    (SCHEDM_TASK_KILLED, "killed"),
                    (SCHEDM_TASK_EVICTED, "evicted"),
                    (SCHEDM_TASK_LOST, "lost"),
                ],
            ),
            (
                StateKind::App,
                &[
                    (SCHEDM_APP_PENDING, "pending"),
                    (SCHEDM_APP_RUNNING, "running"),
                    (SCHEDM_APP_COMPLETED, "completed"),
                    (SCHEDM_APP_FAILED, "failed"),
                    (SCHEDM_APP_KILLED, "killed"),
                    (SCHEDM_APP_REJECTED, "rejected"),
                ],
            ),
        ];
        let names = crate::model::Names::built_in();
        for (kind, constants) in constants {
            let built_in: Vec<_> = names.states(kind).iter().map(|state| (state.id.0, state.name())).collect();
            assert_eq!(built_in, constants);
        }
    }
}

//! States. Each kind has a type of its own, so that one cannot be given for another.

use super::{Phase, Registry, Result};
use crate::model::{StateId, StateKind};

mod sealed {
    use super::{StateId, StateKind};

    pub trait Sealed: Copy {
        const KIND: StateKind;
        fn from_id(id: StateId) -> Self;
        fn id(self) -> StateId;
    }
}

/// A [`ResourceSet`], a [`TaskState`] or an [`AppState`]. Declared ones belong to their registry.
pub trait State: sealed::Sealed {}

/// A [`TaskState`] or an [`AppState`].
pub trait CountedState: State {}
impl CountedState for TaskState {}
impl CountedState for AppState {}

macro_rules! states {
    ($(#[$doc:meta])+ $type:ident of $kind:ident: $($(#[$meaning:meta])+ $name:ident = $index:literal,)+) => {
        $(#[$doc])+
        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        pub struct $type(pub(crate) StateId);

        impl $type {$(
            $(#[$meaning])+
            pub const $name: $type = $type(StateId::new(StateKind::$kind, $index));
        )+}

        impl State for $type {}

        impl sealed::Sealed for $type {
            const KIND: StateKind = StateKind::$kind;

            fn from_id(id: StateId) -> Self {
                $type(id)
            }

            fn id(self) -> StateId {
                self.0
            }
        }

        #[cfg(test)]
        impl $type {
            const BUILT_IN: &[($type, &str)] = &[$(($type::$name, stringify!($name))),+];
        }
    };
}

states! {
    /// One of a queue's sets of amounts: usage, which is summed upward, or a setting, which is the queue's own.
    ResourceSet of Set:
    /// Usage: what is held.
    ALLOCATED = 0,
    /// Usage: what is waited for.
    PENDING = 1,
    /// Usage: what is about to be preempted.
    PREEMPTING = 2,
    /// Usage: what is reserved.
    RESERVED = 3,
    /// Usage: what is held, and can be revoked.
    REVOCABLE_ALLOCATED = 4,
    /// A setting: what the queue is promised.
    GUARANTEED = 5,
    /// A setting: the most that it may hold.
    MAX = 6,
    /// A setting: its fair share.
    FAIR_SHARE = 7,
    /// A setting: all that the cluster or a partition has.
    TOTAL = 8,
    /// A setting: all that it can lend revocably.
    REVOCABLE_TOTAL = 9,
}

states! {
    /// The state of a task.
    TaskState of Task:
    /// It waits.
    PENDING = 0,
    /// It holds its resources.
    RUNNING = 1,
    /// It has ended well.
    FINISHED = 2,
    /// It has ended by its own fault.
    FAILED = 3,
    /// It was ended on request.
    KILLED = 4,
    /// It was ended to make room.
    EVICTED = 5,
    /// It was ended by the cluster's fault.
    LOST = 6,
}

states! {
    /// The state of an application.
    AppState of App:
    /// It waits.
    PENDING = 0,
    /// It runs.
    RUNNING = 1,
    /// It has ended well.
    COMPLETED = 2,
    /// It has ended by its own fault.
    FAILED = 3,
    /// It was ended on request.
    KILLED = 4,
    /// It was never admitted.
    REJECTED = 5,
}

impl Registry {
    /// Declares a state, or gives the one that already has this name and phase. Each kind has at most 256.
    ///
    /// ```
    /// use schedmetrics::{Phase, Registry, TaskState};
    ///
    /// let registry = Registry::new()?;
    /// let suspended: TaskState = registry.declare_state("suspended", Phase::Paused)?;
    /// assert_eq!(registry.find_state("suspended")?, (suspended, Phase::Paused));
    /// # Ok::<(), schedmetrics::Error>(())
    /// ```
    pub fn declare_state<S: State>(&self, name: &str, phase: Phase) -> Result<S> {
        self.call(|core| core.model()?.declare_state(S::KIND, name, phase).map(S::from_id))
    }

    /// Finds a state by name, with its phase: a built-in one, a view's, or the host's.
    pub fn find_state<S: State>(&self, name: &str) -> Result<(S, Phase)> {
        self.call(|core| {
            core.model()?.names().find_state(S::KIND, name).map(|state| (S::from_id(state.id), state.phase))
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn check<S: State>(constants: &[(S, &str)]) {
        let names = crate::model::Names::built_in();
        let built_in: Vec<_> =
            names.states(S::KIND).iter().map(|state| (state.id, state.name().to_uppercase())).collect();
        assert_eq!(built_in, constants.iter().map(|&(state, name)| (state.id(), name.to_owned())).collect::<Vec<_>>());
    }

    #[test]
    fn the_constants_are_the_models_ids() {
        check(ResourceSet::BUILT_IN);
        check(TaskState::BUILT_IN);
        check(AppState::BUILT_IN);
    }
}

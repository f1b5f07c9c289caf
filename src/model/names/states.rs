//! The states of resource sets, tasks and applications.

use super::Names;
use crate::base::error::{Error, ErrorKind, Result, ensure, quoted};
use crate::base::label::Label;

pub const MAX_STATES: usize = 256;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum StateKind {
    Set = 1,
    Task = 2,
    App = 3,
}

impl StateKind {
    pub fn noun(self) -> &'static str {
        match self {
            StateKind::Set => "resource set",
            StateKind::Task => "task",
            StateKind::App => "application",
        }
    }
}

/// What a state means to the library.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Phase {
    /// A task's resources count as `pending`, and its wait runs.
    Waiting,
    /// A task's resources count as `allocated`.
    Holding,
    /// A task is live, but its resources do not count.
    Paused,
    /// The task or application is counted and forgotten.
    Ended,
    /// A resource set that is summed upward.
    Usage,
    /// A resource set that is the queue's own.
    Setting,
}

/// The kind is in the second byte, so that a state of the wrong kind is caught.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct StateId(pub u32);

impl StateId {
    pub const ALLOCATED: StateId = StateId::new(StateKind::Set, 0);
    pub const PENDING: StateId = StateId::new(StateKind::Set, 1);
    pub const REVOCABLE_ALLOCATED: StateId = StateId::new(StateKind::Set, 4);
    pub const GUARANTEED: StateId = StateId::new(StateKind::Set, 5);
    pub const MAX: StateId = StateId::new(StateKind::Set, 6);
    pub const FAIR_SHARE: StateId = StateId::new(StateKind::Set, 7);
    pub const TOTAL: StateId = StateId::new(StateKind::Set, 8);
    pub const REVOCABLE_TOTAL: StateId = StateId::new(StateKind::Set, 9);
    pub const TASK_FINISHED: StateId = StateId::new(StateKind::Task, 2);
    pub const TASK_EVICTED: StateId = StateId::new(StateKind::Task, 5);
    pub const APP_RUNNING: StateId = StateId::new(StateKind::App, 1);

    pub const fn new(kind: StateKind, index: u8) -> StateId {
        StateId((kind as u32) << 8 | index as u32)
    }

    pub fn index(self) -> u8 {
        self.0 as u8
    }

    pub fn is(self, kind: StateKind) -> bool {
        self.0 >> 8 == kind as u32
    }
}

#[derive(Clone, Debug)]
pub struct State {
    pub id: StateId,
    pub phase: Phase,
    pub label: Label,
}

impl State {
    pub fn name(&self) -> &str {
        self.label.value()
    }
}

// The order gives the ids, which are constants of the C ABI.
pub(super) const BUILT_IN: [(StateKind, Phase, &[&str]); 8] = [
    (StateKind::Set, Phase::Usage, &["allocated", "pending", "preempting", "reserved", "revocable_allocated"]),
    (StateKind::Set, Phase::Setting, &["guaranteed", "max", "fair_share", "total", "revocable_total"]),
    (StateKind::Task, Phase::Waiting, &["pending"]),
    (StateKind::Task, Phase::Holding, &["running"]),
    (StateKind::Task, Phase::Ended, &["finished", "failed", "killed", "evicted", "lost"]),
    (StateKind::App, Phase::Waiting, &["pending"]),
    (StateKind::App, Phase::Holding, &["running"]),
    (StateKind::App, Phase::Ended, &["completed", "failed", "killed", "rejected"]),
];

impl Names {
    pub fn states(&self, kind: StateKind) -> &[State] {
        &self.states[kind as usize - 1]
    }

    pub fn find_state(&self, kind: StateKind, name: &str) -> Result<&State> {
        let found = self.states(kind).iter().find(|state| state.name() == name);
        found.ok_or_else(|| ErrorKind::UnknownState.because(format!("unknown {} state {}", kind.noun(), quoted(name))))
    }

    pub fn state(&self, kind: StateKind, id: StateId) -> Result<&State> {
        let found = self.states(kind).get(usize::from(id.index())).filter(|_| id.is(kind));
        found.ok_or_else(|| self.no_such_state(kind, id))
    }

    #[cold]
    fn no_such_state(&self, wanted: StateKind, id: StateId) -> Error {
        let all = [StateKind::Set, StateKind::Task, StateKind::App].into_iter();
        let other = all
            .flat_map(|kind| self.states(kind).iter().map(move |state| (kind, state)))
            .find(|(_, state)| state.id == id);
        ErrorKind::UnknownState.because(match other {
            Some((kind, state)) => {
                format!("{} is a state of {}s, not of {}s", quoted(state.name()), kind.noun(), wanted.noun())
            }
            None => format!("unknown {} state id {}", wanted.noun(), id.0),
        })
    }

    /// The state of a task or of an application, whichever the id is.
    pub fn counted_state(&self, id: StateId) -> Result<&State> {
        self.state(if id.is(StateKind::App) { StateKind::App } else { StateKind::Task }, id)
    }

    /// The state behind an id that has been checked.
    pub fn known(&self, id: StateId) -> &State {
        &self.states[(id.0 >> 8) as usize - 1][usize::from(id.index())]
    }

    /// The id that an identical state already has, or nothing if this one can be added.
    pub(in crate::model) fn check_declaration(
        &self,
        kind: StateKind,
        name: &str,
        phase: Phase,
    ) -> Result<Option<StateId>> {
        let noun = kind.noun();
        ensure!(!name.is_empty(), InvalidArgument, "a state needs a name");
        let fits = (kind == StateKind::Set) == matches!(phase, Phase::Usage | Phase::Setting);
        ensure!(fits, InvalidArgument, "the {noun} state {} cannot have the phase {phase:?}", quoted(name));
        if let Ok(State { id, phase: had, .. }) = self.find_state(kind, name) {
            ensure!(*had == phase, Conflict, "the {noun} state {} already has the phase {had:?}", quoted(name));
            return Ok(Some(*id));
        }
        ensure!(self.states(kind).len() < MAX_STATES, InvalidArgument, "more than {MAX_STATES} {noun} states");
        Ok(None)
    }

    pub(in crate::model) fn add_state(&mut self, kind: StateKind, name: &str, phase: Phase) -> StateId {
        let states = &mut self.states[kind as usize - 1];
        let id = StateId::new(kind, states.len() as u8);
        states.push(State { id, phase, label: Label::new("state", name) });
        id
    }
}

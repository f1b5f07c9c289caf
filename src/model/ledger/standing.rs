//! What the ledger remembers of a live id.

use crate::base::clock::{Time, elapsed};
use crate::model::names::{CauseId, StateId, StateKind};

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Activity {
    Waiting {
        cause: CauseId,
    },
    /// `set` is the index of the usage set that the resources count in.
    Holding {
        set: u8,
    },
    Paused {
        has_waited: bool,
    },
}

/// What stays true of an id once a report has said it.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Flags(u8);

impl Flags {
    const TOGETHER: u8 = 1;
    const SPREAD: u8 = 2;

    #[inline(always)]
    pub fn with(self, together: bool, spread: bool) -> Flags {
        Flags(self.0 | (u8::from(together) * Flags::TOGETHER) | (u8::from(spread) * Flags::SPREAD))
    }
}

/// There may be ten million of these, so it is kept to 16 bytes.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Standing {
    /// When a run began. When a wait would have begun, had it never been paused. The length of a paused wait.
    pub time: Time,
    /// How many identical tasks the id stands for.
    pub count: u32,
    /// The index of its state.
    pub state: u8,
    pub flags: Flags,
    pub activity: Activity,
}

const _: () = assert!(size_of::<Standing>() == 16);

impl Standing {
    pub fn together(&self) -> bool {
        self.flags.0 & Flags::TOGETHER != 0
    }

    pub fn spread(&self) -> bool {
        self.flags.0 & Flags::SPREAD != 0
    }

    /// The wait so far, if it is in the course of one.
    #[inline(always)]
    pub fn wait(&self, now: Time) -> Option<u64> {
        match self.activity {
            Activity::Waiting { .. } => Some(elapsed(self.time, now)),
            Activity::Paused { has_waited: true } => Some(self.time as u64),
            _ => None,
        }
    }

    /// The run so far, if it holds.
    #[inline(always)]
    pub fn run(&self, now: Time) -> Option<u64> {
        self.held_as().map(|_| elapsed(self.time, now))
    }

    /// Nothing unless it waits.
    #[inline(always)]
    pub fn cause(&self) -> Option<CauseId> {
        if let Activity::Waiting { cause, .. } = self.activity { Some(cause) } else { None }
    }

    /// Nothing unless it holds.
    #[inline(always)]
    pub fn held_as(&self) -> Option<StateId> {
        if let Activity::Holding { set } = self.activity { Some(StateId::new(StateKind::Set, set)) } else { None }
    }

    /// Whether its resources are part of what its queue holds.
    #[inline(always)]
    pub fn is_held(&self) -> bool {
        self.held_as().is_some_and(|set| set != StateId::REVOCABLE_ALLOCATED)
    }
}

//! Why a task waits.

use super::Names;
use crate::base::error::{ErrorKind, Result, ensure, quoted};
use crate::base::label::Label;

const MAX_CAUSES: usize = 64;

/// Each name, and whether it is limited. The order gives the ids, which are constants of the C ABI.
pub(super) const BUILT_IN: [(&str, bool); 7] = [
    ("unknown", false),
    ("capacity", false),
    ("placement", false),
    ("priority", false),
    ("gang", false),
    ("queue_limit", true),
    ("user_limit", true),
];

/// Counts from 1, so that 0 can mean that none is given.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct CauseId(pub u8);

impl CauseId {
    pub const UNKNOWN: CauseId = CauseId(1);
    pub const PLACEMENT: CauseId = CauseId(3);
    pub const PRIORITY: CauseId = CauseId(4);
    pub const QUEUE_LIMIT: CauseId = CauseId(6);
    pub const USER_LIMIT: CauseId = CauseId(7);
}

#[derive(Clone, Debug)]
pub struct Cause {
    pub id: CauseId,
    pub label: Label,
    /// Policy bars the task from starting.
    pub limited: bool,
}

impl Names {
    pub fn causes(&self) -> &[Cause] {
        &self.causes
    }

    pub fn cause(&self, id: CauseId) -> &Cause {
        &self.causes[usize::from(id.0) - 1]
    }

    pub fn check_cause(&self, id: u32) -> Result<CauseId> {
        ensure!((1..=self.causes.len()).contains(&(id as usize)), UnknownCause, "unknown cause id {id}");
        Ok(CauseId(id as u8))
    }

    pub fn find_cause(&self, name: &str) -> Result<&Cause> {
        let found = self.causes.iter().find(|cause| cause.label.value() == name);
        found.ok_or_else(|| ErrorKind::UnknownCause.because(format!("unknown cause {}", quoted(name))))
    }

    /// The id that an identical cause already has, or nothing if this one can be added.
    pub(in crate::model) fn check_new_cause(&self, name: &str, limited: bool) -> Result<Option<CauseId>> {
        ensure!(!name.is_empty(), InvalidArgument, "a cause needs a name");
        if let Ok(cause) = self.find_cause(name) {
            let kind = if cause.limited { "limited" } else { "eligible" };
            ensure!(cause.limited == limited, Conflict, "the cause {} is already {kind}", quoted(name));
            return Ok(Some(cause.id));
        }
        ensure!(self.causes.len() < MAX_CAUSES, InvalidArgument, "more than {MAX_CAUSES} causes");
        Ok(None)
    }

    pub(in crate::model) fn add_cause(&mut self, name: &str, limited: bool) -> CauseId {
        let id = CauseId(self.causes.len() as u8 + 1);
        self.causes.push(Cause { id, label: Label::new("cause", name), limited });
        id
    }
}

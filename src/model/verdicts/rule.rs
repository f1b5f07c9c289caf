//! The rule, as docs/verdicts.md gives it.

use super::demand::Ask;
use crate::base::number::Fixed;
use crate::model::collections::Sparse;
use crate::model::names::{CauseId, ResourceId, StateId};
use crate::model::values::Values;

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Verdict {
    pub limited: bool,
    pub starved: bool,
    pub underused: bool,
}

/// How a setting meets a demand.
#[derive(Clone, Copy, Default)]
struct Fit {
    /// A required type is in force, and has no room.
    blocks: bool,
    /// Some type is in force, and has room.
    has_room: bool,
    /// A required type is not in force.
    lacks_a_type: bool,
}

impl Fit {
    /// Takes in one type, of which the queue would hold `needed` with the smallest ask.
    #[inline(always)]
    fn note(&mut self, ask: &Ask, needed: Fixed, in_force: Option<Fixed>) {
        match in_force {
            Some(setting) if needed <= setting => self.has_room = true,
            Some(_) => self.blocks |= ask.required,
            None => self.lacks_a_type |= ask.required,
        }
    }

    fn owes_a_place(self) -> bool {
        self.has_room && !self.blocks
    }
}

/// A queue, as the rule sees it.
pub struct Case<'a> {
    pub own: &'a Values,
    pub demand: &'a [Ask],
    /// What its descendants hold.
    pub held_below: &'a Sparse<ResourceId, Fixed>,
}

impl Case<'_> {
    #[inline(always)]
    pub fn held(&self, resource: ResourceId) -> Fixed {
        self.own.held.amount(resource) + self.held_below.get(resource).copied().unwrap_or_default()
    }

    #[inline(always)]
    pub fn verdict(&self, is_top: bool) -> Verdict {
        if self.demand.is_empty() {
            let limited = self.own.ledger().causes.amount(CauseId::QUEUE_LIMIT) > Fixed::ZERO;
            return Verdict { limited, ..Verdict::default() };
        }
        let mut in_force =
            [StateId::GUARANTEED, StateId::MAX, StateId::TOTAL].map(|state| self.own.sets.setting(state));
        let [mut guaranteed, mut max, mut total] = [Fit::default(); 3];
        for ask in self.demand {
            let needed = self.held(ask.resource) + ask.smallest;
            guaranteed.note(ask, needed, in_force[0].get(ask.resource));
            max.note(ask, needed, in_force[1].get(ask.resource));
            if is_top {
                total.note(ask, needed, in_force[2].get(ask.resource));
            }
        }
        Verdict {
            limited: max.blocks,
            starved: !max.blocks && guaranteed.owes_a_place(),
            underused: !max.blocks && total.owes_a_place() && !total.lacks_a_type,
        }
    }
}

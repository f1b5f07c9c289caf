//! The rule, as docs/verdicts.md gives it.

use super::demand::Demand;
use crate::base::number::Fixed;
use crate::model::collections::Sparse;
use crate::model::names::{CauseId, ResourceId, StateId};
use crate::model::values::Values;
use smallvec::SmallVec;

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Verdict {
    pub limited: bool,
    pub starved: bool,
    pub underused: bool,
}

/// How a setting meets a demand.
#[derive(Clone, Copy, Debug, Default)]
pub struct Fit {
    /// A required type that has no room.
    pub blocks: Option<ResourceId>,
    /// A type that has room, unless the setting blocks.
    pub owes: Option<ResourceId>,
    /// Some required type is not in force.
    lacks_a_type: bool,
}

/// A queue, as the rule sees it.
pub struct Case<'a> {
    own: &'a Values,
    demand: &'a Demand,
    /// For each type of the demand, what the queue would hold with the smallest ask.
    needed: SmallVec<[Fixed; 4]>,
}

impl<'a> Case<'a> {
    #[inline(always)]
    pub fn new(own: &'a Values, held_below: Option<&Sparse<ResourceId, Fixed>>, demand: &'a Demand) -> Self {
        let mut needed = SmallVec::new();
        for ask in demand.asks() {
            let below = held_below.and_then(|held| held.get(ask.resource)).copied().unwrap_or_default();
            needed.push(own.held.amount(ask.resource) + below + ask.smallest);
        }
        Case { own, demand, needed }
    }

    #[inline(always)]
    pub fn fit(&self, setting: StateId) -> Fit {
        let (mut fit, mut in_force) = (Fit::default(), self.own.sets.setting(setting));
        for (ask, &needed) in self.demand.asks().iter().zip(&self.needed) {
            match in_force(ask.resource) {
                Some(amount) if needed <= amount => fit.owes = fit.owes.or(Some(ask.resource)),
                Some(_) if ask.required => return Fit { blocks: Some(ask.resource), ..Fit::default() },
                Some(_) => {}
                None => fit.lacks_a_type |= ask.required,
            }
        }
        fit
    }

    #[inline(always)]
    pub fn verdict(&self, is_top: bool) -> Verdict {
        if self.demand.asks().is_empty() {
            let limited = self.own.ledger().causes.amount(CauseId::QUEUE_LIMIT) > Fixed::ZERO;
            return Verdict { limited, ..Verdict::default() };
        }
        if self.fit(StateId::MAX).blocks.is_some() {
            return Verdict { limited: true, ..Verdict::default() };
        }
        let underused = is_top && matches!(self.fit(StateId::TOTAL), Fit { owes: Some(_), lacks_a_type: false, .. });
        Verdict { limited: false, starved: self.fit(StateId::GUARANTEED).owes.is_some(), underused }
    }
}

//! Keeps the verdicts current, at a cost that follows a queue's depth and never the number of queues.
//!
//! A queue that has no settings has no verdict, and passes on all that it gets. So only the others are
//! *judges*, and every queue tells the nearest judge above it what it holds and what it demands. A tree
//! with no judge keeps nothing at all.

use super::Tree;
use crate::base::number::Fixed;
use crate::model::collections::Sparse;
use crate::model::moment::Moment;
use crate::model::names::{Names, ResourceId, StateId};
use crate::model::verdicts::{Asks, Case, Demand};

#[derive(Clone, Copy, Default, PartialEq)]
enum Role {
    #[default]
    None,
    /// Its descendants are still being attached to it. Until then it passes on all that it gets.
    Gathering,
    Judge,
}

/// What a queue's own waiting tasks ask for and, in a judge, what is attached to it.
#[derive(Default)]
pub(super) struct Pool {
    pub asks: Asks,
    held_below: Sparse<ResourceId, Fixed>,
}

#[derive(Default)]
pub(super) struct Judging {
    role: Role,
    /// The slot of the judge that it is attached to.
    pub above: Option<u32>,
    /// Whether all of its waiting tasks are among its asks.
    has_all_asks: bool,
    pub pool: Option<Box<Pool>>,
}

impl Tree {
    #[inline(always)]
    fn judging(&self, slot: u32) -> &Judging {
        &self.branches[slot as usize].judging
    }

    fn judging_mut(&mut self, slot: u32) -> &mut Judging {
        &mut self.branches[slot as usize].judging
    }

    /// Whether any verdict depends on the queue.
    #[inline(always)]
    pub fn is_watched(&self, slot: u32) -> bool {
        self.judging(slot).role != Role::None || self.judging(slot).above.is_some()
    }

    pub fn is_judge(&self, slot: u32) -> bool {
        self.judging(slot).role == Role::Judge
    }

    fn nearest_judge_above(&self, slot: u32) -> Option<u32> {
        let ancestors = std::iter::successors(self.get(slot).parent, |ancestor| self.get(ancestor.slot).parent);
        ancestors.map(|ancestor| ancestor.slot).find(|&ancestor| self.judging(ancestor).role != Role::None)
    }

    /// For a new queue. A partition's top is always a judge, since demand stops there.
    pub(super) fn start_judging(&mut self, slot: u32) {
        let role = if self.get(slot).is_top() { Role::Judge } else { Role::None };
        let above = self.nearest_judge_above(slot);
        let has_all_asks = role == Role::Judge || above.is_some();
        *self.judging_mut(slot) = Judging { role, above, has_all_asks, pool: None };
    }

    /// The demand of the queue's own work, and of what is attached to it.
    #[inline(always)]
    pub fn demand(&self, slot: u32, names: &Names) -> Demand {
        let mut demand = self.judging(slot).pool.as_ref().map_or_else(Demand::default, |pool| pool.asks.demand());
        if self.roll_up || !self.has_children(slot) {
            demand.add_direct(self.get(slot).own.sets.direct(StateId::PENDING), names);
        }
        demand
    }

    /// What the queue itself holds, and what is attached to it.
    pub fn held(&self, slot: u32, resource: ResourceId) -> Fixed {
        let below = self.judging(slot).pool.as_ref().and_then(|pool| pool.held_below.get(resource));
        self.get(slot).own.held.amount(resource) + below.copied().unwrap_or_default()
    }

    /// What the rule needs to judge a queue.
    #[inline(always)]
    pub fn case<'a>(&'a self, slot: u32, demand: &'a Demand) -> Case<'a> {
        let held_below = self.judging(slot).pool.as_ref().map(|pool| &pool.held_below);
        Case::new(&self.get(slot).own, held_below, demand)
    }

    #[inline(always)]
    fn passes_demand(&self, slot: u32) -> bool {
        self.judging(slot).above.is_some() && !self.get(slot).is_top() && !self.get(slot).verdicts.current.limited
    }

    /// The demand that the queue has passed to the judge above it.
    #[inline(always)]
    pub(super) fn offer(&self, slot: u32, names: &Names) -> Demand {
        if self.passes_demand(slot) { self.demand(slot, names) } else { Demand::default() }
    }

    /// Renews a judge's verdict. Gives the demand that the queue should now pass on.
    #[inline(always)]
    fn review(&mut self, slot: u32, names: &Names, now: Moment) -> Demand {
        let demand = self.demand(slot, names);
        if self.is_judge(slot) {
            let verdict = self.case(slot, &demand).verdict(self.get(slot).is_top());
            if verdict != self.get(slot).verdicts.current {
                self.get_mut(slot).verdicts.set(verdict, now);
            }
        }
        if self.passes_demand(slot) { demand } else { Demand::default() }
    }

    /// Follows a change of a queue, which had offered this and now holds so much more.
    pub(super) fn settle(
        &mut self,
        slot: u32,
        offered: Demand,
        more_held: &[(ResourceId, Fixed)],
        names: &Names,
        now: Moment,
    ) {
        let offer = self.review(slot, names, now);
        self.pass_upward(slot, [offered, offer], more_held, names, |tree, judge| tree.review(judge, names, now));
    }

    /// Replaces a queue's offer in the judge above it, and so on while anything changes. `new_offer`
    /// gives each judge's own.
    #[inline(always)]
    fn pass_upward(
        &mut self,
        mut slot: u32,
        [mut before, mut after]: [Demand; 2],
        more_held: &[(ResourceId, Fixed)],
        names: &Names,
        new_offer: impl Fn(&mut Tree, u32) -> Demand,
    ) {
        while let Some(judge) = self.judging(slot).above.filter(|_| before != after || !more_held.is_empty()) {
            let offered = self.offer(judge, names);
            let pool = self.judging_mut(judge).pool.get_or_insert_default();
            pool.asks.replace(&before, &after);
            for &(resource, more) in more_held {
                *pool.held_below.entry(resource) += more;
            }
            after = new_offer(self, judge);
            before = offered;
            slot = judge;
        }
    }

    /// Says whether the queue was no judge yet. If so, the caller must attach its subtree, and then call `begin_verdicts`.
    #[inline(always)]
    pub fn appoint(&mut self, slot: u32) -> bool {
        let is_new = self.judging(slot).role == Role::None;
        if is_new {
            self.judging_mut(slot).role = Role::Gathering;
        }
        is_new
    }

    /// Moves a queue to the nearest judge above it. Any judge in between is still gathering, so no verdict changes.
    pub fn attach(&mut self, slot: u32, names: &Names) {
        let nearest = self.nearest_judge_above(slot);
        if nearest == self.judging(slot).above {
            return;
        }
        let mut held = Vec::new();
        if self.roll_up {
            held.extend(self.get(slot).own.held.iter().map(|(resource, held)| (resource, held.amount())));
            let below = self.judging(slot).pool.iter().flat_map(|pool| pool.held_below.iter());
            held.extend(below.map(|(resource, held)| (resource, *held)));
            held.retain(|&(_, held)| held != Fixed::ZERO);
        }
        let less: Vec<_> = held.iter().map(|&(resource, held)| (resource, -held)).collect();
        let same_verdict = |tree: &mut Tree, judge| tree.offer(judge, names);
        self.pass_upward(slot, [self.offer(slot, names), Demand::default()], &less, names, same_verdict);
        self.judging_mut(slot).above = nearest;
        self.pass_upward(slot, [Demand::default(), self.offer(slot, names)], &held, names, same_verdict);
    }

    pub fn has_all_asks(&self, slot: u32) -> bool {
        self.judging(slot).has_all_asks
    }

    pub fn note_all_asks(&mut self, slot: u32) {
        self.judging_mut(slot).has_all_asks = true;
    }

    /// Begins to judge a queue whose subtree has been attached.
    pub fn begin_verdicts(&mut self, slot: u32, names: &Names, now: Moment) {
        self.judging_mut(slot).role = Role::Judge;
        self.settle(slot, self.offer(slot, names), &[], names, now);
    }
}

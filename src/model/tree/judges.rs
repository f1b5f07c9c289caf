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

    /// Shows the queue as the rule sees it: the demand of its own work and of what is attached to it, and what they hold.
    #[inline(always)]
    pub fn with_case<T>(&self, slot: u32, names: &Names, look: impl FnOnce(Case) -> T) -> T {
        static NOTHING: Sparse<ResourceId, Fixed> = Sparse::EMPTY;
        let own = &self.get(slot).own;
        let (mut demand, held_below) = match &self.judging(slot).pool {
            Some(pool) => (pool.asks.all(), &pool.held_below),
            None => (&[][..], &NOTHING),
        };
        let with_direct;
        if own.sets.is_given(StateId::PENDING) && (self.roll_up || !self.has_children(slot)) {
            with_direct = Demand::with_direct(demand, own.sets.direct(StateId::PENDING), names);
            demand = with_direct.asks();
        }
        look(Case { own, demand, held_below })
    }

    /// The demand that the queue passes to the judge above it.
    pub(super) fn offer(&self, slot: u32, names: &Names) -> Demand {
        let queue = self.get(slot);
        match self.judging(slot).above.is_some() && !queue.is_top() && !queue.verdicts.current.limited {
            true => self.with_case(slot, names, |case| Demand::of(case.demand)),
            false => Demand::default(),
        }
    }

    /// Renews a judge's verdict. If that may change its offer, `offered` gets the one before, unless it has an earlier one.
    fn review(&mut self, slot: u32, offered: &mut Option<Demand>, names: &Names, now: Moment) {
        if !self.is_judge(slot) {
            return;
        }
        let queue = self.get(slot);
        let verdict = self.with_case(slot, names, |case| case.verdict(queue.is_top()));
        if verdict != queue.verdicts.current {
            offered.get_or_insert_with(|| self.offer(slot, names));
            self.get_mut(slot).verdicts.set(verdict, now);
        }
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
        let mut offered = Some(offered);
        self.review(slot, &mut offered, names, now);
        let offers = self.changed_offer(slot, offered, names);
        self.pass_upward(slot, offers, more_held, names, Some(now));
    }

    /// The old offer and the new one, if they differ.
    #[inline(always)]
    fn changed_offer(&self, slot: u32, offered: Option<Demand>, names: &Names) -> Option<[Demand; 2]> {
        let (old, new) = (offered?, self.offer(slot, names));
        (old != new).then_some([old, new])
    }

    /// Tells the judge above a queue what has changed, and so on while anything does. With no moment, the
    /// verdicts stay as they are.
    fn pass_upward(
        &mut self,
        mut slot: u32,
        mut offers: Option<[Demand; 2]>,
        more_held: &[(ResourceId, Fixed)],
        names: &Names,
        now: Option<Moment>,
    ) {
        while let Some(judge) = self.judging(slot).above.filter(|_| offers.is_some() || !more_held.is_empty()) {
            let mut offered = offers.is_some().then(|| self.offer(judge, names));
            let pool = self.judging_mut(judge).pool.get_or_insert_default();
            if let Some([old, new]) = &offers {
                pool.asks.replace(old.asks(), new.asks());
            }
            for &(resource, more) in more_held {
                *pool.held_below.entry(resource) += more;
            }
            if let Some(now) = now {
                self.review(judge, &mut offered, names, now);
            }
            offers = self.changed_offer(judge, offered, names);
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
        self.pass_upward(slot, Some([self.offer(slot, names), Demand::default()]), &less, names, None);
        self.judging_mut(slot).above = nearest;
        self.pass_upward(slot, Some([Demand::default(), self.offer(slot, names)]), &held, names, None);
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

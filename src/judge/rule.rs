//! A piece of work's obstacle, and the queues that are owed its start.

use super::Judge;
use super::holdings::{Promise, in_force};
use super::pool::{Nodes, Supply};
use super::work::Work;
use crate::base::number::Fixed;
use crate::model::{CauseId, Obstacle, Queue, ResourceId, Shared, StateId};

/// An obstacle, with its grounds.
#[derive(Clone, Copy)]
pub enum Ruling<'a> {
    Barred(CauseId),
    LargerThanPool(ResourceId),
    /// One of the work's parts, and the places that it would have on empty nodes.
    LargerThanNodes(usize, u64),
    /// The limiting queue, and the type unless only the host knows it.
    Limit(&'a Shared<Queue>, Option<ResourceId>),
    Full(ResourceId),
    /// One of the work's parts, and the places that it has.
    Fragmented(usize, u64),
    Placement,
    None,
}

impl<'a> Ruling<'a> {
    pub fn obstacle(&self) -> Obstacle {
        match self {
            Ruling::Barred(_) => Obstacle::Barred,
            Ruling::LargerThanPool(_) | Ruling::LargerThanNodes(..) => Obstacle::TooLarge,
            Ruling::Limit(..) => Obstacle::Limit,
            Ruling::Full(_) => Obstacle::Full,
            Ruling::Fragmented(..) => Obstacle::Fragmented,
            Ruling::Placement => Obstacle::Placement,
            Ruling::None => Obstacle::None,
        }
    }

    pub fn limiting_queue(&self) -> Option<&'a Shared<Queue>> {
        if let Ruling::Limit(queue, _) = self { Some(queue) } else { None }
    }
}

fn nothing(_: ResourceId) -> Fixed {
    Fixed::ZERO
}

/// The first type of the ask for which this holds.
fn first_type(work: &Work, holds: impl Fn(ResourceId, Fixed) -> bool) -> Option<ResourceId> {
    work.ask.iter().find(|&&(resource, amount)| holds(resource, amount)).map(|&(resource, _)| resource)
}

impl<'a> Judge<'a> {
    pub(super) fn rule(&self, work: &Work<'a>) -> Ruling<'a> {
        let pool = self.pool(work.queue);
        let bars = |cause: &CauseId| *cause != CauseId::QUEUE_LIMIT && self.capture.names.cause(*cause).limited;
        let limit = |queue: &'a Shared<Queue>| Some(Ruling::Limit(queue, Some(self.over_max(work, queue, nothing)?)));
        (work.causes.iter().copied().find(bars).map(Ruling::Barred))
            .or_else(|| self.beyond(work, |_, supply| supply.size).map(Ruling::LargerThanPool))
            .or_else(|| pool.unplaced(work, Nodes::Empty).map(|(part, places)| Ruling::LargerThanNodes(part, places)))
            .or_else(|| self.lineage(work.queue).find_map(limit))
            .or_else(|| work.causes.contains(&CauseId::QUEUE_LIMIT).then_some(Ruling::Limit(work.queue, None)))
            .or_else(|| self.beyond(work, |_, supply| supply.free).map(Ruling::Full))
            .or_else(|| pool.unplaced(work, Nodes::AS_THEY_ARE).map(|(part, places)| Ruling::Fragmented(part, places)))
            .unwrap_or(if work.causes.contains(&CauseId::PLACEMENT) { Ruling::Placement } else { Ruling::None })
    }

    /// A type of which the work asks for more than this amount of the pool.
    fn beyond(&self, work: &Work, amount: impl Fn(ResourceId, Supply) -> Fixed) -> Option<ResourceId> {
        let pool = self.pool(work.queue);
        first_type(work, |resource, ask| pool.supply(resource).is_some_and(|has| !ask.fits_in(amount(resource, has))))
    }

    /// A type in which the queue's `max` stands in the way.
    fn over_max(&self, work: &Work, queue: &Queue, given_back: impl Fn(ResourceId) -> Fixed) -> Option<ResourceId> {
        first_type(work, |resource, ask| {
            let Some(max) = in_force(queue, StateId::MAX, resource) else { return false };
            let freed = given_back(resource);
            let is_the_pools_end = |supply: Supply| max >= supply.usable && !ask.fits_in(supply.free + freed);
            !ask.fits_in(max - self.holdings().held(queue, resource) + freed)
                && !self.pool(queue).supply(resource).is_some_and(is_the_pools_end)
        })
    }

    /// What the others borrow, seen from a queue, up to one of its ancestors or else the pool's top.
    pub(super) fn others_borrow(
        &self,
        queue: &'a Shared<Queue>,
        up_to: Option<&Shared<Queue>>,
        promise: Promise,
        resource: ResourceId,
    ) -> Fixed {
        let children = self.lineage(queue).take_while(|child| up_to.is_none_or(|last| last.key != child.key));
        let steps = children.zip(self.lineage(queue).skip(1));
        steps.fold(Fixed::ZERO, |sum, (child, parent)| {
            sum + self.holdings().borrowed_beside(child, parent, promise, resource)
        })
    }

    /// The queues that the work starves, the lowest first; or would, if this promise were a guarantee.
    pub(super) fn owed_queues(
        &self,
        work: &Work<'a>,
        ruling: &Ruling<'a>,
        promise: Promise,
    ) -> impl Iterator<Item = &'a Shared<Queue>> {
        let limiting = ruling.limiting_queue();
        let below_limit = self.lineage(work.queue).take_while(move |queue| limiting.is_none_or(|l| l.key != queue.key));
        below_limit.filter(move |queue| {
            self.fits_promise(work, queue, promise) && self.is_kept_out(work, ruling, queue, promise)
        })
    }

    fn fits_promise(&self, work: &Work, queue: &Queue, promise: Promise) -> bool {
        let mut promised = queue.own.sets.setting(promise.setting());
        let mut fits = work.ask.iter().filter_map(|&(resource, ask)| {
            Some(ask.fits_in(promised.get(resource)? - self.holdings().held(queue, resource)))
        });
        fits.next() == Some(true) && fits.all(|fits| fits)
    }

    /// Whether the work would start, if the queue's promise were kept.
    fn is_kept_out(&self, work: &Work, ruling: &Ruling, queue: &'a Shared<Queue>, promise: Promise) -> bool {
        let pool = self.pool(queue);
        let borrowed = |resource| self.others_borrow(queue, ruling.limiting_queue(), promise, resource);
        match ruling {
            Ruling::Barred(_) | Ruling::LargerThanPool(_) | Ruling::LargerThanNodes(..) => false,
            Ruling::Limit(limiting, _) => self.over_max(work, limiting, borrowed).is_none(),
            Ruling::Full(_) | Ruling::Fragmented(..) => {
                self.beyond(work, |resource, supply| supply.free + borrowed(resource)).is_none()
                    && pool.unplaced(work, Nodes::Freed(&borrowed)).is_none()
            }
            Ruling::Placement => pool.would_gain_a_node(work, Nodes::Freed(&borrowed)),
            // A task that waits its turn is not owed a start.
            Ruling::None => !work.causes.contains(&CauseId::PRIORITY),
        }
    }

    /// Whether the work shows that its pool is underused.
    pub(super) fn could_start(&self, work: &Work, ruling: &Ruling) -> bool {
        let pool = self.pool(work.queue);
        matches!(ruling, Ruling::None)
            && !work.ask.is_empty()
            && work.ask.iter().all(|&(resource, _)| pool.supply(resource).is_some())
    }
}

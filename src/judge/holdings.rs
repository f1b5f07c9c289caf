//! What each queue holds, and how much of that a promise covers.

use crate::base::number::Fixed;
use crate::model::{Capture, Figure, Queue, ResourceId, Sparse, StateId};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Promise {
    Guarantee,
    FairShare,
}

impl Promise {
    pub const ALL: [Promise; 2] = [Promise::Guarantee, Promise::FairShare];

    pub fn setting(self) -> StateId {
        [StateId::GUARANTEED, StateId::FAIR_SHARE][self as usize]
    }

    pub fn shortfall(self) -> Figure {
        [Figure::GuaranteedShortfall, Figure::FairShareShortfall][self as usize]
    }
}

/// Nothing where the setting is not in force for the type.
pub fn in_force(queue: &Queue, setting: StateId, resource: ResourceId) -> Option<Fixed> {
    queue.own.sets.limit(setting, resource)
}

/// One type, summed over a queue's children.
#[derive(Clone, Copy, Default)]
struct Below {
    /// 0 with roll-up off.
    held: Fixed,
    /// By promise.
    covered: [Fixed; 2],
}

pub struct Holdings {
    /// By slot. Only a parent has an entry.
    sums: Vec<Option<Sparse<ResourceId, Below>>>,
    /// The sums grow with the depth times the types, which no limit of the model's bounds. So they may stop short.
    pub is_whole: bool,
}

impl Holdings {
    pub fn new(capture: &Capture) -> Holdings {
        let queues = capture.queues.parents_first();
        let slots = queues.iter().map(|queue| queue.key.slot as usize + 1).max().unwrap_or(0);
        let (mut holdings, mut bytes) = (Holdings { sums: vec![None; slots], is_whole: true }, 0);
        for queue in queues.into_iter().rev() {
            let Some(parent) = queue.parent else { continue };
            let mut sums = holdings.sums[parent.slot as usize].take().unwrap_or_default();
            bytes -= sums.bytes();
            for resource in holdings.types(queue) {
                let (sum, held) = (sums.entry(resource), holdings.held(queue, resource));
                if capture.roll_up {
                    sum.held += held;
                }
                for promise in Promise::ALL {
                    sum.covered[promise as usize] += holdings.covered(queue, promise, resource, held);
                }
            }
            bytes += sums.bytes();
            holdings.sums[parent.slot as usize] = Some(sums);
            if bytes > capture.room_for_sums {
                return Holdings { is_whole: false, ..holdings };
            }
        }
        holdings
    }

    pub fn has_children(&self, queue: &Queue) -> bool {
        self.sums[queue.key.slot as usize].is_some()
    }

    /// Each type that the queue or a descendant holds, once.
    pub fn types(&self, queue: &Queue) -> impl Iterator<Item = ResourceId> {
        let below = self.sums[queue.key.slot as usize].iter().flat_map(Sparse::iter).map(|(resource, _)| resource);
        let own = queue.own.held.iter().filter(|(_, held)| held.amount() != Fixed::ZERO).map(|(resource, _)| resource);
        own.chain(below.filter(|&resource| queue.own.held.amount(resource) == Fixed::ZERO))
    }

    fn below(&self, queue: &Queue, resource: ResourceId) -> Below {
        self.sums[queue.key.slot as usize].as_ref().and_then(|sums| sums.get(resource)).copied().unwrap_or_default()
    }

    pub fn held(&self, queue: &Queue, resource: ResourceId) -> Fixed {
        queue.own.held.amount(resource) + self.below(queue, resource).held
    }

    /// The part of what the queue holds.
    fn covered(&self, queue: &Queue, promise: Promise, resource: ResourceId, held: Fixed) -> Fixed {
        let held = held.max(Fixed::ZERO);
        match in_force(queue, promise.setting(), resource) {
            // A partition is a pool of its own, so it takes nothing from the queues outside it.
            _ if queue.is_top() => held,
            Some(promised) => held.min(promised),
            None => self.below(queue, resource).covered[promise as usize],
        }
    }

    pub fn borrowed(&self, queue: &Queue, promise: Promise, resource: ResourceId) -> Fixed {
        let held = self.held(queue, resource);
        (held - self.covered(queue, promise, resource, held)).max(Fixed::ZERO)
    }

    /// What a parent holds beyond this child's part and what covers the child's siblings.
    pub fn borrowed_beside(&self, child: &Queue, parent: &Queue, promise: Promise, resource: ResourceId) -> Fixed {
        let (held, children) = (self.held(child, resource), self.below(parent, resource).covered[promise as usize]);
        let siblings = children - self.covered(child, promise, resource, held);
        (self.held(parent, resource) - held - siblings).max(Fixed::ZERO)
    }
}

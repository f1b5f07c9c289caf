//! The work that could start.

use crate::base::number::Fixed;
use crate::model::collections::{Multiset, Sparse};
use crate::model::names::{Names, ResourceId};
use smallvec::SmallVec;

/// One type of a demand.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Ask {
    pub resource: ResourceId,
    /// The smallest positive ask.
    pub smallest: Fixed,
    /// All of the work asks for the type.
    pub required: bool,
}

/// In order of type. It is empty if no work could start.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Demand(SmallVec<[Ask; 4]>);

impl Demand {
    /// That of one task, whose types come in order.
    #[inline(always)]
    pub fn of_task(amounts: impl Iterator<Item = (ResourceId, Fixed)>, names: &Names) -> Demand {
        let mut demand = Demand::default();
        for (resource, smallest) in amounts {
            if smallest > Fixed::ZERO && !names.resource_type(resource).ignored {
                demand.0.push(Ask { resource, smallest, required: true });
            }
        }
        demand
    }

    #[inline(always)]
    pub fn asks(&self) -> &[Ask] {
        &self.0
    }

    /// A direct `pending` is only a sum, so it counts as one task that asks for the least that there is of each type.
    #[inline(always)]
    pub fn add_direct(&mut self, pending: impl Iterator<Item = (ResourceId, Fixed)>, names: &Names) {
        let least = pending.map(|(resource, amount)| (resource, amount.min(Fixed::from_billionths(1))));
        let direct = Demand::of_task(least, names);
        if self.0.is_empty() {
            *self = direct;
        } else if !direct.0.is_empty() {
            let mut both = Asks::default();
            both.replace(&Demand::default(), self);
            both.replace(&Demand::default(), &direct);
            *self = both.demand();
        }
    }
}

#[derive(Default)]
struct TypeAsks {
    amounts: Multiset,
    /// How many of the demands require the type.
    requiring: u32,
}

/// Any number of demands, which can be taken out again.
#[derive(Default)]
pub struct Asks {
    demands: u32,
    types: Sparse<ResourceId, TypeAsks>,
}

impl Asks {
    /// Takes out one demand and puts in another. Either may be empty.
    pub fn replace(&mut self, old: &Demand, new: &Demand) {
        let is_in = |demand: &Demand, index: usize, ask: &Ask| demand.0.get(index) == Some(ask);
        for (_, ask) in new.0.iter().enumerate().filter(|(index, ask)| !is_in(old, *index, ask)) {
            let asks = self.types.entry(ask.resource);
            asks.amounts.insert(ask.smallest);
            asks.requiring += u32::from(ask.required);
        }
        let mut emptied = false;
        for (_, ask) in old.0.iter().enumerate().filter(|(index, ask)| !is_in(new, *index, ask)) {
            let asks = self.types.entry(ask.resource);
            asks.amounts.remove(ask.smallest);
            asks.requiring -= u32::from(ask.required);
            emptied |= asks.amounts.least().is_none();
        }
        if emptied {
            self.types.retain(|asks| asks.amounts.least().is_some());
        }
        self.demands = self.demands + u32::from(!new.0.is_empty()) - u32::from(!old.0.is_empty());
    }

    /// All of them as one.
    #[inline(always)]
    pub fn demand(&self) -> Demand {
        let mut demand = Demand::default();
        for (resource, asks) in self.types.iter() {
            let smallest = asks.amounts.least().unwrap_or_default();
            demand.0.push(Ask { resource, smallest, required: asks.requiring == self.demands });
        }
        demand
    }
}

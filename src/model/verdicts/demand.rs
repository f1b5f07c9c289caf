//! The work that could start.

use crate::base::number::Fixed;
use crate::model::collections::Multiset;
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

    pub fn of(asks: &[Ask]) -> Demand {
        Demand(SmallVec::from_slice(asks))
    }

    /// Other work together with a direct `pending`. That is only a sum, so it counts as one task that asks for
    /// the least that there is of each type.
    pub fn with_direct(other: &[Ask], pending: impl Iterator<Item = (ResourceId, Fixed)>, names: &Names) -> Demand {
        let least = pending.map(|(resource, amount)| (resource, amount.min(Fixed::from_billionths(1))));
        let direct = Demand::of_task(least, names);
        if other.is_empty() {
            return direct;
        }
        let mut both = Asks::default();
        both.replace(&[], other);
        both.replace(&[], direct.asks());
        both.all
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
    /// All of them as one.
    all: Demand,
    /// For each type of `all`.
    types: Vec<TypeAsks>,
}

impl Asks {
    #[inline(always)]
    pub fn all(&self) -> &[Ask] {
        &self.all.0
    }

    /// The asks of a type, which are made if need be.
    #[inline(always)]
    fn of(&mut self, ask: &Ask) -> &mut TypeAsks {
        let index = self.all.0.binary_search_by_key(&ask.resource, |other| other.resource).unwrap_or_else(|index| {
            self.all.0.insert(index, *ask);
            self.types.insert(index, TypeAsks::default());
            index
        });
        &mut self.types[index]
    }

    /// Takes out one demand and puts in another. Either may be empty.
    pub fn replace(&mut self, old: &[Ask], new: &[Ask]) {
        for (_, ask) in new.iter().enumerate().filter(|&(index, ask)| old.get(index) != Some(ask)) {
            let asks = self.of(ask);
            asks.amounts.insert(ask.smallest);
            asks.requiring += u32::from(ask.required);
        }
        for (_, ask) in old.iter().enumerate().filter(|&(index, ask)| new.get(index) != Some(ask)) {
            let asks = self.of(ask);
            asks.amounts.remove(ask.smallest);
            asks.requiring -= u32::from(ask.required);
        }
        self.demands = self.demands + u32::from(!new.is_empty()) - u32::from(!old.is_empty());

        let mut has_unasked_types = false;
        for (ask, asks) in self.all.0.iter_mut().zip(&self.types) {
            ask.smallest = asks.amounts.least().unwrap_or_default();
            ask.required = asks.requiring == self.demands;
            has_unasked_types |= ask.smallest == Fixed::ZERO;
        }
        if has_unasked_types {
            self.all.0.retain(|ask| ask.smallest != Fixed::ZERO);
            self.types.retain(|asks| asks.amounts.least().is_some());
        }
    }
}

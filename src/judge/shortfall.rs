//! How much more a queue would hold, if a promise were kept.

use super::Judge;
use super::holdings::{Promise, in_force};
use super::work::Work;
use crate::base::number::Fixed;
use crate::model::{Queue, ResourceId, Shared, Sparse};
use hashbrown::HashMap;
use smallvec::SmallVec;

/// The asks of the work that one promise owes a start, summed for each set of promised types that they have.
#[derive(Default)]
pub struct Owed(HashMap<SmallVec<[ResourceId; 4]>, SmallVec<[Fixed; 4]>>);

impl Owed {
    pub fn add(&mut self, work: &Work, queue: &Queue, promise: Promise) {
        let mut promised = queue.own.sets.setting(promise.setting());
        let (types, amounts): (SmallVec<_>, SmallVec<[Fixed; 4]>) =
            work.whole.iter().copied().filter(|&(resource, _)| promised.get(resource).is_some()).unzip();
        let sums = self.0.entry(types).or_insert_with(|| SmallVec::from_elem(Fixed::ZERO, amounts.len()));
        sums.iter_mut().zip(amounts).for_each(|(sum, more)| *sum += more);
    }

    /// The sum of the asks that have this type.
    fn with(&self, resource: ResourceId) -> Sparse<ResourceId, Fixed> {
        let mut sum = Sparse::<ResourceId, Fixed>::default();
        for (types, amounts) in self.0.iter().filter(|(types, _)| types.binary_search(&resource).is_ok()) {
            types.iter().zip(amounts).for_each(|(&resource, &amount)| *sum.entry(resource) += amount);
        }
        sum
    }
}

impl<'a> Judge<'a> {
    /// In each type that the work asks for. It may be 0.
    pub(super) fn shortfalls(&self, queue: &'a Shared<Queue>, promise: Promise, owed: &Owed) -> Vec<(ResourceId, f64)> {
        let mut rooms = Sparse::<ResourceId, Option<f64>>::default();
        for &resource in owed.0.keys().flatten() {
            rooms.entry(resource).get_or_insert_with(|| self.room(queue, promise, resource).to_f64());
        }
        let room = |resource| rooms.get(resource).copied().flatten().unwrap_or_default();
        let shortfall = |resource| {
            let sum = owed.with(resource);
            let asked = sum.get(resource).map_or(0.0, |asked| asked.to_f64());
            // All types are scaled by one factor, so the scarcest one sets it.
            let scaled = sum.iter().map(|(other, amount)| match other == resource {
                true => room(resource),
                false => asked * room(other) / amount.to_f64(),
            });
            scaled.fold(asked, f64::min)
        };
        rooms.iter().map(|(resource, _)| (resource, shortfall(resource))).collect()
    }

    /// What is left of the promise, as far as the pool could give it.
    fn room(&self, queue: &'a Shared<Queue>, promise: Promise, resource: ResourceId) -> Fixed {
        let left =
            in_force(queue, promise.setting(), resource).unwrap_or_default() - self.holdings().held(queue, resource);
        let supply = self.pool(queue).supply(resource);
        supply.map_or(left, |supply| {
            left.min(supply.free.max(Fixed::ZERO) + self.others_borrow(queue, None, promise, resource))
        })
    }
}

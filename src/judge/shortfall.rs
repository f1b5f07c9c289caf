//! How much more a queue would hold, if a promise were kept.

use super::Judge;
use super::holdings::{Promise, in_force};
use super::work::Work;
use crate::base::number::Fixed;
use crate::model::{FigureAmount, Queue, ResourceId, Shared};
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

    /// Each type once, in order.
    fn types(&self) -> SmallVec<[ResourceId; 16]> {
        let mut types: SmallVec<_> = self.0.keys().flatten().copied().collect();
        types.sort_unstable();
        types.dedup();
        types
    }

    /// For each of `types`, the sum of the asks that have this one.
    fn with(&self, resource: ResourceId, types: &[ResourceId]) -> SmallVec<[Fixed; 8]> {
        let mut sums = SmallVec::from_elem(Fixed::ZERO, types.len());
        for (group, amounts) in self.0.iter().filter(|(group, _)| group.binary_search(&resource).is_ok()) {
            for (other, &amount) in group.iter().zip(amounts) {
                sums[types.partition_point(|earlier| earlier < other)] += amount;
            }
        }
        sums
    }
}

impl<'a> Judge<'a> {
    /// Adds one for each type that the work asks for. It may be 0.
    pub(super) fn find_shortfalls(
        &self,
        queue: &'a Shared<Queue>,
        promise: Promise,
        owed: &Owed,
        found: &mut Vec<FigureAmount>,
    ) {
        let types = owed.types();
        let rooms: SmallVec<[f64; 8]> = types.iter().map(|&each| self.room(queue, promise, each).to_f64()).collect();
        for (index, &resource) in types.iter().enumerate() {
            let sums = owed.with(resource, &types);
            let asked = sums[index].to_f64();
            // All types are scaled by one factor, so the scarcest one sets it.
            let others = (0..types.len()).filter(|&other| other != index && sums[other] != Fixed::ZERO);
            let scaled = others.map(|other| asked * rooms[other] / sums[other].to_f64());
            found.push(((promise.shortfall(), resource), scaled.fold(asked.min(rooms[index]), f64::min)));
        }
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

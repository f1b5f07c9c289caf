//! What a few queues hold and want of a few types. A roll-up would keep every type for every parent.

use super::Survey;
use crate::base::number::Fixed;
use crate::model::{ResourceId, StateId};

#[derive(Clone, Copy, Default)]
pub struct Sum {
    pub held: Fixed,
    pub pending: Fixed,
}

impl Survey<'_> {
    /// The first `most` of the types that these queues hold or want, or have a setting for.
    pub fn types_in_use(&self, indexes: impl Iterator<Item = usize>, most: usize) -> Vec<ResourceId> {
        let mut is_in_use = vec![false; self.names.resources().len() + 1];
        for own in indexes.map(|index| &self.queues[index].queue.own) {
            let settings = [StateId::GUARANTEED, StateId::MAX, StateId::TOTAL].map(|state| own.sets.in_force(state));
            let entries = settings.into_iter().flatten().chain(own.sets.of(StateId::PENDING));
            for resource in entries.map(|entry| entry.resource()).chain(own.held.iter().map(|(resource, _)| resource)) {
                is_in_use[resource.0 as usize] = true;
            }
        }
        self.names.resources().map(|(id, _)| id).filter(|id| is_in_use[id.0 as usize]).take(most).collect()
    }

    /// For each chosen queue, a sum for each type. Both lists are in rising order, with no repeats.
    pub fn sums(&self, chosen: &[usize], types: &[ResourceId]) -> Vec<Vec<Sum>> {
        let mut sums = vec![vec![Sum::default(); types.len()]; chosen.len()];
        // For each queue, the position in `chosen` of the nearest one that includes it.
        let mut nearest: Vec<Option<u32>> = Vec::with_capacity(self.queues.len());
        for (index, surveyed) in self.queues.iter().enumerate() {
            let above = surveyed.parent.filter(|_| self.roll_up).and_then(|parent| nearest[parent]);
            nearest.push(chosen.binary_search(&index).ok().map(|position| position as u32).or(above));
            let Some(position) = nearest[index] else { continue };
            let own = &surveyed.queue.own;
            for (sum, &resource) in sums[position as usize].iter_mut().zip(types) {
                sum.held += own.held.amount(resource);
                sum.pending += own.sets.amount(StateId::PENDING, resource);
            }
        }
        for (position, &index) in chosen.iter().enumerate().rev().filter(|_| self.roll_up) {
            let Some(above) = self.queues[index].parent.and_then(|parent| nearest[parent]) else { continue };
            let (earlier, later) = sums.split_at_mut(position);
            for (sum, more) in earlier[above as usize].iter_mut().zip(&later[0]) {
                sum.held += more.held;
                sum.pending += more.pending;
            }
        }
        sums
    }
}

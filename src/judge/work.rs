//! The waiting work, in the pieces that are judged: kinds of task, gangs, and direct sums.

use super::Judge;
use crate::base::clock::Time;
use crate::base::number::Fixed;
use crate::model::{CauseId, Gang, Kind, Queue, ResourceId, Shared, Sparse, StateId};
use hashbrown::HashMap;
use smallvec::SmallVec;

/// Amounts in order of type.
pub type Ask = SmallVec<[(ResourceId, Fixed); 4]>;

/// The members of each gang, by its queue's slot.
pub type Gangs<'a> = HashMap<(u32, Gang), Vec<&'a Kind>>;

#[derive(Clone)]
pub struct Work<'a> {
    pub queue: &'a Shared<Queue>,
    /// What must fit at once.
    pub ask: Ask,
    /// What all of it would hold, if it started.
    pub whole: Ask,
    /// Each distinct ask that needs places on nodes, and how many.
    pub parts: SmallVec<[(Ask, u64); 1]>,
    pub causes: SmallVec<[CauseId; 4]>,
    /// 0 for a direct sum.
    pub tasks: u64,
    /// Where its longest wait began. A direct sum has none.
    pub since: Option<Time>,
}

fn times(ask: &Ask, tasks: u64) -> Ask {
    ask.iter().map(|&(resource, amount)| (resource, amount.times(tasks as i64))).collect()
}

impl<'a> Judge<'a> {
    /// Each piece once.
    pub(super) fn all_work(&self) -> impl Iterator<Item = Work<'a>> {
        let alone = self.capture.kinds.iter().filter(|kind| kind.traits.gang.is_none()).map(|kind| self.alone(kind));
        let gangs = self.gangs().values().map(|members| self.gang(members));
        let mut cursor = 0;
        let loose = std::iter::from_fn(move || self.capture.loose.as_ref()?(&mut cursor)).flatten();
        let summed = self.capture.queues.iter().take_while(|_| self.capture.reported.direct_pending);
        let sums = summed.filter_map(|queue| self.direct_sum(queue));
        alone.chain(loose.map(|kind| self.alone(&kind))).chain(gangs).chain(sums)
    }

    pub(super) fn work_of(&self, kind: &Kind) -> Work<'a> {
        kind.traits.gang.map_or_else(|| self.alone(kind), |gang| self.gang(&self.gangs()[&(kind.traits.queue, gang)]))
    }

    fn gangs(&self) -> &Gangs<'a> {
        self.gangs.get_or_init(|| {
            let mut gangs = Gangs::new();
            for kind in self.capture.kinds.iter() {
                if let Some(gang) = kind.traits.gang {
                    gangs.entry((kind.traits.queue, gang)).or_default().push(kind);
                }
            }
            gangs
        })
    }

    fn ask(&self, amounts: impl Iterator<Item = (ResourceId, Fixed)>) -> Ask {
        let names = &self.capture.names;
        amounts.filter(|&(resource, amount)| amount > Fixed::ZERO && !names.resource_type(resource).ignored).collect()
    }

    fn alone(&self, kind: &Kind) -> Work<'a> {
        let ask = self.ask(kind.resources.iter().copied());
        Work {
            queue: self.queue(kind.traits.queue),
            whole: times(&ask, kind.tasks),
            parts: (!kind.traits.spread).then(|| (ask.clone(), 1)).into_iter().collect(),
            causes: SmallVec::from_slice(&[kind.traits.cause]),
            tasks: kind.tasks,
            since: Some(kind.since),
            ask,
        }
    }

    fn gang(&self, members: &[&Kind]) -> Work<'a> {
        let (mut sum, mut parts) = (Sparse::<ResourceId, Fixed>::default(), std::collections::BTreeMap::new());
        let mut causes = SmallVec::new();
        for member in members {
            let ask = self.ask(member.resources.iter().copied());
            times(&ask, member.tasks).into_iter().for_each(|(resource, amount)| *sum.entry(resource) += amount);
            if !member.traits.spread {
                *parts.entry(ask).or_default() += member.tasks;
            }
            if !causes.contains(&member.traits.cause) {
                causes.push(member.traits.cause);
            }
        }
        let ask: Ask = sum.iter().map(|(resource, amount)| (resource, *amount)).collect();
        Work {
            queue: self.queue(members[0].traits.queue),
            whole: ask.clone(),
            parts: parts.into_iter().collect(),
            tasks: members.iter().map(|member| member.tasks).sum(),
            since: members.iter().map(|member| member.since).min(),
            causes,
            ask,
        }
    }

    /// A sum hides the sizes of its tasks, so it asks for the least that there is of each type.
    fn direct_sum(&self, queue: &'a Shared<Queue>) -> Option<Work<'a>> {
        let whole = self.ask(queue.own.sets.direct(StateId::PENDING));
        // With roll-up off, a parent's sum repeats its children's.
        if whole.is_empty() || !self.capture.roll_up && self.holdings().has_children(queue) {
            return None;
        }
        let ask = whole.iter().map(|&(resource, _)| (resource, Fixed::from_billionths(1))).collect();
        Some(Work { queue, ask, whole, parts: SmallVec::new(), causes: SmallVec::new(), tasks: 0, since: None })
    }
}

//! An obstacle in a sentence, with its figures. It names queues, and never a task or a user.

use super::Judge;
use super::holdings::{Promise, in_force};
use super::pool::Nodes;
use super::rule::Ruling;
use super::units::Units;
use super::work::{Ask, Work};
use crate::base::number::Fixed;
use crate::model::{CauseId, Obstacle, Queue, ResourceId, Shared, StateId};

/// What the rule says of one waiting task.
#[derive(Clone, Debug)]
pub struct Finding {
    pub obstacle: Obstacle,
    pub limiting: Option<Shared<Queue>>,
    /// The lowest queue that it starves.
    pub starved: Option<Shared<Queue>>,
    /// The type that stands in the way, if there is just one to name.
    pub resource: Option<ResourceId>,
    pub explanation: String,
}

fn called(queue: &Queue) -> String {
    match (queue.is_top(), queue.partition_name()) {
        (false, _) => queue.path().to_owned(),
        (true, "") => "the cluster".to_owned(),
        (true, partition) => format!("the partition {partition}"),
    }
}

impl<'a> Judge<'a> {
    pub(super) fn explain(&self, work: &Work<'a>, ruling: &Ruling<'a>) -> Finding {
        let (resource, explanation) = match *ruling {
            Ruling::Barred(CauseId::USER_LIMIT) => (None, "its user is at a limit".to_owned()),
            Ruling::Barred(cause) => {
                (None, format!("the scheduler bars it: {}", self.capture.names.cause(cause).label.value()))
            }
            Ruling::LargerThanPool(resource) => (Some(resource), self.larger_than_pool(work, resource)),
            Ruling::LargerThanNodes(part, places) => self.unplaced(work, part, places, Nodes::Empty),
            Ruling::Limit(queue, Some(resource)) => (Some(resource), self.at_limit(work, queue, resource)),
            Ruling::Limit(queue, None) => (None, format!("the scheduler says that {} is at a limit", called(queue))),
            Ruling::Full(resource) => (Some(resource), self.full(work, resource)),
            Ruling::Fragmented(part, places) => self.unplaced(work, part, places, Nodes::AS_THEY_ARE),
            Ruling::Placement => (None, "there is room, but not where it may run".to_owned()),
            Ruling::None if work.causes.contains(&CauseId::PRIORITY) => (None, "it waits its turn".to_owned()),
            Ruling::None => (None, "nothing known stands in its way".to_owned()),
        };
        Finding {
            obstacle: ruling.obstacle(),
            limiting: ruling.limiting_queue().cloned(),
            starved: self.owed_queues(work, ruling, Promise::Guarantee).next().cloned(),
            resource,
            explanation,
        }
    }

    fn units(&self, resource: ResourceId) -> Units<'a> {
        Units::of(resource, &self.capture.names)
    }

    /// A direct sum does not say what one task needs.
    fn needs(&self, work: &Work, resource: ResourceId) -> String {
        let (units, ask) = (self.units(resource), work.ask.iter().find(|&&(asked, _)| asked == resource));
        match ask.filter(|_| work.tasks > 0) {
            Some(&(_, amount)) => format!("needs {}", units.named(amount)),
            None => format!("needs {}", units.noun()),
        }
    }

    fn larger_than_pool(&self, work: &Work, resource: ResourceId) -> String {
        let pool = self.pool(work.queue);
        let size = pool.supply(resource).unwrap_or_default().size;
        let size = if size == Fixed::ZERO { "none".to_owned() } else { self.units(resource).bare(size) };
        format!("{}; {} has {size}", self.needs(work, resource), called(pool.top))
    }

    fn at_limit(&self, work: &Work, queue: &Queue, resource: ResourceId) -> String {
        let (units, max) = (self.units(resource), in_force(queue, StateId::MAX, resource).unwrap_or_default());
        let held = units.bare(self.holdings().held(queue, resource));
        format!("{}; {} holds {held} of its limit of {}", self.needs(work, resource), called(queue), units.bare(max))
    }

    fn full(&self, work: &Work, resource: ResourceId) -> String {
        let (units, supply) = (self.units(resource), self.pool(work.queue).supply(resource).unwrap_or_default());
        let mut text = format!("{}; {} free", self.needs(work, resource), units.counted(supply.free));
        for (amount, state) in [(supply.unusable, "not usable"), (supply.size - supply.usable - supply.unusable, "off")]
        {
            if amount > Fixed::ZERO {
                text += &format!("; {} on nodes that are {state}", units.counted(amount));
            }
        }
        text
    }

    fn listed(&self, ask: &Ask) -> String {
        const MOST: usize = 6;
        let named = ask.iter().take(MOST).map(|&(resource, amount)| self.units(resource).named(amount));
        named.chain((ask.len() > MOST).then(|| "more".to_owned())).collect::<Vec<_>>().join(" and ")
    }

    fn unplaced(&self, work: &Work, part: usize, places: u64, nodes: Nodes) -> (Option<ResourceId>, String) {
        let (pool, is_empty) = (self.pool(work.queue), matches!(nodes, Nodes::Empty));
        let (ask, wanted) = (pool.placed(&work.parts[part].0), work.parts[part].1);
        let most = |resource| {
            let room = pool.places(nodes).most(resource);
            if is_empty { room.capacity } else { room.free }
        };
        if let Some(&(resource, amount)) = ask.iter().find(|&&(resource, amount)| !amount.fits_in(most(resource))) {
            let units = self.units(resource);
            let (needed, most) = (units.named(amount), units.bare(most(resource)));
            let free = units.counted(pool.supply(resource).unwrap_or_default().free);
            let text = match is_empty {
                true => format!("needs {needed} on one node; the largest has {most}"),
                false => format!("needs {needed} on one node; {free} free, but at most {most} on one"),
            };
            return (Some(resource), text);
        }
        let listed = self.listed(&ask);
        let text = match (places, is_empty) {
            (0, true) => format!("needs {listed} on one node; no node has them together"),
            (0, false) => format!("needs {listed} on one node; each is free, but on different nodes"),
            (_, true) => format!("needs {wanted} places of {listed} at once; even empty, the nodes have {places}"),
            (_, false) => format!("needs {wanted} places of {listed} at once; the nodes have {places}"),
        };
        (ask.first().filter(|_| ask.len() == 1).map(|&(resource, _)| resource), text)
    }
}

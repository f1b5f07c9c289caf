//! Why a queue's work waits: the host's word where it gave one, and otherwise what the amounts suggest.

use super::Source;
use super::row::Address;
use crate::base::number::Fixed;
use crate::model::{CauseId, Demand, Model, Queue, ResourceId, StateId, TaskInfo};
use crate::status::survey::Condition;
use serde::Serialize;

#[derive(Serialize)]
#[serde(tag = "kind", rename_all = "snake_case")]
pub enum Cause {
    /// The host's most common one: so many `tasks` have it, `of` those that wait.
    Given {
        name: String,
        tasks: f64,
        of: f64,
    },
    Limit {
        holder: Address,
        resource: u32,
    },
    Full {
        resource: u32,
    },
    /// The ask is more than the whole cluster or partition.
    TooLarge {
        resource: u32,
    },
    Fragmented {
        resource: u32,
        ask: f64,
        free: f64,
        largest_free: f64,
    },
    /// The amounts show no obstacle.
    Room,
}

impl Cause {
    pub fn resource(&self) -> Option<ResourceId> {
        match *self {
            Cause::Limit { resource, .. }
            | Cause::Full { resource }
            | Cause::TooLarge { resource }
            | Cause::Fragmented { resource, .. } => Some(ResourceId(resource)),
            Cause::Given { .. } | Cause::Room => None,
        }
    }
}

/// Nothing if no work waits, or nothing can be told.
pub fn cause(source: &Source, index: usize) -> Option<Cause> {
    let surveyed = &source.survey.queues[index];
    if surveyed.condition() < Condition::Waiting {
        return None;
    }
    // A parent with no waiting tasks of its own has its verdict from those within it.
    let has_own = surveyed.queue.own.ledger().waiting_since.is_some() || surveyed.condition() == Condition::Waiting;
    let waiting_in = surveyed.longest_wait.filter(|_| !has_own).map_or(index, |(_, within)| within);
    let waiting_in = source.survey.queues[waiting_in].queue;
    given(source, waiting_in, surveyed.condition()).or_else(|| inferred(source, index, waiting_in))
}

fn given(source: &Source, queue: &Queue, condition: Condition) -> Option<Cause> {
    let names = source.survey.names;
    let counts = || queue.own.ledger().causes.iter().map(|(cause, tasks)| (names.cause(cause), tasks.amount()));
    // Work that policy bars starves no queue.
    let (cause, tasks) = counts()
        .filter(|(cause, tasks)| cause.id != CauseId::UNKNOWN && *tasks > Fixed::ZERO)
        .filter(|(cause, _)| !(cause.limited && condition == Condition::Starved))
        .max_by_key(|&(_, tasks)| tasks)?;
    let of = counts().map(|(_, tasks)| tasks.to_f64()).sum();
    Some(Cause::Given { name: cause.label.value().to_owned(), tasks: tasks.to_f64(), of })
}

/// What one of the task's members asks for or, for a task that starts `together`, so many of them.
fn asks_of(task: &TaskInfo, members: u32) -> Demand {
    let amounts = task.resources.iter().map(|amount| (amount.resource, amount.fixed().times(members.into())));
    Demand::of_task(amounts, &task.names)
}

/// It holds the model's lock, for a time that follows the queue's depth and types.
fn inferred(source: &Source, index: usize, waiting_in: &Queue) -> Option<Cause> {
    let surveyed = &source.survey.queues[index];
    let model = source.registry.model().ok()?;
    let oldest = model.longest_waiting(&[waiting_in.key], 1, source.survey.now).pop();
    // A verdict is explained by the demand that it was made from, and a plain wait by the oldest task.
    let demand = match &oldest {
        Some(task) if surveyed.condition() == Condition::Waiting => {
            asks_of(task, if task.together { task.count } else { 1 })
        }
        _ => model.demand(surveyed.queue.key).ok()?,
    };
    let mut asks = demand.asks().to_vec();
    asks.sort_by_key(|ask| !ask.required);
    let asks: Vec<_> = asks.iter().map(|ask| (ask.resource, ask.smallest)).collect();
    let top = source.top_of(surveyed.queue);
    let inference = Inference { source, model: &model, top };

    let path = [index].into_iter().chain(source.survey.ancestors(index)).map(|index| source.survey.queues[index].queue);
    // A starved queue's own max has room, for the work that starves it.
    let holders = path.take_while(|queue| queue.top == top.key.slot);
    let mut holders = holders.skip(usize::from(surveyed.condition() == Condition::Starved));
    let obstacle = (holders.find_map(|holder| inference.limit(holder, &asks)))
        .or_else(|| asks.iter().find_map(|&(resource, ask)| inference.lack(resource, ask)))
        .or_else(|| inference.fragments(&asks_of(oldest.as_ref()?, 1)));
    // A direct sum hides the sizes of its tasks, and without roll-up a top may not know all that is held.
    let is_all_known = oldest.is_some()
        && source.survey.roll_up
        && !asks.is_empty()
        && asks.iter().all(|&(resource, _)| total(top, resource).is_some());
    obstacle.or(is_all_known.then_some(Cause::Room))
}

/// What a top has of a type: its `total`, or else its nodes' capacity.
pub fn total(top: &Queue, resource: ResourceId) -> Option<Fixed> {
    let of_nodes = || Some(top.nodes.as_ref()?.resources.get(resource)?.capacity);
    top.own.sets.setting(StateId::TOTAL).get(resource).or_else(of_nodes)
}

struct Inference<'a> {
    source: &'a Source<'a>,
    model: &'a Model,
    top: &'a Queue,
}

impl Inference<'_> {
    fn lacks_room(&self, queue: &Queue, setting: StateId, resource: ResourceId, ask: Fixed) -> bool {
        let amount = queue.own.sets.setting(setting).get(resource);
        amount.is_some_and(|amount| self.model.judged_held(queue.key, resource).is_ok_and(|held| held + ask > amount))
    }

    fn limit(&self, holder: &Queue, asks: &[(ResourceId, Fixed)]) -> Option<Cause> {
        let &(resource, ask) =
            asks.iter().find(|&&(resource, ask)| self.lacks_room(holder, StateId::MAX, resource, ask))?;
        let max = holder.own.sets.setting(StateId::MAX).get(resource);
        // Raising a max that is no less than the total would not help.
        Some(match total(self.top, resource).filter(|&total| max >= Some(total)) {
            Some(total) => self.shortage(resource, ask, total),
            None => Cause::Limit { holder: Address::of(holder), resource: self.source.types.mention(resource) },
        })
    }

    fn shortage(&self, resource: ResourceId, ask: Fixed, total: Fixed) -> Cause {
        let resource = self.source.types.mention(resource);
        if ask > total { Cause::TooLarge { resource } } else { Cause::Full { resource } }
    }

    fn lack(&self, resource: ResourceId, ask: Fixed) -> Option<Cause> {
        let on_nodes = self.top.nodes.as_ref().and_then(|nodes| nodes.resources.get(resource));
        let is_short =
            self.lacks_room(self.top, StateId::TOTAL, resource, ask) || on_nodes.is_some_and(|nodes| nodes.free < ask);
        total(self.top, resource).filter(|_| is_short).map(|total| self.shortage(resource, ask, total))
    }

    fn fragments(&self, of_one_task: &Demand) -> Option<Cause> {
        let nodes = self.top.nodes.as_ref()?;
        of_one_task.asks().iter().find_map(|ask| {
            let room = nodes.resources.get(ask.resource).filter(|room| room.largest_free < ask.smallest)?;
            Some(Cause::Fragmented {
                resource: self.source.types.mention(ask.resource),
                ask: ask.smallest.to_f64(),
                free: room.free.to_f64(),
                largest_free: room.largest_free.to_f64(),
            })
        })
    }
}

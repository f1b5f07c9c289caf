//! Feeds events to the library.

use super::event::{Event, Name, STATES, Set, Told, phase};
use crate::base::error::Result;
use crate::base::options::Options;
use crate::instruments::{Declaration, Family, Kind, Owner};
use crate::model::{Amounts, Move, Phase, QueueKey, Report, StateId, StateKind};
use crate::registry::Registry;
use crate::tests::support;
use std::sync::Arc;

pub struct Real {
    pub registry: Arc<Registry>,
    work: Arc<Family>,
}

impl Real {
    pub fn new(options: Options) -> Real {
        let registry = support::registry(options);
        for kind in [StateKind::Task, StateKind::App] {
            for (name, phase) in STATES {
                registry.model().unwrap().declare_state(kind, name, phase).unwrap();
            }
        }
        let work = Declaration { owner: Owner::SummedQueue, ..Declaration::new(Kind::Counter, "work", "", &["user"]) };
        let work = registry.store_mut().unwrap().declare(work).unwrap();
        Real { registry, work }
    }

    fn state(&self, kind: StateKind, name: Name) -> StateId {
        self.registry.model().unwrap().names().find_state(kind, name).unwrap().id
    }

    fn amounts(&self, set: &Set) -> Amounts {
        support::amounts(&self.registry, set.iter().map(|(name, amount)| (*name, *amount as f64 / 1000.0)))
    }

    fn report(&self, told: &Told) -> Result<()> {
        let ends = phase(told.state) == Phase::Ended;
        let report = Report {
            resources: self.amounts(&told.resources),
            held_as: told.held_as.map(|set| self.state(StateKind::Set, set)),
            source: "agent",
            reason: told.reason,
            restored_age: told.restored_age,
            ..support::report(&self.registry, told.kind, told.id, told.state)
        };
        self.registry.report(if ends { QueueKey::CLUSTER } else { support::queue(&self.registry, told.path) }, &report)
    }

    /// Whether the event was taken.
    pub fn apply(&self, event: &Event) -> bool {
        let registry = &self.registry;
        let queue = |path| support::queue(registry, path);
        match *event {
            Event::Advance(nanos) => registry.set_time(registry.clock.now() + nanos),
            Event::Report(ref told) => self.report(told),
            Event::ChangeSet { path, state, how, ref amounts } => {
                let (queue, state, amounts) = (queue(path), self.state(StateKind::Set, state), self.amounts(amounts));
                registry.change(|model, now| model.change_set(queue, state, how, &amounts, now))
            }
            Event::Move { path, kind, from, to, count, counted } => {
                let (queue, from, to) =
                    (queue(path), from.map(|from| self.state(kind, from)), Some(self.state(kind, to)));
                registry.change(|model, now| model.move_count(queue, Move { from, to, count, counted }, now))
            }
            Event::SetCount { path, kind, state, count } => {
                let (queue, state) = (queue(path), self.state(kind, state));
                registry.change(|model, now| model.set_count(queue, state, count, now))
            }
            Event::Containers { path, allocations, releases } => {
                let queue = queue(path);
                registry.change(|model, now| model.count_containers(queue, allocations, releases, now))
            }
            Event::Work { path, user, count } => registry
                .open(&self.work, Kind::Counter, Some(queue(path)), &[user])
                .map(|work| assert!(work.count(count))),
            Event::Remove(path) => registry.remove_queue(path),
            Event::Reset { path: Some(path), counters } => registry.reset_queue(queue(path), counters),
            Event::Reset { path: None, counters } => registry.reset(counters),
        }
        .is_ok()
    }
}

//! Feeds events to the library.

use super::event::{CAUSES, DIMENSIONS, Event, Name, Node, STATES, Set, TOPS, Told, UNLIMITED, shape};
use crate::base::error::Result;
use crate::base::options::Options;
use crate::instruments::{Declaration, Family, Kind, Owner};
use crate::model::{Amounts, Move, NodeReport, QueueKey, Report, StateId, StateKind};
use crate::registry::{JudgedTask, Registry};
use crate::tests::support;
use std::sync::Arc;

pub struct Real {
    pub registry: Arc<Registry>,
    work: Arc<Family>,
    /// It starts with 0, which sweeps nothing.
    marks: Vec<u64>,
    /// The reports of which something was dropped or redirected.
    pub adjusted: usize,
}

impl Real {
    pub fn new(options: Options, ignored: Option<Name>) -> Real {
        let registry = support::registry(options);
        let mut model = registry.model().unwrap();
        for (kind, (name, phase)) in
            [StateKind::Task, StateKind::App].into_iter().flat_map(|kind| STATES.map(|state| (kind, state)))
        {
            model.declare_state(kind, name, phase).unwrap();
        }
        for (name, limited) in CAUSES {
            model.declare_cause(name, limited).unwrap();
        }
        for (name, rows) in DIMENSIONS {
            model.declare_dimension(name, rows as u64, name == DIMENSIONS[0].0).unwrap();
        }
        ignored.map(|name| model.declare_resource(name, true, "", 0.0)).transpose().unwrap();
        drop(model);
        let work = Declaration { owner: Owner::SummedQueue, ..Declaration::new(Kind::Counter, "work", "", &["owner"]) };
        let work = registry.store_mut().unwrap().declare(work).unwrap();
        Real { registry, work, marks: vec![0], adjusted: 0 }
    }

    fn state(&self, kind: StateKind, name: Name) -> StateId {
        self.registry.model().unwrap().names().find_state(kind, name).unwrap().id
    }

    fn amounts(&self, set: &Set) -> Amounts {
        let units = |amount| if amount == UNLIMITED { f64::INFINITY } else { amount as f64 / 1000.0 };
        support::amounts(&self.registry, set.iter().map(|(name, amount)| (*name, units(*amount))))
    }

    fn report(&mut self, told: &Told) -> Result<()> {
        let cause = told.cause.map(|name| self.registry.model().unwrap().names().find_cause(name).unwrap().id.0.into());
        let [user, team] = told.dimensions.map(Option::unwrap_or_default);
        let report = Report {
            resources: self.amounts(&told.resources),
            held_as: told.held_as.map(|set| self.state(StateKind::Set, set)),
            source: "agent",
            reason: told.reason,
            restored_age: told.restored_age,
            count: told.count.map(|count| count as u64),
            together: told.together,
            from: told.from.unwrap_or_default().as_bytes(),
            waited: told.waited,
            existing: told.existing,
            cause,
            by: told.by.unwrap_or_default(),
            kept: told.kept,
            dimensions: [user, team, "", ""],
            app: told.app.unwrap_or_default(),
            name: told.name.unwrap_or_default(),
            note: told.note.unwrap_or_default(),
            spread: told.spread,
            spared: told.spared,
            mark: self.marks[told.mark.unwrap_or(0)],
            ..support::report(&self.registry, told.kind, told.id, told.state)
        };
        let separator = if TOPS.contains(&told.path) { "" } else { "." };
        let queue = match told.is_orphan {
            true => self.remove(&format!("{}{separator}gone", told.path))?,
            false => support::queue(&self.registry, told.path),
        };
        self.adjusted += usize::from(self.registry.batch().report(queue, &report)?.is_some());
        Ok(())
    }

    /// Registers it first.
    fn remove(&self, name: &str) -> Result<QueueKey> {
        let (registry, removed) = (&self.registry, support::queue(&self.registry, name));
        match name.split_once('/') {
            Some((partition, "")) => registry.remove_partition(partition),
            Some((top, path)) => registry.remove_queue(support::queue(registry, &format!("{top}/")), path),
            None => registry.remove_queue(QueueKey::CLUSTER, name),
        }?;
        Ok(removed)
    }

    pub fn find(&self, text: Name) -> Vec<String> {
        let describe = |task: JudgedTask| {
            let texts = [&task.app, &task.name, &task.note].map(|text| text.as_deref());
            format!("{} {texts:?} {}", String::from_utf8_lossy(&task.id), task.spread)
        };
        let mut found: Vec<_> =
            self.registry.find_tasks(text.as_bytes(), 100).unwrap().into_iter().map(describe).collect();
        found.sort();
        found
    }

    fn report_node(&self, id: Name, Node { top, also, state, capacity, free }: &Node) -> Result<()> {
        also.map(|also| support::queue(&self.registry, also));
        let also = also.map(|also| also.trim_end_matches('/'));
        let report = NodeReport {
            id: id.as_bytes(),
            state,
            capacity: self.amounts(capacity),
            free: self.amounts(free),
            also: also.as_slice(),
        };
        let top = support::queue(&self.registry, top);
        self.registry.model()?.report_node(top, &report)
    }

    /// Whether the event was taken.
    pub fn apply(&mut self, event: &Event) -> bool {
        let registry = &self.registry.clone();
        let queue = |path| support::queue(registry, path);
        match *event {
            Event::Advance(nanos) => registry.set_time(registry.clock.now() + nanos),
            Event::Report(ref told) => self.report(told),
            Event::ChangeSet { path, state, how, ref amounts } => {
                let (queue, state, amounts) = (queue(path), self.state(StateKind::Set, state), self.amounts(amounts));
                self.registry.change(|model, now| model.change_set(queue, state, how, &amounts, now))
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
            Event::Remove(name) => self.remove(name).map(drop),
            Event::Rename(old, new) => registry.rename_queue(queue(old), new.trim_start_matches("p/")),
            Event::Reset { path: Some(path), options } => registry.reset_queue(queue(path), options),
            Event::Reset { path: None, options } => registry.reset(options),
            Event::Leader(leads) => registry.set_leader(leads),
            Event::Mark => registry.mark().map(|mark| self.marks.push(mark)),
            Event::Sweep { path, kind, ending, later_marks } => {
                let mark = self.marks[(self.marks.len() - 1).saturating_sub(later_marks)];
                registry
                    .sweep(queue(path), kind, mark, kind.zip(ending).map(|(kind, name)| self.state(kind, name)))
                    .map(drop)
            }
            Event::Node(id, Some(ref node)) => self.report_node(id, node),
            Event::Node(id, None) => registry.model().map(|mut model| model.remove_node(id.as_bytes())),
            Event::Shape(name) => registry.declare_shape(name, &self.amounts(&shape(name))),
        }
        .is_ok()
    }
}

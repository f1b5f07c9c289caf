//! Queues, their resource sets, and their tasks and applications. No locks, threads or formats.

mod amounts;
mod direct;
mod integral;
mod ledger;
mod queue;
mod removal;
mod sets;
mod states;
mod statuses;
mod table;
mod tree;
mod values;
mod waiting;
mod waits;

pub use amounts::Amounts;
pub use direct::{Move, SetChange};
pub use ledger::Report;
pub use queue::{Queue, QueueKey};
pub use states::{Names, Phase, ResourceId, State, StateId, StateKind};
pub use statuses::StatusCounts;
pub use tree::Running;
pub use values::Values;
pub use waits::WAIT_BUCKETS;

use crate::base::clock::Time;
use crate::base::error::{Result, ensure};
use crate::base::limit::Limit;
use crate::base::limits::Limits;
use crate::base::options::Options;
use hashbrown::HashMap;
use std::sync::Arc;

/// The kinds of report that the registry has had. Queues show a kind's families only from then on.
#[derive(Clone, Copy, Debug, Default)]
pub struct Reported {
    pub tasks: bool,
    pub apps: bool,
    pub ledger_tasks: bool,
}

impl Reported {
    fn note(&mut self, state: StateId) {
        *(if state.is(StateKind::App) { &mut self.apps } else { &mut self.tasks }) = true;
    }
}

/// The model at one instant, as shared pointers that are quick to take under a lock.
pub struct Capture {
    pub now: Time,
    pub names: Arc<Names>,
    pub queues: Vec<Arc<Queue>>,
    pub statuses: StatusCounts,
    pub reported: Reported,
}

pub struct Model {
    options: Arc<Options>,
    names: Arc<Names>,
    resource_ids: HashMap<Box<str>, ResourceId>,
    tree: tree::Tree,
    ledger: ledger::Ledger,
    statuses: statuses::Statuses,
    reported: Reported,
}

impl Model {
    pub fn new(options: Arc<Options>) -> Model {
        Model {
            options,
            names: Arc::default(),
            resource_ids: HashMap::new(),
            tree: tree::Tree::default(),
            ledger: ledger::Ledger::default(),
            statuses: statuses::Statuses::default(),
            reported: Reported::default(),
        }
    }

    pub fn names(&self) -> &Names {
        &self.names
    }

    pub fn declare_state(&mut self, kind: StateKind, name: &str, phase: Phase) -> Result<StateId> {
        self.options.limits.admit_text(name, "bytes in a state's name")?;
        let known = self.names.check_declaration(kind, name, phase)?;
        Ok(known.unwrap_or_else(|| Arc::make_mut(&mut self.names).add_state(kind, name, phase)))
    }

    pub fn register_resource(&mut self, name: &str) -> Result<ResourceId> {
        self.options.limits.admit_text(name, "bytes in a resource's name")?;
        if let Some(id) = self.resource_ids.get(name) {
            return Ok(*id);
        }
        ensure!(!name.is_empty(), InvalidArgument, "a resource type needs a name");
        self.options.limits.admit(Limit::ResourceTypes, self.resource_ids.len() + 1, "resource types")?;
        let id = Arc::make_mut(&mut self.names).add_resource(name);
        self.resource_ids.insert(name.into(), id);
        Ok(id)
    }

    pub fn register_queue(&mut self, path: &str) -> Result<QueueKey> {
        self.tree.register(path, &self.options)
    }

    pub fn queue(&self, key: QueueKey) -> Result<&Arc<Queue>> {
        Ok(self.tree.get(self.tree.live(key)?))
    }

    /// A queue, and then its descendants.
    pub fn subtree(&self, key: QueueKey) -> Result<Vec<Arc<Queue>>> {
        Ok(self.tree.subtree(self.tree.live(key)?).into_iter().map(|slot| self.tree.get(slot).clone()).collect())
    }

    /// What the cluster shows as running.
    pub fn running(&self) -> Running {
        if self.options.roll_up { self.tree.running } else { Running::of(&self.tree.get(QueueKey::CLUSTER.slot).own) }
    }

    pub fn shared_names(&self) -> Arc<Names> {
        self.names.clone()
    }

    pub fn capture(&self, now: Time) -> Capture {
        let statuses = self.statuses.counts.clone();
        Capture { now, names: self.shared_names(), queues: self.tree.all(), statuses, reported: self.reported }
    }

    pub fn note_use(&self, used: &mut Limits) {
        used.set(Limit::Queues, self.tree.len() as u64);
        used.set(Limit::Depth, self.tree.deepest as u64);
        used.set(Limit::PathBytes, self.tree.longest_path as u64);
        used.set(Limit::ResourceTypes, self.resource_ids.len() as u64);
        used.set(Limit::Tasks, self.ledger.tasks.len() as u64);
        used.set(Limit::Apps, self.ledger.apps.len() as u64);
        used.set(Limit::Statuses, self.statuses.len() as u64);
    }
}

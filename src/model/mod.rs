//! Queues, their resource sets, their tasks, applications and nodes, and the verdicts. No locks, threads or formats.

mod amounts;
mod collections;
mod declarations;
mod direct;
mod key;
mod ledger;
mod memory;
mod moment;
mod names;
mod nodes;
mod removal;
mod rename;
mod slice;
mod statuses;
mod tree;
mod values;
mod verdicts;

pub use amounts::Amounts;
pub use collections::{Frozen, Row, Shared, Sparse};
pub use direct::Move;
pub use key::QueueKey;
pub use ledger::{DimensionValues, Gang, Kind, Lookahead, PhaseValues, Report, TaskInfo, merge_alike};
pub use memory::Watch;
pub use moment::Moment;
pub use names::{CauseId, Names, Phase, ResourceId, State, StateId, StateKind};
pub use nodes::{Node, NodeReport, NodeTotals, Room, Service};
pub use removal::{Removal, ResetOptions};
pub use slice::{Progress, Slice};
pub use statuses::Status;
pub use tree::{Queue, Reach, Running, Subtree};
pub use values::{Integrated, LedgerValues, SetChange, StateCount, Values};
pub use verdicts::{Answer, Figure, FigureAmount, Obstacle, Times, VerdictTable, Verdicts};

use crate::base::buckets::Buckets;
use crate::base::clock::Time;
use crate::base::error::Result;
use crate::base::layout::Layout;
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
    pub direct_pending: bool,
}

impl Reported {
    fn note(&mut self, state: StateId) {
        *(if state.is(StateKind::App) { &mut self.apps } else { &mut self.tasks }) = true;
    }
}

#[derive(Clone, Copy, Debug, Default)]
pub struct Sweeps {
    pub tasks: u64,
    /// When the latest ended.
    pub last: Option<Time>,
    /// The same in nanoseconds since 1970. Worked out for each page, it would jitter.
    pub last_since_1970: Option<i64>,
}

/// Gives the next of them from a cursor that starts at 0, as kinds, or nothing at the end.
type ReadLoose = dyn Fn(&mut u32) -> Option<Vec<Kind>> + Send + Sync;

/// The model at one instant, as shared pointers that are quick to take under a lock.
pub struct Capture {
    pub now: Moment,
    pub names: Arc<Names>,
    pub queues: Frozen<Queue>,
    pub verdicts: VerdictTable,
    /// Whether a parent includes its children.
    pub roll_up: bool,
    /// The bytes that whoever judges it may take for the parents' sums. Only a few do so at once.
    pub room_for_sums: usize,
    /// The model's count of the changes that a verdict may depend on.
    pub changes: u64,
    pub kinds: Frozen<Kind>,
    /// The waiting tasks that are in none of `kinds`. Only a capture that is taken to be judged has them.
    pub loose: Option<Box<ReadLoose>>,
    pub nodes: Frozen<Node>,
    /// Every node once, whichever partitions it is in.
    pub all_nodes: Shared<NodeTotals>,
    pub statuses: Frozen<Status>,
    /// For each dimension, its rows and how many of them count toward its limit.
    pub dimensions: Vec<(Frozen<Row<DimensionValues>>, usize)>,
    pub pairs: Frozen<Row<u64>>,
    /// That of the ledger's histograms.
    pub layout: Arc<Layout>,
    pub reported: Reported,
    pub sweeps: Sweeps,
    /// Why the host's reports are not current, if they are not.
    pub stale: Option<Arc<str>>,
    /// Tells a slow holder when the old values that it alone keeps no longer fit.
    pub watch: Watch,
}

pub struct Model {
    options: Arc<Options>,
    names: Arc<Names>,
    resource_ids: HashMap<Box<str>, ResourceId>,
    /// For each type, whether it has had an amount.
    used_types: Vec<bool>,
    layout: Arc<Layout>,
    clock: moment::ActiveClock,
    stands_by: bool,
    stale: Option<Arc<str>>,
    tree: tree::Tree,
    ledger: ledger::Ledger,
    nodes: nodes::Nodes,
    statuses: statuses::Statuses,
    latest_mark: collections::Mark,
    /// The top of a subtree that is being renamed, and the mark that the rename took.
    renaming: Option<(QueueKey, collections::Mark)>,
    memory: memory::Memory,
    pub sweeps: Sweeps,
    reported: Reported,
}

impl Model {
    pub fn new(options: Arc<Options>, now: Time) -> Model {
        Model {
            names: Arc::new(Names::built_in()),
            resource_ids: HashMap::new(),
            used_types: Vec::new(),
            layout: Arc::new(Layout::coarse(Buckets::new(options.wait_buckets.clone(), true))),
            clock: moment::ActiveClock::default(),
            stands_by: false,
            stale: None,
            tree: tree::Tree::new(now),
            ledger: ledger::Ledger::default(),
            nodes: nodes::Nodes::default(),
            statuses: statuses::Statuses::default(),
            latest_mark: 0,
            renaming: None,
            memory: memory::Memory::default(),
            sweeps: Sweeps::default(),
            reported: Reported::default(),
            options,
        }
    }

    pub fn names(&self) -> &Arc<Names> {
        &self.names
    }

    pub fn moment(&self, now: Time) -> Moment {
        self.clock.at(now)
    }

    pub fn set_leader(&mut self, leads: bool, now: Time) {
        self.stands_by = !leads;
        self.clock.set_running(leads && self.stale.is_none(), now);
    }

    /// An empty reason says that the reports are current again.
    pub fn set_stale(&mut self, reason: &str, now: Time) -> Result<()> {
        self.options.limits.admit_text(reason, "bytes in a reason")?;
        self.stale = (!reason.is_empty()).then(|| reason.into());
        self.set_leader(!self.stands_by, now);
        Ok(())
    }

    /// `top` is the cluster, or a partition's top.
    pub fn register_queue(&mut self, top: QueueKey, path: &str, now: Time) -> Result<QueueKey> {
        if let Some(known) = self.find_queue(top, path)? {
            return Ok(known);
        }
        let levels = path.split(self.options.separator.as_str()).count();
        self.admit_bytes(levels * (size_of::<Queue>() + path.len()), "a new queue")?;
        self.tree.register(top.slot, path, &self.options, now)
    }

    /// Nothing for a path that is not registered under this top.
    pub fn find_queue(&self, top: QueueKey, path: &str) -> Result<Option<QueueKey>> {
        self.tree.find(top, path, &self.options)
    }

    pub fn register_partition(&mut self, name: &str, now: Time) -> Result<QueueKey> {
        if let Some(known) = self.tree.find_partition(name, &self.options)? {
            return Ok(known);
        }
        self.admit_bytes(size_of::<Queue>() + name.len(), "a new partition")?;
        self.tree.register_partition(name, &self.options, now)
    }

    pub fn queue(&self, key: QueueKey) -> Result<&Shared<Queue>> {
        Ok(self.tree.get(self.tree.live(key)?))
    }

    pub fn verdicts(&self, key: QueueKey) -> Result<&Verdicts> {
        Ok(self.tree.verdicts.of(self.queue(key)?))
    }

    pub fn subtree(&self, key: QueueKey) -> Result<Subtree> {
        Ok(self.tree.subtree(self.tree.live(key)?))
    }

    /// What the cluster shows as running.
    pub fn running(&self) -> Running {
        if self.options.roll_up { self.tree.running } else { Running::of(&self.tree.get(QueueKey::CLUSTER.slot).own) }
    }

    /// Rises with each change that a verdict may depend on.
    pub fn changes(&self) -> u64 {
        self.tree.changes
    }

    #[inline(always)]
    pub fn has_waiting_work(&self) -> bool {
        self.ledger.kinds.slab.len() + self.ledger.kinds.loose.len() > 0 || self.reported.direct_pending
    }

    /// The kinds, loose tasks and queues, and the nodes.
    pub fn size_of_pass(&self) -> (usize, usize) {
        (self.ledger.kinds.slab.len() + self.ledger.kinds.loose.len() + self.tree.len(), self.nodes.slab.len())
    }

    pub fn capture(&mut self, now: Time) -> Capture {
        Capture {
            now: self.clock.at(now),
            names: self.names.clone(),
            queues: self.tree.freeze(),
            verdicts: self.tree.verdicts.clone(),
            roll_up: self.options.roll_up,
            room_for_sums: self.max_bytes() / 16,
            changes: self.changes(),
            kinds: self.ledger.kinds.slab.freeze(),
            loose: None,
            nodes: self.nodes.slab.freeze(),
            all_nodes: self.nodes.all.clone(),
            statuses: self.statuses.freeze(),
            dimensions: self.ledger.dimensions.freeze(),
            pairs: self.ledger.pairs.rows.freeze(),
            layout: self.layout.clone(),
            reported: self.reported,
            sweeps: self.sweeps,
            stale: self.stale.clone(),
            watch: self.pin(),
        }
    }

    pub fn note_use(&self, used: &mut Limits) {
        used.set(Limit::Queues, self.tree.len() as u64);
        used.set(Limit::Depth, self.tree.deepest as u64);
        used.set(Limit::PathBytes, self.tree.longest_path as u64);
        used.set(Limit::ResourceTypes, self.resource_ids.len() as u64);
        used.set(Limit::Tasks, self.ledger.tasks.len() as u64);
        used.set(Limit::Apps, self.ledger.apps.len() as u64);
        used.set(Limit::Statuses, self.statuses.len() as u64);
        used.set(Limit::Nodes, self.nodes.table.len() as u64);
        used.set(Limit::PreemptionPairs, self.ledger.pairs.rows.named() as u64);
        used.set(Limit::ModelBytes, self.bytes() as u64);
    }
}

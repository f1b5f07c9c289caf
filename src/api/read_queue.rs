//! Reading a queue's values back.

use super::{Cause, CountedState, Queue, Resource, ResourceSet, Result, Scope, guard};
use crate::base::error::ErrorKind;
use crate::model::{Figure, Obstacle};
use crate::registry::{self, QueueReading};

/// What a queue holds of a type: its direct `allocated`, and each holding task that is not revocable.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Held {
    /// Now.
    pub amount: f64,
    /// That amount, integrated over time.
    pub seconds: f64,
}

/// The tasks or applications of one state.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct StateCount {
    /// How many are in it. For an ended state, how many have ended there since the last reset.
    pub current: i64,
    /// How many times it was entered.
    pub entered: u64,
}

/// A queue's allocations, releases and waits.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Totals {
    /// Times that a task began to hold resources.
    pub allocations: u64,
    /// Times that a task ceased to.
    pub releases: u64,
    /// The ledger's holding tasks, plus direct allocations, less direct releases.
    pub containers: i64,
    /// Waits that have ended.
    pub waits: u64,
    /// Their sum.
    pub wait_seconds: f64,
    /// The longest wait of a waiting task, or 0.
    pub oldest_wait_seconds: f64,
    /// The time that it has been starved. It is the queue's own in either scope.
    pub starved_seconds: f64,
}

/// A queue's verdicts, which are never summed upward.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Verdicts {
    /// A waiting task is owed a start by its guarantee.
    pub starved: bool,
    /// Its own limit keeps a task waiting.
    pub limited: bool,
    /// Of the cluster or a partition: a task waits, though there is room.
    pub underused: bool,
    /// The time that it has been starved.
    pub starved_seconds: f64,
    /// The time that it has been limited.
    pub limited_seconds: f64,
    /// The time that it has been underused.
    pub underused_seconds: f64,
}

/// The tasks that wait for one reason.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Waiting {
    /// How many do now.
    pub tasks: u64,
    /// That number, integrated over time.
    pub seconds: f64,
}

/// What a queue is owed of a type, and what it has taken. Neither is summed upward.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Balance {
    /// How much more it would hold if its guarantee were kept.
    pub guaranteed_shortfall: f64,
    /// The same for its fair share.
    pub fair_share_shortfall: f64,
    /// What it holds that no guarantee covers.
    pub borrowed: f64,
}

pub(super) fn tree_scope(scope: Scope) -> Result<registry::Scope> {
    match scope {
        Scope::Own => Ok(registry::Scope::Own),
        Scope::Subtree => Ok(registry::Scope::Subtree),
        _ => Err(ErrorKind::InvalidArgument.because("only a histogram has windows")),
    }
}

impl Queue {
    fn read<T>(&self, scope: Scope, read: impl FnOnce(QueueReading) -> Result<T>) -> Result<T> {
        guard::call(&self.core, || self.core.read_queue(self.key, tree_scope(scope)?, read))
    }

    /// Runs a pass first, if anything has changed since the last.
    fn read_judged<T>(&self, scope: Scope, read: impl FnOnce(QueueReading) -> Result<T>) -> Result<T> {
        guard::call(&self.core, || {
            self.core.judge_now()?;
            self.core.read_queue(self.key, tree_scope(scope)?, read)
        })
    }

    /// One type of a resource set, the ledger's part included. A type that the set lacks is 0, and a `max` with no
    /// limit is infinity.
    pub fn read_resource(&self, scope: Scope, set: ResourceSet, resource: Resource) -> Result<f64> {
        self.read(scope, |reading| reading.resource(set.0, resource.0))
    }

    /// What it holds of a type.
    pub fn read_held(&self, scope: Scope, resource: Resource) -> Result<Held> {
        self.read(scope, |reading| {
            reading.held(resource.0).map(|held| Held { amount: held.amount, seconds: held.seconds })
        })
    }

    /// The tasks, or applications, of one state: the direct ones and the ledger's together.
    pub fn read_count(&self, scope: Scope, state: impl CountedState) -> Result<StateCount> {
        self.read(scope, |reading| {
            reading.count(state.id()).map(|count| StateCount { current: count.current(), entered: count.entered })
        })
    }

    /// Its allocations, releases and waits.
    pub fn read_totals(&self, scope: Scope) -> Result<Totals> {
        self.read(scope, |reading| {
            Ok(Totals {
                allocations: reading.values.allocations,
                releases: reading.values.releases,
                containers: reading.values.containers(),
                waits: reading.values.ledger().waits.count(),
                wait_seconds: reading.wait_seconds(),
                oldest_wait_seconds: reading.oldest_wait_seconds(),
                starved_seconds: reading.verdict_seconds().starved,
            })
        })
    }

    /// Its verdicts.
    pub fn read_verdicts(&self) -> Result<Verdicts> {
        self.read_judged(Scope::Own, |reading| {
            let (verdict, seconds) = (reading.verdicts.current, reading.verdict_seconds());
            Ok(Verdicts {
                starved: verdict.starved,
                limited: verdict.limited,
                underused: verdict.underused,
                starved_seconds: seconds.starved,
                limited_seconds: seconds.limited,
                underused_seconds: seconds.underused,
            })
        })
    }

    /// The waiting tasks that have an obstacle.
    pub fn read_obstacle(&self, scope: Scope, obstacle: Obstacle) -> Result<Waiting> {
        self.read_judged(scope, |reading| {
            let tasks = reading.obstructed(obstacle);
            Ok(Waiting { tasks: tasks.amount as u64, seconds: tasks.seconds })
        })
    }

    /// What it is owed of a type, and what it has borrowed.
    ///
    /// ```
    /// use schedmetrics::{Obstacle, Registry, ResourceSet, Task, TaskState};
    ///
    /// let registry = Registry::new()?;
    /// let (gpu, ml, batch) =
    ///     (registry.register_resource("gpu")?, registry.register_queue("ml")?, registry.register_queue("batch")?);
    /// registry.cluster().set_resources(ResourceSet::TOTAL, [(gpu, 8.0)])?;
    /// ml.set_resources(ResourceSet::GUARANTEED, [(gpu, 4.0)])?;
    /// batch.report(Task::new("hog", TaskState::RUNNING).resources(&[(gpu, 8.0)]))?;
    /// ml.report(Task::new("train", TaskState::PENDING).resources(&[(gpu, 2.0)]))?;
    ///
    /// assert_eq!(ml.read_balance(gpu)?.guaranteed_shortfall, 2.0);
    /// assert_eq!(batch.read_balance(gpu)?.borrowed, 8.0);
    /// let task = registry.read_task("train")?;
    /// assert_eq!((task.obstacle(), task.starved_queue()), (Some(Obstacle::Full), Some("ml")));
    /// assert_eq!(task.explanation(), Some("needs 2 gpu; none is free"));
    /// # Ok::<(), schedmetrics::Error>(())
    /// ```
    pub fn read_balance(&self, resource: Resource) -> Result<Balance> {
        self.read_judged(Scope::Own, |reading| {
            Ok(Balance {
                guaranteed_shortfall: reading.figure(Figure::GuaranteedShortfall, resource.0)?,
                fair_share_shortfall: reading.figure(Figure::FairShareShortfall, resource.0)?,
                borrowed: reading.figure(Figure::Borrowed, resource.0)?,
            })
        })
    }

    /// In seconds, the longest wait among the tasks that starve it, or 0.
    pub fn read_starved_wait(&self) -> Result<f64> {
        self.read_judged(Scope::Own, |reading| Ok(reading.starved_wait_seconds()))
    }

    /// The tasks that wait for a cause.
    pub fn read_waiting(&self, scope: Scope, cause: Cause) -> Result<Waiting> {
        self.read(scope, |reading| {
            reading.waiting(cause.0).map(|tasks| Waiting { tasks: tasks.amount as u64, seconds: tasks.seconds })
        })
    }
}

//! Reading the model back, without a snapshot.

use super::{JudgedTask, Registry};
use crate::base::clock::elapsed;
use crate::base::error::{Result, ensure};
use crate::base::number::Number;
use crate::model::{Figure, Obstacle, Times, Values, Verdicts};
use crate::model::{Integrated, Moment, Names, Queue, QueueKey, ResourceId, Shared, StateCount, StateId, StateKind};

const MOST_LISTED: usize = 1000;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Scope {
    Own,
    Subtree,
}

/// A queue, or the sum of its subtree, at one moment.
pub struct QueueReading<'a> {
    pub verdicts: &'a Verdicts,
    pub values: &'a Values,
    names: &'a Names,
    now: Moment,
}

/// An amount, and its integral over time.
pub struct OverTime {
    pub amount: f64,
    pub seconds: f64,
}

fn seconds(nanos: impl Into<i128>) -> f64 {
    Number::seconds(nanos).to_f64()
}

fn check_listed(most: usize) -> Result<()> {
    ensure!(most <= MOST_LISTED, InvalidArgument, "at most {MOST_LISTED} tasks can be listed, not {most}");
    Ok(())
}

impl QueueReading<'_> {
    pub fn resource(&self, state: StateId, resource: ResourceId) -> Result<f64> {
        self.names.check_resource(resource)?;
        Ok(self.values.sets.shown(self.names.state(StateKind::Set, state)?.id, resource).number().to_f64())
    }

    pub fn held(&self, resource: ResourceId) -> Result<OverTime> {
        self.names.check_resource(resource)?;
        Ok(self.over_time(self.values.held.get(resource)))
    }

    pub fn waiting(&self, cause: u32) -> Result<OverTime> {
        Ok(self.over_time(self.values.ledger().causes.get(self.names.check_cause(cause)?)))
    }

    pub fn obstructed(&self, obstacle: Obstacle) -> OverTime {
        self.over_time(self.values.ledger().obstacles.get(obstacle))
    }

    /// A figure of the latest pass.
    pub fn figure(&self, figure: Figure, resource: ResourceId) -> Result<f64> {
        self.names.check_resource(resource)?;
        Ok(self.verdicts.figures.amount(figure, resource))
    }

    pub fn starved_wait_seconds(&self) -> f64 {
        self.verdicts.starved_since.map_or(0.0, |since| seconds(elapsed(since, self.now.real)))
    }

    fn over_time(&self, integrated: Option<&Integrated>) -> OverTime {
        let integrated = integrated.copied().unwrap_or_default();
        OverTime { amount: integrated.amount().to_f64(), seconds: integrated.integral(self.now).unit_seconds() }
    }

    pub fn count(&self, state: StateId) -> Result<StateCount> {
        Ok(self.values.count(self.names.counted_state(state)?.id))
    }

    pub fn wait_seconds(&self) -> f64 {
        seconds(self.values.ledger().waits.sum as i128)
    }

    pub fn oldest_wait_seconds(&self) -> f64 {
        seconds(self.values.oldest_wait_nanos(self.now.real))
    }

    pub fn verdict_seconds(&self) -> Times<f64> {
        let Times { limited, starved, underused } = self.verdicts.times(self.now);
        Times { limited: seconds(limited), starved: seconds(starved), underused: seconds(underused) }
    }
}

impl Registry {
    /// A queue, and then its descendants.
    pub fn subtree(&self, key: QueueKey) -> Result<Vec<Shared<Queue>>> {
        let _reader = self.reader.lock();
        let subtree = self.model()?.subtree(key)?;
        Ok(subtree.queues())
    }

    /// Reads a queue's values. A subtree is summed outside the lock.
    pub fn read_queue<T>(
        &self,
        key: QueueKey,
        scope: Scope,
        read: impl FnOnce(QueueReading) -> Result<T>,
    ) -> Result<T> {
        let _reader = (scope == Scope::Subtree).then(|| self.reader.lock());
        let model = self.model()?;
        let now = model.moment(self.clock.now());
        let verdicts = model.verdicts(key)?;
        if scope == Scope::Own {
            return read(QueueReading { verdicts, values: &model.queue(key)?.own, names: model.names(), now });
        }
        let (subtree, verdicts, names) = (model.subtree(key)?, verdicts.clone(), model.names().clone());
        drop(model);
        let queues = subtree.queues();
        let mut sum = queues[0].with_inherited(&names, now);
        for descendant in &queues[1..] {
            descendant.add_to(&mut sum, &names, now);
        }
        read(QueueReading { verdicts: &verdicts, values: &sum, names: &names, now })
    }

    pub fn read_task(&self, id: &[u8]) -> Result<JudgedTask> {
        Ok(self.read_tasks(|model, now| Ok(vec![model.read_task(id, now)?]))?.remove(0))
    }

    /// By id, application or name, in that order.
    pub fn find_tasks(&self, text: &[u8], most: usize) -> Result<Vec<JudgedTask>> {
        check_listed(most)?;
        self.read_tasks(|model, now| Ok(model.find_tasks(text, most, now)))
    }

    /// The longest first.
    pub fn longest_waiting(&self, key: QueueKey, scope: Scope, most: usize) -> Result<Vec<JudgedTask>> {
        check_listed(most)?;
        let queues = match scope {
            Scope::Own => vec![self.model()?.queue(key)?.clone()],
            Scope::Subtree => self.subtree(key)?,
        };
        // Only the queues with the oldest waits can have any of the tasks.
        let mut oldest: Vec<_> =
            queues.iter().filter_map(|queue| Some((queue.own.ledger().waiting_since?, queue.key))).collect();
        oldest.sort_unstable();
        let keys: Vec<_> = oldest.into_iter().take(most).map(|(_, key)| key).collect();
        self.read_tasks(|model, now| Ok(model.longest_waiting(&keys, most, now)))
    }
}

//! Reading live tasks back.

use super::accumulators::Kind;
use super::texts::{LONGEST, Named, cut};
use crate::base::clock::Time;
use crate::base::error::{ErrorKind, Result, quoted};
use crate::model::Model;
use crate::model::amounts::AmountList;
use crate::model::collections::Shared;
use crate::model::key::QueueKey;
use crate::model::names::{CauseId, MAX_DIMENSIONS, Names, StateId, StateKind};
use crate::model::tree::Queue;
use std::cmp::Reverse;
use std::collections::BinaryHeap;
use std::sync::Arc;

/// A copy of what the ledger knows of a live id.
pub struct TaskInfo {
    pub id: Vec<u8>,
    pub queue: Shared<Queue>,
    pub state: StateId,
    pub count: u32,
    pub together: bool,
    pub spread: bool,
    pub app: Option<Arc<str>>,
    pub name: Option<Arc<str>>,
    pub note: Option<Arc<str>>,
    /// Of each task.
    pub resources: AmountList,
    /// Nothing unless it waits.
    pub cause: Option<CauseId>,
    /// As a kind of its own, if it waits.
    pub kind: Option<Kind>,
    /// Empty where it has no value.
    pub dimensions: [String; MAX_DIMENSIONS],
    /// Nanoseconds so far, in the course of a wait.
    pub wait: Option<u64>,
    /// Nanoseconds so far, while it holds.
    pub run: Option<u64>,
    /// What its state, cause and resources are called.
    pub names: Arc<Names>,
}

impl Model {
    fn task_info(&self, number: u32, now: Time) -> TaskInfo {
        let record = self.ledger.tasks.get(number);
        let mut values = self.ledger.dimensions.values_of(number);
        let Named { app, name, note, .. } = self.ledger.texts.of(number);
        TaskInfo {
            id: record.id().to_vec(),
            queue: self.tree.get(record.queue).clone(),
            state: StateId::new(StateKind::Task, record.value.state),
            count: record.value.count,
            together: record.value.together(),
            spread: record.value.spread(),
            app,
            name,
            note,
            resources: record.amounts().collect(),
            cause: record.value.cause(),
            kind: self.kind_of(number),
            dimensions: std::array::from_fn(|_| values.next().unwrap_or_default().to_owned()),
            wait: record.value.wait(now),
            run: record.value.run(now),
            names: self.names.clone(),
        }
    }

    pub fn read_task(&self, id: &[u8], now: Time) -> Result<TaskInfo> {
        let missing = || ErrorKind::Absent.because(format!("no task {} is live", quoted(id)));
        Ok(self.task_info(self.find(StateKind::Task, id).ok_or_else(missing)?, now))
    }

    /// The task with this id, then those of the application with this id, and then those with this name.
    pub fn find_tasks(&self, text: &[u8], most: usize, now: Time) -> Vec<TaskInfo> {
        let (texts, by_id) = (&self.ledger.texts.stored, self.find(StateKind::Task, text));
        // Only so much of a text is kept, and a character is at most 4 bytes.
        let start = String::from_utf8_lossy(&text[..text.len().min(LONGEST + 4)]);
        let (text, app) = (cut(&start), texts.app.find(cut(&start)));
        let by_name = texts.name.records_with(text).filter(|&task| app.is_none() || texts.app.id_of(task) != app);
        let by_text = texts.app.records_with(text).chain(by_name).filter(|&task| Some(task) != by_id);
        by_id.into_iter().chain(by_text).take(most).map(|task| self.task_info(task, now)).collect()
    }

    /// The longest-waiting tasks of these queues, the longest first.
    pub fn longest_waiting(&self, queues: &[QueueKey], most: usize, now: Time) -> Vec<TaskInfo> {
        let since = |task| self.ledger.tasks.get(task).value.time;
        let live = queues.iter().filter(|&&queue| self.tree.has(queue));
        let mut waits: Vec<_> = live.map(|queue| self.ledger.wait_order.iter(queue.slot, since)).collect();
        let mut heads: BinaryHeap<_> =
            (0..waits.len()).filter_map(|index| Some(Reverse((waits[index].next()?, index)))).collect();
        let merged = std::iter::from_fn(|| {
            let Reverse((wait, index)) = heads.pop()?;
            heads.extend(waits[index].next().map(|next| Reverse((next, index))));
            Some(self.task_info(wait.task, now))
        });
        merged.take(most).collect()
    }
}

//! When passes run: for a page or a read, before a manual clock moves, and on the ticker.

use super::Registry;
use crate::base::clock::{Time, elapsed};
use crate::base::error::{ErrorKind, Result};
use crate::base::limit::Limit;
use crate::judge::{self, Finding, Judge};
use crate::model::{Answer, Capture, Model, QueueKey, TaskInfo};
use parking_lot::MappedMutexGuard;
use std::time::{Duration, Instant};

/// On the real clock a pass runs at most once in `PERIOD`, and rests so many times its own length.
/// That is 1.5% of a core, and leaves room under 2% for the ticker's other work.
const PERIOD: Duration = Duration::from_secs(1);
const REST: u32 = 66;
/// How long the ticker, or a move of the clock, waits for the model. It has other work, which must go on.
const PATIENCE: Duration = Duration::from_secs(1);

/// On a manual clock, no pass is left out while (kinds + queues) × (nodes + 1) is at most this.
const ALWAYS_JUDGED: usize = 2000;
/// Beyond that, each change pays for judging so many kinds, queues and nodes, which keeps a replay linear.
const CREDIT_PER_CHANGE: u64 = 200;
/// A move that is over this part of all time so far is judged in any case. Only a few can be.
const LONG_MOVE: u64 = 16;

/// Whoever holds this may run a pass, so answers reach the queues in the order of their captures.
#[derive(Default)]
pub(super) struct Passes {
    /// The model's count of changes at the latest pass.
    pub judged: u64,
    /// The kinds, queues and nodes that a manual clock's passes have judged on credit.
    spent: u64,
}

pub struct JudgedTask {
    pub info: TaskInfo,
    /// Nothing unless it waits.
    pub finding: Option<Finding>,
}

impl std::ops::Deref for JudgedTask {
    type Target = TaskInfo;

    fn deref(&self) -> &TaskInfo {
        &self.info
    }
}

impl Registry {
    /// Gives the answers for a capture to the model and to the capture itself, unless they have them already.
    pub(super) fn judge(&self, passes: &mut Passes, capture: &mut Capture) -> Result<()> {
        if capture.changes != passes.judged {
            for (queue, answer) in judge::pass(capture)? {
                self.hand_over(queue, &answer)?;
                capture.take_answer(queue, &answer);
            }
            passes.judged = capture.changes;
        }
        Ok(())
    }

    /// A pass may have an answer for every queue, so whoever waits for the lock gets it after each.
    fn hand_over(&self, queue: QueueKey, answer: &Answer) -> Result<()> {
        let mut model = self.model()?;
        model.take_answer(queue, answer, self.clock.now());
        MappedMutexGuard::unlock_fair(model);
        Ok(())
    }

    /// As `judge`, where nobody reads the capture afterwards. Dropping it first spares copying the queues.
    fn judge_model(&self, passes: &mut Passes, capture: Capture) -> Result<()> {
        let (news, changes) = (judge::pass(&capture)?, capture.changes);
        drop(capture);
        for (queue, answer) in news {
            self.hand_over(queue, &answer)?;
        }
        passes.judged = changes;
        Ok(())
    }

    /// As `judge_model`, where no caller asked for the answers. A pass that has no room is only counted.
    fn judge_unasked(&self, passes: &mut Passes, capture: Capture) -> Result<()> {
        match self.judge_model(passes, capture) {
            Err(refusal) if refusal.kind == ErrorKind::Limit(Limit::ModelBytes) => self.health.refuse(refusal.kind),
            judged => judged?,
        }
        Ok(())
    }

    /// Nothing if the model has not changed since the latest pass.
    fn capture_news(&self, model: &mut Model, passes: &Passes) -> Option<Capture> {
        (model.changes() != passes.judged).then(|| self.capture_work(model, self.clock.now()))
    }

    /// Brings the model's answers up to date.
    pub fn judge_now(&self) -> Result<()> {
        let mut passes = self.passes.lock();
        let capture = self.capture_news(&mut *self.model()?, &passes);
        capture.map_or(Ok(()), |capture| self.judge_model(&mut passes, capture))
    }

    pub(super) fn judge_before_move(&self, to: Time) -> Result<()> {
        let (mut passes, now) = (self.passes.lock(), self.clock.now());
        // The clock moves even while the model cannot be read.
        let Some(model) = self.model_within(PATIENCE) else { return Ok(()) };
        if to <= now || model.changes() == passes.judged {
            return Ok(());
        }
        // After this, tasks are loose only beside more kinds than `ALWAYS_JUDGED`.
        self.in_slices(model, |model, slice, _| model.regroup(slice))?;
        let mut model = self.model()?;
        let (work, nodes) = model.size_of_pass();
        if work.saturating_mul(nodes + 1) > ALWAYS_JUDGED && elapsed(now, to) <= elapsed(self.started, now) / LONG_MOVE
        {
            let spent = passes.spent + (work + nodes) as u64;
            if spent > model.changes().saturating_mul(CREDIT_PER_CHANGE) {
                return Ok(());
            }
            passes.spent = spent;
        }
        let capture = self.capture_work(&mut model, now);
        drop(model);
        self.judge_unasked(&mut passes, capture)
    }

    /// Gives the time until the next. A pass that is under way for a page serves as well.
    pub(super) fn judge_on_ticker(&self) -> Result<Duration> {
        let Some(mut passes) = self.passes.try_lock() else { return Ok(PERIOD) };
        let capture = self.model_within(PATIENCE).and_then(|mut model| self.capture_news(&mut model, &passes));
        let began = Instant::now();
        capture.map_or(Ok(()), |capture| self.judge_unasked(&mut passes, capture))?;
        Ok(PERIOD.max(began.elapsed() * REST))
    }

    /// Reads tasks, and judges those that wait, outside the lock.
    pub fn read_tasks(&self, read: impl FnOnce(&Model, Time) -> Result<Vec<TaskInfo>>) -> Result<Vec<JudgedTask>> {
        let _reader = self.reader.lock();
        let (tasks, capture) = self.change(|model, now| {
            let tasks = read(model, now)?;
            let capture = tasks.iter().any(|task| task.kind.is_some()).then(|| model.capture(now));
            Ok((tasks, capture))
        })?;
        let judge = capture.as_ref().map(Judge::new);
        let finding = |task: &TaskInfo| Some(judge.as_ref()?.finding(task.kind.as_ref()?));
        let judged = tasks.into_iter().map(|info| JudgedTask { finding: finding(&info), info }).collect();
        judge.map_or(Ok(()), |judge| judge.check()).map(|()| judged)
    }
}

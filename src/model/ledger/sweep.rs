//! Ending or forgetting what the host has not seen since a mark.

use super::report::{Checked, Report};
use crate::base::clock::Time;
use crate::base::error::{Result, ensure, quoted};
use crate::base::limit::Limit;
use crate::model::Model;
use crate::model::collections::Mark;
use crate::model::key::QueueKey;
use crate::model::moment::Moment;
use crate::model::names::{Phase, StateId, StateKind};
use crate::model::slice::{Progress, Slice};
use crate::model::tree::Walk;

/// A sweep that is under way.
pub struct Sweep {
    /// Nothing for nodes.
    kind: Option<StateKind>,
    mark: Mark,
    ending: Option<StateId>,
    walk: Walk,
    /// Tasks, applications or nodes so far.
    pub swept: u64,
}

impl Model {
    /// Whatever is reported from now on has been seen since this mark.
    pub fn mark(&mut self, now: Time) -> Mark {
        self.ledger.endings.note_mark(self.options.limits.get(Limit::ModelBytes), now);
        self.next_mark()
    }

    pub(in crate::model) fn next_mark(&mut self) -> Mark {
        self.latest_mark += 1;
        self.latest_mark
    }

    /// Begins to sweep tasks, applications or, with no kind, nodes.
    pub fn begin_sweep(
        &self,
        queue: QueueKey,
        kind: Option<StateKind>,
        mark: Mark,
        ending: Option<StateId>,
    ) -> Result<Sweep> {
        self.check_mark(mark)?;
        if let Some((kind, ending)) = kind.zip(ending) {
            let state = self.names.state(kind, ending)?;
            ensure!(
                state.phase == Phase::Ended,
                InvalidArgument,
                "the state {} is not an ending",
                quoted(state.name())
            );
        }
        if kind.is_some() { self.tree.live(queue) } else { self.tree.live_top(queue) }?;
        Ok(Sweep { kind, mark, ending, walk: Walk::new(queue), swept: 0 })
    }

    pub fn sweep(&mut self, sweep: &mut Sweep, slice: &mut Slice, now: Time) -> Progress {
        if sweep.mark == 0 {
            return Ok(());
        }
        while let Some(queue) = sweep.walk.current(&self.tree) {
            slice.step()?;
            match sweep.kind {
                Some(_) if self.is_renamed_since(queue, sweep.mark) => {}
                Some(kind) => self.sweep_ledger(queue, kind, sweep, slice, self.clock.at(now))?,
                None => self.drop_unseen_nodes(queue, sweep.mark, slice, &mut sweep.swept)?,
            }
            match sweep.kind.is_some() || queue == QueueKey::CLUSTER.slot {
                true => sweep.walk.advance(&self.tree),
                false => sweep.walk.skip_children(&self.tree),
            }
        }
        Ok(())
    }

    fn sweep_ledger(
        &mut self,
        queue: u32,
        kind: StateKind,
        sweep: &mut Sweep,
        slice: &mut Slice,
        now: Moment,
    ) -> Progress {
        while let Some((number, tasks)) = self.next_unseen(kind, queue, sweep.mark, slice)? {
            match sweep.ending {
                Some(ending) => {
                    self.apply(&Report::new(kind, &[], ending), &Checked::swept(number, queue, tasks, sweep.mark), now);
                }
                None => self.drop_tasks(kind, number, tasks, sweep.mark, now),
            }
            sweep.swept += u64::from(tasks);
            if kind == StateKind::Task {
                self.sweeps.tasks = self.sweeps.tasks.saturating_add(tasks.into());
            }
        }
        Ok(())
    }

    /// The number and the count of an id of the queue that has not been seen since the mark.
    fn next_unseen(&self, kind: StateKind, queue: u32, mark: Mark, slice: &mut Slice) -> Progress<Option<(u32, u32)>> {
        let table = self.ledger.table(kind);
        let Some(number) = table.unseen(queue, mark) else { return Ok(None) };
        slice.step()?;
        slice.weigh(table.get(number).amounts().len());
        Ok(Some((number, table.get(number).value.count)))
    }

    /// Forgets a queue's tasks and applications that have not been seen since the mark.
    pub(in crate::model) fn forget_unseen(
        &mut self,
        queue: u32,
        mark: Mark,
        is_removal: bool,
        slice: &mut Slice,
        now: Moment,
    ) -> Progress {
        // A removal counts as a report of each id that it ends, and a reset does not.
        let stale_below = if is_removal { self.latest_mark + 1 } else { 0 };
        for kind in [StateKind::Task, StateKind::App] {
            while let Some((number, tasks)) = self.next_unseen(kind, queue, mark, slice)? {
                if is_removal && kind == StateKind::Task && self.ledger.tasks.get(number).value.held_as().is_some() {
                    let releases = &mut self.tree.get_mut(queue).own.releases;
                    *releases = releases.saturating_add(tasks.into());
                }
                self.drop_tasks(kind, number, tasks, stale_below, now);
            }
        }
        Ok(())
    }
}

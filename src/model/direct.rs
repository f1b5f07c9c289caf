//! Reports that the library keeps as it is told them.

use super::Model;
use super::amounts::Amounts;
use super::key::QueueKey;
use super::memory::BYTES_PER_TYPE;
use super::names::{Phase, StateId, StateKind};
use super::values::{SetChange, Values};
use crate::base::clock::Time;
use crate::base::error::{ErrorKind, Result, ensure, quoted};

#[derive(Clone, Copy, Debug)]
pub struct Move {
    pub from: Option<StateId>,
    pub to: Option<StateId>,
    pub count: u64,
    /// Whether the move raises the `entered` counter.
    pub counted: bool,
}

/// A count beyond 2^63 is a negative number that the host converted by mistake.
fn signed(count: u64) -> Result<i64> {
    count
        .try_into()
        .map_err(|_| ErrorKind::InvalidNumber.because(format!("the count {count} is negative or too large")))
}

impl Model {
    pub fn change_set(
        &mut self,
        queue: QueueKey,
        state: StateId,
        how: SetChange,
        amounts: &Amounts,
        now: Time,
    ) -> Result<()> {
        self.names.state(StateKind::Set, state)?;
        let amounts =
            if state == StateId::MAX { amounts.checked_as_max(&self.names) } else { amounts.checked(&self.names) }?;
        let slot = self.tree.live(queue)?;
        let grows = |model: &Model| model.tree.get(slot).own.sets.lacks(state, amounts);
        self.admit_write(slot, (amounts.len() + 1) * BYTES_PER_TYPE, grows)?;
        self.tree.change(slot, &self.names, self.clock.at(now), |edit| edit.change_set(state, how, amounts));
        self.note_used(amounts);
        self.reported.direct_pending |= state == StateId::PENDING && !amounts.is_empty();
        Ok(())
    }

    fn change_counts(&mut self, queue: QueueKey, now: Time, change: impl FnOnce(&mut Values)) -> Result<()> {
        let slot = self.tree.live(queue)?;
        self.admit_write(slot, BYTES_PER_TYPE, |_| false)?;
        self.tree.change(slot, &self.names, self.clock.at(now), |edit| change(edit.values));
        Ok(())
    }

    pub fn move_count(&mut self, queue: QueueKey, Move { from, to, count, counted }: Move, now: Time) -> Result<()> {
        let either = from.or(to).ok_or_else(|| ErrorKind::UnknownState.because("a move needs at least one state"))?;
        let kind = if either.is(StateKind::App) { StateKind::App } else { StateKind::Task };
        for state in from.into_iter().chain(to) {
            self.names.state(kind, state)?;
        }
        let moved = signed(count)?;
        self.change_counts(queue, now, |values| {
            if let Some(left) = from.map(|from| values.count_mut(from)) {
                left.direct = left.direct.wrapping_sub(moved);
            }
            if let Some(joined) = to.map(|to| values.count_mut(to)) {
                joined.direct = joined.direct.wrapping_add(moved);
                joined.entered = joined.entered.saturating_add(if counted { count } else { 0 });
            }
        })?;
        self.reported.note(either);
        Ok(())
    }

    pub fn set_count(&mut self, queue: QueueKey, id: StateId, count: i64, now: Time) -> Result<()> {
        let state = self.names.counted_state(id)?;
        ensure!(
            state.phase != Phase::Ended,
            InvalidArgument,
            "the ended state {} has no count to set",
            quoted(state.name())
        );
        self.change_counts(queue, now, |values| values.count_mut(id).direct = count)?;
        self.reported.note(id);
        Ok(())
    }

    pub fn count_containers(&mut self, queue: QueueKey, allocations: u64, releases: u64, now: Time) -> Result<()> {
        let more = signed(allocations)? - signed(releases)?;
        self.change_counts(queue, now, |values| {
            values.allocations = values.allocations.saturating_add(allocations);
            values.releases = values.releases.saturating_add(releases);
            values.direct_containers = values.direct_containers.wrapping_add(more);
        })
    }

    pub fn count_status(&mut self, state: StateId, source: &str, reason: &str, now: Time) -> Result<()> {
        self.names.state(StateKind::Task, state)?;
        self.add_status(state, [source, reason], 1, now)
    }
}

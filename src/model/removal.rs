//! Removing queues, and resetting them. Both work in slices, and the registry keeps pages away meanwhile.

use super::Model;
use super::collections::Mark;
use super::key::QueueKey;
use super::moment::Moment;
use super::names::{Phase, StateId};
use super::slice::{Progress, Slice};
use super::tree::Walk;
use super::values::{SetChange, Values};
use super::verdicts::Answer;
use crate::base::clock::Time;
use crate::base::error::Result;

/// The removal of a subtree that is under way.
pub struct Removal {
    top: QueueKey,
    pub parent: QueueKey,
    pub removed: Vec<QueueKey>,
}

#[derive(Clone, Copy, Debug, Default)]
pub struct ResetOptions {
    pub counters: bool,
    pub keep_settings: bool,
}

/// A reset that is under way. An id that is reported meanwhile stays live, so that reporters cannot keep it from ending.
pub struct Reset {
    options: ResetOptions,
    /// Of the registry, and not of one queue.
    is_whole: bool,
    mark: Mark,
    walk: Walk,
    /// Where the present queue's rows go on.
    next_row: (usize, u32),
}

impl Model {
    /// Nothing for a queue that is not there.
    pub fn begin_removal(&mut self, top: QueueKey, path: &str) -> Result<Option<Removal>> {
        Ok(self.tree.find_to_remove(top, path, &self.options)?.map(|queue| self.removal_of(queue)))
    }

    pub fn begin_partition_removal(&mut self, name: &str) -> Result<Option<Removal>> {
        Ok(self.tree.find_partition(name, &self.options)?.map(|top| self.removal_of(top)))
    }

    fn removal_of(&mut self, top: QueueKey) -> Removal {
        self.tree.close(top.slot);
        Removal { top, parent: self.tree.get(top.slot).parent.unwrap_or(QueueKey::CLUSTER), removed: Vec::new() }
    }

    pub fn remove(&mut self, removal: &mut Removal, slice: &mut Slice, now: Time) -> Progress {
        let now = self.clock.at(now);
        while self.tree.has(removal.top) {
            slice.step()?;
            let slot = self.tree.close_a_leaf(removal.top.slot);
            self.forget_unseen(slot, Mark::MAX, true, slice, now)?;
            self.drop_unseen_nodes(slot, Mark::MAX, slice, &mut 0)?;
            self.reset_rows(slot, &mut (0, 0), slice, now)?;
            slice.weigh(self.tree.get(slot).own.sets.entries().len());
            self.tree.change(slot, &self.names, now, |edit| {
                let direct_containers = edit.values.direct_containers.max(0) as u64;
                edit.values.releases = edit.values.releases.saturating_add(direct_containers);
                edit.change_set(StateId::ALLOCATED, SetChange::Replace, &[]);
                edit.values.sets.clear(|_| false);
                edit.values.clear_counts(edit.names, false);
            });
            self.set_answer(slot, &Answer::default(), now);
            let queue = self.tree.remove(slot);
            for counted in [&queue.own].into_iter().chain(queue.inherited.as_deref()) {
                self.inherit(removal.parent.slot, counted, now);
            }
            self.forget_node_totals(queue.key);
            removal.removed.push(queue.key);
        }
        Ok(())
    }

    /// With roll-up, a queue keeps what a descendant had counted, so that none of its sums falls.
    fn inherit(&mut self, slot: u32, counted: &Values, now: Moment) {
        if self.options.roll_up {
            self.tree.get_mut(slot).inherited.get_or_insert_default().absorb(counted, &self.names, now);
        }
    }

    /// Drops the queue's pairs, and zeroes or drops its rows.
    pub(super) fn reset_rows(
        &mut self,
        slot: u32,
        next: &mut (usize, u32),
        slice: &mut Slice,
        now: Moment,
    ) -> Progress {
        while let Some(pair) = self.ledger.pairs.rows.next_in(slot, 0) {
            slice.step()?;
            self.ledger.pairs.remove(pair);
        }
        while let Some(later) = self.ledger.dimensions.reset_next(slot, *next, now) {
            *next = later;
            slice.step()?;
        }
        *next = (0, 0);
        Ok(())
    }

    /// Of one queue and not its children or, with none, of the registry.
    pub fn begin_reset(&mut self, queue: Option<QueueKey>, options: ResetOptions) -> Result<Reset> {
        let first = queue.unwrap_or(QueueKey::CLUSTER);
        self.tree.live(first)?;
        Ok(Reset {
            options,
            is_whole: queue.is_none(),
            mark: self.next_mark(),
            walk: Walk::new(first),
            next_row: (0, 0),
        })
    }

    pub fn reset(&mut self, reset: &mut Reset, slice: &mut Slice, now: Time) -> Progress {
        let now = self.clock.at(now);
        while let Some(slot) = reset.walk.current(&self.tree) {
            slice.step()?;
            self.forget_unseen(slot, reset.mark, false, slice, now)?;
            self.drop_unseen_nodes(slot, reset.mark, slice, &mut 0)?;
            if reset.options.counters {
                self.reset_rows(slot, &mut reset.next_row, slice, now)?;
            }
            slice.weigh(self.tree.get(slot).own.sets.entries().len());
            self.clear_gauges(slot, reset.options.keep_settings, now);
            if reset.options.counters {
                self.clear_counters(slot, reset.is_whole, now);
            }
            match reset.is_whole {
                true => reset.walk.advance(&self.tree),
                false => reset.walk.skip_children(&self.tree),
            }
        }
        Ok(())
    }

    /// The room of the tables that are empty, for the caller to free once it has let go of the lock.
    #[must_use]
    pub fn take_spare_room(&mut self) -> impl Sized + use<> {
        (self.ledger.take_spare_room(), (self.nodes.table.len() == 0).then(|| self.nodes.take_spare_room()))
    }

    /// Ends a reset of the registry. Gives what the caller should free once it has let go of the lock.
    #[must_use]
    pub fn finish_reset(&mut self, options: ResetOptions) -> impl Sized + use<> {
        if options.counters {
            self.sweeps.tasks = 0;
        }
        (self.take_spare_room(), options.counters.then(|| std::mem::take(&mut self.statuses)))
    }

    fn clear_gauges(&mut self, slot: u32, keep_settings: bool, now: Moment) {
        self.tree.change(slot, &self.names, now, |edit| {
            edit.change_set(StateId::ALLOCATED, SetChange::Replace, &[]);
            edit.values.sets.clear(|state| keep_settings && edit.names.known(state).phase == Phase::Setting);
            edit.values.clear_counts(edit.names, true);
        });
        if let Some(inherited) = &mut self.tree.get_mut(slot).inherited {
            inherited.clear_counts(&self.names, true);
        }
    }

    /// A sum that includes children must not fall, so a parent that is reset alone goes on showing its counts.
    fn clear_counters(&mut self, slot: u32, is_whole: bool, now: Moment) {
        if !is_whole && self.options.roll_up && self.tree.has_children(slot) {
            let own = self.take_counters(slot, now);
            return self.inherit(slot, &own, now);
        }
        let parent = self.tree.get(slot).parent.filter(|_| !is_whole);
        self.restart_counters(slot, parent.map(|parent| parent.slot), now);
    }

    fn take_counters(&mut self, slot: u32, now: Moment) -> Values {
        self.tree.verdicts.reset_times(slot, now);
        self.tree.get_mut(slot).own.take_counters(now)
    }

    /// Starts the queue's counters again from 0. The heir keeps what it had counted and inherited.
    pub(super) fn restart_counters(&mut self, slot: u32, heir: Option<u32>, now: Moment) {
        let own = self.take_counters(slot, now);
        let queue = self.tree.get_mut(slot);
        queue.counting_since = now.real;
        let inherited = queue.inherited.take();
        if let Some(heir) = heir {
            [&own].into_iter().chain(inherited.as_deref()).for_each(|counted| self.inherit(heir, counted, now));
        }
    }
}

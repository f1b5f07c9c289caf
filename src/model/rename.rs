//! Renaming a subtree. Its queues keep their keys, so their tasks, handles and series stay with them.
//!
//! The subtree moves in one step. Its paths and counters follow in slices, and the registry keeps pages away meanwhile.

use super::Model;
use super::collections::{Footprint, Mark};
use super::key::QueueKey;
use super::names::StateKind;
use super::slice::{Progress, Slice};
use super::tree::{Queue, Reach, Walk};
use crate::base::clock::Time;
use crate::base::error::Result;

/// A rename that is under way.
pub struct Rename {
    /// It keeps what the subtree had counted.
    pub old_parent: QueueKey,
    pub renamed: Vec<QueueKey>,
    /// Queues after this one were registered under the new path.
    last_serial: u64,
    mark: Mark,
    walk: Walk,
    /// Where the present queue's rows go on.
    next_row: (usize, u32),
}

impl Model {
    pub fn begin_rename(&mut self, queue: QueueKey, new_path: &str, reach: &Reach, now: Time) -> Result<Rename> {
        let slot = self.tree.live(queue)?;
        let longer_by = new_path.len().saturating_sub(self.tree.get(slot).path().len());
        let levels = new_path.split(self.options.separator.as_str()).count();
        // The new ancestors, and the counters that stay with the old parent.
        let added = levels * (size_of::<Queue>() + new_path.len()) + self.tree.get(slot).bytes();
        self.admit_bytes(reach.queues * longer_by + added, "the renamed queues")?;
        let old_parent = self.tree.relocate(slot, new_path, reach, &self.options, now)?;
        let mark = self.next_mark();
        self.renaming = Some((queue, mark));
        self.tree.changes += 1;
        let last_serial = self.tree.last_serial();
        Ok(Rename { old_parent, renamed: Vec::new(), last_serial, mark, walk: Walk::new(queue), next_row: (0, 0) })
    }

    pub fn rename(&mut self, rename: &mut Rename, slice: &mut Slice, now: Time) -> Progress {
        let now = self.clock.at(now);
        while let Some(slot) = rename.walk.current(&self.tree) {
            slice.step()?;
            let key = self.tree.get(slot).key;
            if key.serial <= rename.last_serial {
                self.see_unseen(slot, rename.mark, slice)?;
                self.reset_rows(slot, &mut rename.next_row, slice, now)?;
                slice.weigh(self.tree.get(slot).own.sets.entries().len());
                self.tree.follow_parents_path(slot, &self.options.separator);
                self.restart_counters(slot, Some(rename.old_parent.slot), now);
                rename.renamed.push(key);
            }
            rename.walk.advance(&self.tree);
        }
        self.renaming = None;
        Ok(())
    }

    /// A rename counts as a report of each id that it moves.
    fn see_unseen(&mut self, queue: u32, mark: Mark, slice: &mut Slice) -> Progress {
        for kind in [StateKind::Task, StateKind::App] {
            let table = self.ledger.table_mut(kind);
            while let Some(number) = table.unseen(queue, mark) {
                slice.step()?;
                table.see(number, queue, self.latest_mark).outdate_lists_below(mark);
            }
        }
        Ok(())
    }

    /// Whether a rename that began after the mark is moving this queue. It may not have come to its ids yet.
    #[inline(always)]
    pub(super) fn is_renamed_since(&self, queue: u32, mark: Mark) -> bool {
        self.renaming.is_some_and(|(top, began)| mark < began && self.tree.is_within(queue, top))
    }
}

//! Waiting tasks that are in no kind.
//!
//! Where every task asks for something else, a kind for each would double its memory and slow its reports. So kinds
//! are capped, and the tasks beyond them only have a bit. A pass reads those from the table, in slices. A task that
//! changes meanwhile first leaves each scan what it was, so a scan gives just the state of its capture.

use super::accumulators::Kind;
use super::wait_order::WaitKey;
use crate::model::Model;
use crate::model::collections::Footprint;
use crate::model::memory::Room;
use crate::model::slice::{Progress, Slice};
use std::collections::BTreeMap;

/// The words that a search goes through in one step.
const WORDS_PER_STEP: usize = 16;

#[derive(Clone, Default)]
struct TaskSet(Vec<u64>);

impl TaskSet {
    #[inline(always)]
    fn has(&self, task: u32) -> bool {
        self.0.get(task as usize / 64).is_some_and(|word| word >> (task % 64) & 1 != 0)
    }

    #[inline(always)]
    fn flip(&mut self, task: u32) {
        if self.0.len() <= task as usize / 64 {
            self.0.resize(task as usize / 64 + 1, 0);
        }
        self.0[task as usize / 64] ^= 1 << (task % 64);
    }

    /// Moves the cursor to the first task from there on, and gives it.
    fn seek(&self, cursor: &mut u32, slice: &mut Slice) -> Progress<Option<u32>> {
        slice.step()?;
        while let Some(word) = self.0.get(*cursor as usize / 64) {
            if let rest @ 1.. = word >> (*cursor % 64) {
                *cursor += rest.trailing_zeros();
                return Ok(Some(*cursor));
            }
            *cursor = (*cursor / 64 + 1) * 64;
            if (*cursor as usize / 64).is_multiple_of(WORDS_PER_STEP) {
                slice.step()?;
            }
        }
        Ok(None)
    }
}

/// The loose tasks of one capture.
pub struct Scan {
    id: u64,
    tasks: TaskSet,
    /// Those that have changed since.
    saved: BTreeMap<u32, Kind>,
    bytes: usize,
}

#[derive(Default)]
pub struct Loose {
    tasks: TaskSet,
    len: usize,
    scans: Vec<Scan>,
    scans_begun: u64,
    /// Where `regroup` goes on.
    next_to_regroup: u32,
}

impl Loose {
    pub fn len(&self) -> usize {
        self.len
    }

    pub fn bytes(&self) -> usize {
        size_of_val(&self.tasks.0[..]) + self.scans.iter().map(|scan| scan.bytes).sum::<usize>()
    }

    #[inline(always)]
    pub fn has(&self, task: u32) -> bool {
        self.tasks.has(task)
    }

    #[inline(always)]
    pub fn insert(&mut self, task: u32) {
        self.tasks.flip(task);
        self.len += 1;
    }

    /// Says whether the task was loose. `was` gives it as it was until now.
    #[inline(always)]
    pub fn remove(&mut self, task: u32, was: impl Fn() -> Kind) -> bool {
        if !self.tasks.has(task) {
            return false;
        }
        self.tasks.flip(task);
        self.len -= 1;
        for Scan { saved, bytes, .. } in self.scans.iter_mut().filter(|scan| scan.tasks.has(task)) {
            saved.entry(task).or_insert_with(|| {
                let kind = was();
                // The tree's nodes are about half full.
                *bytes += kind.bytes() + size_of::<Kind>();
                kind
            });
        }
        true
    }
}

impl Model {
    /// Call it under the same lock as `capture`. Nothing if no task is loose.
    pub fn begin_scan(&mut self) -> Option<u64> {
        let loose = &mut self.ledger.kinds.loose;
        (loose.len > 0).then(|| {
            loose.scans_begun += 1;
            let (tasks, bytes) = (loose.tasks.clone(), size_of_val(&loose.tasks.0[..]));
            loose.scans.push(Scan { id: loose.scans_begun, tasks, saved: BTreeMap::new(), bytes });
            loose.scans_begun
        })
    }

    /// Adds the scan's tasks from the cursor on to `found`, each as a kind of its own.
    pub fn scan(&self, id: u64, cursor: &mut u32, found: &mut Vec<Kind>, slice: &mut Slice) -> Progress {
        let scan = self.ledger.kinds.loose.scans.iter().find(|scan| scan.id == id).expect("the scan has not ended");
        while let Some(task) = scan.tasks.seek(cursor, slice)? {
            let kind = scan.saved.get(&task).cloned().or_else(|| self.kind_of(task)).expect("a loose task waits");
            slice.weigh(kind.resources.len());
            found.push(kind);
            *cursor += 1;
        }
        Ok(())
    }

    /// Gives what the caller should free once it has let go of the lock.
    #[must_use]
    pub fn end_scan(&mut self, id: u64) -> Option<Scan> {
        let scans = &mut self.ledger.kinds.loose.scans;
        scans.iter().position(|scan| scan.id == id).map(|index| scans.swap_remove(index))
    }

    /// Puts loose tasks in kinds, as far as there is room for kinds again.
    pub fn regroup(&mut self, slice: &mut Slice) -> Progress {
        while self.ledger.kinds.loose.len > 0 && self.ledger.kinds.slab.len() < self.most_kinds() {
            let Loose { tasks, next_to_regroup, .. } = &mut self.ledger.kinds.loose;
            let Some(task) = tasks.seek(next_to_regroup, slice)? else {
                *next_to_regroup = 0;
                continue;
            };
            let kind = self.kind_of(task).expect("a loose task waits");
            slice.weigh(kind.resources.len());
            if self.room_for(2 * kind.bytes()) != Room::Enough {
                break;
            }
            self.ledger.kinds.loose.remove(task, || kind.clone());
            self.ledger.kinds.join(kind.traits, &kind.resources, kind.tasks, WaitKey { since: kind.since, task }, true);
        }
        Ok(())
    }
}

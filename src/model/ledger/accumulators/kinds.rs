//! Waiting tasks, grouped into kinds that a pass need judge only once.

use crate::base::clock::Time;
use crate::base::number::Fixed;
use crate::model::collections::{Footprint, Index, Slab, Table};
use crate::model::ledger::standing::Standing;
use crate::model::ledger::transition::{Side, Transition};
use crate::model::ledger::wait_order::{WaitKey, WaitOrder};
use crate::model::names::{CauseId, ResourceId};
use smallvec::SmallVec;
use std::num::NonZeroU32;

/// What the tasks of one gang have in common, beside their queue.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Gang {
    App(NonZeroU32),
    /// The number of an id that has no application.
    Id(u32),
}

/// All but their resources that the tasks of a kind have in common.
#[derive(Clone, Copy, Debug, PartialEq, Hash)]
pub struct Traits {
    /// A slot.
    pub queue: u32,
    pub cause: CauseId,
    pub spread: bool,
    pub gang: Option<Gang>,
}

impl Traits {
    /// Nothing unless the tasks wait.
    #[inline(always)]
    fn of(side: &Side, number: u32) -> Option<Traits> {
        let gang = side.standing.together().then(|| side.app.map_or(Gang::Id(number), Gang::App));
        Some(Traits { queue: side.queue, cause: side.standing.cause()?, spread: side.standing.spread(), gang })
    }
}

#[derive(Clone, Debug)]
pub struct Kind {
    pub traits: Traits,
    /// Of each task.
    pub resources: SmallVec<[(ResourceId, Fixed); 3]>,
    pub tasks: u64,
    /// Where its longest wait began.
    pub since: Time,
}

impl Footprint for Kind {
    fn bytes(&self) -> usize {
        size_of::<Kind>()
            + 2 * size_of::<usize>()
            + if self.resources.spilled() { size_of_val(&self.resources[..]) } else { 0 }
    }
}

#[derive(Default)]
pub struct Kinds {
    pub slab: Slab<Kind>,
    index: Index,
    /// By the kind's slot.
    waits: WaitOrder,
}

impl Kinds {
    pub fn bytes(&self) -> usize {
        self.slab.bytes() + self.index.bytes() + self.waits.bytes()
    }

    /// Only when no task waits.
    pub fn take_spare_room(&mut self) -> impl Sized + use<> {
        let emptied = std::mem::take(self);
        self.slab.copied_bytes = emptied.slab.copied_bytes;
        emptied
    }

    #[inline(always)]
    pub fn fetch_ahead(&self, task: u32) {
        self.waits.fetch_ahead(task);
    }

    /// The slot of the kind that a waiting id belongs to.
    pub fn of(&self, side: &Side, number: u32) -> Option<u32> {
        self.find(Traits::of(side, number)?, side.resources)
    }

    #[inline(always)]
    fn find(&self, traits: Traits, resources: &[(ResourceId, Fixed)]) -> Option<u32> {
        self.index.find((traits, resources), |slot| {
            let kind = self.slab.get(slot);
            kind.traits == traits && kind.resources[..] == *resources
        })
    }

    #[inline(always)]
    pub fn accumulate(&mut self, transition: &Transition, tasks: &Table<Standing>) {
        let waiting = |side: &Side| Traits::of(side, transition.number);
        if let Some((side, traits)) = transition.before().and_then(|side| Some((side, waiting(side)?))) {
            self.leave(traits, side, transition.number, tasks);
        }
        if let Some((side, traits)) = transition.after.as_ref().and_then(|side| Some((side, waiting(side)?))) {
            self.join(traits, side, transition.number);
        }
    }

    fn leave(&mut self, traits: Traits, side: &Side, task: u32, tasks: &Table<Standing>) {
        let slot = self.find(traits, side.resources).expect("each waiting id is in a kind");
        self.waits.remove(slot, WaitKey { since: side.standing.time, task });
        if self.slab.get(slot).tasks == u64::from(side.standing.count) {
            self.index.remove((traits, side.resources), slot);
            self.slab.remove(slot);
            return;
        }
        let kind = self.slab.get_mut(slot);
        kind.tasks -= u64::from(side.standing.count);
        if kind.since == side.standing.time
            && let Some(first) = self.waits.iter(slot, |task| tasks.get(task).value.time).next()
        {
            kind.since = first.since;
        }
    }

    fn join(&mut self, traits: Traits, side: &Side, task: u32) {
        let since = side.standing.time;
        let slot = self.find(traits, side.resources).unwrap_or_else(|| {
            let slot =
                self.slab.insert(|_| Kind { traits, resources: SmallVec::from_slice(side.resources), tasks: 0, since });
            self.index.insert((traits, side.resources), slot);
            slot
        });
        let kind = self.slab.get_mut(slot);
        kind.tasks += u64::from(side.standing.count);
        kind.since = kind.since.min(since);
        self.waits.insert(slot, WaitKey { since, task });
    }
}

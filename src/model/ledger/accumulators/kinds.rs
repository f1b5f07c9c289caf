//! Waiting tasks, grouped into kinds that a pass need judge only once.

use crate::base::clock::Time;
use crate::base::number::Fixed;
use crate::model::Model;
use crate::model::amounts::ExactAmounts;
use crate::model::collections::{Footprint, Index, Slab, Table};
use crate::model::ledger::loose::Loose;
use crate::model::ledger::standing::Standing;
use crate::model::ledger::transition::{Side, Transition};
use crate::model::ledger::wait_order::{WaitKey, WaitOrder};
use crate::model::names::{CauseId, ResourceId, StateKind};
use hashbrown::HashMap;
use smallvec::SmallVec;
use std::num::NonZeroU32;

/// Beyond so many kinds, tasks are loose. Tests have few, so that small inputs have both.
const MOST_KINDS: usize = if cfg!(test) { 2 } else { 2000 };
const MORE_FOR_EACH_QUEUE: usize = if cfg!(test) { 0 } else { 4 };

/// What the tasks of one gang have in common, beside their queue.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Gang {
    App(NonZeroU32),
    /// The number of an id that has no application.
    Id(u32),
}

/// All but their resources that the tasks of a kind have in common.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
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

impl Kind {
    /// That of one id alone.
    fn new(traits: Traits, side: &Side) -> Kind {
        let Standing { count, time, .. } = side.standing;
        Kind { traits, resources: SmallVec::from_slice(side.resources), tasks: count.into(), since: time }
    }
}

/// Joins those that have the same traits and resources.
pub fn merge_alike(kinds: Vec<Kind>) -> Vec<Kind> {
    let mut merged = HashMap::with_capacity(kinds.len());
    for Kind { traits, resources, tasks, since } in kinds {
        let (all, earliest) = merged.entry((traits, resources)).or_insert((0, since));
        (*all, *earliest) = (*all + tasks, since.min(*earliest));
    }
    merged.into_iter().map(|((traits, resources), (tasks, since))| Kind { traits, resources, tasks, since }).collect()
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
    pub loose: Loose,
}

impl Kinds {
    pub fn bytes(&self) -> usize {
        self.slab.bytes() + self.index.bytes() + self.waits.bytes() + self.loose.bytes()
    }

    /// Only when no task waits.
    pub fn take_spare_room(&mut self) -> impl Sized + use<> {
        let mut emptied = std::mem::take(self);
        self.loose = std::mem::take(&mut emptied.loose);
        self.slab.copied_bytes = emptied.slab.copied_bytes;
        emptied
    }

    /// The order that a waiting task is in, unless it is loose.
    #[inline(always)]
    pub fn order_of(&self, task: u32) -> Option<&WaitOrder> {
        (!self.loose.has(task)).then_some(&self.waits)
    }

    /// The slot of the kind that a waiting id would be in.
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

    /// A new kind is made only while there are fewer than `most`, or for a gang.
    #[inline(always)]
    pub fn accumulate(&mut self, transition: &Transition, tasks: &Table<Standing>, most: usize) {
        let task = transition.number;
        if let Some((side, traits)) = transition.before().and_then(|side| Some((side, Traits::of(side, task)?)))
            && !self.loose.remove(task, || Kind::new(traits, side))
        {
            self.leave(traits, side, task, tasks);
        }
        if let Some((side, traits)) = transition.after.as_ref().and_then(|side| Some((side, Traits::of(side, task)?))) {
            let may_be_new = traits.gang.is_some() || transition.has_room && self.slab.len() < most;
            self.join(
                traits,
                side.resources,
                side.standing.count.into(),
                WaitKey { since: side.standing.time, task },
                may_be_new,
            );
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

    pub fn join(
        &mut self,
        traits: Traits,
        resources: &[(ResourceId, Fixed)],
        tasks: u64,
        wait: WaitKey,
        may_be_new: bool,
    ) {
        let slot = match self.find(traits, resources) {
            Some(slot) => slot,
            None if may_be_new => {
                let new = Kind { traits, resources: SmallVec::from_slice(resources), tasks: 0, since: wait.since };
                let slot = self.slab.insert(|_| new);
                self.index.insert((traits, resources), slot);
                slot
            }
            None => return self.loose.insert(wait.task),
        };
        let kind = self.slab.get_mut(slot);
        kind.tasks += tasks;
        kind.since = kind.since.min(wait.since);
        self.waits.insert(slot, wait);
    }
}

impl Model {
    #[inline(always)]
    pub(in crate::model) fn most_kinds(&self) -> usize {
        MOST_KINDS + MORE_FOR_EACH_QUEUE * self.tree.len()
    }

    /// A task as a kind of its own, if it waits.
    pub(in crate::model) fn kind_of(&self, task: u32) -> Option<Kind> {
        let mut resources = ExactAmounts::default();
        resources.fill(self.ledger.tasks.get(task).amounts());
        let side = self.side(StateKind::Task, task, &resources.0);
        Some(Kind::new(Traits::of(&side, task)?, &side))
    }
}

//! One change of an id, as the accumulators see it.

use super::standing::Standing;
use super::work::Work;
use crate::base::number::Fixed;
use crate::model::collections::TextId;
use crate::model::moment::Moment;
use crate::model::names::{MAX_DIMENSIONS, Phase, ResourceId, StateId, StateKind};

/// A task's row in each dimension.
pub type TaskRows = [Option<std::num::NonZeroU32>; MAX_DIMENSIONS];

/// Where the tasks stood before a transition, or stand after it.
#[derive(Clone, Copy, PartialEq)]
pub struct Side<'a> {
    /// A slot.
    pub queue: u32,
    pub standing: Standing,
    /// Of each task.
    pub resources: &'a [(ResourceId, Fixed)],
    pub rows: TaskRows,
    pub app: Option<TextId>,
}

impl<'a> Side<'a> {
    #[inline(always)]
    pub fn with_count(self, count: u32) -> Side<'a> {
        Side { standing: Standing { count, ..self.standing }, ..self }
    }

    /// The resources times a number of tasks, which may be negative.
    #[inline(always)]
    pub fn times(&self, tasks: i64) -> impl Iterator<Item = (ResourceId, Fixed)> + use<'a> {
        self.resources.iter().map(move |&(resource, amount)| (resource, amount.times(tasks)))
    }
}

/// What a transition counts as.
#[derive(Clone, Copy)]
pub struct Event<'a> {
    /// The state that was reported, and its phase.
    pub state: StateId,
    pub phase: Phase,
    /// How many tasks it applies to.
    pub tasks: u32,
    /// How many the id gained before that, in its old queue and state. Negative if it shrank.
    pub growth: i64,
    /// The wait to record.
    pub wait: Option<u64>,
    pub preemption: Option<&'a Preemption<'a>>,
}

pub struct Preemption<'a> {
    pub by: &'a str,
    pub tasks: u32,
    pub lost: Work,
}

pub struct Transition<'a> {
    pub kind: StateKind,
    /// The id's number in its table.
    pub number: u32,
    /// Where the tasks stood. Nothing for new ones.
    pub origin: Option<Side<'a>>,
    /// Whether the gauges still have the origin. They do not, if it was taken from another id.
    pub leaves_origin: bool,
    /// What stays live under the id.
    pub after: Option<Side<'a>>,
    /// Nothing where no counter moves.
    pub event: Option<Event<'a>>,
    /// Whether the model may grow by what is only a detail.
    pub has_room: bool,
    pub now: Moment,
}

impl<'a> Transition<'a> {
    /// What the gauges lose.
    #[inline(always)]
    pub fn before(&self) -> Option<&Side<'a>> {
        self.origin.as_ref().filter(|_| self.leaves_origin)
    }

    /// The event, if it ends a run, and the length of that run.
    #[inline(always)]
    pub fn release(&self) -> Option<(&Event<'a>, u64)> {
        let event = self.event.as_ref().filter(|event| event.phase != Phase::Holding)?;
        Some((event, self.origin.as_ref()?.standing.run(self.now.real)?))
    }
}

//! The one rule: what stands in the way of each waiting task, and what follows from that for the queues.
//!
//! docs/verdicts.md gives the rule in words. It reads nothing but a capture.

mod explain;
mod holdings;
mod pass;
mod places;
mod pool;
mod reasons;
mod rule;
mod shortfall;
mod units;
mod work;

pub use explain::Finding;
pub use holdings::Promise;
pub use pass::pass;
pub use pool::Supply;
pub use reasons::{Reason, reasons};

use crate::base::error::{ErrorKind, Result};
use crate::base::limit::Limit;
use crate::base::number::Fixed;
use crate::model::{Capture, Kind, Queue, ResourceId, Shared};
use holdings::Holdings;
use once_cell::unsync::OnceCell;

/// Each part is worked out when it is first needed, so that a lookup pays only for its own task.
pub struct Judge<'a> {
    capture: &'a Capture,
    holdings: OnceCell<Holdings>,
    gangs: OnceCell<work::Gangs<'a>>,
    places: OnceCell<pool::PlacesByTop<'a>>,
}

impl<'a> Judge<'a> {
    pub fn new(capture: &'a Capture) -> Judge<'a> {
        Judge { capture, holdings: OnceCell::new(), gangs: OnceCell::new(), places: OnceCell::new() }
    }

    /// Call it last. After an error, none of what it has said may be used.
    pub fn check(&self) -> Result<()> {
        if self.holdings.get().is_none_or(|holdings| holdings.is_whole) {
            return Ok(());
        }
        Err(ErrorKind::Limit(Limit::ModelBytes).because(format!(
            "no room to judge waiting work: the parents' sums of what is held take over {} bytes, a sixteenth of \
             max_model_bytes",
            self.capture.room_for_sums
        )))
    }

    /// What stands in the way of tasks that wait in the capture.
    pub fn finding(&self, kind: &Kind) -> Finding {
        let work = self.work_of(kind);
        self.explain(&work, &self.rule(&work))
    }

    /// What the queue's pool has. Nothing for a type that is unknown.
    pub fn supply(&self, queue: &Queue, resource: ResourceId) -> Option<Supply> {
        self.pool(queue).supply(resource)
    }

    pub fn held(&self, queue: &Queue, resource: ResourceId) -> Fixed {
        self.holdings().held(queue, resource)
    }

    pub fn borrowed(&self, queue: &Queue, promise: Promise, resource: ResourceId) -> Fixed {
        self.holdings().borrowed(queue, promise, resource)
    }

    fn queue(&self, slot: u32) -> &'a Shared<Queue> {
        self.capture.queues.get(slot).expect("the queue is of this capture")
    }

    /// A queue, and then its ancestors up to its pool's top.
    fn lineage(&self, queue: &'a Shared<Queue>) -> impl Iterator<Item = &'a Shared<Queue>> {
        std::iter::successors(Some(queue), |queue| Some(self.queue(queue.parent.filter(|_| !queue.is_top())?.slot)))
    }

    fn holdings(&self) -> &Holdings {
        self.holdings.get_or_init(|| Holdings::new(self.capture))
    }
}

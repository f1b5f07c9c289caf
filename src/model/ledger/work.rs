//! What tasks have used and not saved, which a preemption would lose.
//!
//! For most tasks that is their amounts times their run, and nothing is stored.

use super::report::{Checked, Report};
use super::transition::Side;
use crate::base::clock::{Time, elapsed};
use crate::model::collections::{ByNumber, Sparse, allocated};
use crate::model::names::{Phase, ResourceId};
use crate::model::values::Integral;

pub type Work = Sparse<ResourceId, Integral>;

/// The unsaved work of all the tasks of an id, up to some time.
pub struct Unsaved {
    work: Work,
    until: Time,
}

impl Unsaved {
    fn bytes(&self) -> usize {
        allocated(size_of::<Unsaved>()) + self.work.bytes()
    }
}

fn scale(work: &mut Work, part: u32, whole: u32) {
    work.iter_mut().for_each(|(_, work)| *work = work.share(part, whole));
}

#[derive(Default)]
pub struct UnsavedWork {
    of_ids: ByNumber<Option<Box<Unsaved>>>,
    stored_bytes: usize,
}

impl UnsavedWork {
    #[inline(always)]
    pub fn has(&self, number: u32) -> bool {
        self.get(number).is_some()
    }

    #[inline(always)]
    fn get(&self, number: u32) -> Option<&Unsaved> {
        self.of_ids.try_get(number)?.as_deref()
    }

    /// That of up to so many of an id's tasks, each of which has an equal share.
    pub fn of(&self, number: u32, id: &Side, tasks: u32, now: Time) -> Work {
        let (stored, count) = (self.get(number), id.standing.count);
        let mut work = stored.map(|stored| stored.work.clone()).unwrap_or_default();
        if let Some(run) = id.standing.run(now) {
            let nanos = stored.map_or(run, |stored| elapsed(stored.until, now));
            for (resource, amount) in id.times(count.into()) {
                let sum = work.entry(resource);
                *sum = sum.plus(Integral::of(amount, nanos));
            }
        }
        scale(&mut work, tasks.min(count), count);
        work
    }

    /// What to store for the tasks that a report of a live state takes from this id.
    #[inline(always)]
    pub fn after(&self, number: u32, id: &Side, report: &Report, checked: &Checked, now: Time) -> Option<Box<Unsaved>> {
        let (held, is_stored) = (id.standing.held_as().is_some(), self.has(number));
        let goes_on = match checked.phase {
            Phase::Holding if report.restored_age.is_some() => false,
            Phase::Holding if report.kept => return held.then(|| Box::new(Unsaved { work: Work::EMPTY, until: now })),
            Phase::Holding => is_stored || held && (checked.has_new_resources || checked.tasks > id.standing.count),
            Phase::Paused if held => report.kept,
            Phase::Paused => is_stored,
            _ => false,
        };
        goes_on.then(|| Box::new(Unsaved { work: self.of(number, id, checked.tasks, now), until: now }))
    }

    /// Whether storing this would take more than the id's last did, or than a checkpoint does.
    pub fn would_grow(&self, number: u32, new: &Unsaved) -> bool {
        new.work.bytes() > self.get(number).map_or(0, |old| old.work.bytes())
    }

    #[inline(always)]
    pub fn set(&mut self, number: u32, new: Option<Box<Unsaved>>) {
        if new.is_some() || self.has(number) {
            self.stored_bytes += new.as_deref().map_or(0, Unsaved::bytes);
            let old = std::mem::replace(self.of_ids.get_mut(number), new);
            self.stored_bytes -= old.as_deref().map_or(0, Unsaved::bytes);
        }
    }

    /// Some of the id's tasks have gone with their share.
    pub fn keep_share(&mut self, number: u32, left: u32, count: u32) {
        if self.has(number)
            && let Some(stored) = self.of_ids.get_mut(number)
        {
            scale(&mut stored.work, left, count);
        }
    }

    pub fn bytes(&self) -> usize {
        self.of_ids.bytes() + self.stored_bytes
    }
}

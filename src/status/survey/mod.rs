//! Every queue's condition and rank, without the cost of a roll-up. The status page and the trends start from it.

mod sums;

pub use sums::Sum;

use crate::base::budget::Charge;
use crate::base::clock::{Time, elapsed};
use crate::base::error::Result;
use crate::base::number::{BILLION, Fixed};
use crate::judge::Judge;
use crate::model::{Capture, Figure, Names, Phase, Queue, QueueKey, ResourceId, StateId, StateKind, Verdicts};
use serde::Serialize;
use std::cmp::Reverse;
use std::collections::BTreeSet;

// monitoring/alerts.yml has the same three figures.
/// From when a wait makes starvation a warning. A busy queue is starved for the moments that each task waits.
pub const OLD_WAIT_NANOS: u64 = 300 * BILLION;
/// From when any wait is a warning.
const LONG_WAIT_NANOS: u64 = 3600 * BILLION;
/// The part of what a queue should hold that it must lack, for its starvation to be a warning.
const SERIOUS_SHORTFALL: f64 = 0.1;

/// From best to worst.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Condition {
    #[default]
    Idle,
    Paused,
    Busy,
    /// Only a queue's own work counts, so that it is named once and not again in each ancestor.
    Waiting,
    Limited,
    Starved,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Severity {
    #[default]
    None,
    Warning,
    Bad,
}

/// The greater, the worse.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct Rank {
    pub severity: Severity,
    is_waiting: bool,
    /// How long it has been starved. Otherwise its oldest wait, or else its running tasks.
    degree: u64,
    condition: Condition,
}

/// Queues, by their condition.
#[derive(Clone, Copy, Default, Serialize)]
pub struct Counts {
    pub starved: u32,
    /// The starved that the alert would fire for.
    pub starved_badly: u32,
    pub limited: u32,
    pub waiting: u32,
}

/// Tasks or applications.
#[derive(Clone, Copy, Default, Serialize)]
pub struct Work {
    pub waiting: i64,
    pub running: i64,
    pub paused: i64,
}

impl Work {
    fn add(&mut self, more: Work) {
        self.waiting = self.waiting.saturating_add(more.waiting);
        self.running = self.running.saturating_add(more.running);
        self.paused = self.paused.saturating_add(more.paused);
    }
}

pub struct Surveyed<'a> {
    pub queue: &'a Queue,
    pub verdicts: &'a Verdicts,
    /// An index in `Survey::queues`.
    pub parent: Option<usize>,
    pub depth: u32,
    pub children: u32,
    pub rank: Rank,
    /// The worst rank of its subtree.
    pub worst: Rank,
    /// Its descendants.
    pub within: Counts,
    /// Where the longest wait of its subtree began, and the index of that task's queue.
    pub longest_wait: Option<(Time, usize)>,
    /// With its descendants' if roll-up is on.
    pub tasks: Work,
    pub apps: Work,
}

impl Surveyed<'_> {
    pub fn condition(&self) -> Condition {
        self.rank.condition
    }

    /// Its descendants and itself.
    pub fn counts(&self) -> Counts {
        let is = |condition| u32::from(self.condition() == condition);
        Counts {
            starved: self.within.starved + is(Condition::Starved),
            starved_badly: self.within.starved_badly + u32::from(self.rank.severity == Severity::Bad),
            limited: self.within.limited + is(Condition::Limited),
            waiting: self.within.waiting + is(Condition::Waiting),
        }
    }

    pub fn oldest_wait(&self, now: Time) -> Option<u64> {
        self.longest_wait.map(|(since, _)| elapsed(since, now))
    }

    /// Its descendants must have been added to it.
    fn find_rank(&self, own_tasks: Work, own_apps: Work, survey: &Survey) -> Rank {
        let (roll_up, now) = (survey.roll_up, survey.now);
        let (own, verdicts) = (&self.queue.own, self.verdicts);
        // With roll-up off, a parent's direct figures repeat its children's.
        let has_direct_work = || {
            own_tasks.waiting > 0
                || own_apps.waiting > 0
                || own.sets.of(StateId::PENDING).iter().any(|entry| entry.amount() > Fixed::ZERO)
        };
        let own_wait = own.ledger().waiting_since.map(|since| elapsed(since, now));
        let rank = |severity, degree, condition| Rank { severity, is_waiting: true, degree, condition };
        let warning_if_long = |wait| if wait > LONG_WAIT_NANOS { Severity::Warning } else { Severity::None };
        if verdicts.current.starved {
            let severity = if survey.is_badly_starved(self) { Severity::Bad } else { Severity::None };
            rank(severity, elapsed(verdicts.since, now), Condition::Starved)
        } else if verdicts.current.limited {
            rank(Severity::Warning, self.oldest_wait(now).unwrap_or(0), Condition::Limited)
        } else if own_wait.is_some() || ((roll_up || self.children == 0) && has_direct_work()) {
            rank(warning_if_long(own_wait.unwrap_or(0)), own_wait.unwrap_or(0), Condition::Waiting)
        } else {
            let is_busy = self.worst.condition > Condition::Paused
                || self.tasks.running > 0
                || self.apps.running > 0
                || own.held.iter().any(|(_, held)| held.amount() > Fixed::ZERO);
            let is_paused = self.tasks.paused > 0 || self.apps.paused > 0;
            let at_rest = if is_paused { Condition::Paused } else { Condition::Idle };
            let condition = if is_busy { Condition::Busy } else { at_rest };
            Rank { degree: self.tasks.running.try_into().unwrap_or(0), condition, ..Rank::default() }
        }
    }

    fn add_child(&mut self, child: &Surveyed, roll_up: bool) {
        let counts = child.counts();
        self.within.starved += counts.starved;
        self.within.starved_badly += counts.starved_badly;
        self.within.limited += counts.limited;
        self.within.waiting += counts.waiting;
        self.children += 1;
        self.worst = self.worst.max(child.worst);
        self.longest_wait = self.longest_wait.into_iter().chain(child.longest_wait).min();
        if roll_up {
            self.tasks.add(child.tasks);
            self.apps.add(child.apps);
        }
    }
}

pub struct Survey<'a> {
    /// The cluster first, and each before its children.
    pub queues: Vec<Surveyed<'a>>,
    index_by_slot: Vec<u32>,
    /// The types that some queue borrows, with the slot of its pool's top.
    borrowed: BTreeSet<(u32, ResourceId)>,
    pub judge: Judge<'a>,
    pub names: &'a Names,
    pub now: Time,
    pub roll_up: bool,
}

impl<'a> Survey<'a> {
    /// `charge` also pays for the few lists of indexes that a reader of the survey makes.
    pub fn new(model: &'a Capture, roll_up: bool, charge: &mut Charge) -> Result<Survey<'a>> {
        let count = model.queues.iter().count();
        charge.grow(count * (size_of::<Surveyed>() + 6 * size_of::<usize>()), "the survey of the queues")?;
        let slots = model.queues.iter().map(|queue| queue.key.slot as usize + 1).max().unwrap_or(0);
        let (queues, index_by_slot) = (Vec::with_capacity(count), vec![0; slots]);
        let loans = model.queues.iter().flat_map(|queue| {
            let borrowed = model.verdicts.of(queue).figures.of(Figure::Borrowed).filter(|&(_, amount)| amount > 0.0);
            borrowed.map(|(resource, _)| (queue.top, resource))
        });
        let (borrowed, judge) = (loans.collect(), Judge::new(model));
        let mut survey =
            Survey { queues, index_by_slot, borrowed, judge, names: &model.names, now: model.now.real, roll_up };
        for queue in model.queues.parents_first() {
            survey.index_by_slot[queue.key.slot as usize] = survey.queues.len() as u32;
            let parent = queue.parent.and_then(|parent| survey.index_of(parent));
            survey.queues.push(Surveyed {
                queue,
                verdicts: model.verdicts.of(queue),
                parent,
                depth: parent.map_or(0, |parent| survey.queues[parent].depth + 1),
                children: 0,
                rank: Rank::default(),
                worst: Rank::default(),
                within: Counts::default(),
                longest_wait: queue.own.ledger().waiting_since.map(|since| (since, survey.queues.len())),
                tasks: Work::default(),
                apps: Work::default(),
            });
        }
        survey.rank_upward();
        Ok(survey)
    }

    fn rank_upward(&mut self) {
        for index in (0..self.queues.len()).rev() {
            let surveyed = &mut self.queues[index];
            let [tasks, apps] =
                [StateKind::Task, StateKind::App].map(|kind| own_work(surveyed.queue, self.names, kind));
            surveyed.tasks.add(tasks);
            surveyed.apps.add(apps);
            let rank = self.queues[index].find_rank(tasks, apps, self);
            let (earlier, later) = self.queues.split_at_mut(index);
            let surveyed = &mut later[0];
            (surveyed.rank, surveyed.worst) = (rank, surveyed.worst.max(rank));
            if let Some(parent) = surveyed.parent {
                earlier[parent].add_child(surveyed, self.roll_up);
            }
        }
    }

    /// As the alert `SchedulerQueueStarved` has it.
    fn is_badly_starved(&self, Surveyed { queue, verdicts, .. }: &Surveyed) -> bool {
        let wait = verdicts.starved_since.map(|since| elapsed(since, self.now));
        verdicts.figures.of(Figure::GuaranteedShortfall).any(|(resource, shortfall)| {
            let has_lasted = wait.map_or(self.borrowed.contains(&(queue.top, resource)), |wait| wait >= OLD_WAIT_NANOS);
            let due = || self.judge.held(queue, resource).to_f64() + shortfall;
            shortfall > 0.0 && has_lasted && shortfall >= SERIOUS_SHORTFALL * due()
        })
    }

    pub fn index_of(&self, key: QueueKey) -> Option<usize> {
        let index = *self.index_by_slot.get(key.slot as usize)? as usize;
        (self.queues.get(index)?.queue.key == key).then_some(index)
    }

    /// A queue and its descendants, in the survey's order.
    pub fn subtree(&self, top: usize) -> Vec<usize> {
        let mut is_within = vec![false; self.queues.len()];
        let within = (top..self.queues.len()).filter(|&index| {
            is_within[index] = index == top || self.queues[index].parent.is_some_and(|parent| is_within[parent]);
            is_within[index]
        });
        within.collect()
    }

    /// From a queue's parent up to the cluster.
    pub fn ancestors(&self, index: usize) -> impl Iterator<Item = usize> {
        std::iter::successors(self.queues[index].parent, |&ancestor| self.queues[ancestor].parent)
    }
}

/// The `most` with the greatest keys, greatest first. Equal ones are in the order of their indexes.
pub fn greatest<K: Ord>(indexes: impl Iterator<Item = usize>, most: usize, key: impl Fn(usize) -> K) -> Vec<usize> {
    let mut indexes: Vec<usize> = indexes.collect();
    let order = |&index: &usize| (Reverse(key(index)), index);
    if most < indexes.len() {
        indexes.select_nth_unstable_by_key(most, order);
        indexes.truncate(most);
    }
    indexes.sort_unstable_by_key(order);
    indexes
}

fn own_work(queue: &Queue, names: &Names, kind: StateKind) -> Work {
    let mut work = Work::default();
    for (state, count) in names.states(kind).iter().zip(queue.own.counts(kind)) {
        match state.phase {
            Phase::Waiting => work.waiting = work.waiting.saturating_add(count.current()),
            Phase::Holding => work.running = work.running.saturating_add(count.current()),
            Phase::Paused => work.paused = work.paused.saturating_add(count.current()),
            _ => {}
        }
    }
    work
}

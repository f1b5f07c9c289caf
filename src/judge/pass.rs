//! One pass over a capture: all of its waiting work is judged, and each queue gets its answer.

use super::Judge;
use super::holdings::Promise;
use super::shortfall::Owed;
use crate::base::error::Result;
use crate::model::{Answer, Capture, Figure, FigureAmount, Queue, QueueKey, ResourceId, StateId};
use hashbrown::HashSet;

/// What the waiting work says of one queue.
#[derive(Default)]
struct Tally {
    /// Its figures follow once all the work has been seen.
    answer: Answer,
    /// By promise.
    owed: [Owed; 2],
}

/// By slot. Most queues of a large tree have none.
#[derive(Default)]
struct Tallies(Vec<Option<Box<Tally>>>);

impl Tallies {
    fn of(&mut self, slot: u32) -> &mut Tally {
        self.0.resize_with(self.0.len().max(slot as usize + 1), || None);
        self.0[slot as usize].get_or_insert_default()
    }

    fn take(&mut self, slot: u32) -> Option<Box<Tally>> {
        self.0.get_mut(slot as usize)?.take()
    }
}

/// The answers that differ from what the capture's queues have.
pub fn pass(capture: &Capture) -> Result<Vec<(QueueKey, Answer)>> {
    let judge = Judge::new(capture);
    let (mut tallies, guaranteed) = (judge.tally_work(), judge.guaranteed_types());
    let mut found = Vec::new();
    let news = capture.queues.iter().filter_map(|queue| {
        let mut answer = Answer::default();
        if let Some(tally) = tallies.take(queue.key.slot) {
            for (promise, owed) in Promise::ALL.into_iter().zip(&tally.owed) {
                judge.find_shortfalls(queue, promise, owed, &mut found);
            }
            answer = tally.answer;
        }
        if !guaranteed.is_empty() && !queue.is_top() {
            found.extend(judge.borrowings(queue, &guaranteed));
        }
        let known = capture.verdicts.of(queue);
        answer.figures = known.figures.followed_by(found.drain(..));
        answer.is_news_to(queue, known).then_some((queue.key, answer))
    });
    let news = news.collect();
    judge.check().map(|()| news)
}

/// A pool's top, and a type that some queue of the pool is guaranteed. No other type can be borrowed.
type GuaranteedTypes = HashSet<(u32, ResourceId)>;

impl Judge<'_> {
    fn tally_work(&self) -> Tallies {
        let mut tallies = Tallies::default();
        for work in self.all_work() {
            let ruling = self.rule(&work);
            tallies.of(work.queue.key.slot).answer.tasks[ruling.obstacle() as usize] += work.tasks;
            if let Some(queue) = ruling.limiting_queue() {
                tallies.of(queue.key.slot).answer.verdict.limited = true;
            }
            if self.could_start(&work, &ruling) {
                tallies.of(work.queue.top).answer.verdict.underused = true;
            }
            for promise in Promise::ALL {
                for queue in self.owed_queues(&work, &ruling, promise) {
                    let Tally { answer, owed } = tallies.of(queue.key.slot);
                    owed[promise as usize].add(&work, queue, promise);
                    if promise == Promise::Guarantee {
                        answer.verdict.starved = true;
                        answer.starved_since = answer.starved_since.into_iter().chain(work.since).min();
                    }
                }
            }
        }
        tallies
    }

    fn guaranteed_types(&self) -> GuaranteedTypes {
        let mut guaranteed = GuaranteedTypes::new();
        for queue in self.capture.queues.iter() {
            let types = queue.own.sets.in_force(StateId::GUARANTEED).map(|entry| entry.resource());
            let weighed = types.filter(|&resource| !self.capture.names.resource_type(resource).ignored);
            guaranteed.extend(weighed.map(|resource| (queue.top, resource)));
        }
        guaranteed
    }

    fn borrowings(&self, queue: &Queue, guaranteed: &GuaranteedTypes) -> impl Iterator<Item = FigureAmount> {
        let types = self.holdings().types(queue).filter(|&resource| guaranteed.contains(&(queue.top, resource)));
        types
            .map(|resource| ((Figure::Borrowed, resource), self.borrowed(queue, Promise::Guarantee, resource).to_f64()))
    }
}

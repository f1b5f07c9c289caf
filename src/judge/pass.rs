//! One pass over a capture: all of its waiting work is judged, and each queue gets its answer.

use super::Judge;
use super::holdings::Promise;
use super::shortfall::Owed;
use crate::base::number::Fixed;
use crate::model::{Answer, Capture, Figure, QueueKey, StateId};
use hashbrown::{HashMap, HashSet};

/// By slot. A queue with nothing to say has none.
type Answers = HashMap<u32, Answer>;

/// The answers that differ from what the capture's queues have.
pub fn pass(capture: &Capture) -> Vec<(QueueKey, Answer)> {
    let (judge, mut answers) = (Judge::new(capture), Answers::new());
    judge.answer_for_work(&mut answers);
    judge.answer_for_borrowers(&mut answers);
    let news = capture.queues.iter().filter_map(|queue| {
        let answer = answers.remove(&{ queue.key.slot }).unwrap_or_default();
        answer.is_news_to(queue).then_some((queue.key, answer))
    });
    news.collect()
}

impl Judge<'_> {
    fn answer_for_work(&self, answers: &mut Answers) {
        let mut owed = HashMap::<u32, [Owed; 2]>::new();
        for work in self.all_work() {
            let ruling = self.rule(&work);
            answers.entry(work.queue.key.slot).or_default().tasks[ruling.obstacle() as usize] += work.tasks;
            if let Some(queue) = ruling.limiting_queue() {
                answers.entry(queue.key.slot).or_default().verdict.limited = true;
            }
            if self.could_start(&work, &ruling) {
                answers.entry(work.queue.top).or_default().verdict.underused = true;
            }
            for promise in Promise::ALL {
                for queue in self.owed_queues(&work, &ruling, promise) {
                    owed.entry(queue.key.slot).or_default()[promise as usize].add(&work, queue, promise);
                    if promise == Promise::Guarantee {
                        let answer = answers.entry(queue.key.slot).or_default();
                        answer.verdict.starved = true;
                        answer.starved_since = answer.starved_since.into_iter().chain(work.since).min();
                    }
                }
            }
        }
        for (slot, owed) in owed {
            for (promise, owed) in Promise::ALL.into_iter().zip(owed) {
                let shortfalls = self.shortfalls(self.queue(slot), promise, &owed);
                for (resource, amount) in shortfalls.into_iter().filter(|&(_, amount)| amount > 0.0) {
                    *answers.entry(slot).or_default().figures.entry((promise.shortfall(), resource)) = amount;
                }
            }
        }
    }

    /// Only a type that some queue of the pool is guaranteed can be borrowed.
    fn answer_for_borrowers(&self, answers: &mut Answers) {
        let mut guaranteed = HashSet::new();
        for queue in self.capture.queues.iter() {
            let types = queue.own.sets.in_force(StateId::GUARANTEED).map(|entry| entry.resource());
            let weighed = types.filter(|&resource| !self.capture.names.resource_type(resource).ignored);
            guaranteed.extend(weighed.map(|resource| (queue.top, resource)));
        }
        if guaranteed.is_empty() {
            return;
        }
        for queue in self.capture.queues.iter().filter(|queue| !queue.is_top()) {
            for resource in self.holdings().types(queue).filter(|&resource| guaranteed.contains(&(queue.top, resource)))
            {
                let borrowed = self.holdings().borrowed(queue, Promise::Guarantee, resource);
                if borrowed > Fixed::ZERO {
                    let figures = &mut answers.entry(queue.key.slot).or_default().figures;
                    *figures.entry((Figure::Borrowed, resource)) = borrowed.to_f64();
                }
            }
        }
    }
}

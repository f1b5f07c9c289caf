//! Why the work within a queue waits: an example of each obstacle.

use super::holdings::Promise;
use super::rule::Ruling;
use super::work::Work;
use super::{Finding, Judge};
use crate::base::clock::Time;
use crate::model::{Obstacle, QueueKey};
use hashbrown::HashMap;
use std::cmp::Reverse;

/// One obstacle of a queue's subtree.
#[derive(Clone)]
pub struct Reason {
    /// All that have the obstacle. Direct sums count as none.
    pub tasks: u64,
    /// Where the example waits.
    pub queue: QueueKey,
    pub finding: Finding,
}

/// The work that starves a queue explains it best, then the work that it limits, and then the longest wait.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Relevance {
    starves: bool,
    is_limited: bool,
    age: Option<Reverse<Time>>,
}

struct Example<'a> {
    tasks: u64,
    relevance: Relevance,
    work: Work<'a>,
    ruling: Ruling<'a>,
}

/// For each of these queues, the most relevant first. It costs about what a pass does.
pub fn reasons(judge: &Judge, queues: &[QueueKey]) -> Vec<Vec<Reason>> {
    let mut examples: HashMap<QueueKey, HashMap<Obstacle, Example>> =
        queues.iter().map(|&queue| (queue, HashMap::new())).collect();
    for work in judge.all_work() {
        let ruling = judge.rule(&work);
        let starved: Vec<_> = judge.owed_queues(&work, &ruling, Promise::Guarantee).map(|queue| queue.key).collect();
        for queue in std::iter::successors(Some(work.queue.key), |queue| judge.queue(queue.slot).parent) {
            let Some(examples) = examples.get_mut(&queue) else { continue };
            let is_limited = ruling.limiting_queue().is_some_and(|limiting| limiting.key == queue);
            let relevance = Relevance { starves: starved.contains(&queue), is_limited, age: work.since.map(Reverse) };
            let this = |tasks| Example { tasks, relevance, work: work.clone(), ruling };
            let example = examples.entry(ruling.obstacle()).or_insert_with(|| this(0));
            example.tasks += work.tasks;
            if relevance > example.relevance {
                *example = this(example.tasks);
            }
        }
    }
    let of_queue = |queue: &QueueKey| {
        let mut examples: Vec<_> = examples[queue].values().collect();
        examples.sort_by_key(|example| (Reverse(example.relevance), example.ruling.obstacle()));
        let reasons = examples.into_iter().map(|Example { tasks, work, ruling, .. }| Reason {
            tasks: *tasks,
            queue: work.queue.key,
            finding: judge.explain(work, ruling),
        });
        reasons.collect()
    };
    queues.iter().map(of_queue).collect()
}

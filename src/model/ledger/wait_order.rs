//! Each queue's waiting tasks, the longest first.
//!
//! Most waits begin after all the others. Those go at the end of a list, which they leave without a search.
//! The rest, such as restored or moved ones, go in a tree.

use crate::base::clock::Time;
use crate::base::os::prefetch;
use crate::model::collections::{ByNumber, Link};
use std::collections::BTreeSet;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
#[repr(Rust, packed(4))]
pub struct WaitKey {
    pub since: Time,
    pub task: u32,
}

/// A key in a tree whose nodes are about half full.
const TREE_KEY_BYTES: usize = 2 * size_of::<WaitKey>();

/// Both are missing for a task that is in no list.
#[derive(Clone, Copy, Default)]
struct Neighbours {
    previous: Link,
    next: Link,
}

#[derive(Default)]
struct Waiting {
    first: Link,
    last: Link,
    /// The greatest key that has been here. Only a greater one joins the list.
    latest: Option<WaitKey>,
    tree: BTreeSet<WaitKey>,
}

/// A list's tasks do not keep their times, so its readers give `since`, which finds a task's.
#[derive(Default)]
pub struct WaitOrder {
    /// By slot.
    queues: Vec<Waiting>,
    neighbours: ByNumber<Neighbours>,
    in_trees: usize,
}

impl WaitOrder {
    #[inline(always)]
    pub fn insert(&mut self, queue: u32, key: WaitKey) {
        if self.queues.len() <= queue as usize {
            self.queues.resize_with(queue as usize + 1, Waiting::default);
        }
        let waiting = &mut self.queues[queue as usize];
        if Some(key) <= waiting.latest {
            self.in_trees += usize::from(waiting.tree.insert(key));
            return;
        }
        waiting.latest = Some(key);
        let previous = std::mem::replace(&mut waiting.last, Link::to(key.task));
        self.neighbours.get_mut(key.task).previous = previous;
        *previous.get().map_or(&mut waiting.first, |previous| &mut self.neighbours.get_mut(previous).next) =
            Link::to(key.task);
    }

    #[inline(always)]
    pub fn remove(&mut self, queue: u32, key: WaitKey) {
        let waiting = &mut self.queues[queue as usize];
        let Neighbours { previous, next } = std::mem::take(self.neighbours.get_mut(key.task));
        if previous.get().is_none() && waiting.first != Link::to(key.task) {
            self.in_trees -= usize::from(waiting.tree.remove(&key));
            return;
        }
        *previous.get().map_or(&mut waiting.first, |previous| &mut self.neighbours.get_mut(previous).next) = next;
        *next.get().map_or(&mut waiting.last, |next| &mut self.neighbours.get_mut(next).previous) = previous;
    }

    #[inline(always)]
    pub fn fetch_links(&self, task: u32) {
        self.neighbours.try_get(task).map(prefetch);
    }

    /// Has the processor fetch the links that removing this task would write.
    #[inline(always)]
    pub fn fetch_ahead(&self, task: u32) {
        let Neighbours { previous, next } = self.neighbours.get(task);
        if let Some((previous, next)) = previous.get().zip(next.get()) {
            self.fetch_links(previous);
            self.fetch_links(next);
        }
    }

    pub fn bytes(&self) -> usize {
        self.queues.capacity() * size_of::<Waiting>() + self.neighbours.bytes() + self.in_trees * TREE_KEY_BYTES
    }

    /// The queue's tasks, in order.
    pub fn iter(&self, queue: u32, since: impl Fn(u32) -> Time) -> impl Iterator<Item = WaitKey> {
        let waiting = self.queues.get(queue as usize);
        let list = std::iter::successors(waiting.and_then(|waiting| waiting.first.get()), |&task| {
            self.neighbours.get(task).next.get()
        });
        let mut list = list.map(move |task| WaitKey { since: since(task), task }).peekable();
        let mut tree = waiting.into_iter().flat_map(|waiting| &waiting.tree).copied().peekable();
        std::iter::from_fn(move || {
            tree.next_if(|key| list.peek().is_none_or(|other| key < other)).or_else(|| list.next())
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn it_follows_a_sorted_set() {
        let mut random = fastrand::Rng::with_seed(6);
        let (mut order, mut sorted, mut times) = (WaitOrder::default(), BTreeSet::new(), [0; 40]);
        for now in 0..5000 {
            let task = random.u32(..40);
            let old = WaitKey { since: times[task as usize], task };
            if sorted.remove(&old) {
                order.remove(1, old);
            } else {
                let new = WaitKey { since: now / 3 - if random.u8(..4) == 0 { random.i64(..50) } else { 0 }, task };
                times[task as usize] = new.since;
                sorted.insert(new);
                order.insert(1, new);
            }
            let since = |task: u32| times[task as usize];
            assert!(order.iter(1, since).eq(sorted.iter().copied()));
        }
    }
}

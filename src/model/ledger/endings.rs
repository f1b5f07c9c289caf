//! The ids that ended lately, so that a list which was fetched before does not bring them back.

use crate::base::clock::{Time, elapsed};
use crate::base::number::BILLION;
use crate::model::collections::{Index, Mark};
use crate::model::names::StateKind;
use hashbrown::DefaultHashBuilder;
use std::collections::VecDeque;
use std::hash::BuildHasher;

const KEPT_NANOS: u64 = 600 * BILLION;
const MOST: usize = 1_000_000;
/// With its place in the index.
const BYTES_EACH: usize = 48;
const CHUNK: usize = 1024;
/// Endings are numbered in a circle that the index can hold.
const NUMBERS: usize = 1 << 31;

#[derive(Clone, Copy)]
struct Ending {
    /// Stands for the id, so that an ending gives back the room of a long one.
    hash: u64,
    /// As a record's. 0 once a later ending of the id has taken its place in the index.
    stale_below: Mark,
    time: Time,
}

#[derive(Default)]
pub struct Endings {
    /// 0 until the host takes a mark.
    most: usize,
    hasher: DefaultHashBuilder,
    index: Index,
    /// The oldest first.
    chunks: VecDeque<Vec<Ending>>,
    /// The number of the oldest.
    first: usize,
    len: usize,
}

impl Endings {
    /// Begins to remember, in at most a sixteenth of the model's bytes, and lets go of some that are old.
    pub fn note_mark(&mut self, max_model_bytes: u64, now: Time) {
        self.most = (max_model_bytes / 16 / BYTES_EACH as u64).clamp(1, MOST as u64) as usize;
        self.forget_old(4 * CHUNK, now);
    }

    fn place(&self, number: usize) -> (usize, usize) {
        ((number.wrapping_sub(self.first) % NUMBERS + self.first % CHUNK) / CHUNK, number % CHUNK)
    }

    fn get(&self, number: usize) -> Ending {
        let (chunk, place) = self.place(number);
        self.chunks[chunk][place]
    }

    fn find(&self, hash: u64) -> Option<u32> {
        self.index.find(hash, |number| self.get(number as usize).hash == hash)
    }

    /// 0 for an id whose ending is not remembered.
    pub fn stale_below(&self, kind: StateKind, id: &[u8]) -> Mark {
        let found = self.find(self.hasher.hash_one((kind as u8, id)));
        found.map_or(0, |number| self.get(number as usize).stale_below)
    }

    #[inline(always)]
    pub fn remember(&mut self, kind: StateKind, id: &[u8], stale_below: Mark, now: Time) {
        if self.most > 0 && stale_below > 0 {
            self.push(Ending { hash: self.hasher.hash_one((kind as u8, id)), stale_below, time: now });
        }
    }

    fn push(&mut self, mut ending: Ending) {
        self.forget_old(2, ending.time);
        if let Some(earlier) = self.find(ending.hash) {
            self.index.remove(ending.hash, earlier);
            let (chunk, place) = self.place(earlier as usize);
            ending.stale_below = ending.stale_below.max(std::mem::take(&mut self.chunks[chunk][place].stale_below));
        }
        if self.len == self.most {
            self.forget_oldest();
        }
        let number = (self.first + self.len) % NUMBERS;
        let (chunk, _) = self.place(number);
        if chunk == self.chunks.len() {
            self.chunks.push_back(Vec::with_capacity(CHUNK));
        }
        self.chunks[chunk].push(ending);
        self.index.insert(ending.hash, number as u32);
        self.len += 1;
    }

    fn forget_old(&mut self, most: usize, now: Time) {
        for _ in 0..most.min(self.len) {
            if elapsed(self.get(self.first).time, now) <= KEPT_NANOS {
                return;
            }
            self.forget_oldest();
        }
    }

    fn forget_oldest(&mut self) {
        let oldest = self.get(self.first);
        if oldest.stale_below > 0 {
            self.index.remove(oldest.hash, self.first as u32);
        }
        self.first = (self.first + 1) % NUMBERS;
        self.len -= 1;
        if self.first.is_multiple_of(CHUNK) {
            self.chunks.pop_front();
        }
    }

    pub fn bytes(&self) -> usize {
        self.index.bytes() + self.chunks.len() * CHUNK * size_of::<Ending>()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const SECOND: Time = BILLION as Time;

    fn recalled(endings: &Endings, id: u32) -> Mark {
        endings.stale_below(StateKind::Task, &id.to_le_bytes())
    }

    #[test]
    fn the_latest_are_kept_within_the_cap_while_their_numbers_wrap() {
        let mut endings = Endings { first: NUMBERS - 2 * CHUNK, ..Endings::default() };
        endings.note_mark(16 * 1500 * BYTES_EACH as u64, 0);
        (0..5000u32).for_each(|id| endings.remember(StateKind::Task, &id.to_le_bytes(), 2, 0));
        assert!((0..5000).all(|id| recalled(&endings, id) == if id < 3500 { 0 } else { 2 }));
        assert_eq!(endings.stale_below(StateKind::App, &4999u32.to_le_bytes()), 0);
        assert!(endings.chunks.len() <= 3);
    }

    #[test]
    fn an_ending_is_kept_for_ten_minutes_from_its_last_repeat() {
        let mut endings = Endings::default();
        endings.remember(StateKind::Task, &0u32.to_le_bytes(), 2, 0);
        assert_eq!(endings.bytes(), 0);
        endings.note_mark(u64::MAX, 0);
        for (id, stale_below, time) in [(1u32, 5, 0), (2, 5, 0), (2, 3, 100)] {
            endings.remember(StateKind::Task, &id.to_le_bytes(), stale_below, time * SECOND);
        }
        for (time, kept) in [(600, [5, 5]), (601, [0, 5]), (701, [0, 0])] {
            endings.note_mark(u64::MAX, time * SECOND);
            assert_eq!([1, 2].map(|id| recalled(&endings, id)), kept);
        }
    }
}

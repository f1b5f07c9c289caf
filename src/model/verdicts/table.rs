//! The verdicts of all queues. They are kept beside the queues, since a page's pass may change them all while the
//! page shares the queues, and a queue is dear to copy.

use super::{Answer, Verdicts};
use crate::model::collections::Shared;
use crate::model::moment::Moment;
use crate::model::tree::Queue;

const CHUNK: usize = 128;
const CHUNK_BYTES: usize = CHUNK * size_of::<Verdicts>();

/// By slot. A clone shares each chunk until the next write copies it.
#[derive(Clone, Default)]
pub struct VerdictTable {
    /// Slices, since an array would be built and copied on the host's stack.
    chunks: Vec<Shared<[Verdicts]>>,
    figure_bytes: usize,
    /// All that writes have left to the clones so far.
    pub(in crate::model) copied_bytes: usize,
}

impl VerdictTable {
    /// The queue is of the same capture, or of the model itself.
    #[inline(always)]
    pub fn of(&self, queue: &Queue) -> &Verdicts {
        &self.chunks[queue.key.slot as usize / CHUNK][queue.key.slot as usize % CHUNK]
    }

    pub(in crate::model) fn bytes(&self) -> usize {
        self.chunks.len() * CHUNK_BYTES + self.figure_bytes
    }

    pub(in crate::model) fn make_room(&mut self, slot: u32) {
        let chunks = self.chunks.len().max(slot as usize / CHUNK + 1);
        self.chunks.resize_with(chunks, || (0..CHUNK).map(|_| Verdicts::default()).collect());
    }

    fn get_mut(&mut self, slot: u32) -> &mut Verdicts {
        let chunk = &mut self.chunks[slot as usize / CHUNK];
        if !chunk.is_unique() {
            self.copied_bytes = self.copied_bytes.wrapping_add(CHUNK_BYTES);
            *chunk = chunk.iter().cloned().collect();
        }
        &mut Shared::get_mut(chunk).expect("the chunk is no longer shared")[slot as usize % CHUNK]
    }

    /// From now on, time is charged to this answer.
    pub(in crate::model) fn set(&mut self, slot: u32, answer: &Answer, now: Moment) {
        let verdicts = self.get_mut(slot);
        verdicts.set(answer, now);
        if verdicts.figures != answer.figures {
            let old = std::mem::replace(&mut verdicts.figures, answer.figures.clone());
            self.figure_bytes = self.figure_bytes + answer.figures.bytes() - old.bytes();
            self.copied_bytes = self.copied_bytes.wrapping_add(if old.is_shared() { old.bytes() } else { 0 });
        }
    }

    pub(in crate::model) fn reset_times(&mut self, slot: u32, now: Moment) {
        self.get_mut(slot).reset_times(now);
    }

    /// For the slot's next queue. The last must have been given an empty answer, which frees its figures.
    pub(in crate::model) fn clear(&mut self, slot: u32) {
        *self.get_mut(slot) = Verdicts::default();
    }
}

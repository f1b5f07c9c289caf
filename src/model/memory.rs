//! The bytes that the model holds, and their limit: `max_model_bytes`.
//!
//! Each container knows its own size. Adding them up for every report would be too dear, so a call spends the most
//! that it could add from a small credit, and they are added up only when that is gone.

use super::Model;
use crate::base::error::{Error, ErrorKind, Result};
use crate::base::limit::Limit;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

/// Some calls add more than they say, when a container takes a new chunk. A small credit keeps that small, and about
/// as much is held back for it.
const LARGEST_CREDIT: usize = 1 << 20;

/// The most that one type of a call can add: to a record, a kind, two sets, to what is held and lost, and to four rows.
pub const BYTES_PER_TYPE: usize = 512;

/// Tells the holder of a capture when to let go of it.
#[derive(Clone, Default)]
pub struct Watch {
    is_cut_off: Arc<AtomicBool>,
}

impl Watch {
    #[inline(always)]
    pub fn check(&self) -> Result<()> {
        if !self.is_cut_off.load(Relaxed) {
            return Ok(());
        }
        Err(ErrorKind::Limit(Limit::ModelBytes)
            .because("the page was read so slowly that its copy of the model no longer fits in max_model_bytes"))
    }
}

/// A capture that may still be held. Each write to what it shares makes a copy, and it keeps the old value.
struct Pin {
    watch: Watch,
    /// `Model::copied_bytes` when it was taken.
    copied_before: usize,
    /// All that it shares.
    shared: usize,
}

#[derive(Default)]
pub(super) struct Memory {
    credit: usize,
    /// The tree's copied bytes when the credit was given.
    copied_at_audit: usize,
    /// The oldest first.
    pins: Vec<Pin>,
}

impl Memory {
    /// At most what the captures alone keep.
    fn pinned(&self, copied: usize) -> usize {
        let held = self.pins.iter().filter(|pin| Arc::strong_count(&pin.watch.is_cut_off) > 1);
        let since = |pin: &Pin| copied.wrapping_sub(pin.copied_before);
        let apart: usize = held.clone().map(|pin| since(pin).min(pin.shared)).sum();
        apart.min(held.map(since).next().unwrap_or(0))
    }
}

/// What is left for a call.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Room {
    Enough,
    /// It may change what is there.
    NoneToGrow,
    /// It may not even copy what a capture shares.
    NoneToCopy,
}

impl Model {
    pub(super) fn max_bytes(&self) -> usize {
        self.options.limits.get(Limit::ModelBytes).try_into().unwrap_or(usize::MAX)
    }

    fn copied_bytes(&self) -> usize {
        let of_others =
            [self.ledger.dimensions.copied_bytes(), self.ledger.kinds.slab.copied_bytes, self.nodes.slab.copied_bytes];
        of_others.into_iter().fold(self.tree.copied_bytes(), usize::wrapping_add)
    }

    fn live_bytes(&self) -> usize {
        self.tree.bytes() + self.ledger.bytes() + self.statuses.bytes() + self.nodes.bytes()
    }

    pub(super) fn bytes(&self) -> usize {
        self.live_bytes() + self.memory.pinned(self.copied_bytes())
    }

    /// Notes a capture, which keeps the result.
    pub(super) fn pin(&mut self) -> Watch {
        self.memory.pins.retain(|pin| Arc::strong_count(&pin.watch.is_cut_off) > 1);
        let (watch, shared) = (
            Watch::default(),
            self.tree.shared_bytes()
                + self.ledger.dimensions.shared_bytes()
                + self.ledger.kinds.slab.bytes()
                + self.nodes.slab.bytes(),
        );
        self.memory.pins.push(Pin { watch: watch.clone(), copied_before: self.copied_bytes(), shared });
        watch
    }

    /// Asks for room for a call that adds at most so many bytes.
    #[inline(always)]
    pub(super) fn room_for(&mut self, bytes: usize) -> Room {
        let copied = self.tree.copied_bytes().wrapping_sub(self.memory.copied_at_audit);
        if bytes + copied > self.memory.credit {
            return self.audit(bytes);
        }
        self.memory.credit -= bytes;
        Room::Enough
    }

    #[cold]
    fn audit(&mut self, wanted: usize) -> Room {
        let (limit, pinned) = (self.max_bytes(), self.memory.pinned(self.copied_bytes()));
        let free = limit.saturating_sub(self.live_bytes() + LARGEST_CREDIT.min(limit / 128));
        // A full model must still give pages, so copies have an eighth more. Their holders are cut off at half of their
        // room, which leaves them time to let go before any call is refused.
        let for_copies = free.saturating_add(limit / 8);
        if pinned > for_copies / 2 {
            self.cut_off_the_largest_pins(for_copies / 2);
        }
        let left = free.min(for_copies.saturating_sub(pinned));
        self.memory.credit = left.saturating_sub(wanted).min(LARGEST_CREDIT).min(for_copies / 8);
        self.memory.copied_at_audit = self.tree.copied_bytes();
        match () {
            _ if wanted <= left => Room::Enough,
            _ if pinned < for_copies => Room::NoneToGrow,
            _ => Room::NoneToCopy,
        }
    }

    /// Leaves the newest captures, as far as they keep no more than `allowed` together.
    fn cut_off_the_largest_pins(&self, allowed: usize) {
        let (copied, mut kept) = (self.copied_bytes(), 0);
        for pin in self.memory.pins.iter().rev().filter(|pin| Arc::strong_count(&pin.watch.is_cut_off) > 1) {
            let since = copied.wrapping_sub(pin.copied_before);
            kept = since.min(kept + since.min(pin.shared));
            if kept > allowed {
                pin.watch.is_cut_off.store(true, Relaxed);
            }
        }
    }

    /// Refuses a call that would add so many bytes, if they do not fit.
    #[inline(always)]
    pub(super) fn admit_bytes(&mut self, bytes: usize, what: &str) -> Result<()> {
        if bytes == 0 || self.room_for(bytes) == Room::Enough { Ok(()) } else { Err(self.no_room(what)) }
    }

    /// Admits a write to a queue that may add so many bytes. Without that room, `grows` says whether it adds any.
    /// Gives whether the room is there.
    #[inline(always)]
    pub(super) fn admit_write(&mut self, queue: u32, bytes: usize, grows: impl FnOnce(&Model) -> bool) -> Result<bool> {
        match self.room_for(bytes) {
            Room::Enough => Ok(true),
            Room::NoneToCopy if self.tree.is_shared(queue) => Err(self.no_room("a copy of a queue that a page holds")),
            _ if grows(self) => Err(self.no_room("what the call would add")),
            _ => Ok(false),
        }
    }

    #[cold]
    pub(super) fn no_room(&self, what: &str) -> Error {
        let (used, limit) = (self.bytes(), self.max_bytes());
        ErrorKind::Limit(Limit::ModelBytes)
            .because(format!("no room for {what}: the model holds {used} bytes of the limit max_model_bytes = {limit}"))
    }
}

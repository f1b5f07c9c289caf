//! Live tasks, applications or nodes, found by id or by queue.

use super::{Index, allocated};
use crate::base::os::prefetch;
use crate::model::amounts::Amount;

const CHUNK: usize = 4096;
const NONE: u32 = u32::MAX;

/// Counts the marks that the host has taken.
pub type Mark = u64;

/// Two marks in one word: the latest when a record was last reported, and how far its `stale_below` lags the next.
#[derive(Clone, Copy)]
struct Marks(u64);

impl Marks {
    /// A longer lag is cut, which only makes stale a list that 65,000 later ones have overtaken.
    const LAG_BITS: u32 = 16;
    const MOST_LAG: u64 = (1 << Marks::LAG_BITS) - 1;

    #[inline(always)]
    fn new(seen: Mark, stale_below: Mark) -> Marks {
        Marks(seen << Marks::LAG_BITS | (seen + 1 - stale_below).min(Marks::MOST_LAG))
    }

    #[inline(always)]
    fn seen(self) -> Mark {
        self.0 >> Marks::LAG_BITS
    }

    #[inline(always)]
    fn stale_below(self) -> Mark {
        self.seen() + 1 - (self.0 & Marks::MOST_LAG)
    }
}

pub struct Record<T> {
    /// The id and then the amounts, so that a record takes one allocation.
    bytes: Box<[u8]>,
    id_len: u32,
    pub queue: u32,
    /// Neighbours in the queue's list. `next` also chains the free records.
    previous: u32,
    next: u32,
    marks: Marks,
    pub value: T,
}

impl<T> Record<T> {
    pub fn id(&self) -> &[u8] {
        &self.bytes[..self.id_len as usize]
    }

    /// A list whose mark is below this is older than the last report.
    #[inline(always)]
    pub fn stale_below(&self) -> Mark {
        self.marks.stale_below()
    }

    /// Call it after `Table::see`.
    #[inline(always)]
    pub fn outdate_lists_below(&mut self, mark: Mark) {
        self.marks = Marks::new(self.marks.seen(), self.stale_below().max(mark));
    }

    #[inline(always)]
    pub fn amounts(&self) -> impl ExactSizeIterator<Item = Amount> {
        self.bytes[self.id_len as usize..].as_chunks().0.iter().copied().map(Amount::from_bytes)
    }

    #[inline(always)]
    pub fn has_amounts(&self, amounts: &[Amount]) -> bool {
        let stored = self.bytes[self.id_len as usize..].as_chunks().0;
        stored.len() == amounts.len()
            && stored.iter().zip(amounts).all(|(&stored, amount)| Amount::from_bytes(stored) == *amount)
    }

    fn set_amounts(&mut self, amounts: &[Amount]) {
        if self.bytes.len() != self.id().len() + amounts.len() * Amount::BYTES {
            self.bytes = with_room(self.id(), amounts);
        }
        let stored = self.bytes[self.id_len as usize..].as_chunks_mut().0;
        stored.iter_mut().zip(amounts).for_each(|(stored, amount)| *stored = amount.to_bytes());
    }
}

fn with_room(id: &[u8], amounts: &[Amount]) -> Box<[u8]> {
    let len = id.len() + amounts.len() * Amount::BYTES;
    let mut bytes = Vec::with_capacity(len);
    bytes.extend_from_slice(id);
    bytes.resize(len, 0);
    bytes.into()
}

/// A queue's records, in order of when they were seen, so that a sweep visits only those that it takes.
#[derive(Clone, Copy)]
struct List {
    first: u32,
    last: u32,
}

pub struct Table<T> {
    index: Index,
    chunks: Vec<Vec<Record<T>>>,
    first_free: Option<u32>,
    /// By queue slot.
    lists: Vec<List>,
    len: usize,
    /// What the records point to.
    heap_bytes: usize,
}

impl<T> Default for Table<T> {
    fn default() -> Self {
        Table {
            index: Index::default(),
            chunks: Vec::new(),
            first_free: None,
            lists: Vec::new(),
            len: 0,
            heap_bytes: 0,
        }
    }
}

impl<T> Table<T> {
    pub fn len(&self) -> usize {
        self.len
    }

    /// A record that has been freed still counts, since only another record can use its room.
    pub fn bytes(&self) -> usize {
        let records = self.end() as usize * size_of::<Record<T>>();
        records + self.heap_bytes + self.index.bytes() + self.lists.capacity() * size_of::<List>()
    }

    pub fn index(&self) -> &Index {
        &self.index
    }

    #[inline(always)]
    pub fn get(&self, number: u32) -> &Record<T> {
        &self.chunks[number as usize / CHUNK][number as usize % CHUNK]
    }

    #[inline(always)]
    pub fn get_mut(&mut self, number: u32) -> &mut Record<T> {
        &mut self.chunks[number as usize / CHUNK][number as usize % CHUNK]
    }

    /// Every record has a number below this.
    pub fn end(&self) -> u32 {
        self.chunks.last().map_or(0, |last| ((self.chunks.len() - 1) * CHUNK + last.len()) as u32)
    }

    pub fn is_live(&self, number: u32) -> bool {
        !self.get(number).bytes.is_empty()
    }

    #[inline(always)]
    pub fn find(&self, id: &[u8]) -> Option<u32> {
        self.index.find(id, |number| self.get(number).id() == id)
    }

    /// Has the processor fetch the record's id and amounts, and the neighbours that `see` would write to.
    #[inline(always)]
    pub fn fetch_ahead(&self, number: u32, latest: Mark) {
        let record = self.get(number);
        [record.bytes.first(), record.bytes.last()].into_iter().flatten().for_each(prefetch);
        if record.marks.seen() != latest {
            for neighbour in [record.previous, record.next].into_iter().filter(|&neighbour| neighbour < self.end()) {
                prefetch(&self.get(neighbour).next);
            }
        }
    }

    /// One of the queue's records that has not been seen since the mark.
    pub fn unseen(&self, queue: u32, mark: Mark) -> Option<u32> {
        self.lists
            .get(queue as usize)
            .map(|list| list.first)
            .filter(|&first| first != NONE && self.get(first).marks.seen() < mark)
    }

    /// The id is not empty.
    pub fn insert(&mut self, id: &[u8], amounts: &[Amount], value: T, queue: u32, seen: Mark) -> u32 {
        let (bytes, id_len) = (with_room(id, amounts), id.len() as u32);
        let number =
            self.store(Record { bytes, id_len, queue, previous: NONE, next: NONE, marks: Marks::new(seen, 0), value });
        self.heap_bytes += allocated(self.get(number).bytes.len());
        self.get_mut(number).set_amounts(amounts);
        self.link(number);
        self.index.insert(id, number);
        self.len += 1;
        number
    }

    pub fn set_amounts(&mut self, number: u32, amounts: &[Amount]) {
        self.heap_bytes -= allocated(self.get(number).bytes.len());
        self.get_mut(number).set_amounts(amounts);
        self.heap_bytes += allocated(self.get(number).bytes.len());
    }

    fn store(&mut self, new: Record<T>) -> u32 {
        if let Some(number) = self.first_free {
            let next = std::mem::replace(self.get_mut(number), new).next;
            self.first_free = (next != NONE).then_some(next);
            return number;
        }
        // With no free record, all the records so far are live.
        if self.len == self.chunks.len() * CHUNK {
            self.chunks.push(Vec::new());
        }
        self.chunks[self.len / CHUNK].push(new);
        self.len as u32
    }

    /// Notes that the record is now in this queue, and was seen after the latest mark.
    #[inline(always)]
    pub fn see(&mut self, number: u32, queue: u32, latest: Mark) -> &mut Record<T> {
        if self.get(number).queue != queue || self.get(number).marks.seen() != latest {
            self.move_to_end(number, queue, latest);
        }
        self.get_mut(number)
    }

    fn move_to_end(&mut self, number: u32, queue: u32, latest: Mark) {
        self.unlink(number);
        let record = self.get_mut(number);
        record.queue = queue;
        record.marks = Marks::new(latest, record.stale_below());
        self.link(number);
    }

    pub fn remove(&mut self, number: u32) {
        self.unlink(number);
        let next = self.first_free.replace(number).unwrap_or(NONE);
        let freed = self.get_mut(number);
        freed.next = next;
        let (bytes, id_len) = (std::mem::take(&mut freed.bytes), freed.id_len as usize);
        self.index.remove(&bytes[..id_len], number);
        self.len -= 1;
        self.heap_bytes -= allocated(bytes.len());
    }

    #[inline(always)]
    fn link(&mut self, number: u32) {
        let queue = self.get(number).queue as usize;
        if self.lists.len() <= queue {
            self.lists.resize(queue + 1, List { first: NONE, last: NONE });
        }
        let previous = std::mem::replace(&mut self.lists[queue].last, number);
        let linked = self.get_mut(number);
        linked.previous = previous;
        linked.next = NONE;
        match previous {
            NONE => self.lists[queue].first = number,
            _ => self.get_mut(previous).next = number,
        }
    }

    #[inline(always)]
    fn unlink(&mut self, number: u32) {
        let &Record { previous, next, queue, .. } = self.get(number);
        match previous {
            NONE => self.lists[queue as usize].first = next,
            _ => self.get_mut(previous).next = next,
        }
        match next {
            NONE => self.lists[queue as usize].last = previous,
            _ => self.get_mut(next).previous = previous,
        }
    }
}

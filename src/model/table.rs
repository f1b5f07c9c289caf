//! Live tasks or applications, found by id or by queue.

use super::amounts::{Amount, AmountList};
use super::states::StateId;
use crate::base::clock::Time;
use hashbrown::{DefaultHashBuilder, HashTable};
use std::hash::BuildHasher;

/// Growing one table of ten million ids would stall every caller for seconds.
const SHARDS: usize = 1024;
const CHUNK: usize = 4096;
const NO_ROW: u32 = u32::MAX;

/// Where a task stands, and so what it contributes to its queue.
#[derive(Clone, Copy, Debug)]
pub(super) struct Standing {
    pub queue: u32,
    pub state: StateId,
    /// The set that the resources count in.
    pub counted_as: Option<StateId>,
    pub waiting_since: Time,
}

pub(super) struct Row {
    /// The id and then the resources, so that a task takes one allocation.
    bytes: Box<[u8]>,
    id_len: u32,
    pub standing: Standing,
    /// Neighbours in the list of the queue's rows. `next` also chains the free rows.
    previous: u32,
    next: u32,
}

impl Row {
    fn id(&self) -> &[u8] {
        &self.bytes[..self.id_len as usize]
    }

    pub fn resources(&self) -> AmountList {
        self.bytes[self.id_len as usize..].as_chunks().0.iter().copied().map(Amount::from_bytes).collect()
    }

    fn set_resources(&mut self, resources: &[Amount]) {
        if self.bytes.len() != self.id().len() + resources.len() * Amount::BYTES {
            self.bytes = with_room(self.id(), resources);
        }
        let places = self.bytes[self.id_len as usize..].as_chunks_mut().0;
        places.iter_mut().zip(resources).for_each(|(place, amount)| *place = amount.to_bytes());
    }
}

fn with_room(id: &[u8], resources: &[Amount]) -> Box<[u8]> {
    let len = id.len() + resources.len() * Amount::BYTES;
    let mut bytes = Vec::with_capacity(len);
    bytes.extend_from_slice(id);
    bytes.resize(len, 0);
    bytes.into()
}

#[derive(Clone, Copy)]
struct Link {
    /// Kept so that a shard grows without visiting its rows.
    hash: u32,
    row: u32,
}

fn spread(hash: u32) -> u64 {
    u64::from(hash) << 32 | u64::from(hash)
}

#[derive(Default)]
pub(super) struct Table {
    hasher: DefaultHashBuilder,
    shards: Vec<HashTable<Link>>,
    chunks: Vec<Vec<Row>>,
    first_free: Option<u32>,
    /// By queue slot.
    first_of_queue: Vec<u32>,
    len: usize,
}

impl Table {
    pub fn len(&self) -> usize {
        self.len
    }

    fn locate(&self, id: &[u8]) -> (usize, u32) {
        let hash = self.hasher.hash_one(id);
        ((hash >> 32) as usize % SHARDS, hash as u32)
    }

    pub fn row(&self, row: u32) -> &Row {
        &self.chunks[row as usize / CHUNK][row as usize % CHUNK]
    }

    fn row_mut(&mut self, row: u32) -> &mut Row {
        &mut self.chunks[row as usize / CHUNK][row as usize % CHUNK]
    }

    pub fn find(&self, id: &[u8]) -> Option<u32> {
        let (shard, hash) = self.locate(id);
        let link =
            self.shards.get(shard)?.find(spread(hash), |link| link.hash == hash && self.row(link.row).id() == id);
        link.map(|link| link.row)
    }

    pub fn first_in(&self, queue: u32) -> Option<u32> {
        self.first_of_queue.get(queue as usize).copied().filter(|&row| row != NO_ROW)
    }

    pub fn insert(&mut self, id: &[u8], standing: Standing, resources: &[Amount]) {
        let bytes = with_room(id, resources);
        let row = self.store(Row { bytes, id_len: id.len() as u32, standing, previous: NO_ROW, next: NO_ROW });
        self.row_mut(row).set_resources(resources);
        self.link(row);
        self.shards.resize_with(SHARDS, HashTable::new);
        let (shard, hash) = self.locate(id);
        self.shards[shard].insert_unique(spread(hash), Link { hash, row }, |link| spread(link.hash));
        self.len += 1;
    }

    fn store(&mut self, new: Row) -> u32 {
        if let Some(row) = self.first_free {
            let next = std::mem::replace(self.row_mut(row), new).next;
            self.first_free = (next != NO_ROW).then_some(next);
            return row;
        }
        // With no free row, all the rows so far are live.
        if self.len == self.chunks.len() * CHUNK {
            self.chunks.push(Vec::new());
        }
        self.chunks[self.len / CHUNK].push(new);
        self.len as u32
    }

    /// Without resources, the row keeps its last ones.
    pub fn update(&mut self, row: u32, standing: Standing, resources: &[Amount]) {
        if !resources.is_empty() {
            self.row_mut(row).set_resources(resources);
        }
        let moved = self.row(row).standing.queue != standing.queue;
        if moved {
            self.unlink(row);
        }
        self.row_mut(row).standing = standing;
        if moved {
            self.link(row);
        }
    }

    pub fn remove(&mut self, row: u32) {
        self.unlink(row);
        let (shard, hash) = self.locate(self.row(row).id());
        if let Ok(link) = self.shards[shard].find_entry(spread(hash), |link| link.row == row) {
            link.remove();
        }
        let next = self.first_free.replace(row).unwrap_or(NO_ROW);
        let freed = self.row_mut(row);
        (freed.bytes, freed.next) = (Box::default(), next);
        self.len -= 1;
    }

    fn link(&mut self, row: u32) {
        let queue = self.row(row).standing.queue as usize;
        if self.first_of_queue.len() <= queue {
            self.first_of_queue.resize(queue + 1, NO_ROW);
        }
        let next = std::mem::replace(&mut self.first_of_queue[queue], row);
        let linked = self.row_mut(row);
        (linked.previous, linked.next) = (NO_ROW, next);
        if next != NO_ROW {
            self.row_mut(next).previous = row;
        }
    }

    fn unlink(&mut self, row: u32) {
        let &Row { previous, next, standing, .. } = self.row(row);
        match previous {
            NO_ROW => self.first_of_queue[standing.queue as usize] = next,
            _ => self.row_mut(previous).next = next,
        }
        if next != NO_ROW {
            self.row_mut(next).previous = previous;
        }
    }
}

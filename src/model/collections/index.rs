//! A hash index of things that are stored elsewhere, by number.

use hashbrown::{DefaultHashBuilder, HashTable};
use std::hash::{BuildHasher, Hash};

/// Growing one table of ten million ids would stall every caller for seconds.
const SHARDS: usize = 1024;

#[derive(Clone, Copy)]
struct Link {
    /// Kept so that a shard grows without visiting what it points to.
    hash: u32,
    number: u32,
}

fn spread(hash: u32) -> u64 {
    u64::from(hash) << 32 | u64::from(hash)
}

#[derive(Default)]
pub struct Index {
    hasher: DefaultHashBuilder,
    shards: Vec<HashTable<Link>>,
}

impl Index {
    #[inline(always)]
    fn locate(&self, key: impl Hash) -> (usize, u32) {
        let hash = self.hasher.hash_one(key);
        ((hash >> 32) as usize % SHARDS, hash as u32)
    }

    #[inline(always)]
    pub fn find(&self, key: impl Hash, has_key: impl Fn(u32) -> bool) -> Option<u32> {
        let (shard, hash) = self.locate(key);
        let link = self.shards.get(shard)?.find(spread(hash), |link| link.hash == hash && has_key(link.number));
        link.map(|link| link.number)
    }

    pub fn insert(&mut self, key: impl Hash, number: u32) {
        self.shards.resize_with(SHARDS, HashTable::new);
        let (shard, hash) = self.locate(key);
        self.shards[shard].insert_unique(spread(hash), Link { hash, number }, |link| spread(link.hash));
    }

    pub fn remove(&mut self, key: impl Hash, number: u32) {
        let (shard, hash) = self.locate(key);
        if let Ok(link) = self.shards[shard].find_entry(spread(hash), |link| link.number == number) {
            link.remove();
        }
    }
}

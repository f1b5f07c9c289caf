//! A hash index of things that are stored elsewhere, by number.
//!
//! It probes the links themselves. A table with control bytes waits for memory twice, and waiting for memory
//! is most of a report's time.

use crate::base::os::prefetch;
use hashbrown::DefaultHashBuilder;
use std::hash::{BuildHasher, Hash};

/// Growing one table of ten million ids would stall every caller for seconds.
const SHARDS: usize = 1024;

#[derive(Clone, Copy, PartialEq)]
struct Link {
    /// Kept so that a shard grows without visiting what it points to.
    hash: u32,
    number: u32,
}

const FREE: Link = Link { hash: 0, number: u32::MAX };

/// No place is free between the one that a link's hash gives and the one that it has.
#[derive(Default)]
struct Shard {
    /// None or a power of two, of which a quarter or more are free.
    places: Box<[Link]>,
    len: usize,
}

impl Shard {
    #[inline(always)]
    fn wrap(&self, place: usize) -> usize {
        place & self.places.len().wrapping_sub(1)
    }

    /// The first place from `start` on that is free or has a wanted link.
    #[inline(always)]
    fn probe(&self, start: usize, is_wanted: impl Fn(Link) -> bool) -> usize {
        let mut place = self.wrap(start);
        while self.places.get(place).is_some_and(|&link| link != FREE && !is_wanted(link)) {
            place = self.wrap(place + 1);
        }
        place
    }

    fn put(&mut self, link: Link) {
        self.places[self.probe(link.hash as usize, |_| false)] = link;
    }

    fn insert(&mut self, link: Link) {
        self.len += 1;
        if self.len * 4 > self.places.len() * 3 {
            let larger = vec![FREE; 4.max(self.places.len() * 2)].into();
            let old = std::mem::replace(&mut self.places, larger);
            old.iter().filter(|&&link| link != FREE).for_each(|&link| self.put(link));
        }
        self.put(link);
    }

    /// Moves back each later link that the gap would cut off.
    fn remove(&mut self, link: Link) {
        let mut place = self.probe(link.hash as usize, |other| other == link);
        assert!(self.places[place] == link, "the link is in the index");
        self.len -= 1;
        self.places[place] = FREE;
        loop {
            place = self.wrap(place + 1);
            match std::mem::replace(&mut self.places[place], FREE) {
                FREE => return,
                later => self.put(later),
            }
        }
    }
}

/// A key's shard, and its hash there.
pub type Hashed = (usize, u32);

#[derive(Default)]
pub struct Index {
    hasher: DefaultHashBuilder,
    shards: Vec<Shard>,
    places: usize,
}

impl Index {
    #[inline(always)]
    fn locate(&self, key: impl Hash) -> Hashed {
        let hash = self.hasher.hash_one(key);
        ((hash >> 32) as usize % SHARDS, hash as u32)
    }

    #[inline(always)]
    pub fn find(&self, key: impl Hash, has_key: impl Fn(u32) -> bool) -> Option<u32> {
        self.find_hashed(self.locate(key), has_key)
    }

    /// Has the processor fetch the place where a search for the key begins.
    #[inline(always)]
    pub fn fetch_ahead(&self, key: impl Hash) -> Hashed {
        let (shard, hash) = self.locate(key);
        self.shards.get(shard).and_then(|shard| shard.places.get(shard.wrap(hash as usize))).map(prefetch);
        (shard, hash)
    }

    /// The number that most likely has the key.
    #[inline(always)]
    pub fn guess(&self, hashed: Hashed) -> Option<u32> {
        self.find_hashed(hashed, |_| true)
    }

    #[inline(always)]
    fn find_hashed(&self, (shard, hash): Hashed, has_key: impl Fn(u32) -> bool) -> Option<u32> {
        let shard = self.shards.get(shard)?;
        let link = shard.places.get(shard.probe(hash as usize, |link| link.hash == hash && has_key(link.number)));
        link.filter(|&&link| link != FREE).map(|link| link.number)
    }

    pub fn insert(&mut self, key: impl Hash, number: u32) {
        self.shards.resize_with(SHARDS, Shard::default);
        let (shard, hash) = self.locate(key);
        let shard = &mut self.shards[shard];
        self.places -= shard.places.len();
        shard.insert(Link { hash, number });
        self.places += shard.places.len();
    }

    pub fn bytes(&self) -> usize {
        self.shards.len() * size_of::<Shard>() + self.places * size_of::<Link>()
    }

    /// The key is there, with that number.
    pub fn remove(&mut self, key: impl Hash, number: u32) {
        let (shard, hash) = self.locate(key);
        self.shards[shard].remove(Link { hash, number });
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_shard_finds_what_it_holds_through_collisions_and_removals() {
        let mut random = fastrand::Rng::with_seed(5);
        // Few hashes, some just below 0, so that long runs wrap round the end.
        let links: Vec<_> = (0..100).map(|number| Link { hash: random.i32(-8..8) as u32, number }).collect();
        let (mut shard, mut held) = (Shard::default(), [false; 100]);
        for _ in 0..2000 {
            let number = random.usize(..links.len());
            held[number] = !held[number];
            if held[number] {
                shard.insert(links[number])
            } else {
                shard.remove(links[number])
            }
            for (&link, held) in links.iter().zip(held) {
                assert_eq!(shard.places[shard.probe(link.hash as usize, |other| other == link)] == link, held);
            }
        }
    }
}

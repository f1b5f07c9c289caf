//! Zeroed atomic words whose memory can go back to the system while their addresses stay valid.
//!
//! A binding writes to a series' words for as long as its handle lives, and a garbage collector may keep a
//! dead handle for minutes. So large runs of words get whole pages, which can be dropped under the handle.

use crate::base::error::{ErrorKind, Result};
use crate::base::limit::Limit;
use parking_lot::Mutex;
use std::collections::{BTreeMap, BTreeSet};
use std::ops::{Deref, Range};
use std::ptr::{NonNull, with_exposed_provenance_mut};
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, AtomicUsize, Ordering::Relaxed};

/// A pool maps an eighth more each time, up to this. One mapping for each series would soon reach the
/// system's limit on mappings, which the host shares.
const LARGEST_REGION: usize = 64 << 20;

/// What all pools have mapped. A cap on address space is the process's, so this is too.
static MAPPED: AtomicUsize = AtomicUsize::new(0);

/// One mapping, which is given back once none of its blocks is in use.
#[derive(Debug)]
struct Region {
    addresses: Range<usize>,
    free_blocks: Vec<usize>,
}

#[derive(Debug, Default)]
struct Regions {
    /// By their first address, here and below.
    all: BTreeMap<usize, Region>,
    with_room: BTreeSet<usize>,
    bytes: usize,
}

/// Gives out runs of words of one length.
#[derive(Debug)]
pub struct WordPool {
    len: usize,
    /// Whole pages. Nothing for a run so short that it lives on the heap.
    block_bytes: Option<usize>,
    max_series_bytes: u64,
    regions: Mutex<Regions>,
}

/// The most that all pools may map. Removed series keep their addresses under a handle, and take almost no memory,
/// so only a cap on address space makes a bound of this.
fn most_mapped(max_series_bytes: u64) -> u64 {
    crate::base::os::memory_rlimits().min().map_or(u64::MAX, |cap| max_series_bytes.max(cap / 8))
}

fn page_bytes() -> usize {
    // SAFETY: the call has no preconditions.
    unsafe { libc::sysconf(libc::_SC_PAGESIZE) as usize }
}

fn map(bytes: usize, block_bytes: usize) -> Result<Region> {
    let flags = libc::MAP_PRIVATE | libc::MAP_ANONYMOUS | libc::MAP_NORESERVE;
    // SAFETY: a new anonymous mapping, at an address of the system's choice.
    let start = unsafe { libc::mmap(std::ptr::null_mut(), bytes, libc::PROT_READ | libc::PROT_WRITE, flags, -1, 0) };
    if start == libc::MAP_FAILED {
        let cause = std::io::Error::last_os_error();
        return Err(ErrorKind::System.because(format!("cannot map {bytes} bytes for a series: {cause}")));
    }
    // One write would make a whole huge page resident.
    #[cfg(target_os = "linux")]
    // SAFETY: advice about the mapping above, which changes no content.
    unsafe {
        libc::madvise(start, bytes, libc::MADV_NOHUGEPAGE)
    };
    let start = start.expose_provenance();
    MAPPED.fetch_add(bytes, Relaxed);
    Ok(Region {
        addresses: start..start + bytes,
        free_blocks: (start..start + bytes).step_by(block_bytes).rev().collect(),
    })
}

impl Drop for Region {
    fn drop(&mut self) {
        // SAFETY: `map` made the mapping. A region is dropped when its blocks are free, or with its pool, which each
        // run keeps alive.
        unsafe { libc::munmap(with_exposed_provenance_mut(self.addresses.start), self.addresses.len()) };
        MAPPED.fetch_sub(self.addresses.len(), Relaxed);
    }
}

impl WordPool {
    pub fn new(len: usize, max_series_bytes: u64) -> Arc<WordPool> {
        let (bytes, page) = (len * size_of::<AtomicU64>(), page_bytes());
        let block_bytes = (bytes >= page / 2).then(|| bytes.next_multiple_of(page));
        Arc::new(WordPool { len, block_bytes, max_series_bytes, regions: Mutex::default() })
    }

    /// The most that one run can have resident.
    pub fn bytes_in_use(&self) -> usize {
        self.block_bytes.unwrap_or(self.len * size_of::<AtomicU64>())
    }

    /// What a run keeps after `Words::give_back`. Of pages, that is their entries in the page table.
    pub fn bytes_given_back(&self) -> usize {
        self.block_bytes.map_or(self.bytes_in_use(), |bytes| bytes / page_bytes() * size_of::<usize>())
    }

    pub fn take(self: &Arc<Self>) -> Result<Words> {
        let first = match self.block_bytes {
            Some(bytes) => with_exposed_provenance_mut(self.take_block(bytes)?),
            None => Box::into_raw((0..self.len).map(|_| AtomicU64::new(0)).collect::<Box<[_]>>()).cast(),
        };
        let first = NonNull::new(first).expect("neither the heap nor a mapping is at 0");
        Ok(Words { words: NonNull::slice_from_raw_parts(first, self.len), pool: self.clone() })
    }

    fn take_block(&self, bytes: usize) -> Result<usize> {
        let regions = &mut *self.regions.lock();
        if regions.with_room.is_empty() {
            let (most, mapped) = (most_mapped(self.max_series_bytes), MAPPED.load(Relaxed));
            let room = most.saturating_sub(mapped as u64);
            if room < bytes as u64 {
                return Err(ErrorKind::Limit(Limit::SeriesBytes).because(format!(
                    "series, with removed ones whose handles are not yet freed, take {mapped} bytes of address \
                     space; under the process's cap, max_series_bytes allows {most}"
                )));
            }
            let wanted = (regions.bytes / 8).min(room.min(LARGEST_REGION as u64) as usize);
            let region = map((wanted / bytes).max(1) * bytes, bytes)?;
            regions.bytes += region.addresses.len();
            regions.with_room.insert(region.addresses.start);
            regions.all.insert(region.addresses.start, region);
        }
        let region = regions.with_room.first().and_then(|start| regions.all.get_mut(start)).expect("one has room");
        if region.free_blocks.len() == 1 {
            regions.with_room.pop_first();
        }
        Ok(region.free_blocks.pop().expect("it has room"))
    }

    fn free_block(&self, block: usize, bytes: usize) {
        let regions = &mut *self.regions.lock();
        let (&start, region) = regions.all.range_mut(..=block).next_back().expect("a block is in a region");
        region.free_blocks.push(block);
        if region.free_blocks.len() * bytes < region.addresses.len() {
            regions.with_room.insert(start);
        } else {
            regions.bytes -= region.addresses.len();
            regions.with_room.remove(&start);
            regions.all.remove(&start);
        }
    }
}

pub struct Words {
    words: NonNull<[AtomicU64]>,
    pool: Arc<WordPool>,
}

// SAFETY: it owns its words, as a `Box<[AtomicU64]>` would.
unsafe impl Send for Words {}
// SAFETY: as above.
unsafe impl Sync for Words {}

impl Deref for Words {
    type Target = [AtomicU64];

    #[inline(always)]
    fn deref(&self) -> &[AtomicU64] {
        // SAFETY: the words are initialised, and stay allocated or mapped until this is dropped.
        unsafe { self.words.as_ref() }
    }
}

impl Words {
    /// Words that have pages of their own become 0, and take no memory until they are written again.
    pub fn give_back(&self) {
        let Some(bytes) = self.pool.block_bytes else { return };
        // SAFETY: the pages hold only these atomics, so dropping them is a store of 0 to each.
        let refused = unsafe { libc::madvise(self.words.as_ptr().cast(), bytes, libc::MADV_DONTNEED) } != 0;
        // A host that has locked its memory is refused, and only Linux promises zeros.
        if refused || cfg!(not(target_os = "linux")) {
            self.iter().for_each(|word| word.store(0, Relaxed));
        }
    }
}

impl Drop for Words {
    fn drop(&mut self) {
        if let Some(bytes) = self.pool.block_bytes {
            self.give_back();
            self.pool.free_block(self.words.as_ptr().addr(), bytes);
        } else {
            // SAFETY: `take` made the pointer from a box of this length, and a value is dropped once.
            drop(unsafe { Box::from_raw(self.words.as_ptr()) });
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_stale_write_reaches_no_other_run_and_a_reused_run_is_zero() {
        let pool = WordPool::new(page_bytes(), u64::MAX);
        // From here on a region has several blocks, so the stale one's stays mapped.
        let _earlier: Vec<_> = (0..40).map(|_| pool.take().unwrap()).collect();
        let stale = pool.take().unwrap();
        stale[5].store(1, Relaxed);
        stale.give_back();
        assert_eq!(stale[5].load(Relaxed), 0);
        let others: Vec<_> = (0..100).map(|_| pool.take().unwrap()).collect();
        stale.iter().for_each(|word| word.store(7, Relaxed));
        let address = stale.as_ptr();
        drop(stale);
        let later: Vec<_> = (0..20).map(|_| pool.take().unwrap()).collect();
        assert!(later.iter().any(|run| run.as_ptr() == address));
        assert!(others.iter().chain(&later).flat_map(|run| run.iter()).all(|word| word.load(Relaxed) == 0));
    }

    #[test]
    fn address_space_goes_back_with_the_last_run_in_it() {
        let pool = WordPool::new(page_bytes(), u64::MAX);
        let mut runs: Vec<_> = (0..500).map(|_| pool.take().unwrap()).collect();
        runs.truncate(1);
        assert_eq!(pool.regions.lock().bytes, pool.bytes_in_use());
    }
}

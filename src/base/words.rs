//! Zeroed atomic words whose memory can go back to the system while their addresses stay valid.
//!
//! A binding writes to a series' words for as long as its handle lives, and a garbage collector may keep a
//! dead handle for minutes. So large runs of words get whole pages, which can be dropped under the handle.

use crate::base::error::{ErrorKind, Result};
use parking_lot::Mutex;
use std::ops::{Deref, Range};
use std::ptr::{NonNull, with_exposed_provenance_mut};
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

/// A pool maps an eighth more each time, up to this. One mapping for each series would soon reach the
/// system's limit on mappings, which the host shares.
const LARGEST_REGION: usize = 64 << 20;

#[derive(Debug, Default)]
struct Regions {
    all: Vec<Range<usize>>,
    /// The part of the newest that has not been handed out yet.
    fresh: Range<usize>,
    freed_blocks: Vec<usize>,
}

/// Gives out runs of words of one length.
#[derive(Debug)]
pub struct WordPool {
    len: usize,
    /// Whole pages. Nothing for a run so short that it lives on the heap.
    block_bytes: Option<usize>,
    regions: Mutex<Regions>,
}

fn page_bytes() -> usize {
    // SAFETY: the call has no preconditions.
    unsafe { libc::sysconf(libc::_SC_PAGESIZE) as usize }
}

fn map(bytes: usize) -> Result<Range<usize>> {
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
    Ok(start..start + bytes)
}

impl WordPool {
    pub fn new(len: usize) -> Arc<WordPool> {
        let (bytes, page) = (len * size_of::<AtomicU64>(), page_bytes());
        let block_bytes = (bytes >= page / 2).then(|| bytes.next_multiple_of(page));
        Arc::new(WordPool { len, block_bytes, regions: Mutex::default() })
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
        let mut regions = self.regions.lock();
        if let Some(block) = regions.freed_blocks.pop() {
            return Ok(block);
        }
        if regions.fresh.is_empty() {
            let mapped: usize = regions.all.iter().map(Range::len).sum();
            let region = map(((mapped / 8).min(LARGEST_REGION) / bytes).max(1) * bytes)?;
            regions.fresh = region.clone();
            regions.all.push(region);
        }
        regions.fresh.start += bytes;
        Ok(regions.fresh.start - bytes)
    }
}

impl Drop for WordPool {
    fn drop(&mut self) {
        for region in &self.regions.get_mut().all {
            // SAFETY: the pool mapped it, and every run from it, which would keep the pool alive, is gone.
            unsafe { libc::munmap(with_exposed_provenance_mut(region.start), region.len()) };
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
        if self.pool.block_bytes.is_some() {
            self.give_back();
            self.pool.regions.lock().freed_blocks.push(self.words.as_ptr().addr());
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
        let pool = WordPool::new(page_bytes());
        let stale = pool.take().unwrap();
        stale[5].store(1, Relaxed);
        stale.give_back();
        assert_eq!(stale[5].load(Relaxed), 0);
        let others: Vec<_> = (0..100).map(|_| pool.take().unwrap()).collect();
        stale.iter().for_each(|word| word.store(7, Relaxed));
        let address = stale.as_ptr();
        drop(stale);
        let reused = pool.take().unwrap();
        assert_eq!(reused.as_ptr(), address);
        assert!(others.iter().chain([&reused]).flat_map(|run| run.iter()).all(|word| word.load(Relaxed) == 0));
    }
}

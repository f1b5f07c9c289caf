//! The containers of the model. None of them stalls a caller as it grows.

mod by_number;
mod index;
mod link;
mod multiset;
mod rows;
mod slab;
mod sparse;
mod table;
mod texts;

pub use by_number::ByNumber;
pub use index::{Hashed, Index};
pub use link::Link;
pub use multiset::Multiset;
pub use rows::{IDLE_NANOS, OTHER, Row, Rows};
pub use slab::{Footprint, Frozen, Shared, Slab};
pub use sparse::Sparse;
pub use table::{Mark, Record, Table};
pub use texts::{TextId, Texts};

use crate::base::label::Label;

/// What an allocation of so many bytes takes of the heap.
#[inline(always)]
pub fn allocated(bytes: usize) -> usize {
    (bytes + 8).next_multiple_of(16).max(32)
}

/// That of a label behind a shared pointer.
pub fn label_bytes(label: &Label) -> usize {
    allocated(2 * size_of::<usize>() + size_of::<Label>()) + allocated(size_of_val(label.padded.blocks()))
}

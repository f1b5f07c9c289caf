//! The containers of the model. None of them stalls a caller as it grows.

mod by_number;
mod index;
mod multiset;
mod rows;
mod slab;
mod sparse;
mod table;

pub use by_number::ByNumber;
pub use index::Index;
pub use multiset::Multiset;
pub use rows::{OTHER, Row, Rows};
pub use slab::{Footprint, Frozen, Shared, Slab};
pub use sparse::Sparse;
pub use table::{Mark, Table};

//! The addresses of a series' cells, for the Go binding, which writes to them without calling in.
//!
//! None of this is in the header or promised. A binding that does not know `LAYOUT_VERSION` must
//! use the public calls instead. The addresses are valid until the handle is freed.

use super::instruments::{schedm_counter_t, schedm_gauge_t, schedm_histogram_t};
use crate::instruments::{Cells, LAYOUT_VERSION};
use std::ptr::null;
use std::sync::atomic::AtomicU64;

/// Stripe `n` starts at `words[(n & mask) * stride]`; see `instruments::cells`. The tables are a
/// histogram's; see `instruments::layout`. All zeros for a NULL handle.
#[repr(C)]
pub struct schedm_private_cells_t {
    words: *const AtomicU64,
    stride: usize,
    mask: usize,
    first_slots: *const u16,
    first_slot_count: usize,
    slot_bounds: *const u64,
    slot_count: usize,
}

const NO_CELLS: schedm_private_cells_t = schedm_private_cells_t {
    words: null(),
    stride: 0,
    mask: 0,
    first_slots: null(),
    first_slot_count: 0,
    slot_bounds: null(),
    slot_count: 0,
};

fn striped(cells: &Cells) -> schedm_private_cells_t {
    schedm_private_cells_t { words: cells.first_word(), stride: cells.shape.stride, mask: cells.shape.mask, ..NO_CELLS }
}

#[unsafe(no_mangle)]
pub extern "C" fn schedm_private_layout_version() -> u32 {
    LAYOUT_VERSION
}

#[unsafe(no_mangle)]
pub extern "C" fn schedm_private_counter_cells(counter: Option<&schedm_counter_t>) -> schedm_private_cells_t {
    counter.map_or(NO_CELLS, |counter| striped(&counter.cells.0))
}

#[unsafe(no_mangle)]
pub extern "C" fn schedm_private_gauge_cells(gauge: Option<&schedm_gauge_t>) -> schedm_private_cells_t {
    gauge.map_or(NO_CELLS, |gauge| schedm_private_cells_t { words: &gauge.cells.0, ..NO_CELLS })
}

#[unsafe(no_mangle)]
pub extern "C" fn schedm_private_histogram_cells(histogram: Option<&schedm_histogram_t>) -> schedm_private_cells_t {
    histogram.map_or(NO_CELLS, |histogram| {
        let layout = &histogram.cells.layout;
        schedm_private_cells_t {
            first_slots: layout.first_slots.as_ptr(),
            first_slot_count: layout.first_slots.len(),
            slot_bounds: layout.slot_bounds.as_ptr(),
            slot_count: layout.slot_bounds.len(),
            ..striped(&histogram.cells.cells)
        }
    })
}

/// Says whether the calling thread runs a pull callback, for a binding that moves the callback off the library's thread.
#[unsafe(no_mangle)]
pub extern "C" fn schedm_private_in_pull(inside: i32) {
    crate::instruments::set_in_pull_callback(inside != 0);
}

//! The addresses of a series' cells, for the Go and Java bindings, which write to them without calling in.
//!
//! None of this is in the header or promised: a binding refuses any library but that of its own version.
//! The addresses are valid until the handle is freed.

use super::instruments::{schedm_counter_t, schedm_gauge_t, schedm_histogram_t};
use crate::instruments::{Cells, Instrument};
use crate::registry::Series;
use std::ptr::null;
use std::sync::atomic::{AtomicU32, AtomicU64};

/// Stripe `n` starts at `words[(n & mask) * stride]`; see `instruments::cells`. The tables are a
/// histogram's; see `base::layout`. All zeros for a NULL handle, and for a fractional histogram.
#[repr(C)]
pub struct schedm_private_cells_t {
    pub words: *const AtomicU64,
    pub stride: usize,
    pub mask: usize,
    pub first_slots: *const u16,
    pub first_slot_count: usize,
    pub slot_bounds: *const u64,
    pub slot_count: usize,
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

pub fn cells_of(series: &Series) -> schedm_private_cells_t {
    match &series.instrument {
        Instrument::Counter(counter) => striped(&counter.cells),
        Instrument::Gauge(gauge) => schedm_private_cells_t { words: &gauge.0, ..NO_CELLS },
        Instrument::Histogram(histogram) if histogram.is_fractional => NO_CELLS,
        Instrument::Histogram(histogram) => schedm_private_cells_t {
            first_slots: histogram.layout.first_slots.as_ptr(),
            first_slot_count: histogram.layout.first_slots.len(),
            slot_bounds: histogram.layout.slot_bounds.as_ptr(),
            slot_count: histogram.layout.slot_bounds.len(),
            ..striped(&histogram.cells)
        },
        Instrument::Pull(_) => NO_CELLS,
    }
}

#[unsafe(no_mangle)]
pub extern "C" fn schedm_private_counter_cells(counter: Option<&schedm_counter_t>) -> schedm_private_cells_t {
    counter.map_or(NO_CELLS, |counter| cells_of(&counter.0))
}

#[unsafe(no_mangle)]
pub extern "C" fn schedm_private_gauge_cells(gauge: Option<&schedm_gauge_t>) -> schedm_private_cells_t {
    gauge.map_or(NO_CELLS, |gauge| cells_of(&gauge.0))
}

#[unsafe(no_mangle)]
pub extern "C" fn schedm_private_histogram_cells(histogram: Option<&schedm_histogram_t>) -> schedm_private_cells_t {
    histogram.map_or(NO_CELLS, |histogram| cells_of(&histogram.0))
}

/// A word that is not 0 once the series of a counter's, gauge's or histogram's handle has been removed. From then
/// on a write to the cells is safe but wasteful: it brings back pages that the series has given up.
#[unsafe(no_mangle)]
pub extern "C" fn schedm_private_removed(handle: Option<&Series>) -> Option<&AtomicU32> {
    handle.map(|series| &series.removed)
}

/// Removes the series of such a handle, and never one that has taken its place. The handle stays valid.
#[unsafe(no_mangle)]
pub extern "C" fn schedm_private_remove(handle: Option<&Series>) {
    crate::api::guard::stop(|| handle.into_iter().for_each(|series| series.registry.remove_one(series)));
}

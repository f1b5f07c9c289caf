//! Holds the cells to the vectors that the bindings are tested with. The calls and structs are declared again here, as
//! a binding has them, so that this file does not follow a change to the library's own.

#![cfg(feature = "capi")]

use std::ffi::c_void;
use std::ptr::{null, null_mut};
use std::slice::from_raw_parts;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

type Handle = *mut c_void;

#[repr(C)]
struct Cells {
    words: *const AtomicU64,
    stride: usize,
    mask: usize,
    first_slots: *const u16,
    first_slot_count: usize,
    slot_bounds: *const u64,
    slot_count: usize,
}

#[repr(C)]
struct FamilyOptions {
    size: usize,
    kind: u32,
    flags: u32,
    name: *const u8,
    name_length: usize,
    help_unit_and_labels: [usize; 6],
    buckets: *const u64,
    bucket_count: usize,
    view_names: [usize; 6],
}

type Open = unsafe extern "C" fn(Handle, Handle, *const c_void, usize, &mut Handle, Handle) -> i32;

unsafe extern "C" {
    fn schedm_private_counter_cells(counter: Handle) -> Cells;
    fn schedm_private_gauge_cells(gauge: Handle) -> Cells;
    fn schedm_private_histogram_cells(histogram: Handle) -> Cells;
    fn schedm_registry_new(options: Handle, registry: &mut Handle, error: Handle) -> i32;
    fn schedm_declare_family(registry: Handle, options: &FamilyOptions, family: &mut Handle, error: Handle) -> i32;
    fn schedm_counter_open(f: Handle, q: Handle, labels: *const c_void, n: usize, made: &mut Handle, e: Handle) -> i32;
    fn schedm_gauge_open(f: Handle, q: Handle, labels: *const c_void, n: usize, made: &mut Handle, e: Handle) -> i32;
    fn schedm_histogram_open(f: Handle, q: Handle, labels: *const c_void, n: usize, h: &mut Handle, e: Handle) -> i32;
    fn schedm_counter_add(counter: Handle, n: u64);
    fn schedm_gauge_set(gauge: Handle, value: f64);
    fn schedm_histogram_record(histogram: Handle, value: u64);
    fn schedm_counter_read(counter: Handle, scope: u32, value: &mut u64, error: Handle) -> i32;
}

const COUNTER: (u32, Open) = (1, schedm_counter_open);
const GAUGE: (u32, Open) = (2, schedm_gauge_open);
const HISTOGRAM: (u32, Open) = (3, schedm_histogram_open);
const STRIPED: u32 = 1;
const NO_QUANTILES: u32 = 8;
const LARGEST: u64 = i64::MAX as u64;

/// Opens a series in a registry of its own. Nothing is ever freed, so its cells stay valid.
fn open((kind, open): (u32, Open), flags: u32, bounds: &[u64]) -> Handle {
    let options = FamilyOptions {
        size: size_of::<FamilyOptions>(),
        kind,
        flags,
        name: b"x".as_ptr(),
        name_length: 1,
        help_unit_and_labels: [0; 6],
        buckets: bounds.as_ptr(),
        bucket_count: bounds.len(),
        view_names: [0; 6],
    };
    let [mut registry, mut family, mut series] = [null_mut(); 3];
    // SAFETY: each handle comes from the call before, and the options outlive their call.
    unsafe {
        assert_eq!(schedm_registry_new(null_mut(), &mut registry, null_mut()), 0);
        assert_eq!(schedm_declare_family(registry, &options, &mut family, null_mut()), 0);
        assert_eq!(open(family, null_mut(), null(), 0, &mut series, null_mut()), 0);
    }
    series
}

fn list(items: impl IntoIterator<Item = impl ToString>) -> String {
    items.into_iter().map(|item| item.to_string()).collect::<Vec<_>>().join(" ")
}

fn writes<T: Copy + std::fmt::Display>(words: &[AtomicU64], values: &[T], write: impl Fn(T)) -> Vec<String> {
    let read = || words.iter().map(|word| word.load(Relaxed)).collect::<Vec<_>>();
    let line = |&value| {
        let before = read();
        write(value);
        let changed = read().into_iter().enumerate().filter(|&(index, word)| word != before[index]);
        format!("write {value} {}", list(changed.map(|(index, word)| format!("{index}={word}"))))
    };
    values.iter().map(line).collect()
}

fn vectors() -> Vec<String> {
    let bounds = [7, 127, 128, 1000, 1001, 1002, 1 << 40];
    let small = [0, 1, 7, 8, 127, 128, 129, 1000, 1001, 1002, 1003];
    let large = [1 << 40, (1 << 40) + 1, LARGEST, 1 << 62, LARGEST, LARGEST];
    let (counter, gauge) = (open(COUNTER, 0, &[]), open(GAUGE, 0, &[]));
    let histogram = open(HISTOGRAM, NO_QUANTILES, &bounds);
    // SAFETY: the handles are live and of these kinds, and the lengths are those that the layout gives.
    unsafe {
        let counter_words = from_raw_parts(schedm_private_counter_cells(counter).words, 1);
        let gauge_words = from_raw_parts(schedm_private_gauge_cells(gauge).words, 1);
        let cells = schedm_private_histogram_cells(histogram);
        let histogram_words = from_raw_parts(cells.words, 2 + cells.slot_count);
        let first_slots = from_raw_parts(cells.first_slots, cells.first_slot_count);
        let steps = (1..first_slots.len()).filter(|&key| first_slots[key] != first_slots[key - 1]);
        let steps = list(steps.map(|key| format!("{key}={}", first_slots[key])));
        [
            vec!["counter".to_owned()],
            writes(counter_words, &[1, 41, LARGEST], |n| schedm_counter_add(counter, n)),
            vec!["gauge".to_owned()],
            writes(gauge_words, &[1.5, -0.25], |value| schedm_gauge_set(gauge, value)),
            vec![
                format!("histogram {}", list(bounds)),
                format!("slot_bounds {}", list(from_raw_parts(cells.slot_bounds, cells.slot_count))),
                format!("first_slots {} {steps}", first_slots.len()),
            ],
            writes(histogram_words, &[&small[..], &large].concat(), |value| schedm_histogram_record(histogram, value)),
        ]
        .concat()
    }
}

#[test]
fn the_cells_agree_with_the_vectors() {
    let recorded: Vec<_> =
        include_str!("../../tests/cells/layout-1.txt").lines().filter(|line| !line.starts_with('#')).collect();
    assert_eq!(vectors(), recorded);
}

#[test]
fn a_reading_sums_the_stripes_where_a_binding_finds_them() {
    let (counter, mut count) = (open(COUNTER, STRIPED, &[]), 0);
    // SAFETY: the handle is a live counter, and each index is the start of one of its stripes.
    unsafe {
        let cells = schedm_private_counter_cells(counter);
        assert!(cells.mask > 0);
        for writer in 0..40 {
            (*cells.words.add((writer & cells.mask) * cells.stride)).fetch_add(1 << writer, Relaxed);
        }
        assert_eq!(schedm_counter_read(counter, 0, &mut count, null_mut()), 0);
    }
    assert_eq!(count, (1 << 40) - 1);
}

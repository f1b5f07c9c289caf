//! `schedmetrics.Series`, `Cells` and `Memory`: what Java needs to write to a series in place.

use super::arrays::Longs;
use super::env::{Object, jni};
use super::handle::Handle;
use crate::ffi::private::{cells_of, schedm_private_remove, schedm_private_removed};
use crate::registry::Series;
use std::ptr::with_exposed_provenance_mut;
use std::sync::atomic::Ordering::Acquire;

fn address<T>(pointer: *const T) -> u64 {
    pointer.expose_provenance() as u64
}

natives! {
    fn cells(env, series: Handle<Series>) -> Longs {
        let Some(series) = series.get() else {
            return Ok(Longs::default());
        };
        let cells = cells_of(series);
        env.new_longs(&[
            address(cells.words),
            cells.stride as u64,
            cells.mask as u64,
            address(&series.removed),
            address(cells.first_slots),
            cells.first_slot_count as u64,
            address(cells.slot_bounds),
            cells.slot_count as u64,
        ])
    }

    fn buffer(env, address: usize, bytes: i32) -> Object {
        // SAFETY: the JVM touches nothing here, and Java then reaches only the words of series that it keeps alive,
        // and structs that it is lent.
        env.made(unsafe { jni!(env, NewDirectByteBuffer, with_exposed_provenance_mut(address), bytes.into()) })
    }

    fn isRemoved(_, series: Handle<Series>) -> bool {
        Ok(schedm_private_removed(series.get()).is_none_or(|removed| removed.load(Acquire) != 0))
    }

    fn removeOneSeries(_, series: Handle<Series>) {
        schedm_private_remove(series.get());
        Ok(())
    }
}

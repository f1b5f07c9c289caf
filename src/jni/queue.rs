//! `schedmetrics.Queue`.

use super::arrays::{Bytes, Longs};
use super::env::{Env, Java};
use super::handle::Handle;
use super::text::{JavaString, Text};
use crate::ffi::counts::*;
use crate::ffi::ledger::*;
use crate::ffi::queue::{schedm_queue_t, schedm_reset_queue};
use crate::ffi::read_queue::*;
use crate::ffi::resources::*;
use smallvec::SmallVec;

pub type Queue = Handle<schedm_queue_t>;

/// A `ResourceSet` holds each type's id and then its amount.
fn amounts(env: Env, set: Longs, length: i32) -> Java<SmallVec<[schedm_amount_t; 8]>> {
    let amount = |&[id, bits]: &[u64; 2]| schedm_amount_t { resource: id as u32, amount: f64::from_bits(bits) };
    Ok(env.first_longs(set, length)?.as_chunks().0.iter().map(amount).collect())
}

/// An id comes as one or the other.
fn id(env: Env, text: JavaString, bytes: Bytes) -> Java<Text> {
    if bytes.0.is_null() { env.text(text, "the id") } else { env.bytes(bytes, "the id") }
}

natives! { Queue:
    fn nativeResetQueue(env, queue: Queue, flags: u32) {
        env.update(|error| schedm_reset_queue(queue.get(), flags, error))
    }

    fn nativeWriteResources(env, queue: Queue, state: u32, set: Longs, length: i32, adds: u8) {
        let write = if adds == 0 { schedm_set_resources } else { schedm_add_resources };
        let set = amounts(env, set, length)?;
        // SAFETY: the pointer and the length are the set's.
        env.update(|error| unsafe { write(queue.get(), state, set.as_ptr(), set.len(), error) })
    }

    fn nativeSetResource(env, queue: Queue, state: u32, resource: u32, amount: f64) {
        env.update(|error| schedm_set_resource(queue.get(), state, resource, amount, error))
    }

    fn nativeTask(
        env, queue: Queue, id_text: JavaString, id_bytes: Bytes, state: u32, held_as: u32, set: Longs, length: i32,
        source: JavaString, reason: JavaString, restores: u8, age_ns: u64,
    ) -> bool {
        let (id, set) = (id(env, id_text, id_bytes)?, amounts(env, set, length)?);
        let (source, reason) = (env.optional_text(source), env.optional_text(reason));
        let task = schedm_task_t {
            size: size_of::<schedm_task_t>(),
            id: id.str(),
            state,
            held_as,
            resources: set.as_ptr(),
            resource_count: set.len(),
            source: source.str(),
            reason: reason.str(),
..crate::ffi::arguments::Versioned::zeroed()
        };
        // SAFETY: what the task points to outlives the call.
        env.report(|error| unsafe {
            match restores {
                0 => schedm_report_task(queue.get(), &task, error),
                _ => schedm_restore_task(queue.get(), &task, age_ns, error),
            }
        })
    }

    fn nativeApp(env, queue: Queue, id_text: JavaString, id_bytes: Bytes, state: u32, restores: u8) -> bool {
        let report = if restores == 0 { schedm_report_app } else { schedm_restore_app };
        let id = id(env, id_text, id_bytes)?;
        env.report(|error| report(queue.get(), id.str(), state, error))
    }

    fn nativeMoveCount(env, queue: Queue, from: u32, to: u32, count: u64, flags: u32) {
        env.update(|error| schedm_move_count(queue.get(), from, to, count, flags, error))
    }

    fn nativeSetCount(env, queue: Queue, state: u32, count: i64) {
        env.update(|error| schedm_set_count(queue.get(), state, count, error))
    }

    fn nativeCountAllocations(env, queue: Queue, count: u64) {
        env.update(|error| schedm_count_allocations(queue.get(), count, error))
    }

    fn nativeCountReleases(env, queue: Queue, count: u64) {
        env.update(|error| schedm_count_releases(queue.get(), count, error))
    }

    fn nativeReadResource(env, queue: Queue, scope: u32, state: u32, resource: u32) -> f64 {
        env.call(|out, error| schedm_read_resource(queue.get(), scope, state, resource, out, error))
    }

    fn nativeReadResourceSeconds(env, queue: Queue, scope: u32, resource: u32) -> f64 {
        env.call(|out, error| schedm_read_resource_seconds(queue.get(), scope, resource, out, error))
    }

    fn nativeReadCount(env, queue: Queue, scope: u32, state: u32) -> Longs {
        let count = env.call(|out, error| schedm_read_count(queue.get(), scope, state, out, error))?;
        env.new_longs(&[count.current.cast_unsigned(), count.entered])
    }

    fn nativeReadTotals(env, queue: Queue, scope: u32) -> Longs {
        let totals = env.call(|out, error| schedm_read_totals(queue.get(), scope, out, error))?;
        env.new_longs(&[
            totals.allocations,
            totals.releases,
            totals.containers.cast_unsigned(),
            totals.waits,
            totals.wait_seconds.to_bits(),
            totals.oldest_wait_seconds.to_bits(),
            totals.starved_seconds.to_bits(),
        ])
    }
}

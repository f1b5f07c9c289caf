//! `schedmetrics.Queue`, less its ledger.

use super::arrays::Longs;
use super::handle::{Handle, Queue};
use super::text::JavaString;
use crate::ffi::counts::*;
use crate::ffi::partitions::*;
use crate::ffi::queue::*;
use crate::ffi::read_queue::*;
use crate::ffi::resources::*;

natives! { Queue:
    fn nativeResetQueue(env, queue: Queue, flags: u32) {
        env.update(|error| schedm_reset_queue(queue.get(), flags, error))
    }

    fn nativeRegisterQueueIn(env, top: Queue, path: JavaString) -> Queue {
        let path = env.text(path, "the path")?;
        env.call(|out, error| schedm_register_queue_in(top.get(), path.str(), out, error)).map(Handle::new)
    }

    fn nativeRemoveQueueIn(env, top: Queue, path: JavaString) {
        let path = env.text(path, "the path")?;
        // SAFETY: the handle's object is reachable during the call.
        env.update(|error| unsafe { schedm_remove_queue_in(top.pointer(), path.str(), error) })
    }

    fn nativeWriteResources(env, queue: Queue, state: u32, set: Longs, length: i32, adds: u8) {
        let write = if adds == 0 { schedm_set_resources } else { schedm_add_resources };
        let set = env.amounts(set, length)?;
        // SAFETY: the pointer and the length are the set's.
        env.update(|error| unsafe { write(queue.get(), state, set.as_ptr(), set.len(), error) })
    }

    fn nativeSetResource(env, queue: Queue, state: u32, resource: u32, amount: f64) {
        env.update(|error| schedm_set_resource(queue.get(), state, resource, amount, error))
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

    fn nativeReadVerdicts(env, queue: Queue) -> Longs {
        let verdicts = env.call(|out, error| schedm_read_verdicts(queue.get(), out, error))?;
        env.new_longs(&[
            verdicts.current.into(),
            verdicts.starved_seconds.to_bits(),
            verdicts.limited_seconds.to_bits(),
            verdicts.underused_seconds.to_bits(),
        ])
    }

    fn nativeReadHeld(env, queue: Queue, scope: u32, resource: u32) -> f64 {
        env.call(|out, error| schedm_read_held(queue.get(), scope, resource, out, error))
    }

    fn nativeReadWaiting(env, queue: Queue, scope: u32, cause: u32) -> Longs {
        let waiting = env.call(|out, error| schedm_read_waiting(queue.get(), scope, cause, out, error))?;
        env.new_longs(&[waiting.tasks, waiting.seconds.to_bits()])
    }
}

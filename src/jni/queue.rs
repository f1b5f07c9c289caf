//! `schedmetrics.Queue`, less its ledger.

use super::arrays::{Bytes, Longs};
use super::handle::{Handle, Queue};
use super::text::JavaString;
use crate::ffi::counts::*;
use crate::ffi::obstacles::*;
use crate::ffi::partitions::*;
use crate::ffi::queue::*;
use crate::ffi::read_queue::*;
use crate::ffi::resources::*;
use crate::ffi::status::{SCHEDM_NOT_FOUND, SCHEDM_OK};
use std::mem::MaybeUninit;

natives! {
    fn resetQueue(env, queue: Queue, flags: u32) {
        env.update(|error| schedm_reset_queue(queue.get(), flags, error))
    }

    fn registerQueueIn(env, top: Queue, path: JavaString) -> Queue {
        let path = env.text(path, "the path")?;
        env.call(|out, error| schedm_register_queue_in(top.get(), path.str(), out, error)).map(Handle::new)
    }

    // It gives 0 for a path that is not registered.
    fn findQueue(env, top: Queue, path: JavaString) -> Queue {
        let (path, mut found) = (env.text(path, "the path")?, MaybeUninit::new(std::ptr::null_mut()));
        env.update(|error| match schedm_find_queue(top.get(), path.str(), Some(&mut found), error) {
            SCHEDM_NOT_FOUND => SCHEDM_OK,
            status => status,
        })?;
        // SAFETY: it began with a value.
        Ok(Handle::new(unsafe { found.assume_init() }))
    }

    fn renameQueue(env, queue: Queue, new_path: JavaString) {
        let path = env.text(new_path, "the new path")?;
        env.update(|error| schedm_rename_queue(queue.get(), path.str(), error))
    }

    fn removeQueueIn(env, top: Queue, path: JavaString) {
        let path = env.text(path, "the path")?;
        // SAFETY: the handle's object is reachable during the call.
        env.update(|error| unsafe { schedm_remove_queue_in(top.pointer(), path.str(), error) })
    }

    fn writeResources(env, queue: Queue, state: u32, set: Longs, length: u32, adds: u8) {
        let write = if adds == 0 { schedm_set_resources } else { schedm_add_resources };
        let set = env.amounts(set, length)?;
        // SAFETY: the pointer and the length are the set's.
        env.write(|error| unsafe { write(queue.get(), state, set.as_ptr(), set.len(), error) })
    }

    fn setResource(env, queue: Queue, state: u32, resource: u32, amount: f64) {
        env.write(|error| schedm_set_resource(queue.get(), state, resource, amount, error))
    }

    fn moveCount(env, queue: Queue, from: u32, to: u32, count: u64, flags: u32) {
        env.write(|error| schedm_move_count(queue.get(), from, to, count, flags, error))
    }

    fn setCount(env, queue: Queue, state: u32, count: i64) {
        env.write(|error| schedm_set_count(queue.get(), state, count, error))
    }

    fn countAllocations(env, queue: Queue, count: u64) {
        env.write(|error| schedm_count_allocations(queue.get(), count, error))
    }

    fn countReleases(env, queue: Queue, count: u64) {
        env.write(|error| schedm_count_releases(queue.get(), count, error))
    }

    fn readResource(env, queue: Queue, scope: u32, state: u32, resource: u32) -> f64 {
        env.call(|out, error| schedm_read_resource(queue.get(), scope, state, resource, out, error))
    }

    fn readResourceSeconds(env, queue: Queue, scope: u32, resource: u32) -> f64 {
        env.call(|out, error| schedm_read_resource_seconds(queue.get(), scope, resource, out, error))
    }

    fn readCount(env, queue: Queue, scope: u32, state: u32) -> Bytes {
        env.new_structs(&[env.call(|out, error| schedm_read_count(queue.get(), scope, state, out, error))?])
    }

    fn readTotals(env, queue: Queue, scope: u32) -> Bytes {
        env.new_structs(&[env.call(|out, error| schedm_read_totals(queue.get(), scope, out, error))?])
    }

    fn readVerdicts(env, queue: Queue) -> Bytes {
        env.new_structs(&[env.call(|out, error| schedm_read_verdicts(queue.get(), out, error))?])
    }

    fn readObstacle(env, queue: Queue, scope: u32, obstacle: u32) -> Bytes {
        env.new_structs(&[env.call(|out, error| schedm_read_obstacle(queue.get(), scope, obstacle, out, error))?])
    }

    fn readBalance(env, queue: Queue, resource: u32) -> Bytes {
        env.new_structs(&[env.call(|out, error| schedm_read_balance(queue.get(), resource, out, error))?])
    }

    fn readStarvedWait(env, queue: Queue) -> f64 {
        env.call(|out, error| schedm_read_starved_wait(queue.get(), out, error))
    }

    fn readHeld(env, queue: Queue, scope: u32, resource: u32) -> f64 {
        env.call(|out, error| schedm_read_held(queue.get(), scope, resource, out, error))
    }

    fn readWaiting(env, queue: Queue, scope: u32, cause: u32) -> Bytes {
        env.new_structs(&[env.call(|out, error| schedm_read_waiting(queue.get(), scope, cause, out, error))?])
    }
}

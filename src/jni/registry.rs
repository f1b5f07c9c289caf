//! `schedmetrics.Registry`, less its options, ledger and pages.

use super::arrays::{Bytes, Longs};
use super::handle::{Handle, Queue, Registry};
use super::text::JavaString;
use crate::ffi::causes::*;
use crate::ffi::counts::*;
use crate::ffi::dimensions::*;
use crate::ffi::family::{schedm_family_t, schedm_find_family};
use crate::ffi::history::*;
use crate::ffi::instruments::*;
use crate::ffi::nodes::schedm_declare_shape;
use crate::ffi::partitions::*;
use crate::ffi::queue::*;
use crate::ffi::registry::*;
use crate::ffi::resources::*;
use crate::ffi::states::{schedm_declare_state, schedm_find_state};
use std::mem::MaybeUninit;

natives! {
    fn close(_, registry: Registry) {
        // SAFETY: the handle's object is reachable during the call.
        unsafe { schedm_registry_close(registry.pointer()) };
        Ok(())
    }

    fn reset(env, registry: Registry, flags: u32) {
        env.update(|error| schedm_reset(registry.get(), flags, error))
    }

    fn setTime(env, registry: Registry, time_ns: i64) {
        // SAFETY: the handle's object is reachable during the call.
        env.update(|error| unsafe { schedm_set_time(registry.pointer(), time_ns, error) })
    }

    fn registerQueue(env, registry: Registry, path: JavaString) -> Queue {
        let path = env.text(path, "the path")?;
        env.call(|out, error| schedm_register_queue(registry.get(), path.str(), out, error)).map(Handle::new)
    }

    fn getCluster(env, registry: Registry) -> Queue {
        env.call(|out, error| schedm_get_cluster(registry.get(), out, error)).map(Handle::new)
    }

    fn removeQueue(env, registry: Registry, path: JavaString) {
        let path = env.text(path, "the path")?;
        // SAFETY: the handle's object is reachable during the call.
        env.update(|error| unsafe { schedm_remove_queue(registry.pointer(), path.str(), error) })
    }

    fn registerPartition(env, registry: Registry, name: JavaString) -> Queue {
        let name = env.text(name, "the name")?;
        env.call(|out, error| schedm_register_partition(registry.get(), name.str(), out, error)).map(Handle::new)
    }

    fn removePartition(env, registry: Registry, name: JavaString) {
        let name = env.text(name, "the name")?;
        // SAFETY: the handle's object is reachable during the call.
        env.update(|error| unsafe { schedm_remove_partition(registry.pointer(), name.str(), error) })
    }

    fn declareState(env, registry: Registry, kind: u32, name: JavaString, phase: u32) -> u32 {
        let name = env.text(name, "the name")?;
        env.call(|out, error| schedm_declare_state(registry.get(), kind, name.str(), phase, out, error))
    }

    fn findState(env, registry: Registry, kind: u32, name: JavaString) -> Longs {
        let (name, mut phase) = (env.text(name, "the name")?, MaybeUninit::new(0));
        let state = env.call(|out, error| {
            schedm_find_state(registry.get(), kind, name.str(), out, Some(&mut phase), error)
        })?;
        // SAFETY: it began with a value.
        env.new_longs(&[state, unsafe { phase.assume_init() }].map(u64::from))
    }

    fn registerResource(env, registry: Registry, name: JavaString) -> u32 {
        let name = env.text(name, "the name")?;
        env.call(|out, error| schedm_register_resource(registry.get(), name.str(), out, error))
    }

    fn declareResource(env, registry: Registry, words: Longs, data: Bytes) -> u32 {
        env.with_struct((words, data), |options: &mut schedm_resource_options_t| {
            // SAFETY: the texts outlive the call.
            env.call(|out, error| unsafe { schedm_declare_resource(registry.get(), options, out, error) })
        })
    }

    fn declareCause(env, registry: Registry, name: JavaString, kind: u32) -> u32 {
        let name = env.text(name, "the name")?;
        env.call(|out, error| schedm_declare_cause(registry.get(), name.str(), kind, out, error))
    }

    fn findCause(env, registry: Registry, name: JavaString) -> u32 {
        let name = env.text(name, "the name")?;
        env.call(|out, error| schedm_find_cause(registry.get(), name.str(), out, error))
    }

    fn declareDimension(env, registry: Registry, name: JavaString, rows: u64, flags: u32) -> u32 {
        let name = env.text(name, "the name")?;
        env.call(|out, error| schedm_declare_dimension(registry.get(), name.str(), rows, flags, out, error))
    }

    fn findDimension(env, registry: Registry, name: JavaString) -> u32 {
        let name = env.text(name, "the name")?;
        env.call(|out, error| schedm_find_dimension(registry.get(), name.str(), out, error))
    }

    fn declareShape(env, registry: Registry, name: JavaString, set: Longs, length: u32) {
        let (name, set) = (env.text(name, "the name")?, env.amounts(set, length)?);
        // SAFETY: the pointer and the length are the set's.
        env.update(|error| unsafe { schedm_declare_shape(registry.get(), name.str(), set.as_ptr(), set.len(), error) })
    }

    fn countTaskStatus(env, registry: Registry, state: u32, source: JavaString, reason: JavaString) {
        let (source, reason) = (env.text(source, "the source")?, env.text(reason, "the reason")?);
        env.write(|error| schedm_count_task_status(registry.get(), state, source.str(), reason.str(), error))
    }

    fn countMessage(env, registry: Registry, message_type: JavaString) {
        let message_type = env.text(message_type, "the message type")?;
        env.write(|error| schedm_count_message(registry.get(), message_type.str(), error))
    }

    fn recordLatency(env, registry: Registry, operation: JavaString, latency_ns: u64) {
        let operation = env.text(operation, "the operation")?;
        env.write(|error| schedm_record_latency(registry.get(), operation.str(), latency_ns, error))
    }

    fn setNodes(env, registry: Registry, state: JavaString, count: u64) {
        let state = env.text(state, "the state")?;
        env.write(|error| schedm_set_nodes(registry.get(), state.str(), count, error))
    }

    fn setFrameworks(env, registry: Registry, state: JavaString, count: u64) {
        let state = env.text(state, "the state")?;
        env.write(|error| schedm_set_frameworks(registry.get(), state.str(), count, error))
    }

    fn setLeader(env, registry: Registry, leads: u8) {
        env.write(|error| schedm_set_leader(registry.get(), leads.into(), error))
    }

    fn setStale(env, registry: Registry, reason: JavaString) {
        let reason = env.text(reason, "the reason")?;
        env.write(|error| schedm_set_stale(registry.get(), reason.str(), error))
    }

    fn findFamily(env, registry: Registry, name: JavaString) -> Handle<schedm_family_t> {
        let name = env.text(name, "the name")?;
        env.call(|out, error| schedm_find_family(registry.get(), name.str(), out, error)).map(Handle::new)
    }

    fn openMessageCounter(env, registry: Registry, message_type: JavaString) -> Handle<schedm_counter_t> {
        let name = env.text(message_type, "the message type")?;
        env.call(|out, error| schedm_open_message_counter(registry.get(), name.str(), out, error)).map(Handle::new)
    }

    fn openLatencyTimer(env, registry: Registry, operation: JavaString) -> Handle<schedm_histogram_t> {
        let name = env.text(operation, "the operation")?;
        env.call(|out, error| schedm_open_latency_timer(registry.get(), name.str(), out, error)).map(Handle::new)
    }

    fn startHistory(env, registry: Registry, period_ns: u64, capacity: u64) {
        env.update(|error| schedm_start_history(registry.get(), period_ns, capacity, error))
    }

    fn stopHistory(env, registry: Registry) {
        env.update(|error| schedm_stop_history(registry.get(), error))
    }

    fn addHistory(env, registry: Registry, apps: i64, containers: i64) {
        env.update(|error| schedm_add_history(registry.get(), apps, containers, error))
    }

    fn readHistory(env, registry: Registry) -> Bytes {
        let mut records: Vec<schedm_history_record_t> = Vec::new();
        loop {
            let (room, capacity) = (records.as_mut_ptr(), records.capacity());
            // SAFETY: the room is the vector's own.
            let total = env.call(|out, error| unsafe { schedm_read_history(registry.get(), room, capacity, out, error) })?;
            if total <= capacity {
                // SAFETY: the call wrote that many.
                unsafe { records.set_len(total) };
                break;
            }
            // With some to spare, since the history may grow between the calls.
            records.reserve(total + 64);
        }
        env.new_structs(&records)
    }
}

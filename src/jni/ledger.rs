//! The ledger: reports of tasks, applications and nodes, sweeps, and reading tasks back.

use super::arrays::{Bytes, Longs, Strings};
use super::env::{Object, context};
use super::handle::{Queue, Registry};
use super::structs::lend;
use super::text::{JavaString, strs};
use crate::ffi::arguments::Versioned;
use crate::ffi::batch::schedm_report_tasks;
use crate::ffi::ledger::*;
use crate::ffi::nodes::*;
use crate::ffi::read_task::*;
use crate::ffi::status::{SCHEDM_NOT_FOUND, SCHEDM_OK};
use crate::ffi::sweeps::*;
use smallvec::SmallVec;
use std::ffi::c_void;

/// # Safety
/// As for `lend`.
unsafe extern "C" fn lend_task(context: *mut c_void, lent: *const schedm_task_info_t) -> i32 {
    // SAFETY: this function's condition.
    unsafe { lend(context, lent) }
}

natives! {
    // The two short reports have no object to pack their fields in.
    fn reportTaskState(env, queue: Queue, id: JavaString, state: u32, set: Longs, length: u32) -> bool {
        let (id, set) = (env.text(id, "the id")?, env.amounts(set, length)?);
        let (id, resources, resource_count) = (id.str(), set.as_ptr(), set.len());
        let task = schedm_task_t { id, state, resources, resource_count, ..sized!(schedm_task_t) };
        // SAFETY: what the task points to outlives the call.
        env.report(|error| unsafe { schedm_report_task(queue.get(), &task, error) })
    }

    fn reportAppState(env, queue: Queue, id: JavaString, state: u32) -> bool {
        let id = env.text(id, "the id")?;
        env.report(|error| schedm_report_app(queue.get(), id.str(), state, error))
    }

    fn reportTask(env, queue: Queue, words: Longs, data: Bytes) -> bool {
        env.with_struct((words, data), |task: &mut schedm_task_t| {
            // SAFETY: what the task points to outlives the call.
            env.report(|error| unsafe { schedm_report_task(queue.get(), task, error) })
        })
    }

    // `_held` has the queues' objects, which keeps their handles from being freed. A status fits in a byte.
    fn reportTasks(
        env, registry: Registry, _held: Object, queues: Longs, words: Longs, data: Bytes, count: u32, statuses: Bytes,
    ) {
        let (mut handles, mut filled) = (SmallVec::<[u64; 16]>::new(), Ok(()));
        env.copy_longs(queues, count as usize, &mut handles)?;
        let queues: Vec<_> = handles.iter().map(|&handle| std::ptr::with_exposed_provenance(handle as usize)).collect();
        let mut each = vec![SCHEDM_OK; queues.len()];
        env.with_structs((words, data), queues.len(), |tasks: &mut [schedm_task_t]| {
            env.write(|error| {
                // SAFETY: the three arrays have one length, and what the tasks point to outlives the call.
                let gravest = unsafe {
                    let (registry, each) = (registry.get(), each.as_mut_ptr());
                    schedm_report_tasks(registry, queues.as_ptr(), tasks.as_ptr(), tasks.len(), each, error)
                };
                filled = env.fill(&statuses, &each.iter().map(|&status| status as u8).collect::<Vec<_>>());
                if filled.is_ok() { gravest } else { SCHEDM_OK }
            })
        })?;
        filled
    }

    fn restoreTask(env, queue: Queue, words: Longs, data: Bytes, age_ns: u64) {
        env.with_struct((words, data), |task: &mut schedm_task_t| {
            // SAFETY: what the task points to outlives the call.
            env.write(|error| unsafe { schedm_restore_task(queue.get(), task, age_ns, error) })
        })
    }

    fn reportApp(env, queue: Queue, words: Longs, data: Bytes) -> bool {
        env.with_struct((words, data), |app: &mut schedm_app_t| {
            // SAFETY: the id outlives the call.
            env.report(|error| unsafe { schedm_report_app_with(queue.get(), app, error) })
        })
    }

    fn restoreApp(env, queue: Queue, words: Longs, data: Bytes, age_ns: i64) {
        env.with_struct((words, data), |app: &mut schedm_app_t| {
            // SAFETY: the id outlives the call.
            env.write(|error| unsafe { schedm_restore_app_with(queue.get(), app, age_ns, error) })
        })
    }

    fn reportNode(env, top: Queue, words: Longs, data: Bytes, also: Strings) {
        let names = env.texts(also, "a partition's name")?;
        let also = strs(&names);
        env.with_struct((words, data), |node: &mut schedm_node_t| {
            (node.also, node.also_count) = (also.as_ptr(), also.len());
            // SAFETY: what the node points to outlives the call.
            env.write(|error| unsafe { schedm_report_node(top.get(), node, error) })
        })
    }

    fn sweepTasks(env, queue: Queue, mark: u64, ending: u32) -> u64 {
        env.call_or_zero(|out, error| schedm_sweep_tasks(queue.get(), mark, ending, out, error))
    }

    fn sweepApps(env, queue: Queue, mark: u64, ending: u32) -> u64 {
        env.call_or_zero(|out, error| schedm_sweep_apps(queue.get(), mark, ending, out, error))
    }

    fn sweepNodes(env, top: Queue, mark: u64) -> u64 {
        env.call_or_zero(|out, error| schedm_sweep_nodes(top.get(), mark, out, error))
    }

    fn listWaiting(env, queue: Queue, scope: u32, most: u32, reader: Object) {
        let reader = env.reader(reader)?;
        // SAFETY: the context is the one that the callback expects.
        env.update(|error| unsafe {
            schedm_list_waiting(queue.pointer(), scope, most as usize, Some(lend_task), context(&reader), error)
        })
    }

    fn findTasks(env, registry: Registry, text: JavaString, most: u32, reader: Object) {
        let (text, reader) = (env.text(text, "the text")?, env.reader(reader)?);
        // SAFETY: the context is the one that the callback expects.
        env.update(|error| unsafe {
            schedm_find_tasks(registry.pointer(), text.str(), most as usize, Some(lend_task), context(&reader), error)
        })
    }

    fn mark(env, registry: Registry) -> u64 {
        env.call(|out, error| schedm_mark(registry.get(), out, error))
    }

    fn removeNode(env, registry: Registry, id: JavaString) {
        let id = env.text(id, "the id")?;
        env.write(|error| schedm_remove_node(registry.get(), id.str(), error))
    }

    // A task that is not live is routine, and the reader is not called.
    fn readTask(env, registry: Registry, id_text: JavaString, id_bytes: Bytes, reader: Object) {
        let id = if id_bytes.0.is_null() { env.text(id_text, "the id") } else { env.bytes(id_bytes, "the id") }?;
        let reader = env.reader(reader)?;
        // SAFETY: the context is the one that the callback expects.
        env.update(|error| unsafe {
            match schedm_read_task(registry.pointer(), id.str(), Some(lend_task), context(&reader), error) {
                SCHEDM_NOT_FOUND => SCHEDM_OK,
                status => status,
            }
        })
    }
}

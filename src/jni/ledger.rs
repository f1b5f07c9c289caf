//! The ledger: reports of tasks, applications and nodes, sweeps, and reading tasks back.

use super::arrays::{Bytes, Longs};
use super::env::{Env, Java, Method, Object, context};
use super::fields::{Amounts, Fields};
use super::handle::{Queue, Registry};
use super::tag;
use super::text::{JavaString, Text};
use crate::ffi::arguments::{Versioned, array};
use crate::ffi::ledger::*;
use crate::ffi::nodes::*;
use crate::ffi::read_task::*;
use crate::ffi::status::{SCHEDM_NOT_FOUND, SCHEDM_OK};
use crate::ffi::sweeps::*;
use std::ffi::c_void;

/// An id comes as one or the other.
fn id(env: Env, text: JavaString, bytes: Bytes) -> Java<Text> {
    if bytes.0.is_null() { env.text(text, "the id") } else { env.bytes(bytes, "the id") }
}

fn send_task(env: Env, queue: Queue, task: &schedm_task_t, restores: u8, age_ns: u64) -> Java<bool> {
    // SAFETY: the task borrows what it points to from the caller, for longer than the call.
    env.report(|error| unsafe {
        match restores {
            0 => schedm_report_task(queue.get(), task, error),
            _ => schedm_restore_task(queue.get(), task, age_ns, error),
        }
    })
}

fn task_collector(env: Env, collector: Object) -> Java<(Env, Method)> {
    Ok((env, env.method(collector, c"add", c"([B[Ljava/lang/String;[J[J)V")?))
}

/// `TaskInfo` reads these arrays by position, so they grow only at their ends.
///
/// # Safety
/// The context is from `task_collector`, and the task follows the header.
unsafe extern "C" fn collect_task(context: *mut c_void, task: *const schedm_task_info_t) -> i32 {
    // SAFETY: this function's condition.
    let ((env, method), task, resources) = unsafe {
        let task = &*task;
        (*context.cast::<(Env, Method)>(), task, array(task.resources, task.resource_count, "").unwrap_or_default())
    };
    let texts = [&[task.partition, task.queue, task.state_name, task.cause_name], &task.dimensions[..]].concat();
    let small_numbers = [task.state, task.phase, task.cause, task.flags].map(u64::from);
    let numbers = [&small_numbers[..], &[task.count, task.wait_ns, task.run_ns]].concat();
    let amounts: Vec<_> = resources.iter().flat_map(|it| [it.resource.into(), it.amount.to_bits()]).collect();
    let collected = env.framed(|| {
        let id = env.new_bytes(task.id.bytes("").unwrap_or_default())?;
        let arrays = [id.0, env.new_strings(&texts)?, env.new_longs(&numbers)?.0, env.new_longs(&amounts)?.0];
        // SAFETY: the arguments fit the signature in `task_collector`.
        unsafe { env.invoke(method, &arrays.map(Object::value)) }
    });
    collected.is_err().into()
}

natives! { Queue:
    // The short report, which has no object to pack its fields in.
    fn nativeTask(
        env, queue: Queue, id_text: JavaString, id_bytes: Bytes, state: u32, held_as: u32, set: Longs, length: i32,
        source: JavaString, reason: JavaString, restores: u8, age_ns: u64,
    ) -> bool {
        let (id, set) = (id(env, id_text, id_bytes)?, env.amounts(set, length)?);
        let (source, reason) = (env.optional_text(source), env.optional_text(reason));
        let task = schedm_task_t {
            id: id.str(),
            state,
            held_as,
            resources: set.as_ptr(),
            resource_count: set.len(),
            source: source.str(),
            reason: reason.str(),
            ..sized!(schedm_task_t)
        };
        send_task(env, queue, &task, restores, age_ns)
    }

    fn nativeTaskFields(env, queue: Queue, packed: Bytes, length: i32, restores: u8, age_ns: u64) -> bool {
        let (mut fields, mut set) = (Fields::default(), Amounts::new());
        let mut task = sized!(schedm_task_t);
        fields.read(env, packed, length, |tag, value| {
            match tag {
                tag::ID => task.id = value.text(),
                tag::STATE => task.state = value.number() as u32,
                tag::FLAGS => task.flags = value.number() as u32,
                tag::HELD_AS => task.held_as = value.number() as u32,
                tag::RESOURCES => set = value.amounts().collect(),
                tag::SOURCE => task.source = value.text(),
                tag::REASON => task.reason = value.text(),
                tag::CAUSE => task.cause = value.number() as u32,
                tag::COUNT => task.count = value.number(),
                tag::WAITED => task.waited_ns = value.number().cast_signed(),
                tag::FROM => task.from = value.text(),
                tag::BY => task.by = value.text(),
                tag::FIRST_DIMENSION..=tag::LAST_DIMENSION => {
                    match task.dimensions.get_mut(usize::from(tag - tag::FIRST_DIMENSION)) {
                        Some(dimension) => *dimension = value.text(),
                        None => return false,
                    }
                }
                _ => return false,
            }
            true
        })?;
        task.resources = set.as_ptr();
        task.resource_count = set.len();
        send_task(env, queue, &task, restores, age_ns)
    }

    fn nativeApp(env, queue: Queue, id_text: JavaString, id_bytes: Bytes, state: u32, restores: u8) -> bool {
        let report = if restores == 0 { schedm_report_app } else { schedm_restore_app };
        let id = id(env, id_text, id_bytes)?;
        env.report(|error| report(queue.get(), id.str(), state, error))
    }

    fn nativeAppFields(env, queue: Queue, packed: Bytes, length: i32, restores: u8, age_ns: i64) -> bool {
        let mut fields = Fields::default();
        let mut app = sized!(schedm_app_t);
        fields.read(env, packed, length, |tag, value| {
            match tag {
                tag::ID => app.id = value.text(),
                tag::STATE => app.state = value.number() as u32,
                tag::FLAGS => app.flags = value.number() as u32,
                tag::WAITED => app.waited_ns = value.number().cast_signed(),
                _ => return false,
            }
            true
        })?;
        // SAFETY: the id outlives the call.
        env.report(|error| unsafe {
            match restores {
                0 => schedm_report_app_with(queue.get(), &app, error),
                _ => schedm_restore_app_with(queue.get(), &app, age_ns, error),
            }
        })
    }

    fn nativeNodeFields(env, top: Queue, packed: Bytes, length: i32) {
        let (mut fields, mut capacity, mut free) = (Fields::default(), Amounts::new(), Amounts::new());
        let mut node = sized!(schedm_node_t);
        fields.read(env, packed, length, |tag, value| {
            match tag {
                tag::ID => node.id = value.text(),
                tag::STATE_NAME => node.state = value.text(),
                tag::CAPACITY => capacity = value.amounts().collect(),
                tag::FREE => free = value.amounts().collect(),
                _ => return false,
            }
            true
        })?;
        node.capacity = capacity.as_ptr();
        node.capacity_count = capacity.len();
        node.free_amounts = free.as_ptr();
        node.free_count = free.len();
        // SAFETY: what the node points to outlives the call.
        env.update(|error| unsafe { schedm_report_node(top.get(), &node, error) })
    }

    fn nativeSweepTasks(env, queue: Queue, mark: u64, ending: u32) -> u64 {
        env.call_or_zero(|out, error| schedm_sweep_tasks(queue.get(), mark, ending, out, error))
    }

    fn nativeSweepApps(env, queue: Queue, mark: u64, ending: u32) -> u64 {
        env.call_or_zero(|out, error| schedm_sweep_apps(queue.get(), mark, ending, out, error))
    }

    fn nativeSweepNodes(env, top: Queue, mark: u64) -> u64 {
        env.call_or_zero(|out, error| schedm_sweep_nodes(top.get(), mark, out, error))
    }

    fn nativeListWaiting(env, queue: Queue, scope: u32, most: i32, collector: Object) {
        let collector = task_collector(env, collector)?;
        // SAFETY: the context is the one that the callback expects.
        env.update(|error| unsafe {
            schedm_list_waiting(queue.pointer(), scope, most as usize, Some(collect_task), context(&collector), error)
        })
    }
}

natives! { Registry:
    fn nativeMark(env, registry: Registry) -> u64 {
        env.call(|out, error| schedm_mark(registry.get(), out, error))
    }

    fn nativeRemoveNode(env, registry: Registry, id: JavaString) {
        let id = env.text(id, "the id")?;
        env.update(|error| schedm_remove_node(registry.get(), id.str(), error))
    }

    // A task that is not live is routine, and is left out of the collector.
    fn nativeReadTask(env, registry: Registry, id_text: JavaString, id_bytes: Bytes, collector: Object) {
        let (id, collector) = (id(env, id_text, id_bytes)?, task_collector(env, collector)?);
        // SAFETY: the context is the one that the callback expects.
        env.update(|error| unsafe {
            match schedm_read_task(registry.pointer(), id.str(), Some(collect_task), context(&collector), error) {
                SCHEDM_NOT_FOUND => SCHEDM_OK,
                status => status,
            }
        })
    }
}

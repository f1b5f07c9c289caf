//! Pages and samples. Their callbacks run on the calling thread: one that throws stops the call, and
//! its exception stays pending for the caller.

use super::arrays::{Bytes, Longs, Strings};
use super::env::{Env, Java, Method, Object, context};
use super::handle::Registry;
use super::structs::lend;
use super::text::{JavaString, labels};
use crate::ffi::arguments::array;
use crate::ffi::pages::{schedm_render, schedm_request_t, schedm_respond};
use crate::ffi::status::{SCHEDM_DIFFERENT, SCHEDM_OK};
use crate::ffi::testing::{schedm_test_compare, schedm_test_value};
use crate::ffi::text::schedm_label_t;
use crate::ffi::visit::{schedm_read_sample, schedm_sample_t, schedm_visit};
use jni_sys::jvalue;
use std::ffi::{c_char, c_void};

/// A `schedmetrics.PageWriter`.
struct PageWriter {
    env: Env,
    head: Method,
    write: Method,
    buffer: Bytes,
    capacity: usize,
}

impl PageWriter {
    fn new(env: Env, writer: Object, buffer: Bytes) -> Java<PageWriter> {
        let head = env.method(writer, c"head", c"(IJI)V")?;
        let write = env.method(writer, c"write", c"([BI)V")?;
        Ok(PageWriter { env, head, write, capacity: env.capacity(&buffer)?.max(1), buffer })
    }
}

/// # Safety
/// The context is a `PageWriter`, and the rest follows the header.
unsafe extern "C" fn head(context: *mut c_void, status: u32, headers: *const schedm_label_t, count: usize) -> i32 {
    let headers = jvalue { j: headers.expose_provenance() as i64 };
    // SAFETY: this function's condition, and the arguments fit the signature in `PageWriter::new`.
    unsafe {
        let writer = &*context.cast::<PageWriter>();
        writer
            .env
            .invoke(writer.head, &[jvalue { i: status as i32 }, headers, jvalue { i: count as i32 }])
            .is_err()
            .into()
    }
}

/// # Safety
/// As for `head`.
unsafe extern "C" fn write(context: *mut c_void, data: *const c_char, length: usize) -> i32 {
    // SAFETY: this function's condition.
    let (writer, data) =
        unsafe { (&*context.cast::<PageWriter>(), array(data.cast(), length, "").unwrap_or_default()) };
    let sent = data.chunks(writer.capacity).try_for_each(|chunk| {
        writer.env.fill(&writer.buffer, chunk)?;
        // SAFETY: the arguments fit the signature in `PageWriter::new`.
        unsafe { writer.env.invoke(writer.write, &[writer.buffer.0.value(), jvalue { i: chunk.len() as i32 }]) }
    });
    sent.is_err().into()
}

/// # Safety
/// As for `lend`.
unsafe extern "C" fn lend_sample(context: *mut c_void, lent: *const schedm_sample_t) -> i32 {
    // SAFETY: this function's condition.
    unsafe { lend(context, lent) }
}

natives! {
    fn render(env, registry: Registry, target: JavaString, writer: Object, buffer: Bytes) {
        let (target, writer) = (env.text(target, "the target")?, PageWriter::new(env, writer, buffer)?);
        // SAFETY: the context is the one that the callback expects.
        env.update(|error| unsafe {
            schedm_render(registry.pointer(), target.str(), Some(write), context(&writer), error)
        })
    }

    fn respond(env, registry: Registry, words: Longs, data: Bytes, writer: Object, buffer: Bytes) {
        let writer = PageWriter::new(env, writer, buffer)?;
        env.with_struct((words, data), |request: &mut schedm_request_t| {
            // SAFETY: the request's texts outlive the call, and the context is the one that the callbacks expect.
            env.update(|error| unsafe {
                schedm_respond(registry.pointer(), request, Some(head), Some(write), context(&writer), error)
            })
        })
    }

    fn visit(env, registry: Registry, view: u32, reader: Object) {
        let reader = env.reader(reader)?;
        // SAFETY: the context is the one that the callback expects.
        env.update(|error| unsafe { schedm_visit(registry.pointer(), view, Some(lend_sample), context(&reader), error) })
    }

    fn testValue(env, registry: Registry, series: JavaString) -> f64 {
        let series = env.text(series, "the series")?;
        // SAFETY: the handle's object is reachable during the call.
        env.call(|out, error| unsafe { schedm_test_value(registry.pointer(), series.str(), out, error) })
    }

    // Only a difference is written.
    fn testCompare(env, registry: Registry, expected: JavaString, writer: Object, buffer: Bytes) {
        let (expected, writer) = (env.text(expected, "the expected text")?, PageWriter::new(env, writer, buffer)?);
        // SAFETY: the context is the one that the callback expects.
        env.update(|error| unsafe {
            match schedm_test_compare(registry.pointer(), expected.str(), Some(write), context(&writer), error) {
                SCHEDM_DIFFERENT => SCHEDM_OK,
                status => status,
            }
        })
    }

    fn readSample(env, registry: Registry, name: JavaString, wanted: Strings) -> f64 {
        let (name, texts) = (env.text(name, "the name")?, env.texts(wanted, "a label")?);
        let wanted = labels(&texts);
        // SAFETY: the pointer and the length are those of `wanted`.
        env.call(|out, error| unsafe {
            schedm_read_sample(registry.pointer(), name.str(), wanted.as_ptr(), wanted.len(), out, error)
        })
    }
}

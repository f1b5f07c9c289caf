//! Pages and samples. Their callbacks run on the calling thread: one that throws stops the call, and
//! its exception stays pending for the caller.

use super::arrays::{Bytes, Strings};
use super::env::{Env, Java, Method, Object, context};
use super::fields::Fields;
use super::handle::Registry;
use super::tag;
use super::text::{JavaString, labels};
use crate::ffi::arguments::{Versioned, array};
use crate::ffi::pages::{schedm_render, schedm_request_t, schedm_respond};
use crate::ffi::text::{schedm_label_t, schedm_str_t};
use crate::ffi::visit::{schedm_read_sample, schedm_sample_t, schedm_visit};
use jni_sys::jvalue;
use std::ffi::{c_char, c_void};

fn names_and_values<'a>(labels: &[schedm_label_t<'a>]) -> impl Iterator<Item = schedm_str_t<'a>> {
    labels.iter().flat_map(|label| [label.name, label.value])
}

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
        let head = env.method(writer, c"head", c"(I[Ljava/lang/String;)V")?;
        let write = env.method(writer, c"write", c"([BI)V")?;
        Ok(PageWriter { env, head, write, capacity: env.capacity(&buffer)?.max(1), buffer })
    }
}

/// # Safety
/// The context is a `PageWriter`, and the rest follows the header.
unsafe extern "C" fn head(context: *mut c_void, status: u32, headers: *const schedm_label_t, count: usize) -> i32 {
    // SAFETY: this function's condition.
    let (writer, headers) = unsafe { (&*context.cast::<PageWriter>(), array(headers, count, "").unwrap_or_default()) };
    let sent = writer.env.framed(|| {
        let headers = writer.env.new_strings(&names_and_values(headers).collect::<Vec<_>>())?;
        // SAFETY: the arguments fit the signature in `PageWriter::new`.
        unsafe { writer.env.invoke(writer.head, &[jvalue { i: status as i32 }, headers.value()]) }
    });
    sent.is_err().into()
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
/// The context is an environment and `Sample.Visitor.visit`, and the sample follows the header.
unsafe extern "C" fn visit(context: *mut c_void, sample: *const schedm_sample_t) -> i32 {
    // SAFETY: this function's condition.
    let ((env, method), sample, labels, buckets) = unsafe {
        let sample = &*sample;
        let labels = array(sample.labels, sample.label_count, "").unwrap_or_default();
        let buckets = array(sample.buckets, sample.bucket_count, "").unwrap_or_default();
        (*context.cast::<(Env, Method)>(), sample, labels, buckets)
    };
    let texts: Vec<_> = [sample.name, sample.help, sample.unit].into_iter().chain(names_and_values(labels)).collect();
    let buckets = buckets.iter().flat_map(|bucket| [bucket.bound.to_bits(), bucket.count]);
    let numbers: Vec<_> =
        [sample.kind.into(), sample.value.to_bits(), sample.count].into_iter().chain(buckets).collect();
    let visited = env.framed(|| {
        let arguments = [env.new_strings(&texts)?.value(), env.new_longs(&numbers)?.0.value()];
        // SAFETY: the arguments fit the signature in `nativeVisit`.
        unsafe { env.invoke(method, &arguments) }
    });
    visited.is_err().into()
}

fn respond(registry: Registry, request: &schedm_request_t, writer: PageWriter) -> Java<()> {
    // SAFETY: the request's texts outlive the call, and the context is the one that the callbacks expect.
    writer.env.update(|error| unsafe {
        schedm_respond(registry.pointer(), request, Some(head), Some(write), context(&writer), error)
    })
}

natives! { Registry:
    fn nativeRender(env, registry: Registry, target: JavaString, writer: Object, buffer: Bytes) {
        let (target, writer) = (env.text(target, "the target")?, PageWriter::new(env, writer, buffer)?);
        // SAFETY: the context is the one that the callback expects.
        env.update(|error| unsafe {
            schedm_render(registry.pointer(), target.str(), Some(write), context(&writer), error)
        })
    }

    fn nativeRespondFields(env, registry: Registry, packed: Bytes, length: i32, writer: Object, buffer: Bytes) {
        let mut fields = Fields::default();
        let mut request = sized!(schedm_request_t);
        fields.read(env, packed, length, |tag, value| {
            match tag {
                tag::METHOD => request.method = value.text(),
                tag::TARGET => request.target = value.text(),
                tag::ACCEPT => request.accept = value.text(),
                tag::ACCEPT_ENCODING => request.accept_encoding = value.text(),
                tag::SCRAPE_TIMEOUT => request.scrape_timeout = value.text(),
                _ => return false,
            }
            true
        })?;
        respond(registry, &request, PageWriter::new(env, writer, buffer)?)
    }

    // For the jar of 1.0.
    fn nativeRespond(
        env, registry: Registry, method: JavaString, target: JavaString, accept: JavaString, encoding: JavaString,
        writer: Object, buffer: Bytes,
    ) {
        let (method, target) = (env.text(method, "the method")?, env.text(target, "the target")?);
        let (accept, encoding) = (env.optional_text(accept), env.optional_text(encoding));
        let request = schedm_request_t {
            method: method.str(),
            target: target.str(),
            accept: accept.str(),
            accept_encoding: encoding.str(),
            ..sized!(schedm_request_t)
        };
        respond(registry, &request, PageWriter::new(env, writer, buffer)?)
    }

    fn nativeVisit(env, registry: Registry, view: u32, visitor: Object) {
        let visitor = (env, env.method(visitor, c"visit", c"([Ljava/lang/String;[J)V")?);
        // SAFETY: the context is the one that the callback expects.
        env.update(|error| unsafe { schedm_visit(registry.pointer(), view, Some(visit), context(&visitor), error) })
    }

    fn nativeReadSample(env, registry: Registry, name: JavaString, wanted: Strings) -> f64 {
        let (name, texts) = (env.text(name, "the name")?, env.texts(wanted, "a label")?);
        let wanted = labels(&texts);
        // SAFETY: the pointer and the length are those of `wanted`.
        env.call(|out, error| unsafe {
            schedm_read_sample(registry.pointer(), name.str(), wanted.as_ptr(), wanted.len(), out, error)
        })
    }
}

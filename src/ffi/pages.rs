//! Pages for a host's own server.

use super::arguments::{Versioned, address, required};
use super::guard::call;
use super::registry::{hold, schedm_registry_t};
use super::status::{schedm_error_t, schedm_status_t};
use super::text::{schedm_label_t, schedm_str_t};
use crate::api::{Request, Result};
use std::ffi::{c_char, c_void};
use std::io;
use std::mem::MaybeUninit;

/// Takes the next bytes of a page, which are valid for the call. It returns 0 to go on.
pub type schedm_write_fn = Option<unsafe extern "C" fn(context: *mut c_void, data: *const c_char, len: usize) -> i32>;

/// Takes a reply's HTTP status and headers, which are valid for the call. It returns 0 to go on.
pub type schedm_head_fn = Option<
    unsafe extern "C" fn(context: *mut c_void, status: u32, headers: *const schedm_label_t, count: usize) -> i32,
>;

/// An HTTP request that the host's own server received.
#[repr(C)]
pub struct schedm_request_t<'a> {
    /// `sizeof(schedm_request_t)`.
    pub size: usize,
    /// `GET` if empty. `HEAD` is answered as `GET`, for the server to leave the body out.
    pub method: schedm_str_t<'a>,
    /// The path and any query, not decoded. `/metrics` if empty.
    pub target: schedm_str_t<'a>,
    /// The `Accept` header.
    pub accept: schedm_str_t<'a>,
    /// The `Accept-Encoding` header.
    pub accept_encoding: schedm_str_t<'a>,
    /// The `X-Prometheus-Scrape-Timeout-Seconds` header, which shortens the wait for pull gauges.
    pub scrape_timeout: schedm_str_t<'a>,
}

// SAFETY: `repr(C)`, the size comes first, and every field is a number or a pointer that may be NULL.
unsafe impl Versioned for schedm_request_t<'_> {
    const FIRST_SIZE: usize = 72;
}

impl<'a> schedm_request_t<'a> {
    fn request(&self) -> Result<Request<'a>> {
        let or = |text: &'a str, default| if text.is_empty() { default } else { text };
        Ok(Request::new(or(self.method.text("the method")?, "GET"), or(self.target.text("the target")?, "/metrics"))
            .accept(self.accept.text("the Accept header")?)
            .accept_encoding(self.accept_encoding.text("the Accept-Encoding header")?)
            .scrape_timeout(self.scrape_timeout.text("the scrape timeout")?))
    }
}

/// Passes bytes to a host's callback, which says whether to go on.
struct HostWriter<F> {
    write: F,
    /// Buffers flush when they are dropped, and a callback that has said stop must not hear of it.
    is_stopped: bool,
}

impl<F: FnMut(&[u8]) -> bool> io::Write for HostWriter<F> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.is_stopped = self.is_stopped || !(self.write)(bytes);
        if self.is_stopped { Err(io::Error::other("the write callback stopped the page")) } else { Ok(bytes.len()) }
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

/// # Safety
/// `write` may be called with `context` for as long as the writer lives.
pub(super) unsafe fn host_writer(write: schedm_write_fn, context: *mut c_void) -> Result<impl io::Write> {
    let write = required(write, "the write callback")?;
    // SAFETY: this function's condition.
    let write = move |bytes: &[u8]| unsafe { write(context, address(bytes).cast(), bytes.len()) } == 0;
    Ok(HostWriter { write, is_stopped: false })
}

/// Streams a page, such as `/metrics`, to `write`, on the calling thread and with no lock held.
///
/// Statuses: `SCHEDM_NOT_FOUND` for a page that the registry lacks; `SCHEDM_INVALID_ARGUMENT` for
/// any other answer than 200; `SCHEDM_LIMIT` for a page that does not fit in `max_page_bytes`; `SCHEDM_STOPPED`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn schedm_render(
    registry: *const schedm_registry_t,
    target: schedm_str_t,
    write: schedm_write_fn,
    context: *mut c_void,
    error: Option<&mut MaybeUninit<schedm_error_t>>,
) -> schedm_status_t {
    // SAFETY: the header's rule for handles.
    let registry = unsafe { hold(registry) };
    call(registry.as_ref(), error, |registry| {
        // SAFETY: the header's rule for callbacks.
        let out = unsafe { host_writer(write, context) }?;
        registry.0.render_to(target.text("the target")?, out)
    })
}

/// Answers a request as the exporter would, for the host's own server: it calls `head` once, and then
/// `write`, on the calling thread. A 404 is an answer, and so is the 503 of a closed registry or of
/// a page that does not fit in `max_page_bytes`. The host's server decides who may ask.
///
/// Statuses: `SCHEDM_STOPPED`; `SCHEDM_LIMIT` if a protobuf page ran out of memory after `head`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn schedm_respond(
    registry: *const schedm_registry_t,
    request: *const schedm_request_t,
    head: schedm_head_fn,
    write: schedm_write_fn,
    context: *mut c_void,
    error: Option<&mut MaybeUninit<schedm_error_t>>,
) -> schedm_status_t {
    // SAFETY: the header's rule for handles.
    let registry = unsafe { hold(registry) };
    call(registry.as_ref(), error, |registry| {
        let head = required(head, "the head callback")?;
        // SAFETY: the header's rule for callbacks.
        let out = unsafe { host_writer(write, context) }?;
        // SAFETY: the header's rule for structs.
        let request = unsafe { schedm_request_t::read(request) }?.request()?;
        let head = |status: u16, headers: &[(&str, &str)]| {
            let headers: Vec<_> = headers.iter().map(|(name, value)| schedm_label_t::new(name, value)).collect();
            // SAFETY: the header's rule for callbacks.
            match unsafe { head(context, status.into(), address(&headers), headers.len()) } {
                0 => Ok(()),
                _ => Err(io::Error::other("the head callback stopped the page")),
            }
        };
        registry.0.respond(request, head, out)
    })
}

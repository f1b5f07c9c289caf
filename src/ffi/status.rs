//! Statuses and their messages.

use crate::base::error::{Error, ErrorKind};
use std::ffi::c_char;

/// What a fallible call returns: `SCHEDM_OK`, or why it failed. The numbers never change.
pub type schedm_status_t = i32;

/// Success.
pub const SCHEDM_OK: schedm_status_t = 0;
/// A pointer that the call needs is NULL.
pub const SCHEDM_NULL_ARGUMENT: schedm_status_t = 1;
/// An argument is malformed: invalid UTF-8, an empty path segment, NaN, an illegal family.
pub const SCHEDM_INVALID_ARGUMENT: schedm_status_t = 2;
/// There is no such state, resource type, cause, dimension, family, task, page, sample or history.
pub const SCHEDM_NOT_FOUND: schedm_status_t = 3;
/// An ending was reported for a task or application that is not live. Often safe to pass over.
pub const SCHEDM_UNKNOWN_ID: schedm_status_t = 4;
/// The name or the series is taken by something else.
pub const SCHEDM_CONFLICT: schedm_status_t = 5;
/// The call would pass one of the `max_` options.
pub const SCHEDM_LIMIT: schedm_status_t = 6;
/// The call needs an answer from a queue that was removed or a registry that was closed.
pub const SCHEDM_GONE: schedm_status_t = 7;
/// The system refused an address or a thread, or the library was built without the exporter.
pub const SCHEDM_SYSTEM: schedm_status_t = 8;
/// A callback of the caller's asked to stop.
pub const SCHEDM_STOPPED: schedm_status_t = 9;
/// This process was forked from one that had used the library.
pub const SCHEDM_FORKED: schedm_status_t = 10;
/// A bug in the library was caught at the boundary. The host can go on; its metrics may be off.
pub const SCHEDM_INTERNAL: schedm_status_t = 11;
/// A report was taken and changed the state, but a detail of it was dropped or redirected. The message says which.
pub const SCHEDM_ADJUSTED: schedm_status_t = 12;
/// The page is not what a test expected.
pub const SCHEDM_DIFFERENT: schedm_status_t = 13;

/// Room for a message, owned by the caller. A call writes to it only when it does not return `SCHEDM_OK`.
#[repr(C)]
pub struct schedm_error_t {
    /// The cause, as UTF-8 that ends in a NUL.
    pub message: [c_char; 256],
}

impl Error {
    pub(crate) fn status(&self) -> schedm_status_t {
        use crate::api::ErrorKind::*;
        match self.kind() {
            InvalidArgument if self.kind == ErrorKind::NullArgument => SCHEDM_NULL_ARGUMENT,
            InvalidArgument => SCHEDM_INVALID_ARGUMENT,
            NotFound => SCHEDM_NOT_FOUND,
            UnknownId => SCHEDM_UNKNOWN_ID,
            Conflict => SCHEDM_CONFLICT,
            Limit => SCHEDM_LIMIT,
            Gone => SCHEDM_GONE,
            System => SCHEDM_SYSTEM,
            Stopped => SCHEDM_STOPPED,
            Forked => SCHEDM_FORKED,
            Internal => SCHEDM_INTERNAL,
        }
    }
}

impl schedm_error_t {
    /// Cuts a long message between characters.
    pub fn new(message: &str) -> schedm_error_t {
        let mut error = schedm_error_t { message: [0; 256] };
        let capacity = error.message.len() - 1;
        let fits = (0..=capacity.min(message.len())).rfind(|&end| message.is_char_boundary(end)).unwrap_or(0);
        error.message.iter_mut().zip(&message.as_bytes()[..fits]).for_each(|(to, &byte)| *to = byte as c_char);
        error
    }
}

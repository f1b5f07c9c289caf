//! What a caller can tell of an error.

use crate::base::error::{self, Error};
use std::fmt;

/// What went wrong, for a program to act on. The error's message names the cause.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum ErrorKind {
    /// An argument is malformed: an empty path segment, NaN, an illegal family.
    InvalidArgument,
    /// There is no such state, resource type, cause, dimension, family, task, page, sample or history.
    NotFound,
    /// An ending was reported for a task or application that is not live. Often safe to pass over.
    UnknownId,
    /// The name or the series is taken by something else.
    Conflict,
    /// The call would pass one of the `max_` options.
    Limit,
    /// The call needs an answer from a queue that was removed, or from a registry that was closed.
    Gone,
    /// The system refused an address, a thread or memory.
    System,
    /// The caller's writer or callback stopped the call.
    Stopped,
    /// This process was forked from one that had used the library.
    Forked,
    /// A panic was caught. The host can go on; its metrics may be off.
    Internal,
}

impl Error {
    /// What went wrong.
    pub fn kind(&self) -> ErrorKind {
        use error::ErrorKind::*;
        match self.kind {
            NullArgument | InvalidUtf8 | InvalidPath | InvalidNumber | InvalidArgument | InvalidFamily => {
                ErrorKind::InvalidArgument
            }
            UnknownState | UnknownResource | UnknownFamily | UnknownCause | UnknownDimension | Absent => {
                ErrorKind::NotFound
            }
            UnknownTask | UnknownApp => ErrorKind::UnknownId,
            Conflict => ErrorKind::Conflict,
            Limit(_) => ErrorKind::Limit,
            Gone | RemovedQueue => ErrorKind::Gone,
            System => ErrorKind::System,
            Stopped => ErrorKind::Stopped,
            Forked => ErrorKind::Forked,
            Panic => ErrorKind::Internal,
        }
    }
}

impl fmt::Display for Error {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str(&self.message)
    }
}

impl std::error::Error for Error {}

//! Why a call failed.

use crate::base::limit::Limit;

/// What a fallible call gives.
pub type Result<T> = std::result::Result<T, Error>;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ErrorKind {
    NullArgument,
    InvalidUtf8,
    InvalidPath,
    InvalidNumber,
    InvalidArgument,
    InvalidFamily,
    Conflict,
    UnknownState,
    UnknownResource,
    UnknownFamily,
    UnknownTask,
    UnknownApp,
    UnknownCause,
    UnknownDimension,
    /// A report came through the handle of a removed queue, and was redirected.
    RemovedQueue,
    Limit(Limit),
    /// What was asked for is not there, which is no fault of the caller.
    Absent,
    /// The handle's queue or registry is gone.
    Gone,
    System,
    Stopped,
    Forked,
    Panic,
}

const BAD_INPUT: [(ErrorKind, &str); 15] = [
    (ErrorKind::UnknownTask, "unknown_task"),
    (ErrorKind::UnknownApp, "unknown_app"),
    (ErrorKind::UnknownState, "unknown_state"),
    (ErrorKind::UnknownResource, "unknown_resource"),
    (ErrorKind::UnknownFamily, "unknown_family"),
    (ErrorKind::UnknownCause, "unknown_cause"),
    (ErrorKind::UnknownDimension, "unknown_dimension"),
    (ErrorKind::RemovedQueue, "removed_queue"),
    (ErrorKind::NullArgument, "null_argument"),
    (ErrorKind::InvalidUtf8, "invalid_utf8"),
    (ErrorKind::InvalidPath, "invalid_path"),
    (ErrorKind::InvalidNumber, "invalid_number"),
    (ErrorKind::InvalidArgument, "invalid_argument"),
    (ErrorKind::InvalidFamily, "invalid_family"),
    (ErrorKind::Conflict, "conflict"),
];

impl ErrorKind {
    pub const REFUSALS: usize = BAD_INPUT.len() + Limit::ALL.len();

    /// The index of this cause in `refusal_reasons`, if it counts as a refusal.
    pub fn refusal(self) -> Option<usize> {
        match self {
            ErrorKind::Limit(limit) => Some(BAD_INPUT.len() + limit as usize),
            _ => BAD_INPUT.iter().position(|(cause, _)| *cause == self),
        }
    }

    pub fn refusal_reasons() -> impl Iterator<Item = String> {
        let bad_input = BAD_INPUT.iter().map(|(_, name)| (*name).to_owned());
        bad_input.chain(Limit::ALL.iter().map(|limit| format!("max_{}", limit.name())))
    }

    #[cold]
    pub fn because(self, message: impl Into<String>) -> Error {
        Error { kind: self, message: message.into(), is_counted: false }
    }
}

/// Why a call failed. A refused call changes nothing but the registry's count of refusals.
#[derive(Clone, Debug)]
pub struct Error {
    pub(crate) kind: ErrorKind,
    pub(crate) message: String,
    /// Whether `refused_total` has it already.
    pub(crate) is_counted: bool,
}

/// Quotes a user's text for a message, short enough that the cause still fits beside it.
pub fn quoted(text: impl AsRef<[u8]>) -> String {
    const SHOWN: usize = 64;
    let text = text.as_ref();
    let shown = String::from_utf8_lossy(&text[..text.len().min(SHOWN)]);
    format!("{shown:?}{}", if text.len() > SHOWN { "..." } else { "" })
}

/// Returns an error of the named cause unless the condition holds.
macro_rules! ensure {
    ($condition:expr, $cause:ident, $($message:tt)+) => {
        let holds: bool = $condition;
        if !holds {
            return Err($crate::base::error::ErrorKind::$cause.because(format!($($message)+)));
        }
    };
}
pub(crate) use ensure;

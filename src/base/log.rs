//! The host's log callback, which is the only place where the library says anything.

use parking_lot::Mutex;
use std::sync::Arc;

/// How grave a log line is.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Level {
    /// The host's reports look wrong.
    Warning,
    /// The library could not do its work.
    Error,
}

pub type Callback = Arc<dyn Fn(Level, &str) + Send + Sync>;

pub struct Log(Mutex<Option<Callback>>);

impl Log {
    pub fn new(callback: Option<Callback>) -> Log {
        Log(Mutex::new(callback))
    }

    /// The callback may call the library, so the caller must hold no lock.
    pub fn write(&self, level: Level, message: &str) {
        let callback = self.0.lock().clone();
        if let Some(callback) = callback {
            callback(level, message);
        }
    }

    pub fn close(&self) {
        let callback = self.0.lock().take();
        drop(callback);
    }
}

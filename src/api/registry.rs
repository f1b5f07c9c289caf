//! The registry's life.

use super::guard::{self, guarded};
use super::{Core, Options, Result};
use crate::base::{clock, os};
use crate::model::ResetOptions;
use std::sync::Arc;
use std::time::Duration;

/// Owns a scheduler's metrics. Any number of registries can coexist.
///
/// Dropping it closes it, so share it by reference or in an [`Arc`]. Its other handles then become orphans:
/// a write through one succeeds and shows nowhere, and a read gives [`ErrorKind::Gone`](super::ErrorKind::Gone).
pub struct Registry {
    pub(crate) core: Arc<Core>,
    closes_on_drop: bool,
}

/// What a reset does beside clearing the ledger, the resource sets and the counts.
#[derive(Clone, Copy, Debug, Default)]
pub struct Reset {
    /// Zero the counters and histograms too.
    pub counters: bool,
    /// Keep the settings, such as `guaranteed` and `max`.
    pub keep_settings: bool,
}

impl Reset {
    pub(super) fn options(self) -> ResetOptions {
        ResetOptions { counters: self.counters, keep_settings: self.keep_settings }
    }
}

impl Registry {
    /// A registry with the default options.
    pub fn new() -> Result<Registry> {
        Registry::with_options(Options::new())
    }

    /// A registry with these options.
    pub fn with_options(mut options: Options) -> Result<Registry> {
        guarded(|| {
            os::watch_for_forks();
            let log = options.log.take();
            Ok(Registry { core: crate::view::setup::new_registry(options.settle()?, log)?, closes_on_drop: true })
        })
    }

    /// Another handle, which leaves the registry open when it is dropped.
    #[cfg(feature = "capi")]
    pub(crate) fn lend(&self) -> Registry {
        Registry { core: self.core.clone(), closes_on_drop: false }
    }

    #[inline(always)]
    pub(super) fn call<T>(&self, body: impl FnOnce(&Arc<Core>) -> Result<T>) -> Result<T> {
        guard::call(&self.core, || body(&self.core))
    }

    #[inline(always)]
    pub(super) fn update(&self, body: impl FnOnce(&Arc<Core>) -> Result<()>) -> Result<()> {
        guard::update(&self.core, || body(&self.core))
    }

    /// Stops the registry's thread, drops its callbacks and frees its values, while others may still hold it.
    /// It may be repeated, and never waits for a callback.
    pub fn close(&self) {
        guard::stop(|| self.core.close());
    }

    /// Clears the ledger, the resource sets, and the counts of tasks, applications, nodes and frameworks.
    /// Queues and handles stay live.
    pub fn reset(&self, reset: Reset) -> Result<()> {
        self.update(|core| core.reset(reset.options()))
    }

    /// Advances a manual clock to so long after 1970, and runs the ticks that fell due.
    pub fn set_time(&self, time: Duration) -> Result<()> {
        self.update(|core| core.set_time(clock::nanos(time)))
    }

    /// Says whether this scheduler leads. While it stands by, the verdicts' times, resource-seconds and waiting
    /// seconds stand still.
    pub fn set_leader(&self, leads: bool) -> Result<()> {
        self.update(|core| core.set_leader(leads))
    }

    /// For a host that reports on another process, and has lost sight of it. Until an empty reason ends it, times
    /// stand still, the native page has none of the model's gauges, and the status page gives the reason.
    pub fn set_stale(&self, reason: &str) -> Result<()> {
        self.update(|core| core.change(|model, now| model.set_stale(reason, now)))
    }
}

impl Drop for Registry {
    fn drop(&mut self) {
        if self.closes_on_drop {
            self.close();
        }
        // A forked child leaks this count, so that nothing waits for the threads that it lacks.
        guard::free(self.core.clone());
    }
}

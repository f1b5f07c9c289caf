//! The owner of everything, and of the locks.
//!
//! Locks are taken in the order `passes`, `bulk`, `reader`, `timetable`, `store`, `model`. No host callback runs under one.

mod batch;
mod capture;
pub mod history;
mod judging;
mod ledger;
mod loose;
mod opening;
mod queues;
mod reads;
mod removal;
mod series;
mod slices;
mod store;
#[cfg(test)]
mod tests;
mod ticker;
mod timetable;

pub use batch::Batch;
pub use capture::{FamilyCapture, RegistryCapture};
pub use judging::JudgedTask;
pub use reads::{QueueReading, Scope};
pub use series::{Series, Span};
pub use store::Entry;

use crate::base::budget::Budget;
use crate::base::clock::{Clock, Time};
use crate::base::error::{Error, ErrorKind, Result};
use crate::base::health::Health;
use crate::base::limit::Limit;
use crate::base::log::{self, Log};
use crate::base::options::Options;
use crate::instruments::PullPool;
use crate::model::{Model, Progress, Slice};
use crate::status::sampler::Sampler;
use parking_lot::{MappedMutexGuard, MappedRwLockReadGuard, MappedRwLockWriteGuard};
use parking_lot::{Mutex, MutexGuard, RwLock, RwLockReadGuard, RwLockWriteGuard};
use std::sync::atomic::{AtomicBool, AtomicI64, Ordering::Relaxed};
use std::sync::{Arc, Weak};
use std::time::Duration;
use store::{Store, Usage};

pub struct Registry {
    pub options: Arc<Options>,
    pub health: Arc<Health>,
    pub budget: Arc<Budget>,
    pub log: Log,
    pub clock: Clock,
    /// Nanoseconds since 1970.
    pub start_time: i64,
    /// The same moment on `clock`.
    pub started: Time,
    /// When all counters were last at 0, in nanoseconds since 1970.
    counters_start_time: AtomicI64,
    /// Held through work that takes the other locks a slice at a time, and through a capture, so that a page
    /// sees such work whole. Reports and recordings never take it.
    bulk: Mutex<()>,
    passes: Mutex<judging::Passes>,
    /// The ticker is started for passes by the first waiting work, whose call has only a reference.
    this: Weak<Registry>,
    awaits_work: AtomicBool,
    /// Held while a subtree is read, so that however many read, a report has only one of them to wait for.
    reader: Mutex<()>,
    // Closing empties these three, so a handle that outlives the registry keeps little.
    timetable: Mutex<Option<timetable::Timetable>>,
    store: RwLock<Option<Store>>,
    model: Mutex<Option<Model>>,
    /// When a report last found the model locked.
    last_collision: AtomicI64,
    is_closed: AtomicBool,
    pull_pool: Arc<PullPool>,
    usage: Arc<Usage>,
    pub sampler: Sampler,
}

/// The proof that `Registry::bulk` is held.
type Bulk<'a> = MutexGuard<'a, ()>;

fn closed() -> Error {
    ErrorKind::Gone.because("the registry is closed")
}

impl Registry {
    pub fn new(options: Options, log: Option<log::Callback>) -> Result<Arc<Registry>> {
        options.check()?;
        let options = Arc::new(options);
        let clock = options.manual_clock.map_or(Clock::Real, |start| Clock::Manual(start.into()));
        let now = clock.now();
        let start_time = clock.wall(now);
        let usage = Arc::<Usage>::default();
        let store = Store::new(options.clone(), usage.clone())?;
        let registry = Arc::new_cyclic(|this| Registry {
            health: Arc::default(),
            budget: Budget::new(options.limits.get(Limit::PageBytes)),
            log: Log::new(log),
            start_time,
            started: now,
            counters_start_time: start_time.into(),
            bulk: Mutex::new(()),
            passes: Mutex::default(),
            this: this.clone(),
            awaits_work: options.manual_clock.is_none().into(),
            reader: Mutex::new(()),
            clock,
            timetable: Mutex::new(Some(timetable::Timetable::default())),
            store: RwLock::new(Some(store)),
            model: Mutex::new(Some(Model::new(options.clone(), now))),
            last_collision: 0.into(),
            is_closed: false.into(),
            pull_pool: Arc::default(),
            usage,
            sampler: Sampler::default(),
            options,
        });
        registry.start_timetable(now).inspect_err(|_| registry.close())?;
        Ok(registry)
    }

    /// Stops the ticker, releases the callbacks and frees the values. Closing twice is harmless.
    pub fn close(&self) {
        self.is_closed.store(true, Relaxed);
        let timetable = self.timetable.lock().take();
        let store = self.store.write().take();
        let model = self.model.lock().take();
        // The series go first, which cuts short a tick that the ticker would be joined after.
        drop((store, timetable, model));
        self.sampler.clear();
        self.log.close();
    }

    /// It takes no lock.
    pub fn is_closed(&self) -> bool {
        self.is_closed.load(Relaxed)
    }

    pub fn model(&self) -> Result<MappedMutexGuard<'_, Model>> {
        MutexGuard::try_map(self.model.lock(), Option::as_mut).map_err(|_| closed())
    }

    /// Nothing if the model stays locked for so long, or is closed.
    fn model_within(&self, patience: Duration) -> Option<MappedMutexGuard<'_, Model>> {
        MutexGuard::try_map(self.model.try_lock_for(patience)?, Option::as_mut).ok()
    }

    /// One model call. The time is read under the lock, so calls take effect in the order of their times.
    #[inline(always)]
    pub fn change<T>(&self, change: impl FnOnce(&mut Model, Time) -> Result<T>) -> Result<T> {
        let mut model = self.model()?;
        let changed = change(&mut model, self.clock.now());
        self.let_go(model);
        changed
    }

    /// Unlocks the model after a call that may have brought the first waiting work.
    #[inline(always)]
    fn let_go(&self, model: MappedMutexGuard<'_, Model>) {
        if self.awaits_work.load(Relaxed) && model.has_waiting_work() {
            self.awaits_work.store(false, Relaxed);
            drop(model);
            self.start_passes();
        }
    }

    /// Work on the model that grows with the data. Whoever waits for the lock gets it between two slices.
    #[inline(never)]
    fn in_slices<'a>(
        &'a self,
        mut model: MappedMutexGuard<'a, Model>,
        mut work: impl FnMut(&mut Model, &mut Slice, Time) -> Progress,
    ) -> Result<()> {
        while work(&mut model, &mut Slice::default(), self.clock.now()).is_err() {
            MappedMutexGuard::unlock_fair(model);
            // glibc merges freed small blocks at the next large allocation, which might come under the lock
            // and find a million of them.
            drop(std::hint::black_box(Vec::<u8>::with_capacity(4096)));
            model = self.model()?;
        }
        Ok(())
    }

    /// Frees the model's tables that have become empty, outside its lock.
    fn free_spare_room(&self) {
        let spare_room = self.model().map(|mut model| model.take_spare_room());
        drop(spare_room);
    }

    pub fn store(&self) -> Result<MappedRwLockReadGuard<'_, Store>> {
        RwLockReadGuard::try_map(self.store.read(), Option::as_ref).map_err(|_| closed())
    }

    pub fn store_mut(&self) -> Result<MappedRwLockWriteGuard<'_, Store>> {
        RwLockWriteGuard::try_map(self.store.write(), Option::as_mut).map_err(|_| closed())
    }

    /// Nanoseconds since 1970.
    fn wall_time(&self) -> i64 {
        self.clock.wall(self.clock.now())
    }
}

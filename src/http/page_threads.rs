//! Threads that build pages for callers who overlap. They last only as long as there are callers.
//!
//! glibc gives each thread an arena, and keeps there what the thread has freed. If every thread of a host's server
//! built its own page, the process would keep a snapshot for each. These threads are used again, the latest first.

use crate::base::os;
use parking_lot::Mutex;
use std::panic::{AssertUnwindSafe, catch_unwind, resume_unwind};
use std::sync::mpsc::{Sender, channel};
use std::thread::JoinHandle;

struct PageThread {
    jobs: Sender<Box<dyn FnOnce() + Send>>,
    handle: JoinHandle<()>,
}

impl PageThread {
    fn start() -> Option<PageThread> {
        let (jobs, inbox) = channel::<Box<dyn FnOnce() + Send>>();
        let handle = os::spawn("schedm-page", || inbox.into_iter().for_each(|job| job())).ok()?;
        Some(PageThread { jobs, handle })
    }
}

struct Pool {
    idle: Vec<PageThread>,
    leases: usize,
}

/// One for all registries, as the arenas are.
static POOL: Mutex<Pool> = Mutex::new(Pool { idle: Vec::new(), leases: 0 });

/// Keeps the threads. Dropping the last lease ends them.
pub struct Lease(());

impl Lease {
    pub fn new() -> Lease {
        POOL.lock().leases += 1;
        Lease(())
    }

    /// Waits for `work`, which runs on this thread only if no other can start.
    pub fn run<T: Send + 'static>(&self, work: impl FnOnce() -> T + Send + 'static) -> T {
        let idle = POOL.lock().idle.pop();
        let Some(thread) = idle.or_else(PageThread::start) else {
            return work();
        };
        let (sender, receiver) = channel();
        let _ = thread.jobs.send(Box::new(move || drop(sender.send(catch_unwind(AssertUnwindSafe(work))))));
        let outcome = receiver.recv().expect("a page thread answers every job");
        POOL.lock().idle.push(thread);
        outcome.unwrap_or_else(|panic| resume_unwind(panic))
    }
}

impl Drop for Lease {
    fn drop(&mut self) {
        let mut pool = POOL.lock();
        pool.leases -= 1;
        let unneeded = if pool.leases == 0 { std::mem::take(&mut pool.idle) } else { Vec::new() };
        drop(pool);
        for PageThread { jobs, handle } in unneeded {
            drop(jobs);
            os::join(handle);
        }
    }
}

//! Every call to the operating system that the standard library lacks.

use std::io;
use std::mem::MaybeUninit;
use std::os::unix::thread::JoinHandleExt;
use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::{Acquire, Relaxed, Release};
use std::thread::{self, JoinHandle};

pub fn monotonic_nanos() -> i64 {
    let mut time = libc::timespec { tv_sec: 0, tv_nsec: 0 };
    // SAFETY: `time` is valid for the write, and Linux always has this clock.
    unsafe { libc::clock_gettime(libc::CLOCK_MONOTONIC, &mut time) };
    time.tv_sec * 1_000_000_000 + time.tv_nsec
}

/// Starts a thread that never receives the host's signals.
pub fn spawn(name: &str, work: impl FnOnce() + Send + 'static) -> io::Result<JoinHandle<()>> {
    // A fault is delivered whatever the mask, and a blocked one kills. A JVM or a Go runtime that
    // runs a callback on this thread uses faults for its null checks.
    const FAULTS: [libc::c_int; 5] = [libc::SIGSEGV, libc::SIGBUS, libc::SIGFPE, libc::SIGILL, libc::SIGTRAP];
    // Given outright, or the standard library reads the environment, which the host may be changing.
    const STACK_BYTES: usize = 2 << 20;
    let (mut blocked, mut before) = (MaybeUninit::uninit(), MaybeUninit::uninit());
    // SAFETY: `sigfillset` initialises `blocked` before it is read, and `before` is only written.
    unsafe {
        libc::sigfillset(blocked.as_mut_ptr());
        for fault in FAULTS {
            libc::sigdelset(blocked.as_mut_ptr(), fault);
        }
        libc::pthread_sigmask(libc::SIG_BLOCK, blocked.as_ptr(), before.as_mut_ptr());
    }
    // The thread inherits the mask, so there is no moment at which a signal can reach it.
    let started = thread::Builder::new().name(name.to_owned()).stack_size(STACK_BYTES).spawn(work);
    // SAFETY: the call above, which cannot fail with these arguments, initialised `before`.
    unsafe { libc::pthread_sigmask(libc::SIG_SETMASK, before.as_ptr(), std::ptr::null_mut()) };
    started
}

/// Waits for a thread, unless it is this one. `thread::current` would panic in a host's thread-exit destructor.
pub fn join(thread: JoinHandle<()>) {
    // SAFETY: `pthread_self` has no preconditions.
    if thread.as_pthread_t() as usize != unsafe { libc::pthread_self() } as usize {
        // There is nobody left to report its panic to.
        let _ = thread.join();
    }
}

static FORKED: AtomicBool = AtomicBool::new(false);

/// Makes `is_forked_child` true in any child forked from now on.
pub fn watch_for_forks() {
    extern "C" fn in_child() {
        FORKED.store(true, Relaxed);
    }
    // Not a `Once`, which a fork halfway through would leave running for ever. A second handler does no harm.
    static WATCHING: AtomicBool = AtomicBool::new(false);
    if !WATCHING.load(Acquire) {
        // SAFETY: the handler only stores to an atomic, and stays mapped for as long as it is registered.
        WATCHING.store(unsafe { libc::pthread_atfork(None, None, Some(in_child)) } == 0, Release);
    }
}

pub fn is_forked_child() -> bool {
    FORKED.load(Relaxed)
}

/// A number that no other running thread has. It avoids thread-local storage, whose first use
/// allocates in a library that was loaded with `dlopen`.
#[inline(always)]
pub fn thread_identity() -> u64 {
    #[cfg(target_arch = "x86_64")]
    {
        let pointer: u64;
        // SAFETY: the x86-64 ABI keeps the thread pointer, readable, at `fs:0`.
        unsafe {
            std::arch::asm!("mov {}, fs:0", out(reg) pointer, options(nostack, pure, readonly, preserves_flags));
        }
        pointer
    }
    #[cfg(not(target_arch = "x86_64"))]
    {
        // SAFETY: `pthread_self` has no preconditions.
        unsafe { libc::pthread_self() as u64 }
    }
}

/// Those of the process's limits on its address space and on its data that are set.
pub fn memory_rlimits() -> impl Iterator<Item = u64> {
    [libc::RLIMIT_AS, libc::RLIMIT_DATA].into_iter().filter_map(|resource| {
        let mut limit = libc::rlimit { rlim_cur: libc::RLIM_INFINITY, rlim_max: libc::RLIM_INFINITY };
        // SAFETY: `limit` is valid for the write, and is left alone if the call fails.
        unsafe { libc::getrlimit(resource, &mut limit) };
        (limit.rlim_cur != libc::RLIM_INFINITY).then_some(limit.rlim_cur)
    })
}

/// Asks the processor to bring a value into its cache, and does not wait for it.
#[inline(always)]
pub fn prefetch<T>(value: &T) {
    // SAFETY: the instruction is a hint, which changes no register and no memory.
    #[cfg(target_arch = "x86_64")]
    unsafe {
        std::arch::asm!("prefetcht0 [{}]", in(reg) value, options(nostack, readonly, preserves_flags));
    }
    // SAFETY: as above.
    #[cfg(target_arch = "aarch64")]
    unsafe {
        std::arch::asm!("prfm pldl1keep, [{}]", in(reg) value, options(nostack, readonly, preserves_flags));
    }
}

/// Empty if the system has none.
pub fn hostname() -> String {
    let mut name = [0u8; 256];
    // SAFETY: the call writes at most the length given, which leaves the last NUL in place.
    unsafe { libc::gethostname(name.as_mut_ptr().cast(), name.len() - 1) };
    std::ffi::CStr::from_bytes_until_nul(&name).unwrap_or_default().to_string_lossy().into_owned()
}

//! What the included files expect around them.

use real_std::time::Instant;

pub mod sync {
    pub use real_std::sync::Arc;

    pub mod atomic {
        pub use loom::sync::atomic::AtomicU64;
        // Bytes only deal out the stripes, from a static, which loom's atomics cannot be.
        pub use real_std::sync::atomic::{AtomicU8, Ordering};
    }
}

pub mod os {
    /// All threads share a stripe, which is the harder case.
    pub fn thread_identity() -> u64 {
        1
    }
}

pub mod number {
    pub const BILLION: u64 = 1_000_000_000;

    #[allow(dead_code)]
    pub enum Number {
        Count(u64),
        Float(f64),
    }
}

pub mod buckets {
    #[allow(dead_code)]
    #[derive(Debug, PartialEq)]
    pub enum Scale {
        Whole,
        Nanoseconds,
        Fractional,
    }

    #[derive(Debug)]
    pub struct Buckets {
        pub bounds: Vec<u64>,
        pub labels: [(); 0],
        pub scale: Scale,
    }

    impl Buckets {
        pub fn recording(&self, bound: u64) -> f64 {
            bound as f64
        }
    }
}

pub mod words {
    use loom::sync::atomic::AtomicU64;

    pub struct Words(Vec<AtomicU64>);

    impl Words {
        pub fn new(len: usize) -> Words {
            Words((0..len).map(|_| AtomicU64::new(0)).collect())
        }

        pub fn give_back(&self) {}
    }

    impl real_std::ops::Deref for Words {
        type Target = [AtomicU64];
        fn deref(&self) -> &[AtomicU64] {
            &self.0
        }
    }
}

#[derive(Default)]
pub struct Mutex<T>(loom::sync::Mutex<T>);

/// Empty only while a condition variable has it.
pub struct Guard<'a, T>(Option<loom::sync::MutexGuard<'a, T>>);

impl<T> Mutex<T> {
    pub fn new(value: T) -> Self {
        Mutex(loom::sync::Mutex::new(value))
    }

    pub fn lock(&self) -> Guard<'_, T> {
        Guard(Some(self.0.lock().unwrap()))
    }
}

impl<T> real_std::ops::Deref for Guard<'_, T> {
    type Target = T;
    fn deref(&self) -> &T {
        self.0.as_ref().unwrap()
    }
}

impl<T> real_std::ops::DerefMut for Guard<'_, T> {
    fn deref_mut(&mut self) -> &mut T {
        self.0.as_mut().unwrap()
    }
}

#[derive(Default)]
pub struct Condvar(loom::sync::Condvar);

impl Condvar {
    pub fn new() -> Self {
        Self::default()
    }

    pub fn notify_all(&self) {
        self.0.notify_all();
    }

    /// A deadline has either passed or never comes, so a lost wake-up shows as a deadlock.
    pub fn wait_while_until<T>(&self, guard: &mut Guard<T>, mut waits: impl FnMut(&mut T) -> bool, deadline: Instant) {
        while deadline > Instant::now() && waits(guard) {
            guard.0 = guard.0.take().map(|held| self.0.wait(held).unwrap());
        }
    }
}

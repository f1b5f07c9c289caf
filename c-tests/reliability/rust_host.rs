//! A Rust host's panic hook hears of its own panics, and of none of the library's.

use std::ffi::c_void;
use std::ptr::{null, null_mut};
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

const SCHEDM_INTERNAL: i32 = 11;

unsafe extern "C" {
    safe fn break_clock(broken: bool);
    fn schedm_registry_new(options: *const c_void, registry: &mut *mut c_void, error: *mut c_void) -> i32;
}

fn new_registry() -> i32 {
    // SAFETY: NULL options are the defaults, and the error buffer is optional.
    unsafe { schedm_registry_new(null(), &mut null_mut(), null_mut()) }
}

fn main() {
    static HEARD: AtomicUsize = AtomicUsize::new(0);
    std::panic::set_hook(Box::new(|_| {
        HEARD.fetch_add(1, Relaxed);
    }));
    let made = new_registry();
    break_clock(true);
    let forced = new_registry();
    let after_theirs = HEARD.load(Relaxed);
    let caught = std::panic::catch_unwind(|| panic!("the host's own")).is_err();
    drop(std::panic::take_hook());
    assert_eq!((made, forced, after_theirs, caught, HEARD.load(Relaxed)), (0, SCHEDM_INTERNAL, 0, true, 1));
    println!("ok   the host's panic hook is unaffected");
}

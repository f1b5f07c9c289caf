// What ThreadSanitizer must be told about Rust's standard library, which comes compiled without it.
#include <stdint.h>

// NOLINTBEGIN(bugprone-reserved-identifier): the linker's and the sanitizer's names
uint64_t __real___tsan_atomic64_fetch_sub(volatile uint64_t *count, uint64_t amount, int order);

// It does not understand the fence with which an `Arc` frees its value, so the decrement before gets that ordering.
uint64_t __wrap___tsan_atomic64_fetch_sub(volatile uint64_t *count, uint64_t amount, int order) {
    return __real___tsan_atomic64_fetch_sub(count, amount, order == __ATOMIC_RELEASE ? __ATOMIC_ACQ_REL : order);
}

// It cannot see a standard mutex that was taken after a wait, which guards a channel's sleepers, nor a thread's last
// use of its own name.
const char *__tsan_default_suppressions(void) {
    return "race:std::sync::mpmc::waker\nrace:std::sys::thread::unix::set_name";
}
// NOLINTEND(bugprone-reserved-identifier)

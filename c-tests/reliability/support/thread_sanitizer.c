// What ThreadSanitizer must be told about Rust's standard library, which comes compiled without it.
#include <stdint.h>

// NOLINTBEGIN(bugprone-reserved-identifier): the linker's and the sanitizer's names
uint64_t __real___tsan_atomic64_fetch_sub(volatile uint64_t *count, uint64_t amount, int order);
uint64_t __real___tsan_atomic64_compare_exchange_val(volatile uint64_t *count, uint64_t expected, uint64_t desired,
                                                     int order, int failure_order);

// It does not understand the fence with which an `Arc` frees its value, so the decrement before gets that ordering.
uint64_t __wrap___tsan_atomic64_fetch_sub(volatile uint64_t *count, uint64_t amount, int order) {
    return __real___tsan_atomic64_fetch_sub(count, amount, order == __ATOMIC_RELEASE ? __ATOMIC_ACQ_REL : order);
}

// Likewise for the exchange of 1 for 0 with which `Arc::try_unwrap` takes its value.
uint64_t __wrap___tsan_atomic64_compare_exchange_val(volatile uint64_t *count, uint64_t expected, uint64_t desired,
                                                     int order, int failure_order) {
    const int unwraps = expected == 1 && desired == 0 && order == __ATOMIC_RELAXED;
    return __real___tsan_atomic64_compare_exchange_val(count, expected, desired, unwraps ? __ATOMIC_ACQUIRE : order,
                                                       failure_order);
}

// It cannot see a standard mutex that was taken after a wait, which guards a channel's sleepers, nor a thread's last
// use of its own name.
const char *__tsan_default_suppressions(void) {
    return "race:std::sync::mpmc::waker\nrace:std::sys::thread::unix::set_name";
}
// NOLINTEND(bugprone-reserved-identifier)

// Forces a panic in the library as it is released, with no hook in it: Rust's standard library panics if it
// cannot read the time of day, and a program's own `clock_gettime` comes before the C library's.
#define _GNU_SOURCE
#include <errno.h>
#include <stdatomic.h>
#include <stdbool.h>
#include <sys/syscall.h>
#include <time.h>
#include <unistd.h>

static atomic_bool is_broken;

void break_clock(bool broken) {
    is_broken = broken;
}

int clock_gettime(clockid_t clock, struct timespec *time) {
    if (is_broken && clock == CLOCK_REALTIME) {
        errno = EINVAL;
        return -1;
    }
    return (int)syscall(SYS_clock_gettime, clock, time);
}

// Runs each case in a process of its own. A case passes if that process exits with 0, in time, having printed nothing.
//
// Arguments pick cases by name. SOAK=1 asks for the long forms, and SEED=n for other random choices.
// SLOW=1 gives the quick forms as much time as the long ones.
#ifndef RELIABILITY_HARNESS_H
#define RELIABILITY_HARNESS_H

#include <pthread.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <sys/types.h>

#define COUNT(array) (sizeof(array) / sizeof(__typeof__(*(array))))

#define CASE(name, soak_only)                                                                                          \
    static void name(void);                                                                                            \
    __attribute__((constructor)) static void add_##name(void) {                                                        \
        add_case(#name, name, soak_only);                                                                              \
    }                                                                                                                  \
    static void name(void)
#define TEST(name) CASE(name, false)
#define SOAK(name) CASE(name, true)

#define FAIL(...) fail_at(__FILE__, __LINE__, __VA_ARGS__)
#define CHECK(condition) ((condition) ? (void)0 : FAIL("%s", #condition))
#define EQUAL(found, wanted) check_equal(__FILE__, __LINE__, #found, (double)(found), (double)(wanted))
// Waits for what another thread will bring about.
#define EVENTUALLY(condition)                                                                                          \
    for (int waited = 0; !(condition); waited++, pause_ms(1)) {                                                        \
        CHECK(waited < 30000 && #condition);                                                                           \
    }

void add_case(const char *name, void (*run)(void), bool soak_only);
__attribute__((noreturn, format(printf, 3, 4))) void fail_at(const char *file, int line, const char *format, ...);
void check_equal(const char *file, int line, const char *what, double found, double wanted);

int scale(int quick, int soak);
// From 0 to one less than `bound`. For one thread only.
size_t random_below(size_t bound);
void pause_ms(int milliseconds);
pthread_t start_thread(void *(*run)(void *), void *argument);
void join_thread(pthread_t thread);
// The exit status of a child, or 128 plus the signal that ended it.
int wait_for(pid_t child);

#endif

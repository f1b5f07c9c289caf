// Runs every test, or those whose name holds the argument, and stops at the first failure.

#include "harness.h"

#include <math.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

enum { MOST_TESTS = 256, SECONDS_UNTIL_HUNG = 300 };

static struct {
    const char *name;
    void (*run)(void);
} tests[MOST_TESTS];
static size_t test_count;
static const char *current_test;

void add_test(const char *name, void (*test)(void)) {
    CHECK(test_count < MOST_TESTS);
    tests[test_count].name = name;
    tests[test_count++].run = test;
}

void fail(place_t place, const char *format, ...) {
    fprintf(stderr, "%s:%d: in %s:\n  %s\n  ", place.file, place.line, current_test, place.text);
    va_list arguments;
    va_start(arguments, format);
    vfprintf(stderr, format, arguments);
    va_end(arguments);
    fputc('\n', stderr);
    _exit(EXIT_FAILURE);
}

void check_near(double actual, double expected, double share, place_t place) {
    if (!(fabs(actual - expected) <= fabs(expected) * share)) {
        fail(place, "is %.17g, not %.17g", actual, expected);
    }
}

void check_status(schedm_status_t status, schedm_status_t expected, place_t place) {
    if (status != expected) {
        fail(place, "gave status %d, not %d: %s", status, expected, status ? error.message : "success");
    }
}

int main(int argc, char **argv) {
    size_t passed = 0;
    for (size_t index = 0; index < test_count; index++) {
        current_test = tests[index].name;
        if (argc < 2 || strstr(current_test, argv[1])) {
            alarm(SECONDS_UNTIL_HUNG);
            restart(OPTIONS(.flags = 0));
            tests[index].run();
            clear_fixture();
            passed++;
        }
    }
    printf("%s: %zu tests passed\n", argv[0], passed);
    return passed ? EXIT_SUCCESS : EXIT_FAILURE;
}

#define _GNU_SOURCE
#include "harness.h"

#include <signal.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

static struct {
    const char *name;
    void (*run)(void);
    bool soak_only;
} cases[64];
static size_t case_count;
static unsigned seed = 1;

void add_case(const char *name, void (*run)(void), bool soak_only) {
    CHECK(case_count < COUNT(cases));
    cases[case_count].name = name;
    cases[case_count].run = run;
    cases[case_count++].soak_only = soak_only;
}

void fail_at(const char *file, int line, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    fprintf(stderr, "%s:%d: ", file, line);
    vfprintf(stderr, format, arguments); // NOLINT(clang-analyzer-valist.Uninitialized): it misses the va_start
    fprintf(stderr, " (SEED=%u)\n", seed);
    va_end(arguments);
    _exit(1);
}

void check_equal(const char *file, int line, const char *what, double found, double wanted) {
    if (found != wanted) {
        fail_at(file, line, "%s is %.17g, not %.17g", what, found, wanted);
    }
}

int scale(int quick, int soak) {
    return getenv("SOAK") ? soak : quick;
}

size_t random_below(size_t bound) {
    return (size_t)lrand48() % bound;
}

void pause_ms(int milliseconds) {
    usleep((useconds_t)milliseconds * 1000);
}

pthread_t start_thread(void *(*run)(void *), void *argument) {
    pthread_t thread;
    EQUAL(pthread_create(&thread, NULL, run, argument), 0);
    return thread;
}

void join_thread(pthread_t thread) {
    EQUAL(pthread_join(thread, NULL), 0);
}

int wait_for(pid_t child) {
    int status;
    CHECK(child > 0 && waitpid(child, &status, 0) == child);
    return WIFEXITED(status) ? WEXITSTATUS(status) : 128 + WTERMSIG(status);
}

static bool passes(const char *name, void (*run)(void)) {
    int output = memfd_create("output", MFD_CLOEXEC);
    CHECK(output >= 0);
    time_t started = time(NULL);
    fflush(stdout);
    pid_t child = fork();
    if (child == 0) {
        dup2(output, STDOUT_FILENO);
        dup2(output, STDERR_FILENO);
        alarm(getenv("SLOW") || getenv("SOAK") ? 900 : 120);
        srand48(seed);
        run();
        exit(0);
    }
    int status = wait_for(child);
    static char printed[1 << 16];
    ssize_t length = pread(output, printed, sizeof printed, 0);
    close(output);
    bool passed = status == 0 && length == 0;
    printf("%s %s (%ld s)\n%.*s", passed ? "ok  " : "FAIL", name, (long)(time(NULL) - started), (int)length, printed);
    if (status > 128) {
        puts(status == 128 + SIGALRM ? "it hung" : strsignal(status - 128));
    }
    return passed;
}

int main(int argc, char **argv) {
    const char *given_seed = getenv("SEED");
    seed = given_seed ? (unsigned)strtoul(given_seed, NULL, 10) : seed;
    int ran = 0, failed = 0;
    for (size_t i = 0; i < case_count; i++) {
        bool wanted = argc == 1 && scale(!cases[i].soak_only, true);
        for (int argument = 1; argument < argc; argument++) {
            wanted |= strcmp(argv[argument], cases[i].name) == 0;
        }
        ran += wanted;
        failed += wanted && !passes(cases[i].name, cases[i].run);
    }
    CHECK(ran > 0);
    return failed > 0;
}

// The library's threads: when they start, how many there are, and a system that has none to give.
#define _GNU_SOURCE
#include "support/calls.h"

#include <dlfcn.h>
#include <errno.h>
#include <glob.h>
#include <math.h>
#include <signal.h>
#include <stdlib.h>

// The limit on processes does not bind root, so the library is refused here. Negative is no bound.
static atomic_int threads_left = -1;

int pthread_create(pthread_t *thread, const pthread_attr_t *attributes, void *(*run)(void *), void *argument) {
    if (threads_left == 0) {
        return EAGAIN;
    }
    threads_left -= threads_left > 0;
    __typeof__(pthread_create) *real;
    *(void **)&real = dlsym(RTLD_NEXT, "pthread_create");
    return real(thread, attributes, run, argument);
}

TEST(no_thread_starts_unless_a_feature_needs_one) {
    threads_left = 1000;
    schedm_registry_t *plain = new_registry(NULL);
    OK(report(new_queue(plain, "root"), "a", SCHEDM_TASK_RUNNING, 0));
    EQUAL(value_of(plain, "sched_allocations_total"), 1);
    schedm_options_t manual = {.size = sizeof manual, .flags = SCHEDM_MANUAL_CLOCK | SCHEDM_HISTORY | SCHEDM_WINDOWS};
    OK(schedm_set_time(new_registry(&manual), 3600 * SECOND, NULL));
    EQUAL(threads_left, 1000);
}

TEST(a_ticker_that_cannot_start_is_a_status_and_changes_nothing) {
    threads_left = 0;
    schedm_registry_t *registry;
    EQUAL(schedm_registry_new(OPTIONS(.flags = SCHEDM_WINDOWS), &registry, NULL), SCHEDM_SYSTEM);
    registry = new_registry(NULL);
    size_t total;
    EQUAL(schedm_start_history(registry, MILLISECOND, 0, NULL), SCHEDM_SYSTEM);
    EQUAL(schedm_read_history(registry, NULL, 0, &total, NULL), SCHEDM_NOT_FOUND);
    threads_left = 1;
    OK(schedm_start_history(registry, MILLISECOND, 0, NULL));
    EVENTUALLY(schedm_read_history(registry, NULL, 0, &total, NULL) == SCHEDM_OK && total > 0)
}

TEST(a_ticker_that_runs_needs_no_other_to_change_its_work) {
    threads_left = 1;
    schedm_registry_t *registry = new_registry(OPTIONS(.flags = SCHEDM_WINDOWS, .window_ns = 999 * SECOND));
    pause_ms(50);
    OK(schedm_start_history(registry, MILLISECOND, 0, NULL));
    size_t total;
    EVENTUALLY(schedm_read_history(registry, NULL, 0, &total, NULL) == SCHEDM_OK && total > 0)
    OK(schedm_stop_history(registry, NULL));
}

TEST(an_exporter_that_gets_only_some_threads_leaves_nothing_behind) {
    schedm_registry_t *registry = new_registry(NULL);
    int descriptors = descriptor_count();
    schedm_exporter_t *exporter;
    for (int given = 0; given < 4; given++) {
        threads_left = given;
        EQUAL(schedm_start_exporter(registry, schedm_str("127.0.0.1:0"), NULL, &exporter, NULL), SCHEDM_SYSTEM);
        EQUAL(descriptor_count(), descriptors);
        EVENTUALLY(thread_count() == 1)
    }
    threads_left = 4;
    EQUAL(http_get(schedm_exporter_port(new_exporter(registry)), "/metrics", NULL), 200);
}

TEST(a_pull_gauge_without_a_worker_is_left_out_until_one_can_start) {
    schedm_registry_t *registry = new_registry(OPTIONS(.pull_timeout_ns = 100 * MILLISECOND));
    new_pull_gauge(new_family(registry, SCHEDM_GAUGE, 0, "level"), NULL, "k", pull_one, NULL, NULL);
    threads_left = 0;
    CHECK(isnan(value_of(registry, "sched_level{key=\"k\"}")));
    EQUAL(value_of(registry, "sched_pull_failures_total{cause=\"timeout\"}"), 2);
    threads_left = -1;
    EVENTUALLY(value_of(registry, "sched_level{key=\"k\"}") == 1)
}

static pthread_rwlock_t gate = PTHREAD_RWLOCK_INITIALIZER;
static atomic_int at_gate;

static int32_t pull_through_gate(void *context, double *value) {
    at_gate++;
    pthread_rwlock_rdlock(&gate);
    pthread_rwlock_unlock(&gate);
    return pull_one(context, value);
}

static schedm_registry_t *with_stuck_gauges(schedm_options_t options, int count) {
    options.size = sizeof options;
    options.pull_timeout_ns = 200 * MILLISECOND;
    schedm_registry_t *registry = new_registry(&options);
    schedm_family_t *family = new_family(registry, SCHEDM_GAUGE, 0, "level");
    pthread_rwlock_wrlock(&gate);
    for (int i = 0; i < count; i++) {
        new_pull_gauge(family, NULL, formatted("%d", i), pull_through_gate, NULL, NULL);
    }
    return registry;
}

TEST(stuck_pull_gauges_hold_at_most_512_threads_and_give_them_back) {
    schedm_registry_t *registry = with_stuck_gauges((schedm_options_t){0}, 700);
    EVENTUALLY(value_of(registry, "sched_allocations_total") == 0 && at_gate >= 512)
    CHECK(isnan(value_of(registry, "sched_level{key=\"0\"}")));
    EQUAL(thread_count(), 1 + 512);
    pthread_rwlock_unlock(&gate);
    EVENTUALLY(thread_count() == 1)
    EQUAL(at_gate, 700);
}

SOAK(a_client_cannot_make_a_page_wait_for_an_hour) {
    schedm_registry_t *registry = with_stuck_gauges((schedm_options_t){.view = SCHEDM_VIEW_MESOS}, 1);
    EQUAL(http_get(schedm_exporter_port(new_exporter(registry)), "/metrics/snapshot?timeout=1hrs", NULL), 200);
}

TEST(every_thread_of_the_library_blocks_signals) {
    schedm_registry_t *registry = with_stuck_gauges((schedm_options_t){.flags = SCHEDM_HISTORY}, 1);
    EQUAL(http_get(schedm_exporter_port(new_exporter(registry)), "/metrics", NULL), 200);
    EVENTUALLY(at_gate == 1)
    glob_t threads;
    EQUAL(glob("/proc/self/task/*/status", 0, NULL, &threads), 0);
    const int signals[] = {SIGHUP, SIGINT, SIGQUIT, SIGUSR1, SIGPIPE, SIGALRM, SIGTERM, SIGCHLD, SIGPROF, SIGRTMAX};
    CHECK(threads.gl_pathc >= 7);
    for (size_t i = 0; i < COUNT(signals); i++) {
        size_t blocking = 0;
        for (size_t thread = 0; thread < threads.gl_pathc; thread++) {
            blocking += status_field(threads.gl_pathv[thread], "SigBlk:", 16) >> (signals[i] - 1) & 1;
        }
        EQUAL(blocking, threads.gl_pathc - 1);
    }
}

TEST(a_thousand_starts_and_stops_leave_threads_and_descriptors_level) {
    int descriptors = descriptor_count();
    for (int round = 0; round < scale(1000, 10000); round++) {
        schedm_registry_t *registry = new_registry(OPTIONS(.flags = SCHEDM_HISTORY));
        schedm_exporter_t *exporter = new_exporter(registry);
        if (round % 20 == 0) {
            EQUAL(http_get(schedm_exporter_port(exporter), "/metrics", NULL), 200);
        }
        schedm_exporter_free(exporter);
        schedm_registry_free(registry);
        EQUAL(descriptor_count(), descriptors);
    }
    EVENTUALLY(thread_count() == 1)
}

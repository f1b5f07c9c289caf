// A panic on any thread stays inside the library. That nothing is printed is checked for every case.
#include "support/calls.h"

#include <stdlib.h>

void break_clock(bool broken);

static atomic_int errors_logged;

static void count_errors(void *context, uint32_t level, schedm_str_t message) {
    (void)context, (void)message;
    errors_logged += level == SCHEDM_LOG_ERROR;
}

TEST(a_panic_comes_back_as_a_status_and_the_registry_goes_on) {
    setenv("RUST_BACKTRACE", "full", 1);
    schedm_registry_t *registry = new_registry(OPTIONS(.flags = SCHEDM_HISTORY));
    schedm_queue_t *queue = new_queue(registry, "root");
    OK(report(queue, "a", SCHEDM_TASK_RUNNING, 0));
    break_clock(true);
    schedm_error_t error;
    // This one panics with a lock held.
    EQUAL(schedm_add_history(registry, 1, 1, &error), SCHEDM_INTERNAL);
    CHECK(strstr(error.message, "internal error: "));
    break_clock(false);
    OK(schedm_add_history(registry, 1, 1, NULL));
    OK(report(queue, "b", SCHEDM_TASK_RUNNING, 0));
    EQUAL(value_of(registry, "sched_allocations_total"), 2);
    schedm_registry_free(registry);
}

TEST(a_panic_in_the_very_first_call_writes_no_output_and_releases_the_log) {
    atomic_int releases = 0;
    schedm_options_t options = {
        .size = sizeof options, .log = count_errors, .log_context = &releases, .log_release = count_release};
    schedm_registry_t *registry = NULL;
    break_clock(true);
    EQUAL(schedm_registry_new(&options, &registry, NULL), SCHEDM_INTERNAL);
    CHECK(!registry);
    EQUAL(releases, 1);
}

TEST(the_ticker_logs_a_panic_and_goes_on) {
    schedm_registry_t *registry = new_registry(OPTIONS(.log = count_errors));
    break_clock(true);
    OK(schedm_start_history(registry, MILLISECOND, 0, NULL));
    EVENTUALLY(errors_logged > 0)
    break_clock(false);
    size_t total;
    EVENTUALLY(schedm_read_history(registry, NULL, 0, &total, NULL) == SCHEDM_OK && total > 0)
}

TEST(the_exporter_logs_a_panic_and_goes_on) {
    schedm_registry_t *registry = new_registry(OPTIONS(.log = count_errors));
    uint16_t port = schedm_exporter_port(new_exporter(registry));
    break_clock(true);
    // More panics than it has threads. The reply's Date header needs the clock too, so none may come.
    for (int i = 0; i < 6; i++) {
        CHECK(http_get(port, "/metrics", NULL) != 200);
    }
    break_clock(false);
    EQUAL(http_get(port, "/metrics", NULL), 200);
    CHECK(errors_logged >= 6);
    EQUAL(value_of(registry, "sched_exporter_failures_total{cause=\"panic\"}"), errors_logged);
}

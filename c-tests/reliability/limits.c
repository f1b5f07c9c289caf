// Each limit at its default: reached and then pressed on, under a cap on memory that a leak or a copy would break.
#define _GNU_SOURCE
#include "support/calls.h"

#include <stdlib.h>
#include <sys/mman.h>

static schedm_registry_t *registry;
static schedm_queue_t *queue;
static schedm_family_t *family;
static schedm_error_t error;

static void set_up(schedm_kind_t kind, uint32_t flags) {
    registry = new_registry(NULL);
    OK(schedm_get_cluster(registry, &queue, NULL));
    family = new_family(registry, kind, flags, "tried");
}

// `add(n)` asks for the nth thing. It is taken up to `most`, within so many megabytes, and refused from there on.
static void press(const char *limit, schedm_status_t (*add)(int), int most, size_t megabytes) {
    enum { REFUSALS = 2000 };
    cap_memory(megabytes);
    for (int n = 1; n <= most; n++) {
        OK(add(n));
    }
    for (int n = most + 1; n <= most + REFUSALS; n++) {
        EQUAL(add(n), SCHEDM_LIMIT);
    }
    CHECK(strstr(error.message, limit));
    // A snapshot takes memory of its own, and so do the threads of pull gauges.
    cap_memory(4096);
    double refused;
    schedm_label_t reason = {schedm_str("reason"), schedm_str(limit)};
    OK(schedm_read_sample(registry, schedm_str("sched_refused_total"), &reason, 1, &refused, NULL));
    EQUAL(refused, REFUSALS);
}

static schedm_str_t named(int n) {
    return schedm_str(formatted("n%d", n));
}

// "xxx" and so on, or "x.x.x".
static schedm_str_t repeated(const char *unit, size_t len) {
    static char text[8192];
    CHECK(len <= sizeof text);
    for (size_t i = 0, width = strlen(unit); i < len; i++) {
        text[i] = unit[i % width];
    }
    return (schedm_str_t){text, len};
}

static schedm_status_t add_path(schedm_str_t path) {
    schedm_queue_t *added = NULL;
    schedm_status_t status = schedm_register_queue(registry, path, &added, &error);
    schedm_queue_free(added);
    return status;
}

static schedm_status_t add_queue(int n) {
    return add_path(named(n));
}

TEST(max_queues) {
    set_up(SCHEDM_COUNTER, 0);
    press("max_queues", add_queue, 100000, 96);
}

// From the 513th level on, the path is too long as well, and that is said first.
static schedm_status_t add_level(int n) {
    return add_path(repeated("x.", 2 * (size_t)(n < 512 ? n : 512) - 1));
}

TEST(max_depth) {
    set_up(SCHEDM_COUNTER, 0);
    press("max_depth", add_level, 32, 8);
}

static schedm_status_t add_longer_path(int n) {
    return add_path(repeated("x", (size_t)n));
}

TEST(max_path_bytes) {
    set_up(SCHEDM_COUNTER, 0);
    press("max_path_bytes", add_longer_path, 1024, 8);
}

static schedm_status_t add_resource(int n) {
    return schedm_register_resource(registry, named(n), &(schedm_resource_t){0}, &error);
}

TEST(max_resource_types) {
    set_up(SCHEDM_COUNTER, 0);
    press("max_resource_types", add_resource, 1024, 8);
}

static schedm_status_t add_task(int n) {
    return schedm_report_task(
        queue, &(schedm_task_t){.size = sizeof(schedm_task_t), .id = named(n), .state = SCHEDM_TASK_RUNNING}, &error);
}

SOAK(max_tasks) {
    set_up(SCHEDM_COUNTER, 0);
    press("max_tasks", add_task, 10000000, 1280);
    OK(report(queue, "n1", SCHEDM_TASK_FINISHED, 0));
    OK(add_task(0));
}

static schedm_status_t add_app(int n) {
    return schedm_report_app(queue, named(n), SCHEDM_APP_RUNNING, &error);
}

SOAK(max_apps) {
    set_up(SCHEDM_COUNTER, 0);
    press("max_apps", add_app, 10000000, 1280);
}

static schedm_status_t add_node(int n) {
    return schedm_report_node(queue, &(schedm_node_t){.size = sizeof(schedm_node_t), .id = named(n)}, &error);
}

SOAK(max_nodes) {
    set_up(SCHEDM_COUNTER, 0);
    press("max_nodes", add_node, 1000000, 256);
}

static schedm_status_t add_status(int n) {
    return schedm_count_task_status(registry, SCHEDM_TASK_LOST, schedm_str("agent"), named(n), &error);
}

TEST(max_statuses) {
    set_up(SCHEDM_COUNTER, 0);
    press("max_statuses", add_status, 100000, 64);
}

static schedm_status_t add_series(int n) {
    schedm_str_t key = named(n);
    schedm_gauge_t *gauge = NULL;
    schedm_status_t status = schedm_gauge_open(family, NULL, &key, 1, &gauge, &error);
    schedm_gauge_free(gauge);
    return status;
}

SOAK(max_series) {
    set_up(SCHEDM_GAUGE, 0);
    press("max_series", add_series, 1000000, 640);
    OK(schedm_set_leader(registry, 1, NULL));
}

static schedm_status_t add_timer(int n) {
    return schedm_record_latency(registry, schedm_str(formatted("%09d", n)), 1, &error);
}

TEST(max_series_bytes) {
    set_up(SCHEDM_COUNTER, 0);
    enum { RESERVED = 256 };
    for (int n = 1; n <= RESERVED + 1; n++) {
        OK(add_timer(n));
    }
    double each = value_of(registry, "sched_library_used{limit=\"series_bytes\"}");
    // The default is less where the process's memory is capped.
    double most = value_of(registry, "sched_library_limit{limit=\"series_bytes\"}");
    CHECK(most <= 2147483648.0);
    // Series keep to a part of a cap on address space, so a close one would be met first.
    const double before = (double)status_field("/proc/self/status", "VmSize:", 10);
    press("max_series_bytes", add_timer, RESERVED + (int)(most / each), 32768);
    CHECK(((double)status_field("/proc/self/status", "VmSize:", 10) - before) * 1024 < most + (128 << 20));
}

static schedm_status_t add_pull_gauge(int n) {
    schedm_str_t key = named(n);
    schedm_pull_gauge_t *gauge;
    return schedm_pull_gauge_open(family, NULL, &key, 1, pull_one, NULL, NULL, &gauge, &error);
}

TEST(max_pull_gauges) {
    set_up(SCHEDM_GAUGE, 0);
    press("max_pull_gauges", add_pull_gauge, 10000, 16);
}

static schedm_status_t add_family(int n) {
    schedm_family_options_t options = {.kind = SCHEDM_COUNTER, .flags = SCHEDM_FAMILY_SUMMED, .name = named(n)};
    schedm_family_t *added = NULL;
    schedm_status_t status = schedm_declare_family(registry, &options, &added, &error);
    schedm_family_free(added);
    return status;
}

enum { FAMILIES_AT_FIRST = 6 };

TEST(max_families) {
    set_up(SCHEDM_COUNTER, 0);
    press("max_families", add_family, 10000 - FAMILIES_AT_FIRST, 32);
}

static schedm_status_t add_longer_text(int n) {
    return schedm_set_nodes(registry, repeated("x", (size_t)n), 1, &error);
}

TEST(max_text_bytes) {
    set_up(SCHEDM_COUNTER, 0);
    press("max_text_bytes", add_longer_text, 4096, 32);
}

// Searching every family for every queue would take a thousand million steps: minutes in an unoptimised build.
TEST(the_most_queues_are_removed_beside_the_most_families) {
    set_up(SCHEDM_COUNTER, SCHEDM_FAMILY_SUMMED);
    for (int n = 0; n < 10000 - FAMILIES_AT_FIRST; n++) {
        OK(add_family(n));
    }
    for (int n = 1; n < 100000; n++) {
        OK(add_path(schedm_str(formatted("root.%d", n))));
    }
    schedm_counter_add(new_counter(family, new_queue(registry, "root.7"), "k"), 5);
    OK(schedm_remove_queue(registry, schedm_str("root"), NULL));
    EQUAL(value_of(registry, "sched_tried_total{key=\"k\"}"), 5);
    EQUAL(value_of(registry, "sched_library_used{limit=\"series\"}"), 1);
}

static int32_t no_head(void *context, uint32_t status, const schedm_label_t *headers, size_t count) {
    (void)context, (void)headers, (void)count;
    FAIL("a reply of %u", status);
}

#define REFUSED(call) CHECK((call) != SCHEDM_OK)

TEST(a_vast_text_is_refused_without_being_copied) {
    set_up(SCHEDM_COUNTER, 0);
    schedm_str_t vast = {NULL, 64 << 20}, x = schedm_str("x");
    vast.data = mmap(NULL, vast.len, PROT_READ, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    CHECK(vast.data != MAP_FAILED);
    cap_memory(16);

    schedm_label_t labels[] = {{x, vast}, {vast, x}};
    schedm_options_t registries[] = {{.name_prefix = vast},
                                     {.separator = vast},
                                     {.constant_labels = &labels[0], .constant_label_count = 1},
                                     {.constant_labels = &labels[1], .constant_label_count = 1}};
    for (size_t i = 0; i < COUNT(registries); i++) {
        registries[i].size = sizeof *registries;
        EQUAL(schedm_registry_new(&registries[i], &(schedm_registry_t *){0}, NULL), SCHEDM_LIMIT);
    }
    schedm_registry_t *viewed = new_registry(OPTIONS(.view = SCHEDM_VIEW_MESOS));
    schedm_family_options_t families[] = {{.name = vast},
                                          {.name = x, .help = vast},
                                          {.name = x, .unit = vast},
                                          {.name = x, .mesos_name = vast},
                                          {.name = x, .label_names = &vast, .label_count = 1}};
    for (size_t i = 0; i < COUNT(families); i++) {
        families[i].kind = SCHEDM_GAUGE;
        EQUAL(schedm_declare_family(viewed, &families[i], &(schedm_family_t *){0}, NULL), SCHEDM_LIMIT);
    }
    schedm_request_t requests[] = {{.method = vast}, {.target = vast}, {.accept = vast}, {.accept_encoding = vast}};
    for (size_t i = 0; i < COUNT(requests); i++) {
        requests[i].size = sizeof *requests;
        EQUAL(schedm_respond(viewed, &requests[i], no_head, append_text, NULL, NULL), SCHEDM_INVALID_ARGUMENT);
    }
    schedm_task_t tasks[] = {
        {.id = vast}, {.id = x, .source = vast, .reason = x}, {.id = x, .reason = vast, .by = vast}};
    for (size_t i = 0; i < COUNT(tasks); i++) {
        tasks[i].size = sizeof *tasks;
        tasks[i].state = SCHEDM_TASK_RUNNING;
        EQUAL(schedm_report_task(queue, &tasks[i], NULL), i == 0 ? SCHEDM_LIMIT : SCHEDM_ADJUSTED);
    }
    uint32_t id;
    REFUSED(add_path(vast));
    REFUSED(schedm_remove_queue(registry, vast, NULL));
    REFUSED(schedm_register_resource(registry, vast, &id, NULL));
    REFUSED(schedm_declare_state(registry, SCHEDM_STATE_OF_TASK, vast, SCHEDM_PHASE_PAUSED, &id, NULL));
    REFUSED(schedm_find_state(registry, SCHEDM_STATE_OF_TASK, vast, &id, NULL, NULL));
    REFUSED(schedm_find_family(registry, vast, &(schedm_family_t *){0}, NULL));
    REFUSED(schedm_report_app(queue, vast, SCHEDM_APP_FAILED, NULL));
    REFUSED(schedm_count_task_status(registry, SCHEDM_TASK_LOST, vast, vast, NULL));
    REFUSED(schedm_count_message(registry, vast, NULL));
    REFUSED(schedm_counter_open(family, NULL, &vast, 1, &(schedm_counter_t *){0}, NULL));
    REFUSED(schedm_family_remove_series(family, NULL, labels, 1, NULL));
    REFUSED(schedm_read_sample(registry, vast, NULL, 0, &(double){0}, NULL));
    REFUSED(schedm_render(registry, vast, append_text, NULL, NULL));
    schedm_exporter_options_t guarded = {.size = sizeof guarded, .token = vast};
    REFUSED(schedm_start_exporter(registry, schedm_str("127.0.0.1:0"), &guarded, &(schedm_exporter_t *){0}, NULL));
}

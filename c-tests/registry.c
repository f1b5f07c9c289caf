#include "harness.h"

#include <stdatomic.h>

TEST(the_library_and_the_header_are_one_version) {
    EQUAL(schedm_version(), SCHEDM_VERSION_MAJOR * 1000000 + SCHEDM_VERSION_MINOR * 1000 + SCHEDM_VERSION_PATCH);
}

TEST(options_name_and_label_every_sample) {
    restart(OPTIONS(.name_prefix = S("batch"), .separator = S("/"),
                    .constant_labels = ARRAY(schedm_label_t, {S("site"), S("north")})));
    OK(schedm_set_count(open_queue("x/y.z"), SCHEDM_TASK_RUNNING, 2, &error));
    double value = 0;
    OK(schedm_read_sample(registry, S("batch_queue_tasks"),
                          ARRAY(schedm_label_t, {S("queue"), S("x")}, {S("site"), S("north")}), &value, &error));
    EQUAL(value, 2);
    CHECK(!page_has("sched_") && !page_has("queue=\"x/y\""));
}

TEST(bad_options_make_no_registry) {
    schedm_registry_t *made = NULL;
    const schedm_options_t *illegal[] = {
        OPTIONS(.flags = 1U << 30),
        OPTIONS(.view = 99),
        OPTIONS(.name_prefix = S("9 lives")),
        OPTIONS(.separator = S("\xff")),
        OPTIONS(.constant_labels = ARRAY(schedm_label_t, {S("a"), S("1")}, {S("a"), S("2")})),
        &(schedm_options_t){.size = 8},
    };
    for (size_t index = 0; index < sizeof illegal / sizeof(void *); index++) {
        STATUS(schedm_registry_new(illegal[index], &made, &error), SCHEDM_INVALID_ARGUMENT);
    }
    STATUS(schedm_registry_new(OPTIONS(.constant_labels = ARRAY(schedm_label_t, {S("queue"), S("q")})), &made, &error),
           SCHEDM_CONFLICT);
    CHECK(!made);
}

TEST(a_struct_may_be_from_a_newer_header) {
    struct {
        schedm_options_t known;
        uint64_t newer;
    } options;
    memset(&options, 0, sizeof options);
    schedm_registry_t *made = NULL;
    options.known.size = sizeof options;
    OK(schedm_registry_new(&options.known, &made, &error));
    STATUS(schedm_set_time(made, START, &error), SCHEDM_INVALID_ARGUMENT);
    schedm_registry_free(made);
    options.newer = 1;
    STATUS(schedm_registry_new(&options.known, &made, &error), SCHEDM_INVALID_ARGUMENT);
}

TEST(a_second_registry_leaves_the_first_unchanged) {
    OK(schedm_report_task(queue, TASK("t", SCHEDM_TASK_RUNNING, WITH({cpu, 1})), &error));
    const char *before = render("/metrics");
    schedm_registry_t *second = NULL;
    schedm_queue_t *twin = NULL;
    OK(schedm_registry_new(NULL, &second, &error));
    OK(schedm_register_queue(second, S("root.a"), &twin, &error));
    OK(schedm_report_task(twin, TASK("t", SCHEDM_TASK_PENDING, .held_as = 0), &error));
    OK(schedm_count_message(second, S("hello"), &error));
    schedm_queue_free(twin);
    schedm_registry_free(second);
    CHECK(strcmp(before, render("/metrics")) == 0);
}

TEST(handles_outlive_their_registry) {
    const schedm_family_t *family = declare(FAMILY(SCHEDM_COUNTER, "c", .flags = SCHEDM_FAMILY_STRIPED));
    const schedm_counter_t *counter = open_counter(family, NULL, NULL);
    const schedm_gauge_t *gauge = open_gauge(declare(FAMILY(SCHEDM_GAUGE, "g", .flags = 0)), NULL, NULL);
    const schedm_histogram_t *timer = open_histogram(declare(FAMILY(SCHEDM_TIMER, "t", .flags = 0)), NULL, NULL);
    schedm_registry_close(registry);
    schedm_registry_close(registry);
    OK(schedm_count_message(registry, S("unseen"), &error));
    STATUS(schedm_register_queue(registry, S("q"), &(schedm_queue_t *){NULL}, &error), SCHEDM_GONE);
    schedm_registry_free(registry);
    registry = NULL;
    schedm_counter_add(counter, 1);
    schedm_gauge_set(gauge, 1);
    schedm_histogram_record(timer, 1);
    OK(schedm_report_task(queue, TASK("t", SCHEDM_TASK_RUNNING, WITH({cpu, 1})), &error));
    OK(schedm_set_resource(cluster, SCHEDM_TOTAL, cpu, 1, &error));
    STATUS(schedm_read_totals(queue, SCHEDM_OWN, &(schedm_queue_totals_t){0}, &error), SCHEDM_GONE);
    STATUS(schedm_counter_open(family, NULL, NULL, 0, &(schedm_counter_t *){NULL}, &error), SCHEDM_GONE);
}

typedef struct {
    atomic_int warnings, releases;
} log_t;

static void take_line(void *context, uint32_t level, schedm_str_t message) {
    CHECK(level == SCHEDM_LOG_WARNING && message.len > 0);
    // A callback may call the library.
    OK(schedm_count_message(registry, S("logged"), NULL));
    ((log_t *)context)->warnings++;
}

static void release_log(void *context) {
    ((log_t *)context)->releases++;
}

TEST(the_log_gets_warnings_and_is_released_once) {
    log_t log = {0};
    restart(OPTIONS(.flags = SCHEDM_HISTORY, .log = take_line, .log_context = &log, .log_release = release_log));
    OK(schedm_count_releases(queue, 1, &error));
    advance_to(60);
    CHECK(log.warnings == 1 && log.releases == 0);
    clear_fixture();
    EQUAL(log.releases, 1);
    const schedm_options_t *refused =
        OPTIONS(.view = 99, .log = take_line, .log_context = &log, .log_release = release_log);
    STATUS(schedm_registry_new(refused, &registry, &error), SCHEDM_INVALID_ARGUMENT);
    EQUAL(log.releases, 2);
}

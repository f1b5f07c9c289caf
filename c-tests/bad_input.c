// Bad input gets a status and its cause, is counted, and changes nothing.

#include "harness.h"

#include <math.h>

#define BAD_FAMILY(options, cause)                                                                                     \
    INVALID(schedm_declare_family(registry, options, &family, &error), "invalid_family", cause)
#define TAKEN(options, cause) CONFLICTS(schedm_declare_family(registry, options, &family, &error), cause)

TEST(text_must_be_utf8) {
    const schedm_str_t bad = S("caf\xe9");
    NOT_UTF8(schedm_register_queue(registry, bad, &(schedm_queue_t *){NULL}, &error));
    NOT_UTF8(schedm_remove_queue(registry, bad, &error));
    NOT_UTF8(schedm_register_resource(registry, bad, &(schedm_resource_t){0}, &error));
    NOT_UTF8(schedm_count_message(registry, bad, &error));
    NOT_UTF8(schedm_record_latency(registry, bad, 1, &error));
    NOT_UTF8(schedm_set_nodes(registry, bad, 1, &error));
    NOT_UTF8(schedm_count_task_status(registry, SCHEDM_TASK_LOST, S("agent"), bad, &error));
    NOT_UTF8(schedm_declare_cause(registry, bad, SCHEDM_LIMITED_CAUSE, &(schedm_cause_t){0}, &error));
    NOT_UTF8(schedm_declare_resource(registry, RESOURCE("gpu", .unit = bad), &(schedm_resource_t){0}, &error));
    NOT_UTF8(schedm_declare_shape(registry, bad, AMOUNTS({cpu, 1}), &error));
    NOT_UTF8(schedm_register_partition(registry, bad, &(schedm_queue_t *){NULL}, &error));
    NOT_UTF8(schedm_report_node(cluster, NODE("n", .state = bad), &error));
    NOT_UTF8(schedm_set_stale(registry, bad, &error));
}

TEST(no_report_is_lost_for_a_bad_byte_in_a_detail) {
    const schedm_str_t bad = S("caf\xe9");
    declare_dimension("user", 0, 0);
    const schedm_task_t *tasks[] = {
        TASK("1", SCHEDM_TASK_RUNNING, .dimensions = {bad}), TASK("2", SCHEDM_TASK_RUNNING, .by = bad),
        TASK("3", SCHEDM_TASK_RUNNING, .app = bad),          TASK("4", SCHEDM_TASK_RUNNING, .name = bad),
        TASK("5", SCHEDM_TASK_PENDING, .note = bad),         TASK("1", SCHEDM_TASK_FAILED, .reason = bad),
    };
    for (size_t index = 0; index < sizeof tasks / sizeof(void *); index++) {
        OK(schedm_report_task(queue, tasks[index], &error));
    }
    CHECK(SUM("sched_tasks") == 4 && SUM("sched_task_statuses_total", "reason", "caf\xEF\xBF\xBD") == 1);
}

TEST(a_path_has_no_empty_segment) {
    const char *paths[] = {"", ".", "new.", ".new", "new..leaf"};
    for (size_t index = 0; index < sizeof paths / sizeof *paths; index++) {
        schedm_queue_t *made = NULL;
        INVALID(schedm_register_queue(registry, S(paths[index]), &made, &error), "invalid_path", "empty");
        CHECK(!made);
    }
}

TEST(one_bad_amount_refuses_the_whole_set) {
    OK(schedm_set_resource(queue, SCHEDM_PENDING, cpu, 5, &error));
    const double amounts[] = {NAN, INFINITY, -INFINITY, 1e300};
    for (size_t index = 0; index < sizeof amounts / sizeof *amounts; index++) {
        const schedm_amount_t set[] = {{cpu, 1}, {memory, amounts[index]}};
        INVALID(schedm_set_resources(queue, SCHEDM_PENDING, set, 2, &error), "invalid_number", "amount");
        INVALID(schedm_add_resources(queue, SCHEDM_PENDING, set, 2, &error), "invalid_number", "amount");
        INVALID(schedm_set_resource(queue, SCHEDM_PENDING, cpu, amounts[index], &error), "invalid_number", "amount");
        INVALID(schedm_report_task(queue, TASK("t", SCHEDM_TASK_PENDING, .resources = set, 2), &error),
                "invalid_number", "amount");
    }
    INVALID(schedm_set_resources(queue, SCHEDM_PENDING, AMOUNTS({cpu, 1}, {cpu, 2}), &error), "invalid_argument",
            "twice");
    REFUSED(schedm_add_resources(queue, SCHEDM_PENDING, AMOUNTS({cpu, 1}, {77, 1}), &error), SCHEDM_NOT_FOUND,
            "unknown_resource", "77");
}

TEST(a_state_must_exist_and_be_of_the_right_kind) {
#define UNKNOWN(call) REFUSED(call, SCHEDM_NOT_FOUND, "unknown_state", "state")
    schedm_state_t state = 0;
    UNKNOWN(schedm_find_state(registry, SCHEDM_STATE_OF_TASK, S("dancing"), &state, NULL, &error));
    UNKNOWN(schedm_report_task(queue, TASK("t", SCHEDM_APP_RUNNING, .held_as = 0), &error));
    UNKNOWN(schedm_report_task(queue, TASK("t", SCHEDM_TASK_LOST + 1, .held_as = 0), &error));
    UNKNOWN(schedm_report_app(queue, S("a"), SCHEDM_NO_STATE, &error));
    UNKNOWN(schedm_set_resource(queue, SCHEDM_TASK_PENDING, cpu, 1, &error));
    UNKNOWN(schedm_set_count(queue, UINT32_MAX, 1, &error));
    UNKNOWN(schedm_move_count(queue, SCHEDM_TASK_PENDING, SCHEDM_APP_RUNNING, 1, 0, &error));
    UNKNOWN(schedm_count_task_status(registry, SCHEDM_MAX, S("a"), S("b"), &error));
    REFUSED(schedm_declare_state(registry, SCHEDM_STATE_OF_TASK, S("running"), SCHEDM_PHASE_ENDED, &state, &error),
            SCHEDM_CONFLICT, "conflict", "running");
}

TEST(enumerations_flags_and_sizes_are_checked) {
    schedm_state_t state = 0;
    MALFORMED(schedm_declare_state(registry, 9, S("s"), SCHEDM_PHASE_PAUSED, &state, &error), "kind");
    MALFORMED(schedm_declare_state(registry, SCHEDM_STATE_OF_TASK, S("s"), 9, &state, &error), "phase");
    MALFORMED(schedm_declare_state(registry, SCHEDM_STATE_OF_TASK, S("s"), SCHEDM_PHASE_USAGE, &state, &error),
              "phase");
    MALFORMED(schedm_read_totals(queue, 9, &(schedm_queue_totals_t){0}, &error), "scope");
    MALFORMED(schedm_reset(registry, 1U << 30, &error), "flags");
    MALFORMED(schedm_report_task(queue, &(schedm_task_t){.size = 8}, &error), "size");
    MALFORMED(schedm_report_task(queue, TASK("", SCHEDM_TASK_RUNNING, .held_as = 0), &error), "id");
    MALFORMED(schedm_set_time(registry, START - 1, &error), "back");
    MALFORMED(schedm_start_exporter(registry, S("9464"), NULL, &(schedm_exporter_t *){NULL}, &error), "HOST:PORT");
    const schedm_family_t *gauges = declare(FAMILY(SCHEDM_GAUGE, "g", LABELS(S("node"))));
    MALFORMED(schedm_gauge_open(gauges, NULL, NULL, 0, &(schedm_gauge_t *){NULL}, &error), "label");
    MALFORMED(schedm_counter_open(gauges, NULL, ARRAY(schedm_str_t, S("n")), &(schedm_counter_t *){NULL}, &error),
              "Counter");
}

TEST(a_bad_family_cannot_spoil_the_page) {
    schedm_family_t *family = NULL;
    declare(FAMILY(SCHEDM_HISTOGRAM, "size", .flags = 0));
    BAD_FAMILY(FAMILY(SCHEDM_GAUGE, "no spaces", .flags = 0), "no spaces");
    BAD_FAMILY(FAMILY(SCHEDM_GAUGE, "g", LABELS(S("node"), S("node"))), "node");
    BAD_FAMILY(FAMILY(SCHEDM_GAUGE, "g", LABELS(S("__name__"))), "__name__");
    BAD_FAMILY(FAMILY(SCHEDM_GAUGE, "g", .flags = SCHEDM_FAMILY_PER_QUEUE, LABELS(S("queue"))), "queue");
    BAD_FAMILY(FAMILY(SCHEDM_HISTOGRAM, "h", LABELS(S("le"))), "\"le\"");
    BAD_FAMILY(FAMILY(SCHEDM_HISTOGRAM, "h", .buckets = ARRAY(uint64_t, 2, 1)), "bucket");
    TAKEN(FAMILY(SCHEDM_GAUGE, "size", .flags = 0), "size");
    TAKEN(FAMILY(SCHEDM_GAUGE, "size_count", .flags = 0), "size_count");
    TAKEN(FAMILY(SCHEDM_GAUGE, "nodes", .flags = 0), "nodes");
    REFUSED(schedm_find_family(registry, S("g"), &family, &error), SCHEDM_NOT_FOUND, "unknown_family", "\"g\"");
    CHECK(!family);
}

TEST(a_message_about_a_long_name_is_cut_and_still_names_the_cause) {
    char path[1000] = "";
    for (size_t at = 0; at + 8 < sizeof path; at += 3) {
        memcpy(path + at, "\xE2\x82\xAC..", 6);
    }
    INVALID(schedm_register_queue(registry, S(path), &(schedm_queue_t *){NULL}, &error), "invalid_path", "empty");
    CHECK(memchr(error.message, '\0', sizeof error.message));
}

// The optional fields of a report: counts, `from`, waits, causes and preemption.

#include "harness.h"

#include <math.h>
#include <stdio.h>

enum { MOST_TASKS = 1 << 20 };
#define WAITED(seconds) .flags = SCHEDM_REPORT_WAITED, .waited_ns = (seconds)*SECOND

TEST(a_count_multiplies_everything_and_is_kept) {
    REPORT(queue, "array", SCHEDM_TASK_PENDING, WITH({cpu, 2}), .count = 10);
    advance_to(3);
    REPORT(queue, "array", SCHEDM_TASK_RUNNING, .count = 0);
    CHECK(totals_of(queue).allocations == 10 && totals_of(queue).wait_seconds == 30);
    REPORT(queue, "array", SCHEDM_TASK_RUNNING, .count = 12);
    REPORT(queue, "array", SCHEDM_TASK_RUNNING, .count = 7);
    CHECK(totals_of(queue).allocations == 12 && totals_of(queue).releases == 5);
    advance_to(4);
    REPORT(queue, "array", SCHEDM_TASK_FAILED, .count = 3);
    EQUAL(amount_of(queue, SCHEDM_ALLOCATED, cpu), 8);
    REPORT(queue, "array", SCHEDM_TASK_FINISHED, .count = 100);
    CHECK(count_of(queue, SCHEDM_TASK_FINISHED).entered == 4 && totals_of(queue).containers == 0);
    EQUAL(shown("sched_run_seconds_count"), 7);
    EQUAL(SUM("sched_library_used", "limit", "tasks"), 0);
}

TEST(a_count_past_its_bound_is_refused) {
    INVALID(schedm_report_task(queue, TASK("t", SCHEDM_TASK_PENDING, .count = MOST_TASKS + 1), &error),
            "invalid_number", "count");
    INVALID(schedm_report_task(queue, TASK("t", SCHEDM_TASK_PENDING, .count = (1ULL << 32) + 1), &error),
            "invalid_number", "count");
    REPORT(queue, "most", SCHEDM_TASK_PENDING, WITH({cpu, 0x1p44}), .count = MOST_TASKS);
    EQUAL(amount_of(queue, SCHEDM_PENDING, cpu), 0x1p64);
}

TEST(a_count_times_an_amount_has_an_amounts_bound_however_they_meet) {
#define TOO_MUCH(name, ...)                                                                                            \
    INVALID(schedm_report_task(queue, TASK(name, SCHEDM_TASK_PENDING, __VA_ARGS__), &error), "invalid_number", "count")
    TOO_MUCH("new", WITH({cpu, 0x1p64}), .count = 2);
    REPORT(queue, "large", SCHEDM_TASK_PENDING, WITH({cpu, -0x1p64}));
    REPORT(queue, "many", SCHEDM_TASK_PENDING, WITH({cpu, 1}), .count = 2);
    TOO_MUCH("large", .count = 2);
    TOO_MUCH("many", WITH({cpu, 0x1p64}));
    TOO_MUCH("new", .from = S("large"), .count = 2);
}

TEST(from_takes_tasks_as_they_stand_and_forgets_an_empty_id) {
    REPORT(queue, "ask", SCHEDM_TASK_PENDING, WITH({cpu, 2}), .count = 3);
    advance_to(5);
    REPORT(queue, "first", SCHEDM_TASK_RUNNING, .from = S("ask"), .flags = SCHEDM_REPORT_EXISTING);
    REPORT(queue, "first", SCHEDM_TASK_RUNNING, .from = S("ask"));
    EQUAL(count_of(queue, SCHEDM_TASK_PENDING).current, 2);
    REPORT(queue, "rest", SCHEDM_TASK_RUNNING, .from = S("ask"), .count = 3);
    CHECK(count_of(queue, SCHEDM_TASK_PENDING).entered == 4 && totals_of(queue).wait_seconds == 20);
    EQUAL(amount_of(queue, SCHEDM_ALLOCATED, cpu), 8);
    EQUAL(SUM("sched_library_used", "limit", "tasks"), 2);
    ADJUSTED(schedm_report_task(queue, TASK("late", SCHEDM_TASK_RUNNING, .from = S("ask")), &error), "ask");
    ADJUSTED(schedm_report_task(queue, TASK("itself", SCHEDM_TASK_RUNNING, .from = S("itself")), &error), "itself");
    CHECK(totals_of(queue).containers == 6 && totals_of(queue).waits == 4);
}

TEST(a_refused_report_takes_nothing_from_another_id) {
    restart(OPTIONS(.max_tasks = 1));
    REPORT(queue, "ask", SCHEDM_TASK_PENDING, WITH({cpu, 2}), .count = 3);
    OVER(schedm_report_task(queue, TASK("one", SCHEDM_TASK_RUNNING, .from = S("ask")), &error), "max_tasks");
    // No limit refuses an ending.
    REPORT(queue, "one", SCHEDM_TASK_KILLED, .from = S("ask"));
    EQUAL(count_of(queue, SCHEDM_TASK_PENDING).current, 2);
}

TEST(existing_does_nothing_for_an_id_that_is_not_live) {
    const char *before = render("/metrics");
    REPORT(queue, "t", SCHEDM_TASK_RUNNING, WITH({cpu, 1}), .flags = SCHEDM_REPORT_EXISTING);
    REPORT(queue, "t", SCHEDM_TASK_KILLED, .flags = SCHEDM_REPORT_EXISTING, .reason = S("late"));
    OK(schedm_report_app_with(queue, APP("a", SCHEDM_APP_KILLED, .flags = SCHEDM_REPORT_EXISTING), &error));
    CHECK(strcmp(before, render("/metrics")) == 0);
}

TEST(the_hosts_clock_can_give_a_wait) {
    REPORT(queue, "seen late", SCHEDM_TASK_PENDING, WAITED(30));
    REPORT(queue, "no flag", SCHEDM_TASK_RUNNING, .waited_ns = SECOND);
    REPORT(queue, "skewed", SCHEDM_TASK_RUNNING, WAITED(-4));
    OK(schedm_report_app_with(queue, APP("a", SCHEDM_APP_PENDING, WAITED(7)), &error));
    advance_to(1);
    REPORT(queue, "seen late", SCHEDM_TASK_RUNNING, .flags = 0);
    REPORT(queue, "seen late", SCHEDM_TASK_RUNNING, WAITED(500));
    OK(schedm_report_app(queue, S("a"), SCHEDM_APP_RUNNING, &error));
    CHECK(totals_of(queue).waits == 2 && totals_of(queue).wait_seconds == 31);
    EQUAL(shown("sched_app_wait_seconds_sum"), 8);
}

TEST(a_restores_age_is_a_wait_or_a_run_and_a_negative_one_is_zero) {
    OK(schedm_restore_task(queue, TASK("skewed", SCHEDM_TASK_PENDING, WAITED(99)), (uint64_t)-1000000, &error));
    EQUAL(totals_of(queue).oldest_wait_seconds, 0);
    OK(schedm_restore_task(queue, TASK("runs", SCHEDM_TASK_RUNNING, .count = 2), 40 * SECOND, &error));
    OK(schedm_restore_app_with(queue, APP("old", SCHEDM_APP_PENDING, .flags = 0), 9 * SECOND, &error));
    OK(schedm_restore_app_with(queue, APP("skewed", SCHEDM_APP_PENDING, .flags = 0), -SECOND, &error));
    CHECK(SUM("sched_tasks_entered_total") == 0 && SUM("sched_apps_entered_total") == 0);
    REPORT(queue, "runs", SCHEDM_TASK_FINISHED, .flags = 0);
    OK(schedm_report_app(queue, S("old"), SCHEDM_APP_RUNNING, &error));
    OK(schedm_report_app(queue, S("skewed"), SCHEDM_APP_RUNNING, &error));
    CHECK(shown("sched_run_seconds_sum") == 80 && shown("sched_app_wait_seconds_sum") == 9);
}

TEST(a_cause_is_kept_until_another_is_given_or_the_task_waits_anew) {
    schedm_cause_t licence = 0, found = 0;
    OK(schedm_declare_cause(registry, S("licence"), SCHEDM_LIMITED_CAUSE, &licence, &error));
    OK(schedm_find_cause(registry, S("licence"), &found, &error));
    EQUAL(found, licence);
    REPORT(queue, "t", SCHEDM_TASK_PENDING, .cause = licence, .count = 2);
    advance_to(4);
    REPORT(queue, "t", SCHEDM_TASK_PENDING, WITH({cpu, 1}));
    advance_to(5);
    CHECK(waiting_of(cluster, licence).tasks == 2 && waiting_of(cluster, licence).seconds == 10);
    REPORT(queue, "t", SCHEDM_TASK_RUNNING, .cause = SCHEDM_CAUSE_GANG);
    REPORT(queue, "t", SCHEDM_TASK_PENDING, .flags = 0);
    CHECK(waiting_of(queue, SCHEDM_CAUSE_UNKNOWN).tasks == 2 && SUM("sched_waiting_tasks") == 2);
    REPORT(queue, "t", SCHEDM_TASK_KILLED, .flags = 0);
    EQUAL(shown("sched_abandoned_total"), 2);
}

TEST(the_constants_are_the_built_in_causes) {
    const struct {
        const char *name;
        schedm_cause_t cause;
    } causes[] = {{"unknown", SCHEDM_CAUSE_UNKNOWN},
                  {"capacity", SCHEDM_CAUSE_CAPACITY},
                  {"placement", SCHEDM_CAUSE_PLACEMENT},
                  {"priority", SCHEDM_CAUSE_PRIORITY},
                  {"gang", SCHEDM_CAUSE_GANG},
                  {"queue_limit", SCHEDM_CAUSE_QUEUE_LIMIT},
                  {"user_limit", SCHEDM_CAUSE_USER_LIMIT}};
    for (size_t index = 0; index < sizeof causes / sizeof *causes; index++) {
        schedm_cause_t found = 0;
        OK(schedm_find_cause(registry, S(causes[index].name), &found, &error));
        EQUAL(found, causes[index].cause);
        EQUAL(SUM("sched_waiting_seconds_total", "cause", causes[index].name), 0);
    }
}

TEST(a_cause_must_be_declared_and_there_are_at_most_64) {
#define UNKNOWN_CAUSE(call, cause) REFUSED(call, SCHEDM_NOT_FOUND, "unknown_cause", cause)
    schedm_cause_t cause = 0;
    UNKNOWN_CAUSE(schedm_find_cause(registry, S("weather"), &cause, &error), "weather");
    ADJUSTED(schedm_report_task(queue, TASK("t", SCHEDM_TASK_PENDING, .cause = 8), &error), "8");
    ADJUSTED(schedm_report_task(queue, TASK("t", SCHEDM_TASK_PENDING, .cause = 257), &error), "257");
    UNKNOWN_CAUSE(schedm_read_waiting(queue, SCHEDM_OWN, 8, &(schedm_waiting_t){0}, &error), "8");
    CONFLICTS(schedm_declare_cause(registry, S("gang"), SCHEDM_LIMITED_CAUSE, &cause, &error), "gang");
    MALFORMED(schedm_declare_cause(registry, S("weather"), 3, &cause, &error), "kind");
    MALFORMED(schedm_declare_cause(registry, S(""), SCHEDM_LIMITED_CAUSE, &cause, &error), "name");
    for (int number = 8; number <= 64; number++) {
        char name[16];
        snprintf(name, sizeof name, "%d", number);
        OK(schedm_declare_cause(registry, S(name), SCHEDM_ELIGIBLE_CAUSE, &cause, &error));
    }
    REPORT(queue, "t", SCHEDM_TASK_PENDING, .cause = cause);
    EQUAL(SUM("sched_waiting_tasks", "cause", "64"), 1);
    MALFORMED(schedm_declare_cause(registry, S("65"), SCHEDM_ELIGIBLE_CAUSE, &cause, &error), "64");
    OK(schedm_declare_cause(registry, S("gang"), SCHEDM_ELIGIBLE_CAUSE, &cause, &error));
    EQUAL(cause, SCHEDM_CAUSE_GANG);
}

TEST(a_preemption_counts_its_pair_and_the_lost_work) {
    const char *ids[] = {"requeued", "saved", "finished in time", "evicted"};
    for (size_t index = 0; index < 4; index++) {
        REPORT(queue, ids[index], SCHEDM_TASK_RUNNING, WITH({cpu, 2}, {memory, -1}));
    }
    advance_to(10);
    REPORT(queue, "saved", SCHEDM_TASK_RUNNING, .by = S("high"));
    REPORT(queue, "finished in time", SCHEDM_TASK_RUNNING, .by = S("high"));
    REPORT(queue, "requeued", SCHEDM_TASK_PENDING, .by = S("high"));
    REPORT(queue, "saved", SCHEDM_TASK_KILLED, .flags = SCHEDM_REPORT_KEPT);
    REPORT(queue, "finished in time", SCHEDM_TASK_FINISHED, .flags = 0);
    REPORT(queue, "evicted", SCHEDM_TASK_EVICTED, .flags = 0);
    // The next run has forgotten who preempted the last.
    REPORT(queue, "requeued", SCHEDM_TASK_RUNNING, .flags = 0);
    REPORT(queue, "requeued", SCHEDM_TASK_FAILED, .flags = 0);
    EQUAL(shown("sched_preempted_total"), 3);
    EQUAL(SUM("sched_preemption_pairs_total", "queue", "root.a", "by", "high"), 2);
    EQUAL(SUM("sched_preemption_pairs_total", "by", "(unknown)"), 1);
    EQUAL(SUM("sched_lost_resource_seconds_total"), 40);
}

static void preempt(const schedm_queue_t *victims, const char *by) {
    REPORT(victims, "t", SCHEDM_TASK_RUNNING, .flags = 0);
    REPORT(victims, "t", SCHEDM_TASK_KILLED, .by = S(by));
}

TEST(pairs_past_their_limit_go_to_other_and_a_queue_takes_its_own_along) {
    restart(OPTIONS(.max_preemption_pairs = 2));
    const schedm_queue_t *other = open_queue("root.b");
    preempt(queue, "x");
    preempt(other, "x");
    preempt(queue, "y");
    preempt(queue, "z");
    preempt(queue, "x");
    CHECK(SUM("sched_preemption_pairs_total", "by", "(other)") == 2 && SUM("sched_preemption_pairs_total") == 5);
    CHECK(SUM("sched_library_used", "limit", "preemption_pairs") == 2 && refusals(NULL) == 0);
    OK(schedm_remove_queue(registry, S("root.b"), &error));
    EQUAL(SUM("sched_library_used", "limit", "preemption_pairs"), 1);
    preempt(queue, "y");
    EQUAL(SUM("sched_preemption_pairs_total", "by", "y"), 1);
}

TEST(a_host_that_spells_the_overflow_value_shares_its_series) {
    restart(OPTIONS(.max_preemption_pairs = 1));
    preempt(queue, "(other)");
    preempt(queue, "x");
    preempt(queue, "y");
    const char *first = strstr(render("/metrics"), "by=\"(other)\"");
    CHECK(first && !strstr(first + 1, "by=\"(other)\"") && SUM("sched_preemption_pairs_total") == 3);
}

TEST(a_struct_of_an_earlier_header_is_read_as_far_as_its_size) {
    schedm_task_t *task = TASK("t", SCHEDM_TASK_PENDING, .count = 5);
    task->size = offsetof(schedm_task_t, flags);
    OK(schedm_report_task(queue, task, &error));
    EQUAL(count_of(queue, SCHEDM_TASK_PENDING).current, 1);
}

TEST(unknown_flags_and_short_structs_are_refused) {
    MALFORMED(schedm_report_task(queue, TASK("t", SCHEDM_TASK_PENDING, .flags = 1U << 30), &error), "flags");
    MALFORMED(schedm_report_app_with(queue, APP("a", SCHEDM_APP_PENDING, .flags = 1U << 30), &error), "flags");
    MALFORMED(schedm_report_app_with(queue, &(schedm_app_t){.size = 8}, &error), "size");
    MALFORMED(schedm_report_node(cluster, &(schedm_node_t){.size = 8}, &error), "size");
    MALFORMED(schedm_declare_resource(registry, RESOURCE("gpu", .flags = 1U << 30), &cpu, &error), "flags");
}

TEST(queues_show_runs_and_application_waits_only_by_the_option) {
    for (uint32_t flags = 0; flags <= SCHEDM_QUEUE_HISTOGRAMS; flags += SCHEDM_QUEUE_HISTOGRAMS) {
        restart(OPTIONS(.flags = flags));
        preempt(queue, "x");
        OK(schedm_report_app_with(queue, APP("a", SCHEDM_APP_RUNNING, WAITED(1)), &error));
        CHECK(shown("sched_run_seconds_count") == 1 && shown("sched_app_wait_seconds_count") == 1);
        EQUAL(page_has("sched_queue_run_seconds"), flags != 0);
        EQUAL(page_has("sched_queue_app_wait_seconds"), flags != 0);
    }
}

TEST(the_bounds_of_waits_are_an_option) {
    restart(OPTIONS(.wait_buckets = ARRAY(uint64_t, SECOND / 2, 7 * SECOND)));
    REPORT(queue, "t", SCHEDM_TASK_RUNNING, WAITED(7));
    CHECK(shown("sched_wait_seconds_bucket{le=\"0.5\"}") == 0 && isnan(shown("sched_wait_seconds_bucket{le=\"1\"}")));
    EQUAL(shown("sched_wait_seconds_bucket{le=\"7\"}"), 1);
    STATUS(schedm_registry_new(OPTIONS(.wait_buckets = ARRAY(uint64_t, 2, 1)), &(schedm_registry_t *){NULL}, &error),
           SCHEDM_INVALID_ARGUMENT);
    STATUS(schedm_registry_new(OPTIONS(.wait_bucket_count = 1), &(schedm_registry_t *){NULL}, &error),
           SCHEDM_NULL_ARGUMENT);
}

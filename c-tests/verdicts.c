// Reading what is held and the verdicts, and what stops their clock. The rule's own cases are replayed from logs.

#include "harness.h"

#include <math.h>

static double held(const schedm_queue_t *owner, schedm_scope_t scope) {
    double amount = NAN;
    OK(schedm_read_held(owner, scope, cpu, &amount, &error));
    return amount;
}

static void starve(void) {
    OK(schedm_set_resource(queue, SCHEDM_GUARANTEED, cpu, 4, &error));
    REPORT(queue, "waits", SCHEDM_TASK_PENDING, WITH({cpu, 2}));
}

TEST(held_is_every_holding_task_but_the_revocable_and_the_direct_allocation) {
    REPORT(queue, "victim", SCHEDM_TASK_RUNNING, WITH({cpu, 1}), .held_as = SCHEDM_PREEMPTING);
    REPORT(queue, "revocable", SCHEDM_TASK_RUNNING, WITH({cpu, 2}), .held_as = SCHEDM_REVOCABLE_ALLOCATED);
    OK(schedm_set_resource(queue, SCHEDM_ALLOCATED, cpu, 4, &error));
    OK(schedm_set_resource(queue, SCHEDM_PREEMPTING, cpu, 8, &error));
    CHECK(held(queue, SCHEDM_OWN) == 5 && held(cluster, SCHEDM_OWN) == 0 && held(cluster, SCHEDM_SUBTREE) == 5);
    REFUSED(schedm_read_held(queue, SCHEDM_OWN, 77, &(double){0}, &error), SCHEDM_NOT_FOUND, "unknown_resource", "77");
}

TEST(each_verdict_reads_back_with_its_time) {
    OK(schedm_set_resource(cluster, SCHEDM_TOTAL, cpu, 100, &error));
    starve();
    advance_to(3);
    CHECK(verdicts_of(queue).current == SCHEDM_STARVED && verdicts_of(cluster).current == SCHEDM_UNDERUSED);
    OK(schedm_set_resource(queue, SCHEDM_MAX, cpu, 0, &error));
    advance_to(10);
    CHECK(verdicts_of(queue).current == SCHEDM_LIMITED && verdicts_of(cluster).current == 0);
    CHECK(verdicts_of(queue).starved_seconds == 3 && verdicts_of(queue).limited_seconds == 7);
    CHECK(verdicts_of(cluster).underused_seconds == 3 && totals_of(queue).starved_seconds == 3);
}

static int32_t check_starves_its_queue(void *context, const schedm_task_info_t *task) {
    (void)context;
    CHECK(task->obstacle == SCHEDM_OBSTACLE_FULL && is_text(task->obstacle_name, "full") && task->explanation.len > 0);
    CHECK(task->verdicts == SCHEDM_STARVED && is_text(task->starved_queue, "root.a") && task->limiting_queue.len == 0);
    return 0;
}

TEST(an_obstacle_reads_back_with_who_is_owed_and_who_borrows) {
    const schedm_queue_t *hog = open_queue("root.hog");
    OK(schedm_set_resource(cluster, SCHEDM_TOTAL, cpu, 8, &error));
    REPORT(hog, "runs", SCHEDM_TASK_RUNNING, WITH({cpu, 8}));
    starve();
    advance_to(7);
    schedm_waiting_t full;
    schedm_balance_t owed, borrows;
    double wait = 0;
    OK(schedm_read_task(registry, S("waits"), check_starves_its_queue, NULL, &error));
    OK(schedm_list_waiting(queue, SCHEDM_OWN, 1, check_starves_its_queue, NULL, &error));
    OK(schedm_read_obstacle(cluster, SCHEDM_SUBTREE, SCHEDM_OBSTACLE_FULL, &full, &error));
    OK(schedm_read_balance(queue, cpu, &owed, &error));
    OK(schedm_read_balance(hog, cpu, &borrows, &error));
    OK(schedm_read_starved_wait(queue, &wait, &error));
    CHECK(full.tasks == 1 && full.seconds == 7 && wait == 7);
    CHECK(owed.guaranteed_shortfall == 2 && owed.fair_share_shortfall == 0 && borrows.borrowed == 8);
    MALFORMED(schedm_read_obstacle(queue, SCHEDM_OWN, 8, &full, &error), "obstacle");
    REFUSED(schedm_read_balance(queue, 77, &owed, &error), SCHEDM_NOT_FOUND, "unknown_resource", "77");
}

TEST(only_a_max_may_be_unlimited) {
    OK(schedm_set_resources(queue, SCHEDM_MAX, AMOUNTS({cpu, INFINITY}, {memory, 1e300}), &error));
    OK(schedm_add_resources(queue, SCHEDM_MAX, AMOUNTS({cpu, -5}, {memory, INFINITY}), &error));
    CHECK(amount_of(queue, SCHEDM_MAX, cpu) == INFINITY && amount_of(queue, SCHEDM_MAX, memory) == INFINITY);
    INVALID(schedm_set_resource(queue, SCHEDM_GUARANTEED, cpu, INFINITY, &error), "invalid_number", "amount");
    INVALID(schedm_set_resource(queue, SCHEDM_MAX, cpu, -INFINITY, &error), "invalid_number", "amount");
    INVALID(schedm_set_resource(queue, SCHEDM_MAX, cpu, NAN, &error), "invalid_number", "amount");
}

TEST(a_type_can_be_ignored_until_its_first_use) {
    schedm_resource_t vcores = 0, again = 0;
    OK(schedm_declare_resource(registry, RESOURCE("vcores", .flags = SCHEDM_RESOURCE_IGNORED), &vcores, &error));
    OK(schedm_set_resources(queue, SCHEDM_MAX, AMOUNTS({vcores, 0}), &error));
    REPORT(queue, "t", SCHEDM_TASK_PENDING, WITH({vcores, 1}, {cpu, 1}));
    EQUAL(verdicts_of(queue).current, 0);
    OK(schedm_declare_resource(registry, RESOURCE("vcores", .flags = SCHEDM_RESOURCE_IGNORED), &again, &error));
    EQUAL(again, vcores);
    OK(schedm_register_resource(registry, S("vcores"), &again, &error));
    CHECK(again == vcores && verdicts_of(queue).current == 0);
    CONFLICTS(schedm_declare_resource(registry, RESOURCE("cpu", .flags = SCHEDM_RESOURCE_IGNORED), &again, &error),
              "cpu");
}

TEST(a_types_scale_is_a_finite_number_that_is_not_negative) {
    schedm_resource_t type = 0;
    const double scales[] = {-1, NAN, INFINITY};
    for (size_t index = 0; index < sizeof scales / sizeof *scales; index++) {
        INVALID(schedm_declare_resource(registry, RESOURCE("gpu", .scale = scales[index]), &type, &error),
                "invalid_number", "scale");
    }
    OK(schedm_declare_resource(registry, RESOURCE("cpu", .unit = S("cores"), .scale = 0.001), &type, &error));
    OK(schedm_set_resource(queue, SCHEDM_MAX, type, 1500, &error));
    EQUAL(SUM("sched_queue_resource", "state", "max", "resource", "cpu"), 1500);
}

TEST(standing_by_stops_the_integrals_and_not_the_waits) {
    starve();
    advance_to(1);
    OK(schedm_set_leader(registry, 0, &error));
    advance_to(50);
    OK(schedm_set_leader(registry, 0, &error));
    advance_to(100);
    OK(schedm_set_leader(registry, 1, &error));
    advance_to(102);
    CHECK(verdicts_of(queue).starved_seconds == 3 && waiting_of(queue, SCHEDM_CAUSE_UNKNOWN).seconds == 3);
    EQUAL(totals_of(queue).oldest_wait_seconds, 102);
}

TEST(a_stale_registry_hides_its_gauges_and_counts_no_time) {
    starve();
    advance_to(1);
    OK(schedm_set_stale(registry, S("the scheduler does not answer"), &error));
    OK(schedm_set_leader(registry, 1, &error));
    advance_to(100);
    CHECK(shown("sched_stale") == 1 && isnan(SUM("sched_queue_tasks")) && SUM("sched_tasks_entered_total") == 1);
    OK(schedm_set_stale(registry, S(""), &error));
    advance_to(102);
    CHECK(shown("sched_stale") == 0 && SUM("sched_tasks") == 1 && verdicts_of(queue).starved_seconds == 3);
}

TEST(a_reset_can_keep_the_settings) {
    starve();
    OK(schedm_set_resource(queue, SCHEDM_ALLOCATED, cpu, 1, &error));
    OK(schedm_reset_queue(queue, SCHEDM_RESET_KEEP_SETTINGS, &error));
    CHECK(held(queue, SCHEDM_OWN) == 0 && verdicts_of(queue).current == 0);
    OK(schedm_reset(registry, SCHEDM_RESET_KEEP_SETTINGS | SCHEDM_RESET_COUNTERS, &error));
    REPORT(queue, "waits", SCHEDM_TASK_PENDING, WITH({cpu, 2}));
    EQUAL(verdicts_of(queue).current, SCHEDM_STARVED);
    OK(schedm_reset(registry, 0, &error));
    CHECK(amount_of(queue, SCHEDM_GUARANTEED, cpu) == 0 && verdicts_of(queue).current == 0);
}

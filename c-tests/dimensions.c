// Rows by user, priority and the like.

#include "harness.h"

#include <math.h>

#define USER(name) .dimensions = {S(name)}

static double tasks_of(const char *user) {
    return SUM("sched_by_user_tasks", "user", user);
}

TEST(a_row_follows_its_task_through_phases_values_and_queues) {
    CHECK(declare_dimension("user", 0, 0) == 0 && declare_dimension("priority", 0, SCHEDM_DIMENSION_WAITS) == 1);
    const schedm_queue_t *other = open_queue("root.b");
    REPORT(queue, "t", SCHEDM_TASK_PENDING, WITH({cpu, 2}), .count = 3, .dimensions = {S("ann"), S("high")});
    REPORT(queue, "nobody's", SCHEDM_TASK_RUNNING, WITH({cpu, 100}));
    EQUAL(SUM("sched_by_user_resource", "user", "ann", "phase", "waiting"), 6);
    advance_to(4);
    REPORT(queue, "t", SCHEDM_TASK_RUNNING, .held_as = SCHEDM_REVOCABLE_ALLOCATED);
    EQUAL(SUM("sched_by_user_resource", "phase", "holding"), 6);
    REPORT(queue, "t", SCHEDM_TASK_RUNNING, .flags = 0);
    advance_to(5);
    REPORT(other, "t", SCHEDM_TASK_RUNNING, USER("bo"));
    advance_to(15);
    CHECK(tasks_of("ann") == 0 && tasks_of("bo") == 3 && SUM("sched_by_priority_tasks", "queue", "root.b") == 3);
    EQUAL(SUM("sched_by_user_resource_seconds_total", "queue", "root.a", "user", "ann"), 6);
    EQUAL(SUM("sched_by_user_resource_seconds_total", "queue", "root.b", "user", "bo"), 60);
    EQUAL(SUM("sched_by_priority_wait_seconds_sum", "queue", "root.a", "priority", "high"), 12);
    CHECK(!page_has("sched_by_user_wait_seconds") && isnan(SUM("sched_by_user_tasks", "queue", "root")));
}

TEST(rows_past_the_cap_share_other_until_one_has_been_idle_for_an_hour) {
    declare_dimension("user", 1, 0);
    REPORT(queue, "1", SCHEDM_TASK_RUNNING, USER("ann"));
    REPORT(queue, "2", SCHEDM_TASK_RUNNING, USER("bo"));
    REPORT(queue, "1", SCHEDM_TASK_FINISHED, .flags = 0);
    advance_to(3599);
    REPORT(queue, "3", SCHEDM_TASK_RUNNING, USER("cy"));
    CHECK(tasks_of("ann") == 0 && tasks_of("(other)") == 2);
    advance_to(3600);
    REPORT(queue, "2", SCHEDM_TASK_RUNNING, .flags = 0);
    REPORT(queue, "3", SCHEDM_TASK_RUNNING, USER("cy"));
    CHECK(isnan(tasks_of("ann")) && tasks_of("(other)") == 1 && tasks_of("cy") == 1 && refusals(NULL) == 0);
}

TEST(a_user_called_other_shares_the_overflow_row) {
    declare_dimension("user", 1, 0);
    REPORT(queue, "1", SCHEDM_TASK_RUNNING, USER("(other)"));
    REPORT(queue, "2", SCHEDM_TASK_RUNNING, USER("ann"));
    REPORT(queue, "3", SCHEDM_TASK_RUNNING, USER("bo"));
    CHECK(tasks_of("ann") == 1 && tasks_of("(other)") == 2);
}

TEST(rows_go_with_their_queue_and_free_their_room) {
    declare_dimension("user", 1, 0);
    REPORT(open_queue("root.b"), "1", SCHEDM_TASK_RUNNING, USER("ann"));
    EQUAL(SUM("sched_library_used", "limit", "user_rows"), 1);
    EQUAL(SUM("sched_library_limit", "limit", "user_rows"), 1);
    OK(schedm_remove_queue(registry, S("root.b"), &error));
    CHECK(!page_has("\"ann\"") && SUM("sched_library_used", "limit", "user_rows") == 0);
    REPORT(cluster, "2", SCHEDM_TASK_RUNNING, USER("bo"));
    EQUAL(shown("sched_by_user_tasks{user=\"bo\",phase=\"holding\"}"), 1);
}

TEST(a_reset_empties_the_rows_and_keeps_their_counters_unless_asked) {
    declare_dimension("user", 0, 0);
    REPORT(queue, "t", SCHEDM_TASK_RUNNING, WITH({cpu, 1}), USER("ann"));
    advance_to(5);
    OK(schedm_reset(registry, 0, &error));
    advance_to(50);
    CHECK(tasks_of("ann") == 0 && SUM("sched_by_user_resource_seconds_total") == 5);
    OK(schedm_reset(registry, SCHEDM_RESET_COUNTERS, &error));
    CHECK(!(SUM("sched_by_user_resource_seconds_total") > 0));
}

TEST(a_dimension_declared_late_finds_the_live_tasks_in_no_row) {
    REPORT(queue, "early", SCHEDM_TASK_PENDING, WITH({cpu, 1}));
    declare_dimension("user", 0, SCHEDM_DIMENSION_WAITS);
    advance_to(2);
    REPORT(queue, "early", SCHEDM_TASK_RUNNING, USER("ann"));
    CHECK(tasks_of("ann") == 1 && SUM("sched_by_user_wait_seconds_sum") == 2);
}

TEST(a_dimension_must_be_declared_and_make_a_legal_label) {
#define DECLARE(name, rows, flags) schedm_declare_dimension(registry, S(name), rows, flags, &dimension, &error)
#define UNKNOWN_DIMENSION(call, cause) REFUSED(call, SCHEDM_NOT_FOUND, "unknown_dimension", cause)
    schedm_dimension_t dimension = 9;
    UNKNOWN_DIMENSION(schedm_find_dimension(registry, S("user"), &dimension, &error), "user");
    ADJUSTED(schedm_report_task(queue, TASK("t", SCHEDM_TASK_RUNNING, USER("ann")), &error), "dimension");
    const char *illegal[] = {"no-dashes", "__name", "9", "queue", "partition", "phase", "resource", "le"};
    for (size_t index = 0; index < sizeof illegal / sizeof *illegal; index++) {
        MALFORMED(DECLARE(illegal[index], 0, 0), illegal[index]);
    }
    MALFORMED(DECLARE("user", 0, 1U << 30), "flags");
    EQUAL(dimension, 9);

    const char *names[] = {"a", "b", "c", "user"};
    for (size_t index = 0; index < SCHEDM_MAX_DIMENSIONS; index++) {
        EQUAL(declare_dimension(names[index], 0, 0), index);
    }
    MALFORMED(DECLARE("fifth", 0, 0), "4");
    CONFLICTS(DECLARE("user", 5, 0), "user");
    EQUAL(declare_dimension("user", 10000, 0), 3);
    OK(schedm_find_dimension(registry, S("user"), &dimension, &error));
    EQUAL(dimension, 3);
}

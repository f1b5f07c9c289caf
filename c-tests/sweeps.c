// Marks and sweeps, for a scheduler that may miss deletions.

#include "harness.h"

#include <math.h>

static uint64_t sweep(const schedm_queue_t *owner, schedm_mark_t mark, schedm_state_t ending) {
    uint64_t swept = 99;
    OK(schedm_sweep_tasks(owner, mark, ending, &swept, &error));
    return swept;
}

TEST(a_sweep_ends_what_its_subtree_has_not_seen_since_the_mark) {
    const schedm_queue_t *child = open_queue("root.a.x");
    REPORT(child, "gone", SCHEDM_TASK_RUNNING, WITH({cpu, 1}), .count = 3);
    REPORT(queue, "gave up", SCHEDM_TASK_PENDING, .flags = 0);
    REPORT(queue, "seen", SCHEDM_TASK_RUNNING, .flags = 0);
    REPORT(queue, "taken from", SCHEDM_TASK_PENDING, .count = 2);
    REPORT(open_queue("root.b"), "elsewhere", SCHEDM_TASK_RUNNING, .flags = 0);
    CHECK(isnan(shown("sched_last_sweep_time_seconds")));
    advance_to(10);
    const schedm_mark_t mark = take_mark();
    REPORT(queue, "seen", SCHEDM_TASK_RUNNING, .flags = SCHEDM_REPORT_EXISTING);
    REPORT(queue, "new", SCHEDM_TASK_RUNNING, .from = S("taken from"));
    EQUAL(sweep(queue, mark, SCHEDM_TASK_LOST), 4);
    EQUAL(sweep(queue, mark, SCHEDM_TASK_LOST), 0);
    CHECK(count_of(child, SCHEDM_TASK_LOST).entered == 3 && totals_of(child).releases == 3);
    CHECK(shown("sched_swept_tasks_total") == 4 && shown("sched_abandoned_total") == 1);
    CHECK(shown("sched_run_seconds_sum") == 30 && SUM("sched_tasks") == 4);
    EQUAL(shown("sched_last_sweep_time_seconds"), 1700000010);
}

TEST(a_sweep_without_an_ending_moves_no_other_counter) {
    REPORT(queue, "runs", SCHEDM_TASK_RUNNING, WITH({cpu, 1}), .by = S("high"));
    REPORT(open_partition("gpu"), "waits", SCHEDM_TASK_PENDING, .flags = 0);
    OK(schedm_sweep_tasks(cluster, take_mark(), SCHEDM_NO_STATE, NULL, &error));
    CHECK(SUM("sched_tasks") == 0 && totals_of(cluster).containers == 0 && shown("sched_swept_tasks_total") == 2);
    CHECK(totals_of(cluster).releases == 0 && SUM("sched_tasks_entered_total") == 2);
    CHECK(shown("sched_abandoned_total") == 0 && shown("sched_preempted_total") == 0);
    EQUAL(shown("sched_run_seconds_count"), 0);
}

TEST(marks_are_values_so_sweeps_can_overlap) {
    REPORT(queue, "before both", SCHEDM_TASK_RUNNING, .flags = 0);
    const schedm_mark_t first = take_mark();
    REPORT(queue, "between", SCHEDM_TASK_RUNNING, .count = 2);
    const schedm_mark_t second = take_mark();
    EQUAL(sweep(queue, 0, SCHEDM_TASK_LOST), 0);
    EQUAL(sweep(queue, first, SCHEDM_TASK_LOST), 1);
    EQUAL(sweep(queue, second, SCHEDM_TASK_LOST), 2);
}

TEST(a_refused_report_does_not_count_as_a_sighting) {
    REPORT(queue, "t", SCHEDM_TASK_RUNNING, .flags = 0);
    const schedm_mark_t mark = take_mark();
    STATUS(schedm_report_task(queue, TASK("t", SCHEDM_TASK_RUNNING, WITH({77, 1})), &error), SCHEDM_NOT_FOUND);
    EQUAL(sweep(queue, mark, SCHEDM_TASK_LOST), 1);
}

TEST(applications_and_nodes_have_sweeps_of_their_own) {
    const schedm_queue_t *top = open_partition("gpu");
    REPORT(queue, "t", SCHEDM_TASK_RUNNING, .flags = 0);
    OK(schedm_report_app(queue, S("gone"), SCHEDM_APP_RUNNING, &error));
    OK(schedm_report_node(cluster, NODE("gone", .free_count = 0), &error));
    OK(schedm_report_node(top, NODE("gone too", .free_count = 0), &error));
    const schedm_mark_t mark = take_mark();
    OK(schedm_report_app(queue, S("new"), SCHEDM_APP_RUNNING, &error));
    OK(schedm_report_node(top, NODE("new", .free_count = 0), &error));
    uint64_t apps = 0, nodes = 0;
    OK(schedm_sweep_apps(cluster, mark, SCHEDM_APP_KILLED, &apps, &error));
    OK(schedm_sweep_nodes(top, mark, &nodes, &error));
    CHECK(apps == 1 && count_of(queue, SCHEDM_APP_KILLED).entered == 1 && nodes == 1 && SUM("sched_nodes") == 2);
    OK(schedm_sweep_nodes(cluster, take_mark(), &nodes, &error));
    CHECK(nodes == 2 && SUM("sched_tasks") == 1 && shown("sched_swept_tasks_total") == 0);
}

TEST(a_bad_sweep_sweeps_nothing) {
    REPORT(queue, "t", SCHEDM_TASK_RUNNING, .flags = 0);
    const schedm_mark_t mark = take_mark();
    MALFORMED(schedm_sweep_tasks(queue, mark, SCHEDM_TASK_PENDING, NULL, &error), "pending");
    REFUSED(schedm_sweep_tasks(queue, mark, SCHEDM_APP_KILLED, NULL, &error), SCHEDM_NOT_FOUND, "unknown_state",
            "state");
    REFUSED(schedm_sweep_apps(queue, mark, SCHEDM_TASK_LOST, NULL, &error), SCHEDM_NOT_FOUND, "unknown_state", "state");
    MALFORMED(schedm_sweep_nodes(queue, mark, NULL, &error), "partition");
    // A number that was never a mark, such as a time, would sweep every task.
    MALFORMED(schedm_sweep_tasks(queue, START, SCHEDM_TASK_LOST, NULL, &error), "mark");
}

TEST(a_sweep_of_a_removed_queue_does_not_reach_its_successor) {
    OK(schedm_remove_queue(registry, S("root.a"), &error));
    REPORT(open_queue("root.a"), "t", SCHEDM_TASK_RUNNING, .flags = 0);
    EQUAL(sweep(queue, take_mark(), SCHEDM_TASK_LOST), 0);
    EQUAL(SUM("sched_tasks"), 1);
}

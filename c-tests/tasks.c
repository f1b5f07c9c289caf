// Tasks and applications, by the ledger and the direct way.

#include "harness.h"

#include <stdio.h>

static schedm_status_t report(const schedm_queue_t *owner, const char *id, schedm_state_t state) {
    return schedm_report_task(owner, TASK(id, state, .held_as = 0), &error);
}

TEST(a_task_waits_moves_runs_and_ends) {
    const schedm_queue_t *other = open_queue("root.b");
    OK(schedm_set_resource(queue, SCHEDM_GUARANTEED, cpu, 4, &error));
    OK(schedm_report_task(queue, TASK("t", SCHEDM_TASK_PENDING, WITH({cpu, 2})), &error));
    advance_to(3);
    CHECK(amount_of(queue, SCHEDM_PENDING, cpu) == 2 && totals_of(queue).oldest_wait_seconds == 3);
    OK(report(other, "t", SCHEDM_TASK_PENDING));
    advance_to(5);
    OK(report(other, "t", SCHEDM_TASK_RUNNING));
    CHECK(amount_of(cluster, SCHEDM_PENDING, cpu) == 0 && amount_of(other, SCHEDM_ALLOCATED, cpu) == 2);
    CHECK(totals_of(queue).waits == 0 && totals_of(other).wait_seconds == 5 && totals_of(other).containers == 1);
    EQUAL(totals_of(queue).starved_seconds, 3);
    advance_to(15);
    OK(schedm_report_task(queue, TASK("t", SCHEDM_TASK_FAILED, .source = S("agent"), .reason = S("oom")), &error));
    advance_to(100);

    EQUAL(count_of(other, SCHEDM_TASK_FAILED).entered, 1);
    EQUAL(count_of(cluster, SCHEDM_TASK_PENDING).entered, 1);
    EQUAL(shown("sched_task_statuses_total{state=\"failed\",source=\"agent\",reason=\"oom\"}"), 1);
    EQUAL(shown("sched_queue_tasks{queue=\"root.b\",state=\"running\"}"), 0);
    EQUAL(shown("sched_queue_resource{queue=\"root.b\",state=\"allocated\",resource=\"cpu\"}"), 0);
    double cpu_seconds = 0;
    OK(schedm_read_resource_seconds(other, SCHEDM_OWN, cpu, &cpu_seconds, &error));
    EQUAL(cpu_seconds, 20);
}

TEST(an_id_is_any_bytes) {
    OK(schedm_report_app(queue, (schedm_str_t){"\xff\0a", 3}, SCHEDM_APP_RUNNING, &error));
    OK(schedm_report_app(queue, (schedm_str_t){"\xff\0b", 3}, SCHEDM_APP_RUNNING, &error));
    EQUAL(count_of(queue, SCHEDM_APP_RUNNING).current, 2);
}

TEST(a_task_ended_twice_is_released_once) {
    OK(report(queue, "t", SCHEDM_TASK_RUNNING));
    OK(report(queue, "t", SCHEDM_TASK_FINISHED));
    REFUSED(report(queue, "t", SCHEDM_TASK_KILLED), SCHEDM_UNKNOWN_ID, "unknown_task", "\"t\"");
    REFUSED(schedm_report_app(queue, S("t"), SCHEDM_APP_KILLED, &error), SCHEDM_UNKNOWN_ID, "unknown_app", "\"t\"");
    EQUAL(totals_of(queue).releases, 1);
}

TEST(a_task_pending_twice_and_killed_leaves_nothing) {
    OK(schedm_report_task(queue, TASK("t", SCHEDM_TASK_PENDING, WITH({cpu, 1})), &error));
    OK(schedm_report_task(queue, TASK("t", SCHEDM_TASK_PENDING, WITH({memory, 1})), &error));
    OK(report(queue, "t", SCHEDM_TASK_KILLED));
    const char *gauges[] = {"sched_queue_tasks", "sched_queue_resource", "sched_queue_oldest_wait_seconds"};
    for (size_t index = 0; index < 3; index++) {
        EQUAL(SUM(gauges[index], "queue", "root.a"), 0);
    }
    EQUAL(totals_of(queue).releases, 0);
}

TEST(an_application_that_goes_back_to_running_never_counts_below_zero) {
    restart(OPTIONS(.flags = SCHEDM_HISTORY));
    schedm_state_t completing = 0;
    OK(schedm_declare_state(registry, SCHEDM_STATE_OF_APP, S("completing"), SCHEDM_PHASE_PAUSED, &completing, &error));
    const schedm_state_t path[] = {SCHEDM_APP_RUNNING, completing, SCHEDM_APP_RUNNING, SCHEDM_APP_COMPLETED};
    for (int64_t step = 0; step < 4; step++) {
        OK(schedm_report_app(queue, S("app"), path[step], &error));
        advance_to(60 * (step + 1));
        schedm_history_record_t newest;
        OK(schedm_read_history(registry, &newest, 1, &(size_t){0}, &error));
        EQUAL(newest.apps, step % 2 == 0);
        EQUAL(shown("sched_apps{state=\"running\"}"), step % 2 == 0);
    }
}

enum { RACED_TASKS = 2000 };

static void *report_all(void *state) {
    for (int number = 0; number < RACED_TASKS; number++) {
        char id[16];
        snprintf(id, sizeof id, "%d", number);
        schedm_report_task(queue, TASK(id, *(schedm_state_t *)state, .held_as = 0), NULL);
    }
    return NULL;
}

TEST(of_two_racing_endings_one_counts) {
    report_all(&(schedm_state_t){SCHEDM_TASK_RUNNING});
    race(report_all, &(schedm_state_t){SCHEDM_TASK_FINISHED}, &(schedm_state_t){SCHEDM_TASK_KILLED});
    EQUAL(count_of(queue, SCHEDM_TASK_FINISHED).entered + count_of(queue, SCHEDM_TASK_KILLED).entered, RACED_TASKS);
    EQUAL(totals_of(queue).releases, RACED_TASKS);
    EQUAL(refusals("unknown_task"), RACED_TASKS);
}

TEST(recovered_work_is_not_counted_as_new) {
    OK(schedm_report_task(queue, TASK("runs", SCHEDM_TASK_RUNNING, WITH({cpu, 2})), &error));
    OK(schedm_report_app(queue, S("app"), SCHEDM_APP_RUNNING, &error));
    OK(schedm_reset(registry, 0, &error));
    CHECK(count_of(queue, SCHEDM_TASK_RUNNING).current == 0 && amount_of(queue, SCHEDM_ALLOCATED, cpu) == 0);
    OK(schedm_restore_task(queue, TASK("runs", SCHEDM_TASK_RUNNING, WITH({cpu, 2})), 0, &error));
    OK(schedm_restore_task(queue, TASK("waits", SCHEDM_TASK_PENDING, WITH({cpu, 1})), 90 * SECOND, &error));
    OK(schedm_restore_app(queue, S("app"), SCHEDM_APP_RUNNING, &error));

    CHECK(count_of(queue, SCHEDM_TASK_RUNNING).current == 1 && count_of(queue, SCHEDM_TASK_RUNNING).entered == 1);
    CHECK(count_of(queue, SCHEDM_TASK_PENDING).current == 1 && count_of(queue, SCHEDM_TASK_PENDING).entered == 0);
    CHECK(count_of(queue, SCHEDM_APP_RUNNING).current == 1 && count_of(queue, SCHEDM_APP_RUNNING).entered == 1);
    const schedm_queue_totals_t totals = totals_of(queue);
    CHECK(totals.allocations == 1 && totals.releases == 0 && totals.waits == 0 && totals.oldest_wait_seconds == 90);
    EQUAL(amount_of(queue, SCHEDM_ALLOCATED, cpu), 2);
}

TEST(resetting_a_queue_spares_its_children_and_lowers_no_sum_of_children) {
    const schedm_queue_t *child = open_queue("root.a.x");
    OK(report(queue, "own", SCHEDM_TASK_RUNNING));
    OK(report(child, "child", SCHEDM_TASK_RUNNING));
    OK(schedm_reset_queue(queue, SCHEDM_RESET_COUNTERS, &error));
    EQUAL(count_of(queue, SCHEDM_TASK_RUNNING).current, 1);
    EQUAL(totals_of(queue).allocations, 2);
    OK(schedm_reset_queue(child, SCHEDM_RESET_COUNTERS, &error));
    CHECK(totals_of(child).allocations == 0 && totals_of(queue).allocations == 2);
    EQUAL(totals_of(cluster).allocations, 2);
    OK(schedm_reset(registry, SCHEDM_RESET_COUNTERS, &error));
    EQUAL(totals_of(cluster).allocations, 0);
}

TEST(direct_counts_add_to_the_ledgers) {
    OK(report(queue, "t", SCHEDM_TASK_RUNNING));
    OK(schedm_move_count(queue, SCHEDM_NO_STATE, SCHEDM_TASK_PENDING, 5, 0, &error));
    OK(schedm_move_count(queue, SCHEDM_TASK_PENDING, SCHEDM_TASK_RUNNING, 7, SCHEDM_MOVE_UNCOUNTED, &error));
    EQUAL(shown("sched_tasks{state=\"pending\"}"), -2);
    EQUAL(shown("sched_tasks_entered_total{state=\"pending\"}"), 5);
    CHECK(count_of(queue, SCHEDM_TASK_RUNNING).current == 8 && count_of(queue, SCHEDM_TASK_RUNNING).entered == 1);
    OK(schedm_move_count(queue, SCHEDM_TASK_RUNNING, SCHEDM_TASK_RUNNING, 3, 0, &error));
    CHECK(count_of(queue, SCHEDM_TASK_RUNNING).current == 8 && count_of(queue, SCHEDM_TASK_RUNNING).entered == 4);
    OK(schedm_set_count(queue, SCHEDM_TASK_RUNNING, 2, &error));
    EQUAL(count_of(queue, SCHEDM_TASK_RUNNING).current, 3);
    OK(schedm_count_allocations(queue, 10, &error));
    OK(schedm_count_releases(queue, 4, &error));
    EQUAL(totals_of(queue).containers, 7);
    OK(schedm_count_task_status(registry, SCHEDM_TASK_LOST, S("master"), S("gone"), &error));
    EQUAL(shown("sched_task_statuses_total{state=\"lost\",source=\"master\",reason=\"gone\"}"), 1);
}

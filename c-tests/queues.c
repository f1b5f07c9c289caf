#include "harness.h"

#include <math.h>

TEST(a_parent_shows_its_own_and_its_childrens) {
    const schedm_queue_t *root = open_queue("root");
    OK(schedm_set_resource(root, SCHEDM_ALLOCATED, cpu, 1, &error));
    OK(schedm_set_resource(queue, SCHEDM_ALLOCATED, cpu, 2, &error));
    OK(schedm_set_resource(open_queue("root.a.x"), SCHEDM_ALLOCATED, cpu, 4, &error));
    OK(schedm_set_resource(queue, SCHEDM_MAX, cpu, 9, &error));
    EQUAL(shown("sched_queue_resource{queue=\"root\",state=\"allocated\",resource=\"cpu\"}"), 7);
    EQUAL(shown("sched_resource{state=\"allocated\",resource=\"cpu\"}"), 7);
    EQUAL(shown("sched_queue_info{queue=\"root.a\",parent=\"root\",leaf=\"false\"}"), 1);
    EQUAL(amount_of(root, SCHEDM_MAX, cpu), 0);
    double own = 0;
    OK(schedm_read_resource(root, SCHEDM_OWN, SCHEDM_ALLOCATED, cpu, &own, &error));
    EQUAL(own, 1);
}

TEST(without_roll_up_each_level_shows_its_own) {
    restart(OPTIONS(.flags = SCHEDM_NO_ROLL_UP));
    OK(schedm_count_allocations(queue, 3, &error));
    EQUAL(shown("sched_queue_allocations_total{queue=\"root\"}"), 0);
    EQUAL(shown("sched_allocations_total"), 0);
    EQUAL(totals_of(cluster).allocations, 3);
}

TEST(a_removed_queue_leaves_no_series_and_no_counter_falls) {
    const schedm_queue_t *doomed = open_queue("root.doomed.leaf");
    const uint32_t summed = SCHEDM_FAMILY_PER_QUEUE | SCHEDM_FAMILY_SUMMED;
    schedm_counter_add(open_counter(declare(FAMILY(SCHEDM_COUNTER, "c", .flags = summed)), doomed, NULL), 5);
    schedm_histogram_record(open_histogram(declare(FAMILY(SCHEDM_TIMER, "t", .flags = summed)), doomed, NULL), 5);
    schedm_gauge_set(open_gauge(declare(FAMILY(SCHEDM_GAUGE, "g", .flags = SCHEDM_FAMILY_PER_QUEUE)), doomed, NULL), 5);
    OK(schedm_set_resource(doomed, SCHEDM_GUARANTEED, cpu, 8, &error));
    OK(schedm_report_app(doomed, S("app"), SCHEDM_APP_RUNNING, &error));
    OK(schedm_report_task(doomed, TASK("waits", SCHEDM_TASK_PENDING, WITH({cpu, 1})), &error));
    OK(schedm_report_task(doomed, TASK("runs", SCHEDM_TASK_PENDING, WITH({cpu, 2})), &error));
    OK(schedm_report_task(doomed, TASK("runs", SCHEDM_TASK_RUNNING, .held_as = 0), &error));
    advance_to(10);
    CHECK(page_has("doomed"));

    OK(schedm_remove_queue(registry, S("root.doomed"), &error));
    OK(schedm_remove_queue(registry, S("root.doomed"), &error));
    CHECK(!page_has("doomed"));
    EQUAL(shown("sched_queue_c_total{queue=\"root\"}"), 5);
    EQUAL(shown("sched_queue_t_seconds_count{queue=\"root\"}"), 1);
    EQUAL(shown("sched_queue_resource_seconds_total{queue=\"root\",resource=\"cpu\"}"), 20);
    const schedm_queue_totals_t totals = totals_of(cluster);
    CHECK(totals.allocations == 1 && totals.releases == 1 && totals.waits == 1 && totals.oldest_wait_seconds == 0);
    EQUAL(count_of(cluster, SCHEDM_APP_RUNNING).current + count_of(cluster, SCHEDM_TASK_RUNNING).current, 0);
    EQUAL(refusals(NULL), 0);
    STATUS(schedm_report_task(queue, TASK("runs", SCHEDM_TASK_FINISHED, .held_as = 0), &error), SCHEDM_UNKNOWN_ID);
}

TEST(a_kept_handle_does_not_touch_a_new_queue_of_its_name) {
    const schedm_counter_t *counter =
        open_counter(declare(FAMILY(SCHEDM_COUNTER, "c", .flags = SCHEDM_FAMILY_PER_QUEUE)), queue, NULL);
    OK(schedm_remove_queue(registry, S("root.a"), &error));
    open_queue("root.a");
    const char *before = render("/metrics");
    schedm_counter_add(counter, 1);
    OK(schedm_set_resource(queue, SCHEDM_ALLOCATED, cpu, 1, &error));
    OK(schedm_count_allocations(queue, 1, &error));
    STATUS(schedm_read_totals(queue, SCHEDM_OWN, &(schedm_queue_totals_t){0}, &error), SCHEDM_GONE);
    CHECK(strcmp(before, render("/metrics")) == 0);
    // A task must not be lost, so it counts in the nearest ancestor.
    ADJUSTED(schedm_report_task(queue, TASK("t", SCHEDM_TASK_RUNNING, .flags = 0), &error), "removed");
    CHECK(totals_of(open_queue("root.a")).containers == 0 && totals_of(open_queue("root")).containers == 1);
}

TEST(names_that_would_collide_once_cleaned_stay_apart) {
    const char *paths[] = {"root.a-b", "root.a_b", "root.a.b"};
    for (int index = 0; index < 3; index++) {
        OK(schedm_set_count(open_queue(paths[index]), SCHEDM_TASK_PENDING, index + 1, &error));
    }
    EQUAL(shown("sched_queue_tasks{queue=\"root.a-b\",state=\"pending\"}"), 1);
    EQUAL(shown("sched_queue_tasks{queue=\"root.a_b\",state=\"pending\"}"), 2);
    EQUAL(shown("sched_queue_tasks{queue=\"root.a.b\",state=\"pending\"}"), 3);
    schedm_resource_t dotted = 0;
    schedm_resource_t plain = 0;
    OK(schedm_register_resource(registry, S("x.io/gpu"), &dotted, &error));
    OK(schedm_register_resource(registry, S("x_io_gpu"), &plain, &error));
    OK(schedm_set_resources(cluster, SCHEDM_TOTAL, AMOUNTS({dotted, 1}, {plain, 2}), &error));
    EQUAL(shown("sched_resource{state=\"total\",resource=\"x.io/gpu\"}"), 1);
    EQUAL(shown("sched_resource{state=\"total\",resource=\"x_io_gpu\"}"), 2);
}

TEST(a_type_left_out_of_a_set_reads_zero) {
    const char *cpus = "sched_queue_resource{queue=\"root.a\",state=\"pending\",resource=\"cpu\"}";
    const char *bytes = "sched_queue_resource{queue=\"root.a\",state=\"pending\",resource=\"memory\"}";
    CHECK(isnan(shown(cpus)));
    OK(schedm_set_resources(queue, SCHEDM_PENDING, AMOUNTS({memory, 8}, {cpu, 1}), &error));
    OK(schedm_set_resources(queue, SCHEDM_PENDING, AMOUNTS({memory, 4}), &error));
    CHECK(shown(cpus) == 0 && shown(bytes) == 4);
    OK(schedm_set_resource(queue, SCHEDM_PENDING, cpu, 2, &error));
    CHECK(shown(cpus) == 2 && shown(bytes) == 4);
    OK(schedm_set_resources(queue, SCHEDM_PENDING, NULL, 0, &error));
    CHECK(shown(cpus) == 0 && shown(bytes) == 0);
}

TEST(amounts_are_exact) {
    const double steps[] = {0.1, 0.2, 1e15 + 0.25, 1e-9, -0.1, -1e15 - 0.25, -1e-9, -0.2};
    for (size_t index = 0; index < sizeof steps / sizeof *steps; index++) {
        OK(schedm_add_resources(queue, SCHEDM_ALLOCATED, AMOUNTS({cpu, steps[index]}), &error));
        EQUAL(amount_of(cluster, SCHEDM_ALLOCATED, cpu) == 0, index == 7);
    }
    OK(schedm_set_resource(queue, SCHEDM_MAX, memory, 0x1p63 - 1024, &error));
    EQUAL(amount_of(queue, SCHEDM_MAX, memory), 0x1p63 - 1024);
}

TEST(a_host_declares_sets_of_its_own) {
    schedm_state_t borrowed = 0;
    schedm_state_t found = 0;
    schedm_phase_t phase = 0;
    OK(schedm_declare_state(registry, SCHEDM_STATE_OF_RESOURCES, S("borrowed"), SCHEDM_PHASE_USAGE, &borrowed, &error));
    OK(schedm_find_state(registry, SCHEDM_STATE_OF_RESOURCES, S("borrowed"), &found, &phase, &error));
    CHECK(found == borrowed && phase == SCHEDM_PHASE_USAGE);
    OK(schedm_report_task(queue, TASK("t", SCHEDM_TASK_RUNNING, .held_as = borrowed, WITH({cpu, 3})), &error));
    EQUAL(shown("sched_resource{state=\"borrowed\",resource=\"cpu\"}"), 3);
    EQUAL(amount_of(cluster, SCHEDM_ALLOCATED, cpu), 0);
}

TEST(each_state_constant_is_the_state_of_its_name) {
    const struct {
        schedm_state_kind_t kind;
        schedm_state_t first, last;
        const char *names[10];
    } kinds[] = {
        {SCHEDM_STATE_OF_RESOURCES,
         SCHEDM_ALLOCATED,
         SCHEDM_REVOCABLE_TOTAL,
         {"allocated", "pending", "preempting", "reserved", "revocable_allocated", "guaranteed", "max", "fair_share",
          "total", "revocable_total"}},
        {SCHEDM_STATE_OF_TASK,
         SCHEDM_TASK_PENDING,
         SCHEDM_TASK_LOST,
         {"pending", "running", "finished", "failed", "killed", "evicted", "lost"}},
        {SCHEDM_STATE_OF_APP,
         SCHEDM_APP_PENDING,
         SCHEDM_APP_REJECTED,
         {"pending", "running", "completed", "failed", "killed", "rejected"}},
    };
    for (size_t index = 0; index < sizeof kinds / sizeof *kinds; index++) {
        for (schedm_state_t state = kinds[index].first; state <= kinds[index].last; state++) {
            schedm_state_t found = 0;
            const char *name = kinds[index].names[state - kinds[index].first];
            OK(schedm_find_state(registry, kinds[index].kind, S(name), &found, NULL, &error));
            EQUAL(found, state);
        }
    }
}

TEST(a_queue_is_found_without_being_registered) {
    schedm_queue_t *found = NULL;
    STATUS(schedm_find_queue(cluster, S("root.b"), &found, &error), SCHEDM_NOT_FOUND);
    STATUS(schedm_find_queue(open_partition("gpu"), S("root.a"), &found, &error), SCHEDM_NOT_FOUND);
    CHECK(!found && !page_has("root.b") && refusals(NULL) == 0);
    OK(schedm_find_queue(cluster, S("root.a"), &found, &error));
    REPORT(found, "t", SCHEDM_TASK_RUNNING, .flags = 0);
    schedm_queue_free(found);
    EQUAL(totals_of(queue).containers, 1);
}

TEST(handles_follow_a_rename_which_needs_a_free_path_outside_the_queue) {
    const schedm_queue_t *child = open_queue("root.a.x");
    open_queue("root.b");
    REPORT(child, "t", SCHEDM_TASK_RUNNING, WITH({cpu, 2}));
    CONFLICTS(schedm_rename_queue(queue, S("root.b"), &error), "root.b");
    INVALID(schedm_rename_queue(queue, S("root.a.y"), &error), "invalid_path", "root.a.y");
    CHECK(schedm_rename_queue(cluster, S("top"), &error) == SCHEDM_INVALID_ARGUMENT);
    OK(schedm_rename_queue(queue, S("other.c"), &error));
    REPORT(child, "u", SCHEDM_TASK_RUNNING, WITH({cpu, 1}));
    CHECK(SUM("sched_queue_resource", "queue", "other.c.x", "state", "allocated") == 3 && !page_has("root.a"));
    CHECK(totals_of(child).allocations == 1 && shown("sched_allocations_total") == 2);
}

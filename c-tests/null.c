// NULL to every function. This is a program of its own, so that the coverage check holds it to all of them.

#include "cells.h"
#include "harness.h"

#define IS_NULL(call) STATUS(call, SCHEDM_NULL_ARGUMENT)
#define COUNTED(call) REFUSED(call, SCHEDM_NULL_ARGUMENT, "null_argument", "NULL")

static const schedm_str_t NONE = {NULL, 0};
static const schedm_str_t DANGLING = {NULL, 3};

TEST(a_fallible_call_refuses_all_nulls) {
    IS_NULL(schedm_registry_new(NULL, NULL, NULL));
    IS_NULL(schedm_reset(NULL, 0, NULL));
    IS_NULL(schedm_set_time(NULL, 0, NULL));
    IS_NULL(schedm_register_queue(NULL, NONE, NULL, NULL));
    IS_NULL(schedm_get_cluster(NULL, NULL, NULL));
    IS_NULL(schedm_remove_queue(NULL, NONE, NULL));
    IS_NULL(schedm_reset_queue(NULL, 0, NULL));
    IS_NULL(schedm_declare_state(NULL, 0, NONE, 0, NULL, NULL));
    IS_NULL(schedm_find_state(NULL, 0, NONE, NULL, NULL, NULL));
    IS_NULL(schedm_register_resource(NULL, NONE, NULL, NULL));
    IS_NULL(schedm_set_resources(NULL, 0, NULL, 0, NULL));
    IS_NULL(schedm_add_resources(NULL, 0, NULL, 0, NULL));
    IS_NULL(schedm_set_resource(NULL, 0, 0, 0, NULL));
    IS_NULL(schedm_report_task(NULL, NULL, NULL));
    IS_NULL(schedm_restore_task(NULL, NULL, 0, NULL));
    IS_NULL(schedm_report_app(NULL, NONE, 0, NULL));
    IS_NULL(schedm_restore_app(NULL, NONE, 0, NULL));
    IS_NULL(schedm_move_count(NULL, 0, 0, 0, 0, NULL));
    IS_NULL(schedm_set_count(NULL, 0, 0, NULL));
    IS_NULL(schedm_count_allocations(NULL, 0, NULL));
    IS_NULL(schedm_count_releases(NULL, 0, NULL));
    IS_NULL(schedm_count_task_status(NULL, 0, NONE, NONE, NULL));
    IS_NULL(schedm_count_message(NULL, NONE, NULL));
    IS_NULL(schedm_record_latency(NULL, NONE, 0, NULL));
    IS_NULL(schedm_set_nodes(NULL, NONE, 0, NULL));
    IS_NULL(schedm_set_frameworks(NULL, NONE, 0, NULL));
    IS_NULL(schedm_set_leader(NULL, 0, NULL));
    IS_NULL(schedm_declare_family(NULL, NULL, NULL, NULL));
    IS_NULL(schedm_find_family(NULL, NONE, NULL, NULL));
    IS_NULL(schedm_family_remove_series(NULL, NULL, NULL, 0, NULL));
    IS_NULL(schedm_open_message_counter(NULL, NONE, NULL, NULL));
    IS_NULL(schedm_open_latency_timer(NULL, NONE, NULL, NULL));
    IS_NULL(schedm_counter_open(NULL, NULL, NULL, 0, NULL, NULL));
    IS_NULL(schedm_gauge_open(NULL, NULL, NULL, 0, NULL, NULL));
    IS_NULL(schedm_histogram_open(NULL, NULL, NULL, 0, NULL, NULL));
    IS_NULL(schedm_pull_gauge_open(NULL, NULL, NULL, 0, NULL, NULL, NULL, NULL, NULL));
    IS_NULL(schedm_read_resource(NULL, 0, 0, 0, NULL, NULL));
    IS_NULL(schedm_read_resource_seconds(NULL, 0, 0, NULL, NULL));
    IS_NULL(schedm_read_count(NULL, 0, 0, NULL, NULL));
    IS_NULL(schedm_read_totals(NULL, 0, NULL, NULL));
    IS_NULL(schedm_counter_read(NULL, 0, NULL, NULL));
    IS_NULL(schedm_gauge_read(NULL, 0, NULL, NULL));
    IS_NULL(schedm_histogram_read(NULL, 0, NULL, NULL, 0, NULL, NULL));
    IS_NULL(schedm_start_history(NULL, 0, 0, NULL));
    IS_NULL(schedm_stop_history(NULL, NULL));
    IS_NULL(schedm_add_history(NULL, 0, 0, NULL));
    IS_NULL(schedm_read_history(NULL, NULL, 0, NULL, NULL));
    IS_NULL(schedm_start_exporter(NULL, NONE, NULL, NULL, NULL));
    IS_NULL(schedm_render(NULL, NONE, NULL, NULL, NULL));
    IS_NULL(schedm_respond(NULL, NULL, NULL, NULL, NULL, NULL));
    IS_NULL(schedm_visit(NULL, 0, NULL, NULL, NULL));
    IS_NULL(schedm_set_stale(NULL, NONE, NULL));
    IS_NULL(schedm_declare_resource(NULL, NULL, NULL, NULL));
    IS_NULL(schedm_declare_cause(NULL, NONE, 0, NULL, NULL));
    IS_NULL(schedm_find_cause(NULL, NONE, NULL, NULL));
    IS_NULL(schedm_declare_dimension(NULL, NONE, 0, 0, NULL, NULL));
    IS_NULL(schedm_find_dimension(NULL, NONE, NULL, NULL));
    IS_NULL(schedm_report_app_with(NULL, NULL, NULL));
    IS_NULL(schedm_restore_app_with(NULL, NULL, 0, NULL));
    IS_NULL(schedm_mark(NULL, NULL, NULL));
    IS_NULL(schedm_sweep_tasks(NULL, 0, 0, NULL, NULL));
    IS_NULL(schedm_sweep_apps(NULL, 0, 0, NULL, NULL));
    IS_NULL(schedm_sweep_nodes(NULL, 0, NULL, NULL));
    IS_NULL(schedm_register_partition(NULL, NONE, NULL, NULL));
    IS_NULL(schedm_remove_partition(NULL, NONE, NULL));
    IS_NULL(schedm_register_queue_in(NULL, NONE, NULL, NULL));
    IS_NULL(schedm_remove_queue_in(NULL, NONE, NULL));
    IS_NULL(schedm_report_node(NULL, NULL, NULL));
    IS_NULL(schedm_remove_node(NULL, NONE, NULL));
    IS_NULL(schedm_declare_shape(NULL, NONE, NULL, 0, NULL));
    IS_NULL(schedm_read_verdicts(NULL, NULL, NULL));
    IS_NULL(schedm_read_held(NULL, 0, 0, NULL, NULL));
    IS_NULL(schedm_read_waiting(NULL, 0, 0, NULL, NULL));
    IS_NULL(schedm_read_task(NULL, NONE, NULL, NULL, NULL));
    IS_NULL(schedm_list_waiting(NULL, 0, 0, NULL, NULL, NULL));
    IS_NULL(schedm_report_tasks(NULL, NULL, NULL, 0, NULL, NULL));
    IS_NULL(schedm_rename_queue(NULL, NONE, NULL));
    IS_NULL(schedm_find_queue(NULL, NONE, NULL, NULL));
    IS_NULL(schedm_find_tasks(NULL, NONE, 0, NULL, NULL, NULL));
    IS_NULL(schedm_read_obstacle(NULL, 0, 0, NULL, NULL));
    IS_NULL(schedm_read_balance(NULL, 0, NULL, NULL));
    IS_NULL(schedm_read_starved_wait(NULL, NULL, NULL));
    IS_NULL(schedm_counter_read_double(NULL, 0, NULL, NULL));
    IS_NULL(schedm_declare_fractional_histogram(NULL, NULL, NULL, 0, NULL, NULL));
    IS_NULL(schedm_test_value(NULL, NONE, NULL, NULL));
    IS_NULL(schedm_test_compare(NULL, NONE, NULL, NULL, NULL));
    IS_NULL(schedm_read_sample(NULL, NONE, NULL, 0, NULL, &error));
    CHECK(strstr(error.message, "registry is NULL"));
}

TEST(the_other_calls_do_nothing) {
    schedm_registry_close(NULL);
    schedm_registry_free(NULL);
    schedm_queue_free(NULL);
    schedm_family_free(NULL);
    schedm_counter_add(NULL, 1);
    schedm_counter_add_double(NULL, 1);
    schedm_counter_free(NULL);
    schedm_gauge_set(NULL, 1);
    schedm_gauge_add(NULL, 1);
    schedm_gauge_free(NULL);
    schedm_histogram_record(NULL, 1);
    schedm_histogram_record_double(NULL, 1);
    schedm_histogram_free(NULL);
    schedm_pull_gauge_free(NULL);
    schedm_exporter_stop(NULL);
    schedm_exporter_free(NULL);
    EQUAL(schedm_exporter_port(NULL), 0);
    EQUAL(schedm_exporter_address(NULL).len, 0);
    EQUAL(schedm_str(NULL).len, 0);
    CHECK(!schedm_private_counter_cells(NULL).words);
    CHECK(!schedm_private_gauge_cells(NULL).words);
    CHECK(!schedm_private_histogram_cells(NULL).words);
    CHECK(!schedm_private_removed(NULL));
    schedm_private_remove(NULL);
    CHECK(schedm_version() > 0);
}

static int32_t pull_one(void *context, double *value) {
    (void)context;
    *value = 1;
    return 0;
}

TEST(a_null_output_is_refused_before_anything_changes) {
    const schedm_family_t *counters = declare(FAMILY(SCHEDM_COUNTER, "c", .flags = 0));
    const schedm_family_t *gauges = declare(FAMILY(SCHEDM_GAUGE, "g", .flags = 0));
    const schedm_family_t *timers = declare(FAMILY(SCHEDM_TIMER, "t", .flags = 0));
    OK(schedm_start_history(registry, 0, 0, &error));
    COUNTED(schedm_register_queue(registry, S("new"), NULL, &error));
    COUNTED(schedm_get_cluster(registry, NULL, &error));
    COUNTED(schedm_declare_state(registry, SCHEDM_STATE_OF_TASK, S("new"), SCHEDM_PHASE_PAUSED, NULL, &error));
    COUNTED(schedm_find_state(registry, SCHEDM_STATE_OF_TASK, S("running"), NULL, NULL, &error));
    COUNTED(schedm_register_resource(registry, S("new"), NULL, &error));
    COUNTED(schedm_declare_family(registry, FAMILY(SCHEDM_GAUGE, "new", .flags = 0), NULL, &error));
    COUNTED(schedm_find_family(registry, S("nodes"), NULL, &error));
    COUNTED(schedm_open_message_counter(registry, S("new"), NULL, &error));
    COUNTED(schedm_open_latency_timer(registry, S("new"), NULL, &error));
    COUNTED(schedm_counter_open(counters, NULL, NULL, 0, NULL, &error));
    COUNTED(schedm_gauge_open(gauges, NULL, NULL, 0, NULL, &error));
    COUNTED(schedm_histogram_open(timers, NULL, NULL, 0, NULL, &error));
    COUNTED(schedm_pull_gauge_open(gauges, NULL, NULL, 0, pull_one, NULL, NULL, NULL, &error));
    COUNTED(schedm_read_resource(queue, SCHEDM_OWN, SCHEDM_MAX, cpu, NULL, &error));
    COUNTED(schedm_read_resource_seconds(queue, SCHEDM_OWN, cpu, NULL, &error));
    COUNTED(schedm_read_count(queue, SCHEDM_OWN, SCHEDM_TASK_RUNNING, NULL, &error));
    COUNTED(schedm_read_totals(queue, SCHEDM_OWN, NULL, &error));
    COUNTED(schedm_read_history(registry, NULL, 0, NULL, &error));
    COUNTED(schedm_read_sample(registry, S("sched_tasks"), NULL, 0, NULL, &error));
    COUNTED(schedm_start_exporter(registry, S("127.0.0.1:0"), NULL, NULL, &error));
    COUNTED(schedm_declare_resource(registry, RESOURCE("new", .flags = 0), NULL, &error));
    COUNTED(schedm_declare_cause(registry, S("new"), SCHEDM_LIMITED_CAUSE, NULL, &error));
    COUNTED(schedm_find_cause(registry, S("gang"), NULL, &error));
    COUNTED(schedm_declare_dimension(registry, S("new"), 0, 0, NULL, &error));
    declare_dimension("user", 0, 0);
    COUNTED(schedm_find_dimension(registry, S("user"), NULL, &error));
    COUNTED(schedm_mark(registry, NULL, &error));
    COUNTED(schedm_register_partition(registry, S("new"), NULL, &error));
    COUNTED(schedm_register_queue_in(cluster, S("new"), NULL, &error));
    COUNTED(schedm_read_verdicts(queue, NULL, &error));
    COUNTED(schedm_read_held(queue, SCHEDM_OWN, cpu, NULL, &error));
    COUNTED(schedm_read_waiting(queue, SCHEDM_OWN, SCHEDM_CAUSE_GANG, NULL, &error));
    COUNTED(schedm_find_queue(cluster, S("root.a"), NULL, &error));
    COUNTED(schedm_read_obstacle(queue, SCHEDM_OWN, SCHEDM_OBSTACLE_FULL, NULL, &error));
    COUNTED(schedm_read_balance(queue, cpu, NULL, &error));
    COUNTED(schedm_read_starved_wait(queue, NULL, &error));
    COUNTED(schedm_test_value(registry, S("sched_allocations_total"), NULL, &error));
    COUNTED(schedm_declare_fractional_histogram(registry, FAMILY(SCHEDM_HISTOGRAM, "new", .flags = 0), NULL, 0, NULL,
                                                &error));
    const schedm_counter_t *counter = open_counter(counters, NULL, NULL);
    const schedm_gauge_t *gauge = open_gauge(gauges, NULL, NULL);
    const schedm_histogram_t *timer = open_histogram(timers, NULL, NULL);
    COUNTED(schedm_counter_read(counter, SCHEDM_OWN, NULL, &error));
    COUNTED(schedm_counter_read_double(counter, SCHEDM_OWN, NULL, &error));
    COUNTED(schedm_gauge_read(gauge, SCHEDM_OWN, NULL, &error));
    COUNTED(schedm_histogram_read(timer, SCHEDM_OWN, (double[]){0.5}, NULL, 1, &(schedm_summary_t){0}, &error));
}

TEST(a_null_callback_struct_or_array_is_refused) {
    const schedm_family_t *gauges = declare(FAMILY(SCHEDM_GAUGE, "g", LABELS(S("node"))));
    schedm_family_t *family = NULL;
    schedm_gauge_t *gauge = NULL;
    schedm_pull_gauge_t *pulled = NULL;
    COUNTED(schedm_render(registry, S("/metrics"), NULL, NULL, &error));
    COUNTED(schedm_respond(registry, NULL, NULL, NULL, NULL, &error));
    COUNTED(schedm_visit(registry, SCHEDM_VIEW_NATIVE, NULL, NULL, &error));
    COUNTED(schedm_pull_gauge_open(gauges, NULL, ARRAY(schedm_str_t, S("n")), NULL, NULL, NULL, &pulled, &error));
    COUNTED(schedm_report_task(queue, NULL, &error));
    COUNTED(schedm_restore_task(queue, NULL, 0, &error));
    COUNTED(schedm_declare_family(registry, NULL, &family, &error));
    COUNTED(schedm_declare_family(registry, FAMILY(SCHEDM_GAUGE, "new", .label_count = 1), &family, &error));
    COUNTED(schedm_declare_family(registry, FAMILY(SCHEDM_TIMER, "new", .bucket_count = 1), &family, &error));
    COUNTED(schedm_report_task(queue, TASK("t", SCHEDM_TASK_RUNNING, .resource_count = 1), &error));
    COUNTED(schedm_set_resources(queue, SCHEDM_MAX, NULL, 1, &error));
    COUNTED(schedm_gauge_open(gauges, NULL, NULL, 1, &gauge, &error));
    COUNTED(schedm_gauge_open(gauges, NULL, &DANGLING, 1, &gauge, &error));
    COUNTED(schedm_family_remove_series(gauges, NULL, NULL, 1, &error));
    COUNTED(schedm_count_message(registry, DANGLING, &error));
    COUNTED(schedm_report_app(queue, DANGLING, SCHEDM_APP_RUNNING, &error));
    COUNTED(schedm_read_history(registry, NULL, 1, &(size_t){0}, &error));
    COUNTED(schedm_declare_resource(registry, NULL, &(schedm_resource_t){0}, &error));
    COUNTED(schedm_report_app_with(queue, NULL, &error));
    COUNTED(schedm_restore_app_with(queue, NULL, 0, &error));
    COUNTED(schedm_report_task(queue, TASK("t", SCHEDM_TASK_RUNNING, .from = DANGLING), &error));
    COUNTED(schedm_report_node(cluster, NULL, &error));
    COUNTED(schedm_report_node(cluster, NODE("n", .capacity_count = 1), &error));
    COUNTED(schedm_report_node(cluster, NODE("n", .free_count = 1), &error));
    COUNTED(schedm_declare_shape(registry, S("new"), NULL, 1, &error));
    COUNTED(schedm_read_task(registry, S("t"), NULL, NULL, &error));
    COUNTED(schedm_list_waiting(queue, SCHEDM_OWN, 1, NULL, NULL, &error));
    COUNTED(schedm_find_tasks(registry, S("t"), 1, NULL, NULL, &error));
    COUNTED(schedm_report_tasks(registry, NULL, TASK("t", SCHEDM_TASK_RUNNING, .flags = 0), 1, NULL, &error));
    COUNTED(schedm_report_tasks(registry, (const schedm_queue_t *[]){queue}, NULL, 1, NULL, &error));
    COUNTED(schedm_report_task(queue, TASK("t", SCHEDM_TASK_RUNNING, .name = DANGLING), &error));
    COUNTED(schedm_report_node(cluster, NODE("n", .also_count = 1), &error));
    COUNTED(schedm_rename_queue(queue, DANGLING, &error));
    COUNTED(schedm_declare_fractional_histogram(registry, FAMILY(SCHEDM_HISTOGRAM, "new", .flags = 0), NULL, 1, &family,
                                                &error));
    CHECK(!family && !gauge && !pulled);
}

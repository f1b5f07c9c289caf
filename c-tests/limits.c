// Each limit admits what it says, refuses one more, and gives room back.

#include "harness.h"

#include <stdio.h>

static schedm_status_t try_queue(const char *path) {
    schedm_queue_t *made = NULL;
    const schedm_status_t status = schedm_register_queue(registry, S(path), &made, &error);
    schedm_queue_free(made);
    return status;
}

static double limit(const char *name) {
    char series[64];
    snprintf(series, sizeof series, "sched_library_limit{limit=\"%s\"}", name);
    return shown(series);
}

TEST(the_default_limits_are_the_documented_ones) {
    CHECK(limit("queues") == 100000 && limit("depth") == 32 && limit("path_bytes") == 1024);
    CHECK(limit("resource_types") == 1024 && limit("tasks") == 1e7 && limit("series") == 1e6);
    CHECK(limit("nodes") == 1e6 && limit("preemption_pairs") == 10000);
}

TEST(limits_on_queues) {
    restart(OPTIONS(.max_queues = 4, .max_depth = 3, .max_path_bytes = 10));
    OVER(try_queue("root.a.b.c"), "max_depth");
    OVER(try_queue("root.abcdef"), "max_path_bytes");
    OVER(try_queue("x.y.z"), "max_queues");
    OK(try_queue("root.bcd.e"));
    OVER(try_queue("x"), "max_queues");
    OK(try_queue("root.a"));
    OK(schedm_remove_queue(registry, S("root.bcd"), &error));
    OK(try_queue("x.y"));
}

TEST(limits_on_the_ledger_never_refuse_an_ending) {
    restart(OPTIONS(.max_tasks = 1, .max_apps = 1, .max_statuses = 1, .max_resource_types = 2));
    OVER(schedm_register_resource(registry, S("gpu"), &(schedm_resource_t){0}, &error), "max_resource_types");
    OK(schedm_register_resource(registry, S("cpu"), &cpu, &error));

    OK(schedm_count_task_status(registry, SCHEDM_TASK_LOST, S("agent"), S("one"), &error));
    OVER(schedm_count_task_status(registry, SCHEDM_TASK_LOST, S("agent"), S("two"), &error), "max_statuses");

    OK(schedm_report_task(queue, TASK("1", SCHEDM_TASK_PENDING, WITH({cpu, 1})), &error));
    OVER(schedm_report_task(queue, TASK("2", SCHEDM_TASK_PENDING, WITH({memory, 1})), &error), "max_tasks");
    OVER(schedm_restore_task(queue, TASK("2", SCHEDM_TASK_PENDING, WITH({memory, 1})), 0, &error), "max_tasks");
    OK(schedm_report_task(queue, TASK("1", SCHEDM_TASK_RUNNING, .held_as = 0), &error));
    ADJUSTED(schedm_report_task(queue, TASK("1", SCHEDM_TASK_FAILED, .reason = S("three")), &error), "max_statuses");
    OK(schedm_report_task(queue, TASK("2", SCHEDM_TASK_PENDING, .held_as = 0), &error));

    OK(schedm_report_app(queue, S("1"), SCHEDM_APP_RUNNING, &error));
    OVER(schedm_report_app(queue, S("2"), SCHEDM_APP_RUNNING, &error), "max_apps");
    OK(schedm_report_app(queue, S("1"), SCHEDM_APP_COMPLETED, &error));
    OK(schedm_report_app(queue, S("2"), SCHEDM_APP_RUNNING, &error));
}

TEST(the_limit_on_the_models_bytes_refuses_growth_and_an_ending_gives_room_back) {
    restart(OPTIONS(.max_model_bytes = 2000000));
    static char id[4000];
    memset(id, 'x', sizeof id - 1);
    int count = 0;
    do {
        CHECK(count < 1000);
        id[snprintf(id, sizeof id, "%d", count++)] = 'x';
    } while (schedm_report_task(queue, TASK(id, SCHEDM_TASK_RUNNING, .flags = 0), &error) == SCHEDM_OK);
    OVER(schedm_report_task(queue, TASK(id, SCHEDM_TASK_RUNNING, .flags = 0), &error), "max_model_bytes");
    NEAR(SUM("sched_library_used", "limit", "model_bytes"), limit("model_bytes"), 0.05);
    OK(schedm_sweep_tasks(cluster, take_mark(), SCHEDM_TASK_LOST, NULL, &error));
    REPORT(queue, id, SCHEDM_TASK_RUNNING, .flags = 0);
}

TEST(limits_on_series) {
    restart(OPTIONS(.max_series = 2, .max_series_bytes = 4096, .max_families = 6));
    const schedm_family_t *family = declare(FAMILY(SCHEDM_GAUGE, "g", LABELS(S("node"))));
    OVER(schedm_declare_family(registry, FAMILY(SCHEDM_GAUGE, "h", .flags = 0), &(schedm_family_t *){NULL}, &error),
         "max_families");
    open_gauge(family, NULL, "1");
    open_gauge(family, NULL, "2");
    OVER(schedm_gauge_open(family, NULL, ARRAY(schedm_str_t, S("3")), &(schedm_gauge_t *){NULL}, &error), "max_series");
    OK(schedm_set_nodes(registry, S("active"), 1, &error));
    OK(schedm_record_latency(registry, S("round"), 1, &error));
    open_gauge(family, NULL, "2");
    OK(schedm_family_remove_series(family, NULL, NULL, 0, &error));
    open_gauge(family, NULL, "3");
}

static int32_t pull_seven(void *context, double *value) {
    (void)context;
    *value = 7;
    return 0;
}

static schedm_status_t try_pull_gauge(const char *name, schedm_pull_gauge_t **gauge) {
    const schedm_family_t *family = declare(FAMILY(SCHEDM_GAUGE, "g", LABELS(S("of"))));
    return schedm_pull_gauge_open(family, NULL, ARRAY(schedm_str_t, S(name)), pull_seven, NULL, NULL, gauge, &error);
}

TEST(the_limit_on_pull_gauges) {
    restart(OPTIONS(.max_pull_gauges = 1, .pull_timeout_ns = 100 * SECOND));
    schedm_pull_gauge_t *gauge = NULL;
    OK(try_pull_gauge("1", &gauge));
    OVER(try_pull_gauge("2", &gauge), "max_pull_gauges");
    schedm_pull_gauge_free(gauge);
    OK(try_pull_gauge("2", &gauge));
    schedm_pull_gauge_free(gauge);
}

TEST(the_limit_on_text) {
    static char text[4098];
    memset(text, 'x', 4097);
    OVER(schedm_count_message(registry, S(text), &error), "max_text_bytes");
    OVER(schedm_report_app(queue, S(text), SCHEDM_APP_RUNNING, &error), "max_text_bytes");
    OVER(schedm_register_resource(registry, S(text), &cpu, &error), "max_text_bytes");
    declare_dimension("user", 0, 0);
    ADJUSTED(schedm_report_task(queue, TASK("t", SCHEDM_TASK_RUNNING, .dimensions = {S(text)}), &error),
             "max_text_bytes");
    ADJUSTED(schedm_report_task(queue, TASK("t", SCHEDM_TASK_RUNNING, .by = S(text)), &error), "max_text_bytes");
    OVER(schedm_report_node(cluster, NODE(text, .free_count = 0), &error), "max_text_bytes");
    OVER(schedm_report_node(cluster, NODE("n", .state = S(text)), &error), "max_text_bytes");
    OVER(schedm_declare_cause(registry, S(text), SCHEDM_LIMITED_CAUSE, &(schedm_cause_t){0}, &error), "max_text_bytes");
    OVER(schedm_declare_shape(registry, S(text), AMOUNTS({cpu, 1}), &error), "max_text_bytes");
    OVER(schedm_set_stale(registry, S(text), &error), "max_text_bytes");
    OK(schedm_count_message(registry, S(text + 1), &error));
    restart(OPTIONS(.max_text_bytes = 5000));
    OK(schedm_count_message(registry, S(text), &error));
}

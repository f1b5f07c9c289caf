// Partitions, nodes and shapes.

#include "harness.h"

#include <math.h>
#include <stdio.h>

#define HAS(...) .capacity = AMOUNTS(__VA_ARGS__)
#define FREE(...) .free_amounts = AMOUNTS(__VA_ARGS__)
#define REPORT_NODE(top, name, ...) OK(schedm_report_node(top, NODE(name, __VA_ARGS__), &error))

TEST(a_path_is_another_queue_in_each_partition_and_usage_reaches_the_cluster) {
    const schedm_queue_t *top = open_partition("gpu"), *twin = open_queue_in(top, "root.a");
    OK(schedm_set_resource(top, SCHEDM_TOTAL, cpu, 8, &error));
    OK(schedm_set_resource(cluster, SCHEDM_TOTAL, cpu, 100, &error));
    REPORT(twin, "t", SCHEDM_TASK_RUNNING, WITH({cpu, 2}));
    REPORT(open_queue_in(cluster, "root.a"), "u", SCHEDM_TASK_RUNNING, WITH({cpu, 1}));
    CHECK(amount_of(queue, SCHEDM_ALLOCATED, cpu) == 1 && amount_of(open_partition("gpu"), SCHEDM_ALLOCATED, cpu) == 2);
    EQUAL(amount_of(cluster, SCHEDM_ALLOCATED, cpu), 3);
    EQUAL(SUM("sched_queue_dominant_share_ratio", "partition", "gpu", "queue", "root.a"), 0.25);
    OK(schedm_remove_queue_in(top, S("root"), &error));
    OK(schedm_remove_queue_in(top, S("never"), &error));
    CHECK(totals_of(top).releases == 1 && amount_of(cluster, SCHEDM_ALLOCATED, cpu) == 1);
}

TEST(a_partition_and_a_queue_may_have_one_name) {
    REPORT(open_partition("root"), "t", SCHEDM_TASK_RUNNING, .flags = 0);
    OK(schedm_remove_queue(registry, S("root"), &error));
    EQUAL(SUM("sched_partition_tasks", "partition", "root"), 1);
}

TEST(a_removed_partition_takes_its_queues_tasks_and_nodes_and_no_counter_falls) {
    const schedm_queue_t *top = open_partition("gpu"), *inside = open_queue_in(top, "root.a");
    REPORT(inside, "t", SCHEDM_TASK_RUNNING, WITH({cpu, 2}));
    REPORT_NODE(top, "n", HAS({cpu, 8}));
    OK(schedm_remove_partition(registry, S("gpu"), &error));
    OK(schedm_remove_partition(registry, S("gpu"), &error));
    CHECK(!page_has("\"gpu\"") && totals_of(cluster).allocations == 1 && totals_of(cluster).releases == 1);

    const schedm_queue_t *successor = open_partition("gpu");
    ADJUSTED(schedm_report_task(inside, TASK("orphan", SCHEDM_TASK_RUNNING, .flags = 0), &error), "removed");
    REPORT_NODE(top, "orphan", HAS({cpu, 8}));
    CHECK(totals_of(successor).allocations == 0 && SUM("sched_library_used", "limit", "nodes") == 0);
    STATUS(schedm_read_verdicts(top, &(schedm_verdicts_t){0}, &error), SCHEDM_GONE);
    STATUS(schedm_register_queue_in(top, S("root"), &(schedm_queue_t *){NULL}, &error), SCHEDM_GONE);
}

TEST(partitions_count_as_queues_and_need_a_name) {
    restart(OPTIONS(.max_queues = 3));
    schedm_queue_t *made = NULL;
    const schedm_queue_t *top = open_partition("one");
    OVER(schedm_register_partition(registry, S("two"), &made, &error), "max_queues");
    OVER(schedm_register_queue_in(top, S("root"), &made, &error), "max_queues");
    MALFORMED(schedm_register_partition(registry, S(""), &made, &error), "name");
    CHECK(!made);
}

TEST(what_is_for_a_top_is_refused_on_a_queue) {
    MALFORMED(schedm_register_queue_in(queue, S("x"), &(schedm_queue_t *){NULL}, &error), "partition");
    MALFORMED(schedm_remove_queue_in(queue, S("root"), &error), "partition");
    MALFORMED(schedm_report_node(queue, NODE("n", HAS({cpu, 1})), &error), "partition");
}

TEST(a_hosts_family_of_queues_keeps_the_partitions_apart) {
    const schedm_family_t *family = declare(FAMILY(SCHEDM_COUNTER, "c", .flags = SCHEDM_FAMILY_SUMMED));
    const schedm_queue_t *top = open_partition("gpu");
    schedm_counter_add(open_counter(family, queue, NULL), 1);
    schedm_counter_add(open_counter(family, open_queue_in(top, "root.a"), NULL), 2);
    schedm_counter_add(open_counter(family, top, NULL), 4);
    EQUAL(shown("sched_queue_c_total{queue=\"root.a\"}"), 1);
    EQUAL(SUM("sched_queue_c_total", "partition", "gpu", "queue", "root.a"), 2);
    CHECK(SUM("sched_partition_c_total", "partition", "gpu") == 6 && shown("sched_c_total") == 7);
}

static double node_cpus(const char *state) {
    return SUM("sched_node_resource", "state", state, "resource", "cpu");
}

TEST(only_active_nodes_offer_anything_and_a_report_replaces_all_of_a_node) {
    const schedm_queue_t *top = open_partition("gpu");
    OK(schedm_set_nodes(registry, S("active"), 10, &error));
    REPORT_NODE(top, "1", HAS({cpu, 8}, {memory, 4}), FREE({cpu, 7}, {memory, 1}));
    REPORT_NODE(top, "2", HAS({cpu, 8}), FREE({cpu, -2}), .state = S("active"));
    REPORT_NODE(top, "3", HAS({cpu, 8}), FREE({cpu, 8}), .state = S("draining"));
    REPORT_NODE(cluster, "4", HAS({cpu, 4}), FREE({cpu, 3}));
    CHECK(node_cpus("capacity") == 20 && node_cpus("free") == 10 && node_cpus("largest_free") == 7);
    CHECK(SUM("sched_nodes", "state", "active") == 13 && SUM("sched_partition_nodes") == 3);
    REPORT_NODE(cluster, "1", HAS({cpu, 8}), FREE({cpu, 1}));
    OK(schedm_remove_node(registry, S("3"), &error));
    OK(schedm_remove_node(registry, S("never"), &error));
    CHECK(node_cpus("largest_free") == 3 && SUM("sched_partition_nodes") == 1);
    CHECK(!(SUM("sched_node_resource", "resource", "memory") > 0));
    OK(schedm_reset(registry, 0, &error));
    CHECK(SUM("sched_nodes") == 0 && SUM("sched_library_used", "limit", "nodes") == 0);
}

TEST(a_shape_fits_node_by_node_whenever_it_was_declared) {
    OK(schedm_declare_shape(registry, S("early"), AMOUNTS({cpu, 0.1}), &error));
    REPORT_NODE(cluster, "1", FREE({cpu, 0.3}, {memory, 9}));
    REPORT_NODE(cluster, "2", FREE({cpu, 0.59}, {memory, 1}));
    REPORT_NODE(cluster, "3", FREE({cpu, 1}));
    OK(schedm_declare_shape(registry, S("late"), AMOUNTS({cpu, 0.1}, {memory, 1}), &error));
    CHECK(SUM("sched_shape_fits", "shape", "early") == 18 && SUM("sched_shape_fits", "shape", "late") == 4);
    OK(schedm_remove_node(registry, S("1"), &error));
    CHECK(SUM("sched_shape_fits", "shape", "early") == 15 && SUM("sched_shape_fits", "shape", "late") == 1);
}

TEST(the_largest_amount_over_the_smallest_shape_does_not_wrap) {
    OK(schedm_declare_shape(registry, S("tiny"), AMOUNTS({cpu, 1e-9}), &error));
    REPORT_NODE(cluster, "1", FREE({cpu, 0x1p64}));
    REPORT_NODE(cluster, "2", FREE({cpu, 0x1p64}));
    NEAR(SUM("sched_shape_fits"), 0x1p65 * 1e9, 2e-6);
}

TEST(bad_nodes_and_shapes_are_refused) {
    INVALID(schedm_report_node(cluster, NODE("n", HAS({cpu, 1}), FREE({cpu, NAN})), &error), "invalid_number",
            "amount");
    REFUSED(schedm_report_node(cluster, NODE("n", HAS({77, 1})), &error), SCHEDM_NOT_FOUND, "unknown_resource", "77");
    MALFORMED(schedm_report_node(cluster, NODE("", HAS({cpu, 1})), &error), "id");
    INVALID(schedm_declare_shape(registry, S("s"), AMOUNTS({cpu, 1}, {memory, 1e-12}), &error), "invalid_number",
            "above 0");
    INVALID(schedm_declare_shape(registry, S("s"), NULL, 0, &error), "invalid_number", "above 0");
    for (int number = 1; number <= 16; number++) {
        char name[16];
        snprintf(name, sizeof name, "%d", number);
        OK(schedm_declare_shape(registry, S(name), AMOUNTS({cpu, number}), &error));
    }
    MALFORMED(schedm_declare_shape(registry, S("17"), AMOUNTS({cpu, 1}), &error), "16");
    CONFLICTS(schedm_declare_shape(registry, S("2"), AMOUNTS({cpu, 1}), &error), "\"2\"");
    OK(schedm_declare_shape(registry, S("2"), AMOUNTS({cpu, 2}), &error));
}

TEST(the_limit_on_nodes) {
    restart(OPTIONS(.max_nodes = 1));
    REPORT_NODE(cluster, "1", HAS({cpu, 1}));
    OVER(schedm_report_node(cluster, NODE("2", .state = S("new")), &error), "max_nodes");
    REPORT_NODE(open_partition("gpu"), "1", HAS({cpu, 2}));
    EQUAL(SUM("sched_library_used", "limit", "nodes"), 1);
    OK(schedm_remove_node(registry, S("1"), &error));
    REPORT_NODE(cluster, "2", HAS({cpu, 1}));
}

TEST(a_host_cannot_multiply_the_states_of_nodes_without_bound) {
    for (int number = 0; number < 3000; number++) {
        char text[16];
        snprintf(text, sizeof text, "state %d", number);
        REPORT_NODE(cluster, text, .state = S(text));
    }
    CHECK(SUM("sched_nodes") == 3000 && SUM("sched_nodes", "state", "(other)") > 0);
}

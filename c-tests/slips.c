// Mistakes that are easy to make. Each gets an error, or the result that the host meant.

#include "harness.h"

static int32_t no_head(void *context, uint32_t status, const schedm_label_t *headers, size_t count) {
    (void)context, (void)headers, (void)count;
    fail(HERE("the request"), "was answered with %u", status);
}

static int32_t no_bytes(void *context, const char *data, size_t length) {
    (void)context, (void)data, (void)length;
    return 1;
}

TEST(a_struct_whose_size_was_forgotten_is_refused) {
    const schedm_task_t task = {.id = S("t"), .state = SCHEDM_TASK_PENDING, .count = 5};
    const schedm_app_t app = {.id = S("a"), .state = SCHEDM_APP_PENDING};
    const schedm_exporter_options_t secure = {.tls_cert_file = S("cert.pem"), .tls_key_file = S("key.pem")};
    schedm_exporter_t *exporter = NULL;
    schedm_registry_t *made = NULL;
    MALFORMED(schedm_report_task(queue, &task, &error), "size");
    MALFORMED(schedm_restore_task(queue, &task, 0, &error), "size");
    MALFORMED(schedm_report_tasks(registry, (const schedm_queue_t *[]){queue}, &task, 1, NULL, &error), "size");
    MALFORMED(schedm_report_app_with(queue, &app, &error), "size");
    MALFORMED(schedm_restore_app_with(queue, &app, 0, &error), "size");
    MALFORMED(schedm_report_node(cluster, &(schedm_node_t){.id = S("n")}, &error), "size");
    MALFORMED(schedm_start_exporter(registry, S("127.0.0.1:0"), &secure, &exporter, &error), "size");
    MALFORMED(schedm_respond(registry, &(schedm_request_t){0}, no_head, no_bytes, NULL, &error), "size");
    STATUS(schedm_registry_new(&(schedm_options_t){.max_nodes = 1}, &made, &error), SCHEDM_INVALID_ARGUMENT);
    CHECK(strstr(error.message, "size") && !made && !exporter);
}

TEST(a_struct_that_never_grew_is_read_whole_without_its_size) {
    open_gauge(declare(&(schedm_family_options_t){.kind = SCHEDM_GAUGE, .name = S("g"), .unit = S("bytes")}), NULL,
               NULL);
    EQUAL(shown("sched_g_bytes"), 0);
}

TEST(removing_a_partitions_queue_without_its_top_is_an_error) {
    const schedm_queue_t *top = open_partition("gpu");
    open_queue_in(top, "root.ml");
    INVALID(schedm_remove_queue(registry, S("root.ml"), &error), "invalid_path", "gpu");
    OK(schedm_remove_queue_in(top, S("root.ml"), &error));
    OK(schedm_remove_queue(registry, S("root.ml"), &error));
}

TEST(taking_from_an_id_that_is_not_live_says_so) {
    ADJUSTED(schedm_report_task(queue, TASK("t", SCHEDM_TASK_RUNNING, .from = S("mistyped")), &error), "mistyped");
    EQUAL(totals_of(queue).containers, 1);
}

TEST(a_value_for_a_dimension_whose_declaration_failed_says_so) {
    schedm_dimension_t user = 0;
    CHECK(schedm_declare_dimension(registry, S("user name"), 0, 0, &user, &error) != SCHEDM_OK);
    schedm_task_t *task = TASK("t", SCHEDM_TASK_RUNNING, .flags = 0);
    task->dimensions[user] = S("ann");
    ADJUSTED(schedm_report_task(queue, task, &error), "dimension");
}

TEST(a_ready_node_is_an_active_one) {
    OK(schedm_report_node(cluster, NODE("n", .state = S("Ready"), .capacity = AMOUNTS({cpu, 4})), &error));
    EQUAL(SUM("sched_node_resource", "state", "capacity"), 4);
}

TEST(a_resource_sets_state_is_refused_for_a_task) {
    REFUSED(schedm_report_task(queue, TASK("t", SCHEDM_PENDING, .flags = 0), &error), SCHEDM_NOT_FOUND, "unknown_state",
            "task");
}

TEST(a_sample_never_adds_a_queue_to_its_parent) {
    REPORT(queue, "t", SCHEDM_TASK_RUNNING, .flags = 0);
    MALFORMED(schedm_read_sample(registry, S("sched_queue_tasks"), NULL, 0, &(double){0}, &error), "queue");
    EQUAL(SUM("sched_queue_tasks", "queue", "root"), 1);
}

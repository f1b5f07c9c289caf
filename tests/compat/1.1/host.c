// A host that follows the docs of release 1.1: partitions, nodes, causes, dimensions, arrays and sweeps.

#include <schedmetrics.h>
#include <stdio.h>
#include <stdlib.h>

#define SECOND 1000000000LL
#define CHECK(condition) check(condition, #condition)
#define OK(call) CHECK((call) == SCHEDM_OK)

static schedm_error_t error;

static void check(int holds, const char *what) {
    if (!holds) {
        fprintf(stderr, "failed: %s (%s)\n", what, error.message);
        exit(1);
    }
}

static int32_t print(void *context, const char *data, size_t len) {
    return fwrite(data, 1, len, context) != len;
}

static int32_t add_count(void *context, const schedm_task_info_t *task) {
    *(uint64_t *)context += task->count;
    return 0;
}

int main(void) {
    const uint64_t bound = 60 * SECOND;
    const schedm_options_t options = {.size = sizeof options,
                                      .flags = SCHEDM_MANUAL_CLOCK | SCHEDM_QUEUE_HISTOGRAMS | SCHEDM_SHOW_TASK_IDS,
                                      .start_time_ns = 100 * SECOND,
                                      .wait_buckets = &bound,
                                      .wait_bucket_count = 1};
    const schedm_resource_options_t gpus = {.size = sizeof gpus, .name = schedm_str("gpu"), .unit = schedm_str("GPUs")};
    schedm_registry_t *registry = NULL;
    schedm_queue_t *top = NULL, *queue = NULL;
    schedm_resource_t gpu = 0;
    schedm_dimension_t user = 0;
    schedm_cause_t licence = 0;
    OK(schedm_registry_new(&options, &registry, &error));
    OK(schedm_declare_resource(registry, &gpus, &gpu, &error));
    OK(schedm_declare_dimension(registry, schedm_str("user"), 0, SCHEDM_DIMENSION_WAITS, &user, &error));
    OK(schedm_declare_cause(registry, schedm_str("licence"), SCHEDM_LIMITED_CAUSE, &licence, &error));
    OK(schedm_register_partition(registry, schedm_str("p"), &top, &error));
    OK(schedm_register_queue_in(top, schedm_str("ml"), &queue, &error));
    const schedm_amount_t eight = {gpu, 8}, all = {gpu, 32};
    const schedm_node_t node = {.size = sizeof node,
                                .id = schedm_str("n1"),
                                .capacity = &all,
                                .capacity_count = 1,
                                .free_amounts = &all,
                                .free_count = 1};
    OK(schedm_declare_shape(registry, schedm_str("eight"), &eight, 1, &error));
    OK(schedm_report_node(top, &node, &error));
    OK(schedm_set_resource(queue, SCHEDM_GUARANTEED, gpu, 16, &error));
    OK(schedm_set_leader(registry, 1, &error));

    schedm_task_t job = {.size = sizeof job,
                         .id = schedm_str("job"),
                         .state = SCHEDM_TASK_PENDING,
                         .resources = &eight,
                         .resource_count = 1,
                         .flags = SCHEDM_REPORT_WAITED,
                         .cause = SCHEDM_CAUSE_CAPACITY,
                         .count = 3,
                         .waited_ns = 20 * SECOND};
    job.dimensions[user] = schedm_str("ann");
    const schedm_task_t barred = {
        .size = sizeof barred, .id = schedm_str("barred"), .state = SCHEDM_TASK_PENDING, .cause = licence};
    const schedm_app_t app = {.size = sizeof app,
                              .id = schedm_str("app"),
                              .state = SCHEDM_APP_RUNNING,
                              .flags = SCHEDM_REPORT_WAITED,
                              .waited_ns = 5 * SECOND};
    OK(schedm_report_task(queue, &job, &error));
    OK(schedm_report_task(queue, &barred, &error));
    OK(schedm_report_app_with(queue, &app, &error));
    OK(schedm_set_time(registry, 110 * SECOND, &error));

    schedm_verdicts_t verdicts;
    uint64_t count = 0;
    OK(schedm_read_verdicts(queue, &verdicts, &error));
    OK(schedm_list_waiting(top, SCHEDM_SUBTREE, 10, add_count, &count, &error));
    OK(schedm_read_task(registry, job.id, add_count, &count, &error));
    CHECK(verdicts.current == SCHEDM_STARVED && verdicts.starved_seconds == 10 && count == 7);

    schedm_task_t one = {.size = sizeof one, .id = schedm_str("job/0"), .state = SCHEDM_TASK_RUNNING, .from = job.id};
    OK(schedm_report_task(queue, &one, &error));
    OK(schedm_set_time(registry, 120 * SECOND, &error));
    one.state = SCHEDM_TASK_EVICTED;
    one.by = schedm_str("prod");
    one.from = schedm_str("");
    OK(schedm_report_task(queue, &one, &error));
    one.flags = SCHEDM_REPORT_EXISTING;
    OK(schedm_report_task(queue, &one, &error));

    schedm_mark_t mark = 0;
    job.count = 2;
    OK(schedm_mark(registry, &mark, &error));
    OK(schedm_restore_task(queue, &job, 5 * SECOND, &error));
    OK(schedm_sweep_tasks(top, mark, SCHEDM_TASK_LOST, &count, &error));
    CHECK(count == 1);

    schedm_counter_t *heartbeats = NULL;
    OK(schedm_open_message_counter(registry, schedm_str("heartbeat"), &heartbeats, &error));
    schedm_counter_add(heartbeats, 1);
    OK(schedm_render(registry, schedm_str("/metrics"), print, stdout, &error));
    schedm_counter_free(heartbeats);
    schedm_queue_free(queue);
    schedm_queue_free(top);
    schedm_registry_free(registry);
    return 0;
}

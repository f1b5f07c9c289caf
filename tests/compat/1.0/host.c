// A host that follows the docs of release 1.0. It uses every struct that starts with its size.

#include <schedmetrics.h>
#include <stdio.h>
#include <stdlib.h>

#define SECOND 1000000000LL
#define CHECK(condition) check(condition, #condition)
#define OK(call) CHECK((call) == SCHEDM_OK)
#define JUNK 0x5a5a5a5a5a5a5a5aULL
// A struct with junk behind it, which the library must neither read nor overwrite.
#define FENCED(type, name, ...)                                                                                        \
    struct {                                                                                                           \
        type it;                                                                                                       \
        uint64_t junk[4];                                                                                              \
    } name = {{__VA_ARGS__}, {JUNK, JUNK, JUNK, JUNK}}

static schedm_error_t error;

static void check(int holds, const char *what) {
    if (!holds) {
        fprintf(stderr, "failed: %s (%s)\n", what, error.message);
        exit(1);
    }
}

static int32_t pull(void *context, double *value) {
    *value = *(const double *)context;
    return 0;
}

static int32_t keep_status(void *context, uint32_t status, const schedm_label_t *headers, size_t count) {
    *(uint32_t *)context = status;
    return count == 0 || headers[0].name.len == 0;
}

static int32_t print(void *context, const char *data, size_t len) {
    (void)context;
    return fwrite(data, 1, len, stdout) != len;
}

static int32_t find_batches(void *context, const schedm_sample_t *sample) {
    if (sample->name.len == strlen("old_batch") && memcmp(sample->name.data, "old_batch", sample->name.len) == 0) {
        *(int *)context = sample->size >= sizeof *sample && sample->value == 7 && sample->buckets[0].bound == 10;
    }
    return 0;
}

static void report(const schedm_registry_t *registry, const schedm_queue_t *queue) {
    schedm_amount_t cpu = {0, 8};
    OK(schedm_register_resource(registry, schedm_str("cpu"), &cpu.resource, &error));
    OK(schedm_set_resources(queue, SCHEDM_GUARANTEED, &cpu, 1, &error));
    OK(schedm_report_app(queue, schedm_str("job"), SCHEDM_APP_RUNNING, &error));
    cpu.amount = 2;
    FENCED(schedm_task_t, task, .size = sizeof(schedm_task_t), .id = schedm_str("one"), .state = SCHEDM_TASK_PENDING,
           .resources = &cpu, .resource_count = 1);
    OK(schedm_report_task(queue, &task.it, &error));
    OK(schedm_set_time(registry, 103 * SECOND, &error));
    task.it.state = SCHEDM_TASK_RUNNING;
    task.it.source = schedm_str("agent");
    task.it.reason = schedm_str("started");
    OK(schedm_report_task(queue, &task.it, &error));
    FENCED(schedm_task_t, restored, .size = sizeof(schedm_task_t), .id = schedm_str("two"),
           .state = SCHEDM_TASK_PENDING);
    OK(schedm_restore_task(queue, &restored.it, 5 * SECOND, &error));

    FENCED(schedm_queue_totals_t, totals, 0);
    OK(schedm_read_totals(queue, SCHEDM_OWN, &totals.it, &error));
    CHECK(totals.it.allocations == 1 && totals.it.wait_seconds == 3 && totals.it.oldest_wait_seconds == 5);
    CHECK(totals.junk[0] == JUNK);
}

static void record(const schedm_registry_t *registry) {
    schedm_family_t *family = NULL;
    schedm_counter_t *counter = NULL;
    FENCED(schedm_family_options_t, own, .size = sizeof(schedm_family_options_t), .kind = SCHEDM_COUNTER,
           .name = schedm_str("preempted"));
    OK(schedm_declare_family(registry, &own.it, &family, &error));
    OK(schedm_counter_open(family, NULL, NULL, 0, &counter, &error));
    schedm_counter_add(counter, 4);
    schedm_counter_free(counter);
    schedm_family_free(family);

    const uint64_t bound = 10;
    schedm_histogram_t *histogram = NULL;
    FENCED(schedm_family_options_t, batch, .size = sizeof(schedm_family_options_t), .kind = SCHEDM_HISTOGRAM,
           .name = schedm_str("batch"), .buckets = &bound, .bucket_count = 1);
    OK(schedm_declare_family(registry, &batch.it, &family, &error));
    OK(schedm_histogram_open(family, NULL, NULL, 0, &histogram, &error));
    schedm_histogram_record(histogram, 7);
    FENCED(schedm_summary_t, summary, 0);
    OK(schedm_histogram_read(histogram, SCHEDM_OWN, NULL, NULL, 0, &summary.it, &error));
    CHECK(summary.it.mean == 7 && summary.junk[0] == JUNK);
    schedm_histogram_free(histogram);
    schedm_family_free(family);
}

int main(void) {
    const schedm_label_t label = {schedm_str("user"), schedm_str("ops")};
    FENCED(schedm_options_t, options, .size = sizeof(schedm_options_t), .flags = SCHEDM_MANUAL_CLOCK,
           .name_prefix = schedm_str("old"), .constant_labels = &label, .constant_label_count = 1,
           .start_time_ns = 100 * SECOND, .max_queues = 2);
    schedm_registry_t *registry = NULL;
    schedm_queue_t *queue = NULL;
    OK(schedm_registry_new(&options.it, &registry, &error));
    OK(schedm_register_queue(registry, schedm_str("root.a"), &queue, &error));
    CHECK(schedm_register_queue(registry, schedm_str("root.b"), &queue, &error) == SCHEDM_LIMIT);
    report(registry, queue);
    record(registry);

    static double nodes = 3;
    const schedm_str_t active = schedm_str("active");
    schedm_family_t *family = NULL;
    schedm_pull_gauge_t *gauge = NULL;
    OK(schedm_find_family(registry, schedm_str("nodes"), &family, &error));
    OK(schedm_pull_gauge_open(family, NULL, &active, 1, pull, &nodes, NULL, &gauge, &error));

    schedm_exporter_t *exporter = NULL;
    FENCED(schedm_exporter_options_t, served, .size = sizeof(schedm_exporter_options_t), .token = schedm_str("t"));
    OK(schedm_start_exporter(registry, schedm_str("127.0.0.1:0"), &served.it, &exporter, &error));
    CHECK(schedm_exporter_port(exporter) != 0);

    int found = 0;
    uint32_t status = 0;
    FENCED(schedm_request_t, request, .size = sizeof(schedm_request_t), .method = schedm_str("GET"),
           .target = schedm_str("/metrics"));
    OK(schedm_visit(registry, SCHEDM_VIEW_NATIVE, find_batches, &found, &error));
    OK(schedm_respond(registry, &request.it, keep_status, print, &status, &error));
    CHECK(found && status == 200);

    schedm_exporter_free(exporter);
    schedm_pull_gauge_free(gauge);
    schedm_family_free(family);
    schedm_queue_free(queue);
    schedm_registry_free(registry);
    return 0;
}

// All that the example scheduler says to the library: where each job and node is now. The library derives the rest.

#include "metrics.h"

#include <schedmetrics.h>
#include <stdio.h>
#include <stdlib.h>

static schedm_registry_t *registry;
static schedm_exporter_t *exporter;
static schedm_queue_t *cluster, *queues[QUEUES];
static schedm_resource_t gpu, cpu, memory;
static schedm_dimension_t user, priority;
static schedm_histogram_t *cycle_timer;
static schedm_counter_t *heartbeats;
static schedm_error_t error;

// A real scheduler would log a refusal and carry on.
static void check(schedm_status_t status) {
    if (status != SCHEDM_OK) {
        fprintf(stderr, "scheduler: %s\n", error.message);
        exit(EXIT_FAILURE);
    }
}

// Each GPU comes with 12 cores and 96 GiB.
enum { TYPES = 3 };
#define AMOUNTS(gpus) ((schedm_amount_t[TYPES]){{gpu, (gpus)}, {cpu, 12.0 * (gpus)}, {memory, 96 * 0x1p30 * (gpus)}})

static schedm_resource_t declare_type(const char *name, const char *unit) {
    const schedm_resource_options_t options = {
        .size = sizeof options, .name = schedm_str(name), .unit = schedm_str(unit)};
    schedm_resource_t type = 0;
    check(schedm_declare_resource(registry, &options, &type, &error));
    return type;
}

void metrics_start(void) {
    const schedm_options_t options = {.size = sizeof options,
                                      .flags = SCHEDM_HISTORY | SCHEDM_QUEUE_HISTOGRAMS | SCHEDM_SHOW_TASK_IDS};
    check(schedm_registry_new(&options, &registry, &error));
    check(schedm_get_cluster(registry, &cluster, &error));
    check(schedm_set_leader(registry, 1, &error));
    gpu = declare_type("gpu", "GPUs");
    cpu = declare_type("cpu", "cores");
    memory = declare_type("memory", "bytes");
    check(schedm_declare_dimension(registry, schedm_str("user"), 0, 0, &user, &error));
    check(schedm_declare_dimension(registry, schedm_str("priority"), 0, SCHEDM_DIMENSION_WAITS, &priority, &error));
    check(schedm_declare_shape(registry, schedm_str("1-gpu"), AMOUNTS(1), TYPES, &error));
    check(schedm_declare_shape(registry, schedm_str("8-gpu"), AMOUNTS(8), TYPES, &error));
    // What a hot path records is opened once, and then costs no lookup, lock or allocation.
    check(schedm_open_latency_timer(registry, schedm_str("scheduling_cycle"), &cycle_timer, &error));
    check(schedm_open_message_counter(registry, schedm_str("heartbeat"), &heartbeats, &error));
}

void metrics_set_total(int nodes) {
    check(schedm_set_resources(cluster, SCHEDM_TOTAL, AMOUNTS(nodes * GPUS_PER_NODE), TYPES, &error));
}

void metrics_add_queue(const queue_t *queue) {
    check(schedm_register_queue(registry, schedm_str(queue->path), &queues[queue->number], &error));
    check(schedm_set_resource(queues[queue->number], SCHEDM_GUARANTEED, gpu, queue->guaranteed_gpus, &error));
    check(schedm_set_resource(queues[queue->number], SCHEDM_MAX, gpu, queue->max_gpus, &error));
}

void metrics_report_node(const node_t *node) {
    const schedm_node_t report = {
        .size = sizeof report,
        .id = schedm_str(node->name),
        .state = schedm_str(node->draining ? "draining" : "active"),
        .capacity = AMOUNTS(GPUS_PER_NODE),
        .capacity_count = TYPES,
        .free_amounts = AMOUNTS(node->free_gpus),
        .free_count = TYPES,
    };
    check(schedm_report_node(cluster, &report, &error));
}

// A job is an application with one task.
void metrics_report_job(const job_t *job, const queue_t *preempted_by) {
    static const struct {
        schedm_state_t task, app;
        const char *reason;
    } STATES[] = {
        [WAITING] = {SCHEDM_TASK_PENDING, SCHEDM_APP_PENDING, NULL},
        [RUNNING] = {SCHEDM_TASK_RUNNING, SCHEDM_APP_RUNNING, NULL},
        [FINISHED] = {SCHEDM_TASK_FINISHED, SCHEDM_APP_COMPLETED, "exited"},
        [FAILED] = {SCHEDM_TASK_FAILED, SCHEDM_APP_FAILED, "out_of_memory"},
    };
    static const struct {
        schedm_cause_t cause;
        const char *note;
    } CAUSES[] = {
        [NOT_TRIED] = {SCHEDM_NO_CAUSE, NULL},
        [CLUSTER_FULL] = {SCHEDM_CAUSE_CAPACITY, NULL},
        [NO_NODE_FITS] = {SCHEDM_CAUSE_PLACEMENT, "even the emptiest node has too few free GPUs"},
        [QUEUE_AT_MAX] = {SCHEDM_CAUSE_QUEUE_LIMIT, NULL},
        [USER_AT_MAX] = {SCHEDM_CAUSE_USER_LIMIT, "max_gpus_per_user is reached"},
    };
    static const char *const PRIORITIES[] = {[LOW] = "low", [NORMAL] = "normal", [HIGH] = "high"};
    schedm_task_t task = {
        .size = sizeof task,
        .id = schedm_str(job->id),
        .name = schedm_str(job->name),
        .state = STATES[job->state].task,
        .resources = AMOUNTS(job->queue->gpus_per_job),
        .resource_count = TYPES,
        .source = schedm_str("agent"),
        .reason = schedm_str(STATES[job->state].reason),
        .cause = CAUSES[job->cause].cause,
        .note = schedm_str(CAUSES[job->cause].note),
        .by = schedm_str(preempted_by ? preempted_by->path : NULL),
        // Only needed since some jobs are older than this process. The library times the others by itself.
        .flags = SCHEDM_REPORT_WAITED,
        .waited_ns = now_ns() - job->queued_at_ns,
    };
    task.dimensions[user] = schedm_str(job->user);
    task.dimensions[priority] = schedm_str(PRIORITIES[job->queue->priority]);
    check(schedm_report_task(queues[job->queue->number], &task, &error));
    check(schedm_report_app(queues[job->queue->number], task.id, STATES[job->state].app, &error));
}

void metrics_record_cycle(int64_t duration_ns, int heartbeat_count) {
    schedm_histogram_record(cycle_timer, (uint64_t)duration_ns);
    schedm_counter_add(heartbeats, (uint64_t)heartbeat_count);
}

void metrics_serve(const char *address) {
    check(schedm_start_exporter(registry, schedm_str(address), NULL, &exporter, &error));
    const schedm_str_t bound = schedm_exporter_address(exporter);
    printf("listening on http://%.*s\n", (int)bound.len, bound.data);
    fflush(stdout);
}

void metrics_stop(void) {
    schedm_exporter_free(exporter);
    schedm_counter_free(heartbeats);
    schedm_histogram_free(cycle_timer);
    for (int number = 0; number < QUEUES; number++) {
        schedm_queue_free(queues[number]);
    }
    schedm_queue_free(cluster);
    schedm_registry_free(registry);
}

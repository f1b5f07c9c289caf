// A toy scheduler that reports all that it does. Usage: scheduler [HOST:PORT]
//
// It starts any job that fits, so small jobs keep the cluster full and root.research.training starves below its
// guarantee: the fault that these metrics exist to show.

#include <schedmetrics.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <time.h>

enum { NODES = 8, CLUSTER_CPUS = NODES * 16, JOBS_PER_QUEUE = 24, ROUNDS_PER_SECOND = 10 };
// Enough to fill the three queues of small jobs at once, and give the fourth one job.
enum { FIRST_JOBS = 3 * JOBS_PER_QUEUE + 1 };
static const double BYTES_PER_CPU = 4e9;

// A job is an application with one task.
typedef struct {
    char id[24];
    enum { UNUSED, WAITING, RUNNING } state;
} job_t;

typedef struct {
    const char *path;
    int guaranteed_cpus, max_cpus, cpus_per_job, used_cpus;
    schedm_queue_t *metrics;
    job_t jobs[JOBS_PER_QUEUE];
} queue_t;

static queue_t queues[] = {
    {.path = "root.production.web", .guaranteed_cpus = 32, .max_cpus = 48, .cpus_per_job = 2},
    {.path = "root.production.batch", .guaranteed_cpus = 32, .max_cpus = 80, .cpus_per_job = 4},
    {.path = "root.research.notebooks", .guaranteed_cpus = 8, .max_cpus = 24, .cpus_per_job = 1},
    {.path = "root.research.training", .guaranteed_cpus = 48, .max_cpus = 96, .cpus_per_job = 48},
};
enum { QUEUES = sizeof queues / sizeof *queues };

static schedm_registry_t *registry;
static schedm_resource_t cpu, memory;
static schedm_error_t error;
static int free_cpus = CLUSTER_CPUS;
static volatile sig_atomic_t interrupted;

// A real scheduler would log a refusal and carry on.
static void check(schedm_status_t status) {
    if (status != SCHEDM_OK) {
        fprintf(stderr, "scheduler: %s\n", error.message);
        exit(EXIT_FAILURE);
    }
}

static void set_cpus(const schedm_queue_t *queue, schedm_state_t state, int cpus) {
    const schedm_amount_t amounts[] = {{cpu, cpus}, {memory, cpus * BYTES_PER_CPU}};
    check(schedm_set_resources(queue, state, amounts, 2, &error));
}

// Says only where the job is now. The ledger derives the gauges, counters, waits and usage.
static void report(const queue_t *queue, const job_t *job, schedm_state_t task_state, schedm_state_t app_state,
                   const char *reason) {
    const schedm_amount_t amounts[] = {{cpu, queue->cpus_per_job}, {memory, queue->cpus_per_job * BYTES_PER_CPU}};
    const schedm_task_t task = {
        .size = sizeof task,
        .id = schedm_str(job->id),
        .state = task_state,
        .resources = amounts,
        .resource_count = 2,
        .source = schedm_str("agent"),
        .reason = schedm_str(reason),
    };
    check(schedm_report_task(queue->metrics, &task, &error));
    check(schedm_report_app(queue->metrics, task.id, app_state, &error));
}

static int one_in(int chances) {
    return random() % chances == 0;
}

static void step(queue_t *queue, job_t *job) {
    static unsigned long submitted;
    const int cpus = queue->cpus_per_job;
    if (job->state == RUNNING && one_in(20 * ROUNDS_PER_SECOND)) {
        if (one_in(10)) {
            report(queue, job, SCHEDM_TASK_FAILED, SCHEDM_APP_FAILED, "out_of_memory");
        } else if (one_in(20)) {
            report(queue, job, SCHEDM_TASK_EVICTED, SCHEDM_APP_KILLED, "node_drained");
        } else {
            report(queue, job, SCHEDM_TASK_FINISHED, SCHEDM_APP_COMPLETED, "exited");
        }
        job->state = UNUSED;
        queue->used_cpus -= cpus;
        free_cpus += cpus;
    } else if (job->state == WAITING && cpus <= free_cpus && queue->used_cpus + cpus <= queue->max_cpus) {
        report(queue, job, SCHEDM_TASK_RUNNING, SCHEDM_APP_RUNNING, NULL);
        job->state = RUNNING;
        queue->used_cpus += cpus;
        free_cpus -= cpus;
    } else if (job->state == UNUSED && (submitted < FIRST_JOBS || one_in(5 * cpus * cpus))) {
        snprintf(job->id, sizeof job->id, "job-%lu", ++submitted);
        check(schedm_count_message(registry, schedm_str("submit"), &error));
        report(queue, job, SCHEDM_TASK_PENDING, SCHEDM_APP_PENDING, NULL);
        job->state = WAITING;
    }
}

static void describe_cluster(void) {
    check(schedm_register_resource(registry, schedm_str("cpu"), &cpu, &error));
    check(schedm_register_resource(registry, schedm_str("memory"), &memory, &error));
    schedm_queue_t *cluster = NULL;
    check(schedm_get_cluster(registry, &cluster, &error));
    set_cpus(cluster, SCHEDM_TOTAL, CLUSTER_CPUS);
    schedm_queue_free(cluster);
    for (queue_t *queue = queues; queue < queues + QUEUES; queue++) {
        check(schedm_register_queue(registry, schedm_str(queue->path), &queue->metrics, &error));
        set_cpus(queue->metrics, SCHEDM_GUARANTEED, queue->guaranteed_cpus);
        set_cpus(queue->metrics, SCHEDM_MAX, queue->max_cpus);
    }
    check(schedm_set_nodes(registry, schedm_str("active"), NODES, &error));
    check(schedm_set_nodes(registry, schedm_str("unhealthy"), 1, &error));
    check(schedm_set_leader(registry, 1, &error));
}

static uint64_t now_ns(void) {
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (uint64_t)now.tv_sec * 1000000000 + (uint64_t)now.tv_nsec;
}

static void schedule_until_interrupted(void) {
    // What a hot path records is opened once, and then costs no lookup, lock or allocation.
    schedm_counter_t *heartbeats = NULL;
    schedm_histogram_t *round_time = NULL;
    check(schedm_open_message_counter(registry, schedm_str("heartbeat"), &heartbeats, &error));
    check(schedm_open_latency_timer(registry, schedm_str("scheduling"), &round_time, &error));
    while (!interrupted) {
        const uint64_t began = now_ns();
        for (queue_t *queue = queues; queue < queues + QUEUES; queue++) {
            for (job_t *job = queue->jobs; job < queue->jobs + JOBS_PER_QUEUE; job++) {
                step(queue, job);
            }
        }
        schedm_histogram_record(round_time, now_ns() - began);
        schedm_counter_add(heartbeats, NODES);
        nanosleep(&(struct timespec){.tv_nsec = 1000000000 / ROUNDS_PER_SECOND}, NULL);
    }
    schedm_histogram_free(round_time);
    schedm_counter_free(heartbeats);
}

static void interrupt(int signal_number) {
    interrupted = signal_number;
}

int main(int argc, char **argv) {
    signal(SIGINT, interrupt);
    signal(SIGTERM, interrupt);
    const schedm_options_t options = {.size = sizeof options, .flags = SCHEDM_HISTORY};
    check(schedm_registry_new(&options, &registry, &error));
    describe_cluster();

    schedm_exporter_t *exporter = NULL;
    check(schedm_start_exporter(registry, schedm_str(argc > 1 ? argv[1] : NULL), NULL, &exporter, &error));
    const schedm_str_t address = schedm_exporter_address(exporter);
    printf("listening on http://%.*s\n", (int)address.len, address.data);
    fflush(stdout);

    schedule_until_interrupted();

    schedm_exporter_free(exporter);
    for (queue_t *queue = queues; queue < queues + QUEUES; queue++) {
        schedm_queue_free(queue->metrics);
    }
    schedm_registry_free(registry);
    return EXIT_SUCCESS;
}

// A small GPU cluster and its scheduler, which has a fault that these metrics exist to show.
//
// It puts each job on the emptiest node. So the free GPUs are scattered, no job of eight ever fits, and
// root.research.training starves below its guarantee. Serving jobs make room by preempting batch jobs.
// Other work waits at a queue's limit, at a user's, and because it asks for more than any node has.

#include "cluster.h"
#include "metrics.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

enum { ACTIVE_NODES = 8, NODES = ACTIVE_NODES + 1, MOST_JOBS = 64, MEAN_RUN_SECONDS = 30 };
#define SECOND INT64_C(1000000000)

// In the order in which the scheduler serves them.
static const queue_t queues[QUEUES] = {
    {.number = 0,
     .path = "root.production.batch",
     .users = {"etl", "etl", "reports"},
     .job_name = "nightly",
     .priority = LOW,
     .guaranteed_gpus = 16,
     .max_gpus = 32,
     .max_gpus_per_user = 32,
     .gpus_per_job = 2,
     .first_jobs = 20,
     .most_jobs = 22,
     .arrival_seconds = 1},
    {.number = 1,
     .path = "root.research.notebooks",
     .users = {"ann", "ann", "bo"},
     .job_name = "notebook",
     .priority = NORMAL,
     .guaranteed_gpus = 8,
     .max_gpus = 12,
     .max_gpus_per_user = 5,
     .gpus_per_job = 1,
     .first_jobs = 12,
     .most_jobs = 12,
     .arrival_seconds = 2},
    {.number = 2,
     .path = "root.production.serving",
     .users = {"search", "search", "ranking"},
     .job_name = "inference",
     .priority = HIGH,
     .guaranteed_gpus = 16,
     .max_gpus = 24,
     .max_gpus_per_user = 24,
     .gpus_per_job = 4,
     .first_jobs = 3,
     .most_jobs = 3,
     .arrival_seconds = 3},
    {.number = 3,
     .path = "root.research.training",
     .users = {"cy", "cy", "ann"},
     .job_name = "pretrain",
     .priority = NORMAL,
     .guaranteed_gpus = 24,
     .max_gpus = 32,
     .max_gpus_per_user = 32,
     .gpus_per_job = 8,
     .first_jobs = 3,
     .most_jobs = 4,
     .arrival_seconds = 60},
    {.number = 4,
     .path = "root.research.sandbox",
     .users = {"dee", "dee", "dee"},
     .job_name = "experiment",
     .priority = NORMAL,
     .max_gpus = 16,
     .max_gpus_per_user = 16,
     .gpus_per_job = 12,
     .first_jobs = 1,
     .most_jobs = 1,
     .arrival_seconds = 60},
};
static node_t nodes[NODES];
// Each queue has a run of these, of which the unused ones are ABSENT.
static job_t jobs[MOST_JOBS], *jobs_end = jobs;

int64_t now_ns(void) {
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return now.tv_sec * SECOND + now.tv_nsec;
}

static bool one_in(int chances) {
    return random() % chances == 0;
}

static void enqueue(job_t *job, int64_t age_ns, const queue_t *preempted_by) {
    job->state = WAITING;
    job->cause = NOT_TRIED;
    job->queued_at_ns = now_ns() - age_ns;
    metrics_report_job(job, preempted_by);
}

static void submit(job_t *job, int64_t age_ns) {
    static unsigned long submitted;
    snprintf(job->id, sizeof job->id, "job-%lu", ++submitted);
    job->user = job->queue->users[submitted % 3];
    snprintf(job->name, sizeof job->name, "%s/%s-%lu", job->user, job->queue->job_name, submitted);
    enqueue(job, age_ns, NULL);
}

static void start(job_t *job, node_t *node) {
    job->state = RUNNING;
    job->node = node;
    node->free_gpus -= job->queue->gpus_per_job;
    metrics_report_job(job, NULL);
    metrics_report_node(node);
}

static void leave_node(job_t *job) {
    job->node->free_gpus += job->queue->gpus_per_job;
    metrics_report_node(job->node);
    job->node = NULL;
}

static void end(job_t *job) {
    leave_node(job);
    job->state = one_in(10) ? FAILED : FINISHED;
    metrics_report_job(job, NULL);
    job->state = ABSENT;
}

// Of one user in the queue, or with NULL of all of them.
static int gpus_held(const queue_t *queue, const char *user) {
    int held = 0;
    for (const job_t *job = jobs; job < jobs_end; job++) {
        if (job->state == RUNNING && job->queue == queue && (!user || strcmp(job->user, user) == 0)) {
            held += queue->gpus_per_job;
        }
    }
    return held;
}

static bool is_victim(const job_t *job, const node_t *node) {
    return job->node == node && job->queue->priority == LOW;
}

// Requeues jobs of low priority until the node has room for one of the queue's, if that is enough.
static void preempt(node_t *node, const queue_t *queue) {
    int within_reach = node->free_gpus;
    for (const job_t *job = jobs; job < jobs_end; job++) {
        within_reach += is_victim(job, node) ? job->queue->gpus_per_job : 0;
    }
    if (within_reach < queue->gpus_per_job) {
        return;
    }
    for (job_t *job = jobs; job < jobs_end && node->free_gpus < queue->gpus_per_job; job++) {
        if (is_victim(job, node)) {
            leave_node(job);
            enqueue(job, 0, queue);
        }
    }
}

static void keep_waiting(job_t *job, cause_t cause) {
    if (job->cause != cause) {
        job->cause = cause;
        metrics_report_job(job, NULL);
    }
}

static void place(job_t *job) {
    const int gpus = job->queue->gpus_per_job;
    int free_gpus = 0;
    node_t *emptiest = nodes;
    for (node_t *node = nodes; node < nodes + ACTIVE_NODES; node++) {
        free_gpus += node->free_gpus;
        emptiest = node->free_gpus > emptiest->free_gpus ? node : emptiest;
    }
    if (job->queue->priority == HIGH) {
        preempt(emptiest, job->queue);
    }
    if (emptiest->free_gpus >= gpus) {
        start(job, emptiest);
    } else {
        keep_waiting(job, free_gpus < gpus ? CLUSTER_FULL : NO_NODE_FITS);
    }
}

static void try_to_start(job_t *job) {
    const queue_t *queue = job->queue;
    if (gpus_held(queue, NULL) + queue->gpus_per_job > queue->max_gpus) {
        keep_waiting(job, QUEUE_AT_MAX);
    } else if (gpus_held(queue, job->user) + queue->gpus_per_job > queue->max_gpus_per_user) {
        keep_waiting(job, USER_AT_MAX);
    } else {
        place(job);
    }
}

int set_up_cluster(void) {
    metrics_set_total(ACTIVE_NODES);
    for (int number = 0; number < NODES; number++) {
        nodes[number] = (node_t){.draining = number >= ACTIVE_NODES, .free_gpus = GPUS_PER_NODE};
        snprintf(nodes[number].name, sizeof nodes[number].name, "gpu-%d", number);
        metrics_report_node(&nodes[number]);
    }
    for (const queue_t *queue = queues; queue < queues + QUEUES; queue++) {
        metrics_add_queue(queue);
        // The jobs that need a whole node have been waiting since before this run.
        const int64_t age_step = queue->gpus_per_job == GPUS_PER_NODE ? SECOND * 14 * 60 : 0;
        for (int index = 0; index < queue->most_jobs; index++) {
            job_t *job = jobs_end++;
            job->queue = queue;
            if (index < queue->first_jobs) {
                submit(job, (queue->first_jobs - index) * age_step);
            }
        }
    }
    return NODES;
}

void run_cycle(void) {
    for (job_t *job = jobs; job < jobs_end; job++) {
        if (job->state == WAITING) {
            try_to_start(job);
        } else if (job->state == RUNNING && one_in(MEAN_RUN_SECONDS * CYCLES_PER_SECOND)) {
            end(job);
        } else if (job->state == ABSENT && one_in(job->queue->arrival_seconds * CYCLES_PER_SECOND)) {
            submit(job, 0);
        }
    }
}

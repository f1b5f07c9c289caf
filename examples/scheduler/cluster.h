// The simulated scheduler's own records.
#ifndef SCHEDULER_CLUSTER_H
#define SCHEDULER_CLUSTER_H

#include <stdbool.h>
#include <stdint.h>

enum { QUEUES = 5, GPUS_PER_NODE = 8 };

typedef struct {
    char name[16];
    bool draining;
    int free_gpus;
} node_t;

typedef enum { LOW, NORMAL, HIGH } priority_t;

typedef struct {
    const char *path;
    const char *users[3];
    // What its jobs are called.
    const char *job_name;
    priority_t priority;
    int guaranteed_gpus, max_gpus, max_gpus_per_user, gpus_per_job;
    // How many jobs it has at the start and at most, and the mean seconds until one that has ended is replaced.
    int first_jobs, most_jobs, arrival_seconds;
    // Its index, from 0 to QUEUES - 1.
    int number;
} queue_t;

typedef enum { ABSENT, WAITING, RUNNING, FINISHED, FAILED } job_state_t;
typedef enum { NOT_TRIED, CLUSTER_FULL, NO_NODE_FITS, QUEUE_AT_MAX, USER_AT_MAX } cause_t;

typedef struct {
    char id[32], name[48];
    const queue_t *queue;
    const char *user;
    job_state_t state;
    cause_t cause;
    int64_t queued_at_ns;
    node_t *node;
} job_t;

int64_t now_ns(void);

// Makes the nodes, the queues and the first jobs. Gives how many nodes there are.
int set_up_cluster(void);

enum { CYCLES_PER_SECOND = 10 };
// Jobs end and arrive, and the scheduler starts what it can.
void run_cycle(void);

#endif

// What the scheduler calls when something changes.
#ifndef SCHEDULER_METRICS_H
#define SCHEDULER_METRICS_H

#include "cluster.h"

void metrics_start(void);
void metrics_set_total(int nodes);
void metrics_add_queue(const queue_t *queue);
void metrics_report_node(const node_t *node);
// `preempted_by` is NULL unless the job has just lost its GPUs to that queue.
void metrics_report_job(const job_t *job, const queue_t *preempted_by);
void metrics_record_cycle(int64_t duration_ns, int heartbeat_count);
// NULL is the default address.
void metrics_serve(const char *address);
void metrics_stop(void);

#endif

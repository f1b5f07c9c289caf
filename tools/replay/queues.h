// What a QUEUE or a TOP on a line stands for. The caller frees the handles.
#ifndef REPLAY_QUEUES_H
#define REPLAY_QUEUES_H

#include "replay.h"

schedm_queue_t *open_cluster(replay_t *replay);
// Registers the queue, and its partition, if they are not there.
schedm_queue_t *open_queue(replay_t *replay, const char *name);
// Fails the run unless the name is that of the cluster or of a partition's top.
void check_top(const replay_t *replay, const char *name);
// Fails the run unless the partition is declared, and registers it again if it was removed.
void use_partition(replay_t *replay, schedm_str_t name);

// The events `partition`, `remove` and `rename`.
void declare_partition(replay_t *replay);
void remove_queue(replay_t *replay);
void rename_queue(replay_t *replay);

void forget_partitions(replay_t *replay);

#endif

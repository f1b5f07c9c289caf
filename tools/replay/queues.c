#define _GNU_SOURCE
#include "queues.h"

#include <search.h>
#include <stdlib.h>

typedef struct {
    // It points into `text`, except in a key to search by.
    schedm_str_t name;
    // NULL while the partition is removed.
    schedm_queue_t *top;
    char text[];
} partition_t;

static int compare_names(const void *first, const void *second) {
    const schedm_str_t a = ((const partition_t *)first)->name, b = ((const partition_t *)second)->name;
    if (a.len != b.len) {
        return a.len < b.len ? -1 : 1;
    }
    return memcmp(a.data, b.data, a.len);
}

static partition_t *find_partition(const replay_t *replay, schedm_str_t name) {
    void **found = (void **)tfind(&(partition_t){.name = name}, &replay->partitions, compare_names);
    return found ? *found : NULL;
}

// Gives the declared partition that the name starts with, or NULL, and the rest of the name.
static partition_t *split_name(const replay_t *replay, const char *name, schedm_str_t *path) {
    const char *slash = strchr(name, '/');
    partition_t *partition = slash ? find_partition(replay, (schedm_str_t){name, (size_t)(slash - name)}) : NULL;
    *path = schedm_str(partition ? slash + 1 : name);
    return partition;
}

static schedm_queue_t *open_top(replay_t *replay, const partition_t *partition) {
    schedm_queue_t *top = NULL;
    check(replay, schedm_register_partition(replay->registry, partition->name, &top, &replay->error));
    return top;
}

static void ensure_registered(replay_t *replay, partition_t *partition) {
    if (!partition->top) {
        partition->top = open_top(replay, partition);
    }
}

schedm_queue_t *open_cluster(replay_t *replay) {
    schedm_queue_t *cluster = NULL;
    check(replay, schedm_get_cluster(replay->registry, &cluster, &replay->error));
    return cluster;
}

schedm_queue_t *open_queue(replay_t *replay, const char *name) {
    if (strcmp(name, "-") == 0) {
        return open_cluster(replay);
    }
    schedm_str_t path;
    partition_t *partition = split_name(replay, name, &path);
    schedm_queue_t *queue = NULL;
    if (!partition) {
        check(replay, schedm_register_queue(replay->registry, path, &queue, &replay->error));
        return queue;
    }
    ensure_registered(replay, partition);
    if (path.len == 0) {
        return open_top(replay, partition);
    }
    check(replay, schedm_register_queue_in(partition->top, path, &queue, &replay->error));
    return queue;
}

void check_top(const replay_t *replay, const char *name) {
    schedm_str_t path;
    const bool is_partition = split_name(replay, name, &path) && path.len == 0;
    if (!is_partition && strcmp(name, "-") != 0) {
        fail(replay->log, "\"%s\" is neither - nor a declared partition's NAME/", name);
    }
}

void use_partition(replay_t *replay, schedm_str_t name) {
    partition_t *partition = find_partition(replay, name);
    if (!partition) {
        fail(replay->log, "\"%.*s\" is not a declared partition", (int)name.len, name.data);
    }
    ensure_registered(replay, partition);
}

void declare_partition(replay_t *replay) {
    const schedm_str_t name = argument(replay, 0);
    if (strchr(name.data, '/')) {
        fail(replay->log, "the partition's name \"%s\" has a /", name.data);
    }
    partition_t *partition = find_partition(replay, name);
    if (!partition) {
        partition = resize(NULL, 1, sizeof *partition + name.len);
        *partition = (partition_t){.name = {partition->text, name.len}};
        memcpy(partition->text, name.data, name.len);
        if (!tsearch(partition, &replay->partitions, compare_names)) {
            fail(NULL, "out of memory");
        }
    }
    ensure_registered(replay, partition);
}

// NULL if the queue is not registered.
static schedm_queue_t *find_queue(replay_t *replay, const partition_t *partition, schedm_str_t path) {
    if (partition && !partition->top) {
        return NULL;
    }
    schedm_queue_t *cluster = open_cluster(replay), *queue = NULL;
    const schedm_status_t status =
        schedm_find_queue(partition ? partition->top : cluster, path, &queue, &replay->error);
    schedm_queue_free(cluster);
    if (status != SCHEDM_NOT_FOUND) {
        check(replay, status);
    }
    return queue;
}

void rename_queue(replay_t *replay) {
    const char *name = replay->arguments[0], *new_name = replay->arguments[1];
    schedm_str_t path, new_path;
    const partition_t *partition = split_name(replay, name, &path);
    if (strcmp(name, "-") == 0 || path.len == 0) {
        fail(replay->log, "the cluster and a partition's top cannot be renamed");
    }
    if (split_name(replay, new_name, &new_path) != partition || strcmp(new_name, "-") == 0 || new_path.len == 0) {
        fail(replay->log, "\"%s\" is not a queue in the same partition as \"%s\"", new_name, name);
    }
    schedm_queue_t *queue = find_queue(replay, partition, path);
    if (queue) {
        check(replay, schedm_rename_queue(queue, new_path, &replay->error));
    }
    schedm_queue_free(queue);
}

void remove_queue(replay_t *replay) {
    if (strcmp(replay->arguments[0], "-") == 0) {
        fail(replay->log, "the cluster cannot be removed");
    }
    schedm_str_t path;
    partition_t *partition = split_name(replay, replay->arguments[0], &path);
    if (!partition) {
        // The library takes a path that only a partition has for a slip. In a log it cannot be one.
        schedm_queue_t *queue = find_queue(replay, NULL, path);
        if (queue) {
            check(replay, schedm_remove_queue(replay->registry, path, &replay->error));
        }
        schedm_queue_free(queue);
    } else if (path.len == 0) {
        check(replay, schedm_remove_partition(replay->registry, partition->name, &replay->error));
        schedm_queue_free(partition->top);
        partition->top = NULL;
    } else if (partition->top) {
        schedm_queue_t *queue = find_queue(replay, partition, path);
        if (queue) {
            check(replay, schedm_remove_queue_in(partition->top, path, &replay->error));
        }
        schedm_queue_free(queue);
    }
}

static void free_partition(void *partition) {
    schedm_queue_free(((partition_t *)partition)->top);
    free(partition);
}

void forget_partitions(replay_t *replay) {
    tdestroy(replay->partitions, free_partition);
}

// A replay in progress, and what its events share: they resolve the names on a line through it.
#ifndef REPLAY_REPLAY_H
#define REPLAY_REPLAY_H

#include "fields.h"

#include <schedmetrics.h>

typedef struct {
    const event_log *log;
    schedm_registry_t *registry;
    // The current line's fields after the event's name.
    char **arguments;
    size_t argument_count;
    schedm_mark_t last_mark;
    // The declared dimensions' names. Asking the library for one that it lacks would count as a refusal.
    char *dimensions[SCHEDM_MAX_DIMENSIONS];
    // For queues.c: the declared partitions' names, as a tree of tsearch.
    void *partitions;
    schedm_error_t error;
} replay_t;

// Fails the run if the library has refused a call, and warns if it has adjusted one.
void check(const replay_t *replay, schedm_status_t status);

schedm_str_t argument(const replay_t *replay, size_t index);
// `is_ending` may be NULL.
schedm_state_t find_state(replay_t *replay, schedm_state_kind_t kind, const char *name, bool *is_ending);
schedm_resource_t register_type(replay_t *replay, const char *name);
// Reads TYPE=AMOUNT.
schedm_amount_t read_amount(replay_t *replay, char *field);

// Puts a key's value in its slot, which must be NULL.
void store_value(const replay_t *replay, const char *key, const char *value, const char **slot);
// Reads the arguments from `first` on as KEY:VALUE. `values` has a slot for each of `keys`, such as "rows|waits".
void read_keys(const replay_t *replay, size_t first, const char *keys, const char **values);

#endif

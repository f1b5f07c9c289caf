#include "replay.h"

void check(const replay_t *replay, schedm_status_t status) {
    // A log may start mid-stream, so it may end what it never began.
    if (status == SCHEDM_ADJUSTED) {
        warn(replay->log, "%s", replay->error.message);
    } else if (status != SCHEDM_OK && status != SCHEDM_UNKNOWN_ID) {
        fail(replay->log, "%s", replay->error.message);
    }
}

schedm_str_t argument(const replay_t *replay, size_t index) {
    return schedm_str(replay->arguments[index]);
}

schedm_state_t find_state(replay_t *replay, schedm_state_kind_t kind, const char *name, bool *is_ending) {
    schedm_state_t state = SCHEDM_NO_STATE;
    schedm_phase_t phase = 0;
    check(replay, schedm_find_state(replay->registry, kind, schedm_str(name), &state, &phase, &replay->error));
    if (is_ending) {
        *is_ending = phase == SCHEDM_PHASE_ENDED;
    }
    return state;
}

schedm_resource_t register_type(replay_t *replay, const char *name) {
    schedm_resource_t type = 0;
    check(replay, schedm_register_resource(replay->registry, schedm_str(name), &type, &replay->error));
    return type;
}

schedm_amount_t read_amount(replay_t *replay, char *field) {
    const double amount = parse_amount(replay->log, field, split_amount(replay->log, field));
    return (schedm_amount_t){register_type(replay, field), amount};
}

void store_value(const replay_t *replay, const char *key, const char *value, const char **slot) {
    if (*slot) {
        fail(replay->log, "the key \"%s\" is given twice", key);
    }
    *slot = value;
}

void read_keys(const replay_t *replay, size_t first, const char *keys, const char **values) {
    for (size_t index = first; index < replay->argument_count; index++) {
        char *field = replay->arguments[index];
        const char *event = replay->log->fields[1];
        const char *value = split_key(field);
        if (!value) {
            fail(replay->log, "\"%s\" in %s is not KEY:VALUE", field, event);
        }
        const int key = find_choice(keys, field);
        if (key < 0) {
            fail(replay->log, "unknown key \"%s\" in %s, which takes %s", field, event, keys);
        }
        store_value(replay, field, value, &values[key]);
    }
}

#include "ledger.h"

#include "queues.h"

#include <stdlib.h>

#define TASK_KEYS "waited|existing|as|count|together|from|cause|by|kept|restored"
#define APP_KEYS "waited|existing"
// In the order of the keys above. The declared dimensions follow them.
enum { WAITED, EXISTING, AS, COUNT, TOGETHER, FROM, CAUSE, BY, KEPT, RESTORED, FIRST_DIMENSION };
enum { KEY_COUNT = FIRST_DIMENSION + SCHEDM_MAX_DIMENSIONS };

// An ending is counted in the last known queue, so it goes through the cluster and registers nothing.
static schedm_queue_t *open_reported_queue(replay_t *replay, bool is_ending) {
    return is_ending ? open_cluster(replay) : open_queue(replay, replay->arguments[1]);
}

static uint32_t flags_of(const replay_t *replay, const char *const *values) {
    return (values[WAITED] ? SCHEDM_REPORT_WAITED : 0U) |
           (parse_yes(replay->log, values[EXISTING]) ? SCHEDM_REPORT_EXISTING : 0U) |
           (parse_yes(replay->log, values[TOGETHER]) ? SCHEDM_REPORT_TOGETHER : 0U) |
           (parse_yes(replay->log, values[KEPT]) ? SCHEDM_REPORT_KEPT : 0U);
}

static int64_t waited_of(const replay_t *replay, const char *const *values) {
    return values[WAITED] ? parse_seconds(replay->log, "waited", values[WAITED]) : 0;
}

static void read_task_key(replay_t *replay, char *field, const char **values) {
    const char *value = split_key(field);
    if (!value) {
        fail(replay->log, "\"%s\" is neither TYPE=AMOUNT nor KEY:VALUE", field);
    }
    int key = find_choice(TASK_KEYS, field);
    if (key < 0) {
        schedm_dimension_t dimension = 0;
        check(replay, schedm_find_dimension(replay->registry, schedm_str(field), &dimension, &replay->error));
        key = FIRST_DIMENSION + (int)dimension;
    }
    store_value(replay, field, value, &values[key]);
}

static void apply_task_keys(replay_t *replay, const char *const *values, schedm_task_t *task) {
    task->flags = flags_of(replay, values);
    task->waited_ns = waited_of(replay, values);
    task->from = schedm_str(values[FROM]);
    task->by = schedm_str(values[BY]);
    if (values[AS]) {
        task->held_as = find_state(replay, SCHEDM_STATE_OF_RESOURCES, values[AS], NULL);
    }
    if (values[COUNT]) {
        task->count = parse_count(replay->log, "count", values[COUNT]);
    }
    if (values[CAUSE]) {
        check(replay, schedm_find_cause(replay->registry, schedm_str(values[CAUSE]), &task->cause, &replay->error));
    }
    for (int dimension = 0; dimension < SCHEDM_MAX_DIMENSIONS; dimension++) {
        task->dimensions[dimension] = schedm_str(values[FIRST_DIMENSION + dimension]);
    }
}

void report_task(replay_t *replay) {
    bool is_ending = false;
    schedm_amount_t *amounts = resize(NULL, replay->argument_count, sizeof *amounts);
    schedm_task_t task = {
        .size = sizeof task,
        .id = argument(replay, 0),
        .state = find_state(replay, SCHEDM_STATE_OF_TASK, replay->arguments[2], &is_ending),
        .resources = amounts,
    };
    const char *values[KEY_COUNT] = {0};
    for (size_t index = 3; index < replay->argument_count; index++) {
        char *field = replay->arguments[index];
        if (!strchr(field, '=')) {
            read_task_key(replay, field, values);
        } else if (is_ending) {
            // Only its form is checked.
            parse_amount(replay->log, field, split_amount(replay->log, field));
        } else {
            amounts[task.resource_count++] = read_amount(replay, field);
        }
    }
    apply_task_keys(replay, values, &task);

    schedm_queue_t *queue = open_reported_queue(replay, is_ending);
    if (values[RESTORED]) {
        const int64_t age = parse_seconds(replay->log, "restored", values[RESTORED]);
        check(replay, schedm_restore_task(queue, &task, (uint64_t)age, &replay->error));
    } else {
        check(replay, schedm_report_task(queue, &task, &replay->error));
    }
    schedm_queue_free(queue);
    free(amounts);
}

void report_app(replay_t *replay) {
    const char *values[KEY_COUNT] = {0};
    read_keys(replay, 3, APP_KEYS, values);
    bool is_ending = false;
    const schedm_app_t app = {
        .size = sizeof app,
        .id = argument(replay, 0),
        .state = find_state(replay, SCHEDM_STATE_OF_APP, replay->arguments[2], &is_ending),
        .flags = flags_of(replay, values),
        .waited_ns = waited_of(replay, values),
    };
    schedm_queue_t *queue = open_reported_queue(replay, is_ending);
    check(replay, schedm_report_app_with(queue, &app, &replay->error));
    schedm_queue_free(queue);
}

void report_node(replay_t *replay) {
    check_top(replay, replay->arguments[1]);
    const size_t count = replay->argument_count - 3;
    schedm_amount_t *free_amounts = resize(NULL, count, sizeof *free_amounts);
    schedm_amount_t *capacity = resize(NULL, count, sizeof *capacity);
    for (size_t index = 0; index < count; index++) {
        char *field = replay->arguments[3 + index];
        char *amounts = split_amount(replay->log, field);
        char *slash = strchr(amounts, '/');
        if (!slash) {
            fail(replay->log, "the amount \"%s\" of %s is not FREE/CAPACITY", amounts, field);
        }
        *slash = '\0';
        const schedm_resource_t type = register_type(replay, field);
        free_amounts[index] = (schedm_amount_t){type, parse_amount(replay->log, field, amounts)};
        capacity[index] = (schedm_amount_t){type, parse_amount(replay->log, field, slash + 1)};
    }
    const schedm_node_t node = {
        .size = sizeof node,
        .id = argument(replay, 0),
        .state = argument(replay, 2),
        .capacity = capacity,
        .capacity_count = count,
        .free_amounts = free_amounts,
        .free_count = count,
    };
    schedm_queue_t *top = open_queue(replay, replay->arguments[1]);
    check(replay, schedm_report_node(top, &node, &replay->error));
    schedm_queue_free(top);
    free(capacity);
    free(free_amounts);
}

void sweep(replay_t *replay) {
    enum { TASKS, APPS, NODES };
    const int what = parse_choice(replay->log, "task|app|node", replay->arguments[1]);
    schedm_state_t ending = SCHEDM_NO_STATE;
    if (what == NODES) {
        if (replay->argument_count > 2) {
            fail(replay->log, "expected TIME sweep" SWEEP_FORM);
        }
        check_top(replay, replay->arguments[0]);
    } else if (replay->argument_count > 2) {
        const schedm_state_kind_t kind = what == TASKS ? SCHEDM_STATE_OF_TASK : SCHEDM_STATE_OF_APP;
        ending = find_state(replay, kind, replay->arguments[2], NULL);
    }
    const schedm_mark_t mark = replay->last_mark;
    if (mark == 0) {
        return;
    }
    schedm_queue_t *queue = open_queue(replay, replay->arguments[0]);
    if (what == TASKS) {
        check(replay, schedm_sweep_tasks(queue, mark, ending, NULL, &replay->error));
    } else if (what == APPS) {
        check(replay, schedm_sweep_apps(queue, mark, ending, NULL, &replay->error));
    } else {
        check(replay, schedm_sweep_nodes(queue, mark, NULL, &replay->error));
    }
    schedm_queue_free(queue);
}

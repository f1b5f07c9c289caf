#include "ledger.h"

#include "queues.h"

#include <stdlib.h>

#define APP_KEYS "waited|existing|listed"
#define TASK_KEYS APP_KEYS "|app|name|note|spread|spared|as|count|together|from|cause|by|kept|restored"
// In the order of the keys above. The declared dimensions follow them.
enum {
    WAITED,
    EXISTING,
    LISTED,
    APP,
    NAME,
    NOTE,
    SPREAD,
    SPARED,
    AS,
    COUNT,
    TOGETHER,
    FROM,
    CAUSE,
    BY,
    KEPT,
    RESTORED
};
enum { FIRST_DIMENSION = RESTORED + 1, KEY_COUNT = FIRST_DIMENSION + SCHEDM_MAX_DIMENSIONS };

// An ending is counted in the last known queue, so it goes through the cluster and registers nothing.
static schedm_queue_t *open_reported_queue(replay_t *replay, bool is_ending) {
    return is_ending ? open_cluster(replay) : open_queue(replay, replay->arguments[1]);
}

static uint32_t flags_of(const replay_t *replay, const char *const *values) {
    return (values[WAITED] ? SCHEDM_REPORT_WAITED : 0U) |
           (parse_yes(replay->log, values[EXISTING]) ? SCHEDM_REPORT_EXISTING : 0U) |
           (parse_yes(replay->log, values[TOGETHER]) ? SCHEDM_REPORT_TOGETHER : 0U) |
           (parse_yes(replay->log, values[KEPT]) ? SCHEDM_REPORT_KEPT : 0U) |
           (parse_yes(replay->log, values[SPREAD]) ? SCHEDM_REPORT_SPREAD : 0U) |
           (parse_yes(replay->log, values[SPARED]) ? SCHEDM_REPORT_SPARED : 0U);
}

static schedm_mark_t mark_of(const replay_t *replay, const char *const *values) {
    return parse_yes(replay->log, values[LISTED]) ? replay->last_mark : 0;
}

static int64_t waited_of(const replay_t *replay, const char *const *values) {
    return values[WAITED] ? parse_seconds(replay->log, "waited", values[WAITED]) : 0;
}

// A dimension may have the name of a key from `listed` to `spared`, as `app` often is, and then takes that key.
static int find_task_key(const replay_t *replay, const char *name) {
    const int key = find_choice(TASK_KEYS, name);
    if (key < 0 || (key >= LISTED && key <= SPARED)) {
        for (int index = 0; index < SCHEDM_MAX_DIMENSIONS && replay->dimensions[index]; index++) {
            if (strcmp(replay->dimensions[index], name) == 0) {
                return FIRST_DIMENSION + index;
            }
        }
    }
    if (key < 0) {
        fail(replay->log, "\"%s\" is neither a key of a task nor a declared dimension", name);
    }
    return key;
}

static void read_task_key(replay_t *replay, char *field, const char **values) {
    const char *value = split_key(field);
    if (!value) {
        fail(replay->log, "\"%s\" is neither TYPE=AMOUNT nor KEY:VALUE", field);
    }
    store_value(replay, field, value, &values[find_task_key(replay, field)]);
}

static void apply_task_keys(replay_t *replay, const char *const *values, schedm_task_t *task) {
    task->flags = flags_of(replay, values);
    task->waited_ns = waited_of(replay, values);
    task->from = schedm_str(values[FROM]);
    task->by = schedm_str(values[BY]);
    task->app = schedm_str(values[APP]);
    task->name = schedm_str(values[NAME]);
    task->note = schedm_str(values[NOTE]);
    task->mark = mark_of(replay, values);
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
        .mark = mark_of(replay, values),
    };
    schedm_queue_t *queue = open_reported_queue(replay, is_ending);
    check(replay, schedm_report_app_with(queue, &app, &replay->error));
    schedm_queue_free(queue);
}

// Reads TYPE=FREE/CAPACITY.
static void read_node_amount(replay_t *replay, char *field, schedm_amount_t *free_amount, schedm_amount_t *capacity) {
    char *amounts = split_amount(replay->log, field);
    char *slash = strchr(amounts, '/');
    if (!slash) {
        fail(replay->log, "the amount \"%s\" of %s is not FREE/CAPACITY", amounts, field);
    }
    *slash = '\0';
    const schedm_resource_t type = register_type(replay, field);
    *free_amount = (schedm_amount_t){type, parse_amount(replay->log, field, amounts)};
    *capacity = (schedm_amount_t){type, parse_amount(replay->log, field, slash + 1)};
}

// Reads NAME,NAME. The caller frees the array.
static schedm_str_t *read_partitions(replay_t *replay, const char *list, size_t *count) {
    schedm_str_t *names = resize(NULL, strlen(list) + 1, sizeof *names);
    do {
        names[*count] = (schedm_str_t){list, strcspn(list, ",")};
        use_partition(replay, names[*count]);
        list += names[(*count)++].len;
    } while (*list++);
    return names;
}

void report_node(replay_t *replay) {
    check_top(replay, replay->arguments[1]);
    schedm_amount_t *free_amounts = resize(NULL, replay->argument_count, sizeof *free_amounts);
    schedm_amount_t *capacity = resize(NULL, replay->argument_count, sizeof *capacity);
    size_t count = 0, also_count = 0;
    const char *also_list = NULL;
    for (size_t index = 3; index < replay->argument_count; index++) {
        char *field = replay->arguments[index];
        const char *value = split_key(field);
        if (!value) {
            read_node_amount(replay, field, &free_amounts[count], &capacity[count]);
            count++;
        } else if (strcmp(field, "also") == 0) {
            store_value(replay, field, value, &also_list);
        } else {
            fail(replay->log, "unknown key \"%s\" in node, which takes also", field);
        }
    }
    schedm_str_t *also = also_list ? read_partitions(replay, also_list, &also_count) : NULL;
    const schedm_node_t node = {
        .size = sizeof node,
        .id = argument(replay, 0),
        .state = argument(replay, 2),
        .capacity = capacity,
        .capacity_count = count,
        .free_amounts = free_amounts,
        .free_count = count,
        .also = also,
        .also_count = also_count,
    };
    schedm_queue_t *top = open_queue(replay, replay->arguments[1]);
    check(replay, schedm_report_node(top, &node, &replay->error));
    schedm_queue_free(top);
    free(also);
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

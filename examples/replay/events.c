#include "events.h"

#include <stdlib.h>
#include <string.h>

typedef struct {
    const event_log *log;
    schedm_registry_t *registry;
    // The fields after the event's name.
    char **arguments;
    size_t argument_count;
    schedm_error_t error;
} event_t;

static void check(const event_t *event, schedm_status_t status) {
    // A log may start mid-stream, so it may end what it never began.
    if (status != SCHEDM_OK && status != SCHEDM_UNKNOWN_ID) {
        fail(event->log, "%s", event->error.message);
    }
}

static schedm_str_t argument(const event_t *event, size_t index) {
    return schedm_str(event->arguments[index]);
}

static schedm_state_t find_state(event_t *event, schedm_state_kind_t kind, size_t index, bool *is_ending) {
    schedm_state_t state = SCHEDM_NO_STATE;
    schedm_phase_t phase = 0;
    check(event, schedm_find_state(event->registry, kind, argument(event, index), &state, &phase, &event->error));
    if (is_ending) {
        *is_ending = phase == SCHEDM_PHASE_ENDED;
    }
    return state;
}

// An ending is counted in the last known queue, so it goes through the cluster and registers nothing.
static schedm_queue_t *open_queue(event_t *event, size_t index, bool is_ending) {
    schedm_queue_t *queue = NULL;
    if (is_ending || strcmp(event->arguments[index], "-") == 0) {
        check(event, schedm_get_cluster(event->registry, &queue, &event->error));
    } else {
        check(event, schedm_register_queue(event->registry, argument(event, index), &queue, &event->error));
    }
    return queue;
}

// Reads the arguments from `first` on. An ending's are only checked for their form. The caller frees the array.
static schedm_amount_t *read_amounts(event_t *event, size_t first, bool is_ending) {
    schedm_amount_t *amounts = resize(NULL, event->argument_count - first, sizeof *amounts);
    for (size_t index = first; index < event->argument_count; index++) {
        schedm_amount_t *item = &amounts[index - first];
        item->amount = split_amount(event->log, event->arguments[index]);
        if (!is_ending) {
            const schedm_str_t type = argument(event, index);
            check(event, schedm_register_resource(event->registry, type, &item->resource, &event->error));
        }
    }
    return amounts;
}

static void report_task(event_t *event) {
    bool is_ending = false;
    const schedm_state_t state = find_state(event, SCHEDM_STATE_OF_TASK, 2, &is_ending);
    schedm_amount_t *amounts = read_amounts(event, 3, is_ending);
    const schedm_task_t task = {
        .size = sizeof task,
        .id = argument(event, 0),
        .state = state,
        .resources = amounts,
        .resource_count = is_ending ? 0 : event->argument_count - 3,
    };
    schedm_queue_t *queue = open_queue(event, 1, is_ending);
    check(event, schedm_report_task(queue, &task, &event->error));
    schedm_queue_free(queue);
    free(amounts);
}

static void report_app(event_t *event) {
    bool is_ending = false;
    const schedm_state_t state = find_state(event, SCHEDM_STATE_OF_APP, 2, &is_ending);
    schedm_queue_t *queue = open_queue(event, 1, is_ending);
    check(event, schedm_report_app(queue, argument(event, 0), state, &event->error));
    schedm_queue_free(queue);
}

typedef schedm_status_t change_fn(const schedm_queue_t *, schedm_state_t, const schedm_amount_t *, size_t,
                                  schedm_error_t *);

static void change_resources(event_t *event, change_fn *change) {
    const schedm_state_t state = find_state(event, SCHEDM_STATE_OF_RESOURCES, 1, NULL);
    schedm_amount_t *amounts = read_amounts(event, 2, false);
    schedm_queue_t *queue = open_queue(event, 0, false);
    check(event, change(queue, state, amounts, event->argument_count - 2, &event->error));
    schedm_queue_free(queue);
    free(amounts);
}

static void set_resources(event_t *event) {
    change_resources(event, schedm_set_resources);
}

static void add_resources(event_t *event) {
    change_resources(event, schedm_add_resources);
}

static void remove_queue(event_t *event) {
    if (strcmp(event->arguments[0], "-") == 0) {
        fail(event->log, "the cluster cannot be removed");
    }
    check(event, schedm_remove_queue(event->registry, argument(event, 0), &event->error));
}

static void count_status(event_t *event) {
    const schedm_state_t state = find_state(event, SCHEDM_STATE_OF_TASK, 0, NULL);
    check(event,
          schedm_count_task_status(event->registry, state, argument(event, 1), argument(event, 2), &event->error));
}

static void count_message(event_t *event) {
    check(event, schedm_count_message(event->registry, argument(event, 0), &event->error));
}

static void record_latency(event_t *event) {
    const uint64_t latency = (uint64_t)parse_nanoseconds(event->log, event->arguments[1]);
    check(event, schedm_record_latency(event->registry, argument(event, 0), latency, &event->error));
}

static void tick(event_t *event) {
    (void)event;
}

static const struct {
    const char *name;
    const char *form;
    size_t fewest_arguments, most_arguments;
    void (*apply)(event_t *);
} KINDS[] = {
    {"task", " ID QUEUE STATE [TYPE=AMOUNT ...]", 3, SIZE_MAX, report_task},
    {"app", " ID QUEUE STATE", 3, 3, report_app},
    {"set", " QUEUE STATE [TYPE=AMOUNT ...]", 2, SIZE_MAX, set_resources},
    {"add", " QUEUE STATE TYPE=AMOUNT ...", 3, SIZE_MAX, add_resources},
    {"remove", " QUEUE", 1, 1, remove_queue},
    {"status", " STATE SOURCE REASON", 3, 3, count_status},
    {"message", " TYPE", 1, 1, count_message},
    {"latency", " OPERATION NANOSECONDS", 2, 2, record_latency},
    {"tick", "", 0, 0, tick},
};

static void apply_line(const event_log *log, schedm_registry_t *registry) {
    if (log->field_count < 2) {
        fail(log, "there is a time but no event");
    }
    event_t event = {log, registry, log->fields + 2, log->field_count - 2, {""}};
    for (size_t index = 0; index < sizeof KINDS / sizeof *KINDS; index++) {
        if (strcmp(log->fields[1], KINDS[index].name) == 0) {
            if (event.argument_count < KINDS[index].fewest_arguments ||
                event.argument_count > KINDS[index].most_arguments) {
                fail(log, "expected TIME %s%s", KINDS[index].name, KINDS[index].form);
            }
            KINDS[index].apply(&event);
            return;
        }
    }
    fail(log, "unknown event \"%s\"", log->fields[1]);
}

schedm_registry_t *replay_log(event_log *log, schedm_view_t view) {
    bool has_event = log_next(log);
    const schedm_options_t options = {
        .size = sizeof options,
        .flags = SCHEDM_MANUAL_CLOCK | SCHEDM_HISTORY | SCHEDM_WINDOWS,
        .view = view,
        .start_time_ns = has_event ? parse_time(log, log->fields[0]) : 0,
    };
    schedm_registry_t *registry = NULL;
    schedm_error_t error;
    if (schedm_registry_new(&options, &registry, &error) != SCHEDM_OK) {
        fail(NULL, "%s", error.message);
    }
    for (; has_event; has_event = log_next(log)) {
        if (schedm_set_time(registry, parse_time(log, log->fields[0]), &error) != SCHEDM_OK) {
            fail(log, "the time %s is refused: %s", log->fields[0], error.message);
        }
        apply_line(log, registry);
    }
    return registry;
}

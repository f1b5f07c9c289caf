#include "events.h"

#include "ledger.h"
#include "queues.h"
#include "timeline.h"

#include <stdlib.h>

// Reads the arguments from `first` on. The caller frees the array.
static schedm_amount_t *read_amounts(replay_t *replay, size_t first) {
    schedm_amount_t *amounts = resize(NULL, replay->argument_count - first, sizeof *amounts);
    for (size_t index = first; index < replay->argument_count; index++) {
        amounts[index - first] = read_amount(replay, replay->arguments[index]);
    }
    return amounts;
}

typedef schedm_status_t change_fn(const schedm_queue_t *, schedm_state_t, const schedm_amount_t *, size_t,
                                  schedm_error_t *);

static void change_resources(replay_t *replay, change_fn *change) {
    const schedm_state_t state = find_state(replay, SCHEDM_STATE_OF_RESOURCES, replay->arguments[1], NULL);
    schedm_amount_t *amounts = read_amounts(replay, 2);
    schedm_queue_t *queue = open_queue(replay, replay->arguments[0]);
    check(replay, change(queue, state, amounts, replay->argument_count - 2, &replay->error));
    schedm_queue_free(queue);
    free(amounts);
}

static void set_resources(replay_t *replay) {
    change_resources(replay, schedm_set_resources);
}

static void add_resources(replay_t *replay) {
    change_resources(replay, schedm_add_resources);
}

static void remove_node(replay_t *replay) {
    check(replay, schedm_remove_node(replay->registry, argument(replay, 0), &replay->error));
}

static void take_mark(replay_t *replay) {
    check(replay, schedm_mark(replay->registry, &replay->last_mark, &replay->error));
}

static void set_leader(replay_t *replay) {
    const int leads = parse_choice(replay->log, "0|1", replay->arguments[0]);
    check(replay, schedm_set_leader(replay->registry, leads, &replay->error));
}

static void count_status(replay_t *replay) {
    const schedm_state_t state = find_state(replay, SCHEDM_STATE_OF_TASK, replay->arguments[0], NULL);
    check(replay,
          schedm_count_task_status(replay->registry, state, argument(replay, 1), argument(replay, 2), &replay->error));
}

static void count_message(replay_t *replay) {
    check(replay, schedm_count_message(replay->registry, argument(replay, 0), &replay->error));
}

static void record_latency(replay_t *replay) {
    const uint64_t latency = (uint64_t)parse_nanoseconds(replay->log, replay->arguments[1]);
    check(replay, schedm_record_latency(replay->registry, argument(replay, 0), latency, &replay->error));
}

static void tick(replay_t *replay) {
    (void)replay;
}

static void declare_state(replay_t *replay) {
    static const schedm_phase_t PHASES[] = {SCHEDM_PHASE_WAITING, SCHEDM_PHASE_HOLDING, SCHEDM_PHASE_PAUSED,
                                            SCHEDM_PHASE_ENDED};
    const int phase = parse_choice(replay->log, "waiting|holding|paused|ended", replay->arguments[1]);
    schedm_state_t state = SCHEDM_NO_STATE;
    check(replay, schedm_declare_state(replay->registry, SCHEDM_STATE_OF_TASK, argument(replay, 0), PHASES[phase],
                                       &state, &replay->error));
}

static void declare_cause(replay_t *replay) {
    static const schedm_cause_kind_t KINDS[] = {SCHEDM_ELIGIBLE_CAUSE, SCHEDM_LIMITED_CAUSE};
    const int kind = parse_choice(replay->log, "eligible|limited", replay->arguments[1]);
    schedm_cause_t cause = SCHEDM_NO_CAUSE;
    check(replay, schedm_declare_cause(replay->registry, argument(replay, 0), KINDS[kind], &cause, &replay->error));
}

static void declare_dimension(replay_t *replay) {
    enum { ROWS, WAITS, KEY_COUNT };
    const char *values[KEY_COUNT] = {0};
    read_keys(replay, 1, "rows|waits", values);
    const uint64_t rows = values[ROWS] ? parse_count(replay->log, "rows", values[ROWS]) : 0;
    const uint32_t flags = parse_yes(replay->log, values[WAITS]) ? SCHEDM_DIMENSION_WAITS : 0;
    schedm_dimension_t dimension = 0;
    check(replay,
          schedm_declare_dimension(replay->registry, argument(replay, 0), rows, flags, &dimension, &replay->error));
    free(replay->dimensions[dimension]);
    const size_t size = argument(replay, 0).len + 1;
    replay->dimensions[dimension] = memcpy(resize(NULL, size, 1), replay->arguments[0], size);
}

static void ignore_type(replay_t *replay) {
    const schedm_resource_options_t options = {
        .size = sizeof options,
        .name = argument(replay, 0),
        .flags = SCHEDM_RESOURCE_IGNORED,
    };
    schedm_resource_t type = 0;
    check(replay, schedm_declare_resource(replay->registry, &options, &type, &replay->error));
}

static void declare_shape(replay_t *replay) {
    schedm_amount_t *amounts = read_amounts(replay, 1);
    const size_t count = replay->argument_count - 1;
    check(replay, schedm_declare_shape(replay->registry, argument(replay, 0), amounts, count, &replay->error));
    free(amounts);
}

static const struct {
    const char *name;
    const char *form;
    size_t fewest_arguments, most_arguments;
    void (*apply)(replay_t *);
} EVENTS[] = {
    {"task", " ID QUEUE STATE [TYPE=AMOUNT ...] [KEY:VALUE ...]", 3, SIZE_MAX, report_task},
    {"app", " ID QUEUE STATE [waited:SECONDS] [existing:yes] [listed:yes]", 3, 6, report_app},
    {"set", " QUEUE STATE [TYPE=AMOUNT ...]", 2, SIZE_MAX, set_resources},
    {"add", " QUEUE STATE TYPE=AMOUNT ...", 3, SIZE_MAX, add_resources},
    {"remove", " QUEUE", 1, 1, remove_queue},
    {"rename", " QUEUE NEW", 2, 2, rename_queue},
    {"node", " ID TOP STATE [TYPE=FREE/CAPACITY ...] [also:NAME,NAME]", 3, SIZE_MAX, report_node},
    {"unnode", " ID", 1, 1, remove_node},
    {"mark", "", 0, 0, take_mark},
    {"sweep", SWEEP_FORM, 2, 3, sweep},
    {"leader", " 0|1", 1, 1, set_leader},
    {"status", " STATE SOURCE REASON", 3, 3, count_status},
    {"message", " TYPE", 1, 1, count_message},
    {"latency", " OPERATION NANOSECONDS", 2, 2, record_latency},
    {"tick", "", 0, 0, tick},
    {"state", " NAME waiting|holding|paused|ended", 2, 2, declare_state},
    {"cause", " NAME eligible|limited", 2, 2, declare_cause},
    {"dimension", " NAME [rows:N] [waits:yes]", 1, 3, declare_dimension},
    {"ignore", " TYPE", 1, 1, ignore_type},
    {"partition", " NAME", 1, 1, declare_partition},
    {"shape", " NAME TYPE=AMOUNT ...", 2, SIZE_MAX, declare_shape},
};

static void apply_line(replay_t *replay) {
    const event_log *log = replay->log;
    if (log->field_count < 2) {
        fail(log, "there is a time but no event");
    }
    replay->arguments = log->fields + 2;
    replay->argument_count = log->field_count - 2;
    for (size_t index = 0; index < sizeof EVENTS / sizeof *EVENTS; index++) {
        if (strcmp(log->fields[1], EVENTS[index].name) == 0) {
            if (replay->argument_count < EVENTS[index].fewest_arguments ||
                replay->argument_count > EVENTS[index].most_arguments) {
                fail(log, "expected TIME %s%s", EVENTS[index].name, EVENTS[index].form);
            }
            EVENTS[index].apply(replay);
            return;
        }
    }
    fail(log, "unknown event \"%s\"", log->fields[1]);
}

// Moves to the next event and gives its time. False at the end of the log, and past `until`.
static bool next_event(event_log *log, int64_t until, int64_t *time) {
    if (!log_next(log)) {
        return false;
    }
    *time = parse_time(log, log->fields[0]);
    return until == WHOLE_LOG || *time <= until;
}

schedm_registry_t *replay_log(event_log *log, schedm_view_t view, int64_t until, int64_t period) {
    int64_t time = 0;
    bool has_event = next_event(log, until, &time);
    const schedm_options_t options = {
        .size = sizeof options,
        .flags = SCHEDM_MANUAL_CLOCK | SCHEDM_HISTORY | SCHEDM_WINDOWS | SCHEDM_QUEUE_HISTOGRAMS | SCHEDM_SHOW_TASK_IDS,
        .view = view,
        .start_time_ns = has_event || until == WHOLE_LOG ? time : until,
    };
    replay_t replay = {.log = log};
    if (schedm_registry_new(&options, &replay.registry, &replay.error) != SCHEDM_OK) {
        fail(NULL, "%s", replay.error.message);
    }
    timeline_t *timeline = period ? timeline_new(replay.registry, options.start_time_ns, period) : NULL;
    for (; has_event; has_event = next_event(log, until, &time)) {
        if (timeline) {
            timeline_advance(timeline, log, time);
        }
        if (schedm_set_time(replay.registry, time, &replay.error) != SCHEDM_OK) {
            fail(log, "the time %s is refused: %s", log->fields[0], replay.error.message);
        }
        apply_line(&replay);
    }
    if (timeline) {
        timeline_finish(timeline, until == WHOLE_LOG ? time : until);
    } else if (until != WHOLE_LOG) {
        check(&replay, schedm_set_time(replay.registry, until, &replay.error));
    }
    forget_partitions(&replay);
    for (size_t index = 0; index < SCHEDM_MAX_DIMENSIONS; index++) {
        free(replay.dimensions[index]);
    }
    return replay.registry;
}

// Random sequences of calls, through handles that may be NULL, orphans or of another registry.
//
// No call panics, a refusal changes nothing, every page is well formed, and every context is released once.
#define _GNU_SOURCE
#include "support/random_arguments.h"
#include "support/replies.h"

#include <stdlib.h>

static schedm_registry_t *registry;
static schedm_queue_t *queues[4];
static schedm_family_t *families[4];
static schedm_counter_t *counters[3];
static schedm_gauge_t *gauges[3];
static schedm_histogram_t *histograms[3];
static schedm_pull_gauge_t *pull_gauges[3];
static schedm_error_t error;
static uint64_t now;
static schedm_mark_t marks[3];
static int contexts;
static atomic_int releases;

// Puts the handle that `call` writes to `made` in a random place of its pool, and returns.
#define RETURN_OPENED(kind, pool, call)                                                                                \
    do {                                                                                                               \
        schedm_##kind##_t *made = NULL, **place = &PICK(pool);                                                         \
        schedm_status_t status = (call);                                                                               \
        EQUAL(made != NULL, status == SCHEDM_OK);                                                                      \
        if (made) {                                                                                                    \
            schedm_##kind##_free(*place);                                                                              \
            *place = made;                                                                                             \
        }                                                                                                              \
        return status;                                                                                                 \
    } while (0)

static schedm_status_t declare_something(void) {
    uint32_t id, kind = 1 + any_below(3);
    schedm_family_options_t family = any_family();
    switch (random_below(11)) {
    case 0:
        RETURN_OPENED(queue, queues, schedm_get_cluster(registry, &made, &error));
    case 1:
    case 2:
        RETURN_OPENED(queue, queues, schedm_register_queue(registry, any_path(), &made, &error));
    case 3:
        return schedm_register_resource(registry, any_text(), &id, &error);
    case 4:
        return schedm_declare_state(registry, kind, any_text(), 1 + any_below(6), &id, &error);
    case 5:
        return schedm_find_state(registry, kind, any_text(), &id, NULL, &error);
    case 6:
        RETURN_OPENED(family, families, schedm_find_family(registry, any_name(), &made, &error));
    case 7:
        RETURN_OPENED(queue, queues, schedm_find_queue(PICK(queues), any_path(), &made, &error));
    case 8:
        family.bucket_count *= rarely();
        RETURN_OPENED(family, families,
                      schedm_declare_fractional_histogram(registry, &family, (double[]){any_amount(), any_amount()},
                                                          random_below(3), &made, &error));
    default:
        RETURN_OPENED(family, families, schedm_declare_family(registry, &family, &made, &error));
    }
}

static schedm_status_t declare_for_the_ledger(void) {
    uint32_t id;
    const schedm_amount_t amounts[] = {{1 + any_below(2), any_amount()}, {3, 1}};
    schedm_resource_options_t type = {.size = sizeof type, .name = any_text(), .flags = any_below(2)};
    type.unit = any_text();
    type.scale = any_amount();
    switch (random_below(9)) {
    case 0:
        RETURN_OPENED(queue, queues, schedm_register_partition(registry, any_text(), &made, &error));
    case 1:
    case 2:
        RETURN_OPENED(queue, queues, schedm_register_queue_in(PICK(queues), any_path(), &made, &error));
    case 3:
        return schedm_declare_resource(registry, &type, &id, &error);
    case 4:
        return schedm_declare_cause(registry, any_text(), 1 + any_below(2), &id, &error);
    case 5:
        return (random_below(2) ? schedm_find_cause : schedm_find_dimension)(registry, any_name(), &id, &error);
    case 6:
        return schedm_declare_shape(registry, any_text(), amounts, random_below(3), &error);
    default:
        return schedm_declare_dimension(registry, any_name(), any_count(), any_below(2), &id, &error);
    }
}

static schedm_status_t open_something(void) {
    const schedm_family_t *family = PICK(families);
    const schedm_queue_t *queue = random_below(2) ? PICK(queues) : NULL;
    schedm_str_t values[] = {any_text(), any_text()};
    size_t count = rarely() ? random_below(3) : 1;
    switch (random_below(10)) {
    case 0:
        RETURN_OPENED(counter, counters, schedm_open_message_counter(registry, *values, &made, &error));
    case 1:
        RETURN_OPENED(histogram, histograms, schedm_open_latency_timer(registry, *values, &made, &error));
    case 2:
    case 3:
        RETURN_OPENED(counter, counters, schedm_counter_open(family, queue, values, count, &made, &error));
    case 4:
    case 5:
        RETURN_OPENED(gauge, gauges, schedm_gauge_open(family, queue, values, count, &made, &error));
    case 6:
        contexts++;
        RETURN_OPENED(
            pull_gauge, pull_gauges,
            schedm_pull_gauge_open(family, queue, values, count, pull_one, &releases, count_release, &made, &error));
    default:
        RETURN_OPENED(histogram, histograms, schedm_histogram_open(family, queue, values, count, &made, &error));
    }
}

static schedm_status_t record_something(void) {
    switch (random_below(8)) {
    case 0:
        return schedm_count_message(registry, any_text(), &error);
    case 1:
        return schedm_record_latency(registry, any_text(), any_count(), &error);
    case 2:
        return (random_below(2) ? schedm_set_nodes : schedm_set_frameworks)(registry, any_text(), any_count(), &error);
    case 3:
        return schedm_set_leader(registry, (int32_t)any_below(2), &error);
    case 4:
        return schedm_count_task_status(registry, any_state(SCHEDM_TASK_PENDING), any_text(), any_text(), &error);
    default:
        schedm_counter_add(PICK(counters), any_count());
        (random_below(2) ? schedm_gauge_set : schedm_gauge_add)(PICK(gauges), any_amount());
        schedm_histogram_record(PICK(histograms), any_count());
        schedm_counter_add_double(PICK(counters), any_amount());
        schedm_histogram_record_double(PICK(histograms), any_amount());
        return SCHEDM_OK;
    }
}

static schedm_mark_t any_mark(void) {
    return rarely() ? any_count() : PICK(marks);
}

// A refusal among the reports leaves the others applied, so that reads as an adjustment.
static schedm_status_t report_a_batch(const schedm_amount_t *amounts) {
    const schedm_queue_t *owners[4];
    schedm_task_t tasks[COUNT(owners)];
    schedm_status_t statuses[COUNT(owners)];
    const size_t count = random_below(COUNT(tasks) + 1);
    for (size_t i = 0; i < count; i++) {
        owners[i] = PICK(queues);
        tasks[i] = any_task(amounts);
        tasks[i].size = sizeof *tasks;
        tasks[i].mark = random_below(2) ? 0 : any_mark();
        statuses[i] = -1;
    }
    const schedm_status_t status = schedm_report_tasks(registry, owners, tasks, count, statuses, &error);
    bool is_all_ok = true;
    for (size_t i = 0; i < count; i++) {
        CHECK(statuses[i] >= SCHEDM_OK && statuses[i] != SCHEDM_INTERNAL);
        is_all_ok &= statuses[i] == SCHEDM_OK;
    }
    EQUAL(status == SCHEDM_OK, is_all_ok);
    return is_all_ok ? SCHEDM_OK : SCHEDM_ADJUSTED;
}

static schedm_status_t report_something(void) {
    const schedm_queue_t *queue = PICK(queues);
    schedm_amount_t amounts[] = {{1 + any_below(2), any_amount()}, {2 + any_below(3), any_amount()}};
    schedm_state_t kind = random_below(2) ? SCHEDM_TASK_PENDING : SCHEDM_APP_PENDING;
    schedm_state_t set = any_state(random_below(2) ? SCHEDM_ALLOCATED : SCHEDM_GUARANTEED);
    schedm_task_t task = any_task(amounts);
    task.mark = random_below(3) ? 0 : any_mark();
    const schedm_app_t app = {sizeof app,   task.id,        any_state(SCHEDM_APP_PENDING),
                              any_below(4), task.waited_ns, task.mark};
    const schedm_str_t also[] = {any_text(), any_text()};
    const schedm_node_t node = {sizeof node,
                                task.id,
                                task.by,
                                amounts,
                                random_below(3),
                                task.resources,
                                task.resource_count,
                                also,
                                random_below(3) ? 0 : random_below(3)};
    switch (random_below(20)) {
    case 0:
        return schedm_set_resources(queue, set, task.resources, task.resource_count, &error);
    case 1:
        return schedm_add_resources(queue, set, task.resources, task.resource_count, &error);
    case 2:
        return schedm_set_resource(queue, set, amounts->resource, amounts->amount, &error);
    case 3:
        return schedm_move_count(queue, any_state(kind), any_state(kind), any_count(), any_below(2), &error);
    case 4:
        return schedm_set_count(queue, any_state(kind), (int64_t)any_count(), &error);
    case 5:
        return (random_below(2) ? schedm_count_allocations : schedm_count_releases)(queue, any_count(), &error);
    case 6:
        return (random_below(4) ? schedm_report_app : schedm_restore_app)(queue, task.id, any_state(SCHEDM_APP_PENDING),
                                                                          &error);
    case 7:
        return schedm_restore_task(queue, &task, any_count(), &error);
    case 8:
        return schedm_report_app_with(queue, &app, &error);
    case 9:
        return schedm_restore_app_with(queue, &app, (int64_t)any_count(), &error);
    case 10:
    case 11:
        return schedm_report_node(queue, &node, &error);
    case 12:
        return report_a_batch(amounts);
    default:
        return schedm_report_task(queue, &task, &error);
    }
}

static schedm_status_t clear_something(void) {
    schedm_label_t label = {random_below(2) ? schedm_str("a") : any_name(), any_text()};
    switch (random_below(12)) {
    case 0:
        return schedm_reset(registry, any_below(4), &error);
    case 1:
        return schedm_reset_queue(PICK(queues), any_below(4), &error);
    case 2:
        return schedm_remove_queue(registry, any_path(), &error);
    case 3:
        return schedm_family_remove_series(PICK(families), PICK(queues), &label, random_below(2), &error);
    case 4:
        return schedm_start_history(registry, any_count() * SECOND, 1 + any_below(9), &error);
    case 5:
        return schedm_stop_history(registry, &error);
    case 6:
        return schedm_add_history(registry, (int64_t)any_count(), (int64_t)any_count(), &error);
    case 7:
        return schedm_rename_queue(PICK(queues), any_path(), &error);
    default:
        now += rarely() ? any_count() : random_below(random_below(10) ? 100 : 4000) * SECOND;
        return schedm_set_time(registry, (int64_t)now, &error);
    }
}

static schedm_status_t sweep_something(void) {
    const schedm_queue_t *queue = PICK(queues);
    const schedm_mark_t mark = any_mark();
    const bool forgets = random_below(3) == 0;
    uint64_t count, *swept = random_below(2) ? &count : NULL;
    switch (random_below(10)) {
    case 0:
    case 1:
        return schedm_sweep_tasks(queue, mark, forgets ? 0 : any_state(SCHEDM_TASK_FINISHED), swept, &error);
    case 2:
        return schedm_sweep_apps(queue, mark, forgets ? 0 : any_state(SCHEDM_APP_COMPLETED), swept, &error);
    case 3:
        return schedm_sweep_nodes(queue, mark, swept, &error);
    case 4:
        return schedm_remove_node(registry, any_text(), &error);
    case 5:
        return schedm_remove_partition(registry, any_text(), &error);
    case 6:
        return schedm_remove_queue_in(queue, any_path(), &error);
    case 7:
        return schedm_set_stale(registry, random_below(4) ? schedm_str("") : any_text(), &error);
    default:
        return schedm_mark(registry, &PICK(marks), &error);
    }
}

static int32_t check_task(void *context, const schedm_task_info_t *task) {
    (void)context;
    CHECK(task->id.len > 0 && task->count >= 1 && task->count <= 1 << 20 && task->phase != SCHEDM_PHASE_ENDED);
    EQUAL(task->cause != SCHEDM_NO_CAUSE, task->phase == SCHEDM_PHASE_WAITING);
    EQUAL(task->obstacle != SCHEDM_NOT_WAITING, task->phase == SCHEDM_PHASE_WAITING);
    return rarely();
}

static int32_t visit_some(void *context, const schedm_sample_t *sample) {
    (void)context;
    CHECK(sample->kind >= SCHEDM_COUNTER && sample->kind <= SCHEDM_HISTOGRAM);
    return random_below(500) == 0;
}

static schedm_status_t read_something(void) {
    const schedm_queue_t *queue = PICK(queues);
    schedm_scope_t scope = any_below(random_below(2) ? 2 : 4);
    double value, quantiles[] = {0.5, any_amount()};
    schedm_history_record_t records[3];
    switch (random_below(22)) {
    case 0:
        return schedm_read_resource(queue, scope, any_state(SCHEDM_ALLOCATED), any_below(4), &value, &error);
    case 1:
        return schedm_read_resource_seconds(queue, scope, any_below(4), &value, &error);
    case 2:
        return schedm_read_count(queue, scope, any_state(SCHEDM_TASK_PENDING), &(schedm_state_count_t){0}, &error);
    case 3:
        return schedm_read_totals(queue, scope, &(schedm_queue_totals_t){0}, &error);
    case 4:
        return schedm_counter_read(PICK(counters), scope, &(uint64_t){0}, &error);
    case 5:
        return schedm_gauge_read(PICK(gauges), scope, &value, &error);
    case 6:
        return schedm_histogram_read(PICK(histograms), scope, quantiles, quantiles, random_below(3),
                                     &(schedm_summary_t){0}, &error);
    case 7:
        return schedm_read_history(registry, records, random_below(COUNT(records) + 1), &(size_t){0}, &error);
    case 8:
        return schedm_read_sample(registry, any_name(), NULL, 0, &value, &error);
    case 9:
        return schedm_read_verdicts(queue, &(schedm_verdicts_t){0}, &error);
    case 10:
        return schedm_read_held(queue, scope, any_below(4), &value, &error);
    case 11:
        return schedm_read_waiting(queue, scope, any_below(9), &(schedm_waiting_t){0}, &error);
    case 12:
        return schedm_read_task(registry, any_text(), check_task, NULL, &error);
    case 13:
        return schedm_list_waiting(queue, scope, any_count(), check_task, NULL, &error);
    case 14:
        return schedm_find_tasks(registry, any_text(), any_count(), check_task, NULL, &error);
    case 15:
        return schedm_read_obstacle(queue, scope, any_below(9), &(schedm_waiting_t){0}, &error);
    case 16:
        return schedm_read_balance(queue, any_below(4), &(schedm_balance_t){0}, &error);
    case 17:
        return schedm_read_starved_wait(queue, &value, &error);
    case 18:
        return schedm_counter_read_double(PICK(counters), scope, &value, &error);
    case 19:
        return schedm_test_value(registry, any_text(), &value, &error);
    case 20:
        return schedm_test_compare(registry,
                                   random_below(2) ? any_text() : schedm_str("sched_tasks{state=\"running\"} 1"), NULL,
                                   NULL, &error);
    default:
        return schedm_visit(registry, any_below(4), visit_some, NULL, &error);
    }
}

// The native page and the history, less what a refusal or a page may count.
static void describe(text_t *state) {
    static text_t page;
    state->len = 0;
    OK(render(registry, "/metrics", &page));
    for (char *line = strtok(page.data, "\n"); line; line = strtok(NULL, "\n")) {
        if (!strstr(line, "_refused_total") && !strstr(line, "_view_collisions") && !strstr(line, "\"model_bytes\"")) {
            append_text(state, line, strlen(line));
        }
    }
    schedm_render(registry, schedm_str("/history"), append_text, state, NULL);
}

static bool take_step(bool compared) {
    static schedm_status_t (*const calls[])(void) = {
        declare_something, declare_for_the_ledger, sweep_something,  report_something, report_something, open_something,
        record_something,  report_something,       report_something, clear_something,  read_something};
    static text_t before, after;
    if (compared) {
        describe(&before);
    }
    *error.message = 0;
    schedm_status_t status = PICK(calls)();
    if (status < SCHEDM_OK || status > SCHEDM_DIFFERENT || status == SCHEDM_FORKED || status == SCHEDM_INTERNAL ||
        status == SCHEDM_SYSTEM) {
        FAIL("status %d: %s", status, error.message);
    }
    EQUAL(*error.message != 0, status != SCHEDM_OK);
    const bool is_applied = status == SCHEDM_OK || status == SCHEDM_ADJUSTED;
    if (compared && !is_applied) {
        describe(&after);
        if (strcmp(before.data, after.data) != 0) {
            FAIL("this refusal changed the page: %s", error.message);
        }
    }
    return is_applied;
}

static void check_every_page(void) {
    static const char *const formats[] = {
        "", "application/openmetrics-text",
        "application/vnd.google.protobuf;proto=io.prometheus.client.MetricFamily;encoding=delimited"};
    static reply_t reply;
    for (const char *const *path = paths_of(registry); *path; path++) {
        OK(respond(registry, REQUEST(.target = schedm_str(*path), .accept = schedm_str(PICK(formats))), &reply));
        CHECK(reply.status == 200 || strstr(*path, "history"));
    }
}

static int32_t check_gauge_is_zero(void *context, const schedm_sample_t *sample) {
    static const char *const ledger_gauges[] = {"_waiting_tasks", "_oldest_wait_seconds", "_node_resource",
                                                "_shape_fits",    "_by_b_tasks",          "_by_b_resource",
                                                "_obstacle_tasks"};
    (void)context;
    const char *name = formatted("%.*s", (int)sample->name.len, sample->name.data);
    for (size_t i = 0; i < COUNT(ledger_gauges); i++) {
        if (sample->kind == SCHEDM_GAUGE && strstr(name, ledger_gauges[i]) && sample->value != 0) {
            FAIL("%s is %g after all was swept", name, sample->value);
        }
    }
    return 0;
}

// Whatever was reported, nothing has drifted.
static void check_nothing_is_left(void) {
    schedm_queue_t *cluster;
    schedm_mark_t mark;
    OK(schedm_get_cluster(registry, &cluster, NULL));
    OK(schedm_mark(registry, &mark, NULL));
    OK(schedm_sweep_tasks(cluster, mark, random_below(2) ? SCHEDM_TASK_EVICTED : 0, NULL, NULL));
    OK(schedm_sweep_apps(cluster, mark, 0, NULL, NULL));
    OK(schedm_sweep_nodes(cluster, mark, NULL, NULL));
    schedm_queue_free(cluster);
    OK(schedm_visit(registry, SCHEDM_VIEW_NATIVE, check_gauge_is_zero, NULL, NULL));
}

TEST(random_sequences_of_calls) {
    int steps = 0, successes = 0;
    for (int lives = scale(80, 3000); lives > 0; lives--) {
        // The handles of this one stay in the pools, and its first successor finds it still open.
        schedm_registry_t *previous = registry;
        schedm_options_t options;
        schedm_status_t status;
        do {
            options = any_options();
            options.log_context = &releases;
            options.log_release = count_release;
            // A struct of an impossible size is not read at all.
            contexts += options.size != 8;
            status = schedm_registry_new(&options, &registry, NULL);
            CHECK(status != SCHEDM_INTERNAL);
        } while (status != SCHEDM_OK);
        now = (uint64_t)options.start_time_ns;
        // Without these, most early reports would be refused. A limit or a constant label may refuse them too.
        for (const char *name = "ab"; *name; name++) {
            schedm_register_resource(registry, (schedm_str_t){name, 1}, &(schedm_resource_t){0}, NULL);
            schedm_declare_dimension(registry, (schedm_str_t){name, 1}, 3, any_below(2), &(schedm_dimension_t){0},
                                     NULL);
        }
        for (int step = 1; step <= 1000; step++, steps++) {
            if (step == 50) {
                schedm_registry_free(previous);
            }
            successes += take_step(random_below(40) == 0);
            if (step % 250 == 0) {
                check_every_page();
            }
        }
        check_nothing_is_left();
    }
    CHECK(successes > steps / 3 && successes < steps * 9 / 10);
    schedm_registry_free(registry);
    for (size_t i = 0; i < COUNT(pull_gauges); i++) {
        schedm_pull_gauge_free(pull_gauges[i]);
    }
    EVENTUALLY(releases == contexts)
}

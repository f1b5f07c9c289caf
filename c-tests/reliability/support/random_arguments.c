#include "random_arguments.h"
#include "replies.h"

#include <float.h>
#include <math.h>

bool rarely(void) {
    return random_below(25) == 0;
}

uint32_t any_below(uint32_t bound) {
    return (uint32_t)(rarely() ? random_below(INT32_MAX) * 2 : random_below(bound));
}

uint64_t any_count(void) {
    static const uint64_t extremes[] = {UINT32_MAX, INT64_MAX, (uint64_t)INT64_MAX + 1, UINT64_MAX, 1ULL << 62};
    return random_below(4) ? random_below(5) : PICK(extremes);
}

double any_amount(void) {
    static const double extremes[] = {-0.0, 1e-300, 0x1p63, 0x1p64, -0x1p64, DBL_MAX, -DBL_MAX, INFINITY, NAN};
    return random_below(4) ? (double)random_below(40) / 4 - 2 : PICK(extremes);
}

static schedm_str_t one_of(const char *const *words, size_t count) {
    static char long_text[5000];
    memset(long_text, 'x', sizeof long_text);
    const schedm_str_t wrong[] = {{NULL, 0}, {NULL, 1}, {"\xff", 1}, {"é", 1}, {long_text, sizeof long_text}};
    return rarely() ? PICK(wrong) : schedm_str(words[random_below(count)]);
}

// Many are names that a view gives a meaning to, or that become one another when it respells them.
schedm_str_t any_text(void) {
    static const char *const words[] = {"a",       "b",      "a-b",  "a_b",    "a/b",    "A",
                                        "cpus",    "mem",    "gpu",  "memory", "vcores", "running",
                                        "pending", "active", "name", " ",      "off",    HOSTILE};
    return one_of(words, COUNT(words));
}

schedm_str_t any_name(void) {
    static const char *const words[] = {
        "a",     "b",     "c",     "a_total",   "a_count",    "queue_a",    "a_seconds",      "9",
        "le",    "queue", "nodes", "leader",    "tasks",      "state",      "messages_total", "partition",
        "phase", "by",    "shape", "preempted", "by_a_tasks", "run_seconds"};
    return one_of(words, COUNT(words));
}

schedm_str_t any_path(void) {
    static const char *const words[] = {"root",  "root.a",     "root.a.b", "root.a-b", "root.a_b",       "root.A",
                                        "other", "root.a.b.c", "root..a",  "root/a",   ("root." HOSTILE)};
    return one_of(words, COUNT(words));
}

schedm_state_t any_state(schedm_state_t first) {
    return rarely() ? 0 : first + any_below(random_below(3) ? 3 : 14);
}

static schedm_str_t sometimes_text(void) {
    return random_below(4) ? schedm_str("") : any_text();
}

schedm_task_t any_task(const schedm_amount_t *amounts) {
    schedm_task_t task = {.id = any_text(), .resources = rarely() ? NULL : amounts, .resource_count = random_below(3)};
    // A program that was built against an earlier header knows fewer fields.
    task.size = rarely() ? 0 : random_below(3) ? sizeof task : offsetof(schedm_task_t, flags);
    task.state = any_state(SCHEDM_TASK_PENDING);
    task.held_as = rarely() ? any_state(SCHEDM_ALLOCATED) : 0;
    task.source = any_text();
    task.reason = sometimes_text();
    task.flags = random_below(2) ? 0 : any_below(128);
    task.cause = any_below(9);
    task.count = rarely() ? 1 << 20 : random_below(2) ? 0 : any_count();
    task.waited_ns = (int64_t)any_count();
    task.from = sometimes_text();
    task.by = sometimes_text();
    task.dimensions[0] = sometimes_text();
    task.dimensions[random_below(4) ? 1 : random_below(SCHEDM_MAX_DIMENSIONS)] = sometimes_text();
    task.app = sometimes_text();
    task.name = sometimes_text();
    task.note = sometimes_text();
    task.age_ns = (int64_t)any_count();
    return task;
}

static uint64_t any_limit(void) {
    return random_below(6) ? 0 : rarely() ? UINT64_MAX : 1 + random_below(40);
}

schedm_options_t any_options(void) {
    schedm_options_t options = {.pull_timeout_ns = 60 * SECOND};
    options.size = rarely() ? 8 : random_below(4) ? sizeof options : offsetof(schedm_options_t, max_page_bytes);
    options.flags = any_below(128) | SCHEDM_MANUAL_CLOCK;
    options.view = any_below(4);
    options.name_prefix = rarely() ? any_name() : schedm_str("");
    options.separator = rarely() ? any_text() : schedm_str("");
    options.start_time_ns = (int64_t)any_count();
    options.history_capacity = any_limit();
    options.window_ns = rarely() ? any_count() : 0;
    static uint64_t wait_buckets[2];
    wait_buckets[0] = any_count();
    wait_buckets[1] = any_count();
    options.wait_buckets = wait_buckets;
    options.wait_bucket_count = random_below(4) ? 0 : random_below(3);
    static schedm_label_t label;
    label = (schedm_label_t){any_name(), any_text()};
    options.constant_labels = &label;
    options.constant_label_count = random_below(8) == 0;
    uint64_t *limits[] = {
        &options.max_queues,       &options.max_depth,           &options.max_path_bytes,  &options.max_tasks,
        &options.max_apps,         &options.max_resource_types,  &options.max_statuses,    &options.max_series,
        &options.max_series_bytes, &options.max_families,        &options.max_pull_gauges, &options.max_text_bytes,
        &options.max_nodes,        &options.max_preemption_pairs};
    for (size_t i = 0; i < COUNT(limits); i++) {
        *limits[i] = any_limit();
    }
    options.max_model_bytes = random_below(6) ? 0 : 1000 << random_below(12);
    return options;
}

schedm_family_options_t any_family(void) {
    static const char *const view_names[] = {"", "a", "b", "x_{a}", "x/{queue}", "{queue}{a}", "{", "name", HOSTILE};
    static schedm_str_t labels[2];
    static uint64_t buckets[2];
    for (size_t i = 0; i < 2; i++) {
        labels[i] = random_below(2) ? schedm_str("a") : any_name();
        buckets[i] = any_count();
    }
    schedm_family_options_t options = {.label_names = labels, .buckets = buckets};
    options.kind = 1 + any_below(4);
    options.flags = any_below(16);
    options.name = any_name();
    options.help = any_text();
    options.unit = rarely() ? any_name() : schedm_str("");
    options.label_count = rarely() ? random_below(3) : 1;
    options.bucket_count = options.kind >= SCHEDM_HISTOGRAM || rarely() ? random_below(3) : 0;
    options.yunikorn_name = options.mesos_name = options.yarn_name = one_of(view_names, COUNT(view_names));
    return options;
}

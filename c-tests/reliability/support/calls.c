#define _GNU_SOURCE
#include "calls.h"

#include <math.h>
#include <stdlib.h>

schedm_registry_t *new_registry(const schedm_options_t *options) {
    schedm_registry_t *registry;
    OK(schedm_registry_new(options, &registry, NULL));
    return registry;
}

schedm_queue_t *new_queue(const schedm_registry_t *registry, const char *path) {
    schedm_queue_t *queue;
    OK(schedm_register_queue(registry, schedm_str(path), &queue, NULL));
    return queue;
}

schedm_resource_t new_resource(const schedm_registry_t *registry, const char *name) {
    schedm_resource_t resource;
    OK(schedm_register_resource(registry, schedm_str(name), &resource, NULL));
    return resource;
}

schedm_family_t *new_family(const schedm_registry_t *registry, schedm_kind_t kind, uint32_t flags, const char *name) {
    schedm_str_t label = schedm_str("key");
    bool of_queues = flags & (SCHEDM_FAMILY_PER_QUEUE | SCHEDM_FAMILY_SUMMED);
    schedm_family_options_t options = {
        .kind = kind,
        .flags = flags,
        .name = schedm_str(name),
        .label_names = &label,
        .label_count = 1,
        .yunikorn_name = schedm_str(name),
        .mesos_name = schedm_str(formatted("%s%s/{key}", name, of_queues ? "/{queue}" : "")),
        .yarn_name = schedm_str(formatted("%s.{key}", name)),
    };
    schedm_family_t *family;
    OK(schedm_declare_family(registry, &options, &family, NULL));
    return family;
}

#define DEFINE_NEW(kind)                                                                                               \
    schedm_##kind##_t *new_##kind(const schedm_family_t *family, const schedm_queue_t *queue, const char *key) {       \
        schedm_str_t value = schedm_str(key);                                                                          \
        schedm_##kind##_t *handle;                                                                                     \
        OK(schedm_##kind##_open(family, queue, &value, 1, &handle, NULL));                                             \
        return handle;                                                                                                 \
    }
DEFINE_NEW(counter)
DEFINE_NEW(gauge)
DEFINE_NEW(histogram)

schedm_pull_gauge_t *new_pull_gauge(const schedm_family_t *family, const schedm_queue_t *queue, const char *key,
                                    schedm_pull_fn pull, void *context, schedm_release_fn release) {
    schedm_str_t value = schedm_str(key);
    schedm_pull_gauge_t *gauge;
    OK(schedm_pull_gauge_open(family, queue, &value, 1, pull, context, release, &gauge, NULL));
    return gauge;
}

schedm_exporter_t *new_exporter(const schedm_registry_t *registry) {
    schedm_exporter_t *exporter;
    OK(schedm_start_exporter(registry, schedm_str("127.0.0.1:0"), NULL, &exporter, NULL));
    return exporter;
}

schedm_status_t report(const schedm_queue_t *queue, const char *id, schedm_state_t state, schedm_resource_t resource) {
    schedm_amount_t amount = {resource, 1};
    schedm_task_t task = {.size = sizeof task,
                          .id = schedm_str(id),
                          .state = state,
                          .resources = &amount,
                          .resource_count = resource != 0};
    return schedm_report_task(queue, &task, NULL);
}

schedm_status_t render(const schedm_registry_t *registry, const char *target, text_t *page) {
    page->len = 0;
    return schedm_render(registry, schedm_str(target), append_text, page, NULL);
}

double value_in(const text_t *page, const char *series) {
    const char *start = formatted("\n%s ", series);
    const char *line = memmem(page->data, page->len, start, strlen(start));
    return line ? strtod(line + strlen(start), NULL) : NAN;
}

double value_of(const schedm_registry_t *registry, const char *series) {
    text_t page = {0};
    OK(render(registry, "/metrics", &page));
    double value = value_in(&page, series);
    free(page.data);
    return value;
}

int32_t pull_one(void *context, double *value) {
    (void)context;
    *value = 1;
    return 0;
}

void count_release(void *count) {
    ++*(atomic_int *)count;
}

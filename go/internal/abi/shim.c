// clang-format off
//go:build cgo && linux && (amd64 || arm64 || schedmetrics_system)

// clang-format on

#include "shim.h"

#include "_cgo_export.h"

static void on_log(void *context, uint32_t level, schedm_str_t message) {
    schedmgoLog((uintptr_t)context, level, message);
}

static void on_release(void *context) {
    schedmgoRelease((uintptr_t)context);
}

static int32_t on_pull(void *context, double *value) {
    return schedmgoPull((uintptr_t)context, value);
}

static int32_t on_head(void *context, uint32_t status, const schedm_label_t *headers, size_t count) {
    return schedmgoHead((uintptr_t)context, status, (schedm_label_t *)headers, count);
}

static int32_t on_write(void *context, const char *data, size_t len) {
    return schedmgoWrite((uintptr_t)context, (char *)data, len);
}

static int32_t on_sample(void *context, const schedm_sample_t *sample) {
    return schedmgoSample((uintptr_t)context, (schedm_sample_t *)sample);
}

static int32_t on_task(void *context, const schedm_task_info_t *task) {
    schedmgoTaskInfo((uintptr_t)context, (schedm_task_info_t *)task);
    return 0;
}

schedm_status_t schedmgo_registry_new(schedm_options_t *options, uintptr_t logger, schedm_registry_t **registry,
                                      schedm_error_t *error) {
    // A copy, since a handle must not be stored where Go expects a pointer.
    schedm_options_t logged = *options;
    if (logger) {
        logged.log = on_log;
        logged.log_context = (void *)logger;
        logged.log_release = on_release;
    }
    return schedm_registry_new(&logged, registry, error);
}

schedm_status_t schedmgo_read_task(const schedm_registry_t *registry, schedm_str_t id, uintptr_t visitor,
                                   schedm_error_t *error) {
    return schedm_read_task(registry, id, on_task, (void *)visitor, error);
}

schedm_status_t schedmgo_find_tasks(const schedm_registry_t *registry, schedm_str_t text, size_t most,
                                    uintptr_t visitor, schedm_error_t *error) {
    return schedm_find_tasks(registry, text, most, on_task, (void *)visitor, error);
}

schedm_status_t schedmgo_list_waiting(const schedm_queue_t *queue, schedm_scope_t scope, size_t most, uintptr_t visitor,
                                      schedm_error_t *error) {
    return schedm_list_waiting(queue, scope, most, on_task, (void *)visitor, error);
}

schedm_status_t schedmgo_pull_gauge_open(const schedm_family_t *family, const schedm_queue_t *queue,
                                         const schedm_str_t *label_values, size_t label_count, uintptr_t pull,
                                         schedm_pull_gauge_t **gauge, schedm_error_t *error) {
    return schedm_pull_gauge_open(family, queue, label_values, label_count, on_pull, (void *)pull, on_release, gauge,
                                  error);
}

schedm_status_t schedmgo_render(const schedm_registry_t *registry, schedm_str_t target, uintptr_t receiver,
                                schedm_error_t *error) {
    return schedm_render(registry, target, on_write, (void *)receiver, error);
}

schedm_status_t schedmgo_respond(const schedm_registry_t *registry, schedm_request_t request, uintptr_t receiver,
                                 schedm_error_t *error) {
    return schedm_respond(registry, &request, on_head, on_write, (void *)receiver, error);
}

schedm_status_t schedmgo_visit(const schedm_registry_t *registry, schedm_view_t view, uintptr_t receiver,
                               schedm_error_t *error) {
    return schedm_visit(registry, view, on_sample, (void *)receiver, error);
}

schedm_status_t schedmgo_test_compare(const schedm_registry_t *registry, schedm_str_t expected, uintptr_t receiver,
                                      schedm_error_t *error) {
    return schedm_test_compare(registry, expected, on_write, (void *)receiver, error);
}

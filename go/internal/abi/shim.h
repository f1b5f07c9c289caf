// What cgo cannot say for itself: function pointers, a cgo.Handle as a context, and structs that
// would hold Go pointers.

#ifndef SCHEDMGO_SHIM_H
#define SCHEDMGO_SHIM_H

#ifdef SCHEDMGO_BUNDLED
#include "musl_names.h"
#endif

#include <schedmetrics.h>
#include <stdbool.h>

schedm_status_t schedmgo_registry_new(schedm_options_t *options, uintptr_t logger, schedm_registry_t **registry,
                                      schedm_error_t *error);

static inline schedm_status_t schedmgo_report_task(const schedm_queue_t *queue, schedm_task_t task,
                                                   schedm_error_t *error) {
    return schedm_report_task(queue, &task, error);
}

// The arrays come as words, or cgo would look at each pointer in them. What they point to is pinned.
static inline schedm_status_t schedmgo_report_tasks(const schedm_registry_t *registry, const uintptr_t *queues,
                                                    const uintptr_t *tasks, size_t count, schedm_status_t *statuses,
                                                    schedm_error_t *error) {
    return schedm_report_tasks(registry, (const schedm_queue_t *const *)queues, (const schedm_task_t *)tasks, count,
                               statuses, error);
}

static inline schedm_status_t schedmgo_app(const schedm_queue_t *queue, schedm_app_t app, bool restore, int64_t age_ns,
                                           schedm_error_t *error) {
    return restore ? schedm_restore_app_with(queue, &app, age_ns, error) : schedm_report_app_with(queue, &app, error);
}

static inline schedm_status_t schedmgo_report_node(const schedm_queue_t *top, schedm_node_t node,
                                                   schedm_error_t *error) {
    return schedm_report_node(top, &node, error);
}

schedm_status_t schedmgo_read_task(const schedm_registry_t *registry, schedm_str_t id, uintptr_t visitor,
                                   schedm_error_t *error);

schedm_status_t schedmgo_find_tasks(const schedm_registry_t *registry, schedm_str_t text, size_t most,
                                    uintptr_t visitor, schedm_error_t *error);

schedm_status_t schedmgo_list_waiting(const schedm_queue_t *queue, schedm_scope_t scope, size_t most, uintptr_t visitor,
                                      schedm_error_t *error);

schedm_status_t schedmgo_pull_gauge_open(const schedm_family_t *family, const schedm_queue_t *queue,
                                         const schedm_str_t *label_values, size_t label_count, uintptr_t pull,
                                         schedm_pull_gauge_t **gauge, schedm_error_t *error);

schedm_status_t schedmgo_render(const schedm_registry_t *registry, schedm_str_t target, uintptr_t receiver,
                                schedm_error_t *error);

schedm_status_t schedmgo_respond(const schedm_registry_t *registry, schedm_request_t request, uintptr_t receiver,
                                 schedm_error_t *error);

schedm_status_t schedmgo_visit(const schedm_registry_t *registry, schedm_view_t view, uintptr_t receiver,
                               schedm_error_t *error);

schedm_status_t schedmgo_test_compare(const schedm_registry_t *registry, schedm_str_t expected, uintptr_t receiver,
                                      schedm_error_t *error);

// The handle of a counter, a gauge or a histogram.
typedef struct schedm_private_series_t schedm_private_series_t;

const uint32_t *schedm_private_removed(const schedm_private_series_t *series);
void schedm_private_remove(const schedm_private_series_t *series);

// The library's private layout, which only this very version of it is sure to have.
typedef struct {
    uint64_t *words;
    size_t stride;
    size_t mask;
    const uint16_t *first_slots;
    size_t first_slot_count;
    const uint64_t *slot_bounds;
    size_t slot_count;
} schedm_private_cells_t;

schedm_private_cells_t schedm_private_counter_cells(const schedm_counter_t *counter);
schedm_private_cells_t schedm_private_gauge_cells(const schedm_gauge_t *gauge);
schedm_private_cells_t schedm_private_histogram_cells(const schedm_histogram_t *histogram);

#endif

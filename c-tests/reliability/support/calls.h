// Short forms of the library's calls, which fail the case if they are refused.
#ifndef RELIABILITY_CALLS_H
#define RELIABILITY_CALLS_H

#include "host.h"

#include <schedmetrics.h>
#include <stdatomic.h>

#define OK(call) EQUAL(call, SCHEDM_OK)
#define OPTIONS(...) (&(schedm_options_t){.size = sizeof(schedm_options_t), __VA_ARGS__})
#define REQUEST(...) (&(schedm_request_t){.size = sizeof(schedm_request_t), __VA_ARGS__})
#define MILLISECOND UINT64_C(1000000)
#define SECOND (1000 * MILLISECOND)

schedm_registry_t *new_registry(const schedm_options_t *options);
schedm_queue_t *new_queue(const schedm_registry_t *registry, const char *path);
schedm_resource_t new_resource(const schedm_registry_t *registry, const char *name);
// Each of these families has the one label `key`, and a name in every view.
schedm_family_t *new_family(const schedm_registry_t *registry, schedm_kind_t kind, uint32_t flags, const char *name);
schedm_counter_t *new_counter(const schedm_family_t *family, const schedm_queue_t *queue, const char *key);
schedm_gauge_t *new_gauge(const schedm_family_t *family, const schedm_queue_t *queue, const char *key);
schedm_histogram_t *new_histogram(const schedm_family_t *family, const schedm_queue_t *queue, const char *key);
schedm_pull_gauge_t *new_pull_gauge(const schedm_family_t *family, const schedm_queue_t *queue, const char *key,
                                    schedm_pull_fn pull, void *context, schedm_release_fn release);
// On a free port of loopback.
schedm_exporter_t *new_exporter(const schedm_registry_t *registry);

// With one unit of `resource`, unless that is 0.
schedm_status_t report(const schedm_queue_t *queue, const char *id, schedm_state_t state, schedm_resource_t resource);
// Replaces what `page` held.
schedm_status_t render(const schedm_registry_t *registry, const char *target, text_t *page);
// The value of a series as a page spells it, labels and all. NaN if it is not there.
double value_in(const text_t *page, const char *series);
// The same, in a page of its own.
double value_of(const schedm_registry_t *registry, const char *series);

// A pull callback that gives 1.
int32_t pull_one(void *context, double *value);
// A release callback that counts in an `atomic_int`.
void count_release(void *count);

#endif

#include "harness.h"

#include <math.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>

schedm_registry_t *registry;
schedm_queue_t *cluster, *queue;
schedm_resource_t cpu, memory;
schedm_error_t error;

// Something to free after the test. One of the fields is set, and freeing NULL does nothing.
typedef struct kept {
    schedm_queue_t *queue;
    schedm_family_t *family;
    schedm_counter_t *counter;
    schedm_gauge_t *gauge;
    schedm_histogram_t *histogram;
    char *text;
    struct kept *next;
} kept_t;

static kept_t *kept;

static kept_t *keep(void) {
    kept_t *added = calloc(1, sizeof *added);
    CHECK(added);
    added->next = kept;
    kept = added;
    return added;
}

// The registry goes first, so every test also frees orphans.
void clear_fixture(void) {
    schedm_registry_free(registry);
    registry = NULL;
    while (kept) {
        kept_t *last = kept;
        kept = last->next;
        schedm_queue_free(last->queue);
        schedm_family_free(last->family);
        schedm_counter_free(last->counter);
        schedm_gauge_free(last->gauge);
        schedm_histogram_free(last->histogram);
        free(last->text);
        free(last);
    }
}

void restart(schedm_options_t *options) {
    clear_fixture();
    options->flags |= SCHEDM_MANUAL_CLOCK;
    options->start_time_ns = START;
    OK(schedm_registry_new(options, &registry, &error));
    OK(schedm_get_cluster(registry, &keep()->queue, &error));
    cluster = kept->queue;
    queue = open_queue("root.a");
    OK(schedm_register_resource(registry, S("cpu"), &cpu, &error));
    OK(schedm_register_resource(registry, S("memory"), &memory, &error));
}

void advance_to(int64_t seconds) {
    OK(schedm_set_time(registry, START + seconds * SECOND, &error));
}

schedm_queue_t *open_queue(const char *path) {
    OK(schedm_register_queue(registry, S(path), &keep()->queue, &error));
    return kept->queue;
}

schedm_queue_t *open_partition(const char *name) {
    OK(schedm_register_partition(registry, S(name), &keep()->queue, &error));
    return kept->queue;
}

schedm_queue_t *open_queue_in(const schedm_queue_t *top, const char *path) {
    OK(schedm_register_queue_in(top, S(path), &keep()->queue, &error));
    return kept->queue;
}

schedm_dimension_t declare_dimension(const char *name, uint64_t rows, uint32_t flags) {
    schedm_dimension_t dimension = 0;
    OK(schedm_declare_dimension(registry, S(name), rows, flags, &dimension, &error));
    return dimension;
}

schedm_mark_t take_mark(void) {
    schedm_mark_t mark = 0;
    OK(schedm_mark(registry, &mark, &error));
    return mark;
}

schedm_family_t *declare(const schedm_family_options_t *options) {
    OK(schedm_declare_family(registry, options, &keep()->family, &error));
    return kept->family;
}

schedm_counter_t *open_counter(const schedm_family_t *family, const schedm_queue_t *owner, const char *label) {
    OK(schedm_counter_open(family, owner, (schedm_str_t[]){S(label)}, label != NULL, &keep()->counter, &error));
    return kept->counter;
}

schedm_gauge_t *open_gauge(const schedm_family_t *family, const schedm_queue_t *owner, const char *label) {
    OK(schedm_gauge_open(family, owner, (schedm_str_t[]){S(label)}, label != NULL, &keep()->gauge, &error));
    return kept->gauge;
}

schedm_histogram_t *open_histogram(const schedm_family_t *family, const schedm_queue_t *owner, const char *label) {
    OK(schedm_histogram_open(family, owner, (schedm_str_t[]){S(label)}, label != NULL, &keep()->histogram, &error));
    return kept->histogram;
}

static int32_t write_to_file(void *file, const char *data, size_t length) {
    return fwrite(data, 1, length, file) != length;
}

const char *render(const char *target) {
    size_t length = 0;
    FILE *file = open_memstream(&keep()->text, &length);
    OK(schedm_render(registry, S(target), write_to_file, file, &error));
    fclose(file);
    return kept->text;
}

bool page_has(const char *text) {
    return strstr(render("/metrics"), text) != NULL;
}

double shown(const char *series) {
    char start[512];
    snprintf(start, sizeof start, "\n%s ", series);
    const char *line = strstr(render("/metrics"), start);
    return line ? strtod(line + strlen(start), NULL) : NAN;
}

double sum_of(const char *const *words) {
    schedm_label_t labels[8];
    size_t count = 0;
    for (const char *const *label = words + 1; *label; label += 2) {
        CHECK(count < sizeof labels / sizeof *labels);
        labels[count++] = (schedm_label_t){S(label[0]), S(label[1])};
    }
    double sum = NAN;
    const schedm_status_t status = schedm_read_sample(registry, S(*words), labels, count, &sum, &error);
    CHECK(status == SCHEDM_OK || status == SCHEDM_NOT_FOUND);
    return sum;
}

double refusals(const char *reason) {
    double count = 0;
    const schedm_label_t label = {S("reason"), S(reason)};
    OK(schedm_read_sample(registry, S("sched_refused_total"), &label, reason != NULL, &count, &error));
    return count;
}

double amount_of(const schedm_queue_t *owner, schedm_state_t state, schedm_resource_t resource) {
    double amount = NAN;
    OK(schedm_read_resource(owner, SCHEDM_SUBTREE, state, resource, &amount, &error));
    return amount;
}

schedm_state_count_t count_of(const schedm_queue_t *owner, schedm_state_t state) {
    schedm_state_count_t count;
    OK(schedm_read_count(owner, SCHEDM_SUBTREE, state, &count, &error));
    return count;
}

schedm_queue_totals_t totals_of(const schedm_queue_t *owner) {
    schedm_queue_totals_t totals;
    OK(schedm_read_totals(owner, SCHEDM_SUBTREE, &totals, &error));
    return totals;
}

schedm_waiting_t waiting_of(const schedm_queue_t *owner, schedm_cause_t cause) {
    schedm_waiting_t waiting;
    OK(schedm_read_waiting(owner, SCHEDM_SUBTREE, cause, &waiting, &error));
    return waiting;
}

schedm_verdicts_t verdicts_of(const schedm_queue_t *owner) {
    schedm_verdicts_t verdicts;
    OK(schedm_read_verdicts(owner, &verdicts, &error));
    return verdicts;
}

bool is_text(schedm_str_t text, const char *expected) {
    return text.len == strlen(expected) && (text.len == 0 || memcmp(text.data, expected, text.len) == 0);
}

void race(void *(*work)(void *), void *first, void *second) {
    pthread_t other;
    CHECK(pthread_create(&other, NULL, work, second) == 0);
    work(first);
    CHECK(pthread_join(other, NULL) == 0);
}

static const char *page_before;
static double refusals_before, all_refusals_before;

void before_refusal(const char *reason) {
    page_before = render("/metrics");
    refusals_before = refusals(reason);
    all_refusals_before = refusals(NULL);
    error.message[0] = '\0';
}

// A page itself takes some of the model's bytes.
static bool may_change(const char *line) {
    const char *starts[] = {"sched_refused", "sched_library_used{limit=\"model_bytes\"}"};
    return strncmp(line, starts[0], strlen(starts[0])) == 0 || strncmp(line, starts[1], strlen(starts[1])) == 0;
}

static void check_same_but_for_refusals(const char *before, const char *after, place_t place) {
    while (*before || *after) {
        const size_t length = strcspn(after, "\n") + 1;
        if (strncmp(before, after, length) != 0 && !may_change(after)) {
            fail(place, "changed the page at %.*s", (int)length, after);
        }
        before += strcspn(before, "\n") + 1;
        after += length;
    }
}

void check_adjustment(schedm_status_t status, const char *cause, place_t place) {
    check_status(status, SCHEDM_ADJUSTED, place);
    if (!strstr(error.message, cause) || refusals(NULL) != all_refusals_before + 1) {
        fail(place, "does not mention %s, or was not counted once: %s", cause, error.message);
    }
}

void check_refusal(schedm_status_t status, schedm_status_t expected, const char *reason, const char *cause,
                   place_t place) {
    check_status(status, expected, place);
    if (!strstr(error.message, cause)) {
        fail(place, "does not mention %s: %s", cause, error.message);
    }
    if (refusals(reason) != refusals_before + 1 || refusals(NULL) != all_refusals_before + 1) {
        fail(place, "was not counted once as %s: %s", reason, error.message);
    }
    check_same_but_for_refusals(page_before, render("/metrics"), place);
}

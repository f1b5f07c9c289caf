#include "harness.h"

#include <math.h>
#include <semaphore.h>

typedef struct {
    double value;
    int32_t status;
    // If set, the callback waits for it.
    sem_t *gate;
    sem_t released;
} source_t;

static int32_t pull(void *context, double *value) {
    const source_t *source = context;
    if (source->gate) {
        sem_wait(source->gate);
    }
    *value = source->value;
    return source->status;
}

static void release(void *context) {
    sem_post(&((source_t *)context)->released);
}

static schedm_status_t open_source(const char *name, source_t *source, schedm_pull_gauge_t **gauge) {
    sem_init(&source->released, 0, 0);
    const schedm_family_t *family = declare(FAMILY(SCHEDM_GAUGE, "depth", LABELS(S("of"))));
    return schedm_pull_gauge_open(family, NULL, ARRAY(schedm_str_t, S(name)), pull, source, release, gauge, &error);
}

static void check_released_once(source_t *source) {
    CHECK(sem_wait(&source->released) == 0);
    CHECK(sem_trywait(&source->released) != 0);
}

TEST(a_pull_gauge_is_asked_for_each_page_and_a_failing_one_costs_no_other) {
    restart(OPTIONS(.pull_timeout_ns = 100 * SECOND));
    source_t good = {.value = 3};
    source_t failing = {.status = 1};
    source_t twin = {0};
    schedm_pull_gauge_t *gauges[3] = {0};
    OK(open_source("good", &good, &gauges[0]));
    OK(open_source("failing", &failing, &gauges[1]));
    STATUS(open_source("good", &twin, &gauges[2]), SCHEDM_CONFLICT);
    check_released_once(&twin);

    EQUAL(shown("sched_pull_failures_total{cause=\"failed\"}"), 1);
    EQUAL(shown("sched_depth{of=\"good\"}"), 3);
    good.value = 4;
    EQUAL(shown("sched_depth{of=\"good\"}"), 4);
    CHECK(isnan(shown("sched_depth{of=\"failing\"}")));

    schedm_pull_gauge_free(gauges[0]);
    check_released_once(&good);
    CHECK(isnan(shown("sched_depth{of=\"good\"}")));
    schedm_registry_close(registry);
    check_released_once(&failing);
    schedm_pull_gauge_free(gauges[1]);
}

TEST(a_stuck_pull_gauge_holds_up_neither_the_page_nor_its_removal) {
    restart(OPTIONS(.pull_timeout_ns = SECOND / 20));
    sem_t gate;
    sem_init(&gate, 0, 0);
    source_t stuck = {.gate = &gate};
    schedm_pull_gauge_t *gauge = NULL;
    OK(open_source("stuck", &stuck, &gauge));
    EQUAL(shown("sched_pull_failures_total{cause=\"timeout\"}"), 1);
    CHECK(!page_has("\"stuck\""));
    schedm_pull_gauge_free(gauge);
    sem_post(&gate);
    check_released_once(&stuck);
}

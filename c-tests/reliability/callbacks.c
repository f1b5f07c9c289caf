// Callbacks that call the library, free what they were called through, or never return.
#include "support/calls.h"

#include <math.h>
#include <stdlib.h>

static schedm_registry_t *registry;
static schedm_family_t *family;
static atomic_int calls, releases;
static atomic_bool let_go;

// Hangs if the thread holds any of the registry's locks.
static void take_every_lock(void) {
    OK(schedm_remove_queue(registry, schedm_str("absent"), NULL));
    // These write to the store of series.
    const schedm_family_options_t probe = {.size = sizeof probe, .kind = SCHEDM_COUNTER, .name = schedm_str("probe")};
    schedm_family_t *declared = NULL;
    schedm_status_t status = schedm_declare_family(registry, &probe, &declared, NULL);
    CHECK(status == SCHEDM_OK || status == SCHEDM_GONE);
    if (declared) {
        OK(schedm_family_remove_series(declared, NULL, NULL, 0, NULL));
    }
    schedm_family_free(declared);
    // This takes the locks of a page, and of the obstacles' pass.
    status = schedm_read_sample(registry, schedm_str("sched_obstacle_tasks"), NULL, 0, &(double){0}, NULL);
    CHECK(status == SCHEDM_OK || status == SCHEDM_NOT_FOUND || status == SCHEDM_GONE);
    status = schedm_add_history(registry, 0, 0, NULL);
    CHECK(status == SCHEDM_OK || status == SCHEDM_NOT_FOUND);
}

static void release_reentering(void *context) {
    (void)context;
    take_every_lock();
    releases++;
}

TEST(a_release_runs_once_and_under_no_lock_however_its_gauge_goes) {
    registry = new_registry(NULL);
    family = new_family(registry, SCHEDM_GAUGE, SCHEDM_FAMILY_PER_QUEUE, "level");
    schedm_queue_t *queue = new_queue(registry, "root");
    schedm_str_t keys[] = {schedm_str("freed"), schedm_str("removed"), schedm_str("in a queue"), schedm_str("closed")};
    schedm_pull_gauge_t *gauges[COUNT(keys)], *twin;
    for (size_t i = 0; i < COUNT(keys); i++) {
        gauges[i] = new_pull_gauge(family, i == 2 ? queue : NULL, keys[i].data, pull_one, NULL, release_reentering);
    }
    EQUAL(schedm_pull_gauge_open(family, NULL, keys, 1, pull_one, NULL, release_reentering, &twin, NULL),
          SCHEDM_CONFLICT);
    EQUAL(releases, 1);
    schedm_pull_gauge_free(gauges[0]);
    EQUAL(releases, 2);
    OK(schedm_family_remove_series(family, NULL, &(schedm_label_t){schedm_str("key"), keys[1]}, 1, NULL));
    EQUAL(releases, 3);
    OK(schedm_remove_queue(registry, schedm_str("root"), NULL));
    EQUAL(releases, 4);
    schedm_registry_close(registry);
    EQUAL(releases, 5);
    for (size_t i = 1; i < COUNT(keys); i++) {
        schedm_pull_gauge_free(gauges[i]);
    }
    EQUAL(releases, 5);
    schedm_queue_free(queue);
}

// What the callbacks below do, beside counting.
static void (*deed)(void);

static int32_t act(void) {
    deed();
    calls++;
    return 1;
}

static int32_t on_write(void *context, const char *data, size_t len) {
    (void)context, (void)data, (void)len;
    return act();
}

static int32_t on_head(void *context, uint32_t status, const schedm_label_t *headers, size_t count) {
    (void)context, (void)status, (void)headers, (void)count;
    return act();
}

static int32_t on_sample(void *context, const schedm_sample_t *sample) {
    (void)context, (void)sample;
    return act();
}

static void on_log(void *context, uint32_t level, schedm_str_t message) {
    (void)context, (void)level, (void)message;
    act();
}

static int32_t on_pull(void *context, double *value) {
    act();
    return pull_one(context, value);
}

static void on_release(void *context) {
    (void)context;
    act();
}

// A registry that logs a warning at each tick of its history.
static void set_up_logging(uint32_t flags) {
    releases = 0;
    schedm_options_t options = {
        .size = sizeof options, .flags = flags, .log = on_log, .log_context = &releases, .log_release = count_release};
    registry = new_registry(&options);
    schedm_queue_t *queue = new_queue(registry, "root");
    OK(schedm_count_releases(queue, 1, NULL));
    schedm_queue_free(queue);
}

static void call_back_on_the_calling_thread(void) {
    for (int way = 0; way < 6; way++) {
        set_up_logging(SCHEDM_MANUAL_CLOCK | SCHEDM_HISTORY);
        family = new_family(registry, SCHEDM_GAUGE, SCHEDM_FAMILY_PER_QUEUE, "level");
        schedm_queue_t *queue = new_queue(registry, "root");
        schedm_pull_gauge_t *gauge = way > 3 ? new_pull_gauge(family, queue, "k", pull_one, NULL, on_release) : NULL;
        // So that the registry's own handle is the last that keeps it.
        schedm_family_free(family);
        schedm_queue_free(queue);
        if (way == 0) {
            EQUAL(schedm_render(registry, schedm_str(""), on_write, NULL, NULL), SCHEDM_NOT_FOUND);
            EQUAL(schedm_render(registry, schedm_str("/metrics"), on_write, NULL, NULL), SCHEDM_STOPPED);
        } else if (way == 1) {
            EQUAL(schedm_respond(registry, NULL, on_head, on_write, NULL, NULL), SCHEDM_STOPPED);
        } else if (way == 2) {
            EQUAL(schedm_visit(registry, SCHEDM_VIEW_NATIVE, on_sample, NULL, NULL), SCHEDM_STOPPED);
        } else if (way == 3) {
            OK(schedm_set_time(registry, 60 * SECOND, NULL));
        } else if (way == 4) {
            OK(schedm_remove_queue(registry, schedm_str("root"), NULL));
        } else {
            schedm_registry_close(registry);
        }
        EQUAL(calls, way + 1);
        schedm_pull_gauge_free(gauge);
        schedm_registry_free(registry);
        EQUAL(releases, 1);
    }
}

TEST(callbacks_run_under_no_lock) {
    deed = take_every_lock;
    call_back_on_the_calling_thread();
}

static void free_registry(void) {
    schedm_registry_t *freed = registry;
    registry = NULL;
    schedm_registry_free(freed);
}

TEST(a_callback_may_free_the_registry_that_it_was_called_through) {
    deed = free_registry;
    call_back_on_the_calling_thread();
}

static void free_family(void) {
    schedm_family_free(family);
}

TEST(the_release_of_a_refused_gauge_may_free_its_family) {
    registry = new_registry(NULL);
    family = new_family(registry, SCHEDM_COUNTER, 0, "events");
    deed = free_family;
    schedm_pull_gauge_t *gauge;
    EQUAL(schedm_pull_gauge_open(family, NULL, NULL, 0, pull_one, NULL, on_release, &gauge, NULL),
          SCHEDM_INVALID_ARGUMENT);
    EQUAL(calls, 1);
}

TEST(a_refused_registry_releases_its_log) {
    struct {
        schedm_options_t known;
        uint64_t from_a_newer_header;
    } options = {{.size = sizeof options.known, .log = on_log, .log_context = &releases, .log_release = count_release},
                 1};
    EQUAL(schedm_registry_new(&options.known, NULL, NULL), SCHEDM_NULL_ARGUMENT);
    options.known.size = sizeof options;
    EQUAL(schedm_registry_new(&options.known, &registry, NULL), SCHEDM_INVALID_ARGUMENT);
    options.from_a_newer_header = 0;
    options.known.flags = SCHEDM_WINDOWS | SCHEDM_HISTORY;
    options.known.history_period_ns = 1;
    EQUAL(schedm_registry_new(&options.known, &registry, NULL), SCHEDM_INVALID_ARGUMENT);
    EQUAL(releases, 3);
}

static void restart_history_then_close(void) {
    take_every_lock();
    OK(schedm_start_history(registry, MILLISECOND, 0, NULL));
    if (calls == 3) {
        OK(schedm_stop_history(registry, NULL));
        schedm_registry_close(registry);
    }
}

TEST(a_log_callback_may_stop_the_ticker_that_runs_it) {
    deed = restart_history_then_close;
    set_up_logging(0);
    OK(schedm_start_history(registry, MILLISECOND, 0, NULL));
    EVENTUALLY(releases == 1 && thread_count() == 1)
    EQUAL(calls, 4);
}

static atomic_int stuck;

static void get_stuck(void) {
    stuck++;
    while (!let_go) {
        pause_ms(100);
    }
}

TEST(freeing_a_registry_waits_for_no_callback) {
    deed = get_stuck;
    set_up_logging(0);
    OK(schedm_start_history(registry, MILLISECOND, 0, NULL));
    family = new_family(registry, SCHEDM_GAUGE, 0, "level");
    schedm_pull_gauge_t *gauge = new_pull_gauge(family, NULL, "k", on_pull, &releases, count_release);
    CHECK(isnan(value_of(registry, "sched_level{key=\"k\"}")));
    EVENTUALLY(stuck == 2)
    schedm_pull_gauge_free(gauge);
    schedm_registry_free(registry);
    EQUAL(releases, 0);
    let_go = true;
    EVENTUALLY(releases == 2 && thread_count() == 1)
}

static schedm_pull_gauge_t *own_gauge;
static schedm_exporter_t *exporter;

static void scrape_and_take_everything_down(void) {
    take_every_lock();
    EQUAL(value_of(registry, "sched_allocations_total"), 0);
    schedm_pull_gauge_free(own_gauge);
    schedm_exporter_stop(exporter);
    schedm_registry_close(registry);
    EQUAL(releases, 0);
}

TEST(a_pull_callback_may_scrape_and_stop_everything_that_led_to_it) {
    deed = scrape_and_take_everything_down;
    registry = new_registry(NULL);
    family = new_family(registry, SCHEDM_GAUGE, 0, "level");
    own_gauge = new_pull_gauge(family, NULL, "k", on_pull, &releases, count_release);
    exporter = new_exporter(registry);
    http_get(schedm_exporter_port(exporter), "/metrics", NULL);
    EVENTUALLY(releases == 1 && thread_count() == 1)
    EQUAL(calls, 1);
}

// What the library asks of the allocator.
#include "support/calls.h"

#include <errno.h>
#include <malloc.h>
#include <math.h>

static _Thread_local long allocations;

// NOLINTBEGIN(bugprone-reserved-identifier): the C library's own names for what is replaced here
void *__libc_malloc(size_t size);
void *__libc_calloc(size_t count, size_t size);
void *__libc_realloc(void *block, size_t size);
void *__libc_memalign(size_t alignment, size_t size);
// NOLINTEND(bugprone-reserved-identifier)

void *malloc(size_t size) {
    return allocations++, __libc_malloc(size);
}
void *calloc(size_t count, size_t size) {
    return allocations++, __libc_calloc(count, size);
}
void *realloc(void *block, size_t size) {
    return allocations++, __libc_realloc(block, size);
}

int posix_memalign(void **block, size_t alignment, size_t size) {
    allocations++;
    *block = __libc_memalign(alignment, size);
    return *block ? 0 : ENOMEM;
}

static schedm_counter_t *counters[2];
static schedm_histogram_t *timers[2];
static schedm_gauge_t *gauge;

static void *record_from_the_first_call(void *unused) {
    long before = allocations;
    for (uint64_t i = 0; i < 100000; i++) {
        schedm_counter_add(counters[i % 2], 1);
        schedm_histogram_record(timers[i % 2], i << i % 46);
        schedm_gauge_set(gauge, (double)i);
        schedm_gauge_add(gauge, 1);
    }
    schedm_counter_add(counters[0], UINT64_MAX);
    schedm_histogram_record(timers[0], UINT64_MAX);
    schedm_gauge_set(gauge, NAN);
    EQUAL(allocations - before, 0);
    return unused;
}

TEST(recording_by_handle_allocates_nothing_even_on_a_new_thread) {
    schedm_registry_t *registry = new_registry(NULL);
    CHECK(allocations > 100);
    for (uint32_t striped = 0; striped <= SCHEDM_FAMILY_STRIPED; striped++) {
        counters[striped] = new_counter(new_family(registry, SCHEDM_COUNTER, striped, striped ? "a" : "b"), NULL, "k");
        timers[striped] = new_histogram(new_family(registry, SCHEDM_TIMER, striped, striped ? "c" : "d"), NULL, "k");
    }
    gauge = new_gauge(new_family(registry, SCHEDM_GAUGE, 0, "e"), NULL, "k");
    join_thread(start_thread(record_from_the_first_call, NULL));
    EQUAL(value_of(registry, "sched_a_total{key=\"k\"}"), 50000);
    EQUAL(value_of(registry, "sched_d_seconds_count{key=\"k\"}"), 50000);
    EQUAL(value_of(registry, "sched_refused_total{reason=\"invalid_number\"}"), 3);
}

TEST(opening_a_series_that_exists_allocates_nothing) {
    schedm_family_t *family = new_family(new_registry(NULL), SCHEDM_TIMER, 0, "a");
    for (int i = 0; i < 1000; i++) {
        schedm_histogram_free(new_histogram(family, NULL, formatted("%0190d", i)));
    }
    long before = allocations;
    for (int i = 0; i < 1000; i++) {
        schedm_histogram_free(new_histogram(family, NULL, formatted("%0190d", i)));
    }
    EQUAL(allocations - before, 0);
}

static schedm_registry_t *registry;
static schedm_family_t *events, *sizes, *levels;
static schedm_resource_t cpu;

// After the first tenth of the turns, the rest may keep less than a byte each, and 64 kB between them.
static void stays_level(void (*turn)(int), int turns) {
    size_t settled = 0;
    for (int i = 0; i <= turns; i++) {
        if (i == turns / 10 || i == turns) {
            struct mallinfo2 heap = mallinfo2();
            size_t in_use = heap.uordblks + heap.hblkhd;
            if (settled && in_use > settled + (size_t)turns + 65536) {
                FAIL("the heap grew from %zu to %zu bytes", settled, in_use);
            }
            settled = in_use;
        }
        if (i < turns) {
            turn(i);
        }
    }
}

static void set_up(void) {
    registry = new_registry(NULL);
    events = new_family(registry, SCHEDM_COUNTER, SCHEDM_FAMILY_SUMMED, "events");
    sizes = new_family(registry, SCHEDM_HISTOGRAM, SCHEDM_FAMILY_SUMMED | SCHEDM_FAMILY_NO_QUANTILES, "sizes");
    levels = new_family(registry, SCHEDM_GAUGE, SCHEDM_FAMILY_PER_QUEUE, "level");
    cpu = new_resource(registry, "cpu");
}

static schedm_queue_t *lasting;

// A thousand tasks are live at any time.
static void churn_task(int i) {
    OK(report(lasting, formatted("task-%09d", i), SCHEDM_TASK_PENDING, cpu));
    if (i >= 500) {
        OK(report(lasting, formatted("task-%09d", i - 500), SCHEDM_TASK_RUNNING, 0));
    }
    if (i >= 1000) {
        OK(report(lasting, formatted("task-%09d", i - 1000), SCHEDM_TASK_FINISHED, 0));
    }
}

TEST(a_million_tasks_with_no_scrape_leave_memory_level) {
    set_up();
    lasting = new_queue(registry, "root.a");
    int tasks = scale(1000000, 20000000);
    stays_level(churn_task, tasks);
    EQUAL(value_of(registry, "sched_releases_total"), tasks - 1000);
}

static void churn_queue(int i) {
    const char *path = formatted("root.%d", i);
    schedm_queue_t *queue = new_queue(registry, formatted("%s.leaf", path));
    OK(report(queue, "held", SCHEDM_TASK_RUNNING, cpu));
    OK(report(queue, "waiting", SCHEDM_TASK_PENDING, cpu));
    OK(schedm_report_app(queue, schedm_str(path), SCHEDM_APP_RUNNING, NULL));
    OK(schedm_set_resource(queue, SCHEDM_MAX, cpu, 4, NULL));
    schedm_counter_t *counter = new_counter(events, queue, "k");
    schedm_histogram_t *histogram = new_histogram(sizes, queue, "k");
    schedm_pull_gauge_t *pulled = new_pull_gauge(levels, queue, path, pull_one, NULL, NULL);
    schedm_counter_add(counter, 1);
    schedm_histogram_record(histogram, (uint64_t)i);
    OK(schedm_remove_queue(registry, schedm_str(path), NULL));
    schedm_counter_free(counter);
    schedm_histogram_free(histogram);
    schedm_pull_gauge_free(pulled);
    schedm_queue_free(queue);
}

TEST(a_hundred_thousand_queues_with_no_scrape_leave_memory_level) {
    set_up();
    int queues = scale(100000, 2000000);
    stays_level(churn_queue, queues);
    EQUAL(value_of(registry, "sched_events_total{key=\"k\"}"), queues);
}

static void churn_registry(int i) {
    set_up();
    churn_queue(i);
    schedm_family_free(events);
    schedm_family_free(sizes);
    schedm_family_free(levels);
    schedm_registry_free(registry);
}

TEST(registries_leave_nothing_behind) {
    stays_level(churn_registry, scale(300, 20000));
}

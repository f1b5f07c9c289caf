// Writers race scrapes, resets, sweeps, the removal of queues and partitions, and the end of the registry.
#define _GNU_SOURCE
#include "support/calls.h"

#include <math.h>
#include <sched.h>
#include <stdlib.h>

enum { WRITERS = 3, TASKS_EACH = 8, LATENCY = 3000000 };
#define STRIPED_SUM (SCHEDM_FAMILY_STRIPED | SCHEDM_FAMILY_SUMMED)

static schedm_registry_t *registry;
static schedm_family_t *events, *delays;
static schedm_resource_t cpu;
static struct {
    schedm_queue_t *queue;
    schedm_counter_t *counter;
    schedm_histogram_t *timer;
} places[3];
static const char *const PATHS[] = {"root.kept", "root.kept.child", "root.other"};
static atomic_bool done;
static atomic_long recorded, removed, turns;
static pthread_t threads[WRITERS + 3];
static int running;

static void set_up(const schedm_options_t *options) {
    registry = new_registry(options);
    events = new_family(registry, SCHEDM_COUNTER, STRIPED_SUM, "events");
    delays = new_family(registry, SCHEDM_TIMER, STRIPED_SUM, "delay");
    cpu = new_resource(registry, "cpu");
    for (size_t i = 0; i < COUNT(places); i++) {
        places[i].queue = new_queue(registry, PATHS[i]);
        places[i].counter = new_counter(events, places[i].queue, "k");
        places[i].timer = new_histogram(delays, places[i].queue, "k");
    }
}

static void free_handles(void) {
    for (size_t i = 0; i < COUNT(places); i++) {
        schedm_queue_free(places[i].queue);
        schedm_counter_free(places[i].counter);
        schedm_histogram_free(places[i].timer);
    }
    schedm_family_free(events);
    schedm_family_free(delays);
}

static void report_all(int writer, size_t place, schedm_state_t state) {
    for (int task = 0; task < TASKS_EACH; task++) {
        OK(report(places[place].queue, formatted("%d/%d", writer, task), state, cpu));
    }
}

// Records everywhere, and moves its tasks between the first two queues and between two states.
static void *write_on(void *argument) {
    int writer = *(int *)argument;
    for (size_t turn = 0; !done; turn++) {
        for (size_t i = 0; i < 300; i++) {
            schedm_counter_add(places[i % COUNT(places)].counter, 1);
            schedm_histogram_record(places[i % COUNT(places)].timer, LATENCY);
        }
        recorded += 300;
        report_all(writer, turn % 2, turn % 3 ? SCHEDM_TASK_RUNNING : SCHEDM_TASK_PENDING);
        turns++;
        sched_yield();
    }
    return NULL;
}

static void start(void *(*run)(void *), void *argument) {
    threads[running++] = start_thread(run, argument);
}

static void start_writers(void) {
    static int numbers[WRITERS] = {0, 1, 2};
    for (int writer = 0; writer < WRITERS; writer++) {
        report_all(writer, 0, SCHEDM_TASK_PENDING);
        start(write_on, &numbers[writer]);
    }
}

static void stop_all(void) {
    done = true;
    while (running > 0) {
        join_thread(threads[--running]);
    }
    done = false;
}

static void let_writers_on(void) {
    long seen = turns;
    EVENTUALLY(turns > seen)
}

static void *remove_queues(void *unused) {
    for (; !done; sched_yield()) {
        schedm_queue_t *queue = new_queue(registry, "root.brief.leaf");
        schedm_counter_t *counter = new_counter(events, queue, "k");
        schedm_counter_add(counter, 1);
        OK(report(queue, "brief", SCHEDM_TASK_RUNNING, 0));
        OK(schedm_remove_queue(registry, schedm_str("root.brief"), NULL));
        removed++;
        schedm_counter_add(counter, 1000);
        schedm_counter_free(counter);
        schedm_queue_free(queue);
    }
    return unused;
}

static void *reset_other_queue(void *unused) {
    for (; !done; sched_yield()) {
        OK(schedm_reset_queue(places[2].queue, SCHEDM_RESET_COUNTERS, NULL));
    }
    return unused;
}

static double tasks_in(const text_t *page, const char *queue, const char *state) {
    double count = value_in(page, formatted("sched_queue_tasks{queue=\"%s\",state=\"%s\"}", queue, state));
    return isnan(count) ? 0 : count;
}

static double cpus_in(const text_t *page, const char *state) {
    double cpus =
        value_in(page, formatted("sched_queue_resource{queue=\"root.kept\",state=\"%s\",resource=\"cpu\"}", state));
    return isnan(cpus) ? 0 : cpus;
}

// What holds on every page, even beside a reset.
static void check_consistent(const text_t *page) {
    EQUAL(cpus_in(page, "allocated"), tasks_in(page, "root.kept", "running"));
    EQUAL(cpus_in(page, "pending"), tasks_in(page, "root.kept", "pending"));
    EQUAL(tasks_in(page, "root", "running"),
          tasks_in(page, "root.kept", "running") + tasks_in(page, "root.brief", "running"));
    EQUAL(value_in(page, "sched_events_total{key=\"k\"}"),
          value_in(page, "sched_queue_events_total{queue=\"root\",key=\"k\"}"));
    CHECK(!strstr(page->data, "} -"));
    double below = 0;
    for (const char *line = page->data; (line = strstr(line + 1, "_bucket{"));) {
        char *end;
        double count = strtod(strstr(line, "} ") + 2, &end);
        CHECK(count >= below);
        bool is_last = memmem(line, (size_t)(end - line), "+Inf", 4);
        if (is_last) {
            EQUAL(strtod(strchr(strstr(end, "_count"), ' '), NULL), count);
        }
        below = is_last ? 0 : count;
    }
}

static void check_none_fell(const text_t *page, const char *const *counters, double *before, size_t count) {
    for (size_t i = 0; i < count; i++) {
        double now = value_in(page, counters[i]);
        if (!(now >= before[i])) {
            FAIL("%s fell from %f to %f", counters[i], before[i], now);
        }
        before[i] = now;
    }
}

TEST(totals_are_exact_and_no_counter_falls_beside_removals_and_queue_resets) {
    static const char *const counters[] = {
        "sched_events_total{key=\"k\"}",
        "sched_delay_seconds_count{key=\"k\"}",
        "sched_delay_seconds_sum{key=\"k\"}",
        "sched_queue_allocations_total{queue=\"root\"}",
        "sched_releases_total",
        "sched_tasks_entered_total{state=\"running\"}",
        "sched_wait_seconds_count",
    };
    double before[COUNT(counters)] = {0};
    set_up(NULL);
    schedm_exporter_t *exporter = new_exporter(registry);
    start_writers();
    start(remove_queues, NULL);
    start(reset_other_queue, NULL);
    text_t page = {0};
    for (int pages = scale(100, 10000); pages > 0; pages--) {
        let_writers_on();
        if (pages % 2) {
            OK(render(registry, "/metrics", &page));
        } else {
            EQUAL(http_get(schedm_exporter_port(exporter), "/metrics", &page), 200);
        }
        check_consistent(&page);
        EQUAL(tasks_in(&page, "root.kept", "pending") + tasks_in(&page, "root.kept", "running"), WRITERS * TASKS_EACH);
        EQUAL(value_in(&page, "sched_allocations_total") - value_in(&page, "sched_releases_total"),
              tasks_in(&page, "root", "running"));
        check_none_fell(&page, counters, before, COUNT(counters));
    }
    EVENTUALLY(removed > 0)
    stop_all();
    EQUAL(value_of(registry, counters[0]), recorded + removed);
    EQUAL(value_of(registry, counters[1]), recorded);
    EQUAL(value_of(registry, counters[2]), (double)recorded * 3 / 1000);
    EQUAL(value_of(registry, "sched_queue_events_total{queue=\"root.kept\",key=\"k\"}"), (double)recorded / 3 * 2);
    schedm_exporter_free(exporter);
    free(page.data);
}

static void *reset_everything(void *unused) {
    for (uint32_t turn = 0; !done; turn++, pause_ms(1)) {
        OK(schedm_reset(registry, turn % 2 ? SCHEDM_RESET_COUNTERS : 0, NULL));
    }
    return unused;
}

TEST(pages_are_consistent_beside_resets_and_nothing_drifts) {
    set_up(OPTIONS(.flags = SCHEDM_WINDOWS, .window_ns = 5 * MILLISECOND));
    start_writers();
    start(reset_everything, NULL);
    text_t page = {0};
    for (int pages = scale(100, 10000); pages > 0; pages--) {
        let_writers_on();
        OK(render(registry, "/metrics", &page));
        check_consistent(&page);
    }
    stop_all();
    for (int writer = 0; writer < WRITERS; writer++) {
        report_all(writer, 1, SCHEDM_TASK_RUNNING);
    }
    EQUAL(value_of(registry, "sched_tasks{state=\"running\"}"), WRITERS * TASKS_EACH);
    EQUAL(value_of(registry, "sched_tasks{state=\"pending\"}"), 0);
    schedm_registry_free(registry);
    free(page.data);
}

enum { LISTED_JOBS = 300, GANG = 4 };
static schedm_queue_t *cluster;
static schedm_dimension_t user;

static void report_gang(const schedm_queue_t *queue, const char *id, schedm_state_t state, const char *from) {
    const schedm_amount_t amount = {cpu, 1};
    schedm_task_t task = {
        .size = sizeof task, .id = schedm_str(id), .state = state, .resources = &amount, .resource_count = 1};
    task.count = from ? 1 : GANG;
    task.from = schedm_str(from);
    task.cause = SCHEDM_CAUSE_GANG;
    task.by = schedm_str(state == SCHEDM_TASK_PENDING ? id : NULL);
    task.dimensions[user] = schedm_str(id);
    // Its queue, or the id that it takes from, may have gone.
    const schedm_status_t status = schedm_report_task(queue, &task, NULL);
    CHECK(status == SCHEDM_OK || status == SCHEDM_ADJUSTED);
}

static void report_node(const schedm_queue_t *top, const char *id) {
    const schedm_amount_t amount = {cpu, 2};
    OK(schedm_report_node(
        top, &(schedm_node_t){sizeof(schedm_node_t), schedm_str(id), {0}, &amount, 1, &amount, 1, NULL, 0}, NULL));
}

// Its list always has the same jobs, and each turn one that the next turn no longer sees.
static void reconcile(size_t turn) {
    schedm_mark_t mark;
    OK(schedm_mark(registry, &mark, NULL));
    for (size_t job = 0; job < LISTED_JOBS; job++) {
        report_gang(places[2].queue, formatted("listed/%zu", job),
                    (job + turn) % 2 ? SCHEDM_TASK_RUNNING : SCHEDM_TASK_PENDING, NULL);
    }
    report_gang(places[2].queue, formatted("vanishes/%zu", turn), SCHEDM_TASK_RUNNING, NULL);
    OK(schedm_sweep_tasks(places[2].queue, mark, SCHEDM_TASK_LOST, NULL, NULL));
}

static void *reconcile_on(void *turns_done) {
    for (; !done; sched_yield()) {
        reconcile((size_t)(*(atomic_long *)turns_done)++);
    }
    return NULL;
}

static void *use_and_remove_partitions(void *unused) {
    for (size_t turn = 0; !done; turn++, sched_yield()) {
        schedm_queue_t *top, *queue;
        OK(schedm_register_partition(registry, schedm_str("brief"), &top, NULL));
        OK(schedm_register_queue_in(top, schedm_str("leaf"), &queue, NULL));
        OK(schedm_set_resource(queue, SCHEDM_GUARANTEED, cpu, 8, NULL));
        report_node(top, "brief");
        report_gang(queue, "ask", SCHEDM_TASK_PENDING, NULL);
        report_gang(queue, "granted", SCHEDM_TASK_RUNNING, "ask");
        if (turn % 2) {
            OK(schedm_remove_queue_in(top, schedm_str("leaf"), NULL));
        }
        OK(schedm_remove_partition(registry, schedm_str("brief"), NULL));
        removed++;
        report_gang(queue, "orphan", SCHEDM_TASK_PENDING, NULL);
        const schedm_status_t ending = report(queue, "orphan", SCHEDM_TASK_KILLED, 0);
        CHECK(ending == SCHEDM_OK || ending == SCHEDM_UNKNOWN_ID);
        schedm_queue_free(queue);
        schedm_queue_free(top);
    }
    return unused;
}

static int32_t check_longest_first(void *last_wait, const schedm_task_info_t *task) {
    CHECK(task->phase == SCHEDM_PHASE_WAITING && task->wait_ns <= *(uint64_t *)last_wait);
    *(uint64_t *)last_wait = task->wait_ns;
    return 0;
}

static void set_up_ledger(void) {
    set_up(OPTIONS(.max_preemption_pairs = 10));
    OK(schedm_get_cluster(registry, &cluster, NULL));
    OK(schedm_declare_dimension(registry, schedm_str("user"), 10, SCHEDM_DIMENSION_WAITS, &user, NULL));
    OK(schedm_declare_shape(registry, schedm_str("one"), &(schedm_amount_t){cpu, 1}, 1, NULL));
    OK(schedm_set_resource(places[2].queue, SCHEDM_GUARANTEED, cpu, 1e6, NULL));
}

// The sum of the samples whose lines start with `start` and have `part`.
static double sum_in(const text_t *page, const char *start, const char *part) {
    double sum = 0;
    const char *line_start = formatted("\n%s", start);
    for (const char *line = page->data; (line = strstr(line + 1, line_start));) {
        const char *value = strstr(line, "} ");
        sum += memmem(line, (size_t)(value - line), part, strlen(part)) ? strtod(value + 2, NULL) : 0;
    }
    return sum;
}

// Every table tells the same story, even beside a reset.
static void check_tables_agree(const text_t *page) {
    CHECK(!strstr(page->data, "} -"));
    EQUAL(sum_in(page, "sched_waiting_tasks{", ""), value_in(page, "sched_tasks{state=\"pending\"}"));
    EQUAL(sum_in(page, "sched_by_user_tasks{", "\"root.other\""),
          tasks_in(page, "root.other", "pending") + tasks_in(page, "root.other", "running"));
    EQUAL(sum_in(page, "sched_by_user_resource{", ""), sum_in(page, "sched_by_user_tasks{", ""));
    EQUAL(sum_in(page, "sched_shape_fits{", ""), 2 * sum_in(page, "sched_nodes{", ""));
    OK(schedm_list_waiting(cluster, SCHEDM_SUBTREE, 20, check_longest_first, &(uint64_t){UINT64_MAX}, NULL));
}

TEST(a_sweep_takes_only_what_vanished_beside_reports_scrapes_and_the_removal_of_partitions) {
    static const char *const counters[] = {"sched_swept_tasks_total", "sched_preempted_total",
                                           "sched_run_seconds_count", "sched_waiting_seconds_total{cause=\"gang\"}"};
    double before[COUNT(counters)] = {0};
    set_up_ledger();
    reconcile(0);
    atomic_long passes = 1;
    start_writers();
    start(reconcile_on, &passes);
    start(use_and_remove_partitions, NULL);
    text_t page = {0};
    for (int pages = scale(60, 10000); pages > 0 || passes < 5 || removed == 0; pages--) {
        let_writers_on();
        OK(render(registry, "/metrics", &page));
        check_tables_agree(&page);
        CHECK(tasks_in(&page, "root.other", "pending") + tasks_in(&page, "root.other", "running") >=
              GANG * (LISTED_JOBS + 1));
        check_none_fell(&page, counters, before, COUNT(counters));
    }
    stop_all();
    EQUAL(value_of(registry, "sched_swept_tasks_total"), GANG * (passes - 1));
    EQUAL(value_of(registry, "sched_preempted_total"), (double)(passes - 1) * GANG * LISTED_JOBS / 2);
    free(page.data);
}

static void sweep_cluster(schedm_state_t ending) {
    schedm_mark_t mark;
    OK(schedm_mark(registry, &mark, NULL));
    OK(schedm_sweep_tasks(cluster, mark, ending, NULL, NULL));
    OK(schedm_sweep_nodes(cluster, mark, NULL, NULL));
}

static void *clear_in_every_way(void *unused) {
    for (uint32_t turn = 0; !done; turn++, pause_ms(1)) {
        report_node(cluster, "swept");
        sweep_cluster(turn % 2 ? SCHEDM_TASK_EVICTED : SCHEDM_NO_STATE);
        OK(schedm_set_leader(registry, turn % 3 != 0, NULL));
        OK(schedm_reset_queue(places[2].queue, SCHEDM_RESET_KEEP_SETTINGS, NULL));
        if (turn % 4 == 0) {
            OK(schedm_reset(registry, SCHEDM_RESET_KEEP_SETTINGS | SCHEDM_RESET_COUNTERS, NULL));
        }
    }
    return unused;
}

TEST(overlapping_sweeps_resets_and_removals_leave_nothing_behind) {
    set_up_ledger();
    atomic_long passes = 0;
    start_writers();
    start(reconcile_on, &passes);
    start(use_and_remove_partitions, NULL);
    start(clear_in_every_way, NULL);
    text_t page = {0};
    for (int pages = scale(60, 10000); pages > 0 || passes < 5 || removed == 0; pages--) {
        let_writers_on();
        OK(render(registry, "/metrics", &page));
        check_tables_agree(&page);
    }
    stop_all();
    sweep_cluster(SCHEDM_TASK_LOST);
    OK(render(registry, "/metrics", &page));
    check_tables_agree(&page);
    EQUAL(sum_in(&page, "sched_tasks{", "") + sum_in(&page, "sched_resource{", "") + sum_in(&page, "sched_nodes{", ""),
          0);
    schedm_verdicts_t verdicts;
    OK(schedm_read_verdicts(places[2].queue, &verdicts, NULL));
    EQUAL(verdicts.current, 0);
    free(page.data);
}

static atomic_int releases, pulls_in_flight;

static int32_t pull_and_write(void *context, double *value) {
    EQUAL(++pulls_in_flight, 1);
    OK(schedm_set_count(places[2].queue, SCHEDM_APP_RUNNING, 1, NULL));
    EQUAL(releases, 0);
    pulls_in_flight--;
    return pull_one(context, value);
}

static void *scrape_on(void *exporter) {
    for (int status = 200; status != 503;) {
        status = http_get(schedm_exporter_port(exporter), "/metrics", NULL);
        CHECK(status == 200 || status == 503);
    }
    return NULL;
}

TEST(handles_outlive_a_registry_that_is_freed_under_them) {
    for (int round = scale(20, 2000); round > 0; round--) {
        set_up(OPTIONS(.flags = SCHEDM_HISTORY, .history_period_ns = MILLISECOND));
        releases = 0;
        schedm_family_t *levels = new_family(registry, SCHEDM_GAUGE, 0, "level");
        schedm_pull_gauge_t *gauge = new_pull_gauge(levels, NULL, "k", pull_and_write, &releases, count_release);
        schedm_exporter_t *exporter = new_exporter(registry);
        start_writers();
        start(scrape_on, exporter);
        start(scrape_on, exporter);
        pause_ms((int)random_below(10));
        schedm_registry_free(registry);
        let_writers_on();
        stop_all();
        EVENTUALLY(releases > 0)
        EQUAL(schedm_read_totals(places[0].queue, SCHEDM_OWN, &(schedm_queue_totals_t){0}, NULL), SCHEDM_GONE);
        schedm_pull_gauge_free(gauge);
        schedm_family_free(levels);
        schedm_exporter_free(exporter);
        free_handles();
        EQUAL(releases, 1);
    }
}

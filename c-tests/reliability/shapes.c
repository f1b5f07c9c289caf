// Hosts with default options that keep within every count, and would still fill any memory. Each lives in 1 GiB of
// address space, and must be refused or level off. The gauge of the model's bytes must be true meanwhile.
#define _GNU_SOURCE
#include "support/calls.h"

#include <math.h>
#include <stdio.h>
#include <sys/resource.h>

enum { TYPES = 1024, MEGABYTE = 1 << 20 };

static schedm_registry_t *registry;
static schedm_queue_t *cluster;
static schedm_amount_t amounts[TYPES];
static schedm_error_t error;
static double resident_at_first, charged_at_first;

static double resident(void) {
    return 1024.0 * (double)status_field("/proc/self/status", "VmRSS:", 10);
}

static double sample(const char *name, const char *limit) {
    double value;
    OK(schedm_read_sample(registry, schedm_str(name), &(schedm_label_t){schedm_str("limit"), schedm_str(limit)}, 1,
                          &value, NULL));
    return value;
}

static double charged(void) {
    return sample("sched_library_used", "model_bytes");
}

static void set_up(void) {
    EQUAL(setrlimit(RLIMIT_AS, &(struct rlimit){1 << 30, RLIM_INFINITY}), 0);
    registry = new_registry(NULL);
    OK(schedm_get_cluster(registry, &cluster, NULL));
    for (size_t i = 0; i < TYPES; i++) {
        amounts[i] = (schedm_amount_t){new_resource(registry, formatted("type%zu", i)), 1};
    }
    CHECK(sample("sched_library_limit", "model_bytes") <= 512 * MEGABYTE);
    charged_at_first = charged();
    resident_at_first = resident();
}

// A few megabytes are the allocator's and the threads' own.
static void check_the_gauge(void) {
    const double grown = resident() - resident_at_first, counted = charged() - charged_at_first;
    if (fabs(counted - grown) > 0.25 * grown + 4 * MEGABYTE) {
        FAIL("%.0f MB are charged, and the process has grown by %.0f", counted / MEGABYTE, grown / MEGABYTE);
    }
}

// Gives whether the limit refused one of the steps.
static bool grows_until_refused(schedm_status_t (*step)(int), int most) {
    schedm_status_t status = SCHEDM_OK;
    for (int n = 0; n < most && status == SCHEDM_OK; n++) {
        status = step(n);
    }
    if (status != SCHEDM_OK && (status != SCHEDM_LIMIT || !strstr(error.message, "max_model_bytes"))) {
        FAIL("%s", error.message);
    }
    check_the_gauge();
    return status != SCHEDM_OK;
}

static void check_that_a_sweep_makes_room(schedm_status_t (*step)(int)) {
    schedm_mark_t mark;
    OK(schedm_mark(registry, &mark, NULL));
    OK(schedm_sweep_tasks(cluster, mark, SCHEDM_NO_STATE, NULL, NULL));
    OK(schedm_sweep_nodes(cluster, mark, NULL, NULL));
    CHECK(charged() < sample("sched_library_limit", "model_bytes") / 2);
    OK(step(0));
}

static schedm_status_t report_wide(const schedm_queue_t *queue, const char *id, size_t types) {
    const schedm_task_t task = {.size = sizeof task,
                                .id = schedm_str(id),
                                .state = SCHEDM_TASK_RUNNING,
                                .resources = amounts,
                                .resource_count = types};
    return schedm_report_task(queue, &task, &error);
}

static schedm_status_t add_wide_task(int n) {
    amounts[0].amount = n + 1;
    return report_wide(cluster, formatted("%d", n), TYPES);
}

TEST(many_tasks_with_every_type) {
    set_up();
    CHECK(grows_until_refused(add_wide_task, 1000000));
    check_that_a_sweep_makes_room(add_wide_task);
}

TEST(judging_deep_queues_that_hold_every_type) {
    set_up();
    const char *deep = "x.x.x.x.x.x.x.x.x.x.x.x.x.x.x.x.x.x.x.x.x.x.x.x.x.x.x.x.x";
    for (int n = 0; n < 1000; n++) {
        schedm_queue_t *queue = new_queue(registry, formatted("root.%d.%s", n, deep));
        OK(report_wide(queue, formatted("%d", n), TYPES));
        schedm_queue_free(queue);
    }
    schedm_verdicts_t verdicts;
    OK(schedm_set_resources(cluster, SCHEDM_TOTAL, amounts, 1, NULL));
    OK(report(cluster, "waits", SCHEDM_TASK_PENDING, amounts[0].resource));
    EQUAL(schedm_read_verdicts(cluster, &verdicts, &error), SCHEDM_LIMIT);
    CHECK(strstr(error.message, "max_model_bytes"));
    OK(schedm_remove_queue(registry, schedm_str("root"), NULL));
    OK(schedm_read_verdicts(cluster, &verdicts, NULL));
    CHECK(verdicts.current & SCHEDM_UNDERUSED);
}

static schedm_status_t add_long_id(int n) {
    char id[4097];
    snprintf(id, sizeof id, "%04096d", n);
    return report_wide(cluster, id, 0);
}

TEST(ids_of_four_kibibytes) {
    set_up();
    CHECK(grows_until_refused(add_long_id, 1000000));
    check_that_a_sweep_makes_room(add_long_id);
}

static schedm_status_t add_named_task(int n) {
    const schedm_task_t task = {.size = sizeof task,
                                .id = schedm_str(formatted("%036d", n)),
                                .state = SCHEDM_TASK_PENDING,
                                .resources = amounts,
                                .resource_count = 3,
                                .app = schedm_str(formatted("app-%d", n / 10)),
                                .name = schedm_str(formatted("namespace/pod-%d", n))};
    return schedm_report_task(cluster, &task, &error);
}

SOAK(millions_of_small_tasks_with_names) {
    set_up();
    CHECK(grows_until_refused(add_named_task, 10000000));
    check_that_a_sweep_makes_room(add_named_task);
}

static schedm_status_t add_wide_node(int n) {
    amounts[0].amount = n + 1;
    const schedm_node_t node = {.size = sizeof node,
                                .id = schedm_str(formatted("%d", n)),
                                .capacity = amounts,
                                .capacity_count = TYPES,
                                .free_amounts = amounts,
                                .free_count = TYPES};
    return schedm_report_node(cluster, &node, &error);
}

TEST(many_nodes_with_every_type) {
    set_up();
    CHECK(grows_until_refused(add_wide_node, 1000000));
    check_that_a_sweep_makes_room(add_wide_node);
}

static schedm_status_t visit_queue(int n) {
    schedm_queue_t *queue = NULL;
    schedm_status_t status = schedm_register_queue(registry, schedm_str(formatted("root.%d", n)), &queue, &error);
    status = status == SCHEDM_OK ? report_wide(queue, "visitor", TYPES) : status;
    schedm_queue_free(queue);
    return status;
}

TEST(one_task_that_visits_many_queues) {
    set_up();
    CHECK(grows_until_refused(visit_queue, 20000));
    OK(report(cluster, "visitor", SCHEDM_TASK_FINISHED, 0));
    OK(schedm_remove_queue(registry, schedm_str("root"), NULL));
    CHECK(charged() < 32 * MEGABYTE);
}

enum { QUEUES = 40000 };

static schedm_status_t change_queue(int n) {
    schedm_queue_t *queue = NULL;
    const char *path = formatted("root.%d.%d", n % QUEUES / 200, n % QUEUES);
    schedm_status_t status = schedm_register_queue(registry, schedm_str(path), &queue, &error);
    amounts[0].amount = n + 1;
    status = status == SCHEDM_OK ? schedm_set_resources(queue, SCHEDM_ALLOCATED, amounts, 128, &error) : status;
    schedm_queue_free(queue);
    return status;
}

// A client that reads nothing more until every queue has changed, or the limit has refused that.
static int32_t read_slowly(void *refused, const char *data, size_t len) {
    (void)data, (void)len;
    *(bool *)refused = *(bool *)refused || grows_until_refused(change_queue, QUEUES);
    return 0;
}

TEST(queues_that_all_change_under_a_slow_reader) {
    set_up();
    CHECK(!grows_until_refused(change_queue, QUEUES));
    const double alone = charged();
    bool refused = false;
    EQUAL(schedm_render(registry, schedm_str("/metrics"), read_slowly, &refused, &error), SCHEDM_LIMIT);
    CHECK(refused && strstr(error.message, "max_model_bytes"));
    CHECK(charged() <= alone);
    OK(change_queue(QUEUES - 1));
}

TEST(timers_that_are_opened_and_removed_in_rounds) {
    set_up();
    schedm_family_t *family = new_family(registry, SCHEDM_TIMER, SCHEDM_FAMILY_STRIPED, "work");
    unsigned long long settled = 0;
    for (int round = 0; round < scale(60, 600); round++) {
        for (int n = 0; n < 200; n++) {
            schedm_histogram_t *timer = new_histogram(family, NULL, formatted("%d.%d", round, n));
            schedm_histogram_record(timer, 1);
            schedm_histogram_free(timer);
        }
        OK(schedm_family_remove_series(family, NULL, NULL, 0, NULL));
        const unsigned long long kibibytes = status_field("/proc/self/status", "VmSize:", 10);
        settled = round == 5 ? kibibytes : settled;
        CHECK(round <= 5 || kibibytes < settled + 16384);
    }
}

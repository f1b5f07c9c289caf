// What must hold on every page of every view.
#include "support/replies.h"

#include <stdlib.h>

static int pages_that_mention(const schedm_registry_t *registry, const char *word) {
    static reply_t reply;
    int pages = 0;
    for (const char *const *path = paths_of(registry); *path; path++) {
        OK(respond(registry, REQUEST(.target = schedm_str(*path)), &reply));
        EQUAL(reply.status, 200);
        pages += strstr(reply.body.data, word) != NULL;
    }
    return pages;
}

static schedm_registry_t *new_viewed(schedm_view_t view) {
    return new_registry(OPTIONS(.view = view, .flags = SCHEDM_MANUAL_CLOCK | SCHEDM_HISTORY | SCHEDM_WINDOWS));
}

// Every set has every type that a view has names for.
static void fill_sets(const schedm_registry_t *registry, const schedm_queue_t *queue, double amount) {
    static const char *const types[] = {"cpus", "mem", "disk", "gpus", "memory", "vcores", "vcore", "x.io/gpu"};
    for (schedm_state_t set = SCHEDM_ALLOCATED; set <= SCHEDM_REVOCABLE_TOTAL; set++) {
        for (size_t type = 0; type < COUNT(types); type++) {
            OK(schedm_set_resource(queue, set, new_resource(registry, types[type]), amount, NULL));
        }
    }
}

TEST(no_view_mentions_a_removed_queue) {
    for (schedm_view_t view = SCHEDM_VIEW_NATIVE; view <= SCHEDM_VIEW_YARN; view++) {
        schedm_registry_t *registry = new_viewed(view);
        schedm_queue_t *queue = new_queue(registry, "root.doomed.leaf");
        fill_sets(registry, queue, 4);
        OK(report(queue, "waits", SCHEDM_TASK_PENDING, 1));
        OK(report(queue, "holds", SCHEDM_TASK_PENDING, 1));
        OK(report(queue, "holds", SCHEDM_TASK_RUNNING, 1));
        OK(schedm_report_app(queue, schedm_str("app"), SCHEDM_APP_RUNNING, NULL));
        OK(schedm_move_count(queue, SCHEDM_NO_STATE, SCHEDM_APP_REJECTED, 1, 0, NULL));
        OK(schedm_count_releases(queue, 1, NULL));
        schedm_counter_t *counter = NULL;
        for (uint32_t flags = SCHEDM_FAMILY_PER_QUEUE; flags <= SCHEDM_FAMILY_SUMMED; flags *= 2) {
            counter = new_counter(new_family(registry, SCHEDM_COUNTER, flags, formatted("c%u", flags)), queue, "k");
            schedm_counter_add(counter, 1);
            schedm_family_t *timers = new_family(registry, SCHEDM_TIMER, flags, formatted("t%u", flags));
            schedm_histogram_record(new_histogram(timers, queue, "k"), 1);
            schedm_family_t *gauges = new_family(registry, SCHEDM_GAUGE, flags, formatted("g%u", flags));
            schedm_gauge_set(new_gauge(gauges, queue, "set"), 1);
            new_pull_gauge(gauges, queue, "pulled", pull_one, NULL, NULL);
        }
        OK(schedm_set_time(registry, 60 * SECOND, NULL));
        // The native page, the status report, and the view's own.
        EQUAL(pages_that_mention(registry, "doomed"), view == SCHEDM_VIEW_NATIVE ? 2 : 3);

        OK(schedm_remove_queue(registry, schedm_str("root.doomed"), NULL));
        schedm_counter_add(counter, 1);
        EQUAL(report(queue, "late", SCHEDM_TASK_RUNNING, 1), SCHEDM_ADJUSTED);
        EQUAL(pages_that_mention(registry, "doomed"), 0);
    }
}

TEST(with_totals_of_zero_every_reply_is_valid_and_has_no_nan) {
    for (schedm_view_t view = SCHEDM_VIEW_NATIVE; view <= SCHEDM_VIEW_YARN; view++) {
        schedm_registry_t *registry = new_viewed(view);
        schedm_queue_t *queues[] = {NULL, new_queue(registry, "root"), new_queue(registry, "root.a")};
        OK(schedm_get_cluster(registry, &queues[0], NULL));
        for (size_t i = 0; i < COUNT(queues); i++) {
            fill_sets(registry, queues[i], 0);
        }
        OK(report(queues[2], "holds", SCHEDM_TASK_RUNNING, 1));
        OK(schedm_set_time(registry, 60 * SECOND, NULL));
        EQUAL(pages_that_mention(registry, " NaN\n") + pages_that_mention(registry, "Inf\n"), 0);
    }
}

TEST(the_mesos_view_shows_the_default_partitions_queues_and_every_partitions_resources) {
    schedm_registry_t *mesos = new_registry(OPTIONS(.view = SCHEDM_VIEW_MESOS));
    const schedm_family_t *family = new_family(mesos, SCHEDM_COUNTER, SCHEDM_FAMILY_PER_QUEUE, "hits");
    const char *partitions[] = {"gpu", "default"};
    for (uint64_t i = 0; i < COUNT(partitions); i++) {
        schedm_queue_t *top, *root;
        OK(schedm_register_partition(mesos, schedm_str(partitions[i]), &top, NULL));
        OK(schedm_register_queue_in(top, schedm_str("root"), &root, NULL));
        OK(schedm_set_resource(top, SCHEDM_TOTAL, new_resource(mesos, "cpus"), 4, NULL));
        OK(report(root, partitions[i], SCHEDM_TASK_RUNNING, new_resource(mesos, "cpus")));
        schedm_counter_add(new_counter(family, root, "k"), 6 + i);
    }
    text_t keys = {0};
    OK(render(mesos, "/metrics/snapshot", &keys));
    CHECK(strstr(keys.data, "\"hits/root/k\":7") && strstr(keys.data, "\"master/cpus_percent\":0.25"));
    EQUAL(value_of(mesos, "sched_view_collisions"), 0);
    free(keys.data);
}

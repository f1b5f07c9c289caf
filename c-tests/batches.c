// Many reports in one call.

#include "harness.h"

#include <math.h>
#include <stdio.h>

TEST(a_batch_applies_in_order_and_gives_each_status) {
    const schedm_queue_t *other = open_queue("root.b");
    const schedm_queue_t *queues[] = {queue, other, queue, NULL, queue, queue, queue};
    const schedm_task_t tasks[] = {
        *TASK("t", SCHEDM_TASK_PENDING, WITH({cpu, 2})),
        *TASK("t", SCHEDM_TASK_RUNNING, .flags = 0),
        *TASK("bad", SCHEDM_TASK_RUNNING, WITH({cpu, NAN})),
        *TASK("nowhere", SCHEDM_TASK_RUNNING, .flags = 0),
        *TASK("ghost", SCHEDM_TASK_KILLED, .flags = 0),
        *TASK("odd", SCHEDM_TASK_PENDING, .cause = 60),
        *TASK("old", SCHEDM_TASK_PENDING, .flags = SCHEDM_REPORT_RESTORE, .age_ns = 9 * SECOND),
    };
    const schedm_status_t expected[] = {
        SCHEDM_OK,       SCHEDM_OK, SCHEDM_INVALID_ARGUMENT, SCHEDM_NULL_ARGUMENT, SCHEDM_UNKNOWN_ID,
        SCHEDM_ADJUSTED, SCHEDM_OK};
    schedm_status_t statuses[7];
    STATUS(schedm_report_tasks(registry, queues, tasks, 7, statuses, &error), SCHEDM_INVALID_ARGUMENT);
    CHECK(strstr(error.message, "amount") && memcmp(statuses, expected, sizeof expected) == 0);
    CHECK(amount_of(other, SCHEDM_ALLOCATED, cpu) == 2 && totals_of(queue).oldest_wait_seconds == 9);
    CHECK(count_of(queue, SCHEDM_TASK_PENDING).entered == 2 && refusals(NULL) == 4);
    OK(schedm_report_tasks(registry, NULL, NULL, 0, NULL, &error));
}

TEST(the_first_tasks_size_is_the_stride_of_a_long_batch) {
    enum { COUNT = 1000 };
    static struct {
        schedm_task_t known;
        uint64_t newer;
    } tasks[COUNT];
    static char ids[COUNT][8];
    static const schedm_queue_t *queues[COUNT];
    for (int index = 0; index < COUNT; index++) {
        snprintf(ids[index], sizeof *ids, "%d", index);
        tasks[index].known = (schedm_task_t){.size = sizeof *tasks, .id = S(ids[index]), .state = SCHEDM_TASK_RUNNING};
        queues[index] = queue;
    }
    OK(schedm_report_tasks(registry, queues, &tasks->known, COUNT, NULL, &error));
    EQUAL(totals_of(queue).allocations, COUNT);
}

TEST(a_batch_refuses_the_queue_of_another_registry) {
    schedm_registry_t *other = NULL;
    OK(schedm_registry_new(NULL, &other, &error));
    STATUS(schedm_report_tasks(other, (const schedm_queue_t *[]){queue}, TASK("t", SCHEDM_TASK_RUNNING, .flags = 0), 1,
                               NULL, &error),
           SCHEDM_INVALID_ARGUMENT);
    schedm_registry_free(other);
    EQUAL(totals_of(queue).allocations, 0);
}

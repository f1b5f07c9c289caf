// The C in docs/c.md, word for word, and the helpers for a host's own tests.

#include "harness.h"

#include <assert.h>
#include <stdio.h>
#include <stdlib.h>

static int32_t print(void *file, const char *data, size_t length) {
    return fwrite(data, 1, length, file) != length;
}

TEST(the_guides_counters) {
    schedm_counter_t *cost = open_counter(declare(FAMILY(SCHEDM_COUNTER, "cost", .flags = 0)), NULL, NULL);

    schedm_counter_t *heartbeats = NULL;
    if (schedm_open_message_counter(registry, schedm_str("heartbeat"), &heartbeats, &error) != SCHEDM_OK) {
        fprintf(stderr, "metrics: %s\n", error.message);
    }
    schedm_counter_add(heartbeats, 1); // harmless on NULL

    schedm_counter_add_double(cost, 0.25);

    double value = 0;
    schedm_test_value(registry, schedm_str("sched_cost_total"), &value, &error);
    assert(value == 0.25);
    const char *expected = "sched_messages_total{type=\"heartbeat\"} 1";
    const schedm_status_t status = schedm_test_compare(registry, schedm_str(expected), print, stderr, &error);
    assert(status == SCHEDM_OK);

    schedm_counter_free(heartbeats);
}

TEST(the_test_helpers_say_what_is_wrong) {
    OK(schedm_set_nodes(registry, S("lost"), 2, &error));
    STATUS(schedm_test_value(registry, S("sched_nodes{state=\"lots\"}"), &(double){0}, &error), SCHEDM_NOT_FOUND);
    CHECK(strstr(error.message, "sched_nodes{state=\"lost\"}"));
    char *difference = NULL;
    size_t length = 0;
    FILE *file = open_memstream(&difference, &length);
    STATUS(schedm_test_compare(registry, S("sched_nodes{state=\"lost\"} 3"), print, file, &error), SCHEDM_DIFFERENT);
    fclose(file);
    CHECK(strstr(difference, "\"lost\"} 2") && strstr(difference, "\"lost\"} 3"));
    free(difference);
    STATUS(schedm_test_compare(registry, S("sched_nodes{ 3"), NULL, NULL, &error), SCHEDM_INVALID_ARGUMENT);
}

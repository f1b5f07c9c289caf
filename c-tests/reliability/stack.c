// A host that calls from a thread, or a coroutine, with little stack.
#define _GNU_SOURCE
#include "support/calls.h"

#include <limits.h>
#include <stdlib.h>
#include <string.h>

static void *use_the_model(void *registry) {
    schedm_queue_t *queue = new_queue(registry, "root.a");
    schedm_verdicts_t verdicts;
    OK(report(queue, "task", SCHEDM_TASK_PENDING, new_resource(registry, "cpu")));
    OK(schedm_read_verdicts(queue, &verdicts, NULL));
    OK(schedm_rename_queue(queue, schedm_str("root.b"), NULL));
    OK(schedm_reset(registry, SCHEDM_RESET_COUNTERS, NULL));
    OK(schedm_remove_queue(registry, schedm_str("root.b"), NULL));
    schedm_queue_free(queue);
    return NULL;
}

TEST(the_models_calls_fit_in_the_least_stack_that_a_thread_can_have) {
    // Unoptimised frames are many times larger.
    const char *profile = getenv("PROFILE");
    size_t bytes = (size_t)PTHREAD_STACK_MIN * (profile && strcmp(profile, "dev") == 0 ? 16 : 1);
    pthread_attr_t attributes;
    pthread_t thread;
    EQUAL(pthread_attr_init(&attributes), 0);
    EQUAL(pthread_attr_setstacksize(&attributes, bytes), 0);
    EQUAL(pthread_create(&thread, &attributes, use_the_model, new_registry(OPTIONS())), 0);
    join_thread(thread);
}

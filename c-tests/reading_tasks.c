// Reading a task by its id, and listing those that have waited longest.

#include "harness.h"

#include <stdio.h>

enum { LINE_BYTES = 512 };
#define TEXT(text) (int)(text).len, (text).len ? (text).data : ""

static int32_t describe(void *line, const schedm_task_info_t *task) {
    CHECK(task->size >= sizeof *task && task->resource_count == 1 && task->resources->resource == cpu);
    snprintf(line, LINE_BYTES, "%.*s/%.*s %.*s cause:%.*s user:%.*s %d of %g, %s, waited %d, ran %d",
             TEXT(task->partition), TEXT(task->queue), TEXT(task->state_name), TEXT(task->cause_name),
             TEXT(task->dimensions[0]), (int)task->count, task->resources->amount,
             task->flags & SCHEDM_REPORT_TOGETHER ? "together" : "apart", (int)(task->wait_ns / SECOND),
             (int)(task->run_ns / SECOND));
    EQUAL(task->cause != SCHEDM_NO_CAUSE, task->phase == SCHEDM_PHASE_WAITING);
    return 0;
}

static void check_reads(const char *id, const char *expected) {
    char line[LINE_BYTES] = "";
    OK(schedm_read_task(registry, S(id), describe, line, &error));
    if (strcmp(line, expected) != 0) {
        fail(HERE(expected), "reads %s", line);
    }
}

TEST(a_task_reads_back_as_it_stands) {
    schedm_state_t held = 0;
    OK(schedm_declare_state(registry, SCHEDM_STATE_OF_TASK, S("held"), SCHEDM_PHASE_PAUSED, &held, &error));
    declare_dimension("user", 0, 0);
    const schedm_queue_t *in_partition = open_queue_in(open_partition("gpu"), "root.ml");
    REPORT(in_partition, "t", SCHEDM_TASK_PENDING, WITH({cpu, 1.5}), .count = 4, .flags = SCHEDM_REPORT_TOGETHER,
           .cause = SCHEDM_CAUSE_GANG, .dimensions = {S("ann")});
    advance_to(5);
    check_reads("t", "gpu/root.ml pending cause:gang user:ann 4 of 1.5, together, waited 5, ran 0");
    REPORT(queue, "t", held, .flags = 0);
    advance_to(50);
    check_reads("t", "/root.a held cause: user:ann 4 of 1.5, together, waited 5, ran 0");
    REPORT(cluster, "t", SCHEDM_TASK_RUNNING, .flags = 0);
    advance_to(57);
    check_reads("t", "/ running cause: user:ann 4 of 1.5, together, waited 0, ran 7");
    REPORT(cluster, "t", SCHEDM_TASK_FINISHED, .flags = 0);
    STATUS(schedm_read_task(registry, S("t"), describe, NULL, &error), SCHEDM_NOT_FOUND);
    // Asking after a task is no fault of the host's.
    EQUAL(refusals(NULL), 0);
}

static int32_t append_id(void *ids, const schedm_task_info_t *task) {
    strncat(ids, task->id.data, task->id.len);
    return 0;
}

static bool lists(const schedm_queue_t *owner, schedm_scope_t scope, size_t most, const char *expected) {
    char ids[16] = "";
    OK(schedm_list_waiting(owner, scope, most, append_id, ids, &error));
    return strcmp(ids, expected) == 0;
}

static void report_waiting(const schedm_queue_t *owner, const char *id, int64_t seconds) {
    REPORT(owner, id, SCHEDM_TASK_PENDING, .flags = SCHEDM_REPORT_WAITED, .waited_ns = seconds * SECOND);
}

TEST(the_longest_waits_come_first_from_a_queue_or_its_subtree) {
    report_waiting(queue, "d", 1);
    report_waiting(queue, "b", 30);
    report_waiting(open_queue("root.a.x"), "c", 20);
    report_waiting(open_queue_in(open_partition("gpu"), "root.a"), "a", 40);
    REPORT(queue, "r", SCHEDM_TASK_RUNNING, .flags = 0);
    OK(schedm_report_app(queue, S("j"), SCHEDM_APP_PENDING, &error));
    CHECK(lists(queue, SCHEDM_OWN, 1000, "bd") && lists(queue, SCHEDM_SUBTREE, 1000, "bcd"));
    CHECK(lists(cluster, SCHEDM_SUBTREE, 3, "abc") && lists(cluster, SCHEDM_OWN, 3, ""));
    CHECK(lists(queue, SCHEDM_OWN, 0, ""));
    MALFORMED(schedm_list_waiting(queue, SCHEDM_OWN, 1001, append_id, NULL, &error), "1001");
    MALFORMED(schedm_list_waiting(queue, SCHEDM_LAST_WINDOW, 1, append_id, NULL, &error), "windows");
}

static int32_t end_task_and_stop(void *context, const schedm_task_info_t *task) {
    (void)context;
    OK(schedm_report_task(
        queue, &(schedm_task_t){.size = sizeof(schedm_task_t), .id = task->id, .state = SCHEDM_TASK_KILLED}, &error));
    CHECK(task->id.len == 1 && is_text(task->queue, "root.a"));
    return 1;
}

TEST(a_visitor_may_call_the_library_and_stop) {
    report_waiting(queue, "a", 3);
    report_waiting(queue, "b", 2);
    report_waiting(queue, "c", 1);
    STATUS(schedm_list_waiting(queue, SCHEDM_OWN, 9, end_task_and_stop, NULL, &error), SCHEDM_STOPPED);
    STATUS(schedm_read_task(registry, S("c"), end_task_and_stop, NULL, &error), SCHEDM_STOPPED);
    CHECK(lists(queue, SCHEDM_OWN, 9, "b"));
}

static int32_t free_the_handles(void *handle, const schedm_task_info_t *task) {
    schedm_queue_free(*(schedm_queue_t **)handle);
    *(schedm_queue_t **)handle = NULL;
    schedm_registry_free(registry);
    registry = NULL;
    CHECK(is_text(task->queue, "root.a") && is_text(task->state_name, "pending"));
    return 0;
}

TEST(a_visitor_may_free_the_handle_that_it_was_called_through) {
    schedm_queue_t *own = NULL;
    OK(schedm_register_queue(registry, S("root.a"), &own, &error));
    report_waiting(own, "a", 2);
    report_waiting(own, "b", 1);
    OK(schedm_list_waiting(own, SCHEDM_OWN, 9, free_the_handles, (void *)&own, &error));
    STATUS(schedm_list_waiting(queue, SCHEDM_OWN, 9, append_id, NULL, &error), SCHEDM_GONE);
    restart(OPTIONS(.flags = 0));
    report_waiting(queue, "a", 1);
    OK(schedm_read_task(registry, S("a"), free_the_handles, (void *)&own, &error));
}

static bool finds(const char *text, size_t most, const char *expected) {
    char ids[16] = "";
    OK(schedm_find_tasks(registry, S(text), most, append_id, ids, &error));
    return strlen(ids) == strlen(expected) && strspn(ids, expected) == strlen(ids);
}

static int32_t copy_note(void *note, const schedm_task_info_t *task) {
    snprintf(note, LINE_BYTES, "%.*s", TEXT(task->note));
    return 0;
}

TEST(a_task_is_found_by_its_id_its_application_or_its_name_while_it_lives) {
    REPORT(queue, "a", SCHEDM_TASK_PENDING, .app = S("job"), .name = S("worker"));
    REPORT(queue, "b", SCHEDM_TASK_PENDING, .app = S("job"), .name = S("job"));
    REPORT(queue, "a", SCHEDM_TASK_RUNNING, .flags = 0);
    CHECK(finds("a", 9, "a") && finds("job", 9, "ab") && finds("worker", 9, "a"));
    CHECK(finds("job", 0, "") && finds("absent", 9, ""));
    REPORT(queue, "a", SCHEDM_TASK_RUNNING, .name = S("chief"));
    REPORT(queue, "b", SCHEDM_TASK_KILLED, .flags = 0);
    CHECK(finds("job", 9, "a") && finds("worker", 9, "") && finds("chief", 9, "a") && !page_has("chief"));
}

TEST(a_note_is_cut_at_a_whole_character_and_goes_with_its_wait) {
    char note[LINE_BYTES] = "", euros[301] = "";
    for (size_t at = 0; at < 300; at += 3) {
        memcpy(euros + at, "\xE2\x82\xAC", 4);
    }
    schedm_report_task(queue, TASK("t", SCHEDM_TASK_PENDING, .note = S(euros)), &error);
    OK(schedm_read_task(registry, S("t"), copy_note, note, &error));
    EQUAL(strlen(note), 255);
    REPORT(queue, "t", SCHEDM_TASK_RUNNING, .flags = 0);
    OK(schedm_read_task(registry, S("t"), copy_note, note, &error));
    EQUAL(strlen(note), 0);
}

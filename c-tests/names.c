// The names and labels that came after release 1.0 never get in a host's way, and a host's names stay text.

#include "harness.h"

#include <math.h>

static size_t times_on_page(const char *text) {
    size_t times = 0;
    for (const char *found = strstr(render("/metrics"), text); found; found = strstr(found + 1, text)) {
        times++;
    }
    return times;
}

static void preempt_a_task(void) {
    REPORT(queue, "t", SCHEDM_TASK_PENDING, WITH({cpu, 1}));
    REPORT(queue, "t", SCHEDM_TASK_RUNNING, .flags = 0);
    REPORT(queue, "t", SCHEDM_TASK_EVICTED, .flags = 0);
}

TEST(a_newer_built_in_family_yields_to_the_hosts) {
    preempt_a_task();
    const schedm_family_t *family = declare(FAMILY(SCHEDM_COUNTER, "preempted", .flags = SCHEDM_FAMILY_SUMMED));
    schedm_counter_add(open_counter(family, queue, NULL), 70);
    CHECK(times_on_page("# TYPE sched_preempted_total ") == 1 && SUM("sched_preempted_total") == 70);
    EQUAL(SUM("sched_queue_preempted_total", "queue", "root.a"), 70);
    CHECK(shown("sched_view_collisions") > 0);
}

TEST(it_also_yields_to_a_name_that_only_a_format_would_spell_the_same) {
    preempt_a_task();
    schedm_gauge_set(open_gauge(declare(FAMILY(SCHEDM_GAUGE, "run_seconds_count", .flags = 0)), NULL, NULL), 70);
    schedm_gauge_set(open_gauge(declare(FAMILY(SCHEDM_GAUGE, "abandoned", .flags = 0)), NULL, NULL), 70);
    CHECK(times_on_page("\nsched_run_seconds") == 1 && times_on_page("\nsched_abandoned") == 1);
}

TEST(a_dimensions_and_a_partitions_families_yield_too) {
    schedm_gauge_set(open_gauge(declare(FAMILY(SCHEDM_GAUGE, "by_user_tasks", .flags = 0)), NULL, NULL), 70);
    schedm_gauge_set(open_gauge(declare(FAMILY(SCHEDM_GAUGE, "partition_tasks", .flags = 0)), NULL, NULL), 70);
    declare_dimension("user", 0, 0);
    REPORT(open_partition("gpu"), "t", SCHEDM_TASK_RUNNING, WITH({cpu, 1}), .dimensions = {S("ann")});
    CHECK(SUM("sched_by_user_tasks") == 70 && SUM("sched_partition_tasks") == 70);
    EQUAL(SUM("sched_by_user_resource"), 1);
}

static void restart_with_label(const char *name) {
    restart(OPTIONS(.constant_labels = ARRAY(schedm_label_t, {S(name), S("constant")})));
}

TEST(a_call_that_needs_a_constant_label_is_refused) {
    schedm_dimension_t dimension = 0;
    restart_with_label("partition");
    CONFLICTS(schedm_register_partition(registry, S("gpu"), &(schedm_queue_t *){NULL}, &error), "partition");
    declare_dimension("user", 0, 0);
    REPORT(queue, "t", SCHEDM_TASK_RUNNING, .dimensions = {S("ann")});
    EQUAL(SUM("sched_by_user_tasks", "partition", "constant"), 1);
    restart_with_label("user");
    CONFLICTS(schedm_declare_dimension(registry, S("user"), 0, 0, &dimension, &error), "user");
    restart_with_label("shape");
    CONFLICTS(schedm_declare_shape(registry, S("one"), AMOUNTS({cpu, 1}), &error), "shape");
}

TEST(a_constant_label_hides_no_family_that_has_its_name) {
    restart_with_label("by");
    preempt_a_task();
    CHECK(SUM("sched_preemption_pairs_total", "exported_by", "constant") == 1 &&
          SUM("sched_preempted_total", "by", "constant") == 1);
    restart_with_label("phase");
    declare_dimension("user", 0, 0);
    REPORT(queue, "t", SCHEDM_TASK_RUNNING, WITH({cpu, 1}), .dimensions = {S("ann")});
    CHECK(SUM("sched_by_user_tasks", "phase", "holding", "exported_phase", "constant") == 1);
}

TEST(a_hosts_own_label_partition_never_comes_twice) {
    const schedm_family_t *family =
        declare(FAMILY(SCHEDM_COUNTER, "c", .flags = SCHEDM_FAMILY_SUMMED, LABELS(S("partition"))));
    schedm_counter_add(open_counter(family, queue, "own"), 1);
    const schedm_queue_t *inside = open_queue_in(open_partition("gpu"), "root");
    CONFLICTS(schedm_counter_open(family, inside, ARRAY(schedm_str_t, S("own")), &(schedm_counter_t *){NULL}, &error),
              "partition");
    EQUAL(SUM("sched_c_total", "partition", "own"), 1);
}

TEST(the_hosts_words_stay_text_in_every_label) {
#define WORD "a\"} 1\nb\\"
#define ESCAPED "=\"a\\\"} 1\\nb\\\\\""
    schedm_cause_t cause = 0;
    OK(schedm_declare_cause(registry, S(WORD), SCHEDM_ELIGIBLE_CAUSE, &cause, &error));
    OK(schedm_declare_shape(registry, S(WORD), AMOUNTS({cpu, 1}), &error));
    declare_dimension("user", 0, 0);
    const schedm_queue_t *top = open_partition(WORD);
    OK(schedm_report_node(top, NODE("unseen", .state = S(WORD)), &error));
    REPORT(top, "unseen", SCHEDM_TASK_RUNNING, .dimensions = {S(WORD)});
    REPORT(top, "unseen", SCHEDM_TASK_PENDING, .cause = cause, .by = S(WORD));
    CHECK(page_has("cause" ESCAPED) && page_has("shape" ESCAPED) && page_has("partition" ESCAPED));
    CHECK(page_has("state" ESCAPED) && page_has("user" ESCAPED) && page_has("by" ESCAPED));
    CHECK(!page_has("\nb\\") && !page_has("unseen"));
    EQUAL(SUM("sched_by_user_tasks", "partition", WORD, "user", WORD), 1);
}

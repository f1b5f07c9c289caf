#include "harness.h"

#include <math.h>
#include <stdatomic.h>

TEST(built_in_families_are_reached_by_name_and_by_handle) {
    CHECK(isnan(shown("sched_leader")));
    schedm_counter_t *pings = NULL;
    schedm_histogram_t *rounds = NULL;
    OK(schedm_open_message_counter(registry, S("ping"), &pings, &error));
    OK(schedm_open_latency_timer(registry, S("round"), &rounds, &error));
    schedm_counter_add(pings, 2);
    schedm_histogram_record(rounds, SECOND);
    schedm_counter_free(pings);
    schedm_histogram_free(rounds);
    OK(schedm_count_message(registry, S("ping"), &error));
    OK(schedm_record_latency(registry, S("round"), SECOND / 2, &error));
    OK(schedm_set_nodes(registry, S("active"), 12, &error));
    OK(schedm_set_frameworks(registry, S("connected"), 2, &error));
    OK(schedm_set_leader(registry, -7, &error));
    schedm_family_t *nodes = NULL;
    OK(schedm_find_family(registry, S("nodes"), &nodes, &error));
    schedm_gauge_add(open_gauge(nodes, NULL, "active"), -1);
    schedm_family_free(nodes);

    EQUAL(shown("sched_messages_total{type=\"ping\"}"), 3);
    EQUAL(shown("sched_latency_seconds_sum{operation=\"round\"}"), 1.5);
    EQUAL(shown("sched_nodes{state=\"active\"}"), 11);
    EQUAL(shown("sched_frameworks{state=\"connected\"}"), 2);
    EQUAL(shown("sched_leader"), 1);
}

TEST(series_are_told_apart_by_their_real_labels_and_removed_by_some) {
    const schedm_family_t *family =
        declare(FAMILY(SCHEDM_COUNTER, "sent", .unit = S("bytes"), LABELS(S("node"), S("disk"))));
    const schedm_str_t values[][2] = {{S("node1"), S("12")}, {S("node11"), S("2")}, {S("node1"), S("3")}};
    for (uint64_t index = 0; index < 3; index++) {
        schedm_counter_t *counter = NULL;
        uint64_t value = 0;
        OK(schedm_counter_open(family, NULL, values[index], 2, &counter, &error));
        schedm_counter_add(counter, index + 1);
        OK(schedm_counter_read(counter, SCHEDM_OWN, &value, &error));
        EQUAL(value, index + 1);
        schedm_counter_free(counter);
    }
    OK(schedm_family_remove_series(family, NULL, ARRAY(schedm_label_t, {S("node"), S("node1")}), &error));
    CHECK(!page_has("\"node1\""));
    EQUAL(shown("sched_sent_bytes_total{node=\"node11\",disk=\"2\"}"), 2);
}

TEST(a_gauge_keeps_a_timestamp_whole_and_refuses_nan) {
    const schedm_gauge_t *gauge = open_gauge(declare(FAMILY(SCHEDM_GAUGE, "elected", .flags = 0)), NULL, NULL);
    schedm_gauge_set(gauge, 1700000001);
    schedm_gauge_set(gauge, NAN);
    schedm_gauge_add(gauge, INFINITY);
    double value = 0;
    OK(schedm_gauge_read(gauge, SCHEDM_OWN, &value, &error));
    EQUAL(value, 1700000001);
    CHECK(page_has("\nsched_elected 1700000001\n"));
    EQUAL(refusals("invalid_number"), 2);
}

TEST(buckets_are_exact_at_their_bounds) {
    const schedm_histogram_t *sizes =
        open_histogram(declare(FAMILY(SCHEDM_HISTOGRAM, "size", .buckets = ARRAY(uint64_t, 10, 1000003))), NULL, NULL);
    const uint64_t values[] = {10, 11, 1000003, 1000004, (uint64_t)-1};
    for (size_t index = 0; index < 5; index++) {
        schedm_histogram_record(sizes, values[index]);
    }
    EQUAL(shown("sched_size_bucket{le=\"10\"}"), 1);
    EQUAL(shown("sched_size_bucket{le=\"1000003\"}"), 3);
    EQUAL(shown("sched_size_bucket{le=\"+Inf\"}"), 4);
    EQUAL(refusals("invalid_number"), 1);
}

TEST(slow_operations_have_true_quantiles) {
    const schedm_histogram_t *timer = open_histogram(declare(FAMILY(SCHEDM_TIMER, "t", .flags = 0)), NULL, NULL);
    for (int index = 0; index < 100; index++) {
        schedm_histogram_record(timer, index < 2 ? 10000 : 5 * SECOND);
    }
    double values[3];
    schedm_summary_t summary;
    OK(schedm_histogram_read(timer, SCHEDM_OWN, (double[]){0.01, 0.5, 0.99}, values, 3, &summary, &error));
    NEAR(values[0], 10000, 0.011);
    NEAR(values[1], 5 * SECOND, 0.011);
    NEAR(values[2], 5 * SECOND, 0.011);
    CHECK(summary.count == 100 && summary.sum == 490 * SECOND + 20000 && summary.mean == summary.sum / 100);
}

TEST(a_window_holds_only_its_own_recordings) {
    restart(OPTIONS(.flags = SCHEDM_WINDOWS));
    const schedm_histogram_t *timer = open_histogram(declare(FAMILY(SCHEDM_TIMER, "t", .flags = 0)), NULL, NULL);
    schedm_histogram_record(timer, 1);
    advance_to(10);
    schedm_histogram_record(timer, 20);
    schedm_histogram_record(timer, 40);
    advance_to(20);
    schedm_histogram_record(timer, 500);
    schedm_summary_t summary;
    OK(schedm_histogram_read(timer, SCHEDM_LAST_WINDOW, NULL, NULL, 0, &summary, &error));
    CHECK(summary.count == 2 && summary.mean == 30);
    OK(schedm_histogram_read(timer, SCHEDM_OPEN_WINDOW, NULL, NULL, 0, &summary, &error));
    EQUAL(summary.count, 1);
}

enum { BURST = 1000000 };
static atomic_bool burst_is_over;

static int32_t check_buckets(void *context, const schedm_sample_t *sample) {
    (void)context;
    for (size_t index = 0; index < sample->bucket_count; index++) {
        CHECK(sample->buckets[index].count <=
              (index + 1 < sample->bucket_count ? sample->buckets[index + 1].count : sample->count));
    }
    return 0;
}

static void *record_or_scrape(void *timer) {
    if (timer) {
        for (uint64_t index = 0; index < BURST; index++) {
            schedm_histogram_record(timer, index * index);
        }
        burst_is_over = true;
    }
    for (int page = 0; !timer && !burst_is_over && page < 200; page++) {
        OK(schedm_visit(registry, SCHEDM_VIEW_NATIVE, check_buckets, NULL, &error));
        const char *text = render("/metrics");
        const char *infinity = strchr(strstr(text, "\nsched_t_seconds_bucket{le=\"+Inf\"}"), ' ');
        const char *count = strchr(strstr(text, "\nsched_t_seconds_count"), ' ');
        CHECK(strncmp(infinity, count, strcspn(count, "\n") + 1) == 0);
    }
    return NULL;
}

TEST(a_burst_is_counted_whole_and_pages_taken_during_it_are_consistent) {
    const schedm_family_t *family = declare(FAMILY(SCHEDM_TIMER, "t", .flags = SCHEDM_FAMILY_STRIPED));
    race(record_or_scrape, NULL, open_histogram(family, NULL, NULL));
    EQUAL(shown("sched_t_seconds_count"), BURST);
}

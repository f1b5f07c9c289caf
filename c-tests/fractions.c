// Counters and histograms of numbers that are not whole.

#include "harness.h"

#include <math.h>

static schedm_histogram_t *open_fractional(const double *buckets, size_t count) {
    schedm_family_t *family = NULL;
    OK(schedm_declare_fractional_histogram(registry, FAMILY(SCHEDM_HISTOGRAM, "h", .flags = 0), buckets, count, &family,
                                           &error));
    schedm_histogram_t *histogram = open_histogram(family, NULL, NULL);
    schedm_family_free(family);
    return histogram;
}

TEST(a_counter_adds_fractions_to_its_whole_numbers_without_drift) {
    const schedm_counter_t *cost = open_counter(declare(FAMILY(SCHEDM_COUNTER, "cost", .flags = 0)), NULL, NULL);
    schedm_counter_add(cost, 2);
    for (int turn = 0; turn < 15; turn++) {
        schedm_counter_add_double(cost, 0.1);
    }
    double value = 0;
    OK(schedm_counter_read_double(cost, SCHEDM_OWN, &value, &error));
    CHECK(value == 3.5 && shown("sched_cost_total") == 3.5);
}

TEST(a_fractional_histogram_is_exact_at_its_bounds) {
    const schedm_histogram_t *histogram = open_fractional(ARRAY(double, 0.1, 0.5));
    schedm_histogram_record_double(histogram, 0.1);
    schedm_histogram_record_double(histogram, nextafter(0.1, 1));
    schedm_histogram_record(histogram, 2);
    CHECK(shown("sched_h_bucket{le=\"0.1\"}") == 1 && shown("sched_h_bucket{le=\"0.5\"}") == 2);
    NEAR(shown("sched_h_sum"), 2.2, 1e-9);
}

TEST(an_impossible_fraction_is_refused_and_counted) {
    const schedm_counter_t *cost = open_counter(declare(FAMILY(SCHEDM_COUNTER, "cost", .flags = 0)), NULL, NULL);
    const schedm_histogram_t *timer = open_histogram(declare(FAMILY(SCHEDM_TIMER, "t", .flags = 0)), NULL, NULL);
    const schedm_histogram_t *histogram = open_fractional(NULL, 0);
    const double impossible[] = {-0.5, NAN, INFINITY};
    for (size_t index = 0; index < 3; index++) {
        schedm_counter_add_double(cost, impossible[index]);
        schedm_histogram_record_double(histogram, impossible[index]);
    }
    schedm_histogram_record_double(timer, 0.25);
    CHECK(refusals(NULL) == 7 && shown("sched_cost_total") == 0);
    CHECK(shown("sched_h_count") == 0 && shown("sched_t_seconds_count") == 0);
    INVALID(schedm_declare_fractional_histogram(registry, FAMILY(SCHEDM_HISTOGRAM, "bad", .flags = 0),
                                                ARRAY(double, 0.5, NAN), &(schedm_family_t *){NULL}, &error),
            "invalid_family", "bucket");
}

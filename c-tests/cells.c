#include "cells.h"
#include "harness.h"

TEST(cells_are_written_in_place_and_outlive_their_registry) {
    const cells_t counter = schedm_private_counter_cells(
        open_counter(declare(FAMILY(SCHEDM_COUNTER, "c", .flags = SCHEDM_FAMILY_STRIPED)), NULL, NULL));
    const cells_t gauge =
        schedm_private_gauge_cells(open_gauge(declare(FAMILY(SCHEDM_GAUGE, "g", .flags = 0)), NULL, NULL));
    const cells_t timer =
        schedm_private_histogram_cells(open_histogram(declare(FAMILY(SCHEDM_TIMER, "t", .flags = 0)), NULL, NULL));
    for (size_t stripe = 0; stripe <= counter.mask; stripe++) {
        counter.words[stripe * counter.stride]++;
    }
    *gauge.words = 0x4004000000000000; // The bits of 2.5.
    EQUAL(shown("sched_c_total"), counter.mask + 1);
    EQUAL(shown("sched_g"), 2.5);

    schedm_registry_free(registry);
    registry = NULL;
    CHECK(++*counter.words > 0 && *gauge.words != 0 && *timer.words == 0);
    CHECK(timer.first_slots[timer.first_slot_count - 1] < timer.slot_count);
    CHECK(timer.slot_bounds[0] < timer.slot_bounds[timer.slot_count - 1]);
}

TEST(a_removed_series_says_so_and_its_cells_reach_no_other) {
    const schedm_family_t *family = declare(FAMILY(SCHEDM_TIMER, "t", .flags = 0));
    const schedm_histogram_t *stale = open_histogram(family, NULL, NULL);
    const _Atomic uint32_t *removed = schedm_private_removed(stale);
    EQUAL(*removed, 0);
    schedm_private_remove(stale);
    CHECK(*removed && !page_has("sched_t_seconds"));
    const schedm_histogram_t *successor = open_histogram(family, NULL, NULL);
    const cells_t cells = schedm_private_histogram_cells(stale);
    for (size_t word = 0; word < cells.stride; word++) {
        cells.words[word]++;
    }
    schedm_private_remove(stale);
    EQUAL(*schedm_private_removed(successor), 0);
    EQUAL(shown("sched_t_seconds_count"), 0);
}

#include "harness.h"

#include <unistd.h>

TEST(history_keeps_the_newest_records_until_it_is_stopped) {
    schedm_history_record_t records[4];
    size_t total = 0;
    STATUS(schedm_read_history(registry, records, 4, &total, &error), SCHEDM_NOT_FOUND);
    OK(schedm_start_history(registry, 10 * SECOND, 3, &error));
    OK(schedm_report_app(queue, S("app"), SCHEDM_APP_RUNNING, &error));
    OK(schedm_count_allocations(queue, 5, &error));
    advance_to(45);
    OK(schedm_stop_history(registry, &error));
    OK(schedm_stop_history(registry, &error));
    advance_to(100);
    OK(schedm_add_history(registry, 7, 8, &error));

    OK(schedm_read_history(registry, records, 4, &total, &error));
    EQUAL(total, 3);
    CHECK(records[0].time_ns == START + 30 * SECOND && records[0].apps == 1 && records[0].containers == 5);
    CHECK(records[2].time_ns == START + 100 * SECOND && records[2].apps == 7 && records[2].containers == 8);
    CHECK(strstr(render("/history"), "\"containers\":8"));
}

TEST(on_the_real_clock_a_thread_samples_the_history) {
    schedm_registry_t *real = NULL;
    OK(schedm_registry_new(OPTIONS(.flags = SCHEDM_HISTORY, .history_period_ns = SECOND / 1000), &real, &error));
    schedm_history_record_t records[2];
    for (size_t total = 0; total < 2; usleep(1000)) {
        OK(schedm_read_history(real, records, 2, &total, &error));
    }
    CHECK(START < records[0].time_ns && records[0].time_ns < records[1].time_ns);
    schedm_registry_free(real);
}

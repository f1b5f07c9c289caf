// A wall clock that steps, as it does when an operator or NTP sets it.
#include "support/calls.h"

#include <stdlib.h>
#include <sys/syscall.h>
#include <time.h>
#include <unistd.h>

static time_t step_seconds;

int clock_gettime(clockid_t clock, struct timespec *time) {
    int result = (int)syscall(SYS_clock_gettime, clock, time);
    time->tv_sec += clock == CLOCK_REALTIME ? step_seconds : 0;
    return result;
}

static double json_number(const schedm_registry_t *registry, const char *target, const char *key) {
    text_t page = {0};
    OK(render(registry, target, &page));
    const char *start = formatted("\"%s\":", key), *found = strstr(page.data, start);
    CHECK(found);
    double number = strtod(found + strlen(start), NULL);
    free(page.data);
    return number;
}

TEST(uptime_does_not_follow_the_wall_clock) {
    const schedm_registry_t *registry = new_registry(OPTIONS(.view = SCHEDM_VIEW_MESOS));
    double before = json_number(registry, "/status", "time");
    for (step_seconds = -3600; step_seconds <= 3600; step_seconds += 7200) {
        CHECK(labs((long)(json_number(registry, "/status", "time") - before) - step_seconds) < 600);
        double uptimes[] = {json_number(registry, "/status", "uptime"),
                            json_number(registry, "/metrics/snapshot", "master/uptime_secs")};
        for (size_t i = 0; i < COUNT(uptimes); i++) {
            CHECK(uptimes[i] > 0 && uptimes[i] < 600);
        }
    }
}

// Scrapes a registry as its clock moves, and prints the scrapes as one OpenMetrics text with timestamps.
#ifndef REPLAY_TIMELINE_H
#define REPLAY_TIMELINE_H

#include "log.h"

#include <schedmetrics.h>

// In nanoseconds. Prometheus keeps milliseconds, and promtool may round one away.
enum { SHORTEST_PERIOD = 10000000 };

typedef struct timeline timeline_t;

// Times are in nanoseconds. The first scrape is due at `start`.
timeline_t *timeline_new(const schedm_registry_t *registry, int64_t start, int64_t period);

// Takes the scrapes that are due before `time`. `log` is for the message if they are too many.
void timeline_advance(timeline_t *timeline, const event_log *log, int64_t time);

// Takes those up to `end` and a last one there, prints them all, and frees the timeline.
void timeline_finish(timeline_t *timeline, int64_t end);

#endif

// Turns the lines of an event log into calls.
#ifndef REPLAY_EVENTS_H
#define REPLAY_EVENTS_H

#include "log.h"

#include <schedmetrics.h>

enum { WHOLE_LOG = -1 };

// Makes a registry with this view and feeds it the log, up to the time `until` or WHOLE_LOG. The caller frees it.
// With a `period` above 0, it scrapes the registry that often on the way, and prints the scrapes.
schedm_registry_t *replay_log(event_log *log, schedm_view_t view, int64_t until, int64_t period);

#endif

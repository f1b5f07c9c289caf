// Reads the lines and fields of an event log. The format is in docs/replay.md.
#ifndef REPLAY_LOG_H
#define REPLAY_LOG_H

#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>

typedef struct event_log {
    FILE *file;
    const char *name;
    size_t line_number;
    char *line;
    size_t line_capacity;
    // The current line's fields, which point into `line`.
    char **fields;
    size_t field_count;
} event_log;

// Prints the message and exits with status 1. With a log, it names the current line.
_Noreturn void fail(const event_log *log, const char *format, ...) __attribute__((format(printf, 2, 3)));

// Likewise, but the run goes on.
void warn(const event_log *log, const char *format, ...) __attribute__((format(printf, 2, 3)));

// realloc that fails the run when memory is short.
void *resize(void *array, size_t count, size_t item_size);

// A `schedm_write_fn` whose context is a FILE.
int32_t write_to_file(void *file, const char *data, size_t length);

event_log log_open(const char *path);
void log_close(event_log *log);

// Moves to the next line that holds an event. False at the end of the log.
bool log_next(event_log *log);

#endif

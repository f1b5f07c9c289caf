// Reads the values in a line's fields. Each function fails the run unless its whole text is well formed.
#ifndef REPLAY_FIELDS_H
#define REPLAY_FIELDS_H

#include "log.h"

// These three give nanoseconds. `key` is for the message.
int64_t parse_time(const event_log *log, const char *text);
int64_t parse_seconds(const event_log *log, const char *key, const char *text);
int64_t parse_nanoseconds(const event_log *log, const char *text);

uint64_t parse_count(const event_log *log, const char *key, const char *text);
double parse_amount(const event_log *log, const char *type, const char *text);

// The index of `text` among choices such as "red|green", or -1.
int find_choice(const char *choices, const char *text);
int parse_choice(const event_log *log, const char *choices, const char *text);
// NULL, for a key that was left out, is no.
bool parse_yes(const event_log *log, const char *text);

// Cuts TYPE=AMOUNT down to TYPE, and returns the text of AMOUNT.
char *split_amount(const event_log *log, char *field);
// Cuts KEY:VALUE down to KEY, and returns VALUE. NULL, with the field left whole, if it has another form.
char *split_key(char *field);

#endif

#include "fields.h"

#include <stdlib.h>
#include <string.h>

#define DIGITS "0123456789"

enum { TIME_DECIMALS = 9 };

// Reads a number with at most `decimals` decimals as a whole count of its last place. A double would round it.
static bool parse_fixed_point(const char *text, size_t decimals, int64_t *value) {
    const size_t whole = strspn(text, DIGITS);
    const size_t given = text[whole] == '.' ? strspn(text + whole + 1, DIGITS) : 0;
    if (whole == 0 || given > decimals || text[given ? whole + 1 + given : whole] != '\0') {
        return false;
    }
    *value = 0;
    for (size_t index = 0; index < whole + decimals; index++) {
        const size_t past_the_point = index < whole ? 0 : 1;
        const int digit = index < whole + given ? text[index + past_the_point] - '0' : 0;
        if (*value > (INT64_MAX - digit) / 10) {
            return false;
        }
        *value = *value * 10 + digit;
    }
    return true;
}

int64_t parse_time(const event_log *log, const char *text) {
    int64_t nanoseconds = 0;
    if (!parse_fixed_point(text, TIME_DECIMALS, &nanoseconds)) {
        fail(log, "the time \"%s\" is not seconds since 1970, before the year 2262, with up to nine decimals", text);
    }
    return nanoseconds;
}

int64_t parse_seconds(const event_log *log, const char *key, const char *text) {
    const bool is_negative = text[0] == '-';
    int64_t nanoseconds = 0;
    if (!parse_fixed_point(is_negative ? text + 1 : text, TIME_DECIMALS, &nanoseconds)) {
        fail(log, "%s \"%s\" is not seconds with up to nine decimals", key, text);
    }
    return is_negative ? -nanoseconds : nanoseconds;
}

int64_t parse_nanoseconds(const event_log *log, const char *text) {
    int64_t nanoseconds = 0;
    if (!parse_fixed_point(text, 0, &nanoseconds)) {
        fail(log, "\"%s\" is not a whole number of nanoseconds below 2^63", text);
    }
    return nanoseconds;
}

uint64_t parse_count(const event_log *log, const char *key, const char *text) {
    int64_t count = 0;
    if (!parse_fixed_point(text, 0, &count) || count == 0) {
        fail(log, "%s \"%s\" is not a whole number from 1 to below 2^63", key, text);
    }
    return (uint64_t)count;
}

double parse_amount(const event_log *log, const char *type, const char *text) {
    char *end = NULL;
    // The program never sets LC_NUMERIC, so the decimal mark is a point. strtod alone would also take hex and NaN.
    const double amount = strtod(text, &end);
    const bool is_decimal = end != text && *end == '\0' && text[strspn(text, DIGITS "+-.eE")] == '\0';
    if (!is_decimal && strcmp(text, "+Inf") != 0) {
        fail(log, "the amount \"%s\" of %s is not a decimal number", text, type);
    }
    return amount;
}

int find_choice(const char *choices, const char *text) {
    for (int index = 0;; index++) {
        const size_t length = strcspn(choices, "|");
        if (strncmp(choices, text, length) == 0 && text[length] == '\0') {
            return index;
        }
        if (choices[length] == '\0') {
            return -1;
        }
        choices += length + 1;
    }
}

int parse_choice(const event_log *log, const char *choices, const char *text) {
    const int index = find_choice(choices, text);
    if (index < 0) {
        fail(log, "\"%s\" is not %s", text, choices);
    }
    return index;
}

bool parse_yes(const event_log *log, const char *text) {
    return text && parse_choice(log, "yes|no", text) == 0;
}

char *split_amount(const event_log *log, char *field) {
    char *equals = strrchr(field, '=');
    if (!equals || equals == field) {
        fail(log, "\"%s\" is not TYPE=AMOUNT", field);
    }
    *equals = '\0';
    return equals + 1;
}

char *split_key(char *field) {
    char *colon = strchr(field, ':');
    if (!colon || colon == field || colon[1] == '\0' || strchr(field, '=')) {
        return NULL;
    }
    *colon = '\0';
    return colon + 1;
}

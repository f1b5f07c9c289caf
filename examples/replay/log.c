#include "log.h"

#include <errno.h>
#include <stdarg.h>
#include <stdlib.h>
#include <string.h>

#define BLANKS " \t"
#define DIGITS "0123456789"
#define BYTE_ORDER_MARK "\xEF\xBB\xBF"

enum { TIME_DECIMALS = 9 };

void fail(const event_log *log, const char *format, ...) {
    fputs("replay: ", stderr);
    if (log) {
        fprintf(stderr, "line %zu: ", log->line_number);
    }
    va_list arguments;
    va_start(arguments, format);
    vfprintf(stderr, format, arguments);
    va_end(arguments);
    fputc('\n', stderr);
    exit(EXIT_FAILURE);
}

void *resize(void *array, size_t count, size_t item_size) {
    void *resized = reallocarray(array, count ? count : 1, item_size);
    if (!resized) {
        fail(NULL, "out of memory");
    }
    return resized;
}

event_log log_open(const char *path) {
    FILE *file = strcmp(path, "-") == 0 ? stdin : fopen(path, "r");
    if (!file) {
        fail(NULL, "cannot open %s: %s", path, strerror(errno));
    }
    return (event_log){.file = file, .name = path};
}

void log_close(event_log *log) {
    fclose(log->file);
    free(log->line);
    free((void *)log->fields);
}

static void split_line(event_log *log, size_t length) {
    char *line = log->line;
    if (strlen(line) != length) {
        fail(log, "found a NUL byte; the log must be UTF-8 text");
    }
    const size_t end = strcspn(line, "\r\n");
    if (end + strspn(line + end, "\r\n") != length) {
        fail(log, "found a carriage return inside the line; lines must end in LF or CRLF");
    }
    line[end] = '\0';
    if (strncmp(line, BYTE_ORDER_MARK, strlen(BYTE_ORDER_MARK)) == 0) {
        line += strlen(BYTE_ORDER_MARK);
    }
    log->fields = (char **)resize((void *)log->fields, end / 2 + 1, sizeof *log->fields);
    log->field_count = 0;
    char *rest = NULL;
    for (char *field = strtok_r(line, BLANKS, &rest); field; field = strtok_r(NULL, BLANKS, &rest)) {
        log->fields[log->field_count++] = field;
    }
}

bool log_next(event_log *log) {
    ssize_t length = 0;
    while ((length = getline(&log->line, &log->line_capacity, log->file)) >= 0) {
        log->line_number++;
        split_line(log, (size_t)length);
        if (log->field_count > 0 && log->fields[0][0] != '#') {
            return true;
        }
    }
    if (!feof(log->file)) {
        fail(NULL, "cannot read %s: %s", log->name, strerror(errno));
    }
    return false;
}

// Reads a number with at most `decimals` decimals as a whole count of its last place. A double would round it.
static bool parse_fixed_point(const char *text, size_t decimals, int64_t *value) {
    const size_t whole = strspn(text, DIGITS);
    const size_t given = text[whole] == '.' ? strspn(text + whole + 1, DIGITS) : 0;
    if (whole == 0 || given > decimals || text[given ? whole + 1 + given : whole] != '\0') {
        return false;
    }
    *value = 0;
    for (size_t place = 0; place < whole + decimals; place++) {
        const int digit = place < whole + given ? text[place + (place >= whole)] - '0' : 0;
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

int64_t parse_nanoseconds(const event_log *log, const char *text) {
    int64_t nanoseconds = 0;
    if (!parse_fixed_point(text, 0, &nanoseconds)) {
        fail(log, "\"%s\" is not a whole number of nanoseconds below 2^63", text);
    }
    return nanoseconds;
}

double split_amount(const event_log *log, char *field) {
    char *equals = strrchr(field, '=');
    if (!equals || equals == field) {
        fail(log, "\"%s\" is not TYPE=AMOUNT", field);
    }
    *equals = '\0';
    const char *text = equals + 1;
    char *end = NULL;
    // The program never calls setlocale, so the decimal mark is a point. strtod alone would also take hex and NaN.
    const double amount = strtod(text, &end);
    if (end == text || *end != '\0' || text[strspn(text, DIGITS "+-.eE")] != '\0') {
        fail(log, "the amount \"%s\" of %s is not a decimal number", text, field);
    }
    return amount;
}

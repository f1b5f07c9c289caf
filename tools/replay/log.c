#include "log.h"

#include <errno.h>
#include <locale.h>
#include <stdarg.h>
#include <stdlib.h>
#include <string.h>

#define BLANKS " \t"
#define BYTE_ORDER_MARK "\xEF\xBB\xBF"

static void complain(const event_log *log, const char *format, va_list arguments) {
    fputs("replay: ", stderr);
    if (log) {
        fprintf(stderr, "line %zu: ", log->line_number);
    }
    vfprintf(stderr, format, arguments);
    fputc('\n', stderr);
}

void warn(const event_log *log, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    complain(log, format, arguments);
    va_end(arguments);
}

void fail(const event_log *log, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    complain(log, format, arguments);
    va_end(arguments);
    exit(EXIT_FAILURE);
}

void *resize(void *array, size_t count, size_t item_size) {
    void *resized = reallocarray(array, count ? count : 1, item_size);
    if (!resized) {
        fail(NULL, "out of memory");
    }
    return resized;
}

int32_t write_to_file(void *file, const char *data, size_t length) {
    return fwrite(data, 1, length, file) != length;
}

event_log log_open(const char *path) {
    setlocale(LC_CTYPE, "C.UTF-8");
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
    // The library refuses such bytes in a name, but would replace them in a task's texts without a word.
    if (mbstowcs(NULL, line, 0) == (size_t)-1) {
        warn(log, "found bytes that are not UTF-8");
    }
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

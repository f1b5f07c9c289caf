// OpenMetrics wants all points of a series together, and scrapes give them page by page. So each series keeps its
// latest value in memory, and a chain of its earlier ones in a temporary file.

#define _GNU_SOURCE
#include "timeline.h"

#include <errno.h>
#include <inttypes.h>
#include <search.h>
#include <stdlib.h>
#include <unistd.h>

enum { MILLISECOND = 1000000, MOST_SCRAPES = 1000000, NO_RUN = -1 };

// Scrapes in a row that gave a series the same lines. In the file, the lines follow it.
typedef struct {
    // It comes first, so that a run's offset is also where to link the next.
    int64_t next_offset;
    int64_t first_scrape, scrape_count;
    size_t length;
} run_t;

// A series, or the comments that open a family.
typedef struct timeline_entry {
    // It points into `key_text`, except in a key to search by.
    schedm_str_t key;
    // In the order of printing.
    struct timeline_entry *next;
    bool is_family;
    int64_t first_offset, last_offset;
    run_t run;
    char *lines;
    char key_text[];
} entry_t;

struct timeline {
    const schedm_registry_t *registry;
    int64_t start, period, end, scrape_count;
    // The entries, as a tree of tsearch and as a list.
    void *by_key;
    entry_t *first;
    int file;
    int64_t file_length;
};

static int open_temporary_file(void) {
    const char *folder = getenv("TMPDIR");
    char *path = NULL;
    if (asprintf(&path, "%s/replay-XXXXXX", folder && *folder ? folder : P_tmpdir) < 0) {
        fail(NULL, "out of memory");
    }
    const int file = mkstemp(path);
    if (file < 0) {
        fail(NULL, "cannot make %s: %s", path, strerror(errno));
    }
    unlink(path);
    free(path);
    return file;
}

static void write_at(const timeline_t *timeline, int64_t offset, const void *data, size_t length) {
    // A short write sets no errno, and means a full disk.
    errno = ENOSPC;
    if (pwrite(timeline->file, data, length, offset) != (ssize_t)length) {
        fail(NULL, "cannot write the temporary file (TMPDIR moves it): %s", strerror(errno));
    }
}

static void read_at(const timeline_t *timeline, int64_t offset, void *data, size_t length) {
    if (pread(timeline->file, data, length, offset) != (ssize_t)length) {
        fail(NULL, "cannot read the temporary file: %s", strerror(errno));
    }
}

static void spill_run(timeline_t *timeline, entry_t *entry) {
    const int64_t offset = timeline->file_length;
    write_at(timeline, offset, &entry->run, sizeof entry->run);
    write_at(timeline, offset + (int64_t)sizeof entry->run, entry->lines, entry->run.length);
    timeline->file_length += (int64_t)(sizeof entry->run + entry->run.length);
    if (entry->first_offset == NO_RUN) {
        entry->first_offset = offset;
    } else {
        write_at(timeline, entry->last_offset, &offset, sizeof offset);
    }
    entry->last_offset = offset;
}

static void add_point(timeline_t *timeline, entry_t *entry, schedm_str_t lines) {
    run_t *run = &entry->run;
    if (entry->lines) {
        const bool follows = run->first_scrape + run->scrape_count == timeline->scrape_count;
        if (entry->is_family ||
            (follows && run->length == lines.len && memcmp(entry->lines, lines.data, lines.len) == 0)) {
            run->scrape_count++;
            return;
        }
        spill_run(timeline, entry);
    }
    *run = (run_t){NO_RUN, timeline->scrape_count, 1, lines.len};
    entry->lines = memcpy(resize(entry->lines, lines.len, 1), lines.data, lines.len);
}

static int compare_keys(const void *first, const void *second) {
    const schedm_str_t a = ((const entry_t *)first)->key, b = ((const entry_t *)second)->key;
    return a.len != b.len ? (a.len < b.len ? -1 : 1) : memcmp(a.data, b.data, a.len);
}

// A new entry goes in at `place`, which is behind its neighbour on the page.
static entry_t *find_or_add(timeline_t *timeline, entry_t **place, schedm_str_t key, bool is_family) {
    void **found = (void **)tfind(&(entry_t){.key = key}, &timeline->by_key, compare_keys);
    if (found) {
        return *found;
    }
    // The family before may have further series, which have left the page.
    while (is_family && *place && !(*place)->is_family) {
        place = &(*place)->next;
    }
    entry_t *entry = resize(NULL, 1, sizeof *entry + key.len);
    *entry = (entry_t){{entry->key_text, key.len}, *place, is_family, .first_offset = NO_RUN};
    memcpy(entry->key_text, key.data, key.len);
    if (!tsearch(entry, &timeline->by_key, compare_keys)) {
        fail(NULL, "out of memory");
    }
    return *place = entry;
}

static bool starts_with(const char *text, const char *prefix) {
    return strncmp(text, prefix, strlen(prefix)) == 0;
}

static bool ends_with(const char *start, const char *end, const char *suffix) {
    return (size_t)(end - start) >= strlen(suffix) && starts_with(end - strlen(suffix), suffix);
}

// A family's comments end with its HELP, and a histogram's lines with its count. That last line gives the key.
static void add_page(timeline_t *timeline, const char *page) {
    entry_t **place = &timeline->first;
    bool in_histograms = false;
    for (const char *start = page, *line = page, *end = NULL; (end = strchr(line, '\n')); line = end + 1) {
        const bool is_comment = *line == '#';
        if (starts_with(line, "# TYPE ")) {
            in_histograms = ends_with(line, end, " histogram");
        }
        if (is_comment ? starts_with(line, "# HELP ")
                       : !in_histograms || ends_with(line, line + strcspn(line, "{ "), "_count")) {
            const char *key_end = is_comment ? end : memrchr(line, ' ', (size_t)(end - line));
            entry_t *entry = find_or_add(timeline, place, (schedm_str_t){line, (size_t)(key_end - line)}, is_comment);
            add_point(timeline, entry, (schedm_str_t){start, (size_t)(end + 1 - start)});
            place = &entry->next;
            start = end + 1;
        }
    }
}

static int32_t refuse_errors(void *file, uint32_t status, const schedm_label_t *headers, size_t count) {
    (void)file, (void)headers, (void)count;
    if (status != 200) {
        fail(NULL, "a scrape was answered with the status %" PRIu32, status);
    }
    return 0;
}

static void scrape(timeline_t *timeline, int64_t time) {
    const schedm_request_t request = {.size = sizeof request, .accept = schedm_str("application/openmetrics-text")};
    char *page = NULL;
    size_t length = 0;
    FILE *file = open_memstream(&page, &length);
    schedm_error_t error = {"out of memory"};
    if (!file || schedm_set_time(timeline->registry, time, &error) != SCHEDM_OK ||
        schedm_respond(timeline->registry, &request, refuse_errors, write_to_file, file, &error) != SCHEDM_OK ||
        fclose(file) != 0) {
        fail(NULL, "cannot scrape: %s", error.message);
    }
    add_page(timeline, page);
    free(page);
    timeline->scrape_count++;
    timeline->end = time;
}

timeline_t *timeline_new(const schedm_registry_t *registry, int64_t start, int64_t period) {
    timeline_t *timeline = resize(NULL, 1, sizeof *timeline);
    *timeline = (timeline_t){registry, start, period, .file = open_temporary_file()};
    return timeline;
}

void timeline_advance(timeline_t *timeline, const event_log *log, int64_t time) {
    const int64_t due = time > timeline->start ? (time - timeline->start - 1) / timeline->period + 1 : 0;
    if (due > MOST_SCRAPES) {
        fail(log, "--every would take %" PRId64 " scrapes from the first event to this time, and the most is %d", due,
             MOST_SCRAPES);
    }
    while (timeline->scrape_count < due) {
        scrape(timeline, timeline->start + timeline->scrape_count * timeline->period);
    }
}

static void print_run(const timeline_t *timeline, const run_t *run, const char *lines) {
    for (int64_t index = run->first_scrape; index < run->first_scrape + run->scrape_count; index++) {
        const bool is_last = index == timeline->scrape_count - 1;
        const int64_t milliseconds =
            (is_last ? timeline->end : timeline->start + index * timeline->period) / MILLISECOND;
        char stamp[32];
        snprintf(stamp, sizeof stamp, milliseconds % 1000 ? " %" PRId64 ".%03d\n" : " %" PRId64 "\n",
                 milliseconds / 1000, (int)(milliseconds % 1000));
        for (const char *line = lines, *end = NULL; line < lines + run->length; line = end + 1) {
            end = memchr(line, '\n', run->length - (size_t)(line - lines));
            fwrite(line, 1, (size_t)(end - line), stdout);
            fputs(stamp, stdout);
        }
    }
}

static void print_series(const timeline_t *timeline, const entry_t *entry) {
    char *lines = NULL;
    run_t run = {.next_offset = entry->first_offset};
    for (int64_t offset = 0; (offset = run.next_offset) != NO_RUN;) {
        read_at(timeline, offset, &run, sizeof run);
        lines = resize(lines, run.length, 1);
        read_at(timeline, offset + (int64_t)sizeof run, lines, run.length);
        print_run(timeline, &run, lines);
    }
    free(lines);
    print_run(timeline, &entry->run, entry->lines);
}

static void free_entry(void *entry) {
    free(((entry_t *)entry)->lines);
    free(entry);
}

void timeline_finish(timeline_t *timeline, int64_t end) {
    timeline_advance(timeline, NULL, end);
    // Prometheus would take two scrapes that are closer for one.
    if (timeline->scrape_count == 0 || end - timeline->end >= SHORTEST_PERIOD) {
        scrape(timeline, end);
    }
    for (const entry_t *entry = timeline->first; entry && !ferror(stdout); entry = entry->next) {
        if (entry->is_family) {
            fwrite(entry->lines, 1, entry->run.length, stdout);
        } else {
            print_series(timeline, entry);
        }
    }
    if (fputs("# EOF\n", stdout) < 0 || fflush(stdout) != 0 || ferror(stdout)) {
        fail(NULL, "cannot write the scrapes: %s", strerror(errno));
    }
    tdestroy(timeline->by_key, free_entry);
    close(timeline->file);
    free(timeline);
}

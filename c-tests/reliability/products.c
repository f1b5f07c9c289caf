// Hosts that are within every limit, but whose sizes multiply. Each lives in 1 GiB of address space, as under
// `ulimit -v`. The quick forms have a tenth of the host, and a tenth of the default budget for pages.
#define _GNU_SOURCE
#include "support/calls.h"

#include <stdlib.h>
#include <sys/resource.h>
#include <unistd.h>

enum { MEGABYTE = 1 << 20, PAGE_BUDGET = 256 * MEGABYTE };

static schedm_registry_t *registry;
static schedm_resource_t types[1024];

static int sized(int full) {
    return scale(full / 10, full);
}

static void set_up(uint32_t flags, size_t type_count) {
    // The default for series shrinks with the cap, and would refuse these hosts before their pages are tried.
    registry = new_registry(OPTIONS(.flags = flags, .max_page_bytes = (uint64_t)scale(PAGE_BUDGET / 10, 0),
                                    .max_series_bytes = UINT64_C(2) << 30));
    for (size_t i = 0; i < type_count; i++) {
        types[i] = new_resource(registry, formatted("type%zu", i));
    }
}

static void live_in_one_gibibyte(void) {
    EQUAL(setrlimit(RLIMIT_AS, &(struct rlimit){1 << 30, RLIM_INFINITY}), 0);
}

static double megabytes(const char *field) {
    return (double)status_field("/proc/self/status", field, 10) / 1024;
}

static double sample(const char *name, const char *label, const char *value) {
    double found;
    OK(schedm_read_sample(registry, schedm_str(name), &(schedm_label_t){schedm_str(label), schedm_str(value)}, 1,
                          &found, NULL));
    return found;
}

static void set_all(const schedm_queue_t *queue, schedm_state_t state, size_t type_count, double amount) {
    static schedm_amount_t amounts[COUNT(types)];
    for (size_t i = 0; i < type_count; i++) {
        amounts[i] = (schedm_amount_t){types[i], amount};
    }
    OK(schedm_set_resources(queue, state, amounts, type_count, NULL));
}

// Each has four types, a guarantee, a max, and a task that waits and one that runs.
static void add_ordinary_queues(int count) {
    for (int i = 0; i < count; i++) {
        schedm_queue_t *queue = new_queue(registry, formatted("root.tenant%d.queue%d", i / 200, i));
        set_all(queue, SCHEDM_GUARANTEED, 4, 8);
        set_all(queue, SCHEDM_MAX, 4, 64);
        const schedm_amount_t ask[] = {{types[0], 1}, {types[1], 2}, {types[2], 3}, {types[3], 4}};
        const schedm_state_t states[] = {SCHEDM_TASK_PENDING, SCHEDM_TASK_RUNNING};
        for (size_t j = 0; j < COUNT(states); j++) {
            schedm_str_t id = schedm_str(formatted("task-%d-%zu", i, j));
            OK(schedm_report_task(
                queue,
                &(schedm_task_t){
                    .size = sizeof(schedm_task_t), .id = id, .state = states[j], .resources = ask, .resource_count = 4},
                NULL));
        }
        schedm_queue_free(queue);
    }
}

// A reply, which is far too large to keep.
typedef struct {
    int client, status;
    char start[1024];
    // Its last chunk came, or all that its length promised.
    bool is_whole;
    size_t bytes;
} reply_t;

static void *read_to_the_end(void *context) {
    reply_t *reply = context;
    static const char last_chunk[] = "\r\n0\r\n\r\n";
    char piece[65536], end[sizeof last_chunk - 1] = {0};
    for (ssize_t got; (got = read(reply->client, piece, sizeof piece)) > 0; reply->bytes += (size_t)got) {
        size_t length = (size_t)got, kept = length < sizeof end ? length : sizeof end;
        for (size_t i = 0; i < length && reply->bytes + i < sizeof reply->start - 1; i++) {
            reply->start[reply->bytes + i] = piece[i];
        }
        memmove(end, end + kept, sizeof end - kept);
        memcpy(end + sizeof end - kept, piece + length - kept, kept);
    }
    close(reply->client);
    const char *length = strstr(reply->start, "Content-Length: "), *body = strstr(reply->start, "\r\n\r\n");
    CHECK(body);
    reply->status = (int)strtol(reply->start + strlen("HTTP/1.1 "), NULL, 10);
    reply->is_whole = length
                          ? reply->bytes == (size_t)(body + 4 - reply->start) + strtoul(strchr(length, ' '), NULL, 10)
                          : memcmp(end, last_chunk, sizeof end) == 0;
    return NULL;
}

// Asks for /status, and for /metrics twice at once. Gives how many of those two were served, and not refused.
static int scrape_and_survive(size_t least_bytes) {
    schedm_exporter_t *exporter;
    schedm_exporter_options_t patient = {.size = sizeof patient, .timeout_ns = 600 * SECOND};
    OK(schedm_start_exporter(registry, schedm_str("127.0.0.1:0"), &patient, &exporter, NULL));
    uint16_t port = schedm_exporter_port(exporter);
    double before = megabytes("VmRSS:");
    EQUAL(http_get(port, "/status", NULL), 200);
    reply_t replies[2] = {{.client = new_socket()}, {.client = new_socket()}};
    CHECK(send_request(replies[0].client, port, "/metrics") && send_request(replies[1].client, port, "/metrics"));
    pthread_t reader = start_thread(read_to_the_end, &replies[0]);
    read_to_the_end(&replies[1]);
    join_thread(reader);
    int served = 0;
    for (size_t i = 0; i < COUNT(replies); i++) {
        CHECK(replies[i].is_whole);
        if (replies[i].status == 200) {
            CHECK(replies[i].bytes > least_bytes);
            served++;
        } else {
            CHECK(replies[i].status == 503 && strstr(replies[i].start, "max_page_bytes"));
        }
    }
    EQUAL(http_get(port, "/status", NULL), 200);
    // What one thread's heap has freed is not reused by another's.
    double added = megabytes("VmHWM:") - before, allowed = 2.0 * sized(PAGE_BUDGET) / MEGABYTE;
    if (added > allowed) {
        FAIL("pages added %.0f MB to the process, which is over %.0f", added, allowed);
    }
    schedm_exporter_free(exporter);
    return served;
}

TEST(the_most_ordinary_queues_are_served_whole_to_two_scrapers) {
    live_in_one_gibibyte();
    set_up(0, 4);
    add_ordinary_queues(sized(99000));
    EQUAL(scrape_and_survive((size_t)sized(99000) * 4000), 2);
}

TEST(many_queues_with_many_states_do_no_harm) {
    live_in_one_gibibyte();
    set_up(0, 4);
    for (int i = 0; i < 249; i++) {
        schedm_str_t name = schedm_str(formatted("state%d", i));
        OK(schedm_declare_state(registry, SCHEDM_STATE_OF_TASK, name, SCHEDM_PHASE_PAUSED, &(schedm_state_t){0}, NULL));
    }
    add_ordinary_queues(sized(30000));
    scrape_and_survive((size_t)sized(30000) * 4000);
}

TEST(summed_timers_deep_in_the_tree_do_no_harm) {
    live_in_one_gibibyte();
    set_up(0, 0);
    const schedm_family_t *family = new_family(registry, SCHEDM_TIMER, SCHEDM_FAMILY_SUMMED, "delay");
    const schedm_queue_t *queue = new_queue(registry, "a.b.c.d.e");
    for (int i = 0; i < sized(30000); i++) {
        schedm_histogram_t *timer = new_histogram(family, queue, formatted("user%d", i));
        for (uint64_t nanos = 10000; nanos < SECOND; nanos += nanos / 30) {
            schedm_histogram_record(timer, nanos);
        }
        schedm_histogram_free(timer);
    }
    EQUAL(scrape_and_survive((size_t)sized(30000) * 6000), 2);
}

TEST(deep_chains_with_every_type_do_no_harm) {
    live_in_one_gibibyte();
    set_up(0, COUNT(types));
    for (int i = 0; i < sized(1000); i++) {
        schedm_queue_t *leaf =
            new_queue(registry, formatted("%d%s", i, ".a.b.c.d.e.f.g.h.i.j.k.l.m.n.o.p.q.r.s.t.u.v.w.x.y.z.A.B.C.D.E"));
        set_all(leaf, SCHEDM_ALLOCATED, COUNT(types), 1);
        schedm_queue_free(leaf);
    }
    scrape_and_survive((size_t)sized(1000) * 32 * COUNT(types) * 50);
}

static int32_t discard(void *context, const char *data, size_t len) {
    (void)context, (void)data, (void)len;
    return 0;
}

TEST(timers_with_their_windows_take_no_more_than_they_count) {
    set_up(SCHEDM_MANUAL_CLOCK | SCHEDM_WINDOWS, 0);
    double before = megabytes("VmRSS:");
    const schedm_family_t *family = new_family(registry, SCHEDM_TIMER, 0, "delay");
    int timers = scale(2000, 99000);
    for (int i = 0; i < timers; i++) {
        schedm_histogram_t *timer = new_histogram(family, NULL, formatted("user%d", i));
        // Some 400 slots, on every page of the cells.
        for (uint64_t nanos = 16; nanos < UINT64_C(1) << 62; nanos += nanos / 10) {
            schedm_histogram_record(timer, nanos);
        }
        schedm_histogram_free(timer);
    }
    double cells = sample("sched_library_used", "limit", "series_bytes") / MEGABYTE;
    OK(schedm_set_time(registry, 10 * SECOND, NULL));
    double counted = sample("sched_library_used", "limit", "series_bytes") / MEGABYTE;
    CHECK(counted > cells);
    EQUAL(sample("sched_refused_total", "reason", "max_series_bytes"), 0);
    OK(schedm_render(registry, schedm_str("/metrics"), discard, NULL, NULL));
    // A series' fixed parts are bounded by max_series, and its reading by the budget for pages.
    double taken = megabytes("VmHWM:") - before, allowed = counted + 2048.0 * timers / MEGABYTE + 4;
    if (taken > allowed) {
        FAIL("the timers took %.0f MB, and count as %.0f", taken, counted);
    }
}

// As under a garbage collector that never runs.
TEST(handles_that_are_never_freed_keep_little_and_that_is_counted) {
    set_up(0, 0);
    const schedm_family_t *family = new_family(registry, SCHEDM_TIMER, SCHEDM_FAMILY_PER_QUEUE, "delay");
    double before = megabytes("VmRSS:");
    int turns = scale(20000, 400000);
    for (int i = 0; i < turns; i++) {
        schedm_histogram_t *timer = new_histogram(family, new_queue(registry, "root.job"), "k");
        schedm_histogram_record(timer, MILLISECOND);
        OK(schedm_remove_queue(registry, schedm_str("root.job"), NULL));
        schedm_histogram_record(timer, MILLISECOND);
    }
    double taken = megabytes("VmRSS:") - before,
           counted = sample("sched_library_used", "limit", "series_bytes") / MEGABYTE;
    if (taken > 640.0 * turns / MEGABYTE + 4 || taken > 1.25 * counted + 4) {
        FAIL("%d dead handles keep %.0f MB, and count as %.0f", turns, taken, counted);
    }
}

// Random requests to a registry in each view, all of whose names are hostile.
#include "support/replies.h"

#include <ctype.h>
#include <stdlib.h>

#define PICK(array) ((array)[random_below(COUNT(array))])
#define RESOURCE_MANAGER "Hadoop:service=ResourceManager"

static schedm_registry_t *hostile_registry(schedm_view_t view) {
    schedm_label_t constant = {schedm_str("site"), schedm_str(HOSTILE)};
    schedm_registry_t *registry = new_registry(OPTIONS(.view = view, .flags = SCHEDM_MANUAL_CLOCK | SCHEDM_HISTORY,
                                                       .constant_labels = &constant, .constant_label_count = 1));
    schedm_str_t text = schedm_str(HOSTILE);
    schedm_queue_t *queue = new_queue(registry, "root." HOSTILE);
    // What a pattern with many stars would take for ever to give up on, if it backtracked.
    schedm_queue_free(new_queue(registry, formatted("root.%0200d", 0)));
    schedm_resource_t resource = new_resource(registry, HOSTILE);
    schedm_state_t state;
    OK(schedm_declare_state(registry, SCHEDM_STATE_OF_TASK, text, SCHEDM_PHASE_HOLDING, &state, NULL));
    OK(report(queue, "a", state, resource));
    OK(schedm_set_resource(queue, SCHEDM_MAX, resource, 0, NULL));
    OK(schedm_count_task_status(registry, state, text, text, NULL));
    OK(schedm_count_message(registry, text, NULL));
    OK(schedm_record_latency(registry, text, 1, NULL));
    OK(schedm_set_nodes(registry, text, 1, NULL));
    schedm_family_options_t helped = {.kind = SCHEDM_COUNTER, .name = schedm_str("helped"), .help = text};
    schedm_family_t *family;
    OK(schedm_declare_family(registry, &helped, &family, NULL));
    OK(schedm_counter_open(family, NULL, NULL, 0, &(schedm_counter_t *){0}, NULL));
    new_gauge(new_family(registry, SCHEDM_GAUGE, SCHEDM_FAMILY_PER_QUEUE, "level"), queue, HOSTILE);
    new_pull_gauge(new_family(registry, SCHEDM_GAUGE, 0, "pulled"), NULL, HOSTILE, pull_one, NULL, NULL);
    OK(schedm_set_time(registry, 120 * SECOND, NULL));
    return registry;
}

// clang-format off
static const char *const PARAMETERS[] = {"qry", "qry", "get", "get", "timeout", "timeout", "jsonp", "rows", "find", ""};
static const char *const QUERY_WORDS[] = {
    RESOURCE_MANAGER, (RESOURCE_MANAGER ",name=QueueMetrics,q0=root"), (RESOURCE_MANAGER ",name=ClusterMetrics"),
    "*:*", ",*",
    "*:name=QueueMetrics,q0=root,q1=", "::", "::AppsRunning", "name=", ":", ",", "=", "*", "?", "\"", "\\", "[", "(",
    "*0*0*0*0*0*0*0*0*0*0*0*0*0*0*0*1", "0", "1", "100", ".", "-", "e9", "99999999999999999999999999", "ns", "ms", "secs",
    "weeks", "NaN", "é", " ", "%", "%00", "%ff", "%c3", "+", "#", "&", ";", (HOSTILE)};
static const char *const HEADER_WORDS[] = {
    "application/openmetrics-text", "application/vnd.google.protobuf", "text/plain", "text/html", "application/json",
    "application/vnd.google.protobuf;proto=io.prometheus.client.MetricFamily;encoding=delimited", "*/*", "*", "gzip",
    ";version=1.0.0", ";version=", ";q=0", ";q=0.5", ";q=NaN", ";q=1e99", ";q=", ",", ", ", ";", "=", "\"", "é", (HOSTILE)};
static const char *const METHODS[] = {"", "GET", "GET", "GET", "GET", "GET", "HEAD", "POST", "get", (HOSTILE)};
// clang-format on

static void add(text_t *text, const char *word) {
    append_text(text, word, strlen(word));
}

static void add_encoded(text_t *text, const char *word) {
    for (; *word; word++) {
        add(text, formatted(isalnum((unsigned char)*word) ? "%c" : "%%%02X", (unsigned char)*word));
    }
}

// Now and then with a byte changed or the end cut off, which can leave it invalid UTF-8.
static schedm_str_t damaged(text_t *text) {
    if (text->len > 0 && random_below(20) == 0) {
        text->data[random_below(text->len)] = (char)random_below(256);
    }
    return (schedm_str_t){text->data, random_below(20) ? text->len : random_below(text->len + 1)};
}

static schedm_str_t random_header(text_t *header) {
    header->len = 0;
    for (size_t words = random_below(6); words > 0; words--) {
        add(header, PICK(HEADER_WORDS));
    }
    return damaged(header);
}

static schedm_str_t random_target(text_t *target, const char *path) {
    target->len = 0;
    add(target, random_below(20) ? path : PICK(QUERY_WORDS));
    for (size_t parameter = 0, parameters = random_below(3); parameter < parameters; parameter++) {
        add(target, formatted("%c%s=", parameter ? '&' : '?', PICK(PARAMETERS)));
        for (size_t words = random_below(random_below(30) ? 4 : 200); words > 0; words--) {
            (random_below(2) ? add : add_encoded)(target, PICK(QUERY_WORDS));
        }
    }
    return damaged(target);
}

static void fuzz(schedm_view_t view) {
    schedm_registry_t *registry = hostile_registry(view);
    const char *const *paths = paths_of(registry);
    static reply_t reply;
    size_t path_count = 0;
    for (; paths[path_count]; path_count++) {
        OK(respond(registry, REQUEST(.target = schedm_str(paths[path_count])), &reply));
        EQUAL(reply.status, 200);
        // A view may respell a name as its system does. The library's own pages may not.
        bool is_own = strcmp(paths[path_count], "/metrics") == 0 || strcmp(paths[path_count], "/status") == 0;
        CHECK(!is_own || reply.whole_texts > 0);
    }
    CHECK(path_count > 1);
    static text_t target, accept, encoding;
    int rounds = scale(3000, 100000), pages = 0, refusals = 0;
    for (int round = 0; round < rounds; round++) {
        // The view's own paths come last, and have the parsers.
        const char *path = paths[random_below(2) ? random_below(path_count) : path_count - 1];
        schedm_request_t request = {.size = sizeof request, .method = schedm_str(PICK(METHODS))};
        request.target = random_target(&target, path);
        request.accept = random_header(&accept);
        request.accept_encoding = random_header(&encoding);
        schedm_status_t status = respond(registry, &request, &reply);
        bool is_refused = reply.status == 400 || reply.status == 404 || reply.status == 405;
        if (status != SCHEDM_INVALID_ARGUMENT && reply.status != 200 && !is_refused) {
            FAIL("status %d and reply %u for %s", status, reply.status, target.data);
        }
        pages += reply.status == 200;
        refusals += is_refused;
    }
    CHECK(pages > rounds / 4 && refusals > rounds / 10);
}

TEST(random_requests_in_the_native_view) {
    fuzz(SCHEDM_VIEW_NATIVE);
}

TEST(random_requests_in_the_yunikorn_view) {
    fuzz(SCHEDM_VIEW_YUNIKORN);
}

TEST(random_requests_in_the_mesos_view) {
    fuzz(SCHEDM_VIEW_MESOS);
}

TEST(random_requests_in_the_yarn_view) {
    fuzz(SCHEDM_VIEW_YARN);
}

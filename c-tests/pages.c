// Pages and samples, taken by a call.

#include "harness.h"

#include <locale.h>

#define AWKWARD "q\"\\\n\t\xF0\x9F\x99\x82"

static int32_t find_awkward(void *found, const schedm_sample_t *sample) {
    if (is_text(sample->name, "sched_messages_total")) {
        CHECK(sample->size >= sizeof *sample && sample->kind == SCHEDM_COUNTER && sample->help.len > 0);
        CHECK(sample->label_count == 1 && is_text(sample->labels[0].name, "type"));
        CHECK(is_text(sample->labels[0].value, AWKWARD) && sample->value == 1);
        *(bool *)found = true;
    }
    return *(bool *)found;
}

TEST(awkward_text_is_escaped_on_a_page_and_whole_in_a_sample) {
    OK(schedm_count_message(registry, S(AWKWARD), &error));
    EQUAL(shown("sched_messages_total{type=\"q\\\"\\\\\\n\t\xF0\x9F\x99\x82\"}"), 1);
    bool found = false;
    STATUS(schedm_visit(registry, SCHEDM_VIEW_NATIVE, find_awkward, &found, &error), SCHEDM_STOPPED);
    CHECK(found);
}

// musl has no such locale.
#ifdef __GLIBC__
TEST(the_page_is_the_same_under_a_decimal_comma) {
    OK(schedm_set_resource(queue, SCHEDM_MAX, cpu, 1234.5, &error));
    OK(schedm_record_latency(registry, S("round"), 1500000, &error));
    const char *before = render("/metrics");
    CHECK(setlocale(LC_NUMERIC, "de_DE.UTF-8") && *localeconv()->decimal_point == ',');
    const char *after = render("/metrics");
    setlocale(LC_NUMERIC, "C");
    CHECK(strstr(after, " 1234.5\n") && strcmp(before, after) == 0);
}
#endif

typedef struct {
    uint32_t status;
    bool says_gzip;
    size_t length;
    unsigned char first_byte;
} reply_t;

static int32_t take_head(void *context, uint32_t status, const schedm_label_t *headers, size_t count) {
    reply_t *reply = context;
    reply->status = status;
    for (size_t index = 0; index < count; index++) {
        reply->says_gzip |= is_text(headers[index].name, "Content-Encoding") && is_text(headers[index].value, "gzip");
    }
    return 0;
}

static int32_t take_bytes(void *context, const char *data, size_t length) {
    reply_t *reply = context;
    if (reply->length == 0 && length > 0) {
        reply->first_byte = (unsigned char)data[0];
    }
    reply->length += length;
    return 0;
}

static reply_t respond(schedm_request_t request) {
    reply_t reply = {0};
    request.size = sizeof request;
    OK(schedm_respond(registry, &request, take_head, take_bytes, &reply, &error));
    return reply;
}

TEST(a_host_server_gets_what_the_exporter_would_answer) {
    const reply_t plain = respond((schedm_request_t){0});
    CHECK(plain.status == 200 && !plain.says_gzip && plain.length == strlen(render("/metrics")));
    const reply_t packed = respond((schedm_request_t){.accept_encoding = S("br, gzip")});
    CHECK(packed.says_gzip && packed.first_byte == 0x1f && packed.length < plain.length);
    EQUAL(respond((schedm_request_t){.target = S("/nowhere")}).status, 404);
    EQUAL(respond((schedm_request_t){.method = S("PUT")}).status, 405);
    STATUS(schedm_render(registry, S("/nowhere"), take_bytes, &(reply_t){0}, &error), SCHEDM_NOT_FOUND);
    schedm_registry_close(registry);
    EQUAL(respond((schedm_request_t){0}).status, 503);
}

static int32_t remove_queue_and_stop(void *calls, const char *data, size_t length) {
    CHECK(data && length > 0);
    OK(schedm_remove_queue(registry, S("root"), &error));
    return ++*(int *)calls;
}

TEST(a_writer_may_call_the_library_and_stop_the_page) {
    int calls = 0;
    STATUS(schedm_render(registry, S("/metrics"), remove_queue_and_stop, &calls, &error), SCHEDM_STOPPED);
    EQUAL(calls, 1);
    CHECK(!page_has("root"));
}

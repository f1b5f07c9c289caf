#define _GNU_SOURCE
#include "replies.h"

#include <ctype.h>
#include <jansson.h>
#include <stdlib.h>
#include <zlib.h>

static bool is_packed, is_unsniffed;

static bool equals(schedm_str_t text, const char *wanted) {
    return text.len == strlen(wanted) && memcmp(text.data, wanted, text.len) == 0;
}

static int32_t take_head(void *context, uint32_t status, const schedm_label_t *headers, size_t count) {
    reply_t *reply = context;
    EQUAL(reply->status, 0);
    reply->status = status;
    for (size_t i = 0; i < count; i++) {
        schedm_str_t name = headers[i].name, value = headers[i].value;
        for (size_t at = 0; at < value.len; at++) {
            CHECK(isprint((unsigned char)value.data[at]));
        }
        if (equals(name, "Content-Type")) {
            CHECK(value.len < sizeof reply->type);
            *(char *)mempcpy(reply->type, value.data, value.len) = 0;
        }
        is_packed |= equals(name, "Content-Encoding");
        is_unsniffed |= equals(name, "X-Content-Type-Options");
    }
    return 0;
}

static int32_t take_body(void *context, const char *data, size_t len) {
    reply_t *reply = context;
    CHECK(reply->status != 0);
    return append_text(&reply->body, data, len);
}

static void unpack(text_t *body) {
    text_t packed = *body;
    *body = (text_t){0};
    z_stream stream = {.next_in = (Bytef *)packed.data, .avail_in = (uInt)packed.len};
    EQUAL(inflateInit2(&stream, 16 + MAX_WBITS), Z_OK);
    for (int result = Z_OK; result != Z_STREAM_END;) {
        char piece[16384];
        stream.next_out = (Bytef *)piece;
        stream.avail_out = sizeof piece;
        result = inflate(&stream, Z_NO_FLUSH);
        CHECK(result == Z_OK || result == Z_STREAM_END);
        append_text(body, piece, sizeof piece - stream.avail_out);
    }
    inflateEnd(&stream);
    free(packed.data);
}

static int whole_texts_in_json(json_t *json) {
    int found = json_is_string(json) && strstr(json_string_value(json), HOSTILE);
    for (size_t i = 0; i < json_array_size(json); i++) {
        found += whole_texts_in_json(json_array_get(json, i));
    }
    for (void *member = json_object_iter(json); member; member = json_object_iter_next(json, member)) {
        const char *key = json_object_iter_key(member);
        CHECK(strcmp(key, "injected") != 0);
        found += (strstr(key, HOSTILE) != NULL) + whole_texts_in_json(json_object_iter_value(member));
    }
    return found;
}

static int check_json(const text_t *body) {
    json_error_t error;
    size_t flags = JSON_REJECT_DUPLICATES | JSON_DECODE_INT_AS_REAL | JSON_ALLOW_NUL;
    json_t *json = json_loadb(body->data, body->len, flags, &error);
    if (!json) {
        FAIL("invalid JSON: %s, at %.80s", error.text, body->data + (error.position > 40 ? error.position - 40 : 0));
    }
    int found = whole_texts_in_json(json);
    json_decref(json);
    return found;
}

static const char *after_name(const char *at) {
    size_t length = strspn(at, "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ_:0123456789");
    if (length == 0 || isdigit((unsigned char)*at) || strncmp(at, "injected", length + 1) == 0) {
        FAIL("no name at %.80s", at);
    }
    return at + length;
}

// From the opening quote to just after the closing one.
static const char *after_value(const char *at, int *whole_texts) {
    static text_t value;
    value.len = 0;
    append_text(&value, "", 0);
    CHECK(*at++ == '"');
    for (; *at != '"'; at++) {
        bool escaped = *at == '\\';
        at += escaped;
        CHECK(*at && *at != '\n' && (!escaped || strchr("\\\"n", *at)));
        append_text(&value, escaped && *at == 'n' ? "\n" : at, 1);
    }
    *whole_texts += strstr(value.data, HOSTILE) != NULL;
    return at + 1;
}

static void check_unseen(json_t *seen, const char *text, const char *end) {
    if (json_object_getn(seen, text, (size_t)(end - text))) {
        FAIL("%.*s comes twice", (int)(end - text), text);
    }
    // It also refuses what is not UTF-8.
    EQUAL(json_object_setn_new(seen, text, (size_t)(end - text), json_true()), 0);
}

static int check_exposition(const text_t *body) {
    int whole_texts = 0;
    json_t *series = json_object(), *labels = json_object();
    for (const char *line = body->data, *end; *line; line = end + 1) {
        CHECK(end = strchr(line, '\n'));
        CHECK(strncmp(line, "injected ", strlen("injected ")) != 0);
        if (strncmp(line, "# TYPE ", strlen("# TYPE ")) == 0) {
            check_unseen(series, line, after_name(line + strlen("# TYPE ")));
        }
        if (*line == '#') {
            continue;
        }
        const char *at = after_name(line);
        for (json_object_clear(labels); *at == '{' || *at == ','; at += *at == '}') {
            const char *sign = after_name(++at);
            check_unseen(labels, at, sign);
            CHECK(*sign == '=');
            at = after_value(sign + 1, &whole_texts);
        }
        check_unseen(series, line, at);
        char *after_number;
        CHECK(*at == ' ');
        strtod(at, &after_number);
        CHECK(after_number == end && end > at + 1);
    }
    json_decref(series);
    json_decref(labels);
    return whole_texts;
}

// Each message comes after its length.
static void check_delimited(const text_t *body) {
    size_t at = 0;
    while (at < body->len) {
        size_t length = 0;
        for (unsigned shift = 0, byte = 0x80; byte & 0x80; shift += 7) {
            CHECK(at < body->len && shift < 32);
            byte = (unsigned char)body->data[at++];
            length |= (size_t)(byte & 0x7F) << shift;
        }
        at += length;
    }
    EQUAL(at, body->len);
}

schedm_status_t respond(const schedm_registry_t *registry, const schedm_request_t *request, reply_t *reply) {
    *reply = (reply_t){.body = {reply->body.data, 0, reply->body.room}};
    text_t *body = &reply->body;
    append_text(body, "", 0);
    is_packed = is_unsniffed = false;
    schedm_status_t status = schedm_respond(registry, request, take_head, take_body, reply, NULL);
    if (status != SCHEDM_OK) {
        EQUAL(reply->status, 0);
        return status;
    }
    CHECK(is_unsniffed);
    if (is_packed) {
        unpack(body);
    }
    if (strstr(reply->type, "json")) {
        reply->whole_texts = check_json(body);
    } else if (strstr(reply->type, "protobuf")) {
        check_delimited(body);
    } else if (strstr(reply->type, "version=")) {
        reply->whole_texts = check_exposition(body);
    } else if (strstr(reply->type, "text/html")) {
        CHECK(!strstr(body->data, "injected"));
    } else {
        CHECK(strstr(reply->type, "text/plain") && (reply->status != 200 || strcmp(body->data, "ok\n") == 0));
    }
    return status;
}

const char *const *paths_of(const schedm_registry_t *registry) {
    static reply_t reply;
    static const char *paths[32];
    OK(respond(registry, REQUEST(.target = schedm_str("/absent")), &reply));
    char *list = strstr(reply.body.data, " /");
    CHECK(reply.status == 404 && list);
    for (size_t i = 0; (paths[i] = strtok(i ? NULL : list, " \n")); i++) {
        CHECK(i + 1 < COUNT(paths));
    }
    return paths;
}

#include "harness.h"

#include <arpa/inet.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/socket.h>
#include <unistd.h>

#define GET "GET /metrics HTTP/1.0\r\n"

static int connect_to(const schedm_exporter_t *exporter) {
    const struct sockaddr_in address = {
        .sin_family = AF_INET,
        .sin_port = htons(schedm_exporter_port(exporter)),
        .sin_addr = {htonl(INADDR_LOOPBACK)},
    };
    const int client = socket(AF_INET, SOCK_STREAM, 0);
    CHECK(client >= 0 && connect(client, (const struct sockaddr *)&address, sizeof address) == 0);
    return client;
}

// Sends the request and reads until the exporter closes. The text is valid until the next call.
static const char *finish(int client, const char *request) {
    static char reply[1 << 16];
    CHECK(write(client, request, strlen(request)) == (ssize_t)strlen(request));
    const ssize_t length = recv(client, reply, sizeof reply - 1, MSG_WAITALL);
    CHECK(length >= 0);
    reply[length] = '\0';
    close(client);
    return reply;
}

static schedm_exporter_t *start(schedm_exporter_options_t options) {
    schedm_exporter_t *exporter = NULL;
    options.size = sizeof options;
    OK(schedm_start_exporter(registry, S("127.0.0.1:0"), &options, &exporter, &error));
    return exporter;
}

TEST(the_exporter_serves_until_it_is_stopped_and_then_frees_its_port) {
    schedm_exporter_t *exporter = start((schedm_exporter_options_t){0});
    char address[32];
    snprintf(address, sizeof address, "127.0.0.1:%d", schedm_exporter_port(exporter));
    CHECK(is_text(schedm_exporter_address(exporter), address));
    CHECK(strstr(finish(connect_to(exporter), GET "\r\n"), render("/metrics")));

    schedm_exporter_t *second = NULL;
    STATUS(schedm_start_exporter(registry, S(address), NULL, &second, &error), SCHEDM_SYSTEM);
    CHECK(strstr(error.message, address));
    schedm_exporter_stop(exporter);
    schedm_exporter_stop(exporter);
    OK(schedm_start_exporter(registry, schedm_exporter_address(exporter), NULL, &second, &error));
    schedm_exporter_free(exporter);

    schedm_registry_free(registry);
    registry = NULL;
    CHECK(strstr(finish(connect_to(second), GET "\r\n"), "HTTP/1.0 503"));
    schedm_exporter_free(second);
}

TEST(a_token_guards_every_route) {
    schedm_exporter_t *exporter = start((schedm_exporter_options_t){.token = S("sesame")});
    CHECK(strstr(finish(connect_to(exporter), GET "\r\n"), "HTTP/1.0 401"));
    CHECK(strstr(finish(connect_to(exporter), "GET /nowhere HTTP/1.0\r\n\r\n"), "HTTP/1.0 401"));
    CHECK(strstr(finish(connect_to(exporter), GET "Authorization: Bearer sesame\r\n\r\n"), "HTTP/1.0 200"));
    schedm_exporter_free(exporter);
}

TEST(the_exporters_flags_are_checked) {
    schedm_exporter_options_t options = {.size = sizeof options, .flags = 1U << 30};
    MALFORMED(schedm_start_exporter(registry, S("127.0.0.1:0"), &options, &(schedm_exporter_t *){NULL}, &error),
              "flags");
    options.flags = SCHEDM_EXPORTER_PUBLIC_IDS;
    schedm_exporter_free(start(options));
}

TEST(on_loopback_only_loopback_names_are_served) {
    schedm_exporter_t *exporter = start((schedm_exporter_options_t){0});
    CHECK(strstr(finish(connect_to(exporter), GET "Host: localhost\r\n\r\n"), "HTTP/1.0 200"));
    CHECK(!strstr(finish(connect_to(exporter), GET "Host: other.example\r\n\r\n"), "sched_"));
    schedm_exporter_free(exporter);
}

TEST(timeouts_and_evictions_are_counted) {
    schedm_exporter_t *impatient = start((schedm_exporter_options_t){.timeout_ns = SECOND / 50});
    EQUAL(strlen(finish(connect_to(impatient), "")), 0);
    EQUAL(shown("sched_exporter_failures_total{cause=\"timeout\"}"), 1);
    schedm_exporter_free(impatient);

    schedm_exporter_t *cramped = start((schedm_exporter_options_t){.max_connections = 1});
    const int idle = connect_to(cramped);
    CHECK(strstr(finish(connect_to(cramped), GET "\r\n"), "{cause=\"evicted\"} 1\n"));
    EQUAL(strlen(finish(idle, "")), 0);
    schedm_exporter_free(cramped);
}

#define _GNU_SOURCE
#include "host.h"

#include <arpa/inet.h>
#include <dirent.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>
#include <unistd.h>

int32_t append_text(void *context, const char *data, size_t len) {
    text_t *text = context;
    if (!text->data || text->len + len >= text->room) {
        text->room = 2 * (text->len + len) + 1;
        char *grown = realloc(text->data, text->room);
        CHECK(grown);
        text->data = grown;
    }
    memcpy(text->data + text->len, data, len);
    text->len += len;
    text->data[text->len] = 0;
    return 0;
}

const char *formatted(const char *format, ...) {
    static _Thread_local char buffers[8][512];
    static _Thread_local size_t next;
    char *buffer = buffers[next++ % COUNT(buffers)];
    va_list arguments;
    va_start(arguments, format);
    // NOLINTNEXTLINE(clang-analyzer-valist.Uninitialized): it misses the va_start
    int length = vsnprintf(buffer, sizeof *buffers, format, arguments);
    va_end(arguments);
    CHECK(length < (int)sizeof *buffers);
    return buffer;
}

unsigned long long status_field(const char *path, const char *name, int base) {
    FILE *file = fopen(path, "re");
    CHECK(file);
    char line[512];
    do {
        CHECK(fgets(line, sizeof line, file));
    } while (strncmp(line, name, strlen(name)) != 0);
    fclose(file);
    return strtoull(line + strlen(name), NULL, base);
}

int thread_count(void) {
    return (int)status_field("/proc/self/status", "Threads:", 10);
}

int descriptor_count(void) {
    DIR *folder = opendir("/proc/self/fd");
    CHECK(folder);
    int count = 0;
    while (readdir(folder)) {
        count++;
    }
    closedir(folder);
    return count;
}

void cap_memory(size_t megabytes) {
    rlim_t most = status_field("/proc/self/status", "VmSize:", 10) * 1024 + (megabytes << 20);
    EQUAL(setrlimit(RLIMIT_AS, &(struct rlimit){most, RLIM_INFINITY}), 0);
}

int new_socket(void) {
    int client = socket(AF_INET, SOCK_STREAM | SOCK_CLOEXEC, 0);
    CHECK(client >= 0);
    return client;
}

bool send_request(int client, uint16_t port, const char *target) {
    struct sockaddr_in address = {.sin_family = AF_INET, .sin_port = htons(port), .sin_addr = {htonl(INADDR_LOOPBACK)}};
    const char *request =
        target ? formatted("GET %s HTTP/1.1\r\nHost: localhost\r\nConnection: close\r\n\r\n", target) : "GET";
    return connect(client, (struct sockaddr *)&address, sizeof address) == 0 &&
           send(client, request, strlen(request), MSG_NOSIGNAL) > 0;
}

int read_reply(int client, text_t *reply) {
    text_t own = {0};
    reply = reply ? reply : &own;
    reply->len = 0;
    char piece[16384];
    for (ssize_t length; (length = read(client, piece, sizeof piece)) > 0;) {
        append_text(reply, piece, (size_t)length);
    }
    close(client);
    size_t version = strlen("HTTP/1.1 ");
    int status = reply->len > version ? (int)strtol(reply->data + version, NULL, 10) : 0;
    free(own.data);
    return status;
}

int http_get(uint16_t port, const char *target, text_t *reply) {
    int client = new_socket();
    CHECK(send_request(client, port, target));
    return read_reply(client, reply);
}

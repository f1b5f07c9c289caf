// What this process has, and a client for a port on loopback. Nothing here needs the library.
#ifndef RELIABILITY_HOST_H
#define RELIABILITY_HOST_H

#include "harness.h"

// Bytes that grow, with a NUL after them. All zeros is empty.
typedef struct {
    char *data;
    size_t len, room;
} text_t;

// A write callback, whose context is a `text_t`.
int32_t append_text(void *text, const char *data, size_t len);
// Lasts until this thread has formatted seven more.
__attribute__((format(printf, 1, 2))) const char *formatted(const char *format, ...);

// A number from a /proc status file.
unsigned long long status_field(const char *path, const char *name, int base);
int thread_count(void);
int descriptor_count(void);
// From now on the address space can grow by this much.
void cap_memory(size_t megabytes);

// Connects an open socket and asks for a page, or only begins to if `target` is NULL. False if nothing listens.
bool send_request(int client, uint16_t port, const char *target);
// Reads to the end and closes the socket. Gives the HTTP status, or 0 if no reply came. `reply` may be NULL.
int read_reply(int client, text_t *reply);
int new_socket(void);
// All three of the above.
int http_get(uint16_t port, const char *target, text_t *reply);

#endif

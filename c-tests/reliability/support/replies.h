// Replies from `schedm_respond`, judged by parsers that share no code with the library.
#ifndef RELIABILITY_REPLIES_H
#define RELIABILITY_REPLIES_H

#include "calls.h"

// Text that tries to break out of a label, a comment, a JSON string and a script, each time with the word `injected`.
#define HOSTILE "NASTY\"} 1\ninjected 1\n\\\",\"injected\":\"</script><injected>\t\r\x01😀\\"

typedef struct {
    uint32_t status;
    char type[256];
    // Unpacked, if it came in gzip.
    text_t body;
    // How many label values, JSON keys and JSON strings held all of `HOSTILE`.
    int whole_texts;
} reply_t;

// Fails the case unless the reply is well formed for its type and has nothing that was injected.
schedm_status_t respond(const schedm_registry_t *registry, const schedm_request_t *request, reply_t *reply);

// The registry's paths, as its 404 lists them, and then NULL. They last until the next call.
const char *const *paths_of(const schedm_registry_t *registry);

#endif

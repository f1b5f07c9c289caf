// A host that is not linked with the library, but loads it and unloads it.
#include "support/host.h"

#include <dlfcn.h>
#include <schedmetrics.h>
#include <unistd.h>

#define FIND(library, name)                                                                                            \
    __typeof__(schedm_##name) *name; /* NOLINT(bugprone-macro-parentheses): a declaration */                           \
    CHECK(*(void **)&(name) = dlsym(library, "schedm_" #name))

static void *load(void) {
    void *library = dlopen("libschedmetrics.so.1", RTLD_NOW);
    CHECK(library);
    return library;
}

TEST(the_exporter_runs_on_after_dlclose_and_can_be_stopped_after_dlopen) {
    CHECK(!dlopen("libschedmetrics.so.1", RTLD_NOW | RTLD_NOLOAD));
    for (int round = 0; round < scale(10, 500); round++) {
        void *library = load();
        FIND(library, registry_new);
        FIND(library, start_exporter);
        FIND(library, exporter_port);
        schedm_options_t options = {.size = sizeof options, .flags = SCHEDM_HISTORY, .history_period_ns = 1000000};
        schedm_registry_t *registry;
        schedm_exporter_t *exporter;
        EQUAL(registry_new(&options, &registry, NULL), SCHEDM_OK);
        EQUAL(start_exporter(registry, schedm_str("127.0.0.1:0"), NULL, &exporter, NULL), SCHEDM_OK);
        uint16_t port = exporter_port(exporter);
        EQUAL(dlclose(library), 0);

        EQUAL(http_get(port, "/metrics", NULL), 200);
        // The fork handler must still be there, or be gone for good.
        pid_t child = fork();
        if (child == 0) {
            _exit(0);
        }
        EQUAL(wait_for(child), 0);

        library = load();
        FIND(library, exporter_free);
        FIND(library, registry_free);
        exporter_free(exporter);
        registry_free(registry);
        EQUAL(dlclose(library), 0);
    }
    EVENTUALLY(thread_count() == 1)
}

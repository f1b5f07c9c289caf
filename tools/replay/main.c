// Feeds an event log through the C ABI, then prints or serves the metrics. See docs/replay.md.

#include "events.h"
#include "fields.h"
#include "timeline.h"

#include <errno.h>
#include <getopt.h>
#include <schedmetrics.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>

enum { EXIT_USAGE = 2 };

static int usage(FILE *stream, int status) {
    fputs("usage: replay [--view NAME] [--listen ADDRESS | --every SECONDS] [--until TIME] FILE\n", stream);
    return status;
}

static schedm_view_t find_view(const char *name) {
    static const char *const NAMES[] = {
        [SCHEDM_VIEW_NATIVE] = "native",
        [SCHEDM_VIEW_YUNIKORN] = "yunikorn",
        [SCHEDM_VIEW_MESOS] = "mesos",
        [SCHEDM_VIEW_YARN] = "yarn",
    };
    for (schedm_view_t view = 0; view < sizeof NAMES / sizeof *NAMES; view++) {
        if (strcmp(name, NAMES[view]) == 0) {
            return view;
        }
    }
    fail(NULL, "unknown view \"%s\"; there are native, yunikorn, mesos and yarn", name);
}

static int64_t parse_period(const char *text) {
    const int64_t period = parse_seconds(NULL, "--every", text);
    if (period < SHORTEST_PERIOD) {
        fail(NULL, "--every %s is less than 0.01 seconds", text);
    }
    return period;
}

static void print_page(const schedm_registry_t *registry) {
    schedm_error_t error;
    const schedm_status_t status = schedm_render(registry, schedm_str("/metrics"), write_to_file, stdout, &error);
    if (status == SCHEDM_STOPPED || fflush(stdout) != 0) {
        fail(NULL, "cannot write the page: %s", strerror(errno));
    }
    if (status != SCHEDM_OK) {
        fail(NULL, "%s", error.message);
    }
}

static void serve(const schedm_registry_t *registry, const char *address) {
    // Blocked before the address is announced, so that an early signal waits for sigwait.
    sigset_t endings;
    sigemptyset(&endings);
    sigaddset(&endings, SIGINT);
    sigaddset(&endings, SIGTERM);
    sigprocmask(SIG_BLOCK, &endings, NULL);

    schedm_exporter_t *exporter = NULL;
    schedm_error_t error;
    if (schedm_start_exporter(registry, schedm_str(address), NULL, &exporter, &error) != SCHEDM_OK) {
        fail(NULL, "%s", error.message);
    }
    const schedm_str_t bound = schedm_exporter_address(exporter);
    printf("listening on http://%.*s\n", (int)bound.len, bound.data);
    fflush(stdout);
    int received = 0;
    sigwait(&endings, &received);
    schedm_exporter_free(exporter);
}

int main(int argc, char **argv) {
    static const struct option OPTIONS[] = {
        {"view", required_argument, NULL, 'v'},  {"listen", required_argument, NULL, 'l'},
        {"until", required_argument, NULL, 'u'}, {"every", required_argument, NULL, 'e'},
        {"help", no_argument, NULL, 'h'},        {0},
    };
    schedm_view_t view = SCHEDM_VIEW_NATIVE;
    const char *address = NULL;
    int64_t until = WHOLE_LOG;
    int64_t period = 0;
    int option = 0;
    while ((option = getopt_long(argc, argv, "h", OPTIONS, NULL)) != -1) {
        if (option == 'v') {
            view = find_view(optarg);
        } else if (option == 'l') {
            address = optarg;
        } else if (option == 'u') {
            until = parse_time(NULL, optarg);
        } else if (option == 'e') {
            period = parse_period(optarg);
        } else {
            return option == 'h' ? usage(stdout, EXIT_SUCCESS) : usage(stderr, EXIT_USAGE);
        }
    }
    if (optind != argc - 1 || (address && period)) {
        return usage(stderr, EXIT_USAGE);
    }

    event_log log = log_open(argv[optind]);
    schedm_registry_t *registry = replay_log(&log, view, until, period);
    log_close(&log);
    if (address) {
        serve(registry, address);
    } else if (!period) {
        print_page(registry);
    }
    schedm_registry_free(registry);
    return EXIT_SUCCESS;
}

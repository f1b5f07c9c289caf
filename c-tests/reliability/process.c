// The host's signals, descriptors, children and exit.
#define _GNU_SOURCE
#include "support/calls.h"

#include <fcntl.h>
#include <signal.h>
#include <spawn.h>
#include <stdlib.h>
#include <sys/resource.h>
#include <sys/socket.h>
#include <unistd.h>

static schedm_registry_t *registry;
static schedm_queue_t *queue;
static schedm_counter_t *counter;
static schedm_pull_gauge_t *gauge;
static schedm_exporter_t *exporter;
static uint16_t port;
static atomic_int releases, scrapes;
static atomic_bool done;

// Every feature that has a thread.
static void start_everything(void) {
    registry = new_registry(
        OPTIONS(.flags = SCHEDM_HISTORY | SCHEDM_WINDOWS, .history_period_ns = MILLISECOND, .window_ns = MILLISECOND));
    queue = new_queue(registry, "root.a");
    counter = new_counter(new_family(registry, SCHEDM_COUNTER, SCHEDM_FAMILY_STRIPED, "events"), NULL, "k");
    gauge = new_pull_gauge(new_family(registry, SCHEDM_GAUGE, 0, "up"), NULL, "k", pull_one, &releases, count_release);
    exporter = new_exporter(registry);
    port = schedm_exporter_port(exporter);
}

static void free_everything(void) {
    schedm_exporter_free(exporter);
    schedm_pull_gauge_free(gauge);
    schedm_counter_free(counter);
    schedm_queue_free(queue);
    schedm_registry_free(registry);
}

static void *scrape_on(void *unused) {
    for (; !done; scrapes++) {
        OK(report(queue, "a", SCHEDM_TASK_RUNNING, 0));
        EQUAL(http_get(port, "/metrics", NULL), 200);
    }
    return unused;
}

static const char *signal_state(void) {
    const char *path = "/proc/thread-self/status";
    // The C library keeps the two signals after the classic ones for its own threads.
    unsigned long long ours = ~(3ULL << 31);
    return formatted("%llx %llx %llx", status_field(path, "SigBlk:", 16), status_field(path, "SigIgn:", 16) & ours,
                     status_field(path, "SigCgt:", 16) & ours);
}

TEST(signal_dispositions_and_the_callers_mask_are_unchanged) {
    signal(SIGPIPE, SIG_DFL);
    sigset_t mask;
    sigemptyset(&mask);
    sigaddset(&mask, SIGUSR2);
    pthread_sigmask(SIG_SETMASK, &mask, NULL);
    char *before = strdup(signal_state());
    start_everything();
    EQUAL(value_of(registry, "sched_up{key=\"k\"}"), 1);
    EQUAL(http_get(port, "/metrics", NULL), 200);
    CHECK(before && strcmp(signal_state(), before) == 0);
    free_everything();
    CHECK(strcmp(signal_state(), before) == 0);
    free(before);
}

TEST(clients_that_leave_unread_raise_no_sigpipe_and_leave_no_descriptor) {
    signal(SIGPIPE, SIG_DFL);
    start_everything();
    for (int i = 0; i < 300; i++) {
        OK(report(new_queue(registry, formatted("root.%0200d", i)), formatted("%d", i), SCHEDM_TASK_RUNNING, 0));
    }
    int descriptors = descriptor_count();
    for (int i = 0; i < 200; i++) {
        int client = new_socket();
        CHECK(send_request(client, port, "/metrics"));
        if (i % 40 == 0) {
            // Leaves in the middle of the reply.
            CHECK(read(client, &(char){0}, 1) >= 0);
        }
        close(client);
    }
    EQUAL(http_get(port, "/metrics", NULL), 200);
    EVENTUALLY(descriptor_count() == descriptors)
}

TEST(an_execd_child_gets_no_descriptor_and_keeps_no_port) {
    bool was_open[64];
    for (int descriptor = 0; descriptor < (int)COUNT(was_open); descriptor++) {
        was_open[descriptor] = fcntl(descriptor, F_GETFD) >= 0;
    }
    start_everything();
    int descriptors = descriptor_count();
    CHECK(send_request(new_socket(), port, NULL));
    EVENTUALLY(descriptor_count() == descriptors + 2)
    pid_t child;
    EQUAL(posix_spawnp(&child, "sleep", NULL, NULL, (char *[]){"sleep", "60", NULL}, environ), 0);
    for (int descriptor = 0; descriptor < (int)COUNT(was_open); descriptor++) {
        // The child's loader has files of its own open for a moment.
        EVENTUALLY(was_open[descriptor] || access(formatted("/proc/%d/fd/%d", child, descriptor), F_OK) != 0)
    }
    schedm_exporter_free(exporter);
    OK(schedm_start_exporter(registry, schedm_str(formatted("127.0.0.1:%d", port)), NULL, &exporter, NULL));
    kill(child, SIGKILL);
    EQUAL(wait_for(child), 128 + SIGKILL);
}

static void use_in_forked_child(void) {
    alarm(60);
    schedm_error_t error;
    EQUAL(schedm_count_allocations(queue, 1, &error), SCHEDM_FORKED);
    CHECK(strstr(error.message, "forked"));
    EQUAL(render(registry, "/metrics", &(text_t){0}), SCHEDM_FORKED);
    schedm_counter_add(counter, 1);
    schedm_exporter_stop(exporter);
    schedm_registry_close(registry);
    free_everything();
    EQUAL(releases, 0);
    schedm_options_t options = {.size = sizeof options, .log_context = &releases, .log_release = count_release};
    EQUAL(schedm_registry_new(&options, &registry, NULL), SCHEDM_FORKED);
    EQUAL(releases, 1);
}

TEST(a_child_forked_during_scrapes_gets_a_status_and_the_parent_goes_on) {
    start_everything();
    pthread_t scrapers[] = {start_thread(scrape_on, NULL), start_thread(scrape_on, NULL)};
    for (int forks = 0; forks < scale(100, 5000) || scrapes < 10; forks++) {
        pid_t child = fork();
        if (child == 0) {
            use_in_forked_child();
            exit(0);
        }
        EQUAL(wait_for(child), 0);
    }
    done = true;
    join_thread(scrapers[0]);
    join_thread(scrapers[1]);
    EQUAL(value_of(registry, "sched_events_total{key=\"k\"}"), 0);
    EQUAL(http_get(port, "/metrics", NULL), 200);
}

TEST(the_host_can_exit_with_every_thread_running) {
    for (int round = 0; round < scale(20, 500); round++) {
        int delay = (int)random_below(20);
        pid_t child = fork();
        if (child == 0) {
            alarm(60);
            start_everything();
            start_thread(scrape_on, NULL);
            pause_ms(delay);
            exit(7);
        }
        EQUAL(wait_for(child), 7);
    }
}

static void run_whole_life(void) {
    releases = 0;
    start_everything();
    EVENTUALLY(value_of(registry, "sched_up{key=\"k\"}") == 1)
    free_everything();
    EVENTUALLY(releases == 1)
    scrapes++;
}

static pthread_key_t key;

// Asks for every round of destructors, so that some come after those of the library's own thread-local state.
static void at_thread_exit(void *value) {
    run_whole_life();
    pthread_setspecific(key, value);
}

static void *use_then_end(void *unused) {
    run_whole_life();
    pthread_key_create(&key, at_thread_exit);
    pthread_setspecific(key, &key);
    return unused;
}

TEST(the_library_works_in_destructors_of_threads_and_of_the_process) {
    join_thread(start_thread(use_then_end, NULL));
    CHECK(scrapes > 2);
    run_whole_life();
    atexit(run_whole_life);
}

TEST(descriptors_can_run_out_and_come_back) {
    start_everything();
    int client = new_socket(), hoard[64], held = 0;
    struct rlimit limit;
    getrlimit(RLIMIT_NOFILE, &limit);
    limit.rlim_cur = COUNT(hoard);
    EQUAL(setrlimit(RLIMIT_NOFILE, &limit), 0);
    int descriptors = descriptor_count();
    while ((hoard[held] = dup(client)) >= 0) {
        held++;
    }
    CHECK(held > 3 && send_request(client, port, "/metrics"));
    EVENTUALLY(value_of(registry, "sched_exporter_failures_total{cause=\"accept\"}") > 0)
    schedm_exporter_t *second;
    // An exporter needs three.
    for (int spare = 0; spare < 3; spare++) {
        EQUAL(schedm_start_exporter(registry, schedm_str("127.0.0.1:0"), NULL, &second, NULL), SCHEDM_SYSTEM);
        close(hoard[--held]);
    }
    while (held > 0) {
        close(hoard[--held]);
    }
    EQUAL(read_reply(client, NULL), 200);
    EVENTUALLY(descriptor_count() == descriptors - 1)
    EQUAL(http_get(schedm_exporter_port(new_exporter(registry)), "/metrics", NULL), 200);
}

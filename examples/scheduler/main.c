// A toy GPU scheduler that serves its metrics. Usage: scheduler [HOST:PORT]
//
// Read metrics.c first: it has every call of the library. cluster.c is the simulation.

#include "metrics.h"

#include <signal.h>
#include <stdlib.h>
#include <time.h>

static volatile sig_atomic_t interrupted;

static void interrupt(int signal_number) {
    interrupted = signal_number;
}

static void run_timed_cycle(int nodes) {
    const int64_t began = now_ns();
    run_cycle();
    metrics_record_cycle(now_ns() - began, nodes);
}

int main(int argc, char **argv) {
    signal(SIGINT, interrupt);
    signal(SIGTERM, interrupt);
    metrics_start();
    const int nodes = set_up_cluster();
    // So that the first page already has something to show.
    run_timed_cycle(nodes);
    metrics_serve(argc > 1 ? argv[1] : NULL);
    while (!interrupted) {
        nanosleep(&(struct timespec){.tv_nsec = 1000000000 / CYCLES_PER_SECOND}, NULL);
        run_timed_cycle(nodes);
    }
    metrics_stop();
    return EXIT_SUCCESS;
}

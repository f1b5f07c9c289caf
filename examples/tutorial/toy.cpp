// The scheduler of docs/tutorial.md.

#include <schedmetrics.hpp>

#include <iostream>
#include <thread>

using namespace schedm;
using namespace std::chrono_literals;

struct Job {
    std::string id;
    const Queue &queue;
    double gpus;
    bool runs = false;
};

int main(int argc, char **argv) {
    Options options;
    options.show_task_ids = true;
    const Registry registry(options);
    const Resource gpu = registry.declare_resource({"gpu", "GPUs"});
    const Queue batch = registry.register_queue("batch");
    const Queue ml = registry.register_queue("ml");
    registry.cluster().set_resource(State::total, gpu, 8);
    ml.set_resource(State::guaranteed, gpu, 4);

    std::vector<Job> jobs = {{"backfill", batch, argc > 1 ? std::stod(argv[1]) : 8}, {"training", ml, 4}};
    for (const Job &job : jobs) {
        TaskDetails details;
        details.waited = 5min;
        job.queue.report_task(job.id, State::task_pending, {{gpu, job.gpus}}, details);
    }

    const Exporter exporter = registry.start_exporter("127.0.0.1:9464");
    const Histogram cycle = registry.open_latency_timer("scheduling_cycle");
    std::cout << "listening on http://" << exporter.address() << std::endl;
    for (double free_gpus = 8;; std::this_thread::sleep_for(1s)) {
        const ScopeTimer timing(cycle);
        for (Job &job : jobs) {
            if (!job.runs && job.gpus <= free_gpus) {
                job.runs = true;
                free_gpus -= job.gpus;
                job.queue.report_task(job.id, State::task_running);
            }
        }
    }
}

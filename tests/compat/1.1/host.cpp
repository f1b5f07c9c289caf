// A host that follows the docs of release 1.1: partitions, nodes, causes, dimensions, arrays and sweeps.

#include <schedmetrics.hpp>

#include <iostream>

using namespace std::chrono_literals;
using namespace schedm;

static void check(bool holds, const char *what) {
    if (!holds) {
        throw std::runtime_error(what);
    }
}

int main() {
    Options options;
    options.manual_clock = Time(100s);
    options.queue_histograms = options.show_task_ids = true;
    options.wait_buckets = {60s};
    const Registry registry(options);
    const Resource gpu = registry.declare_resource({"gpu", "GPUs"});
    const Dimension user = registry.declare_dimension({"user", 0, true});
    const Queue top = registry.register_partition("p");
    const Queue queue = top.register_queue("ml");
    registry.declare_shape("eight", {{gpu, 8}}).check();
    top.report_node("n1", {{gpu, 32}}, {{gpu, 32}}).check();
    queue.set_resources(State::guaranteed, {{gpu, 16}}).check();
    registry.set_leader(true);

    TaskDetails job;
    job.cause = Cause::capacity;
    job.count = 3;
    job.waited = 20s;
    job.dimensions[user] = "ann";
    TaskDetails barred;
    barred.cause = registry.declare_cause("licence", CauseKind::limited);
    queue.report_task("job", State::task_pending, {{gpu, 8}}, job).check();
    queue.report_task("barred", State::task_pending, {}, barred).check();
    queue.report_app_with("app", State::app_running, {5s}).check();
    registry.set_time(Time(110s)).check();

    check(queue.read_verdicts().starved && queue.read_waiting(Cause::capacity).seconds == 30, "the readings");
    check(top.list_waiting(10, Scope::subtree).size() == 2, "the list");
    const auto task = registry.read_task("job");
    check(task && task->queue == "ml" && task->cause_name == "capacity" && !registry.read_task("none"), "the task");

    TaskDetails started;
    started.from = "job";
    queue.report_task("job/0", State::task_running, {}, started).check();
    registry.set_time(Time(120s)).check();
    TaskDetails preempted;
    preempted.by = "prod";
    preempted.existing = true;
    queue.report_task("job/0", State::task_evicted, {}, preempted).check();
    queue.report_task("job/0", State::task_evicted, {}, preempted).check();

    const Mark mark = registry.mark();
    queue.restore_task("job", State::task_pending, {{gpu, 8}}, 5s).check();
    top.sweep_tasks(mark, State::task_lost).check();

    registry.find_family("messages_total").open_counter({"heartbeat"}).add();
    registry.open_latency_timer("scheduling_cycle").record(250ms);
    std::cout << registry.render();
}

#include <schedmetrics.hpp>

#include <iostream>

int main() {
    using schedm::State;
    schedm::Registry registry;
    auto exporter = registry.start_exporter("127.0.0.1:0"); // serves /metrics while it lives
    auto cpus = registry.register_resource("cpus");
    auto queue = registry.register_queue("root.batch");
    auto cycle = registry.open_latency_timer("scheduling_cycle");
    auto nodes = registry.find_family("nodes").open_pull_gauge({"active"}, [] { return 3; });

    queue.report_task("task-1", State::task_pending, {{cpus, 2}});
    {
        schedm::ScopeTimer timing(cycle);
        queue.report_task("task-1", State::task_running);
    }
    std::cout << registry.render("/metrics");
}

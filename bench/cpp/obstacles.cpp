// What it costs to find the obstacle of each waiting task.
#include "host.hpp"

#include <array>
#include <ctime>
#include <random>

namespace {

constexpr size_t queue_count = 1'000, node_count = 5'000;

// Queues with guarantees and limits, on nodes that are nearly full and all differ in what they have free.
class Cluster {
public:
    Cluster(uint32_t flags, size_t tasks, size_t kinds) : host(flags) {
        for (size_t node = 0; node < node_count; ++node) {
            const Amounts capacity = amounts(128, 1024, 8), unused = amounts(any(16), any(128), any(5) - 1);
            report_node(top_, "node-" + std::to_string(node), capacity.data(), unused.data(), capacity.size());
        }
        std::vector<schedm_queue_t *> queues;
        for (size_t index = 0; index < queue_count; ++index) {
            auto *queue = queues.emplace_back(
                host.queue("root.tenant" + std::to_string(index / 50) + ".queue" + std::to_string(index)));
            set(queue, SCHEDM_GUARANTEED, amounts(640, 5120, 40));
            set(queue, SCHEDM_MAX, amounts(1280, 10240, 64));
            set(queue, SCHEDM_ALLOCATED, amounts(any(1200), any(9600), any(60)));
        }
        std::vector<Amounts> asks(kinds);
        for (size_t kind = 0; kind < kinds; ++kind) {
            const double fraction = static_cast<double>(kind) / static_cast<double>(kinds);
            asks[kind] = amounts(any(24), any(160) + fraction, any(9) - 1);
        }
        for (size_t number = 0; number < tasks; ++number) {
            const std::string id = "task-" + std::to_string(number);
            schedm_task_t task{};
            task.size = sizeof task;
            task.id = text(id);
            task.state = SCHEDM_TASK_PENDING;
            task.resources = asks[number % kinds].data();
            task.resource_count = types_.size();
            call(schedm_report_task, queues[number % kinds % queue_count], &task);
        }
    }

    // After this, no earlier pass can be used again.
    void change() {
        const Amounts capacity = amounts(128, 1024, 8), unused = amounts(any(16), any(128), 0);
        report_node(top_, "node-0", capacity.data(), unused.data(), capacity.size());
        set(changing_, SCHEDM_ALLOCATED, unused);
    }

    // Reading any verdict takes a pass.
    void judge() const { make<schedm_verdicts_t>(schedm_read_verdicts, top_); }

    void expect_judged(size_t tasks) const {
        const auto judged =
            make<double>(schedm_read_sample, host.registry, schedm_str("sched_obstacle_tasks"), nullptr, size_t{0});
        const auto fragmented =
            make<schedm_waiting_t>(schedm_read_obstacle, top_, SCHEDM_SUBTREE, SCHEDM_OBSTACLE_FRAGMENTED);
        Host::expect(static_cast<size_t>(judged) == tasks && fragmented.tasks > 0, "the obstacles");
    }

    Host host;

private:
    using Amounts = std::array<schedm_amount_t, 3>;

    double any(unsigned most) { return static_cast<double>(1 + random_() % most); }

    Amounts amounts(double cores, double memory, double gpus) const {
        return {{{types_[0], cores}, {types_[1], memory}, {types_[2], gpus}}};
    }

    static void set(const schedm_queue_t *queue, schedm_state_t state, const Amounts &given) {
        call(schedm_set_resources, queue, state, given.data(), given.size());
    }

    std::mt19937 random_{1};
    schedm_queue_t *const top_ = host.cluster(), *const changing_ = host.queue("root.changing");
    const std::array<schedm_resource_t, 3> types_ = {
        host.cpu, make<schedm_resource_t>(schedm_register_resource, host.registry, schedm_str("memory")),
        make<schedm_resource_t>(schedm_register_resource, host.registry, schedm_str("gpu"))};
};

double seconds_of(clockid_t clock) {
    timespec now{};
    clock_gettime(clock, &now);
    return static_cast<double>(now.tv_sec) + static_cast<double>(now.tv_nsec) / 1e9;
}

// The ticker is the only other thread.
double tickers_seconds() {
    return seconds_of(CLOCK_PROCESS_CPUTIME_ID) - seconds_of(CLOCK_THREAD_CPUTIME_ID);
}

// Keeps the cluster changing until the ticker has worked and then rests.
void await_end_of_pass(Cluster &cluster) {
    for (bool has_worked = false;;) {
        const double before = tickers_seconds();
        cluster.change();
        std::this_thread::sleep_for(std::chrono::milliseconds(20));
        const bool works = tickers_seconds() - before > 0.001;
        if (has_worked && !works) {
            return;
        }
        has_worked = works;
    }
}

} // namespace

void our_pass(size_t tasks) {
    Cluster cluster(SCHEDM_MANUAL_CLOCK, tasks, 1'000);
    const auto longest_wait_during = [&](const std::function<void()> &work) {
        cluster.change();
        return stall_during(cluster.host, work).at("ms");
    };
    serve([&] {
        cluster.change();
        const double nanos = nanos_of([&] { cluster.judge(); });
        cluster.expect_judged(tasks);
        return Figures{{"ms", nanos / 1e6},
                       {"hold_ms", longest_wait_during([&] { cluster.judge(); })},
                       {"page_hold_ms", longest_wait_during([&] { page_of(cluster.host.registry); })}};
    });
}

// A round goes from the end of one pass to the end of a later one, so that it has as many rests as passes.
void our_ticker(size_t asks) {
    serve([&] {
        Cluster cluster(0, asks, asks);
        await_end_of_pass(cluster);
        await_end_of_pass(cluster);
        const auto began = Clock::now();
        const double before = tickers_seconds();
        while (nanos_since(began) < 10e9) {
            await_end_of_pass(cluster);
        }
        const double percent = 100 * (tickers_seconds() - before) / (nanos_since(began) / 1e9);
        cluster.expect_judged(asks);
        const schedm_label_t limit = {schedm_str("limit"), schedm_str("model_bytes")};
        const auto bytes = make<double>(schedm_read_sample, cluster.host.registry, schedm_str("sched_library_used"),
                                        &limit, size_t{1});
        return Figures{{"percent", percent}, {"megabytes", bytes / 1e6}};
    });
}

// Tasks that go from pending to running in one queue.
#include "harness.hpp"

#include <prometheus/counter.h>
#include <prometheus/gauge.h>

#include <algorithm>
#include <array>
#include <random>
#include <vector>

namespace {

constexpr const char *queue_path = "root.tenant0.queue0";
constexpr std::array<const char *, 3> types = {"memory", "vcore", "gpu"};

struct Task {
    // As long as a UUID.
    std::array<char, 36> id;
    std::array<double, types.size()> amounts;
};

// Each asks for other amounts, so that nothing can be shared between them.
std::vector<Task> make_tasks(size_t count, std::mt19937 &random) {
    std::vector<Task> tasks(count);
    for (auto &task : tasks) {
        std::generate(task.id.begin(), task.id.end(), [&] { return "0123456789abcdef"[random() % 16]; });
        std::generate(task.amounts.begin(), task.amounts.end(), [&] { return 1 + random() % 1'000'000; });
    }
    return tasks;
}

// A round makes every task pending, and then times their starts, which come in another order. Gives
// the number of starts.
template <typename Wait, typename Start>
uint64_t serve_starts(size_t count, Wait wait, Start start) {
    std::mt19937 random(1);
    auto tasks = make_tasks(count, random);
    uint64_t starts = 0;
    const double heap_before = heap_bytes();
    serve([&] {
        std::for_each(tasks.begin(), tasks.end(), wait);
        const double bytes = heap_bytes() - heap_before;
        std::shuffle(tasks.begin(), tasks.end(), random);
        const auto began = Clock::now();
        std::for_each(tasks.begin(), tasks.end(), start);
        const double nanos = nanos_since(began);
        starts += count;
        return Figures{{"ns", nanos / static_cast<double>(count)}, {"bytes", bytes / static_cast<double>(count)}};
    });
    return starts;
}

} // namespace

void our_tasks(size_t tasks) {
    auto *registry = new_registry();
    auto *queue = make<schedm_queue_t *>(schedm_register_queue, registry, schedm_str(queue_path));
    std::array<schedm_amount_t, types.size()> amounts{};
    for (size_t type = 0; type < types.size(); ++type) {
        amounts[type].resource = make<schedm_resource_t>(schedm_register_resource, registry, schedm_str(types[type]));
    }
    const auto reporter = [&](schedm_state_t state) {
        return [&, state](const Task &task) {
            for (size_t type = 0; type < types.size(); ++type) {
                amounts[type].amount = task.amounts[type];
            }
            schedm_task_t report{};
            report.id = {task.id.data(), task.id.size()};
            report.state = state;
            report.resources = amounts.data();
            report.resource_count = amounts.size();
            call(schedm_report_task, queue, &report);
        };
    };
    const auto starts = serve_starts(tasks, reporter(SCHEDM_TASK_PENDING), reporter(SCHEDM_TASK_RUNNING));
    finish(starts, page_of(registry));
}

void peer_tasks(size_t tasks) {
    prometheus::Registry registry;
    auto &resources = prometheus::BuildGauge().Name("sched_queue_resource").Register(registry);
    auto &counts = prometheus::BuildGauge().Name("sched_queue_tasks").Register(registry);
    auto &entered = prometheus::BuildCounter().Name("sched_queue_tasks_entered_total").Register(registry);
    const std::string queue = queue_path;
    const auto add = [&](const Task &task, const char *state, const char *set, double sign) {
        counts.Add({{"queue", queue}, {"state", state}}).Increment(sign);
        for (size_t type = 0; type < types.size(); ++type) {
            resources.Add({{"queue", queue}, {"state", set}, {"resource", types[type]}})
                .Increment(sign * task.amounts[type]);
        }
    };
    const auto wait = [&](const Task &task) { add(task, "pending", "pending", 1); };
    const auto start = [&](const Task &task) {
        add(task, "pending", "pending", -1);
        add(task, "running", "allocated", 1);
        entered.Add({{"queue", queue}, {"state", "running"}}).Increment();
    };
    const auto starts = serve_starts(tasks, wait, start);
    finish(starts, page_of(registry));
}

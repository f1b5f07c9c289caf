// Tasks that go from pending to running.
#include "harness.hpp"

#include <prometheus/counter.h>
#include <prometheus/gauge.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <future>
#include <random>
#include <vector>

namespace {

constexpr const char *queue_path = "root.tenant0.queue0";
constexpr std::array<const char *, 3> types = {"memory", "vcore", "gpu"};

struct Task {
    // As long as a UUID.
    std::array<char, 36> id;
    std::array<double, types.size()> amounts;
    // It picks the task's queue, user and priority.
    size_t number;
};

// Each asks for other amounts, so that nothing can be shared between them.
std::vector<Task> make_tasks(size_t count, std::mt19937 &random) {
    std::vector<Task> tasks(count);
    size_t number = 0;
    for (auto &task : tasks) {
        task.number = number++;
        std::generate(task.id.begin(), task.id.end(), [&] { return "0123456789abcdef"[random() % 16]; });
        std::generate(task.amounts.begin(), task.amounts.end(), [&] { return 1 + random() % 1'000'000; });
    }
    return tasks;
}

// A round makes every task pending, and then times their starts, which come in another order. Gives
// the number of starts.
template <typename Wait, typename Start>
uint64_t serve_starts(size_t count, Wait wait, Start start, size_t threads = 1) {
    std::mt19937 random(1);
    auto tasks = make_tasks(count, random);
    uint64_t starts = 0;
    const double heap_before = heap_bytes();
    serve([&] {
        std::for_each(tasks.begin(), tasks.end(), wait);
        const double bytes = heap_bytes() - heap_before;
        std::shuffle(tasks.begin(), tasks.end(), random);
        const auto began = Clock::now();
        const auto start_share = [&](size_t thread) {
            std::for_each(tasks.data() + count * thread / threads, tasks.data() + count * (thread + 1) / threads,
                          start);
        };
        std::vector<std::future<void>> others;
        for (size_t thread = 1; thread < threads; ++thread) {
            others.push_back(std::async(std::launch::async, start_share, thread));
        }
        start_share(0);
        for (auto &other : others) {
            other.get();
        }
        const double nanos = nanos_since(began);
        starts += count;
        return Figures{{"ns", nanos / static_cast<double>(count)}, {"bytes", bytes / static_cast<double>(count)}};
    });
    return starts;
}

struct Setting {
    std::vector<std::string> leaves = {queue_path};
    // A guarantee and a max at each level, and a cause for each wait.
    bool is_judged = false;
    // A user, and then a priority.
    size_t dimensions = 0;
    // Each amount is rounded up to one of 16.
    bool has_few_sizes = false;
    // They share the starts.
    size_t threads = 1;
};

using Amounts = std::array<schedm_amount_t, types.size()>;

// Each guarantee is half of what its subtree's tasks ask for, and each max twice that, so the verdicts change.
void set_limits(const schedm_registry_t *registry, const Setting &setting, size_t tasks, Amounts amounts) {
    const double asked_in_leaf = 500'000 * static_cast<double>(tasks) / static_cast<double>(setting.leaves.size());
    std::map<std::string, double> asked;
    for (const auto &leaf : setting.leaves) {
        for (size_t end = leaf.size(); end != std::string::npos; end = leaf.rfind('.', end - 1)) {
            asked[leaf.substr(0, end)] += asked_in_leaf;
        }
    }
    for (const auto &[path, total] : asked) {
        auto *queue = make<schedm_queue_t *>(schedm_register_queue, registry, text(path));
        for (const auto &[state, factor] : {std::pair{SCHEDM_GUARANTEED, 0.5}, {SCHEDM_MAX, 2}}) {
            for (auto &amount : amounts) {
                amount.amount = total * factor;
            }
            call(schedm_set_resources, queue, static_cast<schedm_state_t>(state), amounts.data(), amounts.size());
        }
    }
}

void serve_ours(size_t tasks, const Setting &setting) {
    auto *registry = new_registry();
    std::vector<schedm_queue_t *> queues;
    queues.reserve(setting.leaves.size());
    for (const auto &leaf : setting.leaves) {
        queues.push_back(make<schedm_queue_t *>(schedm_register_queue, registry, text(leaf)));
    }
    Amounts amounts{};
    for (size_t type = 0; type < types.size(); ++type) {
        amounts[type].resource = make<schedm_resource_t>(schedm_register_resource, registry, schedm_str(types[type]));
    }
    if (setting.is_judged) {
        set_limits(registry, setting, tasks, amounts);
    }
    const std::array<std::pair<std::string, size_t>, 2> dimensions = {{{"user", 100}, {"priority", 7}}};
    std::vector<std::vector<std::string>> values(setting.dimensions);
    for (size_t index = 0; index < values.size(); ++index) {
        const auto &[name, count] = dimensions.at(index);
        make<schedm_dimension_t>(schedm_declare_dimension, registry, text(name), uint64_t{0}, 0U);
        for (size_t value = 0; value < count; ++value) {
            values[index].push_back(name + std::to_string(value));
        }
    }
    const auto reporter = [&](schedm_state_t state) {
        // Each thread has a copy, with amounts of its own.
        return [&, state, amounts](const Task &task) mutable {
            for (size_t type = 0; type < types.size(); ++type) {
                const double amount = task.amounts[type];
                amounts[type].amount = setting.has_few_sizes ? 62'500 * std::ceil(amount / 62'500) : amount;
            }
            schedm_task_t report{};
            report.size = sizeof report;
            report.id = {task.id.data(), task.id.size()};
            report.state = state;
            report.resources = amounts.data();
            report.resource_count = amounts.size();
            if (setting.is_judged) {
                report.cause = SCHEDM_CAUSE_CAPACITY;
            }
            for (size_t index = 0; index < values.size(); ++index) {
                report.dimensions[index] = text(values[index][task.number % values[index].size()]);
            }
            call(schedm_report_task, queues[task.number % queues.size()], &report);
        };
    };
    const auto starts =
        serve_starts(tasks, reporter(SCHEDM_TASK_PENDING), reporter(SCHEDM_TASK_RUNNING), setting.threads);
    finish(starts, page_of(registry));
}

// A queue for each 50 tasks, so many to a parent.
Setting spread(size_t tasks, size_t siblings) {
    Setting setting{std::vector<std::string>(tasks / 50), true};
    for (size_t leaf = 0; leaf < setting.leaves.size(); ++leaf) {
        setting.leaves[leaf] = "root.tenant" + std::to_string(leaf / siblings) + ".queue" + std::to_string(leaf);
    }
    return setting;
}

} // namespace

void our_tasks(size_t tasks) {
    serve_ours(tasks, {});
}

void our_judged_tasks(size_t tasks) {
    serve_ours(tasks, {{std::string(queue_path) + ".team0"}, true, 1});
}

void our_judged_tasks_of_few_sizes(size_t tasks) {
    serve_ours(tasks, {{std::string(queue_path) + ".team0"}, true, 1, true});
}

void our_guaranteed_tasks(size_t tasks) {
    serve_ours(tasks, {{std::string(queue_path) + ".team0"}, true});
}

void our_unguaranteed_tasks(size_t tasks) {
    serve_ours(tasks, {{std::string(queue_path) + ".team0"}});
}

void our_tasks_on_threads(size_t threads) {
    Setting setting;
    setting.threads = threads;
    serve_ours(100'000, setting);
}

void our_tasks_with_dimensions(size_t tasks) {
    serve_ours(tasks, {{queue_path}, false, 2});
}

void our_spread_tasks(size_t tasks) {
    serve_ours(tasks, spread(tasks, 100));
}

void our_sibling_tasks(size_t tasks) {
    serve_ours(tasks, spread(tasks, SIZE_MAX));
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

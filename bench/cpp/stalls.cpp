// The longest that another caller waits during one large operation, and its share of the time that the work took.
#include "harness.hpp"

#include <atomic>
#include <cmath>
#include <functional>
#include <future>
#include <thread>
#include <vector>

namespace {

constexpr size_t most_queues = 99'000;
constexpr int64_t window_ns = 10'000'000'000;

// A registry with windows on, which only `schedm_set_time` closes, and the handles of what it holds.
class Host {
public:
    Host() = default;
    Host(const Host &) = delete;
    Host &operator=(const Host &) = delete;
    ~Host() {
        schedm_registry_free(registry);
        for (auto *handle : queues_) {
            schedm_queue_free(handle);
        }
        for (auto *handle : families_) {
            schedm_family_free(handle);
        }
    }

    schedm_queue_t *queue(const std::string &path) {
        return queues_.emplace_back(make<schedm_queue_t *>(schedm_register_queue, registry, text(path)));
    }

    schedm_queue_t *cluster() { return queues_.emplace_back(make<schedm_queue_t *>(schedm_get_cluster, registry)); }

    // It has the labels `user` and `result`.
    schedm_family_t *family(schedm_kind_t kind, uint32_t flags) {
        const std::vector labels = {schedm_str("user"), schedm_str("result")};
        schedm_family_options_t options{};
        options.kind = kind;
        options.flags = flags;
        options.name = schedm_str("work");
        options.label_names = labels.data();
        options.label_count = labels.size();
        return families_.emplace_back(make<schedm_family_t *>(schedm_declare_family, registry, &options));
    }

    // Each task asks for another amount.
    void report(const schedm_queue_t *in, size_t number, schedm_state_t state) const {
        const std::string id = "task-" + std::to_string(number);
        const schedm_amount_t amount = {cpu, static_cast<double>(1 + number * 7'919 % 999'983)};
        schedm_task_t task{};
        task.size = sizeof task;
        task.id = text(id);
        task.state = state;
        task.resources = &amount;
        task.resource_count = 1;
        call(schedm_report_task, in, &task);
    }

    void expect_used(const char *limit, size_t at_least, size_t at_most) const {
        const schedm_label_t label = {schedm_str("limit"), schedm_str(limit)};
        const auto used = static_cast<size_t>(
            make<double>(schedm_read_sample, registry, schedm_str("sched_library_used"), &label, size_t{1}));
        expect(at_least <= used && used <= at_most, limit);
    }

    static void expect(bool holds, const std::string &what) {
        if (!holds) {
            throw std::runtime_error("the operation did not do its work: " + what);
        }
    }

    schedm_registry_t *const registry = new_registry(SCHEDM_MANUAL_CLOCK | SCHEDM_WINDOWS);
    const schedm_resource_t cpu = make<schedm_resource_t>(schedm_register_resource, registry, schedm_str("cpu"));

private:
    std::vector<schedm_queue_t *> queues_;
    std::vector<schedm_family_t *> families_;
};

// Runs `operation` while another thread needs, in turn, the model, the series to read and the series to write.
// The share is of `work_nanos`, or without that of the operation's own time.
Figures stall_during(Host &host, const std::function<void()> &operation, double work_nanos = 0) {
    auto *queue = host.queue("bystander");
    auto *cluster = host.cluster();
    std::atomic<bool> started = false;
    std::atomic<bool> done = false;
    auto longest = std::async(std::launch::async, [&] {
        double nanos = 0;
        for (size_t turn = 0; !done; ++turn) {
            const std::string name = std::to_string(turn);
            nanos = std::max({nanos, nanos_of([&] { host.report(queue, SIZE_MAX, SCHEDM_TASK_RUNNING); }),
                              nanos_of([&] { call(schedm_count_allocations, cluster, uint64_t{1}); }),
                              nanos_of([&] { call(schedm_count_message, host.registry, schedm_str("ping")); }),
                              nanos_of([&] { call(schedm_set_frameworks, host.registry, text(name), uint64_t{1}); })});
            started = true;
            std::this_thread::sleep_for(std::chrono::microseconds(200));
        }
        return nanos;
    });
    while (!started) {
        std::this_thread::yield();
    }
    const double operation_nanos = nanos_of(operation);
    done = true;
    const double nanos = longest.get();
    return {{"ms", nanos / 1e6}, {"percent", 100 * nanos / (work_nanos > 0 ? work_nanos : operation_nanos)}};
}

// Spreads tasks over the most queues that the defaults allow, each with a summed counter. Gives the time it took.
double fill_queues(Host &host, size_t tasks) {
    return nanos_of([&] {
        auto *family = host.family(SCHEDM_COUNTER, SCHEDM_FAMILY_SUMMED);
        const std::vector labels = {schedm_str("ann"), schedm_str("ok")};
        for (size_t index = 0; index < most_queues; ++index) {
            auto *queue = host.queue("root.tenant" + std::to_string(index / 200) + ".queue" + std::to_string(index));
            auto *counter = make<schedm_counter_t *>(schedm_counter_open, family, queue, labels.data(), labels.size());
            schedm_counter_add(counter, 1);
            schedm_counter_free(counter);
            for (size_t task = index; task < tasks; task += most_queues) {
                host.report(queue, task, task % 2 == 0 ? SCHEDM_TASK_PENDING : SCHEDM_TASK_RUNNING);
            }
        }
    });
}

// Opens timers, each with a hundred recordings from 0.1 ms to a second. Gives the time it took.
double fill_timers(const schedm_family_t *family, size_t timers) {
    std::vector<uint64_t> latencies(100);
    for (size_t index = 0; index < latencies.size(); ++index) {
        latencies[index] = static_cast<uint64_t>(std::pow(10, 5 + static_cast<double>(index) / 25));
    }
    return nanos_of([&] {
        for (size_t index = 0; index < timers; ++index) {
            const std::string user = std::to_string(index);
            const std::vector labels = {text(user), schedm_str(index % 2 == 0 ? "ok" : "failed")};
            auto *timer =
                make<schedm_histogram_t *>(schedm_histogram_open, family, nullptr, labels.data(), labels.size());
            for (const uint64_t latency : latencies) {
                schedm_histogram_record(timer, latency);
            }
            schedm_histogram_free(timer);
        }
    });
}

Figures during_page(Host &host, size_t least_bytes) {
    size_t bytes = 0;
    const schedm_write_fn measure = [](void *total, const char *, size_t len) {
        *static_cast<size_t *>(total) += len;
        return 0;
    };
    auto figures =
        stall_during(host, [&] { call(schedm_render, host.registry, schedm_str("/metrics"), measure, &bytes); });
    Host::expect(bytes > least_bytes, "the page");
    return figures;
}

Figures removal(Host &host, size_t tasks) {
    const double nanos = fill_queues(host, tasks);
    auto figures = stall_during(
        host, [&] { call(schedm_remove_queue, host.registry, schedm_str("root")); }, nanos);
    host.expect_used("queues", 1, 1);
    return figures;
}

Figures reset(Host &host, size_t tasks) {
    const double nanos = fill_queues(host, tasks);
    auto figures = stall_during(
        host, [&] { call(schedm_reset, host.registry, SCHEDM_RESET_COUNTERS); }, nanos);
    host.expect_used("tasks", 0, 1);
    return figures;
}

Figures scrape(Host &host, size_t tasks) {
    fill_queues(host, tasks);
    return during_page(host, most_queues * 1000);
}

Figures sweep(Host &host, size_t tasks) {
    const double nanos = fill_queues(host, tasks);
    const auto mark = make<schedm_mark_t>(schedm_mark, host.registry);
    auto *root = host.queue("root");
    uint64_t swept = 0;
    auto figures = stall_during(
        host, [&] { call(schedm_sweep_tasks, root, mark, SCHEDM_TASK_LOST, &swept); }, nanos);
    Host::expect(swept == tasks, "the sweep");
    return figures;
}

Figures first_guarantee(Host &host, size_t tasks) {
    auto *queue = host.queue("root.tenant.queue");
    const double nanos = nanos_of([&] {
        for (size_t task = 0; task < tasks; ++task) {
            host.report(queue, task, SCHEDM_TASK_PENDING);
        }
    });
    auto figures = stall_during(
        host, [&] { call(schedm_set_resource, queue, SCHEDM_GUARANTEED, host.cpu, 8.0); }, nanos);
    Host::expect(make<schedm_verdicts_t>(schedm_read_verdicts, queue).current == SCHEDM_STARVED, "the verdict");
    return figures;
}

// A shape is declared over the nodes, a page shows them, and a sweep takes them away.
Figures nodes(Host &host, size_t count) {
    auto *cluster = host.cluster();
    const double nanos = nanos_of([&] {
        for (size_t index = 0; index < count; ++index) {
            const std::string id = "node-" + std::to_string(index);
            const schedm_amount_t capacity = {host.cpu, 1e6};
            const schedm_amount_t unused = {host.cpu, static_cast<double>(index)};
            report_node(cluster, id, &capacity, &unused, 1);
        }
    });
    uint64_t swept = 0;
    const auto operations = [&] {
        const schedm_amount_t ask = {host.cpu, 8};
        call(schedm_declare_shape, host.registry, schedm_str("large"), &ask, size_t{1});
        page_of(host.registry);
        call(schedm_sweep_nodes, cluster, make<schedm_mark_t>(schedm_mark, host.registry), &swept);
    };
    auto figures = stall_during(host, operations, nanos);
    Host::expect(swept == count, "the sweep");
    return figures;
}

Figures series_removal(Host &host, size_t timers) {
    auto *family = host.family(SCHEDM_TIMER, 0);
    const double nanos = fill_timers(family, timers);
    const schedm_label_t failed = {schedm_str("result"), schedm_str("failed")};
    auto figures = stall_during(
        host, [&] { call(schedm_family_remove_series, family, nullptr, &failed, size_t{1}); }, nanos);
    const auto left =
        make<double>(schedm_read_sample, host.registry, schedm_str("sched_work_seconds_count"), nullptr, size_t{0});
    Host::expect(static_cast<size_t>(left) == 50 * timers, "the removal");
    return figures;
}

Figures tick(Host &host, size_t timers) {
    auto *family = host.family(SCHEDM_TIMER, 0);
    const double nanos = fill_timers(family, timers);
    auto figures = stall_during(
        host, [&] { call(schedm_set_time, host.registry, window_ns); }, nanos);
    const std::vector labels = {schedm_str("0"), schedm_str("ok")};
    auto *timer = make<schedm_histogram_t *>(schedm_histogram_open, family, nullptr, labels.data(), labels.size());
    const auto window =
        make<schedm_summary_t>(schedm_histogram_read, timer, SCHEDM_LAST_WINDOW, nullptr, nullptr, size_t{0});
    schedm_histogram_free(timer);
    Host::expect(window.count == 100, "the window");
    return figures;
}

Figures timers_scrape(Host &host, size_t timers) {
    fill_timers(host.family(SCHEDM_TIMER, 0), timers);
    return during_page(host, timers * 1000);
}

} // namespace

Workloads stall_workloads() {
    const std::map<std::string, Figures (*)(Host &, size_t)> operations = {
        {"remove", removal},
        {"reset", reset},
        {"scrape", scrape},
        {"sweep", sweep},
        {"guarantee", first_guarantee},
        {"nodes", nodes},
        {"remove-series", series_removal},
        {"tick", tick},
        {"scrape-timers", timers_scrape},
    };
    Workloads workloads;
    for (const auto &[name, operation] : operations) {
        workloads[{"stall-" + name, "schedmetrics"}] = [round = operation](size_t number) {
            serve([&] {
                Host host;
                return round(host, number);
            });
        };
    }
    return workloads;
}

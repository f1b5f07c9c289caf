// The longest that another caller waits during one large operation, and its share of the time that the work took.
#include "host.hpp"

#include <cmath>

namespace {

constexpr size_t most_queues = 99'000;
constexpr int64_t window_ns = 10'000'000'000;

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

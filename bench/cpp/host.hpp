// A host whose work checks itself, and the wait of a second caller during that work.
#ifndef BENCH_HOST_HPP
#define BENCH_HOST_HPP

#include "harness.hpp"

#include <atomic>
#include <future>
#include <thread>
#include <vector>

// A registry and the handles of what it holds. By default it has windows, which only `schedm_set_time` closes.
class Host {
public:
    explicit Host(uint32_t flags = SCHEDM_MANUAL_CLOCK | SCHEDM_WINDOWS) : registry(new_registry(flags)) {}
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

    schedm_registry_t *const registry;
    const schedm_resource_t cpu = make<schedm_resource_t>(schedm_register_resource, registry, schedm_str("cpu"));

private:
    std::vector<schedm_queue_t *> queues_;
    std::vector<schedm_family_t *> families_;
};

// Runs `operation` while another thread needs, in turn, the model, the series to read and the series to write.
// The share is of `work_nanos`, or without that of the operation's own time.
inline Figures stall_during(Host &host, const std::function<void()> &operation, double work_nanos = 0) {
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

#endif

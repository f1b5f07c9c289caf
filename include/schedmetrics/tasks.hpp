// What the ledger is told of a task, and what it tells back. Include <schedmetrics.hpp>, not this file.

#ifndef SCHEDMETRICS_TASKS_HPP
#define SCHEDMETRICS_TASKS_HPP

#include "detail.hpp"

#include <array>
#include <optional>
#include <string>

namespace schedm {

// The optional parts of a task's report, as in `schedm_task_t`. One left at zero or empty is not given.
struct TaskDetails {
    std::string_view source{};
    // If given, a change of state is also counted as a task status.
    std::string_view reason{};
    // The usage set that the resources count in while the task holds them.
    State held_as = State::allocated;
    // The id stands for so many identical tasks.
    std::uint64_t count = 0;
    // They start all at once or not at all.
    bool together = false;
    // A new id takes its tasks from this live one.
    std::string_view from{};
    // The wait so far, by the host's clock.
    std::optional<std::chrono::nanoseconds> waited{};
    // Nothing happens unless the id is live.
    bool existing = false;
    Cause cause = Cause::none;
    // Who preempts it.
    std::string_view by{};
    // The work of the run that ends survives.
    bool kept = false;
    // Indexed by `Dimension`.
    std::array<std::string_view, SCHEDM_MAX_DIMENSIONS> dimensions{};
};

// The same, for an application.
struct AppDetails {
    std::optional<std::chrono::nanoseconds> waited{};
    bool existing = false;
};

// A copy of a live task, as the ledger has it.
struct TaskInfo {
    std::string id{};
    std::string partition{};
    // The path, which is empty for the cluster and for a partition's top.
    std::string queue{};
    State state{};
    std::string state_name{};
    Phase phase{};
    // None unless it waits.
    Cause cause{};
    std::string cause_name{};
    std::uint64_t count = 0;
    bool together = false;
    // Of each of its `count` tasks.
    std::vector<Amount> resources{};
    std::array<std::string, SCHEDM_MAX_DIMENSIONS> dimensions{};
    // So far, while it waits or is paused.
    std::chrono::nanoseconds waited{};
    // So far, while it holds.
    std::chrono::nanoseconds ran{};
};

namespace detail {

inline schedm_task_t task_to_c(std::string_view id, State state, Span<Amount> resources,
                               const TaskDetails &details) noexcept {
    schedm_task_t task{};
    task.size = sizeof task;
    task.id = to_c(id);
    task.state = to_c(state);
    task.held_as = to_c(details.held_as);
    task.resources = resources.data();
    task.resource_count = resources.size();
    task.source = to_c(details.source);
    task.reason = to_c(details.reason);
    task.flags = flag(details.waited.has_value(), SCHEDM_REPORT_WAITED) |
                 flag(details.existing, SCHEDM_REPORT_EXISTING) | flag(details.together, SCHEDM_REPORT_TOGETHER) |
                 flag(details.kept, SCHEDM_REPORT_KEPT);
    task.cause = to_c(details.cause);
    task.count = details.count;
    task.waited_ns = details.waited ? details.waited->count() : 0;
    task.from = to_c(details.from);
    task.by = to_c(details.by);
    for (std::size_t index = 0; index < details.dimensions.size(); index++) {
        task.dimensions[index] = to_c(details.dimensions[index]);
    }
    return task;
}

inline schedm_app_t app_to_c(std::string_view id, State state, const AppDetails &details) noexcept {
    schedm_app_t app{};
    app.size = sizeof app;
    app.id = to_c(id);
    app.state = to_c(state);
    app.flags = flag(details.waited.has_value(), SCHEDM_REPORT_WAITED) | flag(details.existing, SCHEDM_REPORT_EXISTING);
    app.waited_ns = details.waited ? details.waited->count() : 0;
    return app;
}

inline TaskInfo from_c(const schedm_task_info_t &task) {
    TaskInfo info;
    info.id = from_c(task.id);
    info.partition = from_c(task.partition);
    info.queue = from_c(task.queue);
    info.state = static_cast<State>(task.state);
    info.state_name = from_c(task.state_name);
    info.phase = static_cast<Phase>(task.phase);
    info.cause = static_cast<Cause>(task.cause);
    info.cause_name = from_c(task.cause_name);
    info.count = task.count;
    info.together = (task.flags & SCHEDM_REPORT_TOGETHER) != 0;
    info.resources.assign(task.resources, task.resources + task.resource_count);
    for (std::size_t index = 0; index < info.dimensions.size(); index++) {
        info.dimensions[index] = from_c(task.dimensions[index]);
    }
    info.waited = std::chrono::nanoseconds(task.wait_ns);
    info.ran = std::chrono::nanoseconds(task.run_ns);
    return info;
}

// The context of a `schedm_task_fn` that copies each task.
struct TaskCollector {
    std::vector<TaskInfo> tasks{};
    Relay relay{};

    static std::int32_t take(void *context, const schedm_task_info_t *task) noexcept {
        auto &self = *static_cast<TaskCollector *>(context);
        return self.relay.run([&] { self.tasks.push_back(from_c(*task)); });
    }
};

} // namespace detail
} // namespace schedm

#endif

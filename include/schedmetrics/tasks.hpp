// What the ledger is told of a task, and what it tells back. Include <schedmetrics.hpp>, not this file.

#ifndef SCHEDMETRICS_TASKS_HPP
#define SCHEDMETRICS_TASKS_HPP

#include "detail.hpp"

#include <array>
#include <optional>
#include <string>

namespace schedm {

// The optional parts of a task's report, as in `schedm_task_t`. One left at its default is not given.
struct TaskDetails {
    std::string_view source{};
    // If given, a change of state is also counted as a task status.
    std::string_view reason{};
    // The usage set that the resources count in while the task holds them.
    State held_as = State::allocated;
    // The id stands for so many identical tasks. 0 is refused, since an id that has none left must end.
    std::optional<std::uint64_t> count{};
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
    // Its work so far is saved: a checkpoint, a suspension, or a preemption that loses nothing.
    bool kept = false;
    // Indexed by `Dimension`.
    std::array<std::string_view, SCHEDM_MAX_DIMENSIONS> dimensions{};
    // Its application, and what people call it. `Registry::find_tasks` finds it by either.
    std::string_view app{};
    std::string_view name{};
    // The scheduler's own words for why it waits.
    std::string_view note{};
    // The ask is a sum over several nodes.
    bool spread = false;
    // The preemption that `by` announced is off.
    bool spared = false;
    // The report is from a list that was fetched after this mark, so it undoes no newer one.
    Mark mark = Mark::none;
};

// The same, for an application.
struct AppDetails {
    std::optional<std::chrono::nanoseconds> waited{};
    bool existing = false;
    Mark mark = Mark::none;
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
    std::string app{};
    std::string name{};
    std::string note{};
    bool spread = false;
    Obstacle obstacle = Obstacle::not_waiting;
    std::string obstacle_name{};
    // The obstacle in a sentence, with its figures.
    std::string explanation{};
    // The path of the queue whose `max` has no room for it, if there is one.
    std::optional<std::string> limiting_queue{};
    // The path of the queue that it starves, if there is one.
    std::optional<std::string> starved_queue{};
};

namespace detail {

struct Borrow {
    template <class T>
    const T *operator()(const T *items, std::size_t) const noexcept {
        return items;
    }
};

// `keep` gives the address that a text or an array has in the result.
template <class Keep = Borrow>
schedm_task_t task_to_c(std::string_view id, State state, Span<Amount> resources, const TaskDetails &details,
                        Keep keep = {}) {
    const auto text = [&](std::string_view given) {
        return schedm_str_t{keep(given.data(), given.size()), given.size()};
    };
    schedm_task_t task{};
    task.size = sizeof task;
    task.id = text(id);
    task.state = to_c(state);
    task.held_as = to_c(details.held_as);
    task.resources = keep(resources.data(), resources.size());
    task.resource_count = resources.size();
    task.source = text(details.source);
    task.reason = text(details.reason);
    task.flags = flag(details.waited.has_value(), SCHEDM_REPORT_WAITED) |
                 flag(details.existing, SCHEDM_REPORT_EXISTING) | flag(details.together, SCHEDM_REPORT_TOGETHER) |
                 flag(details.kept, SCHEDM_REPORT_KEPT) | flag(details.spread, SCHEDM_REPORT_SPREAD) |
                 flag(details.spared, SCHEDM_REPORT_SPARED);
    task.cause = to_c(details.cause);
    // In C a count of 0 is none, so it goes as one that is out of range, for the library to refuse.
    task.count = details.count == 0U ? UINT64_MAX : details.count.value_or(0);
    task.waited_ns = details.waited ? details.waited->count() : 0;
    task.from = text(details.from);
    task.by = text(details.by);
    for (std::size_t index = 0; index < details.dimensions.size(); index++) {
        task.dimensions[index] = text(details.dimensions[index]);
    }
    task.app = text(details.app);
    task.name = text(details.name);
    task.note = text(details.note);
    task.mark = to_c(details.mark);
    return task;
}

inline schedm_app_t app_to_c(std::string_view id, State state, const AppDetails &details) noexcept {
    schedm_app_t app{};
    app.size = sizeof app;
    app.id = to_c(id);
    app.state = to_c(state);
    app.flags = flag(details.waited.has_value(), SCHEDM_REPORT_WAITED) | flag(details.existing, SCHEDM_REPORT_EXISTING);
    app.waited_ns = details.waited ? details.waited->count() : 0;
    app.mark = to_c(details.mark);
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
    info.app = from_c(task.app);
    info.name = from_c(task.name);
    info.note = from_c(task.note);
    info.spread = (task.flags & SCHEDM_REPORT_SPREAD) != 0;
    info.obstacle = static_cast<Obstacle>(task.obstacle);
    info.obstacle_name = from_c(task.obstacle_name);
    info.explanation = from_c(task.explanation);
    if ((task.verdicts & SCHEDM_LIMITED) != 0) {
        info.limiting_queue = from_c(task.limiting_queue);
    }
    if ((task.verdicts & SCHEDM_STARVED) != 0) {
        info.starved_queue = from_c(task.starved_queue);
    }
    return info;
}

// Calls a C function whose last arguments are a `schedm_task_fn` and its context, and copies each task that it gives.
template <class Function, class... Arguments>
std::vector<TaskInfo> tasks_from(Function function, Arguments... arguments) {
    struct Collector {
        std::vector<TaskInfo> tasks{};
        Relay relay{};
    } collector;
    const schedm_task_fn take = [](void *context, const schedm_task_info_t *task) noexcept {
        auto &self = *static_cast<Collector *>(context);
        return self.relay.run([&] { self.tasks.push_back(from_c(*task)); });
    };
    const Status status = call(function, arguments..., take, &collector);
    if (status.code() != Code::not_found) {
        collector.relay.finish(status);
    }
    return std::move(collector.tasks);
}

} // namespace detail
} // namespace schedm

#endif

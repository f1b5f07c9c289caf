// Queues: resource sets, the ledger and direct counts. Include <schedmetrics.hpp>, not this file.

#ifndef SCHEDMETRICS_QUEUE_HPP
#define SCHEDMETRICS_QUEUE_HPP

#include "detail.hpp"

namespace schedm {

// The optional parts of a task's report.
struct TaskDetails {
    std::string_view source{};
    // If given, a change of state is also counted as a task status.
    std::string_view reason{};
    // The usage set that the resources count in while the task holds them.
    State held_as = State::allocated;
};

// A queue, or the cluster. The queue stays when its handle goes.
class Queue : public detail::Handle<schedm_queue_t, schedm_queue_free> {
public:
    using Handle::Handle;

    // Replaces the set: a type that it had and that is missing now reads 0.
    Status set_resources(State state, Span<Amount> amounts) const noexcept {
        return detail::call(schedm_set_resources, get(), detail::to_c(state), amounts.data(), amounts.size());
    }

    Status add_resources(State state, Span<Amount> amounts) const noexcept {
        return detail::call(schedm_add_resources, get(), detail::to_c(state), amounts.data(), amounts.size());
    }

    Status set_resource(State state, Resource resource, double amount) const noexcept {
        return detail::call(schedm_set_resource, get(), detail::to_c(state), resource, amount);
    }

    // Tells the ledger that a task is now in this state and queue. Without resources it keeps its last ones.
    Status report_task(std::string_view id, State state, Span<Amount> resources = {},
                       const TaskDetails &details = {}) const noexcept {
        const schedm_task_t task = describe(id, state, resources, details);
        return detail::call(schedm_report_task, get(), &task);
    }

    // Loads a live task after a failover. A negative age, as clocks that differ can give, is taken as 0.
    Status restore_task(std::string_view id, State state, Span<Amount> resources = {},
                        std::chrono::nanoseconds age = {}, const TaskDetails &details = {}) const noexcept {
        const schedm_task_t task = describe(id, state, resources, details);
        return detail::call(schedm_restore_task, get(), &task, age.count() < 0 ? 0 : detail::to_c(age));
    }

    Status report_app(std::string_view id, State state) const noexcept {
        return detail::call(schedm_report_app, get(), detail::to_c(id), detail::to_c(state));
    }

    Status restore_app(std::string_view id, State state) const noexcept {
        return detail::call(schedm_restore_app, get(), detail::to_c(id), detail::to_c(state));
    }

    // Moves tasks or applications that are not in the ledger. Either state may be `State::none`.
    Status move_count(State from, State to, std::uint64_t count = 1, Move move = Move::counted) const noexcept {
        return detail::call(schedm_move_count, get(), detail::to_c(from), detail::to_c(to), count, detail::to_c(move));
    }

    Status set_count(State state, std::int64_t count) const noexcept {
        return detail::call(schedm_set_count, get(), detail::to_c(state), count);
    }

    Status count_allocations(std::uint64_t count = 1) const noexcept {
        return detail::call(schedm_count_allocations, get(), count);
    }

    Status count_releases(std::uint64_t count = 1) const noexcept {
        return detail::call(schedm_count_releases, get(), count);
    }

    // As `Registry::reset`, for this queue and not its children.
    Status reset(Reset what = Reset::gauges) const noexcept {
        return detail::call(schedm_reset_queue, get(), detail::to_c(what));
    }

    double read_resource(State state, Resource resource, Scope scope = Scope::own) const {
        return detail::ask<double>(schedm_read_resource, get(), detail::to_c(scope), detail::to_c(state), resource);
    }

    double read_resource_seconds(Resource resource, Scope scope = Scope::own) const {
        return detail::ask<double>(schedm_read_resource_seconds, get(), detail::to_c(scope), resource);
    }

    StateCount read_count(State state, Scope scope = Scope::own) const {
        return detail::ask<StateCount>(schedm_read_count, get(), detail::to_c(scope), detail::to_c(state));
    }

    QueueTotals read_totals(Scope scope = Scope::own) const {
        return detail::ask<QueueTotals>(schedm_read_totals, get(), detail::to_c(scope));
    }

private:
    static schedm_task_t describe(std::string_view id, State state, Span<Amount> resources,
                                  const TaskDetails &details) noexcept {
        schedm_task_t task{};
        task.size = sizeof task;
        task.id = detail::to_c(id);
        task.state = detail::to_c(state);
        task.held_as = detail::to_c(details.held_as);
        task.resources = resources.data();
        task.resource_count = resources.size();
        task.source = detail::to_c(details.source);
        task.reason = detail::to_c(details.reason);
        return task;
    }
};

} // namespace schedm

#endif

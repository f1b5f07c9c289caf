// Queues: resource sets, the ledger and direct counts. Include <schedmetrics.hpp>, not this file.

#ifndef SCHEDMETRICS_QUEUE_HPP
#define SCHEDMETRICS_QUEUE_HPP

#include "tasks.hpp"

namespace schedm {

// What holds for a queue now, and for how long each has held in all.
struct Verdicts {
    bool starved = false;
    bool limited = false;
    // Only the cluster and a partition's top can be.
    bool underused = false;
    double starved_seconds = 0;
    double limited_seconds = 0;
    double underused_seconds = 0;
};

// A queue, the cluster, or a partition's top. The queue stays when its handle goes.
class Queue : public detail::Handle<schedm_queue_t, schedm_queue_free> {
public:
    using Handle::Handle;

    // Replaces the set: a type that it had and that is missing now reads 0, or in `max` no limit.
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
        const schedm_task_t task = detail::task_to_c(id, state, resources, details);
        return detail::call(schedm_report_task, get(), &task);
    }

    // Loads a live task after a failover. `age` is its wait or its run so far.
    Status restore_task(std::string_view id, State state, Span<Amount> resources = {},
                        std::chrono::nanoseconds age = {}, const TaskDetails &details = {}) const noexcept {
        const schedm_task_t task = detail::task_to_c(id, state, resources, details);
        return detail::call(schedm_restore_task, get(), &task, detail::to_c(age));
    }

    Status report_app(std::string_view id, State state) const noexcept {
        return detail::call(schedm_report_app, get(), detail::to_c(id), detail::to_c(state));
    }

    Status restore_app(std::string_view id, State state) const noexcept {
        return detail::call(schedm_restore_app, get(), detail::to_c(id), detail::to_c(state));
    }

    Status report_app_with(std::string_view id, State state, const AppDetails &details) const noexcept {
        const schedm_app_t app = detail::app_to_c(id, state, details);
        return detail::call(schedm_report_app_with, get(), &app);
    }

    Status restore_app_with(std::string_view id, State state, std::chrono::nanoseconds age,
                            const AppDetails &details = {}) const noexcept {
        const schedm_app_t app = detail::app_to_c(id, state, details);
        return detail::call(schedm_restore_app_with, get(), &app, age.count());
    }

    // Ends the subtree's tasks that no report has named since the mark. Without an ending they are only forgotten.
    Status sweep_tasks(Mark mark, State ending = State::none, std::uint64_t *swept = nullptr) const noexcept {
        return detail::call(schedm_sweep_tasks, get(), detail::to_c(mark), detail::to_c(ending), swept);
    }

    Status sweep_apps(Mark mark, State ending = State::none, std::uint64_t *swept = nullptr) const noexcept {
        return detail::call(schedm_sweep_apps, get(), detail::to_c(mark), detail::to_c(ending), swept);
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

    // Moves the queue and its subtree, with all that they hold, to a new path in their partition. Handles follow.
    Status rename(std::string_view new_path) const noexcept {
        return detail::call(schedm_rename_queue, get(), detail::to_c(new_path));
    }

    // From here to `sweep_nodes`, the calls are for a top: the cluster, or a partition's.

    Queue register_queue(std::string_view path) const {
        return Queue(detail::output_of<schedm_queue_t *>(schedm_register_queue_in, get(), detail::to_c(path)));
    }

    // Nothing if it is not registered.
    std::optional<Queue> find_queue(std::string_view path) const {
        schedm_queue_t *found = nullptr;
        const Status status = detail::call(schedm_find_queue, get(), detail::to_c(path), &found);
        if (status.code() == Code::not_found) {
            return std::nullopt;
        }
        status.check();
        return Queue(found);
    }

    Status remove_queue(std::string_view path) const noexcept {
        return detail::call(schedm_remove_queue_in, get(), detail::to_c(path));
    }

    // Replaces all that is known of the node. An empty state is `active`, the only one that offers anything.
    // `also` names further partitions that it is in.
    Status report_node(std::string_view id, Span<Amount> capacity, Span<Amount> free_amounts,
                       std::string_view state = {}, Span<std::string_view> also = {}) const {
        const auto partitions = detail::all_to_c(also);
        schedm_node_t node{};
        node.size = sizeof node;
        node.id = detail::to_c(id);
        node.state = detail::to_c(state);
        node.capacity = capacity.data();
        node.capacity_count = capacity.size();
        node.free_amounts = free_amounts.data();
        node.free_count = free_amounts.size();
        node.also = partitions.data();
        node.also_count = partitions.size();
        return detail::call(schedm_report_node, get(), &node);
    }

    Status sweep_nodes(Mark mark, std::uint64_t *swept = nullptr) const noexcept {
        return detail::call(schedm_sweep_nodes, get(), detail::to_c(mark), swept);
    }

    // Reading back.

    double read_resource(State state, Resource resource, Scope scope = Scope::own) const {
        return detail::output_of<double>(schedm_read_resource, get(), detail::to_c(scope), detail::to_c(state),
                                         resource);
    }

    double read_resource_seconds(Resource resource, Scope scope = Scope::own) const {
        return detail::output_of<double>(schedm_read_resource_seconds, get(), detail::to_c(scope), resource);
    }

    StateCount read_count(State state, Scope scope = Scope::own) const {
        return detail::output_of<StateCount>(schedm_read_count, get(), detail::to_c(scope), detail::to_c(state));
    }

    QueueTotals read_totals(Scope scope = Scope::own) const {
        return detail::output_of<QueueTotals>(schedm_read_totals, get(), detail::to_c(scope));
    }

    Verdicts read_verdicts() const {
        const auto found = detail::output_of<schedm_verdicts_t>(schedm_read_verdicts, get());
        Verdicts verdicts;
        verdicts.starved = (found.current & SCHEDM_STARVED) != 0;
        verdicts.limited = (found.current & SCHEDM_LIMITED) != 0;
        verdicts.underused = (found.current & SCHEDM_UNDERUSED) != 0;
        verdicts.starved_seconds = found.starved_seconds;
        verdicts.limited_seconds = found.limited_seconds;
        verdicts.underused_seconds = found.underused_seconds;
        return verdicts;
    }

    double read_held(Resource resource, Scope scope = Scope::own) const {
        return detail::output_of<double>(schedm_read_held, get(), detail::to_c(scope), resource);
    }

    Waiting read_waiting(Cause cause, Scope scope = Scope::own) const {
        return detail::output_of<Waiting>(schedm_read_waiting, get(), detail::to_c(scope), detail::to_c(cause));
    }

    Waiting read_obstacle(Obstacle obstacle, Scope scope = Scope::own) const {
        return detail::output_of<Waiting>(schedm_read_obstacle, get(), detail::to_c(scope), detail::to_c(obstacle));
    }

    // What the queue is owed of a type, and what it has borrowed.
    Balance read_balance(Resource resource) const {
        return detail::output_of<Balance>(schedm_read_balance, get(), resource);
    }

    // In seconds, the longest wait among the tasks that starve it.
    double read_starved_wait() const { return detail::output_of<double>(schedm_read_starved_wait, get()); }

    // The tasks that have waited longest, longest first. `most` is up to 1,000.
    std::vector<TaskInfo> list_waiting(std::size_t most, Scope scope = Scope::own) const {
        return detail::tasks_from(schedm_list_waiting, get(), detail::to_c(scope), most);
    }
};

} // namespace schedm

#endif

// One pass over a list of tasks. Include <schedmetrics.hpp>, not this file.

#ifndef SCHEDMETRICS_RECONCILE_HPP
#define SCHEDMETRICS_RECONCILE_HPP

#include "registry.hpp"

namespace schedm {

// Make it before you fetch the list, report each listed task through it, and then `sweep`. Its reports carry its mark,
// so they undo no event that another thread has reported meanwhile. If the list fails, by an exception or a return,
// the sweep is never reached and nothing is lost. The registry must outlive it.
class Reconcile {
public:
    explicit Reconcile(const Registry &registry) : registry_(registry), mark_(registry.mark()) {}
    explicit Reconcile(const Registry &&) = delete;

    // For the list's applications and nodes, which have sweeps of their own.
    Mark mark() const noexcept { return mark_; }

    Status report_task(const Queue &queue, std::string_view id, State state, Span<Amount> resources = {},
                       TaskDetails details = {}) const noexcept {
        details.mark = mark_;
        return queue.report_task(id, state, resources, details);
    }

    Status restore_task(const Queue &queue, std::string_view id, State state, Span<Amount> resources = {},
                        std::chrono::nanoseconds age = {}, TaskDetails details = {}) const noexcept {
        details.mark = mark_;
        return queue.restore_task(id, state, resources, age, details);
    }

    // The list, or a part of it, in one call.
    Status report_tasks(Batch &batch) const noexcept {
        for (schedm_task_t &task : batch.tasks_) {
            task.mark = detail::to_c(mark_);
        }
        return registry_.report_tasks(batch);
    }

    // Ends the subtree's tasks that were not listed, or without an ending forgets them.
    Status sweep(const Queue &subtree, State ending = State::none, std::uint64_t *swept = nullptr) const noexcept {
        return subtree.sweep_tasks(mark_, ending, swept);
    }

private:
    const Registry &registry_;
    Mark mark_;
};

} // namespace schedm

#endif

// Many reports for one call. Include <schedmetrics.hpp>, not this file.

#ifndef SCHEDMETRICS_BATCH_HPP
#define SCHEDMETRICS_BATCH_HPP

#include "queue.hpp"

#include <algorithm>

namespace schedm {
namespace detail {

// Copies of arrays, which stay in place until it is cleared. It then uses the same memory again.
template <class T>
class Arena {
public:
    const T *keep(const T *items, std::size_t count) {
        if (count == 0) {
            return nullptr;
        }
        while (open_ < chunks_.size() && chunks_[open_].capacity() - chunks_[open_].size() < count) {
            open_++;
        }
        if (open_ == chunks_.size()) {
            chunks_.emplace_back().reserve(std::max<std::size_t>(count, 4096));
        }
        std::vector<T> &chunk = chunks_[open_];
        return &*chunk.insert(chunk.end(), items, items + count);
    }

    void clear() noexcept {
        for (auto &chunk : chunks_) {
            chunk.clear();
        }
        open_ = 0;
    }

private:
    std::vector<std::vector<T>> chunks_;
    std::size_t open_ = 0;
};

} // namespace detail

// Reports for `Registry::report_tasks`. It copies their texts and amounts, and borrows the handles of their queues,
// which must live until that call. One that is cleared and filled again allocates nothing. It is for one thread.
class Batch {
public:
    Batch() = default;
    Batch(const Batch &) = delete;
    Batch &operator=(const Batch &) = delete;

    void report_task(const Queue &queue, std::string_view id, State state, Span<Amount> resources = {},
                     const TaskDetails &details = {}) {
        const schedm_task_t task = detail::task_to_c(
            id, state, resources, details, [this](const auto *items, std::size_t count) { return keep(items, count); });
        // The tasks grow last, so that no lack of memory leaves one without its queue or its status.
        queues_.resize(size() + 1);
        statuses_.resize(size() + 1);
        queues_.back() = queue.get();
        tasks_.push_back(task);
    }

    void restore_task(const Queue &queue, std::string_view id, State state, Span<Amount> resources = {},
                      std::chrono::nanoseconds age = {}, const TaskDetails &details = {}) {
        report_task(queue, id, state, resources, details);
        tasks_.back().flags |= SCHEDM_REPORT_RESTORE;
        tasks_.back().age_ns = age.count();
    }

    // A temporary handle would be gone before the call.
    void report_task(const Queue &&, std::string_view, State, Span<Amount> = {}, const TaskDetails & = {}) = delete;
    void restore_task(const Queue &&, std::string_view, State, Span<Amount> = {}, std::chrono::nanoseconds = {},
                      const TaskDetails & = {}) = delete;

    std::size_t size() const noexcept { return tasks_.size(); }

    // What became of a report, once the batch has been applied.
    Code code(std::size_t index) const { return static_cast<Code>(statuses_.at(index)); }

    void clear() noexcept {
        tasks_.clear();
        queues_.clear();
        statuses_.clear();
        texts_.clear();
        amounts_.clear();
    }

private:
    friend class Reconcile;
    friend class Registry;

    const char *keep(const char *text, std::size_t size) { return texts_.keep(text, size); }
    const Amount *keep(const Amount *amounts, std::size_t count) { return amounts_.keep(amounts, count); }

    std::vector<schedm_task_t> tasks_;
    std::vector<const schedm_queue_t *> queues_;
    std::vector<schedm_status_t> statuses_;
    detail::Arena<char> texts_;
    detail::Arena<Amount> amounts_;
};

} // namespace schedm

#endif

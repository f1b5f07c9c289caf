// The enumerations and the plain values. Include <schedmetrics.hpp>, not this file.

#ifndef SCHEDMETRICS_TYPES_HPP
#define SCHEDMETRICS_TYPES_HPP

#include "../schedmetrics.h"

#include <chrono>
#include <cstddef>
#include <cstdint>
#include <initializer_list>
#include <iterator>
#include <string_view>
#include <type_traits>
#include <utility>

namespace schedm {

enum class View : schedm_view_t {
    native = SCHEDM_VIEW_NATIVE,
    yunikorn = SCHEDM_VIEW_YUNIKORN,
    mesos = SCHEDM_VIEW_MESOS,
    yarn = SCHEDM_VIEW_YARN,
};

// The built-in states. `Registry::declare_state` and `find_state` give further values.
enum class State : schedm_state_t {
    none = SCHEDM_NO_STATE,

    allocated = SCHEDM_ALLOCATED,
    pending = SCHEDM_PENDING,
    preempting = SCHEDM_PREEMPTING,
    reserved = SCHEDM_RESERVED,
    revocable_allocated = SCHEDM_REVOCABLE_ALLOCATED,
    guaranteed = SCHEDM_GUARANTEED,
    max = SCHEDM_MAX,
    fair_share = SCHEDM_FAIR_SHARE,
    total = SCHEDM_TOTAL,
    revocable_total = SCHEDM_REVOCABLE_TOTAL,

    task_pending = SCHEDM_TASK_PENDING,
    task_running = SCHEDM_TASK_RUNNING,
    task_finished = SCHEDM_TASK_FINISHED,
    task_failed = SCHEDM_TASK_FAILED,
    task_killed = SCHEDM_TASK_KILLED,
    task_evicted = SCHEDM_TASK_EVICTED,
    task_lost = SCHEDM_TASK_LOST,

    app_pending = SCHEDM_APP_PENDING,
    app_running = SCHEDM_APP_RUNNING,
    app_completed = SCHEDM_APP_COMPLETED,
    app_failed = SCHEDM_APP_FAILED,
    app_killed = SCHEDM_APP_KILLED,
    app_rejected = SCHEDM_APP_REJECTED,
};

enum class StateKind : schedm_state_kind_t {
    resources = SCHEDM_STATE_OF_RESOURCES,
    task = SCHEDM_STATE_OF_TASK,
    app = SCHEDM_STATE_OF_APP,
};

enum class Phase : schedm_phase_t {
    waiting = SCHEDM_PHASE_WAITING,
    holding = SCHEDM_PHASE_HOLDING,
    paused = SCHEDM_PHASE_PAUSED,
    ended = SCHEDM_PHASE_ENDED,
    usage = SCHEDM_PHASE_USAGE,
    setting = SCHEDM_PHASE_SETTING,
};

enum class Kind : schedm_kind_t {
    counter = SCHEDM_COUNTER,
    gauge = SCHEDM_GAUGE,
    histogram = SCHEDM_HISTOGRAM,
    timer = SCHEDM_TIMER,
};

enum class Scope : schedm_scope_t {
    own = SCHEDM_OWN,
    subtree = SCHEDM_SUBTREE,
    last_window = SCHEDM_LAST_WINDOW,
    open_window = SCHEDM_OPEN_WINDOW,
};

// Why a task waits. `Registry::declare_cause` and `find_cause` give further values.
enum class Cause : schedm_cause_t {
    none = SCHEDM_NO_CAUSE,
    unknown = SCHEDM_CAUSE_UNKNOWN,
    capacity = SCHEDM_CAUSE_CAPACITY,
    placement = SCHEDM_CAUSE_PLACEMENT,
    priority = SCHEDM_CAUSE_PRIORITY,
    gang = SCHEDM_CAUSE_GANG,
    queue_limit = SCHEDM_CAUSE_QUEUE_LIMIT,
    user_limit = SCHEDM_CAUSE_USER_LIMIT,
};

// Whether the scheduler may start a task that waits for the cause, or policy bars it.
enum class CauseKind : schedm_cause_kind_t { eligible = SCHEDM_ELIGIBLE_CAUSE, limited = SCHEDM_LIMITED_CAUSE };

// What stands in a waiting task's way, as the library works it out. docs/verdicts.md explains each.
enum class Obstacle : schedm_obstacle_t {
    not_waiting = SCHEDM_NOT_WAITING,
    barred = SCHEDM_OBSTACLE_BARRED,
    too_large = SCHEDM_OBSTACLE_TOO_LARGE,
    limit = SCHEDM_OBSTACLE_LIMIT,
    full = SCHEDM_OBSTACLE_FULL,
    fragmented = SCHEDM_OBSTACLE_FRAGMENTED,
    placement = SCHEDM_OBSTACLE_PLACEMENT,
    none = SCHEDM_OBSTACLE_NONE,
};

// From `Registry::mark`. A sweep with `none` does nothing.
enum class Mark : schedm_mark_t { none = 0 };

// What a reset clears. Join them with `|`.
enum class Reset : std::uint32_t {
    gauges = 0,
    counters_too = SCHEDM_RESET_COUNTERS,
    keep_settings = SCHEDM_RESET_KEEP_SETTINGS,
};

constexpr Reset operator|(Reset first, Reset second) noexcept {
    return static_cast<Reset>(static_cast<std::uint32_t>(first) | static_cast<std::uint32_t>(second));
}

// Whether a move raises the counter of entries.
enum class Move : std::uint32_t { counted = 0, uncounted = SCHEDM_MOVE_UNCOUNTED };

enum class LogLevel : std::uint32_t { warning = SCHEDM_LOG_WARNING, error = SCHEDM_LOG_ERROR };

using Resource = schedm_resource_t;
// An index into a task's `dimensions`.
using Dimension = schedm_dimension_t;
using Amount = schedm_amount_t;
using StateCount = schedm_state_count_t;
using QueueTotals = schedm_queue_totals_t;
using Waiting = schedm_waiting_t;
using Balance = schedm_balance_t;
using Bucket = schedm_bucket_t;
using Time = std::chrono::time_point<std::chrono::system_clock, std::chrono::nanoseconds>;

struct Label {
    std::string_view name;
    std::string_view value;
};

// Borrows a braced list or a contiguous container for one call. Do not keep one.
template <class T>
class Span {
public:
    Span() noexcept = default;
    explicit Span(const T *data, std::size_t size) noexcept : data_(data), size_(size) {}
    Span(std::initializer_list<T> items) noexcept : Span(items.begin(), items.size()) {}

    template <class Container, class = std::enable_if_t<
                                   std::is_same_v<decltype(std::data(std::declval<const Container &>())), const T *>>>
    Span(const Container &items) noexcept : Span(std::data(items), std::size(items)) {}

    const T *data() const noexcept { return data_; }
    std::size_t size() const noexcept { return size_; }
    const T *begin() const noexcept { return data_; }
    const T *end() const noexcept { return data_ + size_; }

private:
    const T *data_ = nullptr;
    std::size_t size_ = 0;
};

// The version of the library that is loaded, as major * 1,000,000 + minor * 1,000 + patch.
inline std::uint32_t version() noexcept {
    return schedm_version();
}

} // namespace schedm

#endif

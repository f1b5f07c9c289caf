// Families and their series. Include <schedmetrics.hpp>, not this file.

#ifndef SCHEDMETRICS_INSTRUMENTS_HPP
#define SCHEDMETRICS_INSTRUMENTS_HPP

#include "queue.hpp"

#include <array>
#include <optional>

namespace schedm {

class Counter : public detail::Handle<schedm_counter_t, schedm_counter_free> {
public:
    using Handle::Handle;

    void add(std::uint64_t n = 1) const noexcept { schedm_counter_add(get(), n); }

    template <class Number, class = std::enable_if_t<std::is_floating_point_v<Number>>>
    void add(Number amount) const noexcept {
        schedm_counter_add_double(get(), static_cast<double>(amount));
    }

    // Without any fraction.
    std::uint64_t read(Scope scope = Scope::own) const {
        return detail::output_of<std::uint64_t>(schedm_counter_read, get(), detail::to_c(scope));
    }

    double read_double(Scope scope = Scope::own) const {
        return detail::output_of<double>(schedm_counter_read_double, get(), detail::to_c(scope));
    }
};

class Gauge : public detail::Handle<schedm_gauge_t, schedm_gauge_free> {
public:
    using Handle::Handle;

    void set(double value) const noexcept { schedm_gauge_set(get(), value); }
    void add(double delta) const noexcept { schedm_gauge_add(get(), delta); }

    double read(Scope scope = Scope::own) const {
        return detail::output_of<double>(schedm_gauge_read, get(), detail::to_c(scope));
    }
};

// A histogram's recordings, in their own unit: nanoseconds for a timer.
struct Summary {
    std::uint64_t count;
    double sum;
    double mean;
    // One value for each quantile that was asked for.
    std::vector<double> quantiles;
};

namespace detail {

inline Summary read_histogram(const schedm_histogram_t *histogram, Scope scope, Span<double> quantiles) {
    std::vector<double> values(quantiles.size());
    const auto summary = output_of<schedm_summary_t>(schedm_histogram_read, histogram, to_c(scope), quantiles.data(),
                                                     values.data(), values.size());
    return {summary.count, summary.sum, summary.mean, std::move(values)};
}

} // namespace detail

// A series of a timer family, or of a histogram family of whole numbers.
class Histogram : public detail::Handle<schedm_histogram_t, schedm_histogram_free> {
public:
    using Handle::Handle;

    void record(std::uint64_t value) const noexcept { schedm_histogram_record(get(), value); }

    template <class Rep, class Period>
    void record(std::chrono::duration<Rep, Period> duration) const noexcept {
        if constexpr (std::is_same_v<decltype(duration), std::chrono::nanoseconds>) {
            record(detail::to_c(duration));
        } else {
            record(detail::whole_to_c(std::chrono::duration<long double, std::nano>(duration).count()));
        }
    }

    // A timer would take seconds as nanoseconds, so pass a duration. Other fractions need a `FractionalHistogram`.
    template <class Number, class = std::enable_if_t<std::is_floating_point_v<Number>>>
    void record(Number) const = delete;

    Summary read(Scope scope = Scope::own, Span<double> quantiles = {}) const {
        return detail::read_histogram(get(), scope, quantiles);
    }
};

// A series of a family from `Registry::declare_fractional_histogram`.
class FractionalHistogram : public detail::Handle<schedm_histogram_t, schedm_histogram_free> {
public:
    using Handle::Handle;

    void record(double value) const noexcept { schedm_histogram_record_double(get(), value); }

    Summary read(Scope scope = Scope::own, Span<double> quantiles = {}) const {
        return detail::read_histogram(get(), scope, quantiles);
    }
};

// Records the time from its making to the end of its scope. The timer's handle must outlive it.
class ScopeTimer {
public:
    explicit ScopeTimer(const Histogram &timer) noexcept : timer_(timer) {}
    explicit ScopeTimer(const Histogram &&) = delete;
    ScopeTimer(const ScopeTimer &) = delete;
    ScopeTimer &operator=(const ScopeTimer &) = delete;
    ~ScopeTimer() { timer_.record(std::chrono::steady_clock::now() - start_); }

private:
    const Histogram &timer_;
    std::chrono::steady_clock::time_point start_ = std::chrono::steady_clock::now();
};

// Its series goes with it. That never waits, so a call that has begun may outlast the handle.
class [[nodiscard]] PullGauge : public detail::Handle<schedm_pull_gauge_t, schedm_pull_gauge_free> {
public:
    using Handle::Handle;
};

// Label values go in the order of the family's labels. An empty queue handle stands for the cluster.
//
// Opening a series that exists costs a lookup and no allocation, so `open_counter({user}).add()` needs no cache.
class Family : public detail::Handle<schedm_family_t, schedm_family_free> {
public:
    using Handle::Handle;

    Counter open_counter(Span<std::string_view> label_values = {}, const Queue &queue = {}) const {
        return open<Counter>(schedm_counter_open, label_values, queue);
    }

    Gauge open_gauge(Span<std::string_view> label_values = {}, const Queue &queue = {}) const {
        return open<Gauge>(schedm_gauge_open, label_values, queue);
    }

    Histogram open_histogram(Span<std::string_view> label_values = {}, const Queue &queue = {}) const {
        return open<Histogram>(schedm_histogram_open, label_values, queue);
    }

    FractionalHistogram open_fractional_histogram(Span<std::string_view> label_values = {},
                                                  const Queue &queue = {}) const {
        return open<FractionalHistogram>(schedm_histogram_open, label_values, queue);
    }

    // `pull()` returns a number, or an optional one. Nothing, or an exception, leaves the series out of that page.
    // It is destroyed after its last call, on any thread, so it should own what it uses.
    template <class Pull>
    PullGauge open_pull_gauge(Span<std::string_view> label_values, Pull pull, const Queue &queue = {}) const {
        const auto values = detail::all_to_c(label_values);
        const schedm_pull_fn call = [](void *context, double *value) noexcept -> std::int32_t {
            std::optional<double> result;
            detail::contain([&] { result = (*static_cast<Pull *>(context))(); });
            *value = result.value_or(0);
            return result ? 0 : 1;
        };
        // The library releases the context even if it refuses the call.
        return PullGauge(detail::output_of<schedm_pull_gauge_t *>(schedm_pull_gauge_open, get(), queue.get(),
                                                                  values.data(), values.size(), call,
                                                                  new Pull(std::move(pull)), &detail::release<Pull>));
    }

    // Removes the series that have all of these labels. Here an empty queue handle stands for all queues.
    Status remove_series(Span<Label> labels = {}, const Queue &queue = {}) const {
        const auto wanted = detail::all_to_c(labels);
        return detail::call(schedm_family_remove_series, get(), queue.get(), wanted.data(), wanted.size());
    }

private:
    template <class Series, class Function>
    Series open(Function function, Span<std::string_view> label_values, const Queue &queue) const {
        const auto open_with = [&](const schedm_str_t *values) {
            return Series(
                detail::output_of<decltype(Series().get())>(function, get(), queue.get(), values, label_values.size()));
        };
        // Room for the most labels that a family can have. More go to the library too, for it to refuse.
        std::array<schedm_str_t, 32> values;
        if (label_values.size() > values.size()) {
            return open_with(detail::all_to_c(label_values).data());
        }
        for (std::size_t index = 0; index < label_values.size(); index++) {
            values[index] = detail::to_c(label_values.data()[index]);
        }
        return open_with(label_values.size() == 0 ? nullptr : values.data());
    }
};

} // namespace schedm

#endif

// Counters and timers, by handle.
#include "harness.hpp"

#include <prometheus/counter.h>
#include <prometheus/histogram.h>

#include <atomic>
#include <cmath>
#include <future>
#include <random>
#include <vector>

namespace {

constexpr size_t batch = 65'536;
constexpr double round_nanos = 2e7;

// Calls `record` with 0 to `batch` on each thread, over and over. Gives the number of calls.
template <typename Record>
uint64_t serve_calls(size_t threads, Record record) {
    std::atomic<uint64_t> total = 0;
    serve([&] {
        std::atomic<size_t> ready = 0;
        const auto nanos_per_call = [&, record] {
            for (++ready; ready < threads;) {
            }
            const auto start = Clock::now();
            uint64_t calls = 0;
            for (; nanos_since(start) < round_nanos; calls += batch) {
                for (size_t call = 0; call < batch; ++call) {
                    record(call);
                }
            }
            total += calls;
            return nanos_since(start) / static_cast<double>(calls);
        };
        std::vector<std::future<double>> costs(threads);
        for (auto &cost : costs) {
            cost = std::async(std::launch::async, nanos_per_call);
        }
        double sum = 0;
        for (auto &cost : costs) {
            sum += cost.get();
        }
        return Figures{{"ns", sum / static_cast<double>(threads)}};
    });
    return total;
}

// From 10 microseconds to a second, evenly on a logarithmic scale.
template <typename Value>
std::vector<Value> latencies(double units_per_second) {
    std::mt19937 random(1);
    std::uniform_real_distribution<double> exponent(-5, 0);
    std::vector<Value> values(batch);
    for (auto &value : values) {
        value = static_cast<Value>(std::pow(10, exponent(random)) * units_per_second);
    }
    return values;
}

} // namespace

void atomic_floor(size_t threads) {
    alignas(128) std::atomic<uint64_t> word = 0;
    const auto calls = serve_calls(threads, [&word](size_t) { word.fetch_add(1, std::memory_order_relaxed); });
    finish(calls, "sched_messages_total{type=\"heartbeat\"} " + std::to_string(word) + "\n");
}

void our_counter(size_t threads) {
    auto *registry = new_registry();
    auto *counter = make<schedm_counter_t *>(schedm_open_message_counter, registry, schedm_str("heartbeat"));
    const auto calls = serve_calls(threads, [counter](size_t) { schedm_counter_add(counter, 1); });
    finish(calls, page_of(registry));
}

void peer_counter(size_t threads) {
    prometheus::Registry registry;
    auto &family = prometheus::BuildCounter().Name("sched_messages_total").Register(registry);
    auto &counter = family.Add({{"type", "heartbeat"}});
    const auto calls = serve_calls(threads, [&counter](size_t) { counter.Increment(); });
    finish(calls, page_of(registry));
}

void our_timer(size_t threads) {
    auto *registry = new_registry();
    auto *timer = make<schedm_histogram_t *>(schedm_open_latency_timer, registry, schedm_str("schedule"));
    const auto values = latencies<uint64_t>(1e9);
    const auto calls = serve_calls(
        threads, [timer, nanos = values.data()](size_t call) { schedm_histogram_record(timer, nanos[call]); });
    finish(calls, page_of(registry));
}

void peer_timer(size_t threads) {
    prometheus::Registry registry;
    auto &family = prometheus::BuildHistogram().Name("sched_latency_seconds").Register(registry);
    const prometheus::Histogram::BucketBoundaries our_bounds = {1e-5, 2.5e-5, 5e-5,  1e-4, 2.5e-4, 5e-4, 1e-3, 2.5e-3,
                                                                5e-3, 0.01,   0.025, 0.05, 0.1,    0.25, 0.5,  1,
                                                                2.5,  5,      10,    25,   50,     100,  1000};
    auto &timer = family.Add({{"operation", "schedule"}}, our_bounds);
    const auto values = latencies<double>(1);
    const auto calls =
        serve_calls(threads, [&timer, seconds = values.data()](size_t call) { timer.Observe(seconds[call]); });
    finish(calls, page_of(registry));
}

// What the workloads share. bench/README.md describes how a worker talks to the driver.
#ifndef BENCH_HARNESS_HPP
#define BENCH_HARNESS_HPP

#include <malloc.h>
#include <prometheus/registry.h>
#include <prometheus/text_serializer.h>
#include <schedmetrics.h>

#include <chrono>
#include <cstdint>
#include <functional>
#include <iostream>
#include <map>
#include <stdexcept>
#include <string>

using Clock = std::chrono::steady_clock;
using Figures = std::map<std::string, double>;

inline double nanos_since(Clock::time_point start) {
    return std::chrono::duration<double, std::nano>(Clock::now() - start).count();
}

template <typename Work>
double nanos_of(Work work) {
    const auto start = Clock::now();
    work();
    return nanos_since(start);
}

inline schedm_str_t text(const std::string &string) {
    return {string.data(), string.size()};
}

// Live bytes, the allocator's own overhead included.
inline double heap_bytes() {
    const auto heap = mallinfo2();
    return static_cast<double>(heap.uordblks + heap.hblkhd);
}

// Runs a round for each line of input.
template <typename Round>
void serve(Round round) {
    for (std::string line; std::getline(std::cin, line);) {
        for (const auto &[name, value] : round()) {
            std::cout << name << '=' << value << ' ';
        }
        std::cout << std::endl;
    }
}

inline void finish(uint64_t recorded, const std::string &page) {
    std::cout << recorded << '\n' << page;
}

// Calls the library, and throws what it refuses.
template <typename Function, typename... Arguments>
void call(Function function, Arguments... arguments) {
    schedm_error_t error;
    if (function(arguments..., &error) != SCHEDM_OK) {
        throw std::runtime_error(error.message);
    }
}

// As `call`, for a function with one output. Handles last as long as the process.
template <typename Output, typename Function, typename... Arguments>
Output make(Function function, Arguments... arguments) {
    Output output{};
    call(function, arguments..., &output);
    return output;
}

inline schedm_registry_t *new_registry(uint32_t flags = 0) {
    schedm_options_t options{};
    options.size = sizeof options;
    options.flags = flags;
    options.max_queues = 1'000'000;
    return make<schedm_registry_t *>(schedm_registry_new, &options);
}

inline void report_node(const schedm_queue_t *top, const std::string &id, const schedm_amount_t *capacity,
                        const schedm_amount_t *unused, size_t types) {
    schedm_node_t node{};
    node.size = sizeof node;
    node.id = text(id);
    node.capacity = capacity;
    node.free_amounts = unused;
    node.capacity_count = node.free_count = types;
    call(schedm_report_node, top, &node);
}

inline int32_t append(void *page, const char *data, size_t len) {
    static_cast<std::string *>(page)->append(data, len);
    return 0;
}

inline void render(const schedm_registry_t *registry, schedm_request_t request, std::string &page) {
    request.size = sizeof request;
    page.clear();
    const schedm_head_fn only_200 = [](void *, uint32_t status, const schedm_label_t *, size_t) {
        return static_cast<int32_t>(status != 200);
    };
    call(schedm_respond, registry, &request, only_200, append, &page);
}

inline std::string page_of(const schedm_registry_t *registry) {
    std::string page;
    render(registry, {}, page);
    return page;
}

inline std::string page_of(const prometheus::Registry &registry) {
    return prometheus::TextSerializer().Serialize(registry.Collect());
}

// The workloads. Their argument is a number of threads, of tasks or of queues.
void atomic_floor(size_t threads);
void our_counter(size_t threads);
void peer_counter(size_t threads);
void our_timer(size_t threads);
void peer_timer(size_t threads);
void our_tasks(size_t tasks);
void our_judged_tasks(size_t tasks);
void our_judged_tasks_of_few_sizes(size_t tasks);
void our_guaranteed_tasks(size_t tasks);
void our_unguaranteed_tasks(size_t tasks);
void our_tasks_on_threads(size_t threads);
void our_tasks_with_dimensions(size_t tasks);
void our_spread_tasks(size_t tasks);
void our_sibling_tasks(size_t tasks);
void peer_tasks(size_t tasks);
void our_pass(size_t tasks);
void our_ticker(size_t asks);
void our_text(size_t queues);
void peer_text(size_t queues);
void our_protobuf(size_t queues);
void our_gzip(size_t queues);
void our_http(size_t queues);
void our_wait(size_t queues);
void wait_floor(size_t queues);

// By work and subject.
using Workloads = std::map<std::pair<std::string, std::string>, std::function<void(size_t)>>;
Workloads stall_workloads();

#endif

// A host that follows the docs of release 1.0. It fills aggregates by position, and mixes in the C API.

#include <schedmetrics.hpp>

#include <iostream>

using namespace std::chrono_literals;
using schedm::State;

static void check(bool holds, const char *what) {
    if (!holds) {
        throw std::runtime_error(what);
    }
}

int main() {
    schedm::Options options{schedm::View::native, "old", "", {{"user", "ops"}}};
    options.manual_clock = schedm::Time(100s);
    options.max_queues = 2;
    const schedm::Registry registry(options);

    schedm_queue_t *raw = nullptr;
    schedm_register_queue(registry.get(), schedm_str("root.a"), &raw, nullptr);
    const schedm::Queue queue(raw);
    auto refusal = schedm::Code::ok;
    try {
        registry.register_queue("root.b");
    } catch (const schedm::Error &error) {
        refusal = error.code();
    }
    check(refusal == schedm::Code::limit, "the limit");

    schedm_registry_t *other = nullptr;
    schedm_registry_new(nullptr, &other, nullptr);
    check(schedm::Registry(other).set_leader(true).ok(), "an adopted registry");

    const auto cpu = registry.register_resource("cpu");
    queue.set_resources(State::guaranteed, {{cpu, 8}}).check();
    queue.report_app("job", State::app_running).check();
    queue.report_task("one", State::task_pending, {{cpu, 2}}).check();
    registry.set_time(schedm::Time(103s)).check();
    queue.report_task("one", State::task_running, {}, {"agent", "started"}).check();
    queue.restore_task("two", State::task_pending, {}, 5s).check();
    const auto totals = queue.read_totals();
    check(totals.allocations == 1 && totals.wait_seconds == 3 && totals.oldest_wait_seconds == 5, "the totals");

    registry.declare_family({schedm::Kind::counter, "preempted"}).open_counter().add(4);
    const auto batch = registry.declare_family({schedm::Kind::histogram, "batch", "", {}, "", {10}}).open_histogram();
    batch.record(7);
    check(batch.read().mean == 7, "the summary");
    const auto nodes = registry.find_family("nodes").open_pull_gauge({"active"}, [] { return 3; });
    check(registry.start_exporter("127.0.0.1:0", {"t"}).port() != 0, "the port");

    bool found = false;
    registry.visit(schedm::View::native, [&](const schedm::Sample &sample) {
        found |= sample.name == "old_batch" && sample.value == 7 && sample.buckets.begin()->bound == 10;
    });
    check(found, "the visit");
    registry.respond(
        {"GET", "/metrics"}, [](int status, schedm::Span<schedm::Label>) { check(status == 200, "the status"); },
        [](std::string_view bytes) { std::cout << bytes; });
}

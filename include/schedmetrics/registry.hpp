// The registry, which gives every other handle. Include <schedmetrics.hpp>, not this file.

#ifndef SCHEDMETRICS_REGISTRY_HPP
#define SCHEDMETRICS_REGISTRY_HPP

#include "instruments.hpp"
#include "options.hpp"
#include "pages.hpp"

namespace schedm {

// A value that could not be read is -1.
struct HistoryRecord {
    Time time;
    std::int64_t apps;
    std::int64_t containers;
};

// Owns a scheduler's metrics. Its other handles may outlive it, as orphans.
class Registry : public detail::Handle<schedm_registry_t, schedm_registry_free> {
public:
    using Handle::Handle;

    // Unlike the other handles, a default registry is a live one.
    Registry() : Registry(Options()) {}
    explicit Registry(const Options &options) : Handle(detail::new_registry(options)) {}

    // Does what the destructor does, but leaves this handle valid for threads that still use it.
    void close() const noexcept { schedm_registry_close(get()); }

    // Clears the ledger, the resource sets and the state counts. Queues and handles stay live.
    Status reset(Reset what = Reset::gauges) const noexcept {
        return detail::call(schedm_reset, get(), detail::to_c(what));
    }

    // Advances a manual clock.
    Status set_time(Time time) const noexcept {
        return detail::call(schedm_set_time, get(), time.time_since_epoch().count());
    }

    // Queues, states and resource types.

    Queue register_queue(std::string_view path) const {
        return Queue(detail::ask<schedm_queue_t *>(schedm_register_queue, get(), detail::to_c(path)));
    }

    Queue cluster() const { return Queue(detail::ask<schedm_queue_t *>(schedm_get_cluster, get())); }

    Status remove_queue(std::string_view path) const noexcept {
        return detail::call(schedm_remove_queue, get(), detail::to_c(path));
    }

    State declare_state(StateKind kind, std::string_view name, Phase phase) const {
        return static_cast<State>(detail::ask<schedm_state_t>(schedm_declare_state, get(), detail::to_c(kind),
                                                              detail::to_c(name), detail::to_c(phase)));
    }

    // Also writes the state's phase, if asked.
    State find_state(StateKind kind, std::string_view name, Phase *phase = nullptr) const {
        schedm_state_t state = 0;
        const auto found =
            detail::ask<schedm_phase_t>(schedm_find_state, get(), detail::to_c(kind), detail::to_c(name), &state);
        if (phase != nullptr) {
            *phase = static_cast<Phase>(found);
        }
        return static_cast<State>(state);
    }

    Resource register_resource(std::string_view name) const {
        return detail::ask<Resource>(schedm_register_resource, get(), detail::to_c(name));
    }

    // The built-in families.

    Status count_task_status(State state, std::string_view source, std::string_view reason) const noexcept {
        return detail::call(schedm_count_task_status, get(), detail::to_c(state), detail::to_c(source),
                            detail::to_c(reason));
    }

    Status count_message(std::string_view type) const noexcept {
        return detail::call(schedm_count_message, get(), detail::to_c(type));
    }

    Status record_latency(std::string_view operation, std::chrono::nanoseconds latency) const noexcept {
        return detail::call(schedm_record_latency, get(), detail::to_c(operation), detail::to_c(latency));
    }

    Status set_nodes(std::string_view state, std::uint64_t count) const noexcept {
        return detail::call(schedm_set_nodes, get(), detail::to_c(state), count);
    }

    Status set_frameworks(std::string_view state, std::uint64_t count) const noexcept {
        return detail::call(schedm_set_frameworks, get(), detail::to_c(state), count);
    }

    Status set_leader(bool leads) const noexcept { return detail::call(schedm_set_leader, get(), leads ? 1 : 0); }

    Counter open_message_counter(std::string_view type) const {
        return Counter(detail::ask<schedm_counter_t *>(schedm_open_message_counter, get(), detail::to_c(type)));
    }

    Histogram open_latency_timer(std::string_view operation) const {
        return Histogram(detail::ask<schedm_histogram_t *>(schedm_open_latency_timer, get(), detail::to_c(operation)));
    }

    // The host's families.

    Family declare_family(const FamilyOptions &options) const { return Family(detail::declare_family(get(), options)); }

    Family find_family(std::string_view name) const {
        return Family(detail::ask<schedm_family_t *>(schedm_find_family, get(), detail::to_c(name)));
    }

    // History.

    // Zeros give a minute, and 1,440 records.
    Status start_history(std::chrono::nanoseconds period = {}, std::uint64_t capacity = 0) const noexcept {
        // A negative period goes as one that is too short, for the library to refuse.
        return detail::call(schedm_start_history, get(), period.count() < 0 ? 1 : detail::to_c(period), capacity);
    }

    Status stop_history() const noexcept { return detail::call(schedm_stop_history, get()); }

    Status add_history(std::int64_t apps, std::int64_t containers) const noexcept {
        return detail::call(schedm_add_history, get(), apps, containers);
    }

    // Oldest first.
    std::vector<HistoryRecord> read_history() const {
        std::vector<schedm_history_record_t> found;
        std::size_t total = 0;
        do {
            found.resize(total);
            total = detail::ask<std::size_t>(schedm_read_history, get(), found.data(), found.size());
        } while (total > found.size());
        std::vector<HistoryRecord> records;
        records.reserve(total);
        for (const auto &record : Span<schedm_history_record_t>(found.data(), total)) {
            records.push_back({Time(std::chrono::nanoseconds(record.time_ns)), record.apps, record.containers});
        }
        return records;
    }

    // Pages. A callback below that returns a bool stops the call with false.

    // `address` is `host:port`. Port 0 picks a free one, and empty is `127.0.0.1:9464`.
    Exporter start_exporter(std::string_view address = {}, const ExporterOptions &given = {}) const {
        schedm_exporter_options_t options{};
        options.size = sizeof options;
        options.token = detail::to_c(given.token);
        options.max_connections = given.max_connections;
        options.timeout_ns = detail::option_to_c(given.timeout);
        return Exporter(
            detail::ask<schedm_exporter_t *>(schedm_start_exporter, get(), detail::to_c(address), &options));
    }

    // Streams a page to `write(std::string_view)`.
    template <class Write>
    void render(std::string_view target, Write &&write) const {
        std::nullptr_t no_head{};
        detail::Receiver<std::nullptr_t, Write> receiver{no_head, write};
        receiver.relay.finish(detail::call(schedm_render, get(), detail::to_c(target), receiver.take_bytes, &receiver));
    }

    std::string render(std::string_view target = "/metrics") const {
        std::string page;
        render(target, [&page](std::string_view bytes) { page += bytes; });
        return page;
    }

    // Answers as the exporter would: `head(int status, Span<Label> headers)` once, then `write(std::string_view)`.
    template <class Head, class Write>
    void respond(const Request &given, Head &&head, Write &&write) const {
        schedm_request_t request{};
        request.size = sizeof request;
        request.method = detail::to_c(given.method);
        request.target = detail::to_c(given.target);
        request.accept = detail::to_c(given.accept);
        request.accept_encoding = detail::to_c(given.accept_encoding);
        detail::Receiver<Head, Write> receiver{head, write};
        receiver.relay.finish(
            detail::call(schedm_respond, get(), &request, receiver.take_head, receiver.take_bytes, &receiver));
    }

    // Passes each sample of one snapshot to `take(const Sample &)`.
    template <class Visit>
    void visit(View view, Visit &&take) const {
        detail::Visitor<Visit> visitor{take};
        visitor.relay.finish(detail::call(schedm_visit, get(), detail::to_c(view), visitor.take, &visitor));
    }

    // The sum of the native page's samples that have this whole name and at least these labels. It costs a scrape.
    double read_sample(std::string_view name, Span<Label> labels = {}) const {
        const auto wanted = detail::all_to_c(labels);
        return detail::ask<double>(schedm_read_sample, get(), detail::to_c(name), wanted.data(), wanted.size());
    }
};

} // namespace schedm

#endif

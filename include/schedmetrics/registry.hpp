// The registry, which gives every other handle. Include <schedmetrics.hpp>, not this file.

#ifndef SCHEDMETRICS_REGISTRY_HPP
#define SCHEDMETRICS_REGISTRY_HPP

#include "batch.hpp"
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
    // Without this, the braces of `Registry registry({})` would be a null C handle.
    explicit Registry(std::initializer_list<detail::NoOptions>) : Registry() {}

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

    // For a host that mirrors another process and has lost sight of it. An empty reason ends that.
    Status set_stale(std::string_view reason) const noexcept {
        return detail::call(schedm_set_stale, get(), detail::to_c(reason));
    }

    // Queues and partitions.

    Queue register_queue(std::string_view path) const {
        return Queue(detail::output_of<schedm_queue_t *>(schedm_register_queue, get(), detail::to_c(path)));
    }

    Queue cluster() const { return Queue(detail::output_of<schedm_queue_t *>(schedm_get_cluster, get())); }

    Status remove_queue(std::string_view path) const noexcept {
        return detail::call(schedm_remove_queue, get(), detail::to_c(path));
    }

    // Gives the partition's top, through which its queues are registered.
    Queue register_partition(std::string_view name) const {
        return Queue(detail::output_of<schedm_queue_t *>(schedm_register_partition, get(), detail::to_c(name)));
    }

    Status remove_partition(std::string_view name) const noexcept {
        return detail::call(schedm_remove_partition, get(), detail::to_c(name));
    }

    // States, resource types, causes, dimensions and shapes.

    State declare_state(StateKind kind, std::string_view name, Phase phase) const {
        return static_cast<State>(detail::output_of<schedm_state_t>(schedm_declare_state, get(), detail::to_c(kind),
                                                                    detail::to_c(name), detail::to_c(phase)));
    }

    // Also writes the state's phase, if asked.
    State find_state(StateKind kind, std::string_view name, Phase *phase = nullptr) const {
        schedm_state_t state = 0;
        const auto found =
            detail::output_of<schedm_phase_t>(schedm_find_state, get(), detail::to_c(kind), detail::to_c(name), &state);
        if (phase != nullptr) {
            *phase = static_cast<Phase>(found);
        }
        return static_cast<State>(state);
    }

    Resource register_resource(std::string_view name) const {
        return detail::output_of<Resource>(schedm_register_resource, get(), detail::to_c(name));
    }

    Resource declare_resource(const ResourceOptions &given) const {
        schedm_resource_options_t options{};
        options.size = sizeof options;
        options.name = detail::to_c(given.name);
        options.flags = detail::flag(given.ignored, SCHEDM_RESOURCE_IGNORED);
        options.unit = detail::to_c(given.unit);
        options.scale = given.scale;
        return detail::output_of<Resource>(schedm_declare_resource, get(), &options);
    }

    Cause declare_cause(std::string_view name, CauseKind kind) const {
        return static_cast<Cause>(
            detail::output_of<schedm_cause_t>(schedm_declare_cause, get(), detail::to_c(name), detail::to_c(kind)));
    }

    Cause find_cause(std::string_view name) const {
        return static_cast<Cause>(detail::output_of<schedm_cause_t>(schedm_find_cause, get(), detail::to_c(name)));
    }

    Dimension declare_dimension(const DimensionOptions &options) const {
        return detail::output_of<Dimension>(schedm_declare_dimension, get(), detail::to_c(options.name), options.rows,
                                            detail::flag(options.waits, SCHEDM_DIMENSION_WAITS));
    }

    Dimension find_dimension(std::string_view name) const {
        return detail::output_of<Dimension>(schedm_find_dimension, get(), detail::to_c(name));
    }

    // The page then shows how many of this ask would fit, node by node.
    Status declare_shape(std::string_view name, Span<Amount> ask) const noexcept {
        return detail::call(schedm_declare_shape, get(), detail::to_c(name), ask.data(), ask.size());
    }

    // Tasks and nodes, whichever queue they are in.

    // Take one, report all that is there, and sweep with it.
    Mark mark() const { return static_cast<Mark>(detail::output_of<schedm_mark_t>(schedm_mark, get())); }

    // Nothing if the task is not live.
    std::optional<TaskInfo> read_task(std::string_view id) const {
        auto tasks = detail::tasks_from(schedm_read_task, get(), detail::to_c(id));
        return tasks.empty() ? std::nullopt : std::optional(std::move(tasks.front()));
    }

    // The live tasks that have this id, application or name. `most` is up to 1,000.
    std::vector<TaskInfo> find_tasks(std::string_view text, std::size_t most = 1000) const {
        return detail::tasks_from(schedm_find_tasks, get(), detail::to_c(text), most);
    }

    // Applies the reports in order. The status is a success only if each one's is; `batch.code` gives those.
    Status report_tasks(Batch &batch) const noexcept {
        return detail::call(schedm_report_tasks, get(), batch.queues_.data(), batch.tasks_.data(), batch.size(),
                            batch.statuses_.data());
    }

    Status remove_node(std::string_view id) const noexcept {
        return detail::call(schedm_remove_node, get(), detail::to_c(id));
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
        return Counter(detail::output_of<schedm_counter_t *>(schedm_open_message_counter, get(), detail::to_c(type)));
    }

    Histogram open_latency_timer(std::string_view operation) const {
        return Histogram(
            detail::output_of<schedm_histogram_t *>(schedm_open_latency_timer, get(), detail::to_c(operation)));
    }

    // The host's families.

    Family declare_family(const FamilyOptions &options) const {
        return Family(detail::declare_family(schedm_declare_family, get(), options));
    }

    // For such values as costs and ratios. The options' kind is `Kind::histogram`, and these bounds stand for theirs.
    Family declare_fractional_histogram(const FamilyOptions &options, Span<double> buckets = {}) const {
        return Family(detail::declare_family(schedm_declare_fractional_histogram, get(), options, buckets.data(),
                                             buckets.size()));
    }

    Family find_family(std::string_view name) const {
        return Family(detail::output_of<schedm_family_t *>(schedm_find_family, get(), detail::to_c(name)));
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
            total = detail::output_of<std::size_t>(schedm_read_history, get(), found.data(), found.size());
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
        options.tls_cert_file = detail::to_c(given.tls_cert_file);
        options.tls_key_file = detail::to_c(given.tls_key_file);
        options.tls_client_ca_file = detail::to_c(given.tls_client_ca_file);
        options.allowed_hosts = detail::to_c(given.allowed_hosts);
        options.flags = detail::flag(given.public_ids, SCHEDM_EXPORTER_PUBLIC_IDS);
        return Exporter(
            detail::output_of<schedm_exporter_t *>(schedm_start_exporter, get(), detail::to_c(address), &options));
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
        request.scrape_timeout = detail::to_c(given.scrape_timeout);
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

    // The sum of the native page's samples that have this whole name and at least these labels. It costs a scrape,
    // and throws where it would add a queue to its parent.
    double read_sample(std::string_view name, Span<Label> labels = {}) const {
        const auto wanted = detail::all_to_c(labels);
        return detail::output_of<double>(schedm_read_sample, get(), detail::to_c(name), wanted.data(), wanted.size());
    }
};

} // namespace schedm

#endif

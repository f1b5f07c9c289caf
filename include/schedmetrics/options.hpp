// The options of a registry and of what it declares. Include <schedmetrics.hpp>, not this file.

#ifndef SCHEDMETRICS_OPTIONS_HPP
#define SCHEDMETRICS_OPTIONS_HPP

#include "detail.hpp"

#include <functional>
#include <map>
#include <optional>
#include <string>

namespace schedm {

// A field left at zero or empty has the default that `schedm_options_t` gives.
struct Options {
    View view = View::native;
    // The namespace, which starts every name on the native page.
    std::string name_prefix{};
    std::string separator{};
    std::map<std::string, std::string> constant_labels{};
    bool roll_up = true;
    bool legacy_names = true;
    bool history = false;
    bool windows = false;
    // If given, time starts here and stands still but for `Registry::set_time`.
    std::optional<Time> manual_clock{};
    std::chrono::nanoseconds history_period{};
    std::uint64_t history_capacity = 0;
    std::chrono::nanoseconds window{};
    std::chrono::nanoseconds pull_timeout{};
    std::uint64_t max_queues = 0;
    std::uint64_t max_depth = 0;
    std::uint64_t max_path_bytes = 0;
    std::uint64_t max_resource_types = 0;
    std::uint64_t max_tasks = 0;
    std::uint64_t max_apps = 0;
    std::uint64_t max_statuses = 0;
    std::uint64_t max_series = 0;
    std::uint64_t max_series_bytes = 0;
    std::uint64_t max_pull_gauges = 0;
    std::uint64_t max_families = 0;
    std::uint64_t max_text_bytes = 0;
    // It may run on several threads at once.
    std::function<void(LogLevel, std::string_view)> log{};
    // Queues, and not only the cluster, show their runs and their applications' waits.
    bool queue_histograms = false;
    // The status page may show and look up the ids of tasks.
    bool show_task_ids = false;
    // The classic bounds of the ledger's histograms, rising.
    std::vector<std::chrono::nanoseconds> wait_buckets{};
    std::uint64_t max_page_bytes = 0;
    std::uint64_t max_nodes = 0;
    std::uint64_t max_preemption_pairs = 0;
    std::uint64_t max_model_bytes = 0;
};

// As `schedm_resource_options_t`. Only `name` is needed.
struct ResourceOptions {
    std::string name{};
    // For the status page, such as `cores`. It shows `bytes` as KiB, MiB and so on.
    std::string unit{};
    // The units in one of the host's amounts: 0.001 for millicores. 0 is 1.
    double scale = 0;
    // No ask has the type, so it stands in no task's way.
    bool ignored = false;
};

struct DimensionOptions {
    // The label, such as `user`.
    std::string name{};
    // Pairs of a queue and a value that are kept apart; 0 is 10,000.
    std::uint64_t rows = 0;
    // Each row also keeps a histogram of its waits.
    bool waits = false;
};

// As `schedm_family_options_t`. Only `kind` and `name` are needed.
struct FamilyOptions {
    Kind kind{};
    std::string name{};
    std::string help{};
    std::vector<std::string> label_names{};
    std::string unit{};
    // Inclusive upper bounds, rising; in nanoseconds for a timer.
    std::vector<std::uint64_t> buckets{};
    bool striped = false;
    bool per_queue = false;
    // Per queue, and a parent shows the sum of its subtree.
    bool summed = false;
    bool quantiles = true;
    // The name in each view, where `{label}` stands for a label's value.
    std::string yunikorn_name{};
    std::string mesos_name{};
    std::string yarn_name{};
};

namespace detail {

struct NoOptions {};

inline std::uint64_t option_to_c(std::chrono::nanoseconds duration) {
    if (duration.count() < 0) {
        throw Error(Code::invalid_argument, "a duration among the options is negative");
    }
    return to_c(duration);
}

inline schedm_registry_t *new_registry(const Options &given) {
    std::vector<schedm_label_t> labels;
    labels.reserve(given.constant_labels.size());
    for (const auto &[name, value] : given.constant_labels) {
        labels.push_back(to_c(Label{name, value}));
    }
    std::vector<std::uint64_t> wait_buckets;
    wait_buckets.reserve(given.wait_buckets.size());
    for (const auto bound : given.wait_buckets) {
        wait_buckets.push_back(option_to_c(bound));
    }
    schedm_options_t options{};
    options.size = sizeof options;
    options.flags = flag(!given.roll_up, SCHEDM_NO_ROLL_UP) | flag(!given.legacy_names, SCHEDM_NO_LEGACY_NAMES) |
                    flag(given.history, SCHEDM_HISTORY) | flag(given.windows, SCHEDM_WINDOWS) |
                    flag(given.manual_clock.has_value(), SCHEDM_MANUAL_CLOCK) |
                    flag(given.queue_histograms, SCHEDM_QUEUE_HISTOGRAMS) |
                    flag(given.show_task_ids, SCHEDM_SHOW_TASK_IDS);
    options.view = to_c(given.view);
    options.name_prefix = to_c(given.name_prefix);
    options.separator = to_c(given.separator);
    options.constant_labels = labels.data();
    options.constant_label_count = labels.size();
    options.start_time_ns = given.manual_clock.value_or(Time()).time_since_epoch().count();
    options.history_period_ns = option_to_c(given.history_period);
    options.history_capacity = given.history_capacity;
    options.window_ns = option_to_c(given.window);
    options.pull_timeout_ns = option_to_c(given.pull_timeout);
    options.max_queues = given.max_queues;
    options.max_depth = given.max_depth;
    options.max_path_bytes = given.max_path_bytes;
    options.max_resource_types = given.max_resource_types;
    options.max_tasks = given.max_tasks;
    options.max_apps = given.max_apps;
    options.max_statuses = given.max_statuses;
    options.max_series = given.max_series;
    options.max_series_bytes = given.max_series_bytes;
    options.max_pull_gauges = given.max_pull_gauges;
    options.max_families = given.max_families;
    options.max_text_bytes = given.max_text_bytes;
    options.wait_buckets = wait_buckets.data();
    options.wait_bucket_count = wait_buckets.size();
    options.max_page_bytes = given.max_page_bytes;
    options.max_nodes = given.max_nodes;
    options.max_preemption_pairs = given.max_preemption_pairs;
    options.max_model_bytes = given.max_model_bytes;
    if (given.log) {
        using Log = decltype(given.log);
        options.log = [](void *context, std::uint32_t level, schedm_str_t message) noexcept {
            contain([&] { (*static_cast<Log *>(context))(static_cast<LogLevel>(level), from_c(message)); });
        };
        options.log_context = new Log(given.log);
        options.log_release = release<Log>;
    }
    return output_of<schedm_registry_t *>(schedm_registry_new, &options);
}

// `function` takes the options, and then any further arguments.
template <class Function, class... Arguments>
schedm_family_t *declare_family(Function function, const schedm_registry_t *registry, const FamilyOptions &given,
                                Arguments... arguments) {
    const auto label_names = all_to_c(given.label_names);
    schedm_family_options_t options{};
    options.size = sizeof options;
    options.kind = to_c(given.kind);
    options.flags = flag(given.striped, SCHEDM_FAMILY_STRIPED) | flag(given.per_queue, SCHEDM_FAMILY_PER_QUEUE) |
                    flag(given.summed, SCHEDM_FAMILY_SUMMED) | flag(!given.quantiles, SCHEDM_FAMILY_NO_QUANTILES);
    options.name = to_c(given.name);
    options.help = to_c(given.help);
    options.unit = to_c(given.unit);
    options.label_names = label_names.data();
    options.label_count = label_names.size();
    options.buckets = given.buckets.data();
    options.bucket_count = given.buckets.size();
    options.yunikorn_name = to_c(given.yunikorn_name);
    options.mesos_name = to_c(given.mesos_name);
    options.yarn_name = to_c(given.yarn_name);
    return output_of<schedm_family_t *>(function, registry, &options, arguments...);
}

} // namespace detail
} // namespace schedm

#endif

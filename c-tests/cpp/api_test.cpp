// Each call of the header reaches its C function, with its arguments in their places.

#include "support.hpp"

#include <array>
#include <cmath>

static_assert(sizeof(Counter) == sizeof(void *) && sizeof(Histogram) == sizeof(void *));
static_assert(!std::is_copy_constructible_v<Queue> && std::is_nothrow_move_assignable_v<Queue>);
static_assert(noexcept(Counter().add()) &&noexcept(Queue().report_task({}, State::none)));
static_assert(!std::is_constructible_v<ScopeTimer, Histogram>, "a timer of a temporary would dangle");

// AddressSanitizer's, which sees the library's allocations too. GCC does not install its header.
extern "C" int __sanitizer_install_malloc_and_free_hooks( // NOLINT(bugprone-reserved-identifier)
    void (*on_malloc)(const volatile void *, std::size_t), void (*on_free)(const volatile void *));

namespace {

struct Api : testing::Test {
    Registry registry{on_manual_clock()};
    Queue root = registry.register_queue("root"), leaf = registry.register_queue("root.a");
    Resource cpus = registry.register_resource("cpus"), mem = registry.register_resource("mem");
};

TEST_F(Api, ResourceSetsComeAsListsOrContainers) {
    EXPECT_TRUE(leaf.set_resources(State::pending, {{cpus, 2}, {mem, 8}}));
    EXPECT_TRUE(leaf.add_resources(State::pending, std::vector<Amount>{{cpus, 0.5}}));
    EXPECT_TRUE(leaf.set_resource(State::pending, mem, 3));
    EXPECT_EQ(leaf.read_resource(State::pending, cpus), 2.5);
    EXPECT_EQ(root.read_resource(State::pending, mem), 0);
    EXPECT_EQ(root.read_resource(State::pending, mem, Scope::subtree), 3);
    EXPECT_TRUE(leaf.set_resources(State::pending, {}));
    EXPECT_EQ(leaf.read_resource(State::pending, cpus), 0);
}

TEST_F(Api, TheLedgerFollowsATask) {
    leaf.report_task("t", State::task_pending, {{cpus, 2}});
    registry.set_time(Time(1003s));
    leaf.report_task("t", State::task_running);
    leaf.report_task("u", State::task_running, {{cpus, 7}}, {{}, {}, State::reserved});
    registry.set_time(Time(1008s));
    leaf.report_task("t", State::task_lost, {}, {"master", "slave_removed"});
    EXPECT_EQ(leaf.read_totals().wait_seconds, 3);
    EXPECT_EQ(leaf.read_resource_seconds(cpus), 2 * 5 + 7 * 5);
    EXPECT_EQ(leaf.read_resource(State::reserved, cpus), 7);
    EXPECT_EQ(samples(registry).at("sched_task_statuses_total,lost,master,slave_removed"), 1);
}

TEST_F(Api, ARestoreMovesNoCounter) {
    leaf.report_app("app", State::app_running);
    registry.reset();
    leaf.restore_app("app", State::app_running);
    leaf.restore_task("old", State::task_pending, {{cpus, 1}}, 90s);
    root.restore_task("skewed", State::task_pending, {}, -5s);
    EXPECT_EQ(leaf.read_count(State::app_running).current, 1);
    EXPECT_EQ(leaf.read_count(State::app_running).entered, 1U);
    EXPECT_EQ(leaf.read_totals().oldest_wait_seconds, 90);
    EXPECT_EQ(root.read_totals().oldest_wait_seconds, 0);
    leaf.reset(Reset::counters_too);
    EXPECT_EQ(leaf.read_count(State::app_running).entered, 0U);
}

TEST_F(Api, DirectCountsAndDeclaredStates) {
    const State paused = registry.declare_state(StateKind::task, "frozen", Phase::paused);
    Phase phase{};
    EXPECT_EQ(registry.find_state(StateKind::task, "frozen", &phase), paused);
    EXPECT_EQ(phase, Phase::paused);
    leaf.set_count(State::task_running, 9);
    leaf.move_count(State::task_running, paused, 2);
    leaf.move_count(State::none, paused, 3, Move::uncounted);
    leaf.count_allocations(5);
    leaf.count_releases();
    EXPECT_EQ(leaf.read_count(State::task_running).current, 7);
    EXPECT_EQ(leaf.read_count(paused).current, 5);
    EXPECT_EQ(leaf.read_count(paused).entered, 2U);
    EXPECT_EQ(registry.cluster().read_totals(Scope::subtree).containers, 4);
}

TEST_F(Api, BuiltInFamilies) {
    registry.count_message("ping");
    registry.open_message_counter("ping").add(2);
    registry.record_latency("cycle", 250ms);
    registry.set_nodes("up", 4);
    registry.set_frameworks("active", 5);
    registry.set_leader(true);
    registry.count_task_status(State::task_failed, "node", "oom");
    const Samples page = samples(registry);
    const Samples wanted{{"sched_messages_total,ping", 3},
                         {"sched_latency_seconds,cycle", 0.25},
                         {"sched_nodes,up", 4},
                         {"sched_frameworks,active", 5},
                         {"sched_leader", 1},
                         {"sched_task_statuses_total,failed,node,oom", 1}};
    EXPECT_TRUE(std::includes(page.begin(), page.end(), wanted.begin(), wanted.end()));
}

TEST_F(Api, AReportGivesAStatusAndAQuestionThrows) {
    const Status status = leaf.report_task("ghost", State::task_killed);
    EXPECT_EQ(status.code(), Code::unknown_id);
    EXPECT_STREQ(status.message(), "unknown task \"ghost\" cannot end");
    EXPECT_EQ(thrown_by([&] { status.check(); }), Code::unknown_id);
    EXPECT_STREQ(leaf.count_releases().message(), "");
    EXPECT_EQ(thrown_by([&] { registry.register_queue("a..b"); }), Code::invalid_argument);
    EXPECT_EQ(thrown_by([&] { registry.find_family("absent"); }), Code::not_found);
}

TEST_F(Api, EmptyAndOrphanedHandlesAreHarmless) {
    Counter().add();
    EXPECT_EQ(Queue().count_releases().code(), Code::null_argument);
    EXPECT_EQ(Exporter().address(), "");
    registry.remove_queue("root.a");
    EXPECT_EQ(thrown_by([&] { leaf.read_totals(); }), Code::gone);
    const Counter counter = registry.open_message_counter("ping");
    registry = Registry();
    counter.add();
    EXPECT_TRUE(root.count_allocations());
    EXPECT_EQ(registry.read_sample("sched_allocations_total"), 0);
}

TEST_F(Api, AFamilyOfQueuesIsSummedAndItsSeriesRemoved) {
    FamilyOptions options{Kind::gauge, "spill", "Spilled data.", {"disk", "tier"}, "bytes"};
    options.summed = true;
    const Family family = registry.declare_family(options);
    const std::string text = "sda and more";
    const Gauge gauge = family.open_gauge({std::string_view(text).substr(0, 3), "hot"}, leaf);
    gauge.set(5);
    gauge.add(-2);
    EXPECT_EQ(gauge.read(), 3);
    EXPECT_EQ(registry.read_sample("sched_queue_spill_bytes", {{"queue", "root"}, {"disk", "sda"}}), 3);
    EXPECT_TRUE(family.remove_series({{"tier", "hot"}}));
    EXPECT_EQ(samples(registry).count("sched_spill_bytes,sda,hot"), 0U);
}

TEST_F(Api, ASeriesByLabelAllocatesNothingAndIsNeverARemovedOne) {
    static thread_local int allocations = 0;
    ASSERT_NE(__sanitizer_install_malloc_and_free_hooks([](const volatile void *, std::size_t) { allocations++; },
                                                        [](const volatile void *) {}),
              0);
    FamilyOptions options{Kind::counter, "retries", "Retries.", {"user", "node"}};
    options.per_queue = true;
    const Family retries = registry.declare_family(options);
    const std::string node(100, 'n');
    const auto allocations_of_an_add = [&] {
        const int before = allocations;
        retries.open_counter({"ann", node}, leaf).add();
        return allocations - before;
    };
    EXPECT_GT(allocations_of_an_add(), 0);
    EXPECT_EQ(allocations_of_an_add(), 0);
    EXPECT_EQ(registry.read_sample("sched_queue_retries_total"), 2);
    retries.remove_series({{"user", "ann"}});
    allocations_of_an_add();
    EXPECT_EQ(registry.read_sample("sched_queue_retries_total"), 1);
    EXPECT_EQ(thrown_by([&] { retries.open_counter(std::vector<std::string_view>(33, "x")); }), Code::invalid_argument);
}

TEST_F(Api, ATimerTakesAnyDurationAndRefusesImpossibleOnes) {
    using Seconds = std::chrono::duration<double>;
    const Histogram timer = registry.open_latency_timer("cycle");
    timer.record(500);
    timer.record(2ms);
    timer.record(Seconds(1.5));
    const double refused = registry.read_sample("sched_refused_total");
    timer.record(-1ns);
    timer.record(Seconds(NAN));
    timer.record(std::chrono::hours::max());
    EXPECT_EQ(registry.read_sample("sched_refused_total"), refused + 3);
    const Summary summary = timer.read(Scope::own, {0.5, 1});
    EXPECT_EQ(summary.sum, 1'502'000'500);
    EXPECT_NEAR(summary.quantiles.at(0), 2e6, 2e6 * 0.011);
    registry.set_time(Time(1010s));
    EXPECT_EQ(timer.read(Scope::last_window).count, 3U);
}

TEST_F(Api, FractionsAreKeptAndImpossibleOnesRefused) {
    const Counter cost = registry.declare_family({Kind::counter, "cost"}).open_counter();
    const auto ratio = registry.declare_fractional_histogram({Kind::histogram, "ratio"}).open_fractional_histogram();
    cost.add(2);
    cost.add(0.5F);
    ratio.record(0.25);
    for (const double impossible : {-0.5, 1.0 * NAN, 1.0 * INFINITY}) {
        cost.add(impossible);
        ratio.record(impossible);
    }
    EXPECT_EQ(std::make_pair(cost.read(), cost.read_double()), std::make_pair(std::uint64_t{2}, 2.5));
    EXPECT_NEAR(ratio.read(Scope::own, {0.5}).quantiles.at(0), 0.25, 0.25 * 0.011);
    EXPECT_EQ(test::value(registry, R"(sched_refused_total{reason="invalid_number"})"), 6);
}

TEST_F(Api, TheTestHelpersNoticeAWrongOrAbsentSample) {
    registry.set_nodes("lost", 2);
    const std::string difference = test::difference(registry, R"(sched_nodes{state="lost"} 3)");
    EXPECT_NE(difference.find(R"(sched_nodes{state="lost"} 2)"), std::string::npos) << difference;
    EXPECT_EQ(thrown_by([&] { test::value(registry, "sched_nodes"); }), Code::not_found);
    EXPECT_EQ(thrown_by([&] { test::difference(registry, "sched_nodes{ 3"); }), Code::invalid_argument);
}

TEST_F(Api, AScopeTimerRecordsWhenItsScopeUnwinds) {
    const Histogram timer = registry.open_latency_timer("cycle");
    const auto work = [&] {
        const ScopeTimer timing(timer);
        std::this_thread::sleep_for(2ms);
        throw Error(Code::system, "work failed");
    };
    EXPECT_EQ(thrown_by(work), Code::system);
    EXPECT_EQ(timer.read().count, 1U);
    EXPECT_GE(timer.read().sum, 2e6);
}

TEST_F(Api, History) {
    EXPECT_EQ(registry.start_history(-1s).code(), Code::invalid_argument);
    EXPECT_TRUE(registry.start_history(5s, 2));
    EXPECT_TRUE(registry.read_history().empty());
    registry.set_time(Time(1011s));
    registry.stop_history();
    registry.add_history(3, 4);
    const auto records = registry.read_history();
    ASSERT_EQ(records.size(), 2U);
    EXPECT_EQ(records[0].time, Time(1010s));
    EXPECT_EQ(records[1].apps * 10 + records[1].containers, 34);
}

TEST_F(Api, AReplyReachesTheHostsServer) {
    int status = 0;
    std::string type, body;
    const auto head = [&](int code, Span<Label> headers) {
        status = code;
        type = headers.begin()->value;
    };
    registry.respond({}, head, [&](std::string_view bytes) { body += bytes; });
    EXPECT_EQ(status, 200);
    EXPECT_EQ(type.rfind("text/plain", 0), 0U);
    EXPECT_EQ(body, registry.render());
    registry.respond({"POST"}, head, [](std::string_view) {});
    EXPECT_EQ(status, 405);
    EXPECT_EQ(thrown_by([&] { registry.render("/absent"); }), Code::not_found);
}

TEST_F(Api, ACallbackMayStopOrThrow) {
    int seen = 0;
    registry.visit(View::native, [&](const Sample &) { return ++seen < 2; });
    EXPECT_EQ(seen, 2);
    const auto raise = [](const auto &...) { throw Error(Code::limit, "the host's own"); };
    EXPECT_EQ(thrown_by([&] { registry.visit(View::native, raise); }), Code::limit);
    EXPECT_EQ(thrown_by([&] { registry.render("/metrics", raise); }), Code::limit);
    EXPECT_EQ(thrown_by([&] { registry.respond({}, raise, [](std::string_view) { FAIL(); }); }), Code::limit);
}

TEST_F(Api, AnExporterGivesItsPortBack) {
    const Exporter first = registry.start_exporter("127.0.0.1:0");
    EXPECT_EQ(first.address(), "127.0.0.1:" + std::to_string(first.port()));
    EXPECT_EQ(thrown_by([&] { (void)registry.start_exporter(first.address()); }), Code::system);
    first.stop();
    EXPECT_EQ(registry.start_exporter(first.address(), {"token", 4, 1s}).port(), first.port());
}

TEST_F(Api, TheExportersFilesReachTheLibrary) {
    ExporterOptions options;
    options.tls_cert_file = "absent-certificate.pem";
    options.tls_key_file = "absent-key.pem";
    EXPECT_EQ(thrown_by([&] { (void)registry.start_exporter("127.0.0.1:0", options); }), Code::invalid_argument);
}

TEST(RegistryOptions, EmptyBracesGiveALiveRegistry) {
    EXPECT_TRUE(Registry({}).count_message("ping"));
    EXPECT_TRUE((Registry{{}}).count_message("ping"));
    EXPECT_TRUE(Registry({View::mesos}).render("/metrics/snapshot").size() > 0);
    EXPECT_FALSE(Registry(nullptr));
    schedm_registry_t *made = nullptr;
    ASSERT_EQ(schedm_registry_new(nullptr, &made, nullptr), SCHEDM_OK);
    EXPECT_EQ(Registry{made}.get(), made);
}

TEST(RegistryOptions, EachReachesTheLibrary) {
    Options options{View::native, "my", "/", {{"zone", "east"}}, false};
    const std::array<std::pair<const char *, std::uint64_t *>, 13> limits{
        {{"queues", &options.max_queues},
         {"depth", &options.max_depth},
         {"path_bytes", &options.max_path_bytes},
         {"resource_types", &options.max_resource_types},
         {"tasks", &options.max_tasks},
         {"apps", &options.max_apps},
         {"statuses", &options.max_statuses},
         {"series", &options.max_series},
         {"series_bytes", &options.max_series_bytes},
         {"pull_gauges", &options.max_pull_gauges},
         {"families", &options.max_families},
         {"nodes", &options.max_nodes},
         {"preemption_pairs", &options.max_preemption_pairs}}};
    std::uint64_t next = 20;
    for (const auto &limit : limits) {
        *limit.second = ++next;
    }
    options.max_page_bytes = 50'000'000;
    options.max_model_bytes = 60'000'000;
    const Registry registry(options);
    EXPECT_EQ(registry.read_sample("my_library_limit", {{"limit", "page_bytes"}}), 50e6);
    EXPECT_EQ(registry.read_sample("my_library_limit", {{"limit", "model_bytes"}}), 60e6);
    registry.register_queue("a/b").count_allocations();
    const Samples page = samples(registry);
    EXPECT_EQ(page.at("my_queue_allocations_total,a/b,east"), 1);
    EXPECT_EQ(page.at("my_queue_allocations_total,a,east"), 0);
    for (const auto &[name, limit] : limits) {
        EXPECT_EQ(registry.read_sample("my_library_limit", {{"limit", name}}), *limit) << name;
    }
    options.window = -1s;
    EXPECT_EQ(thrown_by([&] { Registry{options}; }), Code::invalid_argument);
}

TEST(RegistryOptions, ALogCallbackMayThrowAndIsReleased) {
    const auto lines = std::make_shared<int>(0);
    Options options = on_manual_clock();
    options.history = true;
    options.log = [lines](LogLevel level, std::string_view) {
        *lines += level == LogLevel::warning;
        throw std::runtime_error("the log is full");
    };
    const Registry registry(std::exchange(options, {}));
    registry.cluster().count_releases();
    EXPECT_TRUE(registry.set_time(Time(1060s)));
    EXPECT_EQ(*lines, 1);
    registry.close();
    EXPECT_EQ(lines.use_count(), 1);
}

} // namespace

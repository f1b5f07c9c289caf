// The rules of the Mesos view. tests/test_mesos.py checks each core key against the example master.

#include "support.hpp"

namespace {

struct Mesos : testing::Test {
    Registry registry{Options{View::mesos}};

    Samples keys() const { return samples(registry, View::mesos); }

    Family declare(FamilyOptions options, const char *key) const {
        options.mesos_name = key;
        return registry.declare_family(options);
    }

    std::string reply(const std::string &query) const {
        std::string text;
        registry.respond(
            {"GET", "/metrics/snapshot?" + query}, [&](int status, auto) { text = std::to_string(status) + " "; },
            [&](std::string_view bytes) { text += bytes; });
        return text;
    }
};

TEST_F(Mesos, TheReplyIsCompactAndEveryValueADouble) {
    EXPECT_EQ(keys().size(), 95U);
    const std::string page = registry.render("/metrics/snapshot");
    EXPECT_EQ(page.rfind(R"({"master/cpus_percent":0.0,"master/cpus_revocable_percent":0.0,)", 0), 0U);
    EXPECT_EQ(page.find_first_of(" \n"), std::string::npos);
    EXPECT_EQ(thrown_by([] { Registry().render("/metrics/snapshot"); }), Code::not_found);
}

TEST_F(Mesos, JsonpAndBadTimeoutsAreRefusedWithTheirCause) {
    EXPECT_EQ(reply("jsonp=f").rfind("400 jsonp is not supported", 0), 0U);
    EXPECT_EQ(reply("timeout=5s").rfind("400 invalid timeout \"5s\"", 0), 0U);
    EXPECT_EQ(reply("timeout=0.5secs").rfind("200 {", 0), 0U);
}

TEST_F(Mesos, TheRequestsTimeoutReplacesTheRegistrys) {
    Options options{View::mesos};
    options.pull_timeout = 1ms;
    registry = Registry(options);
    const PullGauge leader = registry.find_family("leader").open_pull_gauge({}, [] {
        std::this_thread::sleep_for(100ms);
        return 1;
    });
    EXPECT_NE(reply("timeout=10secs").find("\"master/elected\":1.0"), std::string::npos);
}

TEST_F(Mesos, AFailedKeyIsLeftOutAndStaysTaken) {
    const PullGauge failing =
        registry.find_family("nodes").open_pull_gauge({"active"}, []() -> double { throw std::exception(); });
    declare({Kind::gauge, "impostor"}, "master/slaves_active").open_gauge().set(1);
    EXPECT_EQ(keys().count("master/slaves_active"), 0U);
    EXPECT_EQ(keys().at("master/slaves_inactive"), 0);
    EXPECT_EQ(registry.read_sample("sched_view_collisions"), 1);
}

TEST_F(Mesos, APercentIsAFractionThatIsNotClampedAndZeroWithoutATotal) {
    const Resource cpus = registry.register_resource("cpus"), mem = registry.register_resource("mem");
    registry.cluster().set_resources(State::total, {{cpus, 2}});
    registry.register_queue("role").set_resources(State::allocated, {{cpus, 3}, {mem, 64}});
    EXPECT_EQ(keys().at("master/cpus_percent"), 1.5);
    EXPECT_EQ(keys().at("master/mem_used"), 64);
    EXPECT_EQ(keys().at("master/mem_percent"), 0);
}

TEST_F(Mesos, AStatusNeedsAReasonAndIsTheMastersByDefault) {
    registry.count_task_status(State::task_lost, "master", "");
    EXPECT_EQ(keys().size(), 95U);
    registry.count_task_status(State::task_lost, "master", "slave_removed");
    registry.count_task_status(State::task_lost, "", "slave_removed");
    EXPECT_EQ(keys().at("master/task_lost/source_master/reason_slave_removed"), 2);
    EXPECT_EQ(keys().at("master/tasks_lost"), 0);
}

TEST_F(Mesos, OtherLabelValuesGiveTheKeysOfLaterReleases) {
    registry.count_message("reconcile_operations");
    registry.find_family("validated_messages_total").open_counter({"operation_status_update", "valid"}).add(2);
    registry.find_family("node_removals_total").open_counter({"drained"}).add(3);
    EXPECT_EQ(keys().at("master/messages_reconcile_operations"), 1);
    EXPECT_EQ(keys().at("master/valid_operation_status_updates"), 2);
    EXPECT_EQ(keys().at("master/slave_removals"), 3);
}

TEST_F(Mesos, AHostsKeysFollowItsPatternAndStayText) {
    FamilyOptions options{Kind::gauge, "share", "", {"resource"}};
    options.per_queue = true;
    const Family shares = declare(options, "roles/{queue}/{resource}");
    shares.open_gauge({"cpus"}, registry.register_queue("a\"\\\n")).set(0.25);
    shares.open_gauge({"c"}, registry.register_queue("a/b")).set(1);
    shares.open_gauge({"b/c"}, registry.register_queue("a")).set(2);
    EXPECT_NE(reply("").find(R"("roles/a\"\\\n/cpus":0.25)"), std::string::npos);
    EXPECT_EQ(keys().at("roles/a/b/c"), 1);
    EXPECT_EQ(registry.read_sample("sched_view_collisions"), 1);
    registry.remove_queue("a/b");
    EXPECT_EQ(keys().at("roles/a/b/c"), 2);
    EXPECT_EQ(registry.read_sample("sched_view_collisions"), 0);
}

TEST_F(Mesos, ATimerHasItsKeyFromOneRecordingAndItsStatisticsFromTwo) {
    const Histogram timer = declare({Kind::timer, "store"}, "registrar/state_store").open_histogram();
    EXPECT_EQ(keys().size(), 95U);
    timer.record(2ms);
    EXPECT_EQ(keys().size(), 96U);
    timer.record(10ms);
    const Samples page = keys();
    EXPECT_EQ(page.size(), 105U);
    EXPECT_EQ(page.at("registrar/state_store_ms"), 6);
    EXPECT_EQ(page.at("registrar/state_store_ms/count"), 2);
    EXPECT_NEAR(page.at("registrar/state_store_ms/min"), 2, 0.022);
    EXPECT_NEAR(page.at("registrar/state_store_ms/p9999"), 10, 0.11);
}

TEST_F(Mesos, WithWindowsATimerShowsTheLastClosedOne) {
    Options options{View::mesos};
    options.windows = true;
    options.manual_clock = Time();
    registry = Registry(options);
    const Histogram timer = declare({Kind::timer, "run"}, "run_ms").open_histogram();
    timer.record(1s);
    registry.set_time(Time(10s));
    timer.record(3ms);
    registry.set_time(Time(20s));
    EXPECT_EQ(keys().at("run_ms"), 3);
    EXPECT_EQ(keys().at("master/uptime_secs"), 20);
}

} // namespace

// Whatever one pull gauge does, it hangs nothing and costs no other series.

#include "support.hpp"

#include <cmath>

namespace {

// Counts its destruction, which for a callback that owns it is the release.
std::shared_ptr<void> counted(const std::shared_ptr<std::atomic<int>> &releases) {
    return {nullptr, [releases](void *) { ++*releases; }};
}

Registry waiting_for(std::chrono::nanoseconds timeout) {
    Options options;
    options.pull_timeout = timeout;
    return Registry(options);
}

struct Pull : testing::Test {
    Registry registry = waiting_for(patience);
    Family nodes = registry.find_family("nodes");
    PullGauge quick = nodes.open_pull_gauge({"quick"}, [] { return 7; });
    std::shared_ptr<std::atomic<int>> releases = std::make_shared<std::atomic<int>>(0);

    void wait_briefly() {
        registry = waiting_for(100ms);
        nodes = registry.find_family("nodes");
        quick = nodes.open_pull_gauge({"quick"}, [] { return 7; });
    }

    // A loaded machine can make even the quick gauge miss a short deadline, but not every time.
    Samples page_with_the_quick_gauge() const {
        Samples page;
        EXPECT_TRUE(eventually([&] { return (page = samples(registry)).count("sched_nodes,quick") == 1; }));
        return page;
    }
};

TEST_F(Pull, OneThatFailsOrThrowsIsLeftOutAndCounted) {
    const PullGauge gauges[] = {
        nodes.open_pull_gauge({"empty"}, []() -> std::optional<double> { return std::nullopt; }),
        nodes.open_pull_gauge({"nan"}, [] { return NAN; }),
        nodes.open_pull_gauge({"throws"}, []() -> double { throw std::runtime_error("no answer"); }),
        nodes.open_pull_gauge({"throws a number"}, []() -> double { throw 42; }),
    };
    const Samples page = samples(registry);
    EXPECT_EQ(page.at("sched_pull_failures_total,failed"), std::size(gauges));
    EXPECT_EQ(registry.read_sample("sched_nodes"), 7);
}

TEST_F(Pull, OneThatBlocksHasOneCallInFlightAndComesBack) {
    wait_briefly();
    Gate gate;
    const auto calls = std::make_shared<std::atomic<int>>(0);
    const PullGauge slow = nodes.open_pull_gauge({"slow"}, [calls, opened = gate.opened] {
        ++*calls;
        opened.wait();
        return 1;
    });
    for (int scrape = 1; scrape <= 3; ++scrape) {
        const Samples page = page_with_the_quick_gauge();
        EXPECT_EQ(page.count("sched_nodes,slow"), 0U);
        EXPECT_GE(page.at("sched_pull_failures_total,timeout"), scrape);
    }
    EXPECT_TRUE(eventually([&] { return *calls > 0; }));
    EXPECT_EQ(*calls, 1);
    gate.opener.set_value();
    EXPECT_TRUE(eventually([&] { return samples(registry).count("sched_nodes,slow") == 1; }));
}

TEST_F(Pull, FortyFourSlowOnesDoNotHoldUpAQuickOne) {
    // They go on only once the quick one, which is asked last, has run. A pool that they could fill would stall.
    const auto gate = std::make_shared<Gate>();
    std::vector<PullGauge> gauges;
    gauges.reserve(45);
    for (int number = 0; number < 44; ++number) {
        gauges.push_back(nodes.open_pull_gauge({std::to_string(number)}, [opened = gate->opened] {
            opened.wait();
            return 1;
        }));
    }
    gauges.push_back(nodes.open_pull_gauge({"the last"}, [gate] {
        gate->opener.set_value();
        return 100;
    }));
    EXPECT_EQ(registry.read_sample("sched_nodes"), 44 + 7 + 100);
}

TEST_F(Pull, FortyFourStuckOnesCostOnlyThemselves) {
    wait_briefly();
    const Gate gate;
    std::vector<PullGauge> gauges(44);
    for (std::size_t number = 0; number < gauges.size(); ++number) {
        gauges[number] = nodes.open_pull_gauge({std::to_string(number)}, [opened = gate.opened] {
            opened.wait();
            return 1;
        });
    }
    const Samples page = page_with_the_quick_gauge();
    EXPECT_EQ(page.count("sched_nodes,0"), 0U);
    EXPECT_GE(page.at("sched_pull_failures_total,timeout"), 44);
}

TEST_F(Pull, OneMayCallTheLibraryAndEvenScrape) {
    const PullGauge busy = nodes.open_pull_gauge({"busy"}, [this] {
        registry.register_queue("late").set_count(State::task_running, 4);
        return registry.read_sample("sched_tasks") + 1;
    });
    const Samples page = samples(registry);
    EXPECT_EQ(page.at("sched_nodes,busy"), 5);
    EXPECT_EQ(page.at("sched_queue_tasks,late,running"), 4);
    EXPECT_EQ(page.at("sched_nodes,quick"), 7);
}

TEST_F(Pull, OneMayRemoveItself) {
    PullGauge once;
    once = nodes.open_pull_gauge({"once"}, [&once, seen = releases, owned = counted(releases)] {
        once = {};
        EXPECT_EQ(*seen, 0);
        return 1;
    });
    EXPECT_EQ(registry.read_sample("sched_nodes"), 7);
    EXPECT_TRUE(eventually([&] { return *releases == 1; }));
    EXPECT_EQ(registry.read_sample("sched_pull_failures_total"), 0);
}

TEST_F(Pull, RemovalDoesNotWaitAndTheReleaseFollowsTheCall) {
    Gate gate, entered;
    PullGauge slow = nodes.open_pull_gauge({"slow"}, [&entered, opened = gate.opened, owned = counted(releases)] {
        entered.opener.set_value();
        opened.wait();
        return 1;
    });
    auto scrape = std::async(std::launch::async, [this] { return registry.read_sample("sched_nodes"); });
    entered.opened.wait();
    slow = {};
    EXPECT_EQ(scrape.get(), 7);
    registry.close();
    EXPECT_EQ(*releases, 0);
    gate.opener.set_value();
    EXPECT_TRUE(eventually([&] { return *releases == 1; }));
}

TEST_F(Pull, EachWayOutReleasesExactlyOnce) {
    FamilyOptions options{Kind::gauge, "depth", "", {"way"}};
    options.per_queue = true;
    const Family family = registry.declare_family(options);
    const auto open = [&](std::string_view way, const Queue &queue = {}) {
        // Move-only, as a callback may be.
        auto owned = std::make_unique<std::shared_ptr<void>>(counted(releases));
        return family.open_pull_gauge(
            {way}, [owned = std::move(owned)] { return 1; }, queue);
    };
    {
        const PullGauge kept[] = {open("series"), open("queue", registry.register_queue("q")), open("registry")};
        (void)open("handle");
        EXPECT_EQ(*releases, 1);
        EXPECT_EQ(thrown_by([&] { (void)open("series"); }), Code::conflict);
        EXPECT_EQ(*releases, 2);
        family.remove_series({{"way", "series"}});
        EXPECT_EQ(*releases, 3);
        registry.remove_queue("q");
        EXPECT_EQ(*releases, 4);
        registry.close();
        EXPECT_EQ(*releases, 5);
    }
    EXPECT_EQ(*releases, 5);
}

} // namespace

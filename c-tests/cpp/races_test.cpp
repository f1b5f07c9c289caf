// Writers race scrapes, resets, queue removal and the registry's end. SOAK=1 makes each race longer.

#include "support.hpp"

#include <cstdlib>
#include <random>

namespace {

constexpr unsigned writer_count = 3, tasks_each = 8;
const unsigned scale = std::getenv("SOAK") != nullptr ? 20 : 1;

FamilyOptions summed_counter() {
    FamilyOptions options{Kind::counter, "steps"};
    options.summed = options.striped = true;
    return options;
}

// Each step moves one of its tasks to a random queue, and records once in each instrument.
struct Writer {
    Writer(const Registry &registry, unsigned seed)
        : random(seed + 1), name(std::to_string(seed)),
          cpus(registry.register_resource("cpus")), queues{registry.register_queue("root"),
                                                           registry.register_queue("root.a"),
                                                           registry.register_queue("root.b")},
          counter(registry.declare_family(summed_counter()).open_counter({}, queues[seed % 3])),
          timer(registry.open_latency_timer("step")) {
        for (unsigned task = 0; task < tasks_each; ++task) {
            step();
        }
    }

    void step() {
        const std::string id = name + "/" + std::to_string(steps++ % tasks_each);
        const State state = random() % 2 == 0 ? State::task_pending : State::task_running;
        EXPECT_TRUE(queues[random() % 3].report_task(id, state, {{cpus, 0.5}}).applied());
        counter.add();
        timer.record(random() % 1'000'000);
    }

    std::minstd_rand random;
    std::string name;
    Resource cpus;
    Queue queues[3];
    Counter counter;
    Histogram timer;
    unsigned steps = 0;
};

// Keeps the writers stepping until `meanwhile` has returned, and gives the number of their steps.
double race(const Registry &registry, const std::function<void()> &meanwhile) {
    std::atomic<bool> done{false};
    std::vector<std::future<unsigned>> writers(writer_count);
    for (unsigned seed = 0; seed < writer_count; ++seed) {
        writers[seed] = std::async(std::launch::async, [&done, writer = Writer(registry, seed)]() mutable {
            do {
                writer.step();
            } while (!done);
            return writer.steps;
        });
    }
    EXPECT_NO_THROW(meanwhile());
    done = true;
    double steps = 0;
    for (auto &writer : writers) {
        steps += writer.get();
    }
    return steps;
}

// Takes a page, and checks what holds whatever the writers do. Gives the number of live tasks.
double check_page(const Registry &registry, Samples &before) {
    Samples page = samples(registry);
    const double pending = page["sched_tasks,pending"], running = page["sched_tasks,running"];
    EXPECT_EQ(page["sched_resource,pending,cpus"], pending / 2);
    EXPECT_EQ(page["sched_resource,allocated,cpus"], running / 2);
    EXPECT_EQ(page["sched_queue_tasks,root,running"], running);
    EXPECT_LE(page["sched_queue_tasks,root.a,running"] + page["sched_queue_tasks,root.b,running"], running);
    for (const char *counter :
         {"sched_steps_total", "sched_allocations_total", "sched_releases_total", "sched_latency_seconds,step"}) {
        EXPECT_GE(page[counter], before[counter]) << counter;
    }
    registry.visit(View::native, [](const Sample &sample) {
        std::uint64_t below = 0;
        for (const Bucket &bucket : sample.buckets) {
            EXPECT_LE(std::exchange(below, bucket.count), bucket.count);
        }
        // Every step's recording is below the last bound.
        EXPECT_TRUE(sample.name != "sched_latency_seconds" || below == sample.count);
    });
    before = std::move(page);
    return pending + running;
}

struct Races : testing::Test {
    Registry registry;
    Samples page;

    void expect_totals(double steps) const {
        EXPECT_EQ(registry.read_sample("sched_steps_total"), steps);
        EXPECT_EQ(registry.open_latency_timer("step").read().count, steps);
    }
};

TEST_F(Races, ScrapesSeeEachMoveWhole) {
    expect_totals(race(registry, [&] {
        for (unsigned round = 0; round < 40 * scale; ++round) {
            EXPECT_EQ(check_page(registry, page), writer_count * tasks_each);
            EXPECT_EQ(page["sched_queue_steps_total,root"], page["sched_steps_total"]);
            EXPECT_EQ(page["sched_allocations_total"] - page["sched_releases_total"], page["sched_tasks,running"]);
        }
    }));
}

TEST_F(Races, ResetsLoseNoCount) {
    const Queue leaf = registry.register_queue("root.a");
    expect_totals(race(registry, [&] {
        for (unsigned round = 0; round < 40 * scale; ++round) {
            EXPECT_TRUE(round % 2 == 0 ? registry.reset() : leaf.reset(Reset::counters_too));
            EXPECT_LE(check_page(registry, page), writer_count * tasks_each);
        }
    }));
}

TEST_F(Races, AncestorsKeepWhatRemovedQueuesCounted) {
    const Family family = registry.declare_family(summed_counter());
    const unsigned rounds = 100 * scale;
    const double steps = race(registry, [&] {
        auto churn = std::async(std::launch::async, [&] {
            for (unsigned round = 0; round < rounds; ++round) {
                const Queue brief = registry.register_queue("root.brief.leaf");
                brief.report_task("brief", State::task_running, {{registry.register_resource("cpus"), 0.5}});
                family.open_counter({}, brief).add();
                registry.remove_queue("root.brief");
                std::this_thread::sleep_for(1ms);
            }
        });
        while (churn.wait_for(0s) != std::future_status::ready) {
            EXPECT_NEAR(check_page(registry, page), writer_count * tasks_each + 0.5, 0.5);
            EXPECT_EQ(page["sched_queue_steps_total,root"], page["sched_steps_total"]);
        }
        churn.get();
    });
    EXPECT_EQ(registry.read_sample("sched_steps_total"), steps + rounds);
}

TEST_F(Races, WritersOutliveTheirQueues) {
    for (unsigned round = 0; round < 10 * scale; ++round) {
        race(registry, [&] {
            check_page(registry, page);
            registry.remove_queue("root");
            // Their tasks come back, in the cluster.
            EXPECT_LE(registry.read_sample("sched_tasks"), writer_count * tasks_each);
            EXPECT_EQ(registry.read_sample("sched_library_used", {{"limit", "queues"}}), 0);
        });
        registry.cluster().sweep_tasks(registry.mark(), State::task_lost);
        EXPECT_EQ(registry.read_sample("sched_allocations_total"), registry.read_sample("sched_releases_total"));
    }
}

TEST_F(Races, WritersAndScrapersOutliveTheRegistry) {
    for (unsigned round = 0; round < 10 * scale; ++round) {
        Registry doomed;
        const PullGauge gauge = doomed.find_family("leader").open_pull_gauge({}, [] { return 1; });
        race(doomed, [&] {
            Samples seen;
            check_page(doomed, seen);
            if (round % 2 == 0) {
                auto scraper = std::async(std::launch::async, thrown_by, [&] {
                    while (true) {
                        EXPECT_EQ(doomed.read_sample("sched_tasks"), writer_count * tasks_each);
                    }
                });
                std::this_thread::sleep_for(2ms);
                doomed.close();
                EXPECT_EQ(scraper.get(), Code::gone);
            }
            doomed = Registry(nullptr);
        });
    }
}

} // namespace

// Batches, and passes over a list: alone, and beside events on another thread.

#include "support.hpp"

#include <cmath>
#include <mutex>
#include <random>

namespace {

struct Lists : testing::Test {
    Registry registry{on_manual_clock()};
    Queue queue = registry.register_queue("root.a");
    Resource gpu = registry.register_resource("gpu");
};

TEST_F(Lists, ABatchOwnsItsTextsAndGivesEachStatus) {
    const Dimension user = registry.declare_dimension({"user"});
    const auto long_id = [](int number) { return std::string(100, 'x') + std::to_string(number); };
    Batch batch;
    for (int number = 0; number < 300; number++) {
        const std::string text = "text of " + long_id(number);
        TaskDetails details;
        details.dimensions[user] = details.app = details.name = details.note = details.by = details.reason = text;
        batch.report_task(queue, long_id(number), State::task_pending, {{gpu, 1.0 * number}}, details);
    }
    batch.report_task(queue, "ghost", State::task_killed);
    batch.restore_task(queue, "old", State::task_running, {}, 9s);
    EXPECT_EQ(registry.report_tasks(batch).code(), Code::unknown_id);
    EXPECT_EQ(std::make_tuple(batch.code(299), batch.code(300), batch.code(301)),
              std::make_tuple(Code::ok, Code::unknown_id, Code::ok));
    EXPECT_EQ(queue.read_resource(State::pending, gpu), 299 * 150);
    EXPECT_EQ(registry.find_tasks("text of " + long_id(7)).at(0).id, long_id(7));
    EXPECT_EQ(registry.read_task("old").value_or(TaskInfo()).ran, 9s);
    EXPECT_EQ(queue.read_totals().allocations, 0U);

    batch.clear();
    EXPECT_TRUE(registry.report_tasks(batch));
    batch.report_task(queue, "old", State::task_finished);
    EXPECT_TRUE(registry.report_tasks(batch));
    EXPECT_EQ(queue.read_totals().releases, 1U);
}

TEST_F(Lists, AListedTaskIsNotSweptForARefusedReport) {
    for (const char *id : {"single", "batched", "unlisted"}) {
        queue.report_task(id, State::task_running);
    }
    const Reconcile pass(registry);
    Batch batch;
    batch.report_task(queue, "batched", State::task_running, {{gpu, NAN}});
    EXPECT_FALSE(pass.report_tasks(batch));
    EXPECT_FALSE(pass.report_task(queue, "single", State::task_running, {{gpu, NAN}}));
    EXPECT_TRUE(pass.sweep(queue));
    EXPECT_TRUE(registry.read_task("single") && registry.read_task("batched") && !registry.read_task("unlisted"));
}

// The truth, as a cluster's API server has it. Its lock is the server's: the host takes none around its reports.
class Cluster {
public:
    using Tasks = std::map<std::string, State>;

    std::pair<Tasks, unsigned> list() const {
        const std::lock_guard guard(lock_);
        return {live_, version_};
    }

    // Submits, starts, requeues or ends some task, and gives the event.
    std::pair<std::string, State> step() {
        const std::lock_guard guard(lock_);
        const std::string id = std::to_string(random_() % 50);
        const auto known = live_.find(id);
        State state = State::task_pending;
        if (known != live_.end() && known->second == State::task_pending) {
            state = State::task_running;
        } else if (known != live_.end() && random_() % 3 != 0) {
            state = State::task_finished;
        }
        counts["sched_allocations_total"] += state == State::task_running;
        counts["sched_releases_total"] += known != live_.end() && known->second == State::task_running;
        counts["sched_tasks_entered_total,pending"] += state == State::task_pending;
        counts["sched_tasks_entered_total,finished"] += state == State::task_finished;
        live_[id] = state;
        if (state == State::task_finished) {
            live_.erase(id);
        }
        version_++;
        return {id, state};
    }

    Samples counts{{"sched_tasks_entered_total,lost", 0}, {"sched_swept_tasks_total", 0}};

private:
    mutable std::mutex lock_;
    std::minstd_rand random_{1};
    Tasks live_;
    unsigned version_ = 0;
};

// One leader's term: it restores the cluster's tasks, and then handles events beside a reconcile loop.
Samples lead(Cluster &cluster) {
    const Registry registry;
    const Queue queue = registry.register_queue("root.0");
    const auto [restored, first_version] = cluster.list();
    Reconcile failover(registry);
    for (const auto &[id, state] : restored) {
        failover.restore_task(queue, id, state).check();
    }
    failover.sweep(registry.cluster()).check();

    std::atomic<unsigned> handled = first_version, passes = 0;
    std::atomic<bool> done = false;
    auto loop = std::async(std::launch::async, [&] {
        Batch batch;
        for (; !done; passes++) {
            Reconcile pass(registry);
            const auto [tasks, version] = cluster.list();
            // The events catch up with the list, and then overtake it.
            while (handled < version + passes % 40 && !done) {
                std::this_thread::yield();
            }
            batch.clear();
            for (const auto &[id, state] : tasks) {
                batch.report_task(queue, id, state);
            }
            EXPECT_TRUE(pass.report_tasks(batch));
            EXPECT_TRUE(pass.sweep(registry.cluster(), State::task_lost));
        }
    });
    for (unsigned step = 1; step < 3000 || passes < 50; step++) {
        const auto [id, state] = cluster.step();
        EXPECT_TRUE(queue.report_task(id, state));
        handled++;
        if (step % 500 == 0) {
            EXPECT_TRUE(queue.rename("root." + std::to_string(step)));
        }
    }
    done = true;
    loop.get();
    EXPECT_EQ(registry.read_sample("sched_tasks"), static_cast<double>(cluster.list().first.size()));
    return samples(registry);
}

TEST(Controller, EventsALaggingListRenamesAndAFailoverLeaveEveryCounterTrue) {
    Cluster cluster;
    Samples first = lead(cluster), second = lead(cluster);
    for (const auto &[series, truth] : cluster.counts) {
        EXPECT_EQ(first[series] + second[series], truth) << series;
    }
}

} // namespace

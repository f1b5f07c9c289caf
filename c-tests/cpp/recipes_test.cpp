// The C++ in docs/recipes.md and docs/c.md, word for word, and what comes of it.

#include "support.hpp"

#include <sstream>

namespace {

struct Job {
    std::string id;
    State state;
    double gpus;
    // Until it started, or until now.
    std::chrono::seconds waited;
    // In its present state.
    std::chrono::seconds age{};

    bool has_ended() const { return state == State::task_finished; }
};

struct Recipe : testing::Test {
    Registry registry{on_manual_clock()};
    Queue queue = registry.register_queue("root.ml");
    Resource gpu = registry.register_resource("gpu");
    std::vector<Job> listed;

    std::vector<Job> list_jobs() const { return listed; }
    void advance(std::chrono::seconds since_start) const { registry.set_time(Time(1000s + since_start)).check(); }
    void TearDown() override { EXPECT_EQ(registry.read_sample("sched_refused_total"), 0); }
};

TEST(RecipeFromScratch, AnEventDrivenScheduler) {
    Registry registry;
    const Resource gpu = registry.declare_resource({"gpu", "GPUs"});
    const Dimension user = registry.declare_dimension({"user"});
    const Queue queue = registry.register_queue("root.ml");
    queue.set_resources(State::guaranteed, {{gpu, 16}});

    // The job is submitted.
    TaskDetails submitted;
    submitted.dimensions[user] = "ann";
    queue.report_task("job-1", State::task_pending, {{gpu, 8}}, submitted);

    // A cycle finds no node for it. Its resources and its user are remembered.
    TaskDetails passed_over;
    passed_over.cause = Cause::placement;
    queue.report_task("job-1", State::task_pending, {}, passed_over);

    // It starts, and it ends.
    queue.report_task("job-1", State::task_running);
    queue.report_task("job-1", State::task_finished);

    EXPECT_GT(queue.read_waiting(Cause::placement).seconds, 0);
    EXPECT_GT(queue.read_verdicts().starved_seconds, 0);
    EXPECT_EQ(registry.read_sample("sched_by_user_tasks", {{"user", "ann"}}), 0);
    EXPECT_EQ(queue.read_totals().releases, 1U);
}

TEST_F(Recipe, AReconcileLoop) {
    const auto reconcile = [&] {
        const Mark mark = registry.mark();
        for (const Job &job : list_jobs()) {
            TaskDetails details;
            details.waited = job.waited;
            details.existing = job.has_ended();
            queue.report_task(job.id, job.state, {{gpu, job.gpus}}, details);
        }
        queue.sweep_tasks(mark, State::task_lost);
    };
    listed = {{"a", State::task_running, 8, 30s}, {"b", State::task_running, 4, 0s}, {"c", State::task_pending, 1, 5s}};
    reconcile();
    listed = {{"a", State::task_finished, 8, 30s}, {"c", State::task_running, 1, 7s}};
    reconcile();
    reconcile();
    EXPECT_EQ(queue.read_held(gpu), 1);
    EXPECT_EQ(queue.read_count(State::task_lost).entered, 1U);
    EXPECT_EQ(queue.read_count(State::task_finished).entered, 1U);
    EXPECT_EQ(queue.read_totals().wait_seconds, 37);
}

TEST_F(Recipe, Failover) {
    queue.report_task("ended meanwhile", State::task_running, {{gpu, 8}});
    registry.set_leader(false);
    advance(3600s);
    listed = {{"a", State::task_running, 4, 0s, 500s}, {"b", State::task_pending, 1, 20s, 20s}};

    const Mark mark = registry.mark();
    for (const Job &job : list_jobs()) {
        queue.restore_task(job.id, job.state, {{gpu, job.gpus}}, job.age);
    }
    registry.cluster().sweep_tasks(mark);
    registry.set_leader(true);

    advance(3610s);
    EXPECT_EQ(queue.read_resource_seconds(gpu), 40);
    EXPECT_EQ(queue.read_totals().allocations, 1U);
    EXPECT_EQ(queue.read_totals().releases, 0U);
    EXPECT_EQ(queue.read_totals().oldest_wait_seconds, 30);
}

TEST_F(Recipe, RenamingAQueue) {
    listed = {{"a", State::task_running, 8, 0s}, {"b", State::task_pending, 1, 0s}};
    for (const Job &job : listed) {
        queue.report_task(job.id, job.state, {{gpu, job.gpus}});
    }
    advance(60s);

    const Queue renamed = registry.register_queue("root.ai");
    renamed.set_resources(State::guaranteed, {{gpu, 16}});
    for (const Job &job : list_jobs()) {
        renamed.report_task(job.id, job.state);
    }
    registry.remove_queue("root.ml");

    EXPECT_EQ(renamed.read_held(gpu), 8);
    EXPECT_EQ(renamed.read_totals().oldest_wait_seconds, 60);
    EXPECT_EQ(registry.read_sample("sched_allocations_total"), 1);
    EXPECT_EQ(registry.read_sample("sched_releases_total"), 0);
    EXPECT_EQ(registry.read_sample("sched_resource_seconds_total"), 480);
}

TEST_F(Recipe, AskingWhyAJobWaits) {
    std::ostringstream out;
    const Dimension user = registry.declare_dimension({"user"});

    TaskDetails details;
    details.cause = Cause::capacity;
    details.dimensions[user] = "ann";
    queue.report_task("job-1", State::task_pending, {{gpu, 8}}, details);

    if (const auto task = registry.read_task("job-1")) {
        out << task->id << " waits in " << task->queue << " for " << task->cause_name;
    }

    EXPECT_EQ(out.str(), "job-1 waits in root.ml for capacity");
}

TEST_F(Recipe, ASeriesByLabel) {
    const std::string node = "n1";

    const Family retries = registry.declare_family({Kind::counter, "retries", "Launches tried again.", {"node"}});
    retries.open_counter({node}).add();

    EXPECT_EQ(registry.read_sample("sched_retries_total", {{"node", "n1"}}), 1);
}

} // namespace

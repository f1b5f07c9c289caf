// The C++ in docs/recipes.md and docs/c.md, word for word, and what comes of it.

#include "support.hpp"

#include <sstream>

namespace {

struct Job {
    std::string id;
    State state;
    double gpus;
    Time eligible{};
    std::optional<Time> started{};
    std::string user = "ann";

    bool has_ended() const { return state == State::task_finished; }
};

struct JobList {
    std::size_t version;
    std::vector<Job> jobs;
};

struct Recipe : testing::Test {
    Registry registry{on_manual_clock()};
    Queue queue = registry.register_queue("root.ml");
    Resource gpu = registry.register_resource("gpu");
    Dimension user = registry.declare_dimension({"user"});
    State held = registry.declare_state(StateKind::task, "held", Phase::paused);
    Time now = at(0s);
    std::vector<Job> listed;

    static Time at(std::chrono::seconds since_start) { return Time(1000s + since_start); }
    std::vector<Job> list_jobs() const { return listed; }
    std::vector<Job> list_live_jobs() const { return listed; }
    void advance(std::chrono::seconds since_start) { registry.set_time(now = at(since_start)).check(); }
    void TearDown() override { EXPECT_EQ(registry.read_sample("sched_refused_total"), 0); }

    void poll(std::chrono::seconds since_start, std::vector<Job> jobs) {
        advance(since_start);
        listed = std::move(jobs);

        Reconcile pass(registry);
        for (const Job &job : list_jobs()) {
            TaskDetails details;
            details.dimensions[user] = job.user;
            details.waited = job.started.value_or(now) - job.eligible;
            details.existing = job.has_ended();
            pass.report_task(queue, job.id, job.state, {{gpu, job.gpus}}, details);
        }
        pass.sweep(registry.cluster(), State::task_lost);
    }
};

TEST(RecipeFromScratch, AnEventDrivenScheduler) {
    const Registry registry;

    const Resource gpu = registry.declare_resource({"gpu", "GPUs"});
    const Dimension user = registry.declare_dimension({"user"});
    const Queue queue = registry.register_queue("root.ml");
    queue.set_resources(State::guaranteed, {{gpu, 16}});

    // The job is submitted.
    TaskDetails submitted;
    submitted.name = "train-resnet";
    submitted.dimensions[user] = "ann";
    queue.report_task("job-1", State::task_pending, {{gpu, 8}}, submitted);

    // A cycle finds no node for it. Its resources, its name and its user are remembered.
    TaskDetails passed_over;
    passed_over.cause = Cause::placement;
    passed_over.note = "no node in zone b has 8 GPUs free";
    queue.report_task("job-1", State::task_pending, {}, passed_over);

    // It starts, and it ends.
    queue.report_task("job-1", State::task_running);
    queue.report_task("job-1", State::task_finished);

    EXPECT_GT(queue.read_waiting(Cause::placement).seconds, 0);
    EXPECT_EQ(registry.read_sample("sched_by_user_tasks", {{"user", "ann"}}), 0);
    EXPECT_EQ(queue.read_totals().releases, 1U);
}

TEST_F(Recipe, AReconcileLoop) {
    poll(30s, {{"a", State::task_running, 8, at(0s), at(30s)},
               {"b", State::task_running, 4, at(9s), at(9s)},
               {"c", State::task_pending, 1, at(25s)}});
    for (const auto time : {60s, 90s}) {
        poll(time, {{"a", State::task_finished, 8, at(0s), at(30s)}, {"c", State::task_running, 1, at(25s), at(32s)}});
    }
    EXPECT_EQ(queue.read_held(gpu), 1);
    EXPECT_EQ(queue.read_count(State::task_lost).entered, 1U);
    EXPECT_EQ(queue.read_count(State::task_finished).entered, 1U);
    EXPECT_EQ(queue.read_totals().wait_seconds, 37);
}

TEST_F(Recipe, AReconcileLoopTakesNeitherAHoldNorAnEarlierRunForWaiting) {
    poll(60s, {{"job", held, 8, at(0s)}});
    EXPECT_EQ(queue.read_totals().oldest_wait_seconds, 0);
    poll(3600s, {{"job", State::task_pending, 8, at(3590s)}});
    EXPECT_EQ(queue.read_totals().oldest_wait_seconds, 10);
    poll(3660s, {{"job", State::task_running, 8, at(3590s), at(3610s)}});
    poll(7200s, {{"job", State::task_pending, 8, at(7195s)}});
    EXPECT_EQ(queue.read_totals().oldest_wait_seconds, 5);
    poll(7260s, {{"job", State::task_running, 8, at(7195s), at(7202s)}});
    EXPECT_EQ(queue.read_totals().allocations, 2U);
    EXPECT_EQ(queue.read_totals().wait_seconds, 20 + 7);
}

TEST_F(Recipe, AListThatRunsAhead) {
    queue.report_task("ends", State::task_running, {{gpu, 2}});
    const std::vector<Job> events = {
        {"new", State::task_pending, 1}, {"new", State::task_running, 1}, {"ends", State::task_finished, 2}};
    const auto fetch_list = [&] { return JobList{events.size(), {events[1]}}; };
    const auto wait_for_events_up_to = [&](std::size_t version) {
        for (const Job &job : Span<Job>(events.data(), version)) {
            queue.report_task(job.id, job.state, {{gpu, job.gpus}});
        }
    };

    Reconcile pass(registry);
    const JobList list = fetch_list();
    wait_for_events_up_to(list.version);
    for (const Job &job : list.jobs) {
        pass.report_task(queue, job.id, job.state, {{gpu, job.gpus}});
    }
    pass.sweep(registry.cluster(), State::task_lost);

    EXPECT_EQ(queue.read_totals().allocations, 2U);
    EXPECT_EQ(queue.read_count(State::task_finished).entered, 1U);
    EXPECT_EQ(queue.read_count(State::task_lost).entered, 0U);
}

TEST_F(Recipe, Failover) {
    queue.report_task("ended meanwhile", State::task_running, {{gpu, 8}});
    registry.set_leader(false);
    advance(3600s);
    listed = {{"a", State::task_running, 4, at(0s), at(3100s), "bo"},
              {"b", State::task_pending, 1, at(3580s)},
              {"c", held, 1, at(0s)}};

    Reconcile pass(registry);
    for (const Job &job : list_live_jobs()) {
        TaskDetails details;
        details.dimensions[user] = job.user;
        const auto age = job.state == held ? 0s : now - job.started.value_or(job.eligible);
        pass.restore_task(queue, job.id, job.state, {{gpu, job.gpus}}, age, details);
    }
    pass.sweep(registry.cluster());
    registry.set_leader(true);

    advance(3610s);
    queue.report_task("c", State::task_pending);
    EXPECT_EQ(registry.read_sample("sched_by_user_resource_seconds_total", {{"user", "bo"}}), 40);
    EXPECT_EQ(registry.read_sample("sched_by_user_tasks", {{"user", "ann"}, {"phase", "waiting"}}), 2);
    EXPECT_EQ(registry.read_task("a").value_or(TaskInfo()).ran, 510s);
    EXPECT_EQ(queue.read_totals().allocations, 1U);
    EXPECT_EQ(queue.read_totals().releases, 0U);
    EXPECT_EQ(queue.read_totals().oldest_wait_seconds, 30);
}

TEST_F(Recipe, RenamingAQueue) {
    queue.set_resources(State::guaranteed, {{gpu, 16}});
    poll(0s, {{"a", State::task_running, 8, now, now}, {"b", State::task_pending, 1, now}});
    advance(60s);

    queue.rename("root.ai");

    queue.report_task("c", State::task_pending);
    const Queue renamed = registry.register_queue("root.ai");
    EXPECT_FALSE(registry.cluster().find_queue("root.ml"));
    EXPECT_EQ(renamed.read_held(gpu), 8);
    EXPECT_EQ(renamed.read_resource(State::guaranteed, gpu), 16);
    EXPECT_EQ(renamed.read_count(State::task_pending).current, 2);
    EXPECT_EQ(renamed.read_totals().oldest_wait_seconds, 60);
    EXPECT_EQ(registry.read_sample("sched_allocations_total"), 1);
    EXPECT_EQ(registry.read_sample("sched_releases_total"), 0);
    EXPECT_EQ(registry.read_sample("sched_resource_seconds_total"), 480);
}

TEST_F(Recipe, ABatch) {
    listed = {{"a", State::task_running, 8}, {"b", State::task_pending, 1}};
    std::ostringstream out;

    Batch batch;
    for (const Job &job : list_jobs()) {
        batch.report_task(queue, job.id, job.state, {{gpu, job.gpus}});
    }
    if (const Status status = registry.report_tasks(batch); !status) {
        out << status.message();
    }

    EXPECT_EQ(out.str(), "");
    EXPECT_EQ(queue.read_held(gpu), 8);
    EXPECT_EQ(queue.read_resource(State::pending, gpu), 1);
}

TEST_F(Recipe, AskingWhyAJobWaits) {
    std::ostringstream out;
    registry.cluster().report_node("n1", {{gpu, 4}}, {{gpu, 4}});

    TaskDetails details;
    details.app = "train-resnet";
    details.dimensions[user] = "ann";
    queue.report_task("job-1", State::task_pending, {{gpu, 8}}, details);

    for (const TaskInfo &task : registry.find_tasks("train-resnet")) {
        out << task.id << " is " << task.obstacle_name << ": " << task.explanation;
    }

    EXPECT_EQ(out.str().rfind("job-1 is too_large: ", 0), 0U) << out.str();
}

TEST_F(Recipe, ASeriesByLabel) {
    const std::string node = "n1";

    const Family retries = registry.declare_family({Kind::counter, "retries", "Launches tried again.", {"node"}});
    retries.open_counter({node}).add();

    EXPECT_EQ(test::value(registry, R"(sched_retries_total{node="n1"})"), 1);
}

TEST_F(Recipe, Fractions) {
    registry.declare_family({Kind::counter, "cost"}).open_counter().add(0.25);
    const Family packing = registry.declare_fractional_histogram({Kind::histogram, "packing"}, {0.5, 0.9});
    packing.open_fractional_histogram().record(0.75);

    EXPECT_EQ(test::value(registry, "sched_cost_total"), 0.25);
    EXPECT_EQ(test::value(registry, R"(sched_packing_bucket{le="0.9"})"), 1);
}

TEST(RecipeFromScratch, TestingYourMetrics) {
    const Registry registry = test::manual_registry();
    const Queue queue = registry.register_queue("ml");
    queue.report_task("job-1", State::task_pending);
    registry.set_time(Time(30s));
    queue.report_task("job-1", State::task_running);

    EXPECT_EQ(test::value(registry, R"(sched_queue_wait_seconds_sum{queue="ml"})"), 30);
    EXPECT_EQ(test::difference(registry, R"(
        sched_queue_tasks{queue="ml",state="pending"} 0
        sched_queue_tasks{queue="ml",state="running"} 1
    )"),
              "");
}

} // namespace

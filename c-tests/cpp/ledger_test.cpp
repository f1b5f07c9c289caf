// Each field of a report, and each reading of the ledger, crosses to C and back in its place.

#include "support.hpp"

namespace {

struct Ledger : testing::Test {
    Registry registry{on_manual_clock()};
    Queue queue = registry.register_queue("root.a");
    Resource gpu = registry.declare_resource({"gpu", "GPUs"});

    void advance(std::chrono::seconds since_start) const { registry.set_time(Time(1000s + since_start)).check(); }
};

TEST_F(Ledger, ATaskReadsBackAsItWasReported) {
    const Dimension user = registry.declare_dimension({"user"});
    const Dimension priority = registry.declare_dimension({"priority", 5, true});
    const Cause licence = registry.declare_cause("licence", CauseKind::limited);
    EXPECT_EQ(registry.find_dimension("priority"), priority);
    EXPECT_EQ(registry.find_cause("licence"), licence);
    const Queue inside = registry.register_partition("h100").register_queue("root.ml");
    TaskDetails details;
    details.count = 3;
    details.together = true;
    details.waited = 20s;
    details.cause = licence;
    details.dimensions[user] = "ann";
    details.dimensions[priority] = "high";
    EXPECT_TRUE(inside.report_task("t", State::task_pending, {{gpu, 8}}, details));

    const TaskInfo task = registry.read_task("t").value_or(TaskInfo());
    EXPECT_EQ(std::tie(task.id, task.partition, task.queue), std::make_tuple("t", "h100", "root.ml"));
    EXPECT_EQ(std::tie(task.state, task.state_name, task.phase),
              std::make_tuple(State::task_pending, "pending", Phase::waiting));
    EXPECT_EQ(std::tie(task.cause, task.cause_name, task.count, task.together),
              std::make_tuple(licence, "licence", 3U, true));
    EXPECT_EQ(std::tie(task.dimensions[user], task.dimensions[priority]), std::make_tuple("ann", "high"));
    EXPECT_EQ(std::tie(task.resources.at(0).resource, task.resources.at(0).amount), std::make_tuple(gpu, 8));
    EXPECT_EQ(std::tie(task.waited, task.ran), std::make_tuple(20s, 0s));
    EXPECT_FALSE(registry.read_task("absent"));

    inside.report_task("t", State::task_running);
    advance(7s);
    EXPECT_EQ(registry.read_task("t").value_or(TaskInfo()).ran, 7s);
    EXPECT_EQ(registry.read_sample("sched_by_priority_wait_seconds_sum"), 60);
    EXPECT_EQ(registry.read_sample("sched_library_limit", {{"limit", "priority_rows"}}), 5);
    registry.close();
    EXPECT_EQ(thrown_by([&] { registry.read_task("t"); }), Code::gone);
}

TEST_F(Ledger, ATaskIsFoundByItsIdItsApplicationOrItsName) {
    TaskDetails details;
    details.app = "job";
    details.name = "ml/worker";
    details.note = "no node matches";
    details.spread = true;
    queue.report_task("t", State::task_pending, {}, details);
    details.name = "ml/chief";
    queue.report_task("u", State::task_pending, {}, details);
    const TaskInfo task = registry.find_tasks("ml/worker").at(0);
    EXPECT_EQ(std::tie(task.id, task.app, task.name, task.note, task.spread),
              std::make_tuple("t", "job", "ml/worker", "no node matches", true));
    EXPECT_EQ(registry.find_tasks("job").size(), 2U);
    EXPECT_EQ(registry.find_tasks("job", 1).size(), 1U);
    EXPECT_TRUE(registry.find_tasks("absent").empty());
}

TEST_F(Ledger, ASparedTaskIsNotPreemptedAndAListedAppUndoesNoEvent) {
    TaskDetails warned, spared;
    warned.by = "root.b";
    spared.spared = true;
    queue.report_task("t", State::task_running, {}, warned);
    queue.report_task("t", State::task_running, {}, spared);
    queue.report_task("t", State::task_failed);
    EXPECT_EQ(registry.read_sample("sched_preempted_total"), 0);

    AppDetails listed;
    listed.mark = registry.mark();
    queue.report_app("a", State::app_running);
    queue.report_app_with("a", State::app_pending, listed);
    EXPECT_EQ(queue.read_count(State::app_running).current, 1);
}

TEST_F(Ledger, AReportThatLostADetailSaysSoAndIsApplied) {
    queue.report_task("t", State::task_running);
    const Status status = queue.report_task("t", State::task_failed, {}, {"agent", std::string(5000, 'x')});
    EXPECT_TRUE(status.code() == Code::adjusted && status.applied() && !status.ok());
    EXPECT_FALSE(registry.read_task("t"));
    EXPECT_FALSE(queue.report_task("t", State::task_failed).applied());
}

TEST_F(Ledger, ACountOfZeroIsRefusedAndNotTakenForOne) {
    TaskDetails none_left;
    none_left.count = 0;
    const Status status = queue.report_task("t", State::task_pending, {}, none_left);
    EXPECT_EQ(status.code(), Code::invalid_argument);
    EXPECT_NE(std::string(status.message()).find("count"), std::string::npos);
    EXPECT_FALSE(registry.read_task("t"));
}

TEST_F(Ledger, ANodeCountsInEachOfItsPartitions) {
    const Queue other = registry.register_partition("debug");
    EXPECT_TRUE(registry.register_partition("batch").report_node("n", {{gpu, 8}}, {}, {}, {"debug"}));
    EXPECT_EQ(registry.read_sample("sched_partition_node_resource", {{"state", "capacity"}}), 16);
    EXPECT_EQ(registry.read_sample("sched_node_resource", {{"state", "capacity"}}), 8);
}

TEST(LedgerOptions, NoReportThrowsAtALimit) {
    Options options;
    options.max_tasks = options.max_apps = options.max_nodes = options.max_statuses = 1;
    const Registry registry(options);
    const Queue top = registry.cluster();
    for (const auto &[id, code] : {std::pair{"first", Code::ok}, {"second", Code::limit}}) {
        Batch batch;
        batch.report_task(top, id, State::task_running);
        EXPECT_EQ(top.report_task(id, State::task_running).code(), code);
        EXPECT_EQ(top.restore_task(id, State::task_running).code(), code);
        EXPECT_EQ(registry.report_tasks(batch).code(), code);
        EXPECT_EQ(Reconcile(registry).report_task(top, id, State::task_running).code(), code);
        EXPECT_EQ(top.report_app(id, State::app_running).code(), code);
        EXPECT_EQ(top.report_node(id, {}, {}).code(), code);
        EXPECT_EQ(registry.count_task_status(State::task_lost, "agent", id).code(), code);
    }
}

TEST_F(Ledger, AWaitOfZeroIsGivenAndALateUpdateIsNotRefused) {
    TaskDetails at_once, late;
    at_once.waited = 0s;
    late.existing = true;
    queue.report_task("t", State::task_running, {}, at_once);
    EXPECT_TRUE(queue.report_task("ghost", State::task_killed, {}, late));
    EXPECT_EQ(queue.read_totals().waits, 1U);

    EXPECT_TRUE(queue.report_app_with("new", State::app_running, {4s}));
    EXPECT_TRUE(queue.restore_app_with("old", State::app_pending, 30s));
    EXPECT_TRUE(queue.report_app_with("ghost", State::app_killed, {std::nullopt, true}));
    queue.report_app("old", State::app_running);
    EXPECT_EQ(registry.read_sample("sched_app_wait_seconds_sum"), 34);
}

TEST_F(Ledger, TheLongestWaitsAreListed) {
    queue.restore_task("short", State::task_pending, {}, 1s);
    queue.restore_task("long", State::task_pending, {}, 9s);
    advance(2s);
    const Queue cluster = registry.cluster();
    EXPECT_TRUE(cluster.list_waiting(5).empty());
    const std::vector<TaskInfo> tasks = cluster.list_waiting(5, Scope::subtree);
    ASSERT_EQ(tasks.size(), 2U);
    EXPECT_EQ(tasks[0].id + tasks[1].id, "longshort");
    EXPECT_EQ(cluster.read_waiting(Cause::unknown, Scope::subtree).seconds, 4);
    EXPECT_EQ(thrown_by([&] { cluster.list_waiting(1001); }), Code::invalid_argument);
}

TEST_F(Ledger, EachVerdictHasItsOwnField) {
    const Queue cluster = registry.cluster();
    ResourceOptions ignored{"vcores"};
    ignored.ignored = true;
    const Resource vcores = registry.declare_resource(ignored);
    queue.set_resources(State::guaranteed, {{gpu, 8}, {vcores, 0}});
    queue.report_task("runs", State::task_running, {{gpu, 2}});
    queue.report_task("waits", State::task_pending, {{gpu, 1}, {vcores, 1}});
    advance(1s);
    cluster.set_resource(State::total, gpu, 64);
    advance(3s);
    EXPECT_TRUE(queue.read_verdicts().starved && cluster.read_verdicts().underused);
    queue.set_resource(State::max, gpu, 2);
    advance(7s);
    const Verdicts verdicts = queue.read_verdicts();
    EXPECT_TRUE(verdicts.limited && !verdicts.starved && !verdicts.underused);
    EXPECT_EQ(std::tie(verdicts.starved_seconds, verdicts.limited_seconds), std::make_tuple(3, 4));
    EXPECT_EQ(cluster.read_verdicts().underused_seconds, 2);
    EXPECT_EQ(cluster.read_held(gpu, Scope::subtree), 2);

    EXPECT_TRUE(registry.reset(Reset::counters_too | Reset::keep_settings));
    EXPECT_EQ(queue.read_verdicts().limited_seconds, 0);
    EXPECT_EQ(queue.read_resource(State::max, gpu), 2);
    EXPECT_TRUE(registry.set_stale("no answer"));
    EXPECT_EQ(registry.read_sample("sched_stale"), 1);
    EXPECT_EQ(thrown_by([&] { registry.declare_resource({"memory", "bytes", -1}); }), Code::invalid_argument);
}

TEST_F(Ledger, AnObstacleReadsBackWithWhoIsOwedAndWhoBorrows) {
    const Queue hog = registry.register_queue("root.hog"), capped = registry.register_queue("root.capped.leaf");
    registry.cluster().set_resource(State::total, gpu, 32);
    registry.register_queue("root.capped").set_resource(State::max, gpu, 1);
    queue.set_resource(State::guaranteed, gpu, 8);
    queue.set_resource(State::fair_share, gpu, 16);
    hog.report_task("runs", State::task_running, {{gpu, 32}});
    capped.report_task("capped", State::task_pending, {{gpu, 2}});
    TaskDetails three;
    three.count = 3;
    queue.report_task("owed", State::task_pending, {{gpu, 4}}, three);
    advance(5s);

    const TaskInfo owed = registry.find_tasks("owed").at(0), limited = registry.find_tasks("capped").at(0);
    EXPECT_EQ(std::tie(owed.obstacle, owed.obstacle_name, owed.starved_queue, owed.limiting_queue),
              std::make_tuple(Obstacle::full, "full", "root.a", std::nullopt));
    EXPECT_EQ(std::tie(limited.obstacle, limited.limiting_queue), std::make_tuple(Obstacle::limit, "root.capped"));
    EXPECT_NE(limited.explanation.find("root.capped"), std::string::npos) << limited.explanation;
    EXPECT_EQ(registry.find_tasks("runs").at(0).obstacle, Obstacle::not_waiting);
    const Waiting full = registry.cluster().read_obstacle(Obstacle::full, Scope::subtree);
    EXPECT_EQ(std::tie(full.tasks, full.seconds), std::make_tuple(3U, 15));
    const Balance balance = queue.read_balance(gpu);
    EXPECT_EQ(std::tie(balance.guaranteed_shortfall, balance.fair_share_shortfall), std::make_tuple(8, 12));
    EXPECT_EQ(hog.read_balance(gpu).borrowed, 32);
    EXPECT_EQ(queue.read_starved_wait(), 5);
}

TEST_F(Ledger, IgnoringATypeKeepsItsUnit) {
    ResourceOptions ignored{"gpu"};
    ignored.ignored = true;
    queue.set_resource(State::max, registry.declare_resource(ignored), 8);
    EXPECT_NE(registry.render("/status").find(R"("unit":"GPUs")"), std::string::npos);
}

TEST_F(Ledger, PartitionsNodesAndTheirSweeps) {
    const Queue top = registry.register_partition("h100");
    EXPECT_TRUE(registry.declare_shape("pair", {{gpu, 2}}));
    EXPECT_TRUE(top.report_node("gone", {{gpu, 8}}, {{gpu, 8}}));
    top.register_queue("root").report_app("gone", State::app_running);
    const Mark mark = registry.mark();
    top.report_node("busy", {{gpu, 8}}, {{gpu, 5}});
    top.report_node("draining", {{gpu, 8}}, {{gpu, 8}}, "draining");
    std::uint64_t nodes = 0, apps = 0;
    EXPECT_TRUE(top.sweep_nodes(mark, &nodes));
    EXPECT_TRUE(top.sweep_apps(mark, State::app_killed, &apps));
    EXPECT_EQ(std::tie(nodes, apps), std::make_tuple(1U, 1U));
    EXPECT_EQ(top.read_count(State::app_killed, Scope::subtree).entered, 1U);
    EXPECT_EQ(registry.read_sample("sched_partition_shape_fits"), 2);
    EXPECT_TRUE(registry.remove_node("busy"));
    EXPECT_EQ(registry.read_sample("sched_nodes"), 1);

    EXPECT_TRUE(top.remove_queue("root"));
    EXPECT_EQ(registry.read_sample("sched_queue_info"), 2);
    EXPECT_TRUE(registry.remove_partition("h100"));
    EXPECT_EQ(thrown_by([&] { top.read_verdicts(); }), Code::gone);
}

TEST(LedgerOptions, EachReachesTheLibrary) {
    Options options = on_manual_clock();
    options.queue_histograms = true;
    options.show_task_ids = true;
    options.wait_buckets = {1500ms, 1h};
    const Registry registry(options);
    const Queue queue = registry.register_queue("q");
    queue.report_task("t", State::task_running);
    queue.report_task("t", State::task_finished);
    EXPECT_NE(registry.render().find("sched_queue_run_seconds_bucket{queue=\"q\",le=\"1.5\"} 1"), std::string::npos);
    queue.report_task("shown-id", State::task_pending);
    EXPECT_NE(registry.render("/status?queue=q").find("shown-id"), std::string::npos);
    options.wait_buckets = {-1s};
    EXPECT_EQ(thrown_by([&] { Registry{options}; }), Code::invalid_argument);
}

TEST_F(Ledger, AnAskIsGrantedAndPreempted) {
    TaskDetails ask, granted, suspended;
    ask.count = 2;
    granted.from = "ask";
    suspended.by = "root.b";
    suspended.kept = true;
    queue.report_task("ask", State::task_pending, {{gpu, 4}}, ask);
    queue.report_task("t", State::task_running, {}, granted);
    EXPECT_EQ(queue.read_held(gpu), 4);
    advance(10s);
    queue.report_task("t", State::task_killed, {}, suspended);
    EXPECT_EQ(registry.read_sample("sched_preemption_pairs_total", {{"by", "root.b"}}), 1);
    EXPECT_EQ(samples(registry)["sched_lost_resource_seconds_total,gpu"], 0);
}

} // namespace

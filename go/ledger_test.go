package schedmetrics

import (
	"errors"
	"fmt"
	"math"
	"strings"
	"testing"
	"time"

	"schedmetrics/internal/check"
)

func waited(d time.Duration) *time.Duration { return &d }

func TestEveryFieldOfAReportComesBack(t *testing.T) {
	r := open(t, Options{ManualClock: true})
	q := check.Must(check.Must(r.RegisterPartition("gpus")).RegisterQueue("root.ml"))
	gpu := []Amount{{check.Must(r.RegisterResource("gpu")), 2}}
	licence := check.Must(r.DeclareCause("licence", LimitedCause))
	check.Equal(t, check.Must(r.FindCause("licence")), licence)
	check.Equal(t, check.Must(r.FindCause("user_limit")), CauseUserLimit)
	var values Dimensions
	for _, name := range []string{"user", "priority", "project", "site"} {
		values[check.Must(r.DeclareDimension(DimensionOptions{Name: name, Waits: true}))] = "é " + name
	}
	check.Equal(t, check.Must(r.FindDimension("project")), 2)

	check.OK(q.ReportTask(Task{ID: "array", State: TaskPending, Resources: gpu, Count: 5, Together: true,
		Waited: waited(time.Minute), Cause: licence, Dimensions: values, Spread: true, App: "job", Name: "ml/train", Note: "no seat"}))
	check.OK(q.RestoreTask(Task{ID: "young", State: TaskPending}, -time.Millisecond))
	check.OK(r.SetTime(time.Unix(10, 0)))
	want := TaskInfo{ID: "array", Partition: "gpus", Queue: "root.ml", State: TaskPending, StateName: "pending", Phase: PhaseWaiting,
		Cause: licence, CauseName: "licence", Count: 5, Together: true, Resources: gpu, Dimensions: values, Waited: 70 * time.Second,
		Spread: true, App: "job", Name: "ml/train", Note: "no seat", Obstacle: ObstacleBarred, ObstacleName: "barred"}
	want.Explanation = check.Must(r.ReadTask("array")).Explanation
	check.Contains(t, want.Explanation, "licence")
	check.Equal(t, check.Must(r.ReadTask("array")), want)
	check.Equal(t, check.Must(r.Cluster().ListWaiting(Subtree, 1)), []TaskInfo{want})
	for _, text := range []string{"array", "job", "ml/train"} {
		check.Equal(t, check.Must(r.FindTasks(text, 9)), []TaskInfo{want})
	}
	check.Equal(t, check.Must(q.ListWaiting(Own, 9))[1].Waited, 10*time.Second)
	check.Equal(t, check.Must(q.ReadWaiting(Own, licence)), Waiting{Tasks: 5, Seconds: 50})

	check.OK(q.ReportTask(Task{ID: "part", State: TaskRunning, From: "array", Count: 2, Waited: waited(0)}))
	check.OK(r.SetTime(time.Unix(13, 0)))
	check.Equal(t, check.Must(r.ReadTask("part")).Ran, 3*time.Second)
	check.Equal(t, check.Must(q.ReadHeld(Own, gpu[0].Resource)), 4)
	check.Equal(t, sample(r, "sched_by_site_wait_seconds_count", Labels{"site": "é site"}), 2)
	check.Equal(t, sample(r, "sched_wait_seconds_sum", nil), 0)

	check.OK(q.ReportTask(Task{ID: "part", State: TaskEvicted, Count: 1, By: "root.web", Kept: true}))
	check.OK(q.ReportTask(Task{ID: "part", State: TaskEvicted, By: "root.web"}))
	check.OK(q.ReportTask(Task{ID: "part", State: TaskEvicted, Existing: true}))
	check.Equal(t, sample(r, "sched_preemption_pairs_total", Labels{"by": "root.web"}), 2)
	check.Equal(t, sample(r, "sched_lost_resource_seconds_total", nil), 6)
	check.Fails(t, errorOf(r.ReadTask("part")), ErrNotFound, "part")
}

func TestBadReportsNameTheirCauseAndChangeNothing(t *testing.T) {
	r := open(t, Options{})
	report := func(task Task) error {
		task.ID, task.State = "t", TaskPending
		return r.Cluster().ReportTask(task)
	}
	check.Fails(t, report(Task{Count: 1 << 21}), ErrInvalidArgument, "count")
	check.Fails(t, report(Task{Resources: []Amount{{60, 1}}}), ErrNotFound, "resource")
	check.Fails(t, errorOf(r.Cluster().ListWaiting(Own, -1)), ErrInvalidArgument, "")
	check.Fails(t, errorOf(r.ReadTask("t")), ErrNotFound, "")
}

func TestNoReportIsLostForADetail(t *testing.T) {
	r := open(t, Options{})
	q := check.Must(r.RegisterQueue("root.a"))
	check.Fails(t, q.ReportTask(Task{ID: "t", State: TaskPending, Cause: 60}), ErrAdjusted, "cause")
	check.Fails(t, q.ReportTask(Task{ID: "t", State: TaskRunning, Dimensions: Dimensions{1: "x"}}), ErrAdjusted, "dimension")
	check.OK(r.RemoveQueue("root.a"))
	check.Fails(t, q.ReportTask(running("late")), ErrAdjusted, "")
	check.Equal(t, check.Must(r.ReadTask("late")).Queue, "root")
	err := q.ReportTask(Task{ID: "late", State: TaskFailed, Reason: "caf\xc3"})
	check.Equal(t, err == nil || errors.Is(err, ErrAdjusted), true)
	check.Equal(t, isLive(r, "late"), false)
}

func TestASparedTaskIsNotPreemptedAndACheckpointSavesWork(t *testing.T) {
	r := open(t, Options{ManualClock: true})
	q, gpu := r.Cluster(), []Amount{{check.Must(r.RegisterResource("gpu")), 1}}
	for _, id := range []string{"spared", "saved"} {
		check.OK(q.ReportTask(Task{ID: id, State: TaskRunning, Resources: gpu, By: "root.web"}))
	}
	check.OK(errors.Join(r.SetTime(time.Unix(100, 0)),
		q.ReportTask(Task{ID: "spared", State: TaskRunning, Spared: true}), q.ReportTask(Task{ID: "saved", State: TaskRunning, Kept: true}),
		r.SetTime(time.Unix(103, 0)),
		q.ReportTask(Task{ID: "spared", State: TaskKilled}), q.ReportTask(Task{ID: "saved", State: TaskKilled})))
	check.Equal(t, sample(r, "sched_preemption_pairs_total", nil), 1)
	check.Equal(t, sample(r, "sched_lost_resource_seconds_total", nil), 3)
}

func TestHandlesFollowARename(t *testing.T) {
	r := open(t, Options{})
	old, leaf := check.Must(r.RegisterQueue("root.old")), check.Must(r.RegisterQueue("root.old.leaf"))
	check.OK(errors.Join(leaf.ReportTask(running("before")), old.Rename("root.new"), leaf.ReportTask(running("after"))))
	check.Equal(t, check.Must(check.Must(r.Cluster().FindQueue("root.new.leaf")).ReadCount(Own, TaskRunning)), StateCount{Current: 2, Entered: 1})
	check.Fails(t, errorOf(r.Cluster().FindQueue("root.old")), ErrNotFound, "root.old")
	check.Fails(t, old.Rename("root"), ErrConflict, "root")
}

func TestANodeCountsInEachOfItsPartitionsAndOnceInTheCluster(t *testing.T) {
	r := open(t, Options{})
	top, gpus := check.Must(r.RegisterPartition("gpus")), []Amount{{check.Must(r.RegisterResource("gpu")), 8}}
	check.Must(r.RegisterPartition("debug"))
	check.OK(top.ReportNode(Node{ID: "n", Capacity: gpus, Also: []string{"debug"}}))
	check.Equal(t, sample(r, "sched_partition_node_resource", Labels{"state": "capacity"}), 16)
	check.Equal(t, sample(r, "sched_node_resource", Labels{"state": "capacity"}), 8)
	check.Fails(t, top.ReportNode(Node{ID: "n", Also: []string{"typo"}}), ErrNotFound, "typo")
}

func TestTheModelKeepsToItsBytes(t *testing.T) {
	r := open(t, Options{Limits: Limits{ModelBytes: 1 << 20}})
	var err error
	for id := 0; err == nil && id < 2000; id++ {
		err = r.Cluster().ReportTask(running(fmt.Sprintf("%4000d", id)))
	}
	check.Fails(t, err, ErrLimit, "max_model_bytes")
	check.OK(r.Cluster().ReportTask(Task{ID: fmt.Sprintf("%4000d", 0), State: TaskFinished}))
}

func TestVerdicts(t *testing.T) {
	r := open(t, Options{ManualClock: true})
	q, cpu := check.Must(r.RegisterQueue("q")), check.Must(r.RegisterResource("cpu"))
	disk := check.Must(r.DeclareResource(ResourceOptions{Name: "disk", Ignored: true, Unit: "bytes", Scale: 1024}))
	check.OK(errors.Join(
		r.Cluster().SetResources(Total, Amount{cpu, 9}), q.SetResources(Guaranteed, Amount{cpu, 4}, Amount{disk, 0}),
		q.SetResource(Max, cpu, math.Inf(1)), q.ReportTask(Task{ID: "t", State: TaskPending, Resources: []Amount{{cpu, 2}, {disk, 1}}}),
		r.SetTime(time.Unix(5, 0))))
	check.Equal(t, check.Must(q.ReadVerdicts()), Verdicts{Starved: true, StarvedSeconds: 5})
	check.Equal(t, check.Must(r.Cluster().ReadVerdicts()), Verdicts{Underused: true, UnderusedSeconds: 5})

	check.OK(errors.Join(q.SetResource(Max, cpu, 1), r.SetTime(time.Unix(7, 0)), r.SetStale("no answer"), r.SetTime(time.Unix(60, 0))))
	check.Equal(t, sample(r, "sched_stale", nil), 1)
	check.OK(r.SetStale(""))
	check.Equal(t, check.Must(q.ReadVerdicts()), Verdicts{Limited: true, StarvedSeconds: 5, LimitedSeconds: 2})

	check.OK(errors.Join(q.ResetWith(ResetOptions{KeepSettings: true}), r.ResetWith(ResetOptions{KeepSettings: true, Counters: true})))
	check.Equal(t, check.Must(q.ReadVerdicts()), Verdicts{})
	check.Equal(t, check.Must(q.ReadResource(Own, Guaranteed, cpu)), 4)
}

func TestApplicationsWaitAndAreSwept(t *testing.T) {
	r := open(t, Options{ManualClock: true, QueueHistograms: true, WaitBuckets: []time.Duration{7 * time.Second}})
	q := check.Must(r.RegisterQueue("q"))
	check.OK(errors.Join(q.RestoreAppWith(App{ID: "old", State: AppPending}, 5*time.Second), q.ReportApp("old", AppRunning),
		q.ReportTask(Task{ID: "missed", State: TaskRunning})))
	mark := check.Must(r.Mark())
	check.OK(q.ReportAppWith(App{ID: "new", State: AppRunning, Waited: waited(time.Minute)}))
	check.OK(q.ReportAppWith(App{ID: "late", State: AppRunning, Existing: true}))
	check.Equal(t, check.Must(q.SweepApps(0, AppKilled)), 0)
	check.Equal(t, check.Must(q.SweepApps(mark, AppKilled)), 1)
	check.Equal(t, check.Must(q.SweepTasks(mark, NoState)), 1)
	check.Contains(t, page(r, "/metrics"), `sched_queue_app_wait_seconds_bucket{queue="q",le="7"} 1`,
		`sched_queue_app_wait_seconds_sum{queue="q"} 65`, `sched_apps{state="running"} 1`, `sched_apps_entered_total{state="killed"} 1`)
}

func TestNodesAndPartitions(t *testing.T) {
	r := open(t, Options{Limits: Limits{Nodes: 3}})
	top, gpu := check.Must(r.RegisterPartition("gpus")), check.Must(r.RegisterResource("gpu"))
	report := func(id, state string) error {
		return top.ReportNode(Node{ID: id, State: state, Capacity: []Amount{{gpu, 8}}, Free: []Amount{{gpu, 5}}})
	}
	check.OK(errors.Join(r.DeclareShape("pair", Amount{gpu, 2}), report("a", ""), report("b", "draining")))
	mark := check.Must(r.Mark())
	check.OK(report("c", "active"))
	check.Fails(t, report("d", ""), ErrLimit, "nodes")
	check.Contains(t, page(r, "/metrics"), `sched_shape_fits{shape="pair"} 4`, `sched_node_resource{state="capacity",resource="gpu"} 16`)
	check.OK(r.RemoveNode("a"))
	check.Equal(t, check.Must(top.SweepNodes(mark)), 1)
	check.Equal(t, sample(r, "sched_nodes", nil), 1)

	q := check.Must(top.RegisterQueue("a.b"))
	check.OK(top.RemoveQueue("a"))
	check.Fails(t, errorOf(q.ReadVerdicts()), ErrGone, "removed")
	check.OK(r.RemovePartition("gpus"))
	check.Equal(t, strings.Contains(page(r, "/metrics"), "gpus"), false)
}

func TestTheNewReportsAllocateNothing(t *testing.T) {
	r := open(t, Options{})
	q, gpu := check.Must(r.RegisterQueue("q")), check.Must(r.RegisterResource("gpu"))
	user, priority := check.Must(r.DeclareDimension(DimensionOptions{Name: "user"})), check.Must(r.DeclareDimension(DimensionOptions{Name: "priority"}))
	check.Equal(t, testing.AllocsPerRun(1000, func() {
		task := Task{ID: "t", State: TaskPending, Resources: []Amount{{gpu, 1}}, Cause: CauseGang, Waited: waited(1),
			Count: 1000 + int(gpu), Name: "name"}
		task.Dimensions[user], task.Dimensions[priority] = "ann", "high"
		check.OK(q.ReportTask(task))
		check.OK(q.ReportAppWith(App{ID: "a", State: AppPending, Waited: waited(1)}))
		check.OK(r.Cluster().ReportNode(Node{ID: "n", Capacity: []Amount{{gpu, 8}}, Free: []Amount{{gpu, 8}}}))
	}), 0)
}

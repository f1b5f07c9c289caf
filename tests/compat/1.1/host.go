// A host that follows the docs of release 1.1: partitions, nodes, causes, dimensions, arrays and sweeps.
package main

import (
	"log"
	"log/slog"
	"os"
	"time"

	sm "schedmetrics"
)

func check(holds bool, what string) {
	if !holds {
		log.Fatal("failed: ", what)
	}
}

func ok(err error) {
	if err != nil {
		log.Fatal(err)
	}
}

func must[T any](value T, err error) T {
	ok(err)
	return value
}

func main() {
	registry := must(sm.NewRegistry(sm.Options{
		Logger: slog.Default(), ManualClock: true, StartTime: time.Unix(100, 0),
		QueueHistograms: true, ShowTaskIDs: true, WaitBuckets: []time.Duration{time.Minute},
	}))
	defer registry.Close()
	gpu := must(registry.DeclareResource(sm.ResourceOptions{Name: "gpu", Unit: "GPUs"}))
	user := must(registry.DeclareDimension(sm.DimensionOptions{Name: "user", Waits: true}))
	licence := must(registry.DeclareCause("licence", sm.LimitedCause))
	top := must(registry.RegisterPartition("p"))
	queue := must(top.RegisterQueue("ml"))
	eight, all := []sm.Amount{{Resource: gpu, Amount: 8}}, must(registry.Amounts(map[string]float64{"gpu": 32}))
	ok(registry.DeclareShape("eight", eight...))
	ok(top.ReportNode(sm.Node{ID: "n1", Capacity: all, Free: all}))
	ok(queue.SetResourcesByName(sm.Guaranteed, map[string]float64{"gpu": 16}))
	ok(registry.SetLeader(true))

	long, short := 20*time.Second, 5*time.Second
	job := sm.Task{ID: "job", State: sm.TaskPending, Cause: sm.CauseCapacity, Resources: eight, Count: 3, Waited: &long}
	job.Dimensions[user] = "ann"
	ok(queue.ReportTask(job))
	ok(queue.ReportTask(sm.Task{ID: "barred", State: sm.TaskPending, Cause: licence}))
	ok(queue.ReportAppWith(sm.App{ID: "app", State: sm.AppRunning, Waited: &short}))
	ok(registry.SetTime(time.Unix(110, 0)))

	check(must(queue.ReadVerdicts()).Starved, "the verdict")
	check(len(must(top.ListWaiting(sm.Subtree, 10))) == 2, "the list")
	check(must(registry.ReadTask("job")).Dimensions[user] == "ann", "the task")

	ok(queue.ReportTask(sm.Task{ID: "job/0", State: sm.TaskRunning, From: "job"}))
	ok(registry.SetTime(time.Unix(120, 0)))
	for range 2 {
		ok(queue.ReportTask(sm.Task{ID: "job/0", State: sm.TaskEvicted, By: "prod", Existing: true}))
	}

	mark := must(registry.Mark())
	ok(queue.RestoreTask(sm.Task{ID: "job", State: sm.TaskPending}, short))
	check(must(top.SweepTasks(mark, sm.TaskLost)) == 1, "the sweep")

	must(registry.FindFamily("messages_total")).Counter("heartbeat").Inc()
	must(registry.OpenLatencyTimer("scheduling")).RecordSince(time.Now())
	ok(registry.Render(os.Stdout, "/metrics"))
	ok(top.RemoveQueue("ml"))
	ok(registry.ResetWith(sm.ResetOptions{Counters: true}))
}

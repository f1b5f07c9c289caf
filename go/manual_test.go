package schedmetrics_test

// The code of docs/go.md, which the first test holds to this file.

import (
	"errors"
	"fmt"
	"log/slog"
	"net/http"
	"os"
	"regexp"
	"strings"
	"testing"
	"time"

	"schedmetrics"
	"schedmetrics/internal/check"
	"schedmetrics/testutil"
)

func TestTheManualsCodeIsInThisFile(t *testing.T) {
	squeeze := func(text string) string { return strings.Join(strings.Fields(text), " ") }
	tested := squeeze(string(check.Must(os.ReadFile("manual_test.go"))))
	blocks := regexp.MustCompile("(?s)```go\n(.*?)```").FindAllStringSubmatch(string(check.Must(os.ReadFile("../docs/go.md"))), -1)
	check.Equal(t, len(blocks) > 0, true)
	for _, block := range blocks {
		if !strings.Contains(tested, squeeze(block[1])) {
			t.Errorf("this is not tested:\n%s", block[1])
		}
	}
}

func TestTheManualsFirstExample(t *testing.T) {
	http.DefaultServeMux = http.NewServeMux()
	check.OK(func() error {
		registry, err := schedmetrics.NewRegistry(schedmetrics.Options{Logger: slog.Default()})
		if err != nil {
			return err
		}
		defer registry.Close()
		http.Handle("/metrics", registry)

		queue, _ := registry.RegisterQueue("root.ml")
		cpus, _ := registry.Amounts(map[string]float64{"cpu": 4})
		queue.ReportTask(schedmetrics.Task{ID: "job/0", State: schedmetrics.TaskPending, Resources: cpus})
		queue.ReportTask(schedmetrics.Task{ID: "job/0", State: schedmetrics.TaskRunning})
		testutil.ExpectPage(t, registry, `sched_allocations_total 1`)
		return nil
	}())
}

type pod struct{ UID, Queue string }

func TestTheManualsReports(t *testing.T) {
	registry, _ := testutil.NewRegistry(t, schedmetrics.Options{})
	queue, _ := registry.RegisterQueue("root.ml")
	started := []pod{{"a", "root.ml"}, {"b", "root.ml"}}
	listPods := func() ([]pod, error) { return started[:1], nil }
	describe := func(p pod) schedmetrics.Task { return schedmetrics.Task{ID: p.UID, State: schedmetrics.TaskRunning} }
	ending := schedmetrics.Task{ID: "a", State: schedmetrics.TaskFinished}

	cpu, _ := registry.RegisterResource("cpu")
	user, _ := registry.DeclareDimension(schedmetrics.DimensionOptions{Name: "user"})
	queue.SetResourcesByName(schedmetrics.Guaranteed, map[string]float64{"cpu": 64})

	task := schedmetrics.Task{
		ID: "6f1c", App: "train", Name: "ml/train-0", State: schedmetrics.TaskPending,
		Cause: schedmetrics.CauseCapacity, Note: "0/12 nodes are available",
		Resources: []schedmetrics.Amount{{Resource: cpu, Amount: 4}},
	}
	task.Dimensions[user] = "ann"
	queue.ReportTask(task)

	found, _ := registry.FindTasks("ml/train-0", 10) // by ID, App or Name
	for _, task := range found {
		fmt.Println(task.ObstacleName, task.Explanation)
	}

	full, _ := queue.ReadObstacle(schedmetrics.Subtree, schedmetrics.ObstacleFull) // full.Tasks
	balance, _ := queue.ReadBalance(cpu)                                           // balance.GuaranteedShortfall, balance.Borrowed
	verdicts, _ := queue.ReadVerdicts()                                            // verdicts.Starved
	check.Equal(t, []any{len(found), full.Tasks, balance.GuaranteedShortfall, verdicts.Starved}, []any{1, uint64(0), 4.0, true})

	batch := registry.NewBatch()
	for _, pod := range started {
		batch.ReportTask(queue, schedmetrics.Task{ID: pod.UID, State: schedmetrics.TaskRunning})
	}
	statuses, err := batch.Send() // one status for each report, and the gravest error
	check.OK(err)
	check.Equal(t, statuses, []schedmetrics.Status{0, 0})

	swept, err := registry.Cluster().Reconcile(schedmetrics.TaskLost, func(list *schedmetrics.Listing) error {
		pods, err := listPods()
		for _, pod := range pods {
			list.ReportTask(list.Queue(pod.Queue), describe(pod))
		}
		return err
	})
	check.OK(err)
	check.Equal(t, swept, 2)

	if err := queue.ReportTask(ending); err != nil && !errors.Is(err, schedmetrics.ErrUnknownID) {
		slog.Warn("metrics", "error", err)
	}
	testutil.ExpectPage(t, registry, `sched_releases_total 2`)
}

func TestTheManualsSeries(t *testing.T) {
	registry, _ := testutil.NewRegistry(t, schedmetrics.Options{})
	cost, _ := registry.DeclareFamily(schedmetrics.FamilyOptions{Kind: schedmetrics.KindCounter, Name: "cost", LabelNames: []string{"pool"}})
	pool := "gpu"

	binds, _ := registry.DeclareFamily(schedmetrics.FamilyOptions{
		Kind: schedmetrics.KindCounter, Name: "binds", LabelNames: []string{"pool", "result"},
	})
	binds.Counter(pool, "ok").Inc()

	timer, _ := registry.OpenLatencyTimer("scheduling")
	defer timer.RecordSince(time.Now())

	cost.Counter("gpu").AddFloat(0.031)

	fill, _ := registry.DeclareFamily(schedmetrics.FamilyOptions{
		Kind: schedmetrics.KindHistogram, Name: "node_fill", FloatBuckets: []float64{0.5, 0.9, 1},
	})
	fill.Histogram().RecordFloat(0.75)
	testutil.ExpectPage(t, registry, `
		sched_binds_total{pool="gpu",result="ok"} 1
		sched_cost_total{pool="gpu"} 0.031
		sched_node_fill_sum 0.75
	`)
}

func TestTheManualsTest(t *testing.T) {
	registry, clock := testutil.NewRegistry(t, schedmetrics.Options{})
	queue, _ := registry.RegisterQueue("ml")
	queue.ReportTask(schedmetrics.Task{ID: "job/0", State: schedmetrics.TaskPending})
	clock.Advance(time.Minute)

	waiting := testutil.Value(t, registry, `sched_queue_tasks{queue="ml",state="pending"}`) // 1
	testutil.ExpectPage(t, registry, `sched_queue_oldest_wait_seconds{queue="ml"} 60`)
	check.Equal(t, waiting, 1)
}

package schedmetrics_test

import (
	"errors"
	"fmt"
	"log"
	"time"

	"schedmetrics"
)

func ExampleQueue_ReportTask() {
	registry, _ := schedmetrics.NewRegistry(schedmetrics.Options{})
	defer registry.Close()
	queue, _ := registry.RegisterQueue("root.ml")
	asked, _ := registry.Amounts(map[string]float64{"cpu": 4})

	_ = queue.ReportTask(schedmetrics.Task{ID: "job/0", State: schedmetrics.TaskPending, Resources: asked})
	_ = queue.ReportTask(schedmetrics.Task{ID: "job/0", State: schedmetrics.TaskRunning})
	fmt.Println(registry.Cluster().ReadResource(schedmetrics.Subtree, schedmetrics.Allocated, asked[0].Resource))

	err := queue.ReportTask(schedmetrics.Task{ID: "job/1", State: schedmetrics.TaskKilled})
	fmt.Println(errors.Is(err, schedmetrics.ErrUnknownID))
	// Output:
	// 4 <nil>
	// true
}

func ExampleRegistry_DeclareFamily() {
	registry, _ := schedmetrics.NewRegistry(schedmetrics.Options{})
	defer registry.Close()
	family, err := registry.DeclareFamily(schedmetrics.FamilyOptions{
		Kind: schedmetrics.KindTimer, Name: "bind", LabelNames: []string{"result"}, Striped: true,
	})
	if err != nil {
		log.Fatal(err)
	}
	bound, _ := family.OpenTimer("bound")

	bound.Record(3 * time.Millisecond)
	summary, _ := bound.Read(schedmetrics.Own)
	fmt.Println(summary.Count, time.Duration(summary.Mean))
	// Output: 1 3ms
}

func ExampleFamily_OpenPullGauge() {
	registry, _ := schedmetrics.NewRegistry(schedmetrics.Options{PullTimeout: time.Minute})
	defer registry.Close()
	events := make(chan string, 8)
	family, _ := registry.DeclareFamily(schedmetrics.FamilyOptions{Kind: schedmetrics.KindGauge, Name: "backlog"})
	gauge, _ := family.OpenPullGauge(func() (float64, error) { return float64(len(events)), nil })
	defer gauge.Close()

	events <- "offer"
	fmt.Println(registry.ReadSample("sched_backlog", nil))
	// Output: 1 <nil>
}

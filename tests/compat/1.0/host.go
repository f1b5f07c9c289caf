// A host that follows the docs of release 1.0.
package main

import (
	"errors"
	"log"
	"net/http/httptest"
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
		Namespace: "old", ConstantLabels: sm.Labels{"user": "ops"},
		ManualClock: true, StartTime: time.Unix(100, 0), Limits: sm.Limits{Queues: 2},
	}))
	defer registry.Close()
	queue := must(registry.RegisterQueue("root.a"))
	_, err := registry.RegisterQueue("root.b")
	check(errors.Is(err, sm.ErrLimit), "the limit")

	cpu := must(registry.RegisterResource("cpu"))
	ok(queue.SetResources(sm.Guaranteed, sm.Amount{Resource: cpu, Amount: 8}))
	ok(queue.ReportApp("job", sm.AppRunning))
	ok(queue.ReportTask(sm.Task{ID: "one", State: sm.TaskPending, Resources: []sm.Amount{{Resource: cpu, Amount: 2}}}))
	ok(registry.SetTime(time.Unix(103, 0)))
	ok(queue.ReportTask(sm.Task{ID: "one", State: sm.TaskRunning, Source: "agent", Reason: "started"}))
	ok(queue.RestoreTask(sm.Task{ID: "two", State: sm.TaskPending}, 5*time.Second))
	totals := must(queue.ReadTotals(sm.Own))
	check(totals.Allocations == 1 && totals.WaitSeconds == 3 && totals.OldestWaitSeconds == 5, "the totals")

	must(must(registry.DeclareFamily(sm.FamilyOptions{Kind: sm.KindCounter, Name: "preempted"})).OpenCounter()).Add(4)
	batches := must(registry.DeclareFamily(sm.FamilyOptions{Kind: sm.KindHistogram, Name: "batch", Buckets: []uint64{10}}))
	batch := must(batches.OpenHistogram())
	batch.Record(7)
	summary := must(batch.Read(sm.Own, 0.5))
	check(summary.Mean == 7 && summary.Quantiles[0] == 7, "the summary")
	nodes := must(must(registry.FindFamily("nodes")).OpenPullGauge(func() (float64, error) { return 3, nil }, "active"))
	defer nodes.Close()
	exporter := must(registry.StartExporter("127.0.0.1:0", sm.ExporterOptions{Token: "t"}))
	defer exporter.Close()
	check(exporter.Port() != 0, "the port")

	found := false
	ok(registry.Visit(sm.ViewNative, func(sample sm.Sample) error {
		found = found || sample.Name == "old_batch" && sample.Value == 7 && sample.Buckets[0].Bound == 10
		return nil
	}))
	check(found, "the visit")
	reply := httptest.NewRecorder()
	registry.ServeHTTP(reply, httptest.NewRequest("GET", "/metrics", nil))
	check(reply.Code == 200, "the status")
	must(reply.Body.WriteTo(os.Stdout))
}

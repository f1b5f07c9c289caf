package promcollector_test

import (
	"bytes"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/prometheus/client_golang/prometheus"
	"github.com/prometheus/client_golang/prometheus/collectors"
	"github.com/prometheus/client_golang/prometheus/testutil"
	dto "github.com/prometheus/client_model/go"
	"github.com/prometheus/common/expfmt"
	"github.com/prometheus/common/model"

	"schedmetrics"
	"schedmetrics/promcollector"
)

func TestOneScrapeHoldsTheRegistryAndTheRuntime(t *testing.T) {
	for target, view := range map[string]schedmetrics.View{"/metrics": schedmetrics.ViewNative, "/ws/v1/metrics": schedmetrics.ViewYuniKorn} {
		registry, _ := schedmetrics.NewRegistry(schedmetrics.Options{View: view, ManualClock: true})
		queue, _ := registry.RegisterQueue("root.\"a\"\\\n\t🙂")
		amounts, _ := registry.Amounts(map[string]float64{"x.io/gpu": 1.5})
		_ = queue.ReportTask(schedmetrics.Task{ID: "t", State: schedmetrics.TaskRunning, Resources: amounts})
		_ = registry.RecordLatency("scheduling", 3*time.Millisecond)
		var page strings.Builder
		if err := registry.Render(&page, target); err != nil || !strings.Contains(page.String(), "🙂") {
			t.Fatal(err, page.String())
		}
		collector := promcollector.New(registry, view)
		if err := testutil.CollectAndCompare(collector, withSortedLabels(t, page.String())); err != nil {
			t.Error(err)
		}

		both := prometheus.NewPedanticRegistry()
		both.MustRegister(collector, collectors.NewGoCollector())
		ours := []string{"sched_latency_seconds", "yunikorn_scheduler_scheduling_latency_milliseconds", "go_goroutines"}
		for _, want := range []int{2, 1} {
			if count, err := testutil.GatherAndCount(both, ours...); count != want || err != nil {
				t.Errorf("%s: %d series, not %d: %v", target, count, want, err)
			}
			registry.Close()
		}
	}
}

func TestAViewThatTheRegistryLacksIsAnError(t *testing.T) {
	registry, _ := schedmetrics.NewRegistry(schedmetrics.Options{})
	gatherer := prometheus.NewRegistry()
	gatherer.MustRegister(promcollector.New(registry, schedmetrics.ViewYuniKorn))
	if _, err := gatherer.Gather(); err == nil || !strings.Contains(err.Error(), "no YuniKorn view") {
		t.Error(err)
	}
}

func withSortedLabels(t *testing.T, page string) *bytes.Buffer {
	parser := expfmt.NewTextParser(model.LegacyValidation)
	families, err := parser.TextToMetricFamilies(strings.NewReader(page))
	if err != nil {
		t.Fatal(err)
	}
	var sorted bytes.Buffer
	for _, family := range families {
		for _, metric := range family.Metric {
			slices.SortFunc(metric.Label, func(a, b *dto.LabelPair) int { return strings.Compare(a.GetName(), b.GetName()) })
		}
		if _, err := expfmt.MetricFamilyToText(&sorted, family); err != nil {
			t.Fatal(err)
		}
	}
	return &sorted
}

func TestFractionsComeThrough(t *testing.T) {
	registry, _ := schedmetrics.NewRegistry(schedmetrics.Options{})
	cost, _ := registry.DeclareFamily(schedmetrics.FamilyOptions{Kind: schedmetrics.KindCounter, Name: "cost", Help: "Cost."})
	fill, _ := registry.DeclareFamily(schedmetrics.FamilyOptions{Kind: schedmetrics.KindHistogram, Name: "fill", Help: "Fill.", FloatBuckets: []float64{0.5}})
	cost.Counter().AddFloat(0.125)
	fill.Histogram().RecordFloat(0.25)
	expected := `
		# HELP sched_cost_total Cost.
		# TYPE sched_cost_total counter
		sched_cost_total 0.125
		# HELP sched_fill Fill.
		# TYPE sched_fill histogram
		sched_fill_bucket{le="0.5"} 1
		sched_fill_sum 0.25
		sched_fill_count 1
	`
	collector := promcollector.New(registry, schedmetrics.ViewNative)
	if err := testutil.CollectAndCompare(collector, strings.NewReader(expected), "sched_cost_total", "sched_fill"); err != nil {
		t.Error(err)
	}
}

package main

import (
	"fmt"
	"math"
	"math/rand/v2"
	"os"
	"sync/atomic"
	"time"

	"github.com/VictoriaMetrics/metrics"
	"github.com/prometheus/client_golang/prometheus"
	"github.com/prometheus/client_golang/prometheus/promauto"

	"schedmetrics"
)

const (
	batch     = 65_536
	roundTime = 20 * time.Millisecond
)

// serveCalls runs callBatch on each thread, over and over, and gives the number of calls. The loop is
// the subject's own, so that the compiler can inline what it would for a user.
func serveCalls(threads int, callBatch func()) int64 {
	var total atomic.Int64
	serve(func() string {
		var ready atomic.Int64
		costs := make(chan float64)
		for range threads {
			go func() {
				for ready.Add(1); ready.Load() < int64(threads); {
					continue
				}
				start, calls := time.Now(), int64(0)
				for ; time.Since(start) < roundTime; calls += batch {
					callBatch()
				}
				total.Add(calls)
				costs <- float64(time.Since(start)) / float64(calls)
			}()
		}
		sum := 0.0
		for range threads {
			sum += <-costs
		}
		return fmt.Sprint("ns=", sum/float64(threads))
	})
	return total.Load()
}

// latencies go from 10 microseconds to a second, evenly on a logarithmic scale.
func latencies[T time.Duration | float64](unitsPerSecond float64) []T {
	random := rand.New(rand.NewPCG(1, 1))
	values := make([]T, batch)
	for i := range values {
		values[i] = T(math.Pow(10, -5*random.Float64()) * unitsPerSecond)
	}
	return values
}

var ourBounds = []float64{
	1e-5, 2.5e-5, 5e-5, 1e-4, 2.5e-4, 5e-4, 1e-3, 2.5e-3, 5e-3, 0.01, 0.025, 0.05, 0.1, 0.25, 0.5,
	1, 2.5, 5, 10, 25, 50, 100, 1000,
}

func ourCounter(threads int) {
	registry := must(schedmetrics.NewRegistry(schedmetrics.Options{}))
	counter := must(registry.OpenMessageCounter("heartbeat"))
	fmt.Println(serveCalls(threads, func() {
		for range batch {
			counter.Inc()
		}
	}))
	check(registry.Render(os.Stdout, "/metrics"))
}

func clientCounter(threads int) {
	registry := prometheus.NewRegistry()
	family := promauto.With(registry).NewCounterVec(prometheus.CounterOpts{Name: "sched_messages_total"}, []string{"type"})
	counter := family.WithLabelValues("heartbeat")
	fmt.Println(serveCalls(threads, func() {
		for range batch {
			counter.Inc()
		}
	}))
	writePage(os.Stdout, registry)
}

func victoriaCounter(threads int) {
	set := metrics.NewSet()
	counter := set.NewCounter(`sched_messages_total{type="heartbeat"}`)
	fmt.Println(serveCalls(threads, func() {
		for range batch {
			counter.Inc()
		}
	}))
	set.WritePrometheus(os.Stdout)
}

func ourTimer(threads int) {
	registry := must(schedmetrics.NewRegistry(schedmetrics.Options{}))
	timer, values := must(registry.OpenLatencyTimer("schedule")), latencies[time.Duration](1e9)
	fmt.Println(serveCalls(threads, func() {
		for _, latency := range values {
			timer.Record(latency)
		}
	}))
	check(registry.Render(os.Stdout, "/metrics"))
}

func clientTimer(threads int) {
	registry := prometheus.NewRegistry()
	options := prometheus.HistogramOpts{Name: "sched_latency_seconds", Buckets: ourBounds}
	timer := promauto.With(registry).NewHistogramVec(options, []string{"operation"}).WithLabelValues("schedule")
	values := latencies[float64](1)
	fmt.Println(serveCalls(threads, func() {
		for _, seconds := range values {
			timer.Observe(seconds)
		}
	}))
	writePage(os.Stdout, registry)
}

const victoriaTimerName = `sched_latency_seconds{operation="schedule"}`

func victoriaTimer(threads int) {
	set := metrics.NewSet()
	timer, values := set.NewHistogram(victoriaTimerName), latencies[float64](1)
	fmt.Println(serveCalls(threads, func() {
		for _, seconds := range values {
			timer.Update(seconds)
		}
	}))
	set.WritePrometheus(os.Stdout)
}

func victoriaClassicTimer(threads int) {
	set := metrics.NewSet()
	timer, values := set.NewPrometheusHistogramExt(victoriaTimerName, ourBounds), latencies[float64](1)
	fmt.Println(serveCalls(threads, func() {
		for _, seconds := range values {
			timer.Update(seconds)
		}
	}))
	set.WritePrometheus(os.Stdout)
}

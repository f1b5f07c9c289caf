package main

import (
	"bytes"
	"fmt"
	"io"
	"os"
	"runtime"
	"time"

	"github.com/prometheus/client_golang/prometheus"
	"github.com/prometheus/client_golang/prometheus/promauto"
	"github.com/prometheus/common/expfmt"

	"schedmetrics"
)

// The tree that bench/cpp/tree.hpp describes.
var (
	states = [...]string{"allocated", "pending", "preempting", "guaranteed", "max"}
	types  = [...]string{"memory", "vcore", "gpu", "pods"}
)

func queuePath(queue int) string { return fmt.Sprintf("root.tenant%d.queue%d", queue/100, queue%100) }

// Each call of a batch sets every type to its number, so the last one leaves this much.
const lastSetSum = (batch - 1) * len(types)

func ourResourceSet(threads int) {
	registry := must(schedmetrics.NewRegistry(schedmetrics.Options{}))
	queue := must(registry.RegisterQueue(queuePath(0)))
	var resources [len(types)]schedmetrics.Resource
	for i, name := range types {
		resources[i] = must(registry.RegisterResource(name))
	}
	serveCalls(threads, func() {
		var set [len(types)]schedmetrics.Amount
		for call := range batch {
			for i, resource := range resources {
				set[i] = schedmetrics.Amount{Resource: resource, Amount: float64(call)}
			}
			check(queue.SetResources(schedmetrics.Allocated, set[:]...))
		}
	})
	fmt.Println(lastSetSum)
	check(registry.Render(os.Stdout, "/metrics"))
}

// As in YuniKorn, the queue has a family of its own, so only the state and the type are looked up.
func clientResourceSet(threads int) {
	registry := prometheus.NewRegistry()
	options := prometheus.GaugeOpts{Name: "sched_queue_resource", ConstLabels: prometheus.Labels{"queue": queuePath(0)}}
	family := promauto.With(registry).NewGaugeVec(options, []string{"state", "resource"})
	serveCalls(threads, func() {
		for call := range batch {
			for _, name := range types {
				family.WithLabelValues("allocated", name).Set(float64(call))
			}
		}
	})
	fmt.Println(lastSetSum)
	writePage(os.Stdout, registry)
}

// heapBytes are the live ones. The second collection empties the pools.
func heapBytes() float64 {
	var heap runtime.MemStats
	runtime.GC()
	runtime.GC()
	runtime.ReadMemStats(&heap)
	return float64(heap.HeapAlloc)
}

func clientPages(queues int, format expfmt.FormatType) {
	series := float64(queues * len(states) * len(types))
	heapBefore := heapBytes()
	registry := prometheus.NewRegistry()
	options := prometheus.GaugeOpts{Name: "sched_queue_resource"}
	family := promauto.With(registry).NewGaugeVec(options, []string{"queue", "state", "resource"})
	var round, sum int
	change := func() {
		round, sum = round+1, 0
		next := 0
		for queue := range queues {
			path := queuePath(queue)
			for _, state := range states {
				for _, resource := range types {
					amount := 1 + (next*7_919+round*104_729)%999_983
					family.WithLabelValues(path, state, resource).Set(float64(amount))
					next, sum = next+1, sum+amount
				}
			}
		}
	}
	change()
	encodePage(io.Discard, registry, format)
	perSeries := (heapBytes() - heapBefore) / series
	var page bytes.Buffer
	serve(func() string {
		change()
		page.Reset()
		start := time.Now()
		encodePage(&page, registry, format)
		nanos := float64(time.Since(start))
		// Otherwise the collector would run on into the next subject's turn.
		runtime.GC()
		return fmt.Sprintf("ns=%g ms=%g bytes=%g", nanos/series, nanos/1e6, perSeries)
	})
	fmt.Println(sum)
	must(page.WriteTo(os.Stdout))
}

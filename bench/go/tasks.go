package main

import (
	"fmt"
	"math/rand/v2"
	"os"
	"strings"
	"time"

	"github.com/prometheus/client_golang/prometheus"
	"github.com/prometheus/client_golang/prometheus/promauto"

	"schedmetrics"
)

var taskTypes = [...]string{"memory", "vcore", "gpu"}

type task struct {
	id      string // as long as a UUID
	amounts [len(taskTypes)]float64
}

// serveStarts is the work of bench/cpp/tasks.cpp. A round makes every task pending, and then times their
// starts, which come in another order. It gives the number of starts.
func serveStarts(count int, wait, start func(*task)) (starts int) {
	random := rand.New(rand.NewPCG(1, 1))
	tasks := make([]task, count)
	for i := range tasks {
		tasks[i].id = fmt.Sprintf("%018x%018x", random.Uint64(), random.Uint64())
		for j := range taskTypes {
			tasks[i].amounts[j] = float64(1 + random.IntN(1_000_000))
		}
	}
	serve(func() string {
		for i := range tasks {
			wait(&tasks[i])
		}
		random.Shuffle(count, func(i, j int) { tasks[i], tasks[j] = tasks[j], tasks[i] })
		// A scheduler is given a task's id afresh with each event, so it is in the cache, and is not the map's own key.
		var ids strings.Builder
		ids.Grow(count * len(tasks[0].id))
		for i := range tasks {
			before := ids.Len()
			ids.WriteString(tasks[i].id)
			tasks[i].id = ids.String()[before:]
		}
		began := time.Now()
		for i := range tasks {
			start(&tasks[i])
		}
		starts += count
		return fmt.Sprint("ns=", float64(time.Since(began))/float64(count))
	})
	return starts
}

func ourTasks(count int) {
	registry := must(schedmetrics.NewRegistry(schedmetrics.Options{}))
	queue := must(registry.RegisterQueue(queuePath(0)))
	var amounts [len(taskTypes)]schedmetrics.Amount
	for i, name := range taskTypes {
		amounts[i].Resource = must(registry.RegisterResource(name))
	}
	wait := func(t *task) {
		for i, amount := range t.amounts {
			amounts[i].Amount = amount
		}
		check(queue.ReportTask(schedmetrics.Task{ID: t.id, State: schedmetrics.TaskPending, Resources: amounts[:]}))
	}
	start := func(t *task) { check(queue.ReportTask(schedmetrics.Task{ID: t.id, State: schedmetrics.TaskRunning})) }
	fmt.Println(serveStarts(count, wait, start))
	check(registry.Render(os.Stdout, "/metrics"))
}

// The peer has every child at hand, takes no lock for its map, and keeps the series of the leaf alone.
func clientTasks(count int) {
	registry := prometheus.NewRegistry()
	with, queue := promauto.With(registry), prometheus.Labels{"queue": queuePath(0)}
	resources := with.NewGaugeVec(prometheus.GaugeOpts{Name: "sched_queue_resource", ConstLabels: queue}, []string{"state", "resource"})
	counts := with.NewGaugeVec(prometheus.GaugeOpts{Name: "sched_queue_tasks", ConstLabels: queue}, []string{"state"})
	entered := with.NewCounterVec(prometheus.CounterOpts{Name: "sched_queue_tasks_entered_total", ConstLabels: queue}, []string{"state"})
	waits := with.NewHistogram(prometheus.HistogramOpts{Name: "sched_queue_wait_seconds", ConstLabels: queue})
	type children struct {
		tasks     prometheus.Gauge
		entered   prometheus.Counter
		resources [len(taskTypes)]prometheus.Gauge
	}
	childrenOf := func(state, set string) *children {
		c := &children{tasks: counts.WithLabelValues(state), entered: entered.WithLabelValues(state)}
		for i, name := range taskTypes {
			c.resources[i] = resources.WithLabelValues(set, name)
		}
		return c
	}
	pending, running := childrenOf("pending", "pending"), childrenOf("running", "allocated")

	type record struct {
		state   *children
		since   time.Duration
		amounts [len(taskTypes)]float64
	}
	records, epoch := map[string]*record{}, time.Now()
	add := func(r *record, sign float64) {
		r.state.tasks.Add(sign)
		for i, amount := range r.amounts {
			r.state.resources[i].Add(sign * amount)
		}
	}
	enter := func(r *record, state *children, now time.Duration) {
		r.state, r.since = state, now
		state.entered.Inc()
		add(r, 1)
	}
	wait := func(t *task) {
		r := records[t.id]
		if r == nil {
			r = &record{amounts: t.amounts}
			records[t.id] = r
		} else {
			add(r, -1)
		}
		enter(r, pending, time.Since(epoch))
	}
	start := func(t *task) {
		r, now := records[t.id], time.Since(epoch)
		waits.Observe((now - r.since).Seconds())
		add(r, -1)
		enter(r, running, now)
	}
	fmt.Println(serveStarts(count, wait, start))
	writePage(os.Stdout, registry)
}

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

func newTasks(count int, random *rand.Rand) []task {
	tasks := make([]task, count)
	for i := range tasks {
		tasks[i].id = fmt.Sprintf("%018x%018x", random.Uint64(), random.Uint64())
		for j := range taskTypes {
			tasks[i].amounts[j] = float64(1 + random.IntN(1_000_000))
		}
	}
	return tasks
}

func reorder(tasks []task, random *rand.Rand) {
	random.Shuffle(len(tasks), func(i, j int) { tasks[i], tasks[j] = tasks[j], tasks[i] })
	// A scheduler is given a task's id afresh with each event, so it is in the cache, and is not the map's own key.
	var ids strings.Builder
	ids.Grow(len(tasks) * len(tasks[0].id))
	for i := range tasks {
		before := ids.Len()
		ids.WriteString(tasks[i].id)
		tasks[i].id = ids.String()[before:]
	}
}

// serveStarts is the work of bench/cpp/tasks.cpp. A round makes every task pending, and then times their
// starts, which come in another order. It gives the number of starts.
func serveStarts(count int, wait, start func(*task), finish func()) (starts int) {
	random := rand.New(rand.NewPCG(1, 1))
	tasks := newTasks(count, random)
	serve(func() string {
		for i := range tasks {
			wait(&tasks[i])
		}
		reorder(tasks, random)
		began := time.Now()
		for i := range tasks {
			start(&tasks[i])
		}
		finish()
		starts += count
		return fmt.Sprint("ns=", float64(time.Since(began))/float64(count))
	})
	return starts
}

type ourLedger struct {
	registry *schedmetrics.Registry
	queue    *schedmetrics.Queue
	amounts  [len(taskTypes)]schedmetrics.Amount
}

func newLedger() *ourLedger {
	l := &ourLedger{registry: must(schedmetrics.NewRegistry(schedmetrics.Options{}))}
	l.queue = must(l.registry.RegisterQueue(queuePath(0)))
	for i, name := range taskTypes {
		l.amounts[i].Resource = must(l.registry.RegisterResource(name))
	}
	return l
}

func (l *ourLedger) resources(t *task) []schedmetrics.Amount {
	for i, amount := range t.amounts {
		l.amounts[i].Amount = amount
	}
	return l.amounts[:]
}

func (l *ourLedger) wait(t *task) {
	check(l.queue.ReportTask(schedmetrics.Task{ID: t.id, State: schedmetrics.TaskPending, Resources: l.resources(t)}))
}

func (l *ourLedger) print(starts int) {
	fmt.Println(starts)
	check(l.registry.Render(os.Stdout, "/metrics"))
}

func ourTasks(count int) {
	l := newLedger()
	start := func(t *task) { check(l.queue.ReportTask(schedmetrics.Task{ID: t.id, State: schedmetrics.TaskRunning})) }
	l.print(serveStarts(count, l.wait, start, func() {}))
}

func ourTaskBatches(count int) {
	l := newLedger()
	starts := l.registry.NewBatch()
	send := func() { must(starts.Send()) }
	start := func(t *task) {
		starts.ReportTask(l.queue, schedmetrics.Task{ID: t.id, State: schedmetrics.TaskRunning})
		if starts.Len() == 256 {
			send()
		}
	}
	l.print(serveStarts(count, l.wait, start, send))
}

// ourReconcile times a whole pass, with its mark and its sweep, over running tasks that have not changed. Each is
// listed with its queue's path and its resources, in another order each time.
func ourReconcile(count int) {
	l, path := newLedger(), queuePath(0)
	random := rand.New(rand.NewPCG(1, 1))
	tasks := newTasks(count, random)
	pass := func() {
		must(l.registry.Cluster().Reconcile(schedmetrics.TaskLost, func(list *schedmetrics.Listing) error {
			for i := range tasks {
				t := &tasks[i]
				list.ReportTask(list.Queue(path), schedmetrics.Task{ID: t.id, State: schedmetrics.TaskRunning, Resources: l.resources(t)})
			}
			return nil
		}))
	}
	pass()
	serve(func() string {
		reorder(tasks, random)
		began := time.Now()
		pass()
		return fmt.Sprint("ms=", float64(time.Since(began))/1e6)
	})
	l.print(count)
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
	fmt.Println(serveStarts(count, wait, start, func() {}))
	writePage(os.Stdout, registry)
}

package schedmetrics

import (
	"errors"
	"fmt"
	"io"
	"runtime"
	"slices"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"schedmetrics/internal/check"
)

const writers = 4

// race runs the writers to their end, and each disturbance again and again until then.
func race(write func(writer int), disturbances ...func()) {
	var writing, disturbing sync.WaitGroup
	var done atomic.Bool
	disturbing.Add(len(disturbances))
	for _, disturb := range disturbances {
		go func() {
			defer disturbing.Done()
			for disturb(); !done.Load(); disturb() {
				runtime.Gosched()
			}
		}()
	}
	writing.Add(writers)
	for writer := range writers {
		go func() {
			defer writing.Done()
			write(writer)
		}()
	}
	writing.Wait()
	done.Store(true)
	disturbing.Wait()
}

// snapshot gives the values by name and label values, and holds each histogram to its rules.
func snapshot(t *testing.T, r *Registry) map[string]float64 {
	values := map[string]float64{}
	check.OK(r.Visit(ViewNative, func(s Sample) error {
		var counts []uint64
		for _, bucket := range s.Buckets {
			counts = append(counts, bucket.Count)
		}
		check.Equal(t, slices.IsSorted(append(counts, s.Count)), true)
		for _, label := range s.Labels {
			s.Name += " " + label.Value
		}
		values[s.Name] = s.Value
		return nil
	}))
	return values
}

func TestStressAMillionRecordingsCountAMillion(t *testing.T) {
	r := open(t, Options{})
	counter, timer := check.Must(r.OpenMessageCounter("m")), check.Must(r.OpenLatencyTimer("t"))
	gauge := check.Must(declare(r, KindGauge, "g").OpenGauge())
	total := 1_000_000 * *rounds
	var last map[string]float64
	race(func(writer int) {
		for range total / writers {
			counter.Inc()
			gauge.Add(1)
			timer.Record(time.Duration(writer+1) * time.Millisecond)
		}
	}, func() {
		now := snapshot(t, r)
		for _, name := range []string{"sched_messages_total m", "sched_latency_seconds t"} {
			check.Equal(t, now[name] >= last[name], true)
		}
		last = now
		check.OK(r.Reset())
	})
	check.Equal(t, check.Must(counter.Read(Own)), uint64(total))
	check.Equal(t, check.Must(gauge.Read(Own)), float64(total))
	summary := check.Must(timer.Read(Own))
	check.Equal(t, []float64{float64(summary.Count), summary.Sum}, []float64{float64(total), float64(total) * 2.5e6})
}

func TestStressPagesAreConsistentWhileTasksMoveAndQueuesGo(t *testing.T) {
	r := open(t, Options{})
	queues := []*Queue{check.Must(r.RegisterQueue("root.a")), check.Must(r.RegisterQueue("root.b"))}
	cpu := []Amount{{check.Must(r.RegisterResource("cpu")), 0.25}}
	report := func(writer, step int) {
		check.OK(queues[step%2].ReportTask(Task{ID: fmt.Sprint(writer), State: TaskRunning, Resources: cpu}))
	}
	for writer := range writers {
		report(writer, 0)
	}
	steps := 3000 * *rounds
	var lastReleases, removals float64
	race(func(writer int) {
		for step := range steps {
			report(writer, step)
		}
	}, func() {
		doomed := check.Must(r.RegisterQueue("other.doomed"))
		check.OK(errors.Join(doomed.ReportTask(Task{ID: "doomed", State: TaskRunning}), r.RemoveQueue("other.doomed")))
		removals++
	}, func() {
		now := snapshot(t, r)
		check.Equal(t, now["sched_queue_tasks root.a running"]+now["sched_queue_tasks root.b running"], writers)
		check.Equal(t, now["sched_queue_resource root allocated cpu"], 0.25*writers)
		check.Equal(t, now["sched_allocations_total"]-now["sched_releases_total"], now["sched_tasks running"])
		check.Equal(t, now["sched_releases_total"] >= lastReleases, true)
		lastReleases = now["sched_releases_total"]
	})
	check.Equal(t, sample(r, "sched_queue_releases_total", Labels{"queue": "other"}), removals)
}

func TestStressOfRacingEndingsExactlyOneCounts(t *testing.T) {
	q := open(t, Options{}).Cluster()
	tasks := 1000 * min(*rounds, 100)
	for id := range tasks {
		check.OK(q.ReportTask(Task{ID: fmt.Sprint(id), State: TaskRunning}))
	}
	var won atomic.Uint64
	race(func(writer int) {
		for id := range tasks {
			if q.ReportTask(Task{ID: fmt.Sprint(id), State: []State{TaskFinished, TaskKilled}[writer%2]}) == nil {
				won.Add(1)
			}
		}
	})
	ended := check.Must(q.ReadCount(Own, TaskFinished)).Entered + check.Must(q.ReadCount(Own, TaskKilled)).Entered
	check.Equal(t, []uint64{won.Load(), ended, check.Must(q.ReadTotals(Own)).Releases}, slices.Repeat([]uint64{uint64(tasks)}, 3))
}

func TestStressEveryUseMayRaceWithCloseAndCollection(t *testing.T) {
	unlessOrphaned := func(err error) {
		if !errors.Is(err, ErrNullArgument) {
			check.OK(unlessGone(err))
		}
	}
	for range 10 * *rounds {
		r := check.Must(NewRegistry(Options{History: true, HistoryPeriod: time.Millisecond, Windows: true}))
		family := check.Must(r.DeclareFamily(FamilyOptions{Kind: KindTimer, Name: "t", Summed: true}))
		pulled := declare(r, KindGauge, "pulled")
		check.Must(pulled.OpenPullGauge(func() (float64, error) { return 1, r.SetLeader(true) }))
		kept := check.Must(r.OpenMessageCounter("kept"))
		race(func(writer int) {
			for step := range 40 {
				q, err := r.RegisterQueue("a.b")
				unlessOrphaned(err)
				timer, err := family.In(q).OpenTimer()
				unlessOrphaned(err)
				unlessOrphaned(q.SetResourcesByName(Max, map[string]float64{"cpu": 1}))
				for range 100 {
					timer.Record(time.Second)
				}
				kept.Inc()
				if writer == 0 && step == 30 {
					check.OK(r.Close())
				}
			}
		}, runtime.GC, func() {
			check.OK(errors.Join(r.RemoveQueue("a"), r.Reset(), unlessGone(r.Render(io.Discard, "/metrics"))))
		})
		// An orphan reads as it stood when its series went.
		check.Equal(t, check.Must(kept.Read(Own)) > 30, true)
	}
}

func TestACopyOfAHandleKeepsItsRegistryAlive(t *testing.T) {
	copied := *check.Must(check.Must(NewRegistry(Options{})).RegisterQueue("q"))
	for range 5 {
		runtime.GC()
		check.OK(copied.CountAllocations(1))
	}
	check.Equal(t, check.Must(copied.ReadTotals(Own)).Allocations, 5)
}

func TestARegistryThatIsDroppedIsClosed(t *testing.T) {
	released := make(chan int, 1)
	held := new([8]float64)
	runtime.AddCleanup(held, func(n int) { released <- n }, 0)
	check.Must(declare(check.Must(NewRegistry(Options{})), KindGauge, "g").OpenPullGauge(func() (float64, error) { return held[0], nil }))
	check.Eventually(t, func() bool { runtime.GC(); return len(released) == 1 })
}

func TestStressReportsGoOnWhileManyGoroutinesReadALargeSubtree(t *testing.T) {
	const readers, reports = 2 * modelGateWidth, 200
	r := open(t, Options{})
	for i := range 5000 {
		check.OK(check.Must(r.RegisterQueue(fmt.Sprint("root.", i))).ReportTask(Task{ID: fmt.Sprint(i), State: TaskPending}))
	}
	var readings atomic.Int64
	var done atomic.Bool
	together(readers+1, func(goroutine int) {
		for goroutine < readers && !done.Load() {
			check.Must(r.Cluster().ReadTotals(Subtree))
			readings.Add(1)
		}
		if goroutine == readers {
			defer done.Store(true)
			check.Eventually(t, func() bool { return readings.Load() > readers })
			for range reports {
				// The readers wait at a gate of their own, and none has a report's place.
				check.Equal(t, modelGate.vacancies.Load(), modelGateWidth)
				check.OK(r.Cluster().ReportTask(Task{ID: "reported", State: TaskRunning}))
			}
		}
	})
}

package schedmetrics

import (
	"errors"
	"fmt"
	"io"
	"runtime"
	"runtime/pprof"
	"sync"
	"testing"
	"time"

	"schedmetrics/internal/check"
)

// streams are the calls that run the host's code for each part of a snapshot.
func streams(r *Registry) map[string]func(func() error) error {
	return map[string]func(func() error) error{
		"Render": func(f func() error) error {
			return r.Render(writerFunc(func([]byte) (int, error) { return 0, f() }), "/metrics")
		},
		"Visit": func(f func() error) error { return r.Visit(ViewNative, func(Sample) error { return f() }) },
	}
}

// withManySamples has more than one batch of them, so that a visitor runs during the library's call.
func withManySamples(t *testing.T, options Options) *Registry {
	r := open(t, options)
	for i := range samplesPerBatch {
		check.OK(r.SetNodes(fmt.Sprint(i), 1))
	}
	return r
}

func TestAFailureOrPanicOfTheCallersComesBackToIt(t *testing.T) {
	for _, r := range []*Registry{open(t, Options{}), withManySamples(t, Options{})} {
		check.Fails(t, r.Render(io.Discard, "/nothing"), ErrNotFound, "/metrics")
		for _, stream := range streams(r) {
			err := stream(func() error { return io.ErrClosedPipe })
			check.Fails(t, err, ErrStopped, "closed pipe")
			check.Fails(t, err, io.ErrClosedPipe, "")
			func() {
				defer func() { check.Equal(t, recover(), "mine") }()
				_ = stream(func() error { panic("mine") })
			}()
		}
	}
}

func TestAGoexitInAVisitorFreesTheSnapshot(t *testing.T) {
	r := withManySamples(t, Options{Limits: Limits{PageBytes: 1 << 20}})
	// How many snapshots the budget has room for at once.
	var room func() int
	room = func() (snapshots int) {
		_ = r.Visit(ViewNative, func(Sample) error { snapshots = 1 + room(); return io.EOF })
		return snapshots
	}
	before := room()
	check.Equal(t, before > 0, true)
	for name, stream := range streams(r) {
		for range 3 {
			exited := make(chan struct{})
			go func() {
				defer close(exited)
				_ = stream(func() error { runtime.Goexit(); return nil })
				t.Error(name, "returned")
			}()
			<-exited
		}
		check.Equal(t, room(), before)
	}
	check.Equal(t, pageGate.vacancies.Load(), pageGateWidth)
}

func TestAPullFunctionMayTakeSnapshots(t *testing.T) {
	r := withManySamples(t, Options{PullTimeout: time.Minute})
	check.Must(declare(r, KindGauge, "pulled").OpenPullGauge(func() (nodes float64, err error) {
		err = r.Render(writerFunc(func(data []byte) (int, error) {
			nodes = sample(r, "sched_nodes", nil)
			return len(data), nil
		}), "/metrics")
		return nodes, err
	}))
	check.Contains(t, page(r, "/metrics"), fmt.Sprintf("\nsched_pulled %d\n", samplesPerBatch))
	check.Equal(t, sample(r, "sched_pull_failures_total", nil), 0)
}

func TestVisitorsThatFillTheGateMayStillTakeSnapshots(t *testing.T) {
	r := open(t, Options{})
	var inside sync.WaitGroup
	inside.Add(pageGateWidth)
	together(pageGateWidth, func(int) {
		err := streams(r)["Render"](func() error {
			inside.Done()
			inside.Wait()
			sample(r, "sched_start_time_seconds", nil)
			return io.EOF
		})
		check.Fails(t, err, io.EOF, "")
	})
}

func expectThreadsBelow(t *testing.T, limit int) {
	threads := pprof.Lookup("threadcreate").Count()
	t.Log(threads, "threads")
	// The runtime has threads of its own.
	check.Equal(t, threads < limit+20+2*runtime.GOMAXPROCS(0), true)
}

func TestStressReportersThatWaitDoNotEachTakeAThread(t *testing.T) {
	inOwnProcess(t, func() {
		const reporters, types = 15_000, 30_000
		r := open(t, Options{Limits: Limits{ResourceTypes: types}})
		// To set so many types at once keeps every other report waiting.
		var vast []Amount
		for i := range types {
			vast = append(vast, Amount{check.Must(r.RegisterResource(fmt.Sprint(i))), 1})
		}
		for number := range 400 * *rounds {
			doomed := check.Must(r.RegisterQueue(fmt.Sprint("doomed.", number)))
			for id := range 40 {
				check.OK(doomed.ReportTask(Task{ID: fmt.Sprint(number, id), State: TaskRunning}))
			}
		}
		kept := check.Must(r.RegisterQueue("kept"))
		together(reporters, func(reporter int) {
			if reporter%1000 == 0 {
				check.OK(errors.Join(r.RemoveQueue("doomed"), r.Cluster().SetResources(Reserved, vast...)))
			}
			check.OK(kept.ReportTask(Task{ID: fmt.Sprint(reporter), State: TaskRunning}))
		})
		check.Equal(t, check.Must(r.Cluster().ReadCount(Subtree, TaskRunning)).Current, reporters)
		expectThreadsBelow(t, modelGateWidth+bulkGateWidth)
	})
}

func TestReadersThatWaitDoNotEachTakeAThread(t *testing.T) {
	inOwnProcess(t, func() {
		r := open(t, Options{PullTimeout: time.Minute})
		check.Must(declare(r, KindGauge, "slow").OpenPullGauge(func() (float64, error) {
			time.Sleep(200 * time.Millisecond)
			return 1, nil
		}))
		together(4*pageGateWidth, func(int) { check.Equal(t, sample(r, "sched_slow", nil), 1) })
		expectThreadsBelow(t, pageGateWidth)
	})
}

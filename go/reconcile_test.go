package schedmetrics

import (
	"errors"
	"fmt"
	"io"
	"math"
	"testing"

	"schedmetrics/internal/check"
)

func running(id string) Task { return Task{ID: id, State: TaskRunning} }

func isLive(r *Registry, id string) bool { return errorOf(r.ReadTask(id)) == nil }

func TestAListNeverUndoesAnEventThatCameAfterItsMark(t *testing.T) {
	r := open(t, Options{})
	q := check.Must(r.RegisterQueue("q"))
	check.OK(errors.Join(q.ReportTask(running("ends")), q.ReportTask(running("missed")), q.ReportApp("job", AppRunning)))
	swept := check.Must(r.Cluster().Reconcile(TaskLost, func(list *Listing) error {
		check.OK(errors.Join(q.ReportTask(Task{ID: "ends", State: TaskFinished}), q.ReportTask(running("starts")),
			q.ReportTask(running("unlisted")), q.ReportApp("job", AppCompleted)))
		list.ReportTask(q, running("ends"))
		list.ReportTask(q, Task{ID: "starts", State: TaskPending})
		list.ReportApp(q, App{ID: "job", State: AppRunning})
		for i := range 2*tasksPerBatch + 1 {
			list.ReportTask(list.Queue("q"), running(fmt.Sprint(i)))
		}
		return nil
	}))
	check.Equal(t, swept, 1)
	check.Equal(t, check.Must(q.ReadCount(Own, TaskRunning)), StateCount{Current: 2*tasksPerBatch + 3, Entered: 2*tasksPerBatch + 5})
	check.Equal(t, check.Must(q.ReadCount(Own, TaskLost)).Entered, 1)
	check.Equal(t, check.Must(q.ReadCount(Own, AppRunning)).Current, 0)
}

func TestOnlyAWholeListIsSwept(t *testing.T) {
	r := open(t, Options{})
	top := r.Cluster()
	check.OK(errors.Join(top.ReportTask(running("t")), top.ReportApp("a", AppRunning), top.ReportNode(Node{ID: "n"})))
	live := func() []float64 {
		return []float64{float64(check.Must(top.ReadCount(Own, TaskRunning)).Current),
			float64(check.Must(top.ReadCount(Own, AppRunning)).Current), sample(r, "sched_nodes", nil)}
	}
	pass := func(end func(*Listing) error) error {
		return errorOf(top.Reconcile(TaskLost, func(list *Listing) error {
			list.SweepApps(AppKilled)
			list.SweepNodes()
			list.RestoreTask(top, running("t2"), 0)
			list.RestoreApp(top, App{ID: "a2", State: AppRunning}, 0)
			list.ReportNode(top, Node{ID: "n2"})
			return end(list)
		}))
	}
	check.Fails(t, pass(func(*Listing) error { return io.ErrUnexpectedEOF }), io.ErrUnexpectedEOF, "")
	check.Fails(t, pass(func(list *Listing) error {
		list.ReportTask(list.Queue("a..b"), running("t"))
		list.ReportApp(list.Queue("a..b"), App{ID: "a", State: AppRunning})
		list.ReportNode(top, Node{ID: "n", Also: []string{"typo"}})
		return nil
	}), ErrInvalidArgument, "a..b")
	func() {
		defer func() { check.Equal(t, recover(), "mine") }()
		_ = pass(func(*Listing) error { panic("mine") })
	}()
	check.Equal(t, live(), []float64{2, 2, 2})
	check.OK(pass(func(*Listing) error { return nil }))
	check.Equal(t, live(), []float64{1, 1, 1})
}

func TestARefusedReportNeitherStopsTheSweepNorLosesItsTask(t *testing.T) {
	r := open(t, Options{})
	q, gpu := r.Cluster(), check.Must(r.RegisterResource("gpu"))
	check.OK(errors.Join(q.ReportTask(running("bad")), q.ReportTask(running("empty")), q.ReportTask(running("twice")), q.ReportTask(running("lost its queue")),
		q.ReportTask(running("missed"))))
	swept, err := q.Reconcile(TaskLost, func(list *Listing) error {
		list.ReportTask(q, Task{ID: "never", State: TaskFinished})
		list.ReportTask(q, Task{ID: "bad", State: TaskRunning, Resources: []Amount{{gpu, math.NaN()}}})
		list.ReportTask(q, Task{ID: "empty", State: TaskRunning, Count: 0})
		list.ReportTask(q, Task{ID: "twice", State: TaskRunning, Resources: []Amount{{gpu, 1}, {gpu, 2}}})
		list.ReportTask(list.Queue("a..b"), running("lost its queue"))
		return nil
	})
	check.Fails(t, err, ErrInvalidArgument, "")
	check.Equal(t, swept, 1)
	check.Equal(t, isLive(r, "missed"), false)
}

func TestReconcilersAllocateNothingForEachTask(t *testing.T) {
	r := open(t, Options{})
	ids := make([]string, 5000)
	for i := range ids {
		ids[i] = fmt.Sprint(i)
	}
	allocations := testing.AllocsPerRun(2, func() {
		check.Must(r.Cluster().Reconcile(TaskLost, func(list *Listing) error {
			for _, id := range ids {
				list.ReportTask(list.Queue("q"), running(id))
			}
			return nil
		}))
	})
	t.Log(allocations)
	check.Equal(t, allocations < 100, true)
}

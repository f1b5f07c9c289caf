package testutil_test

import (
	"fmt"
	"testing"
	"time"

	"schedmetrics"
	"schedmetrics/internal/check"
	"schedmetrics/testutil"
)

func TestAWaitIsMeasured(t *testing.T) {
	registry, clock := testutil.NewRegistry(t, schedmetrics.Options{})
	queue, _ := registry.RegisterQueue("root.ml")
	check.OK(queue.ReportTask(schedmetrics.Task{ID: "job/0", State: schedmetrics.TaskPending}))
	clock.Advance(time.Minute)

	check.Equal(t, clock.Now(), time.Unix(60, 0))
	check.Equal(t, testutil.Value(t, registry, `sched_queue_tasks{state="pending",queue="root.ml"}`), 1)
	testutil.ExpectPage(t, registry, `
		sched_queue_oldest_wait_seconds{queue="root"} 60
		sched_queue_oldest_wait_seconds{queue="root.ml"} 60
	`)
}

// A failing test keeps its message.
type failing struct {
	testing.TB
	message string
}

func (f *failing) Error(arguments ...any) { f.message = fmt.Sprint(arguments...) }
func (f *failing) Fatal(arguments ...any) { f.Error(arguments...) }

func TestFailuresSayWhatIsWrong(t *testing.T) {
	f := &failing{TB: t}
	registry, clock := testutil.NewRegistry(f, schedmetrics.Options{})
	check.OK(registry.SetNodes("active", 3))

	testutil.Value(f, registry, `sched_nodes{state="activ"}`)
	check.Contains(t, f.message, `sched_nodes{state="active"}`)
	testutil.ExpectPage(f, registry, `sched_nodes{state="active"} 4`)
	check.Contains(t, f.message, `sched_nodes{state="active"}`, "3", "4")
	testutil.ExpectPage(f, registry, "sched_nodes{")
	check.Contains(t, f.message, "line 1")
	clock.Advance(-time.Second)
	check.Contains(t, f.message, "cannot go back")
	check.Fails(t, registry.ComparePage(`sched_nodes{state="down"} 3`), schedmetrics.ErrDifferent, "down")
}

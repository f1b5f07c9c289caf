package schedmetrics

import (
	"fmt"
	"reflect"
	"runtime"
	"strings"
	"testing"
	"time"

	"schedmetrics/internal/check"
)

func TestABatchGivesThePageThatSingleReportsGive(t *testing.T) {
	const tasks = 1000
	report := func(batched bool) (string, TaskInfo) {
		r := open(t, Options{ManualClock: true})
		gpu, user := check.Must(r.RegisterResource("gpu")), check.Must(r.DeclareDimension(DimensionOptions{Name: "user"}))
		batch := r.NewBatch()
		amounts := []Amount{{gpu, 0}}
		for i := range 2 * tasks {
			// Only the batch holds this handle, and the amounts are overwritten before it is sent.
			q := check.Must(r.RegisterQueue(fmt.Sprint("root.", i%7)))
			amounts[0].Amount = float64(i)
			task := Task{ID: fmt.Sprint(i % tasks), State: []State{TaskPending, TaskRunning, TaskEvicted}[i%3], Resources: amounts,
				Count: 1 + i%2, Existing: i%3 == 2, By: "root.web", Reason: "why", App: "app", Name: strings.Repeat("n", i%200), Note: "note"}
			task.Dimensions[user] = fmt.Sprint("user", i%5)
			switch restores := i%30 == 1; {
			case batched && restores:
				batch.RestoreTask(q, task, time.Minute)
			case batched:
				batch.ReportTask(q, task)
			case restores:
				check.OK(q.RestoreTask(task, time.Minute))
			default:
				check.OK(q.ReportTask(task))
			}
		}
		runtime.GC()
		check.Must(batch.Send())
		check.OK(r.SetTime(time.Unix(5, 0)))
		var lines []string
		for line := range strings.Lines(page(r, "/metrics")) {
			if !strings.HasPrefix(line, "sched_library_") {
				lines = append(lines, line)
			}
		}
		return strings.Join(lines, ""), check.Must(r.ReadTask("2"))
	}
	batchedPage, batchedTask := report(true)
	singlePage, singleTask := report(false)
	check.Equal(t, batchedPage, singlePage)
	check.Equal(t, batchedTask, singleTask)
}

func TestABatchGivesEachReportsStatusAndTheGravestCause(t *testing.T) {
	r := open(t, Options{})
	q, batch := r.Cluster(), r.NewBatch()
	stray := Dimensions{NoDimension: "ann"}
	batch.ReportTask(q, Task{ID: "a", State: TaskRunning})
	batch.ReportTask(q, Task{ID: "never", State: TaskFinished})
	batch.ReportTask(nil, Task{ID: "b", State: TaskRunning})
	batch.ReportTask(q, Task{ID: "c", State: TaskRunning, Count: 0})
	batch.ReportTask(q, Task{ID: "d", State: TaskRunning, Dimensions: stray})
	batch.ReportTask(q, Task{ID: "a", State: TaskFinished})
	check.Equal(t, batch.Len(), 6)
	statuses, err := batch.Send()
	check.Equal(t, statuses, []Status{0, ErrUnknownID, ErrNullArgument, ErrInvalidArgument, ErrAdjusted, 0})
	check.Fails(t, err, ErrNullArgument, "report 2")
	check.Equal(t, check.Must(q.ReadCount(Own, TaskRunning)), StateCount{Current: 1, Entered: 2})

	batch.ReportTask(q, Task{ID: "d", State: TaskRunning, Dimensions: stray})
	check.Fails(t, errorOf(batch.Send()), ErrAdjusted, "NoDimension")
	batch.ReportTask(q, Task{ID: "d", State: TaskRunning, Dimensions: stray})
	batch.ReportTask(q, Task{ID: "c", State: TaskRunning, Count: 0})
	check.Fails(t, errorOf(batch.Send()), ErrInvalidArgument, "an int from 1")
	check.Equal(t, len(check.Must(batch.Send())), 0)

	orphaned := (*Registry)(nil).NewBatch()
	orphaned.ReportTask(q, Task{ID: "e", State: TaskRunning})
	statuses, err = orphaned.Send()
	check.Equal(t, statuses, []Status{ErrNullArgument})
	check.Fails(t, err, ErrNullArgument, "registry")
}

func TestBatchesAllocateNothingAndCrossOnce(t *testing.T) {
	r := open(t, Options{})
	gpu, batch := check.Must(r.RegisterResource("gpu")), r.NewBatch()
	send := func() {
		for i := range 1000 {
			batch.ReportTask(r.Cluster(), Task{ID: "id" + string(rune('0'+i)), State: TaskPending, Count: 1 + i,
				Resources: []Amount{{gpu, 1}}, Waited: waited(1), Note: "note"})
		}
		check.Must(batch.Send())
	}
	send()
	calls := runtime.NumCgoCall()
	check.Equal(t, testing.AllocsPerRun(20, send), 0)
	// The others free the handles of other tests.
	check.Equal(t, runtime.NumCgoCall()-calls < 5000, true)
}

// A batch names the texts apart from a single report, so it could miss a new one.
func TestABatchCopiesEveryFieldThatTheLibraryHas(t *testing.T) {
	task := Task{State: 1, HeldAs: 1, Cause: 1, Mark: 1, Count: 1, Waited: waited(1), Resources: []Amount{{}}, Dimensions: Dimensions{"a", "b", "c", "d"}}
	fields := reflect.ValueOf(&task).Elem()
	for i := range fields.NumField() {
		if field := fields.Field(i); field.Kind() == reflect.String {
			field.SetString("text")
		}
	}
	var batch Batch
	batch.RestoreTask(nil, task, 1)
	report := reflect.ValueOf(batch.tasks[0])
	for i := range report.NumField() {
		if report.Field(i).IsZero() {
			t.Error(report.Type().Field(i).Name, "is not filled in")
		}
	}
}

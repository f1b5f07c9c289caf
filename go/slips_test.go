package schedmetrics

import (
	"testing"

	"schedmetrics/internal/check"
)

func TestACountThatHasFallenToZeroIsRefused(t *testing.T) {
	r := open(t, Options{})
	q := r.Cluster()
	check.OK(q.ReportTask(Task{ID: "array", State: TaskPending, Count: 5}))
	for _, count := range []any{0, -1, 2.0, "2"} {
		check.Fails(t, q.ReportTask(Task{ID: "array", State: TaskPending, Count: count}), ErrInvalidArgument, "an int from 1")
		check.Fails(t, q.ReportTask(Task{ID: "array", State: TaskKilled, Count: count}), ErrInvalidArgument, "an int from 1")
	}
	check.Equal(t, check.Must(r.ReadTask("array")).Count, 5)
	check.Equal(t, sample(r, "sched_refused_total", nil), 8)
}

func TestAFailedDimensionDoesNotStandForTheFirst(t *testing.T) {
	r := open(t, Options{})
	user := check.Must(r.DeclareDimension(DimensionOptions{Name: "user"}))
	undeclared, declareErr := r.DeclareDimension(DimensionOptions{Name: "no name"})
	unfound, findErr := r.FindDimension("project")
	check.Fails(t, declareErr, ErrInvalidArgument, "")
	check.Fails(t, findErr, ErrNotFound, "project")
	task := running("t")
	task.Dimensions[user], task.Dimensions[undeclared], task.Dimensions[unfound] = "ann", "high", "x"
	check.Fails(t, r.Cluster().ReportTask(task), ErrAdjusted, "DeclareDimension")
	check.Equal(t, check.Must(r.ReadTask("t")).Dimensions, Dimensions{"ann"})
}

func TestTheLibraryNamesOtherSlips(t *testing.T) {
	r := open(t, Options{})
	q := check.Must(r.RegisterQueue("root.a"))
	check.Must(check.Must(r.RegisterPartition("gpus")).RegisterQueue("root.ml"))
	check.Fails(t, r.RemoveQueue("root.ml"), ErrInvalidArgument, "partition")
	check.Fails(t, q.ReportTask(Task{ID: "part", State: TaskRunning, From: "gone"}), ErrAdjusted, "gone")
	check.Fails(t, q.ReportTask(Task{ID: "t", State: Pending}), ErrNotFound, "task")
	check.Fails(t, errorOf(r.ReadSample("sched_queue_tasks", Labels{"state": "running"})), ErrInvalidArgument, "queue")
}

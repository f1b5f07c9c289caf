package schedmetrics

import (
	"time"

	"schedmetrics/internal/abi"
)

// A Task is a task's report: it is now in this state.
type Task struct {
	ID    string // any bytes but none; the host orders the reports of one id
	State State
	// What the task asks for or holds. With none it keeps its last resources.
	Resources []Amount
	// The usage set that the resources count in if this state holds them: Allocated.
	HeldAs State
	Source string // who changed the state; optional
	Reason string // why; if given, a change of state is also counted as a task status
}

// ReportTask tells the ledger that a task is now in a state, in this queue. A new id creates the task,
// and another queue moves it. An ending is counted in the task's last queue, whichever of the
// registry's queues it is reported to; for a task that is not live it gives [ErrUnknownID].
func (q *Queue) ReportTask(task Task) error { return q.task(&task, false, 0) }

// RestoreTask loads a live task after a failover. It moves gauges and no counter. The age is how long a
// waiting task has waited.
func (q *Queue) RestoreTask(task Task, age time.Duration) error { return q.task(&task, true, age) }

func (q *Queue) task(task *Task, restore bool, age time.Duration) error {
	report := abi.Task{
		Size:   abi.SizeofTask,
		Id:     lend(task.ID),
		State:  uint32(task.State),
		HeldAs: uint32(task.HeldAs),
		Source: lend(task.Source),
		Reason: lend(task.Reason),
	}
	report.Resources, report.ResourceCount = lendAmounts(task.Resources)
	var c call
	return c.end(abi.ShimTask(q.c(), &report, restore, uint64(age), c.begin()), q)
}

// ReportApp is [Queue.ReportTask] for an application. Applications have ids of their own.
func (q *Queue) ReportApp(id string, state State) error {
	var c call
	return c.end(abi.ReportApp(q.c(), lend(id), uint32(state), c.begin()), q)
}

// RestoreApp is [Queue.RestoreTask] for an application.
func (q *Queue) RestoreApp(id string, state State) error {
	var c call
	return c.end(abi.RestoreApp(q.c(), lend(id), uint32(state), c.begin()), q)
}

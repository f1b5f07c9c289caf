package schedmetrics

import (
	"time"

	"schedmetrics/internal/abi"
)

// A Task is a task's report: it is now in this state. Only ID and State are needed, and a field that does
// not apply to the state is ignored.
type Task struct {
	ID    string // any bytes but none; the host orders the reports of one id
	State State
	// What the task asks for or holds. With none it keeps its last resources.
	Resources []Amount
	// The usage set that the resources count in if this state holds them: Allocated.
	HeldAs State
	Source string // who changed the state
	Reason string // why; if given, a change of state is also counted as a task status

	// How many identical tasks the id stands for, at most 2^20. With 0 it is the last count, or 1 for a new id.
	Count int
	// A live id, from which this new one first takes its Count of tasks, as they stand.
	From string
	// The wait so far by the host's clock, for a task that waits or begins to hold. A negative one is 0.
	Waited *time.Duration
	// Who preempts it: a queue's path, or any text.
	By string
	// Its value in each declared dimension. Each is kept until another is given.
	Dimensions Dimensions
	// Why it waits. It is kept until another is given.
	Cause Cause

	Together bool // the tasks start all at once or not at all; once given, it stays
	Existing bool // for an id that is not live nothing happens, and nothing is refused
	Kept     bool // the work of the run that this report ends survives
}

// ReportTask tells the ledger that a task is now in a state, in this queue. A new id creates the task,
// and another queue moves it. An ending is counted in the task's last queue, whichever of the
// registry's queues it is reported to; for a task that is not live it gives [ErrUnknownID].
func (q *Queue) ReportTask(task Task) error { return q.task(&task, false, 0) }

// RestoreTask loads a live task after a failover. It moves gauges and no counter. The age is how long a
// waiting task has waited, or a holding one has run. A negative one is 0.
func (q *Queue) RestoreTask(task Task, age time.Duration) error { return q.task(&task, true, age) }

func (q *Queue) task(task *Task, restore bool, age time.Duration) error {
	var report abi.Task
	report.Size = abi.SizeofTask
	report.Id, report.State, report.HeldAs = lend(task.ID), uint32(task.State), uint32(task.HeldAs)
	report.Resources, report.ResourceCount = lendAmounts(task.Resources)
	report.Source, report.Reason = lend(task.Source), lend(task.Reason)
	report.Flags = bitIf(task.Waited != nil, abi.REPORT_WAITED) | bitIf(task.Existing, abi.REPORT_EXISTING) |
		bitIf(task.Together, abi.REPORT_TOGETHER) | bitIf(task.Kept, abi.REPORT_KEPT)
	report.Cause, report.Count, report.WaitedNs = uint32(task.Cause), uint64(task.Count), int64(orZero(task.Waited))
	report.From, report.By = lend(task.From), lend(task.By)
	for i := range task.Dimensions {
		report.Dimensions[i] = lend(task.Dimensions[i])
	}
	var c call
	return c.end(abi.ShimTask(q.c(), &report, restore, uint64(age), c.begin()), q)
}

// An App is an application's report. Its fields mean what a [Task]'s do.
type App struct {
	ID       string
	State    State
	Waited   *time.Duration
	Existing bool
}

// ReportApp is [Queue.ReportTask] for an application. Applications have ids of their own.
func (q *Queue) ReportApp(id string, state State) error {
	return q.ReportAppWith(App{ID: id, State: state})
}

// ReportAppWith is [Queue.ReportApp] with the optional fields.
func (q *Queue) ReportAppWith(app App) error { return q.app(&app, false, 0) }

// RestoreApp is [Queue.RestoreTask] for an application.
func (q *Queue) RestoreApp(id string, state State) error {
	var c call
	return c.end(abi.RestoreApp(q.c(), lend(id), uint32(state), c.begin()), q)
}

// RestoreAppWith is [Queue.RestoreApp] with the optional fields, and an age.
func (q *Queue) RestoreAppWith(app App, age time.Duration) error { return q.app(&app, true, age) }

func (q *Queue) app(app *App, restore bool, age time.Duration) error {
	report := abi.App{
		Size:     abi.SizeofApp,
		Id:       lend(app.ID),
		State:    uint32(app.State),
		Flags:    bitIf(app.Waited != nil, abi.REPORT_WAITED) | bitIf(app.Existing, abi.REPORT_EXISTING),
		WaitedNs: int64(orZero(app.Waited)),
	}
	var c call
	return c.end(abi.ShimApp(q.c(), &report, restore, int64(age), c.begin()), q)
}

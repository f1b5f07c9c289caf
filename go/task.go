package schedmetrics

import (
	"math"
	"slices"
	"time"
	"unsafe"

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

	// How many identical tasks the id stands for: an int from 1 to 2^20. Left out, it is the last count, or 1 for
	// a new id. The type lets a count that has fallen to 0 be refused, and not be taken as left out.
	Count any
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

	// These three are cut at 256 bytes, reach no series, and are shown only where ids are.
	App  string // the id of its application or job, kept until another is given
	Name string // what people call it, kept likewise
	Note string // the scheduler's own words for why it waits; it goes with the wait, or with its cause

	// For a report from a list that was fetched after this mark. It then never undoes a newer report.
	Mark Mark

	Together bool // the tasks start all at once or not at all; once given, it stays
	Spread   bool // the ask is a sum over several nodes; once given, it stays
	Existing bool // for an id that is not live nothing happens, and nothing is refused
	Kept     bool // its work so far survives: a checkpoint if it holds, and a suspension if it is paused
	Spared   bool // with a holding state, the preemption that By announced is off
}

// fillNumbers fills in all of a report that is not a pointer.
func (t *Task) fillNumbers(report *abi.Task, flags uint32, age time.Duration) {
	report.Size = abi.SizeofTask
	report.State, report.HeldAs, report.Cause = uint32(t.State), uint32(t.HeldAs), uint32(t.Cause)
	report.ResourceCount, report.Count, report.Mark = len(t.Resources), t.count(), uint64(t.Mark)
	report.WaitedNs, report.AgeNs = int64(orZero(t.Waited)), int64(age)
	report.Flags = flags | bitIf(t.Waited != nil, abi.REPORT_WAITED) | bitIf(t.Existing, abi.REPORT_EXISTING) |
		bitIf(t.Together, abi.REPORT_TOGETHER) | bitIf(t.Kept, abi.REPORT_KEPT) |
		bitIf(t.Spread, abi.REPORT_SPREAD) | bitIf(t.Spared, abi.REPORT_SPARED)
}

// send lends the texts and amounts to one call. Only a local report may point to them, or they would move to the heap.
func (t *Task) send(q *Queue, flags uint32, age time.Duration) error {
	var report abi.Task
	t.fillNumbers(&report, flags, age)
	report.Resources, _ = lendAmounts(t.Resources)
	report.Id, report.From, report.By = lend(t.ID), lend(t.From), lend(t.By)
	report.Source, report.Reason = lend(t.Source), lend(t.Reason)
	report.App, report.Name, report.Note = lend(t.App), lend(t.Name), lend(t.Note)
	for i := range report.Dimensions {
		report.Dimensions[i] = lend(t.Dimensions[i])
	}
	var c call
	status := abi.ShimReportTask(q.c(), &report, c.begin())
	err := c.end(status, q)
	if slip := t.slip(); slip.explains(Status(status)) {
		return slip
	}
	return err
}

// copyTo fills a batch's report, which is all zeros, and keeps the texts and amounts in the store.
func (t *Task) copyTo(report *abi.Task, s *store, flags uint32, age time.Duration) {
	t.fillNumbers(report, flags, age)
	report.Resources, _ = lendAmounts(s.amounts.copy(t.Resources))
	s.copyText(&report.Id, t.ID)
	s.copyText(&report.From, t.From)
	s.copyText(&report.By, t.By)
	s.copyText(&report.Source, t.Source)
	s.copyText(&report.Reason, t.Reason)
	s.copyText(&report.App, t.App)
	s.copyText(&report.Name, t.Name)
	s.copyText(&report.Note, t.Note)
	for i := range report.Dimensions {
		s.copyText(&report.Dimensions[i], t.Dimensions[i])
	}
}

// badCount is one that the library refuses, and counts as refused.
const badCount = math.MaxUint64

func (t *Task) count() uint64 {
	if t.Count == nil {
		return 0
	}
	if count, isInt := t.Count.(int); isInt && count > 0 {
		return uint64(count)
	}
	return badCount
}

var (
	errBadCount    = &refusal{ErrInvalidArgument, "a Count must be an int from 1 to 2^20; report an ending for an id that has no tasks left"}
	errNoDimension = &refusal{ErrAdjusted, "the value for NoDimension, which a failed DeclareDimension or FindDimension gives, was dropped"}
)

// slip gives what is wrong with the task in a way that the library cannot name, or nil.
func (t *Task) slip() *refusal {
	switch {
	case t.count() == badCount:
		return errBadCount
	case t.Dimensions[NoDimension] != "":
		return errNoDimension
	}
	return nil
}

// explains says whether a slip is to be returned in place of the library's status.
func (slip *refusal) explains(status Status) bool {
	return slip != nil && (status == abi.OK || status == slip.status)
}

// ReportTask tells the ledger that a task is now in a state, in this queue. A new id creates the task,
// and another queue moves it. An ending is counted in the task's last queue, whichever of the
// registry's queues it is reported to; for a task that is not live it gives [ErrUnknownID]. With
// [ErrAdjusted] the report has been applied, but for a detail.
func (q *Queue) ReportTask(task Task) error { return task.send(q, 0, 0) }

// RestoreTask loads a live task after a failover. It moves gauges and no counter. The age is how long a
// waiting or paused task has waited, or a holding one has run. A negative one is 0.
func (q *Queue) RestoreTask(task Task, age time.Duration) error {
	return task.send(q, abi.REPORT_RESTORE, age)
}

// TaskInfo is a live task, as the ledger has it.
type TaskInfo struct {
	ID        string
	Partition string // empty outside a partition
	Queue     string // its path; empty for the cluster and for a partition's top

	App, Name, Note string

	State     State
	StateName string
	Phase     Phase
	Cause     Cause // NoCause unless it waits
	CauseName string

	Obstacle      Obstacle
	ObstacleName  string
	Explanation   string // the obstacle in a sentence, with figures
	Limited       bool   // a queue's limit holds it back
	LimitingQueue string // that queue's path, which is empty for the cluster and for a partition's top
	Starves       bool   // some queue's guarantee owes it a start
	StarvedQueue  string // that queue's path

	Count      int
	Together   bool
	Spread     bool
	Resources  []Amount // of each of the Count tasks
	Dimensions Dimensions

	Waited time.Duration // so far, while it waits or is paused
	Ran    time.Duration // so far, while it holds
}

func copyTaskInfo(given *abi.TaskInfo) TaskInfo {
	task := TaskInfo{
		ID:            copyText(given.Id),
		Partition:     copyText(given.Partition),
		Queue:         copyText(given.Queue),
		App:           copyText(given.App),
		Name:          copyText(given.Name),
		Note:          copyText(given.Note),
		State:         State(given.State),
		StateName:     copyText(given.StateName),
		Phase:         Phase(given.Phase),
		Cause:         Cause(given.Cause),
		CauseName:     copyText(given.CauseName),
		Obstacle:      Obstacle(given.Obstacle),
		ObstacleName:  copyText(given.ObstacleName),
		Explanation:   copyText(given.Explanation),
		Limited:       given.Verdicts&abi.LIMITED != 0,
		LimitingQueue: copyText(given.LimitingQueue),
		Starves:       given.Verdicts&abi.STARVED != 0,
		StarvedQueue:  copyText(given.StarvedQueue),
		Count:         int(given.Count),
		Together:      given.Flags&abi.REPORT_TOGETHER != 0,
		Spread:        given.Flags&abi.REPORT_SPREAD != 0,
		Resources:     slices.Clone(unsafe.Slice((*Amount)(unsafe.Pointer(given.Resources)), given.ResourceCount)),
		Waited:        time.Duration(given.WaitNs),
		Ran:           time.Duration(given.RunNs),
	}
	for i, value := range given.Dimensions {
		task.Dimensions[i] = copyText(value)
	}
	return task
}

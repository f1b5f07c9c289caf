package schedmetrics

import (
	"slices"
	"time"
	"unsafe"

	"schedmetrics/internal/abi"
)

// TaskInfo is a live task, as the ledger has it.
type TaskInfo struct {
	ID        string
	Partition string // empty outside a partition
	Queue     string // its path; empty for the cluster and for a partition's top

	State     State
	StateName string
	Phase     Phase
	Cause     Cause // NoCause unless it waits
	CauseName string

	Count      int
	Together   bool
	Resources  []Amount // of each of the Count tasks
	Dimensions Dimensions

	Waited time.Duration // so far, while it waits or is paused
	Ran    time.Duration // so far, while it holds
}

// ReadTask reads a task by its id. If it is not live, the error is [ErrNotFound].
func (r *Registry) ReadTask(id string) (TaskInfo, error) {
	var task TaskInfo
	visitor := abi.Keep(abi.TaskFunc(func(given *abi.TaskInfo) { task = copyTaskInfo(given) }))
	defer abi.Drop(visitor)
	var c readCall
	err := c.end(abi.ShimReadTask(r.c(), lend(id), visitor, c.begin()), r)
	return task, err
}

// ListWaiting gives the tasks that have waited longest, longest first. It may be asked for up to 1,000.
func (q *Queue) ListWaiting(scope Scope, most int) ([]TaskInfo, error) {
	var tasks []TaskInfo
	visitor := abi.Keep(abi.TaskFunc(func(given *abi.TaskInfo) { tasks = append(tasks, copyTaskInfo(given)) }))
	defer abi.Drop(visitor)
	var c readCall
	err := c.end(abi.ShimListWaiting(q.c(), uint32(scope), most, visitor, c.begin()), q)
	return tasks, err
}

func copyTaskInfo(given *abi.TaskInfo) TaskInfo {
	task := TaskInfo{
		ID:        copyText(given.Id),
		Partition: copyText(given.Partition),
		Queue:     copyText(given.Queue),
		State:     State(given.State),
		StateName: copyText(given.StateName),
		Phase:     Phase(given.Phase),
		Cause:     Cause(given.Cause),
		CauseName: copyText(given.CauseName),
		Count:     int(given.Count),
		Together:  given.Flags&abi.REPORT_TOGETHER != 0,
		Resources: slices.Clone(unsafe.Slice((*Amount)(unsafe.Pointer(given.Resources)), given.ResourceCount)),
		Waited:    time.Duration(given.WaitNs),
		Ran:       time.Duration(given.RunNs),
	}
	for i, value := range given.Dimensions {
		task.Dimensions[i] = copyText(value)
	}
	return task
}

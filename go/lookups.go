package schedmetrics

import "schedmetrics/internal/abi"

// ReadTask reads a task by its id. If it is not live, the error is [ErrNotFound].
func (r *Registry) ReadTask(id string) (TaskInfo, error) {
	tasks, err := collectTasks(r, func(visitor uintptr, e *abi.Error) int32 { return abi.ShimReadTask(r.c(), lend(id), visitor, e) })
	if err != nil {
		return TaskInfo{}, err
	}
	return tasks[0], nil
}

// FindTasks gives the live tasks whose ID, App or Name is this text. It may be asked for up to 1,000.
func (r *Registry) FindTasks(text string, most int) ([]TaskInfo, error) {
	return collectTasks(r, func(visitor uintptr, e *abi.Error) int32 {
		return abi.ShimFindTasks(r.c(), lend(text), most, visitor, e)
	})
}

// ListWaiting gives the tasks that have waited longest, longest first. It may be asked for up to 1,000.
func (q *Queue) ListWaiting(scope Scope, most int) ([]TaskInfo, error) {
	return collectTasks(q, func(visitor uintptr, e *abi.Error) int32 {
		return abi.ShimListWaiting(q.c(), uint32(scope), most, visitor, e)
	})
}

func collectTasks(owner any, read func(visitor uintptr, e *abi.Error) int32) ([]TaskInfo, error) {
	var tasks []TaskInfo
	visitor := abi.Keep(abi.TaskFunc(func(given *abi.TaskInfo) { tasks = append(tasks, copyTaskInfo(given)) }))
	defer abi.Drop(visitor)
	var c readCall
	err := c.end(read(visitor, c.begin()), owner)
	return tasks, err
}

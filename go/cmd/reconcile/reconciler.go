package main

import (
	"errors"
	"time"

	"schedmetrics"
)

// A reconciler is all that one replica of the scheduler does for its metrics. It keeps no list of its own.
type reconciler struct {
	registry *schedmetrics.Registry
	gpu      schedmetrics.Resource
	user     schedmetrics.Dimension
}

func newReconciler(options schedmetrics.Options) (*reconciler, error) {
	registry, err := schedmetrics.NewRegistry(options)
	if err != nil {
		return nil, err
	}
	gpu, gpuErr := registry.RegisterResource("gpu")
	user, userErr := registry.DeclareDimension(schedmetrics.DimensionOptions{Name: "user"})
	return &reconciler{registry, gpu, user}, errors.Join(gpuErr, userErr, registry.SetLeader(false))
}

// reconcile reports all that the leader sees. Whatever it no longer sees was deleted meanwhile.
func (r *reconciler) reconcile(pods []*pod, now time.Time) error {
	mark, err := r.registry.Mark()
	for _, pod := range pods {
		queue, task, queueErr := r.describe(pod, now)
		err = errors.Join(err, queueErr, queue.ReportTask(task))
	}
	_, sweepErr := r.registry.Cluster().SweepTasks(mark, schedmetrics.TaskLost)
	return errors.Join(err, sweepErr)
}

// takeOver catches up with what happened under another leader, who has counted it. So no counter moves.
func (r *reconciler) takeOver(pods []*pod, now time.Time) error {
	mark, err := r.registry.Mark()
	for _, pod := range pods {
		if pod.phase != succeeded {
			queue, task, queueErr := r.describe(pod, now)
			err = errors.Join(err, queueErr, queue.RestoreTask(task, now.Sub(pod.inPhaseSince)))
		}
	}
	_, sweepErr := r.registry.Cluster().SweepTasks(mark, schedmetrics.NoState)
	return errors.Join(err, sweepErr, r.registry.SetLeader(true))
}

func (r *reconciler) standBy() error { return r.registry.SetLeader(false) }

func (r *reconciler) describe(pod *pod, now time.Time) (*schedmetrics.Queue, schedmetrics.Task, error) {
	task := schedmetrics.Task{ID: pod.name, Resources: []schedmetrics.Amount{{Resource: r.gpu, Amount: pod.gpus}}}
	task.Dimensions[r.user] = pod.user
	switch pod.phase {
	case pending:
		waited := now.Sub(pod.created)
		task.State, task.Cause, task.Waited = schedmetrics.TaskPending, schedmetrics.CauseCapacity, &waited
	case running:
		// The pod's own times are exact, also if it started before any pass saw it wait.
		waited := pod.inPhaseSince.Sub(pod.created)
		task.State, task.Waited = schedmetrics.TaskRunning, &waited
	case succeeded:
		// It stays in the list for a while, and only its first ending counts.
		task.State, task.Existing = schedmetrics.TaskFinished, true
	}
	queue, err := r.registry.RegisterQueue(pod.queue)
	return queue, task, err
}

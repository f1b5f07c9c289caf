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
func (r *reconciler) reconcile(listPods func() ([]*pod, error), now time.Time) error {
	_, err := r.registry.Cluster().Reconcile(schedmetrics.TaskLost, func(list *schedmetrics.Listing) error {
		pods, err := listPods()
		for _, pod := range pods {
			list.ReportTask(list.Queue(pod.queue), r.describe(pod, now))
		}
		return err
	})
	return err
}

// takeOver catches up with what happened under another leader, who has counted it. So no counter moves.
func (r *reconciler) takeOver(listPods func() ([]*pod, error), now time.Time) error {
	_, err := r.registry.Cluster().Reconcile(schedmetrics.NoState, func(list *schedmetrics.Listing) error {
		pods, err := listPods()
		for _, pod := range pods {
			if pod.phase != succeeded {
				list.RestoreTask(list.Queue(pod.queue), r.describe(pod, now), now.Sub(pod.inPhaseSince))
			}
		}
		return err
	})
	return errors.Join(err, r.registry.SetLeader(true))
}

func (r *reconciler) standBy() error { return r.registry.SetLeader(false) }

func (r *reconciler) describe(pod *pod, now time.Time) schedmetrics.Task {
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
	return task
}

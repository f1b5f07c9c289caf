// Package metrics stands in for github.com/apache/yunikorn-core/pkg/metrics, with the same method names.
//
// Like that package it has one set of metrics for the process, and its writes return no error. One that
// the library refuses is counted in sched_refused_total on the native page.
package metrics

import (
	"sync/atomic"
	"time"

	"schedmetrics"
	"schedmetrics/yunikorn/metrics/internal/current"
)

// The parts of family names.
const (
	Namespace          = "yunikorn"
	SchedulerSubsystem = "scheduler"
)

// The values of labels.
const (
	AppNew        = "new"
	AppAccepted   = "accepted"
	AppRunning    = "running"
	AppResuming   = "resuming"
	AppCompleting = "completing"
	AppCompleted  = "completed"
	AppFailing    = "failing"
	AppFailed     = "failed"
	AppRejected   = "rejected"
	AppExpired    = "expired"

	ContainerAllocated = "allocated"
	ContainerReleased  = "released"
	ContainerRejected  = "rejected"
	SchedulingError    = "error"

	QueueGuaranteed     = "guaranteed"
	QueueMax            = "max"
	QueuePending        = "pending"
	QueuePreempting     = "preempting"
	QueueMaxRunningApps = "maxRunningApps"

	NodeActive         = "active"
	NodeDraining       = "draining"
	NodeDecommissioned = "decommissioned"

	SortingApp   = "app"
	SortingQueue = "queue"
)

type process struct {
	scheduler *SchedulerMetrics
	queues    *queueTable
}

var all atomic.Pointer[process]

func init() { attach() }

func attach() {
	registry := current.Registry()
	states := findStates(registry)
	all.Store(&process{newSchedulerMetrics(registry, states), newQueueTable(registry, states)})
}

// Configure starts afresh with these options, such as NoLegacyNames or a Logger. It sets the view, the
// roll-up and the separator itself. Call it before the scheduler starts: handles and exporters from earlier are
// orphaned. A collector from package promcollector goes on with the new registry.
func Configure(options schedmetrics.Options) error {
	if err := current.Replace(options); err != nil {
		return err
	}
	attach()
	return nil
}

// Registry gives the registry behind this package, to serve or to collect.
func Registry() *schedmetrics.Registry { return current.Registry() }

// GetSchedulerMetrics gives the metrics of the whole scheduler.
func GetSchedulerMetrics() *SchedulerMetrics { return all.Load().scheduler }

// GetQueueMetrics gives a queue's metrics, setting them up if need be. It takes any string. YuniKorn gives
// the empty one for an application that it could not place; that is no queue, and writes to it are ignored.
func GetQueueMetrics(name string) *QueueMetrics { return all.Load().queues.get(name) }

// InitQueueMetrics is [GetQueueMetrics].
func InitQueueMetrics(name string) *QueueMetrics { return GetQueueMetrics(name) }

// RemoveQueueMetrics removes a queue's series, but not its children's. An unknown name is ignored.
func RemoveQueueMetrics(name string) { all.Load().queues.remove(name, nil) }

// Reset resets the scheduler and every queue. It is meant for tests.
func Reset() {
	GetSchedulerMetrics().Reset()
	all.Load().queues.reset()
}

// SinceInSeconds gives the time since start.
func SinceInSeconds(start time.Time) float64 { return time.Since(start).Seconds() }

// viewStates are the states that the view declares.
type viewStates struct {
	new, accepted, resuming, completing, failing, maxRunningApps schedmetrics.State
}

func findStates(registry *schedmetrics.Registry) *viewStates {
	app := func(name string) schedmetrics.State {
		state, _, _ := registry.FindState(schedmetrics.StateOfApp, name)
		return state
	}
	maxRunningApps, _, _ := registry.FindState(schedmetrics.StateOfResources, QueueMaxRunningApps)
	return &viewStates{app(AppNew), app(AppAccepted), app(AppResuming), app(AppCompleting), app(AppFailing), maxRunningApps}
}

// reading gives a value as YuniKorn's getters do.
func reading[N int64 | uint64 | float64](value N, err error) (int, error) {
	if err != nil {
		return -1, err
	}
	return int(value), nil
}

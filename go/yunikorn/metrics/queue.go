package metrics

import (
	"reflect"
	"sync/atomic"

	"schedmetrics"
)

// QueueMetrics are one queue's metrics. Once the queue is removed, writes are ignored and getters fail.
type QueueMetrics struct {
	table      *queueTable
	name, path string
	queue      atomic.Pointer[schedmetrics.Queue] // nil once removed
}

// UnregisterMetrics is [RemoveQueueMetrics] for this queue.
func (m *QueueMetrics) UnregisterMetrics() { m.table.remove(m.name, m) }

// Reset clears the applications and the resources, and keeps the counters. It is meant for tests.
func (m *QueueMetrics) Reset() {
	m.clearCluster()
	_ = m.queue.Load().Reset()
}

func (m *QueueMetrics) apps() apps { return apps{m.queue.Load()} }

// IncQueueApplicationsNew raises the new applications.
func (m *QueueMetrics) IncQueueApplicationsNew() { m.apps().enter(m.table.states.new) }

// DecQueueApplicationsNew lowers them.
func (m *QueueMetrics) DecQueueApplicationsNew() { m.apps().leave(m.table.states.new) }

// GetQueueApplicationsNew reads them.
func (m *QueueMetrics) GetQueueApplicationsNew() (int, error) {
	return m.apps().gauge(m.table.states.new)
}

// IncQueueApplicationsAccepted raises the accepted applications.
func (m *QueueMetrics) IncQueueApplicationsAccepted() { m.apps().enter(m.table.states.accepted) }

// DecQueueApplicationsAccepted lowers them.
func (m *QueueMetrics) DecQueueApplicationsAccepted() { m.apps().leave(m.table.states.accepted) }

// GetQueueApplicationsAccepted reads them.
func (m *QueueMetrics) GetQueueApplicationsAccepted() (int, error) {
	return m.apps().gauge(m.table.states.accepted)
}

// IncQueueApplicationsRunning raises the running applications.
func (m *QueueMetrics) IncQueueApplicationsRunning() { m.apps().enter(schedmetrics.AppRunning) }

// DecQueueApplicationsRunning lowers them.
func (m *QueueMetrics) DecQueueApplicationsRunning() { m.apps().leave(schedmetrics.AppRunning) }

// GetQueueApplicationsRunning reads them.
func (m *QueueMetrics) GetQueueApplicationsRunning() (int, error) {
	return m.apps().gauge(schedmetrics.AppRunning)
}

// IncQueueApplicationsResuming raises the resuming applications.
func (m *QueueMetrics) IncQueueApplicationsResuming() { m.apps().enter(m.table.states.resuming) }

// DecQueueApplicationsResuming lowers them.
func (m *QueueMetrics) DecQueueApplicationsResuming() { m.apps().leave(m.table.states.resuming) }

// GetQueueApplicationsResuming reads them.
func (m *QueueMetrics) GetQueueApplicationsResuming() (int, error) {
	return m.apps().gauge(m.table.states.resuming)
}

// IncQueueApplicationsCompleting raises the completing applications.
func (m *QueueMetrics) IncQueueApplicationsCompleting() { m.apps().enter(m.table.states.completing) }

// DecQueueApplicationsCompleting lowers them.
func (m *QueueMetrics) DecQueueApplicationsCompleting() { m.apps().leave(m.table.states.completing) }

// GetQueueApplicationsCompleting reads them.
func (m *QueueMetrics) GetQueueApplicationsCompleting() (int, error) {
	return m.apps().gauge(m.table.states.completing)
}

// IncQueueApplicationsFailing raises the failing applications.
func (m *QueueMetrics) IncQueueApplicationsFailing() { m.apps().enter(m.table.states.failing) }

// DecQueueApplicationsFailing lowers them.
func (m *QueueMetrics) DecQueueApplicationsFailing() { m.apps().leave(m.table.states.failing) }

// GetQueueApplicationsFailing reads them.
func (m *QueueMetrics) GetQueueApplicationsFailing() (int, error) {
	return m.apps().gauge(m.table.states.failing)
}

// IncQueueApplicationsCompleted raises the gauge of completed applications.
func (m *QueueMetrics) IncQueueApplicationsCompleted() {
	m.apps().raiseGauge(schedmetrics.AppCompleted)
}

// GetQueueApplicationsCompleted reads that gauge.
func (m *QueueMetrics) GetQueueApplicationsCompleted() (int, error) {
	return m.apps().gauge(schedmetrics.AppCompleted)
}

// IncQueueApplicationsCompletedTotal raises the counter of completed applications.
func (m *QueueMetrics) IncQueueApplicationsCompletedTotal() {
	m.apps().raiseCounter(schedmetrics.AppCompleted)
}

// IncQueueApplicationsFailed raises the gauge of failed applications.
func (m *QueueMetrics) IncQueueApplicationsFailed() { m.apps().raiseGauge(schedmetrics.AppFailed) }

// GetQueueApplicationsFailed reads that gauge.
func (m *QueueMetrics) GetQueueApplicationsFailed() (int, error) {
	return m.apps().gauge(schedmetrics.AppFailed)
}

// IncQueueApplicationsFailedTotal raises the counter of failed applications.
func (m *QueueMetrics) IncQueueApplicationsFailedTotal() {
	m.apps().raiseCounter(schedmetrics.AppFailed)
}

// IncQueueApplicationsRejected raises the gauge of rejected applications.
func (m *QueueMetrics) IncQueueApplicationsRejected() { m.apps().raiseGauge(schedmetrics.AppRejected) }

// GetQueueApplicationsRejected reads that gauge.
func (m *QueueMetrics) GetQueueApplicationsRejected() (int, error) {
	return m.apps().gauge(schedmetrics.AppRejected)
}

// IncQueueApplicationsRejectedTotal raises the counter of rejected applications.
func (m *QueueMetrics) IncQueueApplicationsRejectedTotal() {
	m.apps().raiseCounter(schedmetrics.AppRejected)
}

// IncAllocatedContainer counts an allocation.
func (m *QueueMetrics) IncAllocatedContainer() { _ = m.queue.Load().CountAllocations(1) }

// IncReleasedContainer counts a release.
func (m *QueueMetrics) IncReleasedContainer() { m.AddReleasedContainers(1) }

// AddReleasedContainers counts releases.
func (m *QueueMetrics) AddReleasedContainers(value int) { _ = m.queue.Load().CountReleases(value) }

// UpdateQueueResourceMetrics replaces a state's resources, so that those now missing read 0. It takes any
// map from strings to integers, such as YuniKorn's map[string]resources.Quantity, and ignores anything else.
func (m *QueueMetrics) UpdateQueueResourceMetrics(state string, newResources any) {
	amounts, ok := m.amounts(reflect.ValueOf(newResources))
	if !ok {
		return
	}
	if set, _, err := m.table.registry.FindState(schedmetrics.StateOfResources, state); err == nil {
		m.write(set, func(queue *schedmetrics.Queue, set schedmetrics.State) error {
			return queue.SetResources(set, amounts...)
		})
	}
}

func (m *QueueMetrics) amounts(given reflect.Value) (amounts []schedmetrics.Amount, ok bool) {
	if given.Kind() != reflect.Map || given.Type().Key().Kind() != reflect.String {
		return nil, !given.IsValid()
	}
	for name, amount := range given.Seq2() {
		if !amount.CanInt() {
			return nil, false
		}
		// One name that is refused does not cost the others their values.
		if resource, err := m.table.registry.RegisterResource(name.String()); err == nil {
			amounts = append(amounts, schedmetrics.Amount{Resource: resource, Amount: float64(amount.Int())})
		}
	}
	return amounts, true
}

func (m *QueueMetrics) set(state schedmetrics.State, name string, value float64) {
	if resource, err := m.table.registry.RegisterResource(name); err == nil {
		m.write(state, func(queue *schedmetrics.Queue, set schedmetrics.State) error {
			return queue.SetResource(set, resource, value)
		})
	}
}

func (m *QueueMetrics) add(state schedmetrics.State, name string, value float64) {
	m.write(state, func(queue *schedmetrics.Queue, set schedmetrics.State) error {
		return queue.AddResourcesByName(set, map[string]float64{name: value})
	})
}

// SetQueueAllocatedResourceMetrics sets one allocated resource.
func (m *QueueMetrics) SetQueueAllocatedResourceMetrics(resourceName string, value float64) {
	m.set(schedmetrics.Allocated, resourceName, value)
}

// AddQueueAllocatedResourceMetrics adds to one, as in release 1.3.
func (m *QueueMetrics) AddQueueAllocatedResourceMetrics(resourceName string, value float64) {
	m.add(schedmetrics.Allocated, resourceName, value)
}

// SetQueuePendingResourceMetrics sets one pending resource.
func (m *QueueMetrics) SetQueuePendingResourceMetrics(resourceName string, value float64) {
	m.set(schedmetrics.Pending, resourceName, value)
}

// AddQueuePendingResourceMetrics adds to one, as in release 1.3.
func (m *QueueMetrics) AddQueuePendingResourceMetrics(resourceName string, value float64) {
	m.add(schedmetrics.Pending, resourceName, value)
}

// SetQueuePreemptingResourceMetrics sets one preempting resource.
func (m *QueueMetrics) SetQueuePreemptingResourceMetrics(resourceName string, value float64) {
	m.set(schedmetrics.Preempting, resourceName, value)
}

// AddQueuePreemptingResourceMetrics adds to one, as in release 1.3.
func (m *QueueMetrics) AddQueuePreemptingResourceMetrics(resourceName string, value float64) {
	m.add(schedmetrics.Preempting, resourceName, value)
}

// SetQueueGuaranteedResourceMetrics sets one guaranteed resource, as in release 1.3.
func (m *QueueMetrics) SetQueueGuaranteedResourceMetrics(resourceName string, value float64) {
	m.set(schedmetrics.Guaranteed, resourceName, value)
}

// SetQueueMaxResourceMetrics sets one max resource, as in release 1.3.
func (m *QueueMetrics) SetQueueMaxResourceMetrics(resourceName string, value float64) {
	m.set(schedmetrics.Max, resourceName, value)
}

// SetQueueMaxRunningAppsMetrics sets the limit on running applications.
func (m *QueueMetrics) SetQueueMaxRunningAppsMetrics(value uint64) {
	m.set(m.table.states.maxRunningApps, "apps", float64(value))
}

package metrics

import (
	"sync"
	"sync/atomic"
	"time"

	"schedmetrics"
)

// SchedulerMetrics are the metrics of the whole scheduler.
type SchedulerMetrics struct {
	cluster *schedmetrics.Queue
	apps    apps
	states  *viewStates

	failedAttempts   *schedmetrics.Family
	rejected, errors atomic.Pointer[schedmetrics.Counter] // opened anew by Reset

	active, failed, draining, decommissioned *schedmetrics.Gauge

	nodeUsage   *schedmetrics.Family
	usageGauges sync.Map // from a usageKey

	scheduling, cycle, appSorting, queueSorting, tryNode, tryNodeEvaluation, tryPreemption *schedmetrics.Timer
}

// A handle that cannot be opened, under a low limit, stays nil and ignores writes.
func newSchedulerMetrics(registry *schedmetrics.Registry, states *viewStates) *SchedulerMetrics {
	m := &SchedulerMetrics{cluster: registry.Cluster(), apps: apps{registry.Cluster()}, states: states}
	m.failedAttempts, _ = registry.FindFamily("failed_allocation_attempts_total")
	m.openFailedAttempts()
	m.nodeUsage, _ = registry.FindFamily("node_usage")
	nodes, _ := registry.FindFamily("nodes")
	m.active, _ = nodes.OpenGauge(NodeActive)
	m.failed, _ = nodes.OpenGauge("failed")
	m.draining, _ = nodes.OpenGauge(NodeDraining)
	m.decommissioned, _ = nodes.OpenGauge(NodeDecommissioned)
	m.scheduling, _ = registry.OpenLatencyTimer("scheduling")
	m.cycle, _ = registry.OpenLatencyTimer("scheduling_cycle")
	m.appSorting, _ = registry.OpenLatencyTimer("node_sorting_app")
	m.queueSorting, _ = registry.OpenLatencyTimer("node_sorting_queue")
	m.tryNode, _ = registry.OpenLatencyTimer("trynode")
	m.tryNodeEvaluation, _ = registry.OpenLatencyTimer("trynode_evaluation")
	m.tryPreemption, _ = registry.OpenLatencyTimer("trypreemption")
	return m
}

func (m *SchedulerMetrics) openFailedAttempts() {
	rejected, _ := m.failedAttempts.OpenCounter(ContainerRejected)
	errors, _ := m.failedAttempts.OpenCounter(SchedulingError)
	m.rejected.Store(rejected)
	m.errors.Store(errors)
}

// Reset clears the nodes, applications and containers, and keeps the latencies and the node usage. It is
// meant for tests.
func (m *SchedulerMetrics) Reset() {
	_ = m.cluster.ResetWith(schedmetrics.ResetOptions{Counters: true})
	_ = m.failedAttempts.RemoveSeries(nil)
	m.openFailedAttempts()
	for _, nodes := range []*schedmetrics.Gauge{m.active, m.failed, m.draining, m.decommissioned} {
		nodes.Set(0)
	}
}

// ObserveSchedulingLatency times the scheduling of one partition.
func (m *SchedulerMetrics) ObserveSchedulingLatency(start time.Time) { m.scheduling.RecordSince(start) }

// ObserveSchedulingCycle times a pass over all partitions.
func (m *SchedulerMetrics) ObserveSchedulingCycle(start time.Time) { m.cycle.RecordSince(start) }

// ObserveAppSortingLatency times a sort of applications.
func (m *SchedulerMetrics) ObserveAppSortingLatency(start time.Time) { m.appSorting.RecordSince(start) }

// ObserveQueueSortingLatency times a sort of queues.
func (m *SchedulerMetrics) ObserveQueueSortingLatency(start time.Time) {
	m.queueSorting.RecordSince(start)
}

// ObserveTryNodeLatency times a placement on a node.
func (m *SchedulerMetrics) ObserveTryNodeLatency(start time.Time) { m.tryNode.RecordSince(start) }

// ObserveTryNodeEvaluation times a walk over the nodes.
func (m *SchedulerMetrics) ObserveTryNodeEvaluation(start time.Time) {
	m.tryNodeEvaluation.RecordSince(start)
}

// ObserveTryPreemptionLatency times an attempt to preempt.
func (m *SchedulerMetrics) ObserveTryPreemptionLatency(start time.Time) {
	m.tryPreemption.RecordSince(start)
}

// AddAllocatedContainers counts allocations.
func (m *SchedulerMetrics) AddAllocatedContainers(value int) { _ = m.cluster.CountAllocations(value) }

// AddReleasedContainers counts releases.
func (m *SchedulerMetrics) AddReleasedContainers(value int) { _ = m.cluster.CountReleases(value) }

// AddRejectedContainers counts rejected containers.
func (m *SchedulerMetrics) AddRejectedContainers(value int) { m.rejected.Load().Add(uint64(value)) }

// IncSchedulingError counts an error.
func (m *SchedulerMetrics) IncSchedulingError() { m.errors.Load().Add(1) }

// GetSchedulingErrors reads the errors.
func (m *SchedulerMetrics) GetSchedulingErrors() (int, error) {
	return reading(m.errors.Load().Read(schedmetrics.Own))
}

// IncTotalApplicationsNew counts a submission as new.
func (m *SchedulerMetrics) IncTotalApplicationsNew() { m.apps.raiseCounter(m.states.new) }

// GetTotalApplicationsNew reads that count.
func (m *SchedulerMetrics) GetTotalApplicationsNew() (int, error) {
	return m.apps.counter(m.states.new)
}

// IncTotalApplicationsAccepted counts a submission as accepted.
func (m *SchedulerMetrics) IncTotalApplicationsAccepted() { m.apps.raiseCounter(m.states.accepted) }

// GetTotalApplicationsAccepted reads that count.
func (m *SchedulerMetrics) GetTotalApplicationsAccepted() (int, error) {
	return m.apps.counter(m.states.accepted)
}

// IncTotalApplicationsRejected counts a submission as rejected.
func (m *SchedulerMetrics) IncTotalApplicationsRejected() { m.apps.enter(schedmetrics.AppRejected) }

// GetTotalApplicationsRejected reads that count.
func (m *SchedulerMetrics) GetTotalApplicationsRejected() (int, error) {
	return m.apps.counter(schedmetrics.AppRejected)
}

// IncTotalApplicationsRunning raises the running applications.
func (m *SchedulerMetrics) IncTotalApplicationsRunning() { m.apps.enter(schedmetrics.AppRunning) }

// DecTotalApplicationsRunning lowers them.
func (m *SchedulerMetrics) DecTotalApplicationsRunning() { m.apps.leave(schedmetrics.AppRunning) }

// GetTotalApplicationsRunning reads them.
func (m *SchedulerMetrics) GetTotalApplicationsRunning() (int, error) {
	return m.apps.gauge(schedmetrics.AppRunning)
}

// IncTotalApplicationsResuming raises the resuming applications.
func (m *SchedulerMetrics) IncTotalApplicationsResuming() { m.apps.enter(m.states.resuming) }

// DecTotalApplicationsResuming lowers them.
func (m *SchedulerMetrics) DecTotalApplicationsResuming() { m.apps.leave(m.states.resuming) }

// GetTotalApplicationsResuming reads them.
func (m *SchedulerMetrics) GetTotalApplicationsResuming() (int, error) {
	return m.apps.gauge(m.states.resuming)
}

// IncTotalApplicationsCompleting raises the completing applications.
func (m *SchedulerMetrics) IncTotalApplicationsCompleting() { m.apps.enter(m.states.completing) }

// DecTotalApplicationsCompleting lowers them.
func (m *SchedulerMetrics) DecTotalApplicationsCompleting() { m.apps.leave(m.states.completing) }

// IncTotalApplicationsFailing raises the failing applications.
func (m *SchedulerMetrics) IncTotalApplicationsFailing() { m.apps.enter(m.states.failing) }

// DecTotalApplicationsFailing lowers them.
func (m *SchedulerMetrics) DecTotalApplicationsFailing() { m.apps.leave(m.states.failing) }

// IncTotalApplicationsCompleted raises the completed applications.
func (m *SchedulerMetrics) IncTotalApplicationsCompleted() { m.apps.enter(schedmetrics.AppCompleted) }

// GetTotalApplicationsCompleted reads them.
func (m *SchedulerMetrics) GetTotalApplicationsCompleted() (int, error) {
	return m.apps.gauge(schedmetrics.AppCompleted)
}

// IncTotalApplicationsFailed raises the failed applications.
func (m *SchedulerMetrics) IncTotalApplicationsFailed() { m.apps.enter(schedmetrics.AppFailed) }

// IncActiveNodes raises the active nodes.
func (m *SchedulerMetrics) IncActiveNodes() { m.active.Add(1) }

// DecActiveNodes lowers them.
func (m *SchedulerMetrics) DecActiveNodes() { m.active.Add(-1) }

// IncFailedNodes raises the failed nodes.
func (m *SchedulerMetrics) IncFailedNodes() { m.failed.Add(1) }

// DecFailedNodes lowers them.
func (m *SchedulerMetrics) DecFailedNodes() { m.failed.Add(-1) }

// GetFailedNodes reads them.
func (m *SchedulerMetrics) GetFailedNodes() (int, error) {
	return reading(m.failed.Read(schedmetrics.Own))
}

// IncDrainingNodes raises the draining nodes.
func (m *SchedulerMetrics) IncDrainingNodes() { m.draining.Add(1) }

// DecDrainingNodes lowers them.
func (m *SchedulerMetrics) DecDrainingNodes() { m.draining.Add(-1) }

// GetDrainingNodes reads them.
func (m *SchedulerMetrics) GetDrainingNodes() (int, error) {
	return reading(m.draining.Read(schedmetrics.Own))
}

// IncTotalDecommissionedNodes raises the decommissioned nodes.
func (m *SchedulerMetrics) IncTotalDecommissionedNodes() { m.decommissioned.Add(1) }

var usageRanges = [...]string{
	"[0,10%]", "(10%,20%]", "(20%,30%]", "(30%,40%]", "(40%,50%]",
	"(50%,60%]", "(60%,70%]", "(70%,80%]", "(80%,90%]", "(90%,100%]",
}

type usageKey struct {
	resource string
	tenth    int
}

// SetNodeResourceUsage sets how many nodes use a resource to within one tenth, from 0 to 9. Any other
// tenth is ignored.
func (m *SchedulerMetrics) SetNodeResourceUsage(resourceName string, rangeIdx int, value float64) {
	if rangeIdx < 0 || rangeIdx >= len(usageRanges) {
		return
	}
	key := usageKey{resourceName, rangeIdx}
	gauge, found := m.usageGauges.Load(key)
	if !found {
		opened, err := m.nodeUsage.OpenGauge(resourceName, usageRanges[rangeIdx])
		if err != nil {
			return
		}
		gauge, _ = m.usageGauges.LoadOrStore(key, opened)
	}
	gauge.(*schedmetrics.Gauge).Set(value)
}

package main

import (
	"errors"
	"log/slog"
	"time"

	"schedmetrics"
	"schedmetrics-yunikorn/kube"
)

// A mirror is what the companion knows of the core. The registry's ledger has the same applications and pods.
type mirror struct {
	registry *schedmetrics.Registry
	ledger   ledger
	cluster  *kube.Watch // nil while Kubernetes is not watched
	log      *slog.Logger
	types    *resourceTypes
	declared

	started      time.Time
	now          time.Time // the registry's clock
	upToDate     time.Time // all that the core did before this is here
	rejectedUpTo time.Time // rejections up to this are counted
	restarted    bool      // since the last sweep
	warned       time.Time

	partitions   map[string]*partition
	apps         map[string]*app
	pods         map[string]*pod
	reservations map[string]string // from a waiting pod to the node that is kept for it
	// What sweeps took away lately. A core that restarts gets its work back bit by bit, and that is not new work.
	sweptApps, sweptPods map[string]sweptWork
}

// A ledger takes reports: one by one for events, and as a [schedmetrics.Listing] for a sweep.
type ledger interface {
	ReportTask(*schedmetrics.Queue, schedmetrics.Task)
	RestoreTask(*schedmetrics.Queue, schedmetrics.Task, time.Duration)
	ReportApp(*schedmetrics.Queue, schedmetrics.App)
	RestoreApp(*schedmetrics.Queue, schedmetrics.App, time.Duration)
}

// oneByOne is a ledger that calls itself with each outcome.
type oneByOne func(error)

func (done oneByOne) ReportTask(q *schedmetrics.Queue, task schedmetrics.Task) {
	done(q.ReportTask(task))
}

func (done oneByOne) RestoreTask(q *schedmetrics.Queue, task schedmetrics.Task, age time.Duration) {
	done(q.RestoreTask(task, age))
}

func (done oneByOne) ReportApp(q *schedmetrics.Queue, app schedmetrics.App) {
	done(q.ReportAppWith(app))
}

func (done oneByOne) RestoreApp(q *schedmetrics.Queue, app schedmetrics.App, age time.Duration) {
	done(q.RestoreAppWith(app, age))
}

type sweptWork struct {
	state     schedmetrics.State
	since, at time.Time
}

// declared is what the companion adds to the model.
type declared struct {
	user           schedmetrics.Dimension
	noMatchingNode schedmetrics.Cause

	placeholder         schedmetrics.State // of one that holds its place
	awaitingGang        schedmetrics.State // of a pod that the shim keeps back until all placeholders are placed
	replacing, replaced schedmetrics.State // of pods, while and once a placeholder gives way
	completing, failing schedmetrics.State // of applications

	maxRunningApps, draining     *schedmetrics.Family
	foreignPods, foreignResource *schedmetrics.Family
	reservedNodes, rejectedApps  *schedmetrics.Family
}

func declare(registry *schedmetrics.Registry) (d declared, failures error) {
	state := func(kind schedmetrics.StateKind, name string, phase schedmetrics.Phase) schedmetrics.State {
		made, err := registry.DeclareState(kind, name, phase)
		failures = errors.Join(failures, err)
		return made
	}
	gauge := func(name, help string, labels ...string) *schedmetrics.Family {
		made, err := registry.DeclareFamily(schedmetrics.FamilyOptions{
			Kind: schedmetrics.KindGauge, Name: name, Help: help, LabelNames: labels, PerQueue: true,
		})
		failures = errors.Join(failures, err)
		return made
	}
	d.placeholder = state(schedmetrics.StateOfTask, "placeholder", schedmetrics.PhaseHolding)
	d.awaitingGang = state(schedmetrics.StateOfTask, "awaiting_gang", schedmetrics.PhasePaused)
	d.replacing = state(schedmetrics.StateOfTask, "replacing", schedmetrics.PhasePaused)
	d.replaced = state(schedmetrics.StateOfTask, "replaced", schedmetrics.PhaseEnded)
	// An application that never ran passes through these too, so they must not end its wait.
	d.completing = state(schedmetrics.StateOfApp, "completing", schedmetrics.PhasePaused)
	d.failing = state(schedmetrics.StateOfApp, "failing", schedmetrics.PhasePaused)

	d.maxRunningApps = gauge("max_running_apps", "How many applications a queue may run at once; 0 is no limit.")
	d.draining = gauge("draining", "1 while a queue has left the configuration, and takes no new application.")
	d.foreignPods = gauge("foreign_pods", "Pods of other schedulers on the nodes.")
	d.foreignResource = gauge("foreign_resource", "What the pods of other schedulers take of the nodes.", "resource")
	d.reservedNodes = gauge("reserved_nodes", "Nodes that are kept for a waiting pod.")
	d.rejectedApps = gauge("rejected_apps", "Rejected applications that YuniKorn still lists.")

	var userErr, causeErr error
	d.user, userErr = registry.DeclareDimension(schedmetrics.DimensionOptions{Name: "user", Waits: true})
	d.noMatchingNode, causeErr = registry.DeclareCause("no_matching_node", schedmetrics.LimitedCause)
	return d, errors.Join(failures, userErr, causeErr)
}

func newMirror(registry *schedmetrics.Registry, log *slog.Logger, started time.Time) (m *mirror, err error) {
	m = &mirror{
		registry: registry, log: log, started: started, now: started, upToDate: started, rejectedUpTo: started,
		partitions: map[string]*partition{}, apps: map[string]*app{}, pods: map[string]*pod{},
		sweptApps: map[string]sweptWork{}, sweptPods: map[string]sweptWork{},
	}
	m.ledger = oneByOne(m.note)
	m.types = &resourceTypes{registry, m.note, map[string]schedmetrics.Resource{}, map[string][]schedmetrics.Amount{}}
	m.declared, err = declare(registry)
	return m, err
}

// note logs a refusal by the library, at most one a minute. All of them are counted on the page.
func (m *mirror) note(err error) {
	if err != nil && time.Since(m.warned) > time.Minute {
		m.warned = time.Now()
		m.log.Warn("a report was refused", "error", err)
	}
}

// advanceTo moves the clock, but neither back nor into the future.
func (m *mirror) advanceTo(moment time.Time) {
	if moment = earlier(moment, time.Now()).Round(0); moment.After(m.now) {
		m.now = moment
		m.note(m.registry.SetTime(moment))
	}
}

func (m *mirror) upToDateAt(moment time.Time) {
	m.advanceTo(moment)
	m.upToDate = later(m.upToDate, moment)
}

// earlier passes over a time that is missing.
func earlier(a, b time.Time) time.Time {
	if a.IsZero() || !b.IsZero() && b.Before(a) {
		return b
	}
	return a
}

func later(a, b time.Time) time.Time {
	if b.After(a) {
		return b
	}
	return a
}

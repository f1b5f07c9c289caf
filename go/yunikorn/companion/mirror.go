package main

import (
	"errors"
	"log/slog"
	"strings"
	"time"

	"schedmetrics"
)

// A mirror is what the companion knows of the core. The registry's ledger has the same applications and pods.
type mirror struct {
	registry *schedmetrics.Registry
	log      *slog.Logger
	declared
	resources map[string]schedmetrics.Resource

	started   time.Time
	now       time.Time // the registry's clock
	upToDate  time.Time // all that the core did before this is here
	restarted bool      // since the last sweep
	warned    time.Time

	partitions map[string]*partition
	apps       map[string]*app
	pods       map[string]*pod
	// What sweeps took away lately. A core that restarts gets its work back bit by bit, and that is not new work.
	sweptApps, sweptPods map[string]sweptWork
}

type sweptWork struct {
	state     schedmetrics.State
	since, at time.Time
}

// declared is what the companion adds to the model.
type declared struct {
	user                schedmetrics.Dimension
	replacing, replaced schedmetrics.State // of pods, while and once a placeholder gives way
	completing, failing schedmetrics.State // of applications
	maxRunningApps      *schedmetrics.Family
}

func newMirror(registry *schedmetrics.Registry, log *slog.Logger, started time.Time) (*mirror, error) {
	m := &mirror{
		registry: registry, log: log, started: started, now: started, upToDate: started,
		resources: map[string]schedmetrics.Resource{}, partitions: map[string]*partition{},
		apps: map[string]*app{}, pods: map[string]*pod{},
		sweptApps: map[string]sweptWork{}, sweptPods: map[string]sweptWork{},
	}
	var errs [6]error
	m.user, errs[0] = registry.DeclareDimension(schedmetrics.DimensionOptions{Name: "user", Waits: true})
	m.replacing, errs[1] = registry.DeclareState(schedmetrics.StateOfTask, "replacing", schedmetrics.PhasePaused)
	m.replaced, errs[2] = registry.DeclareState(schedmetrics.StateOfTask, "replaced", schedmetrics.PhaseEnded)
	// An application that never ran passes through these too, so they must not end its wait.
	m.completing, errs[3] = registry.DeclareState(schedmetrics.StateOfApp, "completing", schedmetrics.PhasePaused)
	m.failing, errs[4] = registry.DeclareState(schedmetrics.StateOfApp, "failing", schedmetrics.PhasePaused)
	m.maxRunningApps, errs[5] = registry.DeclareFamily(schedmetrics.FamilyOptions{
		Kind: schedmetrics.KindGauge, Name: "max_running_apps", PerQueue: true,
		Help: "How many applications a queue may run at once; 0 is no limit.",
	})
	return m, errors.Join(errs[:]...)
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

func earlier(a, b time.Time) time.Time {
	if b.Before(a) {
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

func (m *mirror) amounts(given quantities) []schedmetrics.Amount {
	amounts := make([]schedmetrics.Amount, 0, len(given))
	for name, quantity := range given {
		resource, known := m.resources[name]
		if !known {
			var err error
			if resource, err = m.registry.DeclareResource(resourceOptions(name)); err != nil {
				m.note(err)
				continue
			}
			m.resources[name] = resource
		}
		amounts = append(amounts, schedmetrics.Amount{Resource: resource, Amount: float64(quantity)})
	}
	return amounts
}

func resourceOptions(name string) schedmetrics.ResourceOptions {
	options := schedmetrics.ResourceOptions{Name: name}
	switch {
	case name == "vcore":
		options.Unit, options.Scale = "cores", 0.001
	case name == "memory" || name == "ephemeral-storage" || strings.HasPrefix(name, "hugepages-"):
		options.Unit = "bytes"
	}
	return options
}

package main

import (
	"errors"
	"log/slog"
	"strings"
	"time"

	"schedmetrics"
	"schedmetrics/companion"
)

// A mirror speaks to the registry in Slurm's terms, and moves its clock.
type mirror struct {
	registry *schedmetrics.Registry
	log      *slog.Logger
	clock    time.Time
	warned   time.Time

	states    map[string]schedmetrics.State
	causes    map[string]schedmetrics.Cause
	resources map[string]schedmetrics.Resource
	user, qos schedmetrics.Dimension

	settings   *settings
	partitions map[string]*partition
}

func newMirror(session companion.Session) (*mirror, error) {
	r := session.Registry
	m := &mirror{
		registry: r, log: session.Log, clock: session.Started,
		states: map[string]schedmetrics.State{}, causes: map[string]schedmetrics.Cause{},
		resources: map[string]schedmetrics.Resource{}, partitions: map[string]*partition{},
	}
	var errs []error
	for phase, names := range map[schedmetrics.Phase][]string{
		schedmetrics.PhaseWaiting: {pending},
		schedmetrics.PhaseHolding: {running},
		schedmetrics.PhasePaused:  {held, dependent, deferred, throttled, suspended},
		schedmetrics.PhaseEnded:   {"finished", "failed", "killed", "evicted", "lost", requeued, vanished},
	} {
		for _, name := range names {
			state, err := r.DeclareState(schedmetrics.StateOfTask, name, phase)
			m.states[name], errs = state, append(errs, err)
		}
	}
	for _, name := range limitedCauses {
		_, err := r.DeclareCause(name, schedmetrics.LimitedCause)
		errs = append(errs, err)
	}
	var userErr, qosErr error
	m.user, userErr = r.DeclareDimension(schedmetrics.DimensionOptions{Name: "user"})
	m.qos, qosErr = r.DeclareDimension(schedmetrics.DimensionOptions{Name: "qos", Waits: true})
	return m, errors.Join(append(errs, userErr, qosErr)...)
}

// note logs a refusal by the library, at most one a minute. All of them are counted on the page.
func (m *mirror) note(err error) {
	if err != nil && time.Since(m.warned) > time.Minute {
		m.warned = time.Now()
		m.log.Warn("a report was refused", "error", err)
	}
}

// advanceTo never moves the clock back.
func (m *mirror) advanceTo(seconds int64) {
	if moment := time.Unix(seconds, 0); moment.After(m.clock) {
		m.clock = moment
		m.note(m.registry.SetTime(moment))
	}
}

func (m *mirror) since(seconds int64) time.Duration {
	return max(m.clock.Sub(time.Unix(seconds, 0)), 0)
}

func (m *mirror) cause(name string) schedmetrics.Cause {
	cause, known := m.causes[name]
	if !known {
		var err error
		cause, err = m.registry.FindCause(name)
		m.note(err)
		m.causes[name] = cause
	}
	return cause
}

func (m *mirror) amounts(list tres) []schedmetrics.Amount {
	amounts := make([]schedmetrics.Amount, 0, len(list))
	for _, q := range list {
		if !isResource(q.name) {
			continue
		}
		resource, known := m.resources[q.name]
		if !known {
			var err error
			if resource, err = m.registry.DeclareResource(m.resourceOptions(q.name)); err != nil {
				m.note(err)
				continue
			}
			m.resources[q.name] = resource
		}
		amounts = append(amounts, schedmetrics.Amount{Resource: resource, Amount: q.amount})
	}
	return amounts
}

func (m *mirror) resourceOptions(name string) schedmetrics.ResourceOptions {
	options := schedmetrics.ResourceOptions{Name: name, Ignored: m.ignores(name)}
	switch kind, _, _ := strings.Cut(name, ":"); {
	case isInBytes(name):
		options.Unit = "bytes"
	case name == "cpu":
		options.Unit = "CPUs"
	case name == gpu:
		options.Unit = "GPUs"
	case kind == gpu:
		options.Unit = strings.TrimPrefix(name, "gpu:") + " GPUs"
	}
	return options
}

// ignores is true of the types that Slurm does not look for on nodes.
func (m *mirror) ignores(name string) bool {
	return isOffNodes(name) || name == memory && !m.settings.sharesOutMemory
}

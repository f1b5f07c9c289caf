package main

import (
	"time"

	"schedmetrics"
)

type app struct {
	id, user string
	queue    *queue
	state    schedmetrics.State
	since    time.Time // when it was submitted
	pods     map[string]*pod

	// Whether a limit on running applications keeps it from starting.
	barredByQueue, barredByUser bool
	// The placeholder that was just released for the application's next allocation.
	givingWay *pod
}

type pod struct {
	key       string
	app       *app
	state     schedmetrics.State
	since     time.Time // when it began to wait, or to run
	resources []schedmetrics.Amount

	cause     schedmetrics.Cause
	causeTime time.Time

	placeholder, preempted, timedOut bool
}

func (p *pod) runs() bool { return p.state == schedmetrics.TaskRunning }

func (m *mirror) addApp(id string, in *queue, since time.Time) *app {
	m.apps[id] = &app{id: id, queue: in, state: schedmetrics.AppPending, since: since, pods: map[string]*pod{}}
	return m.apps[id]
}

// reportApp reports the application's state. A moment, unless it is zero, is how far its wait has got.
func (m *mirror) reportApp(a *app, moment time.Time) {
	report := schedmetrics.App{ID: a.id, State: a.state}
	if waited := moment.Sub(a.since); !moment.IsZero() {
		report.Waited = &waited
	}
	m.note(a.queue.ReportAppWith(report))
}

func (m *mirror) restoreApp(a *app) {
	m.note(a.queue.RestoreAppWith(schedmetrics.App{ID: a.id, State: a.state}, m.now.Sub(a.since)))
}

// moveApp reports a change to a live state.
func (m *mirror) moveApp(a *app, state schedmetrics.State, moment time.Time) {
	if a.state != schedmetrics.AppPending {
		moment = time.Time{}
	}
	a.state = state
	m.reportApp(a, moment)
}

func (m *mirror) endApp(a *app, ending schedmetrics.State) {
	for _, p := range a.pods {
		m.endPod(p, p.plainEnding())
	}
	m.note(a.queue.ReportAppWith(schedmetrics.App{ID: a.id, State: ending, Existing: true}))
	delete(m.apps, a.id)
}

func (m *mirror) addPod(key string, of *app, state schedmetrics.State, since time.Time, resources quantities) *pod {
	p := &pod{key: key, app: of, state: state, since: since, resources: m.amounts(resources), cause: schedmetrics.CauseUnknown}
	m.pods[key], of.pods[key] = p, p
	return p
}

func (m *mirror) dropPod(p *pod) {
	delete(m.pods, p.key)
	delete(p.app.pods, p.key)
	if p.app.givingWay == p {
		p.app.givingWay = nil
	}
}

func (m *mirror) task(p *pod) schedmetrics.Task {
	task := schedmetrics.Task{ID: p.key, State: p.state, Resources: p.resources, Cause: p.currentCause()}
	task.Dimensions[m.user] = p.app.user
	return task
}

func (m *mirror) reportPod(p *pod) {
	task := m.task(p)
	if waited := m.now.Sub(p.since); p.state == schedmetrics.TaskPending {
		task.Waited = &waited
	}
	m.note(p.app.queue.ReportTask(task))
}

// restorePod is reportPod for work that is not new: no counter moves.
func (m *mirror) restorePod(p *pod) {
	m.note(p.app.queue.RestoreTask(m.task(p), m.now.Sub(p.since)))
}

func (m *mirror) startPod(p *pod, moment time.Time) {
	waited := moment.Sub(p.since)
	p.state, p.since = schedmetrics.TaskRunning, moment
	task := m.task(p)
	task.Waited = &waited
	m.note(p.app.queue.ReportTask(task))
}

// replace gives a placeholder's run to a pod. The two are one allocation, so the placeholder ends without a release.
func (m *mirror) replace(placeholder, by *pod) {
	by.state, by.since = schedmetrics.TaskRunning, placeholder.since
	placeholder.state = m.replacing
	m.restorePod(placeholder)
	m.restorePod(by)
	m.endPod(placeholder, m.replaced)
}

func (m *mirror) markPreempted(p *pod, by string) {
	p.preempted = true
	task := m.task(p)
	task.By = by
	m.note(p.app.queue.ReportTask(task))
}

func (m *mirror) endPod(p *pod, ending schedmetrics.State) {
	m.note(p.app.queue.ReportTask(schedmetrics.Task{ID: p.key, State: ending, Existing: true}))
	m.dropPod(p)
}

// plainEnding is for a pod that is gone without an event of its own. The core does not know success from failure.
func (p *pod) plainEnding() schedmetrics.State {
	switch {
	case p.preempted:
		return schedmetrics.TaskEvicted
	case p.runs() && !p.timedOut:
		return schedmetrics.TaskFinished
	}
	return schedmetrics.TaskKilled
}

package main

import (
	"slices"
	"time"

	"schedmetrics"
	"schedmetrics-yunikorn/kube"
)

type app struct {
	id, user string
	queue    *queue
	state    schedmetrics.State
	since    time.Time // when it was submitted
	pods     []*pod    // One that is dropped gives its place to the last, so walk backward to drop any.

	// Whether a limit on running applications keeps it from starting.
	barredByQueue, barredByUser bool
	// It had run before the core restarted, so its next start is none.
	recovering bool
	// As the last sweep found them.
	placeholders, placedPlaceholders int
	// The placeholder that was just released for the application's next allocation.
	givingWay *pod
}

type pod struct {
	key, name string
	app       *app
	index     int32              // among the application's pods
	state     schedmetrics.State // pending, running or replacing
	since     time.Time          // when it began to wait, or to run
	resources []schedmetrics.Amount
	reason    reason

	described                        bool // by more than events, which give no name, age or kind
	counted                          bool // as an allocation
	placeholder, preempted, timedOut bool
}

func (p *pod) runs() bool { return p.state == schedmetrics.TaskRunning }

func (m *mirror) addApp(id string, in *queue, since time.Time) *app {
	m.apps[id] = &app{id: id, queue: in, state: schedmetrics.AppPending, since: since}
	return m.apps[id]
}

// reportApp reports the application's state. A moment, unless it is zero, is how far its wait has got.
func (m *mirror) reportApp(a *app, moment time.Time) {
	report := schedmetrics.App{ID: a.id, State: a.state}
	if waited := moment.Sub(a.since); !moment.IsZero() {
		report.Waited = &waited
	}
	m.ledger.ReportApp(a.queue.Queue, report)
}

func (m *mirror) restoreApp(a *app) {
	m.ledger.RestoreApp(a.queue.Queue, schedmetrics.App{ID: a.id, State: a.state}, m.now.Sub(a.since))
}

// moveApp reports a change to a live state.
func (m *mirror) moveApp(a *app, state schedmetrics.State, moment time.Time) {
	if a.recovering && state != schedmetrics.AppPending {
		a.state, a.recovering = state, false
		m.restoreApp(a)
		return
	}
	if a.state != schedmetrics.AppPending {
		moment = time.Time{}
	}
	a.state = state
	m.reportApp(a, moment)
}

func (m *mirror) endApp(a *app, ending schedmetrics.State) {
	for _, p := range slices.Backward(a.pods) {
		m.endPod(p, m.plainEnding(p))
	}
	m.ledger.ReportApp(a.queue.Queue, schedmetrics.App{ID: a.id, State: ending, Existing: true})
	delete(m.apps, a.id)
}

func (m *mirror) addPod(key string, of *app, state schedmetrics.State, since time.Time) *pod {
	p := &pod{key: key, state: state, since: since, reason: reason{cause: schedmetrics.CauseUnknown, words: noWords}}
	if watched := m.cluster.Pod(key); watched.UID != "" {
		// The key too is taken from the watch, so that there is one copy of each text.
		p.key, p.name, p.placeholder, p.described = watched.UID, watched.Name, watched.Placeholder, true
		p.since = earlier(since, watched.Created())
	}
	m.attach(p, of)
	return p
}

func (m *mirror) attach(p *pod, to *app) {
	p.app, p.index = to, int32(len(to.pods))
	m.pods[p.key], to.pods = p, append(to.pods, p)
}

func (m *mirror) dropPod(p *pod) {
	a, last := p.app, len(p.app.pods)-1
	a.pods[last].index = p.index
	a.pods[p.index] = a.pods[last]
	a.pods[last], a.pods = nil, a.pods[:last]
	delete(m.pods, p.key)
	if a.givingWay == p {
		a.givingWay = nil
	}
}

// describe takes what REST tells of a pod, and events do not.
func (p *pod) describe(info *podInfo) {
	p.described, p.placeholder = true, info.placeholder
	if p.name == "" {
		p.name = info.name
	}
	if !p.runs() {
		p.since = earlier(p.since, info.created.time())
	}
}

func (m *mirror) task(p *pod) schedmetrics.Task {
	task := schedmetrics.Task{ID: p.key, State: p.state, Resources: p.resources, App: p.app.id, Name: p.name}
	task.Dimensions[m.user] = p.app.user
	switch {
	case p.state == schedmetrics.TaskPending:
		task.Cause, task.Note = m.explain(p)
		task.Together = p.placeholder
	case p.runs() && p.placeholder:
		task.State = m.placeholder
	}
	return task
}

func (m *mirror) reportPod(p *pod) {
	task := m.task(p)
	if p.state == schedmetrics.TaskPending {
		waited := m.now.Sub(p.since)
		task.Waited = &waited
	}
	m.ledger.ReportTask(p.app.queue.Queue, task)
}

// restorePod is reportPod for work that is not new: no counter moves.
func (m *mirror) restorePod(p *pod) {
	m.ledger.RestoreTask(p.app.queue.Queue, m.task(p), m.now.Sub(p.since))
}

// startPod counts an allocation and a wait, but not for a placeholder: its gang waits on, and they are its pod's to count.
func (m *mirror) startPod(p *pod, moment time.Time) {
	waited := moment.Sub(p.since)
	p.state, p.since, p.counted = schedmetrics.TaskRunning, moment, !p.placeholder
	if p.placeholder {
		m.restorePod(p)
		return
	}
	task := m.task(p)
	task.Waited = &waited
	m.ledger.ReportTask(p.app.queue.Queue, task)
}

// replace gives a placeholder's place to a pod. The two are one allocation, so the placeholder ends without a release.
func (m *mirror) replace(placeholder, by *pod, moment time.Time) {
	if placeholder.counted { // It was not known for a placeholder when it was placed.
		by.state, by.since, by.counted = schedmetrics.TaskRunning, placeholder.since, true
		m.restorePod(by)
	} else {
		m.startPod(by, moment)
	}
	placeholder.placeholder, placeholder.counted = true, false
	m.endPod(placeholder, m.replaced)
}

func (m *mirror) markPreempted(p *pod, by string) {
	p.preempted = true
	task := m.task(p)
	task.By = by
	m.ledger.ReportTask(p.app.queue.Queue, task)
}

func (m *mirror) endPod(p *pod, ending schedmetrics.State) {
	// Otherwise each scale-in would count as the cluster's failure.
	if ending == schedmetrics.TaskLost && m.cluster.Pod(p.key).Pinned {
		ending = schedmetrics.TaskKilled
	}
	// A pause comes first, so that what was no allocation is no release. Only a preemption is counted all the same.
	if p.placeholder && p.runs() && !p.counted && ending != schedmetrics.TaskEvicted {
		p.state, p.since = m.replacing, m.now // With an age, it would have a wait to abandon.
		m.restorePod(p)
	}
	m.ledger.ReportTask(p.app.queue.Queue, schedmetrics.Task{ID: p.key, State: ending, Existing: true})
	m.dropPod(p)
}

// plainEnding is for a pod that is gone without an event that says why. Only Kubernetes knows success from failure.
func (m *mirror) plainEnding(p *pod) schedmetrics.State {
	switch {
	case p.preempted:
		return schedmetrics.TaskEvicted
	case !p.runs() || p.timedOut:
		return schedmetrics.TaskKilled
	}
	switch m.cluster.Pod(p.key).Ending {
	case kube.Failed:
		return schedmetrics.TaskFailed
	case kube.Deleted:
		return schedmetrics.TaskKilled
	case kube.Evicted:
		return schedmetrics.TaskEvicted
	case kube.Lost:
		return schedmetrics.TaskLost
	}
	return schedmetrics.TaskFinished
}

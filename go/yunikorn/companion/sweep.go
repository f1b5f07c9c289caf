package main

import (
	"maps"
	"time"

	"schedmetrics"
)

// How long a core may take, after a restart, to get its work back.
const recoveryTime = 15 * time.Minute

// A sweep makes the mirror equal to a listing, but for what the events since have changed.
type sweep struct {
	*update
	listed     *listing
	listedPods map[string]bool
	lastSight  time.Time // when the mirror was last up to date
}

// beginSweep takes in the queues, which the events need.
func (m *mirror) beginSweep(listed *listing) *sweep {
	s := &sweep{update: newUpdate(m), listed: listed, listedPods: map[string]bool{}, lastSight: m.upToDate}
	clusterTotal := quantities{}
	for i := range listed.partitions {
		one := &listed.partitions[i]
		partition := m.partition(one.Name)
		// Without events, this is the only sign of a restart.
		m.restarted = m.restarted || partition.stateChanged != 0 && partition.stateChanged != one.LastStateTransitionTime
		partition.stateChanged = one.LastStateTransitionTime

		m.setQueues(partition, &one.root)
		m.note(partition.top.SetResources(schedmetrics.Total, m.amounts(one.root.MaxResource)...))
		for name, quantity := range one.root.MaxResource {
			clusterTotal[name] += quantity
		}
		for i := range one.apps {
			if _, live := m.appState(one.apps[i].ApplicationState); live {
				s.describe(one.Name, &one.apps[i])
			}
		}
	}
	m.note(m.registry.Cluster().SetResources(schedmetrics.Total, m.amounts(clusterTotal)...))
	return s
}

func (m *mirror) appState(name string) (state schedmetrics.State, live bool) {
	switch name {
	case "Running":
		return schedmetrics.AppRunning, true
	case "Completing":
		return m.completing, true
	case "Failing":
		return m.failing, true
	case "Completed", "Failed", "Rejected", "Expired":
		return schedmetrics.NoState, false
	}
	return schedmetrics.AppPending, true // New, Accepted or Resuming
}

func (s *sweep) finish() {
	mark, err := s.registry.Mark()
	s.note(err)
	for id, info := range s.appInfos {
		if a := s.app(id); a != nil {
			s.updateApp(a, info)
			s.updatePods(a, info.appInfo)
		}
	}
	s.reviewUnlisted()
	s.reportNodes()

	// After a restart the core lacks work that still runs, so that is forgotten, not ended.
	podEnding, appEnding := schedmetrics.TaskFinished, schedmetrics.AppCompleted
	if s.restarted {
		podEnding, appEnding = schedmetrics.NoState, schedmetrics.NoState
	}
	cluster := s.registry.Cluster()
	_, err = cluster.SweepTasks(mark, podEnding)
	s.note(err)
	_, err = cluster.SweepApps(mark, appEnding)
	s.note(err)
	_, err = cluster.SweepNodes(mark)
	s.note(err)
	s.removeUnlisted()

	expired := func(_ string, swept sweptWork) bool { return s.now.Sub(swept.at) > recoveryTime }
	maps.DeleteFunc(s.sweptApps, expired)
	maps.DeleteFunc(s.sweptPods, expired)
	s.restarted = false
	s.upToDateAt(s.listed.began)
}

// adoptApp takes in an application whose arrival no event told.
func (u *update) adoptApp(info describedApp) {
	a := u.addApp(info.ApplicationID, u.queue(u.partition(info.partition), info.QueueName), info.SubmissionTime.time())
	a.user = info.User
	if _, returns := u.sweptApps[a.id]; returns || a.since.Before(u.started) {
		a.state, _ = u.appState(info.ApplicationState)
		u.restoreApp(a)
	} else {
		u.reportApp(a, u.now)
	}
}

func (s *sweep) updateApp(a *app, info describedApp) {
	a.user, a.queue = info.User, s.queue(s.partition(info.partition), info.QueueName)
	a.since = earlier(a.since, info.SubmissionTime.time())
	if barred, known := s.barredByUser[a.id]; known {
		a.barredByUser = barred
	}
	state, _ := s.appState(info.ApplicationState)
	if s.changedApps[a.id] {
		state = a.state
	} else {
		a.barredByQueue = state == schedmetrics.AppPending && a.queue.barsApp(a.id)
	}
	switch {
	case state == schedmetrics.AppPending && a.state != state: // A restarted core does not have its pods yet.
		a.state = state
		s.restoreApp(a)
	case state != schedmetrics.AppPending && a.state == schedmetrics.AppPending && info.StartTime > 0:
		s.moveApp(a, schedmetrics.AppRunning, time.UnixMilli(info.StartTime))
	}
	s.moveApp(a, state, s.now)
}

func (s *sweep) updatePods(a *app, info *appInfo) {
	for _, allocation := range info.Allocations {
		s.listedPods[allocation.AllocationKey] = true
	}
	var gonePlaceholders []*pod
	for key, p := range a.pods {
		if p.placeholder && p.runs() && !s.listedPods[key] && !s.changedPods[key] {
			gonePlaceholders = append(gonePlaceholders, p)
		}
	}
	for i := range info.Allocations {
		allocation := &info.Allocations[i]
		key := allocation.AllocationKey
		if p := s.pods[key]; allocation.PlaceholderUsed && len(gonePlaceholders) > 0 && !s.changedPods[key] && (p == nil || !p.runs()) {
			if p == nil {
				p = s.addPod(key, a, s.replacing, s.now, allocation.Resource)
			}
			s.replace(gonePlaceholders[0], p)
			gonePlaceholders = gonePlaceholders[1:]
		}
		s.updatePod(a, allocation, schedmetrics.TaskRunning)
	}
	for i := range info.Requests {
		// A pod that was allocated while the core wrote its reply is in both lists.
		if request := &info.Requests[i]; !s.listedPods[request.AllocationKey] {
			s.listedPods[request.AllocationKey] = true
			s.updatePod(a, request, schedmetrics.TaskPending)
		}
	}
}

func (s *sweep) updatePod(a *app, info *podInfo, state schedmetrics.State) {
	key, created := info.AllocationKey, info.RequestTime.time()
	p := s.pods[key]
	if s.changedPods[key] && (p == nil || p.state != state) {
		if p != nil {
			p.placeholder = info.Placeholder
			s.reportPod(p)
		}
		return
	}
	_, returns := s.sweptPods[key]
	isOld := p == nil && (returns || created.Before(s.started))
	if p == nil {
		p = s.addPod(key, a, schedmetrics.TaskPending, created, nil)
	} else if p.app != a {
		s.dropPod(p)
		p.app = a
		s.pods[key], a.pods[key] = p, p
	}
	p.resources, p.placeholder = s.amounts(info.Resource), info.Placeholder
	p.preempted = p.preempted || info.Preempted
	if state == schedmetrics.TaskPending {
		p.since = earlier(p.since, created)
		p.learnCause(causeInLog(info.AllocationLog))
	}

	switch {
	case isOld:
		// REST does not tell when a pod was allocated. Without its event, its run counts from its creation.
		if allocated, known := s.allocated[key]; known && state == schedmetrics.TaskRunning {
			p.since = allocated
		}
		p.state = state
		s.restorePod(p)
	case p.state == state:
		s.reportPod(p)
	case state == schedmetrics.TaskRunning:
		s.reportPod(p)
		// It waited for at least as long as it was seen to.
		s.startPod(p, later(s.lastSight, p.since))
	default: // The core has undone a placement.
		p.state = state
		s.restorePod(p)
	}
}

// reviewUnlisted reports again what the listing lacks but must stay, and leaves the rest to the library's sweeps.
func (s *sweep) reviewUnlisted() {
	for id, a := range s.apps {
		_, listed := s.appInfos[id]
		holdsPlaceholder := false
		for key, p := range a.pods {
			holdsPlaceholder = holdsPlaceholder || p.placeholder && p.runs() && s.listedPods[key]
		}
		for key, p := range a.pods {
			switch {
			case s.listedPods[key]:
			case s.changedPods[key]:
				s.reportPod(p)
			case holdsPlaceholder && !p.placeholder && !p.runs():
				// The core lists a pod nowhere while it waits for the shim to delete its placeholder.
				p.state = s.replacing
				s.restorePod(p)
			default:
				s.sweptPods[key] = sweptWork{p.state, p.since, s.now}
				if ending := p.plainEnding(); ending != schedmetrics.TaskFinished && !s.restarted {
					s.endPod(p, ending)
				}
				s.dropPod(p)
			}
		}
		switch {
		case listed:
		case s.changedApps[id] || len(a.pods) > 0:
			s.moveApp(a, a.state, s.now)
		default:
			s.sweptApps[id] = sweptWork{a.state, a.since, s.now}
			if a.state == s.failing && !s.restarted {
				s.endApp(a, schedmetrics.AppFailed)
			}
			delete(s.apps, id)
		}
	}
}

func (s *sweep) reportNodes() {
	for _, one := range s.listed.partitions {
		for _, info := range one.nodes {
			node := schedmetrics.Node{ID: info.NodeID, Capacity: s.amounts(info.Capacity), Free: s.amounts(info.Available)}
			if !info.Schedulable {
				node.State = "draining"
			}
			s.note(s.partition(one.Name).top.ReportNode(node))
		}
	}
}

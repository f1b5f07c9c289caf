package main

import (
	"cmp"
	"maps"
	"slices"
	"time"

	"schedmetrics"
	"schedmetrics-yunikorn/kube"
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
	s.listedAt = listed.began
	clusterTotal := quantities{}
	for _, one := range listed.partitions {
		partition := m.partition(one.Name)
		// Without events, this is the only sign of a restart.
		m.restarted = m.restarted || partition.stateChanged != 0 && partition.stateChanged != one.LastStateTransitionTime
		partition.stateChanged = one.LastStateTransitionTime

		m.setQueues(partition, &one.root)
		m.note(partition.top.SetResources(schedmetrics.Total, m.types.amounts(one.root.max)...))
		clusterTotal.add(one.root.max)
		for _, info := range one.apps {
			if _, live := m.appState(info.state); live {
				s.describe(one.Name, info)
			}
		}
	}
	m.note(m.registry.Cluster().SetResources(schedmetrics.Total, m.types.amounts(clusterTotal)...))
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

// finish comes after the events, so no report can be newer than these. The mirror ends each pod in its own way, and the
// library forgets what is left: after a restart, the core lacks work that still runs.
func (s *sweep) finish(followsEvents bool) {
	s.readReservations()
	_, err := s.registry.Cluster().Reconcile(schedmetrics.NoState, func(reports *schedmetrics.Listing) error {
		defer func(usual ledger) { s.ledger = usual }(s.ledger)
		s.ledger = reports
		for id, info := range s.appInfos {
			if a := s.app(id); a != nil {
				s.updateApp(a, info)
				s.updatePods(a, info.appInfo)
			}
		}
		s.reviewUnlisted()
		s.showPodsAwaitingGangs()
		s.reportNodes(reports)
		reports.SweepApps(schedmetrics.NoState)
		return nil
	})
	s.note(err)
	s.showRejections(followsEvents)
	s.removeUnlisted()

	expired := func(_ string, swept sweptWork) bool { return s.now.Sub(swept.at) > recoveryTime }
	maps.DeleteFunc(s.sweptApps, expired)
	maps.DeleteFunc(s.sweptPods, expired)
	s.restarted = false
	s.upToDateAt(s.listed.began)
}

// adoptApp takes in an application whose arrival no event told.
func (u *update) adoptApp(info describedApp) {
	a := u.addApp(info.id, u.queue(u.partition(info.partition), info.queue), cmp.Or(info.submitted.time(), u.now))
	a.user = info.user
	if swept, returns := u.sweptApps[a.id]; returns || a.since.Before(u.started) {
		a.state, _ = u.appState(info.state)
		a.recovering = returns && swept.state != schedmetrics.AppPending && a.state == schedmetrics.AppPending
		u.restoreApp(a)
	} else {
		u.reportApp(a, u.now)
	}
}

func (s *sweep) updateApp(a *app, info describedApp) {
	a.user, a.queue = info.user, s.queue(s.partition(info.partition), info.queue)
	a.since = earlier(a.since, info.submitted.time())
	if barred, known := s.barredByUser[a.id]; known {
		a.barredByUser = barred
	}
	state, _ := s.appState(info.state)
	if s.changedApps[a.id] {
		state = a.state
	} else {
		a.barredByQueue = state == schedmetrics.AppPending && a.queue.barsApp(a.id)
	}
	switch {
	case state == schedmetrics.AppPending && a.state != state: // A restarted core does not have its pods yet.
		a.state, a.recovering = state, true
		s.restoreApp(a)
	case state != schedmetrics.AppPending && a.state == schedmetrics.AppPending && info.startedMillis > 0:
		s.moveApp(a, schedmetrics.AppRunning, time.UnixMilli(info.startedMillis))
	}
	s.moveApp(a, state, s.now)
}

func (s *sweep) updatePods(a *app, info *appInfo) {
	a.placedPlaceholders = countPlaceholders(info.allocations)
	a.placeholders = a.placedPlaceholders + countPlaceholders(info.requests)
	for _, allocation := range info.allocations {
		s.listedPods[allocation.key] = true
	}
	var gonePlaceholders []*pod
	for _, p := range a.pods {
		if p.placeholder && p.runs() && !s.listedPods[p.key] && !s.changedPods[p.key] {
			gonePlaceholders = append(gonePlaceholders, p)
		}
	}
	for _, allocation := range info.allocations {
		key := allocation.key
		if p := s.pods[key]; allocation.placeholderUsed && len(gonePlaceholders) > 0 && !s.changedPods[key] && (p == nil || !p.runs()) {
			if p == nil {
				p = s.addPod(key, a, s.replacing, s.now)
			}
			p.describe(allocation)
			p.resources = allocation.resources
			s.replace(gonePlaceholders[0], p, s.likelyStart(p))
			gonePlaceholders = gonePlaceholders[1:]
		}
		s.updatePod(a, allocation, schedmetrics.TaskRunning)
	}
	for _, request := range info.requests {
		// A pod that was allocated while the core wrote its reply is in both lists.
		if !s.listedPods[request.key] {
			s.listedPods[request.key] = true
			s.updatePod(a, request, schedmetrics.TaskPending)
		}
	}
}

func countPlaceholders(pods []*podInfo) (count int) {
	for _, info := range pods {
		if info.placeholder {
			count++
		}
	}
	return count
}

func (s *sweep) updatePod(a *app, info *podInfo, state schedmetrics.State) {
	p := s.pods[info.key]
	if s.changedPods[info.key] && (p == nil || p.state != state) {
		if p != nil {
			p.describe(info)
			s.reportPod(p)
		}
		return
	}
	isOld := false
	if p == nil {
		p = s.addPod(info.key, a, schedmetrics.TaskPending, cmp.Or(info.created.time(), s.lastSight))
		_, returns := s.sweptPods[info.key]
		isOld = returns || !p.since.After(s.started)
	} else if p.app != a {
		s.dropPod(p)
		s.attach(p, a)
	}
	p.describe(info)
	p.resources, p.preempted = info.resources, p.preempted || info.preempted
	p.learn(info.reason)

	switch {
	case isOld && state == schedmetrics.TaskRunning:
		s.recoverRun(p)
	case isOld:
		s.restorePod(p)
	case p.state == state:
		s.reportPod(p)
	case state == schedmetrics.TaskRunning:
		s.reportPod(p)
		s.startPod(p, s.likelyStart(p))
	default: // The core has undone a placement.
		p.state = state
		p.describe(info)
		s.restorePod(p)
	}
}

// likelyStart is for a pod that started without an event. It waited for at least as long as it was seen to.
func (s *sweep) likelyStart(p *pod) time.Time {
	return later(later(s.lastSight, p.since), s.cluster.Pod(p.key).Started())
}

// reviewUnlisted reports again what the listing lacks but must stay, and ends or drops the rest.
func (s *sweep) reviewUnlisted() {
	for id, a := range s.apps {
		holdsPlaceholder := slices.ContainsFunc(a.pods, func(p *pod) bool { return p.placeholder && p.runs() && s.listedPods[p.key] })
		for _, p := range slices.Backward(a.pods) {
			switch {
			case s.listedPods[p.key]:
			case s.changedPods[p.key]:
				s.reportPod(p)
			case holdsPlaceholder && !p.placeholder && !p.runs():
				// The core lists a pod nowhere while it waits for the shim to delete its placeholder.
				p.state = s.replacing
				s.restorePod(p)
			case s.restarted && s.cluster.Pod(p.key).Ending == kube.NotEnded:
				s.sweptPods[p.key] = sweptWork{p.state, p.since, s.now}
				s.dropPod(p)
			default:
				s.sweptPods[p.key] = sweptWork{p.state, p.since, s.now}
				s.endPod(p, s.plainEnding(p))
			}
		}
		switch _, listed := s.appInfos[id]; {
		case listed:
		case s.changedApps[id] || len(a.pods) > 0:
			s.moveApp(a, a.state, s.now)
		default:
			s.sweptApps[id] = sweptWork{a.state, a.since, s.now}
			if a.state == s.failing && !s.restarted {
				s.endApp(a, schedmetrics.AppFailed)
			} else if !s.restarted {
				s.endApp(a, schedmetrics.AppCompleted)
			}
			delete(s.apps, id)
		}
	}
}

// showPodsAwaitingGangs lets a gang's own pods be looked up, though the core hears of them only once all placeholders are
// placed. They are not in the mirror, so the first sweep that does not name one forgets it.
func (s *sweep) showPodsAwaitingGangs() {
	gathers := func(id string) bool {
		a := s.apps[id]
		return a != nil && a.placedPlaceholders < a.placeholders
	}
	for id, pods := range s.cluster.Unbound(gathers) {
		for _, watched := range pods {
			if s.pods[watched.UID] == nil && !watched.Placeholder {
				s.restorePod(&pod{key: watched.UID, name: watched.Name, app: s.apps[id], state: s.awaitingGang, since: watched.Created()})
			}
		}
	}
}

func (s *sweep) showRejections(countedByEvents bool) {
	countedUpTo := s.rejectedUpTo
	for _, one := range s.listed.partitions {
		top := s.partition(one.Name).top
		s.rejectedApps.In(top).Gauge().Set(float64(len(one.rejections)))
		for _, info := range one.rejections {
			if at := info.SubmissionTime.time(); !countedByEvents && at.After(countedUpTo) {
				s.countRejection(top, info.ApplicationID, info.RejectedMessage, at)
			}
		}
	}
}

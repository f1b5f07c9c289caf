package main

import (
	"time"

	"schedmetrics"
)

// The numbers of the scheduler interface's EventRecord.
const (
	typeRequest = 1
	typeApp     = 2
	typeQueue   = 4

	changeAdd    = 2
	changeRemove = 3

	detailNone         = 0
	requestCancel      = 100
	requestTimeout     = 102
	appAllocation      = 200
	appRequest         = 201
	appRejected        = 202
	appRunning         = 206
	appCompleting      = 207
	appCompleted       = 208
	appFailing         = 209
	appFailed          = 210
	appCannotRunQueue  = 213
	appRunnableQueue   = 214
	appCannotRunQuota  = 215
	appRunnableQuota   = 216
	queueApp           = 405
	allocationCancel   = 500
	allocationPreempt  = 501
	allocationTimeout  = 502
	allocationReplaced = 503
	allocationNodeGone = 504
)

// An update applies the events of one poll. An event that tells what the mirror already has changes nothing, since a
// sweep can be ahead of the events, and a core that restarts announces its work again.
type update struct {
	*mirror
	// What REST said in this poll.
	appInfos map[string]describedApp
	created  map[string]time.Time // by pod
	// What only old events tell.
	allocated    map[string]time.Time // by pod
	barredByUser map[string]bool      // by application
	// The ids whose state these events changed, which a listing of this poll may be too old for.
	changedApps, changedPods map[string]bool
}

type describedApp struct {
	*appInfo
	partition string
}

func newUpdate(m *mirror) *update {
	return &update{
		mirror: m, appInfos: map[string]describedApp{}, created: map[string]time.Time{},
		allocated: map[string]time.Time{}, barredByUser: map[string]bool{},
		changedApps: map[string]bool{}, changedPods: map[string]bool{},
	}
}

func (u *update) describe(partition string, info *appInfo) {
	u.appInfos[info.ApplicationID] = describedApp{info, partition}
	for _, request := range info.Requests {
		u.created[request.AllocationKey] = request.RequestTime.time()
	}
	for _, allocation := range info.Allocations {
		if !allocation.PlaceholderUsed { // Then the time is the placeholder's.
			u.created[allocation.AllocationKey] = allocation.RequestTime.time()
		}
	}
}

func (e *event) placesApp() bool {
	return e.Type == typeQueue && e.EventChangeType == changeAdd && e.EventChangeDetail == queueApp
}

func (u *update) undescribedApps(events []event) (ids []string) {
	for i := range events {
		if id := events[i].ReferenceID; events[i].placesApp() && u.apps[id] == nil && u.appInfos[id].appInfo == nil {
			ids = append(ids, id)
		}
	}
	return ids
}

// skipHistory gives the events that are later than what the mirror has.
func (u *update) skipHistory(events []event) []event {
	for i := range events {
		switch e := &events[i]; {
		case !e.TimestampNano.time().Before(u.upToDate):
			return events[i:]
		case e.Type != typeApp:
		case e.EventChangeDetail == appAllocation:
			u.allocated[e.ReferenceID] = e.TimestampNano.time()
		case e.EventChangeDetail == appCannotRunQuota || e.EventChangeDetail == appRunnableQuota:
			u.barredByUser[e.ObjectID] = e.EventChangeDetail == appCannotRunQuota
		}
	}
	return nil
}

func (u *update) apply(e *event) {
	at := e.TimestampNano.time()
	switch {
	case e.placesApp():
		u.advanceTo(at)
		u.placeApp(e.ReferenceID, e.ObjectID, at)
	case e.Type == typeRequest:
		u.advanceTo(at)
		u.explainPod(e.ObjectID, e.Message, at)
	case e.Type == typeApp && e.EventChangeDetail == appRejected:
		u.countRejection()
	case e.Type == typeApp && e.ReferenceID != "":
		u.advanceTo(at)
		u.applyToPod(e, at)
	case e.Type == typeApp:
		u.advanceTo(at)
		u.applyToApp(e, at)
	}
}

// A rejected application has no queue, and its event no partition.
func (u *update) countRejection() {
	where := u.registry.Cluster()
	if len(u.partitions) == 1 {
		where = u.likelyPartition("").top
	}
	u.note(where.MoveCount(schedmetrics.NoState, schedmetrics.AppRejected, 1))
}

func (u *update) placeApp(id, path string, at time.Time) {
	if u.apps[id] != nil {
		return
	}
	u.changedApps[id] = true
	var a *app
	if info, described := u.appInfos[id]; described {
		a = u.addApp(id, u.queue(u.partition(info.partition), path), earlier(at, info.SubmissionTime.time()))
		a.user = info.User
	} else {
		a = u.addApp(id, u.queue(u.likelyPartition(path), path), at)
	}
	if swept, returns := u.sweptApps[id]; returns {
		a.state, a.since = swept.state, swept.since
		u.restoreApp(a)
	} else {
		u.reportApp(a, u.now)
	}
}

// app finds an application. One whose arrival was missed is taken from the listing, if there is one.
func (u *update) app(id string) *app {
	if info, described := u.appInfos[id]; described && u.apps[id] == nil && !u.changedApps[id] {
		u.adoptApp(info)
	}
	return u.apps[id]
}

func (u *update) applyToApp(e *event, at time.Time) {
	detail := e.EventChangeDetail
	removed := detail == detailNone && e.EventChangeType == changeRemove
	if !removed && detail < appRunning { // All states before running are one to the mirror.
		return
	}
	a := u.app(e.ObjectID)
	if a == nil {
		return
	}
	u.changedApps[a.id] = true
	switch {
	case detail == appRunning:
		u.moveApp(a, schedmetrics.AppRunning, at)
		u.reportCauses(a)
	case detail == appCompleting:
		u.moveApp(a, u.completing, at)
	case detail == appFailing:
		u.moveApp(a, u.failing, at)
	case detail == appFailed || removed && a.state == u.failing:
		u.endApp(a, schedmetrics.AppFailed)
	case removed && a.state == schedmetrics.AppPending:
		u.endApp(a, schedmetrics.AppKilled)
	case detail == appCompleted || removed:
		u.endApp(a, schedmetrics.AppCompleted)
	case detail == appCannotRunQueue || detail == appRunnableQueue:
		a.barredByQueue = detail == appCannotRunQueue
		u.reportCauses(a)
	case detail == appCannotRunQuota || detail == appRunnableQuota:
		a.barredByUser = detail == appCannotRunQuota
		u.reportCauses(a)
	}
}

func (u *update) reportCauses(a *app) {
	for _, p := range a.pods {
		if p.state == schedmetrics.TaskPending {
			u.reportPod(p)
		}
	}
}

func (u *update) explainPod(key, message string, at time.Time) {
	p := u.pods[key]
	if p == nil {
		return
	}
	if by := preemptor(message); by != "" && p.runs() {
		u.markPreempted(p, by)
	} else if !p.runs() && p.learnCause(causeInEvent(message), at) {
		u.reportPod(p)
	}
}

func (u *update) applyToPod(e *event, at time.Time) {
	key, detail := e.ReferenceID, e.EventChangeDetail
	a, p := u.app(e.ObjectID), u.pods[key]
	withdrawn := detail == requestCancel || detail == requestTimeout
	switch {
	case a == nil:
		return
	case detail == appRequest && p == nil:
		u.askFor(key, a, e, at)
	case detail == appAllocation && (p == nil || !p.runs()):
		u.allocate(key, a, e, at)
	case detail == appRequest || detail == appAllocation:
		return
	case p == nil: // It ended, and the listing must not bring it back.
	case detail == allocationReplaced:
		a.givingWay = p
	case withdrawn && p.runs() && a.givingWay != p: // The allocation outlives its request.
		p.timedOut = detail == requestTimeout // Its application may fail before its own event.
		return
	case detail == allocationPreempt:
		u.endPod(p, schedmetrics.TaskEvicted)
	case detail == allocationNodeGone:
		u.endPod(p, schedmetrics.TaskLost)
	case detail == allocationTimeout || detail == requestTimeout:
		u.endPod(p, schedmetrics.TaskKilled)
	case detail == allocationCancel || withdrawn:
		u.endPod(p, p.plainEnding())
	}
	u.changedPods[key] = true
}

func (u *update) askFor(key string, a *app, e *event, at time.Time) {
	p := u.addPod(key, a, schedmetrics.TaskPending, at, e.quantities())
	if created, known := u.created[key]; known {
		p.since = earlier(at, created)
	}
	if swept, returns := u.sweptPods[key]; returns && swept.state == p.state {
		p.since = swept.since
		u.restorePod(p)
	} else {
		u.reportPod(p)
	}
}

func (u *update) allocate(key string, a *app, e *event, at time.Time) {
	p := u.pods[key]
	asked := p != nil
	if !asked {
		p = u.addPod(key, a, schedmetrics.TaskRunning, at, e.quantities())
	}
	switch {
	case a.givingWay != nil:
		u.replace(a.givingWay, p)
	case asked:
		p.resources = u.amounts(e.quantities())
		u.startPod(p, at)
	default: // The core has recovered a pod that already ran.
		if swept, returns := u.sweptPods[key]; returns && swept.state == p.state {
			p.since = swept.since
		}
		u.restorePod(p)
	}
}

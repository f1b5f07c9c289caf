package main

import (
	"maps"
	"slices"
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
	// What REST said in this poll, and when it was asked.
	appInfos map[string]describedApp
	podInfos map[string]*podInfo // of those that were not known
	listedAt time.Time
	lookedUp map[string]time.Time // by application
	// What only events tell, old ones too.
	asked        map[string]bool      // by pod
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
		mirror: m, appInfos: map[string]describedApp{}, podInfos: map[string]*podInfo{}, lookedUp: map[string]time.Time{},
		asked: map[string]bool{}, allocated: map[string]time.Time{}, barredByUser: map[string]bool{},
		changedApps: map[string]bool{}, changedPods: map[string]bool{},
	}
}

func (u *update) describe(partition string, info *appInfo) {
	// A sweep keeps to its listing, since the events of a later look have not been read.
	if u.appInfos[info.id].appInfo == nil {
		u.appInfos[info.id] = describedApp{info, partition}
	}
	for _, pod := range slices.Concat(info.requests, info.allocations) {
		if p := u.pods[pod.key]; p == nil || !p.described {
			u.podInfos[pod.key] = pod
		}
	}
}

func (e *event) isOfPod(detail int) bool { return e.Type == typeApp && e.EventChangeDetail == detail }

func (e *event) placesApp() bool {
	return e.Type == typeQueue && e.EventChangeType == changeAdd && e.EventChangeDetail == queueApp
}

// undescribedApps gives the applications that REST must be asked about, for themselves or for a new pod.
func (u *update) undescribedApps(events []event) []string {
	wanted := map[string]bool{}
	for i := range events {
		switch e := &events[i]; {
		case e.placesApp() && u.apps[e.ReferenceID] == nil && u.appInfos[e.ReferenceID].appInfo == nil:
			wanted[e.ReferenceID] = true
		case !e.isOfPod(appRequest) && !e.isOfPod(appAllocation) || u.knowsPod(e.ReferenceID):
		case e.TimestampNano.time().After(later(u.listedAt, u.lookedUp[e.ObjectID])): // Otherwise the pod was gone by then.
			wanted[e.ObjectID] = true
		}
	}
	return slices.Sorted(maps.Keys(wanted))
}

func (u *update) knowsPod(key string) bool {
	p := u.pods[key]
	return p != nil && p.described || u.podInfos[key] != nil || u.cluster.Pod(key).UID != ""
}

// releasedPods gives the pods that the shim released, which it does for success and failure alike.
func releasedPods(events []event) (keys []string) {
	for i := range events {
		if events[i].isOfPod(allocationCancel) {
			keys = append(keys, events[i].ReferenceID)
		}
	}
	return keys
}

// skipHistory gives the events that are later than what the mirror has.
func (u *update) skipHistory(events []event) []event {
	for i := range events {
		switch e := &events[i]; {
		case !e.TimestampNano.time().Before(u.upToDate):
			return events[i:]
		case e.Type != typeApp:
		case e.EventChangeDetail == appAllocation && u.asked[e.ReferenceID]: // With no request, it is a recovery.
			u.allocated[e.ReferenceID] = e.TimestampNano.time()
		case e.EventChangeDetail == appCannotRunQuota || e.EventChangeDetail == appRunnableQuota:
			u.barredByUser[e.ObjectID] = e.EventChangeDetail == appCannotRunQuota
		}
	}
	return nil
}

func (u *update) apply(e *event) {
	at := e.TimestampNano.time()
	if at.IsZero() {
		at = u.now
	}
	switch {
	case e.placesApp():
		u.advanceTo(at)
		u.placeApp(e.ReferenceID, e.ObjectID, at)
	case e.Type == typeRequest:
		u.advanceTo(at)
		u.explainPod(e)
	case e.Type == typeApp && e.EventChangeDetail == appRejected:
		u.countRejection(u.onlyPartition(), e.ObjectID, e.Message, at)
	case e.Type == typeApp && e.ReferenceID != "":
		u.advanceTo(at)
		u.applyToPod(e, at)
	case e.Type == typeApp:
		u.advanceTo(at)
		u.applyToApp(e, at)
	}
}

// onlyPartition is for an event that names none. With several it gives the cluster.
func (u *update) onlyPartition() *schedmetrics.Queue {
	if len(u.partitions) == 1 {
		return u.likelyPartition("").top
	}
	return u.registry.Cluster()
}

// A rejected application has no queue and no pods, so only the log can say why.
func (m *mirror) countRejection(in *schedmetrics.Queue, id, why string, at time.Time) {
	m.note(in.MoveCount(schedmetrics.NoState, schedmetrics.AppRejected, 1))
	m.rejectedUpTo = later(m.rejectedUpTo, at)
	m.log.Info("YuniKorn rejected an application", "application", id, "why", why)
}

func (u *update) placeApp(id, path string, at time.Time) {
	if u.apps[id] != nil {
		return
	}
	u.changedApps[id] = true
	var a *app
	if info, described := u.appInfos[id]; described {
		a = u.addApp(id, u.queue(u.partition(info.partition), path), earlier(at, info.submitted.time()))
		a.user = info.user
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

func (u *update) explainPod(e *event) {
	p := u.pods[e.ObjectID]
	if p == nil {
		return
	}
	if by := preemptor(e.Message); by != "" && p.runs() {
		u.markPreempted(p, by)
	} else if !p.runs() && p.learn(reasonInEvent(e)) {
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
		u.endPod(p, u.plainEnding(p))
	}
	u.changedPods[key] = true
}

// takeFacts gives a pod the size in its event, and what REST has told of it.
func (u *update) takeFacts(p *pod, e *event) {
	p.resources = u.types.amounts(e.quantities())
	if info := u.podInfos[p.key]; info != nil {
		p.describe(info)
	}
}

func (u *update) askFor(key string, a *app, e *event, at time.Time) {
	p := u.addPod(key, a, schedmetrics.TaskPending, at)
	u.takeFacts(p, e)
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
		p = u.addPod(key, a, schedmetrics.TaskPending, at)
	}
	u.takeFacts(p, e)
	switch {
	case a.givingWay != nil:
		u.replace(a.givingWay, p, at)
	case asked:
		u.startPod(p, at)
	default:
		u.recoverRun(p)
	}
}

// recoverRun restores a pod that ran before it was seen to. REST does not tell since when, so failing all else its run
// counts from its creation.
func (u *update) recoverRun(p *pod) {
	p.state = schedmetrics.TaskRunning
	if swept, returns := u.sweptPods[p.key]; returns && swept.state == p.state {
		p.since = swept.since
	} else if started := earlier(u.cluster.Pod(p.key).Started(), u.allocated[p.key]); !started.IsZero() {
		p.since = started
	}
	u.restorePod(p)
}

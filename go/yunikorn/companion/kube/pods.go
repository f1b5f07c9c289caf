package kube

import (
	"cmp"
	"context"
	"slices"
	"time"

	core "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/component-helpers/resource"
)

// An Ending is how a pod ended.
type Ending uint8

// The endings.
const (
	NotEnded  Ending = iota
	Vanished         // it was deleted while the watch was away
	Succeeded        // its containers exited with 0
	Failed           // by itself
	Deleted          // by its owner, a drain or the kubelet
	Evicted          // for another scheduler's pod
	Lost             // with its node
)

// A Pod is what is kept of a pod. It never changes.
type Pod struct {
	UID         string
	Name        string // namespace/name
	Ending      Ending
	Placeholder bool
	Pinned      bool // it belongs to its node, and goes with it

	created, started int64 // in seconds since 1970, or 0
	deleting         Ending
	unbound          *unbound
	pin              *pin
}

// unbound is kept only while a pod has no node.
type unbound struct {
	app         string
	constraints constraints
}

// A pin is what a DaemonSet's pod, or a static one, takes of its node.
type pin struct {
	node     string
	requests []request
}

type request struct {
	name   string // as YuniKorn spells it
	amount int64
}

type deletion struct {
	uid string
	at  time.Time
}

// Created is when the pod was created. It is zero for a pod that is not known.
func (p Pod) Created() time.Time { return timeOf(p.created) }

// Started is when the pod got its node, or zero.
func (p Pod) Started() time.Time { return timeOf(p.started) }

func timeOf(seconds int64) time.Time {
	if seconds <= 0 {
		return time.Time{}
	}
	return time.Unix(seconds, 0)
}

// GetObjectMeta gives the informer its key.
func (p *Pod) GetObjectMeta() metav1.Object { return &metav1.ObjectMeta{Name: p.Name} }

// GetObjectKind is for the informer.
func (p *Pod) GetObjectKind() schema.ObjectKind { return schema.EmptyObjectKind }

// DeepCopyObject is for the informer.
func (p *Pod) DeepCopyObject() runtime.Object { return p }

func trimPod(whole *core.Pod) *Pod {
	p := &Pod{
		UID: string(whole.UID), Name: whole.Namespace + "/" + whole.Name, created: whole.CreationTimestamp.Unix(),
		Placeholder: cmp.Or(whole.Annotations["internal.yunikorn.apache.org/placeholder"], whole.Annotations["yunikorn.apache.org/placeholder"]) == "true",
		Pinned:      isPinned(whole),
		deleting:    Vanished,
	}
	if whole.Status.StartTime != nil {
		p.started = whole.Status.StartTime.Unix()
	}
	if whole.DeletionTimestamp != nil {
		p.deleting = Deleted
	}
	failure := Failed
	for _, condition := range whole.Status.Conditions {
		switch at := condition.LastTransitionTime.Unix(); {
		case condition.Status != core.ConditionTrue:
		case condition.Type == core.PodScheduled && at > 0 && (p.started <= 0 || at < p.started):
			p.started = at
		case condition.Type != core.DisruptionTarget:
		case condition.Reason == "DeletionByTaintManager" || condition.Reason == "DeletionByPodGC":
			p.deleting = Lost
		case condition.Reason == core.PodReasonPreemptionByScheduler:
			p.deleting = Evicted
		default: // The library takes each eviction for a preemption, which a drain is not.
			p.deleting = Deleted
		}
	}
	if p.deleting != Vanished { // Containers that are stopped mostly exit with an error.
		failure = p.deleting
	}

	switch {
	case whole.Status.Phase == core.PodSucceeded:
		p.Ending = Succeeded
	case whole.Status.Phase == core.PodFailed:
		p.Ending = failure
	case whole.Spec.NodeName == "":
		p.unbound = &unbound{appOf(whole), constraintsOf(&whole.Spec)}
	case p.Pinned:
		p.pin = &pin{whole.Spec.NodeName, requestsOf(whole)}
	}
	return p
}

// appOf looks where the shim does, in its order.
func appOf(whole *core.Pod) string {
	const canonical = "yunikorn.apache.org/app-id"
	labels := whole.Labels
	return cmp.Or(labels[canonical], whole.Annotations[canonical], labels["applicationId"], labels["spark-app-selector"])
}

func isPinned(whole *core.Pod) bool {
	return slices.ContainsFunc(whole.OwnerReferences, func(owner metav1.OwnerReference) bool {
		return owner.Kind == "DaemonSet" || owner.Kind == "Node"
	})
}

func requestsOf(whole *core.Pod) []request {
	requests := []request{{"pods", 1}}
	for name, quantity := range resource.PodRequests(whole, resource.PodResourcesOptions{}) {
		if name == core.ResourceCPU {
			requests = append(requests, request{"vcore", quantity.MilliValue()})
		} else {
			requests = append(requests, request{string(name), quantity.Value()})
		}
	}
	return requests
}

func (w *Watch) changePod(before, after *Pod) {
	w.mutex.Lock()
	defer w.mutex.Unlock()
	if before != nil && (after == nil || after.UID != before.UID) {
		w.keep(&Pod{
			UID: before.UID, Name: before.Name, Placeholder: before.Placeholder, Pinned: before.Pinned,
			created: before.created, started: before.started,
			Ending: cmp.Or(before.Ending, before.deleting),
		})
		w.deletions = append(w.deletions, deletion{before.UID, time.Now()})
	}
	if after != nil {
		w.keep(after)
	}
}

// keep takes a pod's new state, unless it has ended: one that failed, and is then cleaned up, has still failed.
func (w *Watch) keep(p *Pod) {
	if known := w.pods[p.UID]; known == nil || known.Ending == NotEnded {
		w.pods[p.UID] = p
	}
}

// Forget drops the pods that were deleted before a moment.
func (w *Watch) Forget(before time.Time) {
	w.mutex.Lock()
	defer w.mutex.Unlock()
	for len(w.deletions) > 0 && w.deletions[0].at.Before(before) {
		delete(w.pods, w.deletions[0].uid)
		w.deletions = w.deletions[1:]
	}
}

// Pod finds a pod by its UID. It gives the zero Pod for one that is not known.
func (w *Watch) Pod(uid string) Pod {
	if w == nil {
		return Pod{}
	}
	w.mutex.Lock()
	defer w.mutex.Unlock()
	if p := w.pods[uid]; p != nil {
		return *p
	}
	return Pod{}
}

// AwaitEndings gives the watch time to see these pods end. The scheduler's own watch can be ahead of it.
func (w *Watch) AwaitEndings(ctx context.Context, uids []string, patience time.Duration) {
	waitUntil(ctx, patience, func() bool {
		for len(uids) > 0 && w.Pod(uids[0]).Ending != NotEnded {
			uids = uids[1:]
		}
		return len(uids) == 0
	})
}

// Unbound gives the pods that have no node, of each application that is wanted.
func (w *Watch) Unbound(wanted func(app string) bool) map[string][]Pod {
	found := map[string][]Pod{}
	w.eachPod(func(p *Pod) {
		if p.unbound != nil && wanted(p.unbound.app) {
			found[p.unbound.app] = append(found[p.unbound.app], *p)
		}
	})
	return found
}

// Pinned gives what DaemonSets and static pods take of each node, in YuniKorn's names and units.
func (w *Watch) Pinned() map[string]map[string]int64 {
	byNode := map[string]map[string]int64{}
	w.eachPod(func(p *Pod) {
		if p.pin == nil {
			return
		}
		if byNode[p.pin.node] == nil {
			byNode[p.pin.node] = map[string]int64{}
		}
		for _, request := range p.pin.requests {
			byNode[p.pin.node][request.name] += request.amount
		}
	})
	return byNode
}

func (w *Watch) eachPod(visit func(*Pod)) {
	if w == nil {
		return
	}
	w.mutex.Lock()
	defer w.mutex.Unlock()
	for _, p := range w.pods {
		visit(p)
	}
}

package kube

import (
	"maps"
	"strings"
	"testing"
	"time"

	core "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/resource"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
)

func nodeWith(name string, labels map[string]string, taints ...core.Taint) *node {
	return trimNode(&core.Node{ObjectMeta: metav1.ObjectMeta{Name: name, Labels: labels}, Spec: core.NodeSpec{Taints: taints}})
}

func podWith(spec core.PodSpec, status core.PodStatus) *core.Pod {
	return &core.Pod{ObjectMeta: metav1.ObjectMeta{Name: "pod", UID: "uid"}, Spec: spec, Status: status}
}

func affinityFor(term core.NodeSelectorTerm) *core.Affinity {
	required := &core.NodeSelector{NodeSelectorTerms: []core.NodeSelectorTerm{term}}
	return &core.Affinity{NodeAffinity: &core.NodeAffinity{RequiredDuringSchedulingIgnoredDuringExecution: required}}
}

func TestAPodIsBarredOnlyIfNoNodeCouldEverTakeIt(t *testing.T) {
	pool := func(name string) map[string]string { return map[string]string{"pool": name} }
	in := func(key, value string) []core.NodeSelectorRequirement {
		return []core.NodeSelectorRequirement{{Key: key, Operator: core.NodeSelectorOpIn, Values: []string{value}}}
	}
	w := newWatch()
	w.changeNode(nil, nodeWith("a", pool("plain"), core.Taint{Key: "spot", Effect: core.TaintEffectPreferNoSchedule}))
	w.changeNode(nil, nodeWith("b", pool("gpu"), core.Taint{Key: "gpu", Effect: core.TaintEffectNoSchedule}))
	w.changeNode(nil, nodeWith("c", pool("ill"), core.Taint{Key: core.TaintNodeNotReady, Effect: core.TaintEffectNoExecute}))
	for name, c := range map[string]struct {
		spec core.PodSpec
		want string
	}{
		"no constraint":     {core.PodSpec{}, ""},
		"a soft taint":      {core.PodSpec{NodeSelector: pool("plain")}, ""},
		"an ill node":       {core.PodSpec{NodeSelector: pool("ill")}, ""},
		"a typo":            {core.PodSpec{NodeSelector: pool("gpus")}, "its selector pool=gpus"},
		"a taint":           {core.PodSpec{NodeSelector: pool("gpu")}, "such as gpu:NoSchedule"},
		"a toleration":      {core.PodSpec{NodeSelector: pool("gpu"), Tolerations: []core.Toleration{{Key: "gpu", Operator: "Exists"}}}, ""},
		"an affinity":       {core.PodSpec{Affinity: affinityFor(core.NodeSelectorTerm{MatchExpressions: in("pool", "none")})}, "its affinity"},
		"a node by name":    {core.PodSpec{Affinity: affinityFor(core.NodeSelectorTerm{MatchFields: in("metadata.name", "a")})}, ""},
		"only a preference": {core.PodSpec{Affinity: &core.Affinity{NodeAffinity: &core.NodeAffinity{}}}, ""},
		"each but not both": {
			core.PodSpec{NodeSelector: pool("ill"), Affinity: affinityFor(core.NodeSelectorTerm{MatchFields: in("metadata.name", "a")})}, "both",
		},
	} {
		w.changePod(nil, trimPod(podWith(c.spec, core.PodStatus{})))
		if got := w.Mismatch("uid"); !strings.Contains(got, c.want) || (got == "") != (c.want == "") {
			t.Errorf("%s: got %q", name, got)
		}
	}
}

func TestTheAnswerFollowsTheNodes(t *testing.T) {
	w := newWatch()
	w.changePod(nil, trimPod(podWith(core.PodSpec{NodeSelector: map[string]string{"disk": "ssd"}}, core.PodStatus{})))
	bare, labelled := nodeWith("a", nil), nodeWith("a", map[string]string{"disk": "ssd"})
	for i, step := range []struct {
		before, after *node
		barred        bool
	}{{nil, bare, true}, {bare, labelled, false}, {labelled, bare, true}, {bare, nil, false}} {
		if w.changeNode(step.before, step.after); (w.Mismatch("uid") != "") != step.barred {
			t.Errorf("step %d: got %q", i, w.Mismatch("uid"))
		}
	}
}

func TestEachEnding(t *testing.T) {
	for _, c := range []struct {
		phase              core.PodPhase
		deleted            bool
		disruption         string
		want, wantOnceGone Ending
	}{
		{core.PodSucceeded, true, "", Succeeded, Succeeded},
		{core.PodFailed, false, "", Failed, Failed},
		{core.PodFailed, true, "", Deleted, Deleted},
		{core.PodFailed, false, "TerminationByKubelet", Deleted, Deleted},
		{core.PodRunning, true, "EvictionByEvictionAPI", NotEnded, Deleted},
		{core.PodRunning, true, "PreemptionByScheduler", NotEnded, Evicted},
		{core.PodRunning, true, "DeletionByTaintManager", NotEnded, Lost},
		{core.PodRunning, false, "", NotEnded, Vanished},
	} {
		whole := podWith(core.PodSpec{NodeName: "a"}, core.PodStatus{Phase: c.phase})
		if c.deleted {
			whole.DeletionTimestamp = &metav1.Time{}
		}
		if c.disruption != "" {
			whole.Status.Conditions = []core.PodCondition{{Type: core.DisruptionTarget, Status: core.ConditionTrue, Reason: c.disruption}}
		}
		w, p := newWatch(), trimPod(whole)
		w.changePod(nil, p)
		got := w.Pod("uid").Ending
		w.changePod(p, &Pod{UID: "its successor", Name: p.Name})
		w.Forget(time.Now().Add(-time.Minute))
		if onceGone := w.Pod("uid").Ending; got != c.want || onceGone != c.wantOnceGone {
			t.Errorf("%+v: got %v, and then %v", c, got, onceGone)
		}
		if w.Forget(time.Now().Add(time.Minute)); len(w.pods) != 1 {
			t.Errorf("%+v: %d pods are kept", c, len(w.pods))
		}
	}
}

func TestADaemonSetsPodPinsItsRequestsUntilItEnds(t *testing.T) {
	requests := core.ResourceList{"cpu": resource.MustParse("250m"), "memory": resource.MustParse("1Ki")}
	spec := core.PodSpec{NodeName: "a", Containers: []core.Container{{Resources: core.ResourceRequirements{Requests: requests}}}}
	whole := podWith(spec, core.PodStatus{})
	whole.OwnerReferences = []metav1.OwnerReference{{Kind: "DaemonSet"}}
	w, p := newWatch(), trimPod(whole)
	w.changePod(nil, p)
	if got := w.Pinned()["a"]; !maps.Equal(got, map[string]int64{"vcore": 250, "memory": 1024, "pods": 1}) {
		t.Errorf("got %v", got)
	}
	if w.changePod(p, nil); len(w.Pinned()) != 0 {
		t.Errorf("after its deletion: %v", w.Pinned())
	}
}

func TestADeletedPodIsStillKnownToHaveBelongedToItsNode(t *testing.T) {
	whole := podWith(core.PodSpec{NodeName: "a"}, core.PodStatus{})
	whole.OwnerReferences = []metav1.OwnerReference{{Kind: "DaemonSet"}}
	w, pod := newWatch(), trimPod(whole)
	w.changePod(nil, pod)
	w.changePod(pod, nil)
	if !w.Pod("uid").Pinned {
		t.Error("it would count as lost with its node")
	}
}

package kube

import (
	"maps"
	"slices"
	"strings"
	"unique"

	core "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/runtime/schema"
)

// A NodeHealth is whether a node takes pods. The zero value does, and also stands for a node that is not known.
type NodeHealth struct{ NotReady, Cordoned bool }

type node struct {
	NodeHealth
	name   string
	labels map[string]string
	taints []core.Taint // those that keep pods off for good
}

func (n *node) GetObjectMeta() metav1.Object     { return &metav1.ObjectMeta{Name: n.name} }
func (n *node) GetObjectKind() schema.ObjectKind { return schema.EmptyObjectKind }
func (n *node) DeepCopyObject() runtime.Object   { return n }

// The taints that Kubernetes and the autoscalers put on a node for as long as it is ill, starting or leaving.
var passingTaints = []string{
	"node.kubernetes.io/", "node.cloudprovider.kubernetes.io/", "ToBeDeletedByClusterAutoscaler", "karpenter.sh/",
	"startup-taint.cluster-autoscaler.kubernetes.io/", "status-taint.cluster-autoscaler.kubernetes.io/",
}

func trimNode(whole *core.Node) *node {
	n := &node{name: whole.Name, labels: make(map[string]string, len(whole.Labels))}
	for key, value := range whole.Labels { // Most are the same on many nodes.
		n.labels[unique.Make(key).Value()] = unique.Make(value).Value()
	}
	n.Cordoned = whole.Spec.Unschedulable
	n.NotReady = slices.ContainsFunc(whole.Status.Conditions, func(condition core.NodeCondition) bool {
		return condition.Type == core.NodeReady && condition.Status != core.ConditionTrue
	})
	for _, taint := range whole.Spec.Taints {
		passes := slices.ContainsFunc(passingTaints, func(prefix string) bool { return strings.HasPrefix(taint.Key, prefix) })
		if !passes && taint.Effect != core.TaintEffectPreferNoSchedule {
			n.taints = append(n.taints, core.Taint{Key: taint.Key, Value: taint.Value, Effect: taint.Effect})
		}
	}
	return n
}

func (w *Watch) changeNode(before, after *node) {
	w.mutex.Lock()
	defer w.mutex.Unlock()
	if after == nil {
		delete(w.nodes, before.name)
	} else {
		w.nodes[after.name] = after
	}
	if before == nil || after == nil || !maps.Equal(before.labels, after.labels) || !slices.Equal(before.taints, after.taints) {
		clear(w.mismatches)
	}
}

// Node finds a node by its name.
func (w *Watch) Node(name string) NodeHealth {
	if w == nil {
		return NodeHealth{}
	}
	w.mutex.Lock()
	defer w.mutex.Unlock()
	if n := w.nodes[name]; n != nil {
		return n.NodeHealth
	}
	return NodeHealth{}
}

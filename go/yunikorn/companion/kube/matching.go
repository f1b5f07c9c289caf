package kube

import (
	"fmt"
	"unique"

	core "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/labels"
	scheduling "k8s.io/component-helpers/scheduling/corev1"
	"k8s.io/component-helpers/scheduling/corev1/nodeaffinity"
	"k8s.io/klog/v2"
)

const mostMismatchesKept = 100_000

// constraints are a pod's selector, required node affinity and tolerations. They are encoded, so that all pods of a job
// share one copy and one answer.
type constraints unique.Handle[string]

func constraintsOf(whole *core.PodSpec) constraints {
	spec := core.PodSpec{NodeSelector: whole.NodeSelector, Tolerations: whole.Tolerations}
	if whole.Affinity != nil && whole.Affinity.NodeAffinity != nil {
		required := whole.Affinity.NodeAffinity.RequiredDuringSchedulingIgnoredDuringExecution
		spec.Affinity = &core.Affinity{NodeAffinity: &core.NodeAffinity{RequiredDuringSchedulingIgnoredDuringExecution: required}}
	}
	encoded, _ := spec.Marshal() // These types always encode.
	return constraints(unique.Make(string(encoded)))
}

// Mismatch tells why no node, however empty and healthy, could take a waiting pod. It gives nothing if one could.
func (w *Watch) Mismatch(uid string) string {
	p := w.Pod(uid)
	if p.unbound == nil {
		return ""
	}
	w.mutex.Lock()
	defer w.mutex.Unlock()
	why, known := w.mismatches[p.unbound.constraints]
	if !known {
		if len(w.mismatches) >= mostMismatchesKept {
			clear(w.mismatches)
		}
		why = mismatch(p.unbound.constraints, w.nodes)
		w.mismatches[p.unbound.constraints] = why
	}
	return why
}

func mismatch(of constraints, nodes map[string]*node) string {
	var pod core.Pod
	// A cluster without nodes is no fault of the pod's.
	if len(nodes) == 0 || pod.Spec.Unmarshal([]byte(unique.Handle[string](of).Value())) != nil {
		return ""
	}
	required := nodeaffinity.GetRequiredNodeAffinity(&pod)
	var candidate core.Node
	var untolerated string
	for _, n := range nodes {
		candidate.Name, candidate.Labels = n.name, n.labels
		// The scheduler, too, takes a term that does not parse as one that does not match.
		if matches, _ := required.Match(&candidate); !matches {
			continue
		}
		taint, found := scheduling.FindMatchingUntoleratedTaint(klog.Logger{}, n.taints, pod.Spec.Tolerations, nil, true)
		if !found {
			return ""
		}
		untolerated = max(untolerated, taint.ToString()) // The same one each time.
	}
	hasAffinity := pod.Spec.Affinity != nil && pod.Spec.Affinity.NodeAffinity.RequiredDuringSchedulingIgnoredDuringExecution != nil
	switch selector := labels.Set(pod.Spec.NodeSelector); {
	case untolerated != "":
		return fmt.Sprintf("every node that it could use has a taint that it does not tolerate, such as %.80s", untolerated)
	case !hasAffinity:
		return fmt.Sprintf("no node matches its selector %.120s", selector)
	case len(selector) > 0:
		return fmt.Sprintf("no node matches both its affinity and its selector %.120s", selector)
	}
	return "no node matches its affinity"
}

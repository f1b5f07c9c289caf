package metrics

import "schedmetrics"

// YuniKorn has no figures of the cluster but those of this queue, whose max is the capacity of the nodes.
const rootName = "root"

// clusterSets gives, for a set of the root, the cluster's set that equals it.
var clusterSets = map[schedmetrics.State]schedmetrics.State{
	schedmetrics.Allocated:  schedmetrics.Allocated,
	schedmetrics.Pending:    schedmetrics.Pending,
	schedmetrics.Preempting: schedmetrics.Preempting,
	schedmetrics.Max:        schedmetrics.Total,
}

// write changes one of the queue's resource sets, and for the root also the cluster's.
func (m *QueueMetrics) write(set schedmetrics.State, change func(*schedmetrics.Queue, schedmetrics.State) error) {
	queue := m.queue.Load()
	if err := change(queue, set); err != nil || queue == nil || m.name != rootName {
		return
	}
	if clusterSet, found := clusterSets[set]; found {
		_ = change(m.table.registry.Cluster(), clusterSet)
	}
}

func (m *QueueMetrics) clearCluster() {
	if m.name == rootName && m.queue.Load() != nil {
		for _, set := range clusterSets {
			_ = m.table.registry.Cluster().SetResources(set)
		}
	}
}

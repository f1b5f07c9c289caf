package main

import (
	"maps"
	"slices"
	"strings"

	"schedmetrics"
)

const defaultPartition = "default"

type partition struct {
	top          *schedmetrics.Queue
	stateChanged timestamp
	queues       map[string]*queue
}

type queue struct {
	*schedmetrics.Queue
	parent         *queue
	maxRunningApps *schedmetrics.Gauge // nil until it has had that limit
	info           *queueInfo          // during a sweep that lists it
}

func (m *mirror) partition(name string) *partition {
	if m.partitions[name] == nil {
		top, err := m.registry.RegisterPartition(name)
		m.note(err)
		m.partitions[name] = &partition{top: top, queues: map[string]*queue{}}
	}
	return m.partitions[name]
}

func (m *mirror) queue(in *partition, path string) *queue {
	if in.queues[path] == nil {
		registered, err := in.top.RegisterQueue(path)
		m.note(err)
		made := &queue{Queue: registered}
		if dot := strings.LastIndexByte(path, '.'); dot > 0 && err == nil {
			made.parent = m.queue(in, path[:dot])
		}
		in.queues[path] = made
	}
	return in.queues[path]
}

// likelyPartition is for an application that was gone before it could be looked up, since no event names a partition.
func (m *mirror) likelyPartition(path string) *partition {
	names := slices.Sorted(maps.Keys(m.partitions))
	if m.partitions[defaultPartition] != nil {
		names = slices.Insert(names, 0, defaultPartition)
	}
	found := slices.IndexFunc(names, func(name string) bool { return m.partitions[name].queues[path] != nil })
	return m.partitions[names[max(found, 0)]]
}

func (m *mirror) setQueues(in *partition, info *queueInfo) {
	q := m.queue(in, info.QueueName)
	q.info = info
	m.note(q.SetResources(schedmetrics.Guaranteed, m.amounts(info.GuaranteedResource)...))
	m.note(q.SetResources(schedmetrics.Max, m.amounts(info.MaxResource)...))
	if len(info.Children) == 0 { // A parent's is the sum of these.
		m.note(q.SetResources(schedmetrics.Preempting, m.amounts(info.PreemptingResource)...))
	}
	if info.MaxRunningApps > 0 && q.maxRunningApps == nil {
		q.maxRunningApps = m.maxRunningApps.In(q.Queue).Gauge()
	}
	q.maxRunningApps.Set(float64(info.MaxRunningApps))
	for i := range info.Children {
		m.setQueues(in, &info.Children[i])
	}
}

// barsApp tells whether the maxapplications of the queue, or of an ancestor, keeps an application from starting.
func (q *queue) barsApp(id string) bool {
	for ; q != nil; q = q.parent {
		if info := q.info; info != nil && info.MaxRunningApps > 0 && !slices.Contains(info.AllocatingAcceptedApps, id) &&
			info.RunningApps+len(info.AllocatingAcceptedApps) >= info.MaxRunningApps {
			return true
		}
	}
	return false
}

// removeUnlisted removes the partitions and queues that the core no longer has. A queue that was made after the listing
// is known by its applications.
func (m *mirror) removeUnlisted() {
	inUse := map[*queue]bool{}
	for _, app := range m.apps {
		for q := app.queue; q != nil && !inUse[q]; q = q.parent {
			inUse[q] = true
		}
	}
	for name, partition := range m.partitions {
		for path, q := range partition.queues {
			if q.info == nil && !inUse[q] {
				m.note(partition.top.RemoveQueue(path))
				delete(partition.queues, path)
			}
			q.info = nil
		}
		if len(partition.queues) == 0 {
			m.note(m.registry.RemovePartition(name))
			delete(m.partitions, name)
		}
	}
}

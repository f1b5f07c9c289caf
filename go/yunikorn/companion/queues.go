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
	foreign      quantities // with every type that foreign pods have taken
}

type queue struct {
	*schedmetrics.Queue
	parent *queue
	info   *queueInfo // during a sweep that lists it
	// Each is nil until it has been above 0.
	maxRunningApps, draining *schedmetrics.Gauge
}

func (m *mirror) partition(name string) *partition {
	if m.partitions[name] == nil {
		top, err := m.registry.RegisterPartition(name)
		m.note(err)
		m.partitions[name] = &partition{top: top, queues: map[string]*queue{}, foreign: quantities{}}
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
	q := m.queue(in, info.name)
	q.info = info
	m.note(q.SetResources(schedmetrics.Guaranteed, m.types.amounts(info.guaranteed)...))
	m.note(q.SetResources(schedmetrics.Max, m.types.amounts(info.max)...))
	if len(info.children) == 0 { // A parent's is the sum of these.
		m.note(q.SetResources(schedmetrics.Preempting, m.types.amounts(info.preempting)...))
	}
	if info.maxRunningApps > 0 && q.maxRunningApps == nil {
		q.maxRunningApps = m.maxRunningApps.In(q.Queue).Gauge()
	}
	q.maxRunningApps.Set(float64(info.maxRunningApps))
	if info.status == "Draining" {
		q.draining = m.draining.In(q.Queue).Gauge()
		q.draining.Set(1)
	} else {
		q.draining.Set(0)
	}
	for i := range info.children {
		m.setQueues(in, &info.children[i])
	}
}

// barsApp tells whether the maxapplications of the queue, or of an ancestor, keeps an application from starting.
func (q *queue) barsApp(id string) bool {
	for ; q != nil; q = q.parent {
		if info := q.info; info != nil && info.maxRunningApps > 0 && !slices.Contains(info.allocatingApps, id) &&
			info.runningApps+len(info.allocatingApps) >= info.maxRunningApps {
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

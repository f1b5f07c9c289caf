package main

import (
	"errors"
	"time"

	"schedmetrics/companion"
)

// The parts of YuniKorn's REST replies that the companion reads. Each check refuses JSON that parses but is not the core's.

// A timestamp is in nanoseconds since 1970.
type timestamp int64

func (t timestamp) time() time.Time { return time.Unix(0, int64(t)) }

type quantities map[string]int64

type partitionInfo struct {
	Name                    string
	LastStateTransitionTime timestamp
}

func (p partitionInfo) check() error {
	return companion.Require(p.Name != "", "a partition has no name")
}

type queueInfo struct {
	QueueName              string
	MaxResource            quantities
	GuaranteedResource     quantities
	PreemptingResource     quantities
	MaxRunningApps         int
	RunningApps            int
	AllocatingAcceptedApps []string
	Children               []queueInfo
}

func (q queueInfo) check() error {
	return errors.Join(companion.Require(q.QueueName != "", "a queue has no name"), checkEach(q.Children))
}

type appInfo struct {
	ApplicationID    string
	Partition        string
	QueueName        string
	User             string
	ApplicationState string
	SubmissionTime   timestamp
	StartTime        int64 // in milliseconds
	Requests         []podInfo
	Allocations      []podInfo
}

func (a appInfo) check() error {
	complete := a.ApplicationID != "" && a.QueueName != "" && a.ApplicationState != ""
	return errors.Join(companion.Require(complete, "an application has no id, queue or state"), checkEach(a.Requests), checkEach(a.Allocations))
}

type podInfo struct {
	AllocationKey   string
	RequestTime     timestamp // when the pod was created
	Resource        quantities
	Placeholder     bool
	PlaceholderUsed bool
	Preempted       bool
	AllocationLog   []failedAttempt
}

func (p podInfo) check() error {
	return companion.Require(p.AllocationKey != "" && p.RequestTime > 0, "a pod has no key or time")
}

type failedAttempt struct {
	Message        string
	LastOccurrence timestamp
}

type nodeInfo struct {
	NodeID      string
	Capacity    quantities
	Available   quantities
	Schedulable bool
}

func (n nodeInfo) check() error { return companion.Require(n.NodeID != "", "a node has no id") }

type eventBatch struct {
	InstanceUUID string
	LowestID     uint64
	HighestID    uint64
	EventRecords []event
}

func (b eventBatch) check() error {
	return companion.Require(b.InstanceUUID != "" && b.LowestID <= b.HighestID, "the batch has no instance or range of ids")
}

type event struct {
	Type              int
	EventChangeType   int
	EventChangeDetail int
	ObjectID          string
	ReferenceID       string
	Message           string
	TimestampNano     timestamp
	Resource          struct {
		Resources map[string]struct{ Value int64 }
	}
}

func (e *event) quantities() quantities {
	plain := make(quantities, len(e.Resource.Resources))
	for name, quantity := range e.Resource.Resources {
		plain[name] = quantity.Value
	}
	return plain
}

type checked interface{ check() error }

// A list is a reply that is an array. The core writes an empty one as [], never as null.
type list[T checked] []T

func (l list[T]) check() error {
	return errors.Join(companion.Require(l != nil, "null is not a list"), checkEach(l))
}

func checkEach[T checked](items []T) error {
	for _, item := range items {
		if err := item.check(); err != nil {
			return err
		}
	}
	return nil
}

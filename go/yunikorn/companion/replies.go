package main

import (
	"cmp"
	"encoding/json"
	"errors"
	"strconv"
	"time"

	"schedmetrics"
	"schedmetrics/companion"
)

// The parts of YuniKorn's REST replies that the companion keeps. Each reader refuses JSON that parses but is not the core's.

const maxQueueDepth = 128

// A timestamp is in nanoseconds since 1970.
type timestamp int64

// time is zero for a time that is missing.
func (t timestamp) time() time.Time {
	if t <= 0 {
		return time.Time{}
	}
	return time.Unix(0, int64(t))
}

type quantities map[string]int64

// decodeEach reads a list whose items are small, and gives each to take.
func decodeEach[T any](s *stream, take func(*T) error) error {
	return s.list(func() error {
		var item T
		if err := s.value(&item); err != nil {
			return err
		}
		return take(&item)
	})
}

type partitionInfo struct {
	Name                    string
	LastStateTransitionTime timestamp
}

type queueInfo struct {
	name, status                string
	max, guaranteed, preempting quantities
	maxRunningApps, runningApps int
	allocatingApps              []string
	children                    []queueInfo
}

func (q *queueInfo) read(s *stream, depth int) error {
	if depth > maxQueueDepth {
		return errors.New("the queues are nested too deeply")
	}
	err := s.object(fields{
		"queuename": &q.name, "status": &q.status,
		"maxResource": &q.max, "guaranteedResource": &q.guaranteed, "preemptingResource": &q.preempting,
		"maxRunningApps": &q.maxRunningApps, "runningApps": &q.runningApps, "allocatingAcceptedApps": &q.allocatingApps,
		"children": s.each(func() error {
			q.children = append(q.children, queueInfo{})
			return q.children[len(q.children)-1].read(s, depth+1)
		}),
	})
	return cmp.Or(err, companion.Require(q.name != "", "a queue has no name"))
}

type appInfo struct {
	id, queue, user, state string
	submitted              timestamp
	startedMillis          int64
	requests, allocations  []*podInfo
}

func (a *appInfo) read(s *stream, shared *mirror) error {
	pods := func(into *[]*podInfo) func() error {
		return s.each(func() error {
			info, err := readPod(s, shared)
			*into = append(*into, info)
			return err
		})
	}
	err := s.object(fields{
		"applicationID": &a.id, "queueName": &a.queue, "user": &a.user, "applicationState": &a.state,
		"submissionTime": &a.submitted, "startTime": &a.startedMillis,
		"requests": pods(&a.requests), "allocations": pods(&a.allocations),
	})
	return cmp.Or(err, companion.Require(a.id != "" && a.queue != "" && a.state != "", "an application has no id, queue or state"))
}

type podInfo struct {
	key, name string
	created   timestamp
	resources []schedmetrics.Amount
	reason    reason

	placeholder, placeholderUsed, preempted bool
}

// readPod takes from the mirror the amounts and texts that it has too, so that a listing holds no second copy.
func readPod(s *stream, shared *mirror) (*podInfo, error) {
	var whole struct {
		AllocationKey, AllocationID string
		AllocationTags              struct {
			Namespace    string `json:"kubernetes.io/meta/namespace"`
			PodName      string `json:"kubernetes.io/meta/podName"`
			CreationTime string // in seconds
		}
		RequestTime, AllocationTime             timestamp
		Resource                                json.RawMessage
		Placeholder, PlaceholderUsed, Preempted bool
		AllocationLog                           []failedAttempt
	}
	if err := s.value(&whole); err != nil {
		return nil, err
	}
	if whole.AllocationID != "" {
		return nil, errOldKeys
	}
	info := &podInfo{
		key: whole.AllocationKey, created: whole.RequestTime, reason: reasonInLog(whole.AllocationLog),
		placeholder: whole.Placeholder, placeholderUsed: whole.PlaceholderUsed, preempted: whole.Preempted,
	}
	if whole.PlaceholderUsed { // Then the request's time is the placeholder's, and the other is the pod's creation.
		info.created = cmp.Or(whole.AllocationTime, whole.RequestTime)
	}
	if known := shared.pods[info.key]; known != nil && known.name != "" {
		info.key, info.name = known.key, known.name
	} else if tags := &whole.AllocationTags; tags.PodName != "" {
		info.name = tags.Namespace + "/" + tags.PodName
	}
	if seconds, err := strconv.ParseInt(whole.AllocationTags.CreationTime, 10, 34); err == nil && info.created <= 0 {
		info.created = timestamp(time.Duration(seconds) * time.Second)
	}
	var err error
	info.resources, err = shared.types.decode(whole.Resource)
	return info, cmp.Or(err, companion.Require(info.key != "", "a pod has no key"))
}

type failedAttempt struct {
	Message        string
	LastOccurrence timestamp
}

type nodeInfo struct {
	NodeID                        string
	Capacity, Available, Occupied quantities // Occupied is by the pods of other schedulers.
	ForeignAllocations            []struct{}
	Schedulable, IsReserved       bool
	Reservations                  []string // the keys of pods
}

type rejectionInfo struct {
	ApplicationID, RejectedMessage string
	SubmissionTime                 timestamp
}

type eventBatch struct {
	instance        string
	lowest, highest uint64
	events          []event
	sent            uint64 // how many events the reply had
}

func (b *eventBatch) read(s *stream, most int) error {
	err := s.object(fields{
		"InstanceUUID": &b.instance, "LowestID": &b.lowest, "HighestID": &b.highest,
		"EventRecords": s.each(func() error {
			if b.sent++; len(b.events) == most {
				return s.skip()
			}
			b.events = append(b.events, event{})
			return s.value(&b.events[len(b.events)-1])
		}),
	})
	return cmp.Or(err, companion.Require(b.instance != "" && b.lowest <= b.highest, "the batch has no instance or range of ids"))
}

type event struct {
	eventHead
	Resource struct {
		Resources map[string]struct{ Value int64 }
	}
}

type eventHead struct {
	Type              int
	EventChangeType   int
	EventChangeDetail int
	ObjectID          string
	ReferenceID       string
	Message           string
	TimestampNano     timestamp
}

func (e *event) quantities() quantities {
	plain := make(quantities, len(e.Resource.Resources))
	for name, quantity := range e.Resource.Resources {
		plain[name] = quantity.Value
	}
	return plain
}

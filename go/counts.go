package schedmetrics

import (
	"time"

	"schedmetrics/internal/abi"
)

// MoveCount moves tasks, or applications, that are not in the ledger from one state to another. One of
// the two may be [NoState]. A state's count can go below zero. A move from a state to itself raises only
// its counter of entries.
func (q *Queue) MoveCount(from, to State, count int) error { return q.move(from, to, count, 0) }

// MoveUncounted is [Queue.MoveCount], but changes the gauges only, and not the counter of entries.
func (q *Queue) MoveUncounted(from, to State, count int) error {
	return q.move(from, to, count, abi.MOVE_UNCOUNTED)
}

func (q *Queue) move(from, to State, count int, flags uint32) error {
	var c call
	return c.end(abi.MoveCount(q.c(), uint32(from), uint32(to), uint64(count), flags, c.begin()), q)
}

// SetCount sets how many tasks, or applications, are in a state that is not an ending, apart from the ledger's.
func (q *Queue) SetCount(state State, count int) error {
	var c call
	return c.end(abi.SetCount(q.c(), uint32(state), int64(count), c.begin()), q)
}

// CountAllocations counts allocations of containers that are not in the ledger.
func (q *Queue) CountAllocations(count int) error {
	var c call
	return c.end(abi.CountAllocations(q.c(), uint64(count), c.begin()), q)
}

// CountReleases counts releases of containers that are not in the ledger.
func (q *Queue) CountReleases(count int) error {
	var c call
	return c.end(abi.CountReleases(q.c(), uint64(count), c.begin()), q)
}

// CountTaskStatus counts one task status. It moves no task.
func (r *Registry) CountTaskStatus(state State, source, reason string) error {
	var c call
	return c.end(abi.CountTaskStatus(r.c(), uint32(state), lend(source), lend(reason), c.begin()), r)
}

// CountMessage counts one message. It looks the type up; [Registry.OpenMessageCounter] is quicker.
func (r *Registry) CountMessage(messageType string) error {
	var c call
	return c.end(abi.CountMessage(r.c(), lend(messageType), c.begin()), r)
}

// RecordLatency records one latency. It looks the operation up; [Registry.OpenLatencyTimer] is quicker.
func (r *Registry) RecordLatency(operation string, latency time.Duration) error {
	var c call
	return c.end(abi.RecordLatency(r.c(), lend(operation), uint64(latency), c.begin()), r)
}

// SetNodes sets the number of nodes in a state, which is any name.
func (r *Registry) SetNodes(state string, count int) error {
	var c call
	return c.end(abi.SetNodes(r.c(), lend(state), uint64(count), c.begin()), r)
}

// SetFrameworks sets the number of frameworks in a state, which is any name.
func (r *Registry) SetFrameworks(state string, count int) error {
	var c call
	return c.end(abi.SetFrameworks(r.c(), lend(state), uint64(count), c.begin()), r)
}

// SetLeader says whether this scheduler leads or stands by. While it stands by, the times of the verdicts,
// resource-seconds and waiting seconds stand still.
func (r *Registry) SetLeader(leads bool) error {
	var c call
	return c.end(abi.SetLeader(r.c(), int32(bitIf(leads, 1)), c.begin()), r)
}

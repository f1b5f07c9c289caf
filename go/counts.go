package schedmetrics

// #include "shim.h"
import "C"

import "time"

// MoveCount moves tasks, or applications, that are not in the ledger from one state to another. One of
// the two may be [NoState]. A state's count can go below zero. A move from a state to itself raises only
// its counter of entries.
func (q *Queue) MoveCount(from, to State, count int) error { return q.move(from, to, count, 0) }

// MoveUncounted is [Queue.MoveCount], but changes the gauges only, and not the counter of entries.
func (q *Queue) MoveUncounted(from, to State, count int) error {
	return q.move(from, to, count, C.SCHEDM_MOVE_UNCOUNTED)
}

func (q *Queue) move(from, to State, count int, flags C.uint32_t) error {
	var c call
	return c.end(C.schedm_move_count(q.c(), C.schedm_state_t(from), C.schedm_state_t(to), C.uint64_t(count), flags, &c.error), q)
}

// SetCount sets how many tasks, or applications, are in a state that is not an ending, apart from the ledger's.
func (q *Queue) SetCount(state State, count int) error {
	var c call
	return c.end(C.schedm_set_count(q.c(), C.schedm_state_t(state), C.int64_t(count), &c.error), q)
}

// CountAllocations counts allocations of containers that are not in the ledger.
func (q *Queue) CountAllocations(count int) error {
	var c call
	return c.end(C.schedm_count_allocations(q.c(), C.uint64_t(count), &c.error), q)
}

// CountReleases counts releases of containers that are not in the ledger.
func (q *Queue) CountReleases(count int) error {
	var c call
	return c.end(C.schedm_count_releases(q.c(), C.uint64_t(count), &c.error), q)
}

// CountTaskStatus counts one task status. It moves no task.
func (r *Registry) CountTaskStatus(state State, source, reason string) error {
	var c call
	return c.end(C.schedm_count_task_status(r.c(), C.schedm_state_t(state), lend(source), lend(reason), &c.error), r)
}

// CountMessage counts one message. It looks the type up; [Registry.OpenMessageCounter] is quicker.
func (r *Registry) CountMessage(messageType string) error {
	var c call
	return c.end(C.schedm_count_message(r.c(), lend(messageType), &c.error), r)
}

// RecordLatency records one latency. It looks the operation up; [Registry.OpenLatencyTimer] is quicker.
func (r *Registry) RecordLatency(operation string, latency time.Duration) error {
	var c call
	return c.end(C.schedm_record_latency(r.c(), lend(operation), C.uint64_t(latency), &c.error), r)
}

// SetNodes sets the number of nodes in a state, which is any name.
func (r *Registry) SetNodes(state string, count int) error {
	var c call
	return c.end(C.schedm_set_nodes(r.c(), lend(state), C.uint64_t(count), &c.error), r)
}

// SetFrameworks sets the number of frameworks in a state, which is any name.
func (r *Registry) SetFrameworks(state string, count int) error {
	var c call
	return c.end(C.schedm_set_frameworks(r.c(), lend(state), C.uint64_t(count), &c.error), r)
}

// SetLeader says whether this scheduler leads or stands by.
func (r *Registry) SetLeader(leads bool) error {
	var c call
	return c.end(C.schedm_set_leader(r.c(), C.int32_t(bitIf(leads, 1)), &c.error), r)
}

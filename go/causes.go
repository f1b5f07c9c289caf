package schedmetrics

import "schedmetrics/internal/abi"

// A Cause is why a task waits. Declared ones belong to their registry.
type Cause uint32

// NoCause leaves a task's cause as it is.
const NoCause Cause = abi.NO_CAUSE

// The built-in causes. The last two are limited ones, and the others are eligible.
const (
	CauseUnknown    Cause = abi.CAUSE_UNKNOWN
	CauseCapacity   Cause = abi.CAUSE_CAPACITY
	CausePlacement  Cause = abi.CAUSE_PLACEMENT
	CausePriority   Cause = abi.CAUSE_PRIORITY
	CauseGang       Cause = abi.CAUSE_GANG
	CauseQueueLimit Cause = abi.CAUSE_QUEUE_LIMIT
	CauseUserLimit  Cause = abi.CAUSE_USER_LIMIT
)

// A CauseKind is what a cause means to the verdicts.
type CauseKind uint32

// The kinds of cause.
const (
	EligibleCause CauseKind = abi.ELIGIBLE_CAUSE // the scheduler may start the task
	LimitedCause  CauseKind = abi.LIMITED_CAUSE  // policy bars it, so it starves no queue
)

// DeclareCause declares a cause, or gives the one that already has this name and kind. There are at most 64.
func (r *Registry) DeclareCause(name string, kind CauseKind) (Cause, error) {
	var c call
	var cause uint32
	status := abi.DeclareCause(r.c(), lend(name), uint32(kind), &cause, c.begin())
	return Cause(cause), c.end(status, r)
}

// FindCause finds a cause by name: a built-in one, such as "queue_limit", or the host's.
func (r *Registry) FindCause(name string) (Cause, error) {
	var c call
	var cause uint32
	status := abi.FindCause(r.c(), lend(name), &cause, c.begin())
	return Cause(cause), c.end(status, r)
}

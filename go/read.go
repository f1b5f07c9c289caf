package schedmetrics

import "schedmetrics/internal/abi"

// A Scope is how much a reading covers.
type Scope uint32

// The scopes.
const (
	// Own is what was reported to this queue or series itself.
	Own Scope = abi.OWN
	// Subtree is the sum over the queue and its descendants, with roll-up or without. Settings stay the queue's own.
	Subtree Scope = abi.SUBTREE
	// LastWindow is a histogram's recordings in the last closed window.
	LastWindow Scope = abi.LAST_WINDOW
	// OpenWindow is a histogram's recordings since then.
	OpenWindow Scope = abi.OPEN_WINDOW
)

// A StateCount is the tasks or applications of one state.
type StateCount struct {
	Current int64  // how many are in it; for an ending, how many have ended there since the last reset
	Entered uint64 // how many times it was entered
}

// QueueTotals are the totals of a queue. Times are in seconds, since a sum of waits can pass the 292
// years that a time.Duration holds.
type QueueTotals struct {
	Allocations       uint64  // times that a task began to hold resources
	Releases          uint64  // times that a task ceased to
	Containers        int64   // the ledger's holding tasks, plus direct allocations, less direct releases
	Waits             uint64  // waits that have ended
	WaitSeconds       float64 // their sum
	OldestWaitSeconds float64 // the age of the oldest waiting task, or 0
	StarvedSeconds    float64 // see [Verdicts]; the queue's own in either scope
}

// ReadResource reads one type of a resource set, the ledger's part included. A type that the set lacks is 0.
func (q *Queue) ReadResource(scope Scope, state State, resource Resource) (float64, error) {
	var c readCall
	var amount float64
	status := abi.ReadResource(q.c(), uint32(scope), uint32(state), uint32(resource), &amount, c.begin())
	return amount, c.end(status, q)
}

// ReadResourceSeconds reads the integral over time of one type of what is held; see [Queue.ReadHeld].
func (q *Queue) ReadResourceSeconds(scope Scope, resource Resource) (float64, error) {
	var c readCall
	var seconds float64
	status := abi.ReadResourceSeconds(q.c(), uint32(scope), uint32(resource), &seconds, c.begin())
	return seconds, c.end(status, q)
}

// ReadCount reads the tasks, or applications, of one state: the direct ones and the ledger's together.
func (q *Queue) ReadCount(scope Scope, state State) (StateCount, error) {
	var c readCall
	var count abi.StateCount
	status := abi.ReadCount(q.c(), uint32(scope), uint32(state), &count, c.begin())
	return StateCount(count), c.end(status, q)
}

// ReadTotals reads a queue's allocations, releases and waits.
func (q *Queue) ReadTotals(scope Scope) (QueueTotals, error) {
	var c readCall
	var totals abi.QueueTotals
	status := abi.ReadTotals(q.c(), uint32(scope), &totals, c.begin())
	return QueueTotals(totals), c.end(status, q)
}

// ReadSample reads any value of the native page: the sum of the samples that have this whole name, such
// as sched_refused_total, and at least these labels. It costs what a scrape does. If no sample matches,
// the error is [ErrNotFound], and a sum that would add a queue to its parent is [ErrInvalidArgument].
func (r *Registry) ReadSample(name string, labels Labels) (float64, error) {
	var l loan
	defer l.Unpin()
	var value float64
	first, count := l.labels(labels)
	err := r.takeSnapshot(func(_ *relay, e *abi.Error) int32 { return abi.ReadSample(r.c(), lend(name), first, count, &value, e) })
	return value, err
}

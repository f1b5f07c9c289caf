package schedmetrics

import "schedmetrics/internal/abi"

// Verdicts say what a queue is now, and for how long it has been so in all. They are not summed upward.
type Verdicts struct {
	Starved   bool // its guarantee owes some waiting task a start
	Limited   bool // its max, or its own limit, holds some task back
	Underused bool // in the cluster or a partition, a task waits with nothing in its way

	StarvedSeconds, LimitedSeconds, UnderusedSeconds float64
}

// ReadVerdicts reads the queue's verdicts.
func (q *Queue) ReadVerdicts() (Verdicts, error) {
	var c readCall
	var read abi.Verdicts
	status := abi.ReadVerdicts(q.c(), &read, c.begin())
	return Verdicts{
		Starved:          read.Current&abi.STARVED != 0,
		Limited:          read.Current&abi.LIMITED != 0,
		Underused:        read.Current&abi.UNDERUSED != 0,
		StarvedSeconds:   read.StarvedSeconds,
		LimitedSeconds:   read.LimitedSeconds,
		UnderusedSeconds: read.UnderusedSeconds,
	}, c.end(status, q)
}

// ReadHeld reads one type of what the verdicts count as held: the direct [Allocated], and every holding task
// but those held as [RevocableAllocated].
func (q *Queue) ReadHeld(scope Scope, resource Resource) (float64, error) {
	var c readCall
	var amount float64
	status := abi.ReadHeld(q.c(), uint32(scope), uint32(resource), &amount, c.begin())
	return amount, c.end(status, q)
}

// Waiting is the tasks that wait for one cause.
type Waiting struct {
	Tasks   uint64  // how many wait now
	Seconds float64 // that number's integral over time
}

// ReadWaiting reads the tasks that wait for one cause.
func (q *Queue) ReadWaiting(scope Scope, cause Cause) (Waiting, error) {
	var c readCall
	var read abi.Waiting
	status := abi.ReadWaiting(q.c(), uint32(scope), uint32(cause), &read, c.begin())
	return Waiting(read), c.end(status, q)
}

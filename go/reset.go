package schedmetrics

import "schedmetrics/internal/abi"

// ResetOptions say how much a reset clears.
type ResetOptions struct {
	Counters     bool // zeroes the counters and histograms too
	KeepSettings bool // leaves Guaranteed, Max, Total and the other settings
}

func (o ResetOptions) flags() uint32 {
	return bitIf(o.Counters, abi.RESET_COUNTERS) | bitIf(o.KeepSettings, abi.RESET_KEEP_SETTINGS)
}

// Reset clears the ledger, the resource sets, and the counts of tasks, applications, nodes and
// frameworks. Queues and handles stay live. For a failover [Registry.Mark] is better, since no page dips to 0.
func (r *Registry) Reset() error { return r.ResetWith(ResetOptions{}) }

// ResetWith is [Registry.Reset] with options.
func (r *Registry) ResetWith(options ResetOptions) error {
	var c bulkCall
	return c.end(abi.Reset(r.c(), options.flags(), c.begin()), r)
}

// Reset is [Registry.Reset] for one queue, and not its children.
func (q *Queue) Reset() error { return q.ResetWith(ResetOptions{}) }

// ResetWith is [Queue.Reset] with options. With roll-up, the queue's ancestors keep what it had counted.
func (q *Queue) ResetWith(options ResetOptions) error {
	var c bulkCall
	return c.end(abi.ResetQueue(q.c(), options.flags(), c.begin()), q)
}

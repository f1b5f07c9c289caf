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

// ResetWithCounters is [Registry.Reset], and zeroes the counters and histograms too.
func (r *Registry) ResetWithCounters() error { return r.ResetWith(ResetOptions{Counters: true}) }

// ResetWith is [Registry.Reset] with options.
func (r *Registry) ResetWith(options ResetOptions) error {
	var c bulkCall
	return c.end(abi.Reset(r.c(), options.flags(), c.begin()), r)
}

// Reset is [Registry.Reset] for one queue, and not its children.
func (q *Queue) Reset() error { return q.ResetWith(ResetOptions{}) }

// ResetWithCounters is [Registry.ResetWithCounters] for one queue, and not its children. With roll-up,
// its ancestors keep what it had counted.
func (q *Queue) ResetWithCounters() error { return q.ResetWith(ResetOptions{Counters: true}) }

// ResetWith is [Queue.Reset] with options.
func (q *Queue) ResetWith(options ResetOptions) error {
	var c bulkCall
	return c.end(abi.ResetQueue(q.c(), options.flags(), c.begin()), q)
}
